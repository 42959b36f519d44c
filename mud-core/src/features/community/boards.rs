//! `board`.

use super::posts::{Capacity, Posts};
use crate::perception::{in_view, is_in_the_dark, surroundings};
use crate::{Act, Entity, Message, Note, Outcome, Role, Table};

const BOARD: Note<Table> = Note::new("$board");
const CAPACITY: Capacity = Capacity { all: 200, each: 20, guests: 80 };

/// The first board that the actor can see, or else the world's.
fn board(act: &Act<'_>) -> Posts {
    let place = surroundings(act, act.actor()).filter(|_| !is_in_the_dark(act, act.actor()));
    let local = place.and_then(|place| in_view(act, place).find(|&thing| act.flag(thing, "board")));
    Posts { owner: local.unwrap_or(Entity::WORLD), note: BOARD.of("") }
}

fn is_admin(act: &Act<'_>) -> bool {
    act.role(act.actor()) == Role::Admin
}

pub(super) fn list(act: &mut Act<'_>) -> Outcome {
    let board = board(act);
    let title = if board.owner == Entity::WORLD { "notice_board.general" } else { "notice_board.local" };
    act.reply(Message::key(title).with("item", board.owner))?;
    let notices = board.entries_for(act, act.actor());
    if notices.is_empty() {
        return act.reply(Message::key("notice_board.empty"));
    }
    notices.iter().try_for_each(|notice| notice.list(act, "community.entry"))
}

pub(super) fn read(act: &mut Act<'_>) -> Outcome {
    let notice = board(act).numbered(act, "notice_board.unknown")?;
    act.reply(Message::key("notice_read.done").with("name", &notice.name).with("text", &notice.text))
}

pub(super) fn post(act: &mut Act<'_>) -> Outcome {
    let (board, actor, text) = (board(act), act.actor(), act.text("text")?);
    let capacity = Capacity { each: if is_admin(act) { CAPACITY.all } else { CAPACITY.each }, ..CAPACITY };
    // A guest who has gone cannot take a notice down. A refusal puts it back.
    if let Some(old) = board.abandoned(act).filter(|_| !board.has_room(act, actor, capacity)) {
        board.remove(act, &old)?;
    }
    if !board.has_room(act, actor, capacity) {
        return act.refuse(Message::key("notice_post.full"));
    }
    let number = board.add(act, actor, &text)?;
    act.reply(Message::key("notice_post.done").with("number", number))
}

pub(super) fn remove(act: &mut Act<'_>) -> Outcome {
    let board = board(act);
    let notice = board.numbered(act, "notice_board.unknown")?;
    if notice.author != act.actor() && !is_admin(act) {
        return act.refuse(Message::key("notice_remove.not_yours"));
    }
    board.remove(act, &notice)?;
    act.reply(Message::key("notice_remove.done"))
}
