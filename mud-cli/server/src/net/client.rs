//! One connection: what it has sent, and what it is owed.

use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::time::Instant;

use mud_core::Entity;
use mud_core::text::{Colours, Look, Text};
use mud_core::wire::{Lines, Msdp, Telnet};

use super::codec::{CloseReason, Codec, Styling};
use super::inbox::{Inbound, Inbox};
use super::rates::Budget;
use super::renderings::{Form, Renderings};
use super::socket::Socket;
use crate::PinnedView;
use crate::session::Session;

/// With this much unsent, a client's commands wait.
const PAUSE_BYTES: usize = 64 << 10;
/// The least and the most room for output that a client keeps, by how much it was last sent.
const KEPT_BYTES: (usize, usize) = (2 << 10, 8 << 10);

/// Never means a later connection that has the same slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClientId {
    pub(super) slot: usize,
    pub serial: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// In a handshake, or fetching a page.
    Arriving,
    LoggingIn,
    Playing(Entity),
    /// Closes once its output has gone.
    Closing,
}

pub struct Client {
    pub id: ClientId,
    pub address: IpAddr,
    pub session: Session,
    pub inbox: Inbox,
    pub(super) state: State,
    pub(super) socket: Box<dyn Socket>,
    codec: Box<dyn Codec>,
    pub(super) lines: Lines,
    out: Vec<u8>,
    /// `out` up to here may be sent.
    released: usize,
    /// `out` up to here may be sent when the commit under way is done.
    sealed: usize,
    pub(super) budget: Budget,
    /// The number of the last piece of another's input that sent it anything, and how many bytes that did.
    pub(super) sent: (u64, usize),
    /// The game holds the rest of its last line, which comes before any other input.
    pub is_mid_line: bool,
    pub(super) deadline: Option<Instant>,
    /// The socket may have more.
    pub(super) readable: bool,
    pub(super) hung_up: bool,
    pub(super) ended: bool,
    /// Which of the lists it is in.
    pub(super) ready: bool,
    pub(super) held: bool,
    pub(super) throttled: bool,
    pub owed_prompt: bool,
}

impl Client {
    pub(super) fn new(
        id: ClientId,
        socket: Box<dyn Socket>,
        codec: Box<dyn Codec>,
        address: IpAddr,
        now: Instant,
    ) -> Self {
        Self {
            id,
            address,
            session: Session::default(),
            inbox: Inbox::default(),
            state: State::Arriving,
            socket,
            codec,
            lines: Lines::default(),
            out: Vec::new(),
            released: 0,
            sealed: 0,
            budget: Budget::new(now),
            sent: (0, 0),
            is_mid_line: false,
            deadline: None,
            readable: false,
            hung_up: false,
            ended: false,
            ready: false,
            held: false,
            throttled: false,
            owed_prompt: false,
        }
    }

    /// Whom it is playing, if it is.
    #[inline]
    pub fn player(&self) -> Option<Entity> {
        if let State::Playing(player) = self.state { Some(player) } else { None }
    }

    pub fn state(&self) -> State {
        self.state
    }

    #[inline]
    pub fn telnet(&mut self) -> Option<&mut Telnet> {
        self.codec.telnet()
    }

    pub fn is_framed(&self) -> bool {
        self.codec.is_framed()
    }

    pub fn has_deadline(&self) -> bool {
        self.deadline.is_some()
    }

    /// Whether it has input that has to wait its turn.
    pub fn is_waiting(&self) -> bool {
        (self.ready || self.throttled) && self.has_input()
    }

    /// Does something to the telnet end, if this is one.
    #[inline]
    pub fn with_telnet(&mut self, act: impl FnOnce(&mut Telnet, &mut Vec<u8>)) {
        if let Some(telnet) = self.codec.telnet() {
            act(telnet, &mut self.out);
        }
    }

    /// Sends a telnet client what its pinned view writes.
    pub fn with_view(&mut self, act: impl FnOnce(&mut PinnedView, &mut String)) {
        if let Some(telnet) = self.codec.telnet() {
            let mut text = String::new();
            act(self.session.view.get_or_insert_default(), &mut text);
            if !text.is_empty() {
                telnet.send_text(&text, &mut self.out);
            }
        }
    }

    /// Records that the player has typed a line, which has moved their cursor.
    #[inline]
    pub fn line_entered(&mut self) {
        self.with_telnet(Telnet::line_entered);
        self.session.view.iter_mut().for_each(|view| view.lose_place());
    }

    // Reading

    #[inline]
    pub(super) fn may_run(&self) -> bool {
        self.state != State::Closing
            && self.session.ticket.is_none()
            && !self.throttled
            && self.out.len() < PAUSE_BYTES
    }

    #[inline]
    pub(super) fn has_input(&self) -> bool {
        self.lines.waiting() > 0 || !self.inbox.is_empty() || self.is_mid_line
    }

