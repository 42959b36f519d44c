//! All that can be done to a game, as data.

use std::borrow::Cow;
use std::time::Duration;

use mud_core::internal::{Allowance, Hosting};
use mud_core::requests::Client;
use mud_core::save::Snapshot;
use mud_core::text::style;
use mud_core::wire::BadLine;
use mud_core::{Engine, Entity, Message, Role, Value};
use mud_script::Source;
use serde::{Deserialize, Serialize};

use crate::WorldFiles;

/// Something that is done to a game. A recording is a list of these.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Step<'a> {
    /// A player enters, by name.
    Connect(Cow<'a, str>),
    /// Likewise, and is not kept.
    Guest(Cow<'a, str>),
    /// Gives a new connection a body that is still in the game.
    Resume(Entity),
    /// The connection has dropped, and the body stays.
    LoseLink(Entity),
    /// A player leaves.
    Disconnect(Entity),
    /// Likewise, because the game stops.
    Suspend(Entity),
    /// A player is given a role.
    Role(Entity, Role),
    /// What stands for the address that a player has connected from.
    Address(Entity, Cow<'a, str>),
    /// A package from a player's client.
    Data(Entity, Cow<'a, str>, Value),
    /// A whole line.
    Input(Entity, Cow<'a, str>),
    /// A line's first command.
    Begin(Entity, Cow<'a, str>),
    /// Its next.
    Continue(Entity),
    /// A framed client's first request is coming.
    Open,
    /// It has gone.
    Close(Client),
    /// Whom it has logged in as, the request's id, its JSON, and what it may add if they have no account.
    Request(
        Client,
        Option<Entity>,
        u32,
        Cow<'a, str>,
        #[serde(default, skip_serializing_if = "is_default")] Allowance,
    ),
    /// Time passes, in nanoseconds.
    Advance(u64),
    /// Likewise, when there was time for only so many timers.
    Timers(u64, u64),
    /// A message of the catalogue by its key, and what fills `{text}`.
    Tell(Entity, Cow<'a, str>, Cow<'a, str>),
    /// Likewise, about a line of theirs that is lost.
    Unreadable(Entity, Cow<'a, str>, Cow<'a, str>),
    /// A bot's answer.
    #[cfg(feature = "bots")]
    Verdict(Box<mud_core::bots::Verdict>),
    /// The world has been edited.
    Reload(Source),
    /// The game goes back to another moment.
    Rewind(Box<Snapshot>),
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl<'a> Step<'a> {
    /// For what came from a player's keyboard.
    pub fn typed(player: Entity, line: Result<&'a str, BadLine>) -> Self {
        match line {
            Ok(line) => Self::Input(player, line.into()),
            Err(bad) => {
                Self::Unreadable(player, bad.key().into(), mud_core::input::MAX_LINE.to_string().into())
            }
        }
    }

    /// The player whom it is about, unless it connects them by name.
    pub(crate) fn player_mut(&mut self) -> Option<&mut Entity> {
        match self {
            Self::Resume(player)
            | Self::LoseLink(player)
            | Self::Disconnect(player)
            | Self::Suspend(player)
            | Self::Unreadable(player, ..)
            | Self::Role(player, _)
            | Self::Address(player, _)
            | Self::Data(player, ..)
            | Self::Input(player, _)
            | Self::Begin(player, _)
            | Self::Continue(player)
            | Self::Request(_, Some(player), ..)
            | Self::Tell(player, ..) => Some(player),
            _ => None,
        }
    }

    /// Returns the player, if this connects one. After an error nothing has changed.
    pub(crate) fn apply(&self, engine: &mut Engine, files: &mut WorldFiles) -> crate::Result<Option<Entity>> {
        match self {
            Self::Connect(name) => return Ok(Some(engine.connect(name)?)),
            Self::Guest(name) => return Ok(Some(engine.connect_guest(name)?)),
            Self::Resume(player) => {
                // A room that cannot be shown must not keep its player out.
                let _ = engine.transact(|game| game.resume_questions(*player));
                engine.transact(|game| game.resume_draft(*player))?;
                return Ok(Some(*player));
            }
            Self::Role(player, role) => engine.transact(|game| Ok(game.set_role(*player, *role)?))?,
            Self::Address(player, address) => {
                engine.transact(|game| mud_core::internal::set_address(game, *player, address))?
            }
            Self::Data(player, package, value) => engine.receive(*player, package, value.clone())?,
            Self::LoseLink(player) => engine.lose_link(*player)?,
            Self::Disconnect(player) => engine.disconnect(*player)?,
            Self::Suspend(player) => engine.suspend(*player)?,
            #[cfg(feature = "bots")]
            Self::Verdict(verdict) => engine.judge(verdict),
            Self::Input(player, line) => engine.input(*player, line)?,
            Self::Begin(player, line) => engine.begin_input(*player, line)?,
            Self::Continue(player) => engine.continue_input(*player),
            Self::Open => engine.open_client().map(drop)?,
            Self::Close(client) => engine.close_client(*client)?,
            Self::Request(client, player, id, json, allowance) => {
                engine.request_within(*allowance, *client, *player, *id, json)
            }
            Self::Advance(nanos) => engine.advance(Duration::from_nanos(*nanos)),
            Self::Timers(nanos, count) => {
                let mut others = 1..*count;
                engine.advance_while(Duration::from_nanos(*nanos), || others.next().is_some());
            }
            Self::Tell(player, key, text) | Self::Unreadable(player, key, text) => {
                if matches!(self, Self::Unreadable(..)) {
                    engine.lose_line(*player);
                }
                let message = Message::key(key).with("text", &**text).style(style::REFUSAL);
                engine.transact(|game| Ok(game.tell(*player, message)?))?;
            }
            Self::Reload(source) => {
                engine.reload(files.load_edit(source)?)?;
                files.source = source.clone();
            }
            Self::Rewind(snapshot) => engine.rewind(Snapshot::clone(snapshot))?,
        }
        Ok(None)
    }
}
