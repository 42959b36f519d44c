//! `board`.

use super::shelf::Shelf;
use super::{check_not_muted, is_admin};
use crate::{Act, Entity, Message, Outcome};

const MOST: usize = 200;
/// So that one player cannot fill a board.
const MOST_FROM_ONE: usize = 20;

pub(super) fn board(act: &mut Act<'_>) -> Outcome {
    let (actor, room) = (act.actor(), act.here()?);
    let local =
        act.in_view(room).find(|&thing| act.flag(thing, "board")).filter(|_| !act.is_in_the_dark(actor));
    let board = Shelf { owner: local.unwrap_or(Entity::WORLD), note: "$board".into() };
    if let Ok(text) = act.text("text") {
        check_not_muted(act)?;
        if !board.has_room(act, actor, MOST, if is_admin(act) { MOST } else { MOST_FROM_ONE }) {
            return act.refuse(Message::key("notice_board.full"));
        }
        let number = board.add(act, actor, &text)?;
        return act.reply(Message::key("notice_board.posted").with("number", number));
    }
    let Some(slot) = ["read", "remove"].into_iter().find(|slot| !act.slot(slot).is_nil()) else {
        act.reply(local.map_or(Message::key("notice_board.general"), |item| {
            Message::key("notice_board.local").with("item", item)
        }))?;
        let notices = board.entries_for(act, actor);
        if notices.is_empty() {
            return act.reply(Message::key("notice_board.empty"));
        }
        return notices.iter().try_for_each(|notice| notice.list(act, "community.entry"));
    };
    match board.find(act, act.slot(slot)) {
        None => act.refuse(Message::key("notice_board.unknown")),
        Some(notice) if slot == "read" => act
            .reply(Message::key("notice_board.notice").with("name", &notice.name).with("text", &notice.text)),
        Some(notice) if notice.author != actor && !is_admin(act) => {
            act.refuse(Message::key("notice_board.not_yours"))
        }
        Some(notice) => {
            board.remove(act, &notice)?;
            act.reply(Message::key("notice_board.removed"))
        }
    }
}
