//! `mail`.

use super::named_player;
use super::posts::{Capacity, Posts};
use crate::text::style;
use crate::{Act, Entity, Game, Message, Note, Outcome, Table};

const MAIL: Note<Table> = Note::new("$mail");
const CAPACITY: Capacity = Capacity { all: 100, each: 20, guests: 40 };

fn mailbox(owner: Entity) -> Posts {
    Posts { owner, note: MAIL.of("") }
}

pub(super) fn mail(act: &mut Act<'_>) -> Outcome {
    if act.slot("name").is_nil() { list(act) } else { send(act) }
}

pub(super) fn read(act: &mut Act<'_>) -> Outcome {
    let mailbox = mailbox(act.actor());
    let letter = mailbox.numbered(act, "mail.unknown")?;
    mailbox.mark_read(act, &letter)?;
    act.reply(Message::key("mail_read.done").with("name", &letter.name).with("text", &letter.text))
}

pub(super) fn delete(act: &mut Act<'_>) -> Outcome {
    let mailbox = mailbox(act.actor());
    let letter = mailbox.numbered(act, "mail.unknown")?;
    mailbox.remove(act, &letter)?;
    act.reply(Message::key("mail_delete.done"))
}

/// Tells a player who has just come in of their unread letters.
pub(super) fn announce(game: &mut Game, player: Entity) -> Outcome {
    match mailbox(player).entries(game).iter().filter(|letter| letter.is_new).count() {
        0 => Ok(()),
        count => {
            Ok(game.tell(player, Message::key("mail.waiting").with("count", count).style(style::ALERT))?)
        }
    }
}

fn send(act: &mut Act<'_>) -> Outcome {
    let (actor, to, text) = (act.actor(), named_player(act)?, act.text("text")?);
    let (mailbox, name) = (mailbox(to), act.name(to).to_owned());
    // One answer for both, so that it does not give away who is ignored.
    if act.ignores(to, actor) || !mailbox.has_room(act, actor, CAPACITY) {
        return act.refuse(Message::key("mail.refused").with("name", &*name));
    }
    let number = mailbox.add(act, actor, &text)?;
    act.reply(Message::key("mail.sent").with("name", &*name))?;
    let sender = act.name(actor).to_owned();
    act.tell_to(
        to,
        Message::key("mail.arrived").with("name", &*sender).with("number", number).style(style::ALERT),
    )
}

fn list(act: &mut Act<'_>) -> Outcome {
    let letters = mailbox(act.actor()).entries(act);
    if letters.is_empty() {
        return act.reply(Message::key("mail.none"));
    }
    letters.iter().try_for_each(|letter| {
        letter.list(act, if letter.is_new { "mail.new_entry" } else { "community.entry" })
    })
}
