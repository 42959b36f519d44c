//! The commands by which players look after their own connection and password.

use mud_core::script::NoteValue;
use mud_core::wire::Encoding;
use mud_core::{Act, Action, Entity, Message, Note, Outcome};

use super::slot;
use crate::net::{Client, ClientId};
use crate::pager::Pager;
use crate::words::is_choice;
use crate::{Result, Server};

/// The lines to a page that a player has asked for; 0 is as many as their window has.
const PAGE: Note<i64> = Note::new("$page");
const NO_GO_AHEAD: Note<bool> = Note::new("$no_go_ahead");
const PAGE_LINES: std::ops::RangeInclusive<i64> = 3..=500;

pub fn change_password(server: &mut Server, id: ClientId, _: &Action) -> Result<()> {
    server.change_password(id);
    Ok(())
}

pub fn encoding(server: &mut Server, id: ClientId, action: &Action) -> Result<()> {
    server.set_encoding(id, slot(action, "text"));
    Ok(())
}

pub fn apply_choices(server: &mut Server, id: ClientId, action: &Action) -> Result<()> {
    server.apply_choices(id, action.actor());
    Ok(())
}

/// The slot `text`, if it says on or off.
fn switch(act: &Act<'_>) -> Option<bool> {
    let is = |key| act.slot("text").as_str().is_some_and(|word| is_choice(act, key, word));
    is("server.on_words").then_some(true).or(is("server.off_words").then_some(false))
}

pub fn page(act: &mut Act<'_>) -> Outcome {
    let number = act.slot("text").as_str().and_then(|text| text.parse().ok());
    let (lines, key) = match (switch(act), number) {
        (Some(false), _) => (None, "set_paging.off"),
        (Some(true), _) => (Some(0), "set_paging.on"),
        (None, Some(lines)) if PAGE_LINES.contains(&lines) => (Some(lines), "set_paging.on"),
        (None, _) => return act.refuse(Message::key("set_paging.usage")),
    };
    choose(act, PAGE, lines, key)
}

pub fn go_ahead(act: &mut Act<'_>) -> Outcome {
    match switch(act) {
        Some(true) => choose(act, NO_GO_AHEAD, None, "go_ahead.on"),
        Some(false) => choose(act, NO_GO_AHEAD, Some(true), "go_ahead.off"),
        None => act.refuse(Message::key("go_ahead.usage")),
    }
}

fn choose<T: NoteValue>(act: &mut Act<'_>, note: Note<T>, value: Option<T>, reply: &str) -> Outcome {
    let actor = act.actor();
    act.set_note(actor, note, value)?;
    act.reply(Message::key(reply))?;
    act.pass_to_host()
}

impl Server {
    /// Sets up the connection as its player has chosen.
    pub(crate) fn apply_choices(&mut self, id: ClientId, player: Entity) {
        let (world, Some(client)) = (self.host.world(), self.clients.get(id)) else { return };
        if let Some(telnet) = client.telnet() {
            telnet.go_ahead = world.note(player, NO_GO_AHEAD).is_none();
            client.session.pager = world.note(player, PAGE).map(|lines| Box::new(Pager::new(lines as usize)));
        }
    }

    pub(crate) fn set_encoding(&mut self, id: ClientId, name: &str) {
        let Some(telnet) = self.clients.get(id).and_then(Client::telnet) else {
            return self.say(id, "encoding.done", Encoding::Utf8.name());
        };
        match Encoding::named(name).or(name.is_empty().then_some(telnet.encoding)) {
            Some(encoding) => {
                telnet.encoding = encoding;
                self.say(id, "encoding.done", encoding.name());
            }
            None => self.say(id, "encoding.unknown", &Encoding::ALL.map(Encoding::name).join(", ")),
        }
    }
}
