//! What the server knows of whoever is on a connection.

use std::sync::Arc;

use mud_core::Str;
use mud_core::text::Preferences;

use crate::PinnedView;
use crate::accounts::{Dialogue, Fingerprint};
use crate::data::Feed;
use crate::pager::Pager;

#[derive(Default)]
pub struct Session {
    /// The name that they logged in under, which a script cannot change.
    pub name: Str,
    /// The server's question that their next line answers.
    pub dialogue: Option<Box<Dialogue>>,
    /// While a password of theirs is worked on, their input waits. Dropping this calls the work off.
    pub ticket: Option<Arc<()>>,
    /// Whether their time to log in was running before that.
    pub was_timed: bool,
    pub wrong_passwords: u8,
    pub password: Option<Fingerprint>,
    /// The client sends its lines as `Mud.Input`, is owed this one's echo, and is hiding what is typed.
    pub takes_echoes: bool,
    pub awaits_echo: bool,
    pub is_hiding: bool,
    /// A secret prompt has been sent since the client's last line from a field that was not hidden.
    pub was_asked_secret: bool,
    /// They have come back to a draft, and have not yet added to it.
    pub is_resuming_draft: bool,
    /// As of their last command.
    pub preferences: Preferences,
    pub has_prompt: bool,
    pub pager: Option<Box<Pager>>,
    /// The keys that the client has been told of, as JSON.
    pub keys: String,
    pub view: Option<Box<PinnedView>>,
    /// For a client that takes data.
    pub feed: Option<Box<Feed>>,
    /// What the game knows a framed client by, from its first request.
    pub number: Option<mud_core::requests::Client>,
    /// The responses that a framed client is owed.
    pub awaits_login_frame: bool,
    pub awaits_done: bool,
}

impl Session {
    /// Whether text for them may need a prompt or data after it.
    #[inline]
    pub fn follows_text(&self) -> bool {
        self.has_prompt
            || self.feed.is_some()
            || self.pager.is_some()
            || self.dialogue.is_some()
            || !self.keys.is_empty()
    }
}