    /// Reads once, unless input is waiting. What it does not read waits in the socket.
    pub(super) fn read(&mut self, buffer: &mut [u8]) {
        if !self.readable || self.ended || self.has_input() {
            return;
        }
        let result = self.socket.read(buffer);
        self.notice_opening();
        match result {
            Err(error) if error.kind() == ErrorKind::WouldBlock => self.readable = false,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Ok(count @ 1..) => {
                self.ended =
                    !self.codec.receive(&buffer[..count], &mut self.lines, &mut self.inbox, &mut self.out);
                if self.state == State::Arriving
                    && let Some(successor) = self.codec.successor()
                {
                    self.codec = successor;
                }
                // A short read has emptied the socket, which saves a call to find that out.
                self.readable = count == buffer.len() || self.hung_up || !self.socket.short_read_empties();
            }
            Ok(_) => {
                self.lines.finish();
                self.ended = true;
            }
            // Half a command from a broken link is not run.
            Err(_) => self.ended = true,
        }
        self.inbox.end_read(&self.lines);
    }

    /// For a protocol that has no handshake beyond its socket's.
    #[inline]
    pub(super) fn notice_opening(&mut self) {
        if self.state == State::Arriving && self.socket.is_ready() && !self.codec.has_handshake() {
            self.inbox.push(Inbound::Opened(None), &self.lines);
        }
    }

    // Writing

    pub fn say(&mut self, text: &str) {
        match self.session.view {
            Some(_) => self.with_view(|view, out| view.show(text, false, out)),
            None => self.codec.line(text, &mut self.out),
        }
    }

    pub(super) fn ring(&mut self) {
        self.data("Mud.Bell", "");
        self.with_telnet(|telnet, out| telnet.send_bell(out));
    }

    pub fn prompt(&mut self, text: &str, secret: bool) {
        self.session.view.iter_mut().for_each(|view| view.lose_place());
        self.codec.prompt(text, secret, &mut self.out);
    }

    /// Sends a package, if the client takes that one.
    pub fn data(&mut self, package: &str, json: &str) {
        if self.session.feed.as_ref().is_some_and(|feed| feed.takes(package)) {
            self.codec.data(package, json, &mut self.out);
        }
    }

    /// Sends a frame, if the client takes those.
    pub fn frame(&mut self, id: u32, json: &str) {
        self.codec.frame(id, json, &mut self.out);
    }

    /// Ends the output of a framed client's line or package, unless that has been done or the line goes on.
    pub fn finish_line(&mut self) {
        if !self.is_mid_line && std::mem::take(&mut self.session.awaits_done) {
            self.frame(crate::frame_ids::DONE, "{}");
        }
    }

    pub fn variable(&mut self, name: &str, value: &Msdp) {
        self.with_telnet(|telnet, out| telnet.send_msdp(name, value, out));
    }

    #[inline]
    pub(super) fn show(&mut self, text: Text<'_>, styling: &Styling, renderings: &mut Renderings) {
        let Some(telnet) = self.codec.telnet() else {
            return self.codec.styled(text, styling, renderings, &mut self.out);
        };
        let terminal = telnet.terminal();
        let colours = match terminal.colour_bits() {
            0 => Colours::None,
            4 => Colours::Sixteen,
            8 => Colours::Indexed,
            _ => Colours::True,
        };
        let look = match terminal.has_screen_reader() {
            true => Look::default(),
            false => {
                Look { colours, width: if terminal.width < Look::NARROWEST { 0 } else { terminal.width } }
            }
        };
        let (look, is_view) = (look.preferring(self.session.preferences), text.is_view());
        let text = match look == Look::default() {
            true => text.as_str(),
            false => renderings.of(text, Form::Terminal(look, is_view.then_some(terminal.height)), || {
                PinnedView::render(text, &styling.theme, look, terminal.height).into()
            }),
        };
        let shown = match &mut self.session.pager {
            Some(pager) if !is_view && !telnet.has_keys() => pager.admit(text),
            _ => Some(text),
        };
        match shown {
            Some(text) if is_view || self.session.view.is_some() => {
                self.with_view(|view, out| view.show(text, is_view, out))
            }
            Some(text) => telnet.send_line(text, &mut self.out),
            None => {}
        }
    }

    pub(super) fn close(&mut self, reason: CloseReason) {
        self.is_mid_line = false;
        self.finish_line();
        self.codec.close(reason, &mut self.out);
    }

    #[inline]
    pub(super) fn backlog(&self) -> usize {
        self.out.len()
    }

    #[inline]
    pub(super) fn seal(&mut self) {
        self.with_telnet(Telnet::flush);
        self.sealed = self.out.len();
    }

    /// Lets the sealed output go, and returns whether any has come since.
    #[inline]
    pub(super) fn release(&mut self) -> bool {
        self.with_telnet(Telnet::flush);
        self.released = self.sealed;
        self.sealed < self.out.len()
    }

    /// Sends what has been released, and returns whether all of it went.
    pub(super) fn write(&mut self) -> io::Result<bool> {
        let mut sent = 0;
        let result = loop {
            let result = match &self.out[sent..self.released] {
                [] => break self.socket.flush(),
                bytes => self.socket.write(bytes),
            };
            match result {
                Ok(0) => break Err(ErrorKind::WriteZero.into()),
                Ok(count) => sent += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => break Err(error),
            }
        };
        self.out.drain(..sent);
        (self.released, self.sealed) = (self.released - sent, self.sealed - sent);
        if self.out.is_empty() {
            self.out.shrink_to((sent * 4).clamp(KEPT_BYTES.0, KEPT_BYTES.1));
        }
        match result {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(false),
            other => other.map(|()| true),
        }
    }
}
