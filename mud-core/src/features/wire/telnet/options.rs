//! Option negotiation by RFC 1143's method: only a change of state is answered, so the two ends cannot loop.

use super::{DO, DONT, WILL, WONT};

pub const ECHO: u8 = 1;
pub const SGA: u8 = 3;
pub const TTYPE: u8 = 24;
pub const EOR: u8 = 25;
pub const NAWS: u8 = 31;
pub const CHARSET: u8 = 42;
pub const MSDP: u8 = 69;
pub const MSSP: u8 = 70;
pub const MCCP2: u8 = 86;
pub const GMCP: u8 = 201;

/// The end that an option applies to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Server,
    Client,
}

impl Side {
    /// What the server sends to ask for, or agree to, an option being on or off at this end.
    pub fn verb(self, on: bool) -> u8 {
        match (self, on) {
            (Self::Server, true) => WILL,
            (Self::Server, false) => WONT,
            (Self::Client, true) => DO,
            (Self::Client, false) => DONT,
        }
    }
}

/// What is offered to a client that speaks telnet.
pub const OFFERS: [(Side, u8); 8] = [
    (Side::Client, TTYPE),
    (Side::Client, NAWS),
    (Side::Server, CHARSET),
    (Side::Server, EOR),
    (Side::Server, GMCP),
    (Side::Server, MSDP),
    (Side::Server, MSSP),
    (Side::Server, MCCP2),
];
const OTHERS: [(Side, u8); 3] = [(Side::Server, ECHO), (Side::Server, SGA), (Side::Client, CHARSET)];

#[derive(Debug, Clone, Copy, Default)]
struct Switch {
    /// As last agreed.
    on: bool,
    /// The server has asked for the opposite, and has had no answer.
    asking: bool,
    /// It has since changed its mind, and will say so after the answer.
    queued: bool,
}

#[derive(Debug, Default)]
pub struct Options([Switch; OFFERS.len() + OTHERS.len()]);

#[inline]
fn index(side: Side, option: u8) -> Option<usize> {
    OFFERS.iter().chain(&OTHERS).position(|&known| known == (side, option))
}

impl Options {
    #[inline]
    pub fn is_on(&self, side: Side, option: u8) -> bool {
        index(side, option).is_some_and(|index| self.0[index].on)
    }

    /// The server wants an option on or off. Returns whether to say so now.
    pub fn ask(&mut self, side: Side, option: u8, on: bool) -> bool {
        let Some(switch) = index(side, option).map(|index| &mut self.0[index]) else { return false };
        if switch.asking {
            switch.queued = on == switch.on;
            return false;
        }
        switch.asking = on != switch.on;
        switch.asking
    }

    /// The client says that an option should be on or off. Returns what to tell it, if anything.
    pub fn receive(&mut self, side: Side, option: u8, on: bool, allowed: bool) -> Option<bool> {
        let Some(switch) = index(side, option).map(|index| &mut self.0[index]) else {
            return on.then_some(false);
        };
        let was = std::mem::take(switch);
        if !was.asking {
            switch.on = on && (allowed || was.on);
            return (on != was.on).then_some(switch.on);
        }
        // An option that the server is turning off goes off, whatever the answer.
        switch.on = on && (!was.on || was.queued);
        switch.asking = was.queued && switch.on != was.on;
        switch.asking.then_some(was.on)
    }
}
