//! Tells a client what to show of a line that its player typed. Only the server knows which lines hold passwords.

use mud_core::input::check_name;
use serde_json::json;

use super::Dialogue;
use crate::net::ClientId;
use crate::words::{Keyword, first_word};
use crate::{Result, Server};

pub const MASK: &str = "••••••";

impl Server {
    /// Takes the line in a `Mud.Input`. One that `is_hidden` was typed into a hidden field.
    pub(crate) fn handle_echoed_line(&mut self, id: ClientId, line: &str, is_hidden: bool) -> Result<()> {
        let Some(client) = self.clients.get(id) else { return Ok(()) };
        let session = &mut client.session;
        (session.takes_echoes, session.awaits_echo, session.is_hiding) = (true, true, is_hidden);
        session.was_asked_secret &= is_hidden;
        if is_hidden && session.dialogue.is_none() {
            // They may have typed ahead of a hidden prompt's answer. Otherwise their link dropped at one.
            let lost = if session.was_asked_secret { Dialogue::Lost.or_command() } else { Dialogue::Lost };
            session.dialogue = Some(Box::new(lost));
        }
        self.handle_line(id, Ok(line))?;
        self.clients.get(id).into_iter().for_each(|client| client.session.awaits_echo = false);
        Ok(())
    }

    /// With `history`, the line may also be offered again.
    #[inline]
    pub(crate) fn echo(&mut self, id: ClientId, text: &str, history: bool) {
        if self.clients.get(id).is_some_and(|client| std::mem::take(&mut client.session.awaits_echo)) {
            let json = json!({ "text": text, "history": history }).to_string();
            self.clients.with(id, |client| client.data("Mud.Echo", &json));
        }
    }

    /// At the login prompt, whatever follows a name is a password.
    pub(super) fn echo_login(&mut self, id: ClientId, line: &str) {
        let shown = match self.keywords.find(first_word(line).0) {
            Some(Keyword::Login | Keyword::Create | Keyword::Encoding) => 2,
            Some(Keyword::Password) => 0,
            _ => 1,
        };
        let mut words: Vec<_> = line.split_whitespace().collect();
        let shown = words.iter().take(shown).take_while(|word| check_name(word).is_ok()).count();
        if words.len() > shown {
            words.splice(shown.., [MASK]);
        }
        self.echo(id, &words.join(" "), false);
    }
}
