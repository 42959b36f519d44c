//! What a client has sent beside its lines, kept in its place among them.

use std::collections::VecDeque;
use std::net::IpAddr;

use mud_core::wire::{Lines, Protocol};

pub enum Inbound {
    /// Its handshakes are over. A proxy also says whom it is for.
    Opened(Option<IpAddr>),
    /// A package's name and its JSON.
    Data(String, String),
    /// A frame's id, and its JSON or what is wrong with it.
    Frame(u32, Result<String, mud_core::internal::Rejection>),
    Msdp(String, Vec<String>),
    Agreed(Protocol),
    Key(mud_core::Str),
    /// It has begun or ceased to send keys.
    KeyMode,
    /// Something was too long, and has been dropped.
    TooLong,
}

/// It is filled from one read, and a client is not read again until it and the lines are used up.
#[derive(Default)]
pub struct Inbox {
    /// Each with the bytes of lines that came before it.
    queue: VecDeque<(usize, Inbound)>,
    /// The bytes of lines that the read brought in all.
    batch: usize,
}

impl Inbox {
    pub fn push(&mut self, inbound: Inbound, lines: &Lines) {
        self.queue.push_back((lines.waiting(), inbound));
    }

    #[inline]
    pub fn end_read(&mut self, lines: &Lines) {
        self.batch = lines.waiting();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// The next, unless a line comes before it.
    #[inline]
    pub fn pop(&mut self, lines: &Lines) -> Option<Inbound> {
        self.queue
            .pop_front_if(|(before, _)| *before + lines.waiting() <= self.batch)
            .map(|(_, inbound)| inbound)
    }
}
