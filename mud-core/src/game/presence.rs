//! Players come and go. One who is absent has no holder, and takes their belongings along.

use std::sync::Arc;

use super::error::Error;
use super::outbox::Item;
use super::{Game, draft};
use crate::base::{Call, Entity, Fault, Note, Outcome, Str, Value, fold};
use crate::perception::look_around;
use crate::rules::{EntityEvent, Event, Kind};
use crate::text::Message;
use crate::world::{ACCOUNT, COPY, DISPLACED, GUEST, Place, displace, displaced_from};

const LAST_ROOM: Note<Entity> = Note::new("$room");
/// Where to come back to before all else: the thing that they were in, or the place that an edit had taken from them.
const LAST_HOLDER: Note<Entity> = Note::new("$holder");
/// Where to come back to, if the last room was in a private copy that has closed since.
const LAST_SHARED_ROOM: Note<Entity> = Note::new("$shared_room");

/// Checks that a player may have this name.
pub fn check_name(name: &str) -> Result<(), Error> {
    let allowed = |c: char| {
        c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c) || "-_".contains(c)
    };
    let reserved = [
        "me", "myself", "self", "you", "it", "him", "her", "them", "all", "here", "the", "to", "then", "and",
        "我", "你", "自己",
    ];
    let key = if !name.starts_with(char::is_alphabetic) || !name.chars().all(allowed) {
        "name.shape"
    } else if name.chars().count() > 24 {
        "name.long"
    } else if reserved.contains(&&*fold(name)) {
        "name.reserved"
    } else {
        return Ok(());
    };
    Err(Error::BadName(key))
}

impl Game {
    /// Takes a player out of the game. No hook can prevent it.
    pub fn disconnect(&mut self, player: Entity) -> Outcome {
        self.take_out(player, &[])
    }

    /// `why` goes to the world's handlers.
    pub(crate) fn take_out(&mut self, player: Entity, why: &[Value]) -> Outcome {
        if !self.is_playing(player) {
            return Err(Fault::new("only a player who is in the game can be disconnected").into());
        }
        self.lapse_questions(player, true)?;
        self.raise(Event::Logout, player, why);
        let Some(room) = self.room(player) else { return Ok(()) };
        let guest = self.is_guest(player);
        self.shed_belongings(player, guest)?;
        self.store_memory(player);
        self.set_keys(player, &[])?;
        Arc::clone(&self.rules).extensions.leaving.iter().try_for_each(|handler| handler(self, player))?;
        let outside = self.outside_of(player);
        self.set_note(player, LAST_SHARED_ROOM, outside)?;
        let inside =
            self.holder(player).filter(|&holder| holder != room && self.kind(holder) != Some(Kind::Player));
        let holder = displaced_from(self, player).or(inside);
        self.set_note(player, LAST_HOLDER, holder)?;
        self.set_note(player, DISPLACED, None)?;
        self.put(player, None, false)?;
        self.tell(room, Message::key("engine.left").with("actor", player))?;
        self.outbox.push(Item::Left(player));
        Ok(if guest { self.delete(player) } else { self.set_note(player, LAST_ROOM, room) }?)
    }

    /// Sends home what may not be kept, and puts down any players inside. With `all`, drops the rest too.
    pub(super) fn shed_belongings(&mut self, player: Entity, all: bool) -> Result<(), Fault> {
        let room = self.room(player);
        for thing in self.descendants(player).collect::<Vec<_>>() {
            let is_kept = self.prop(thing, "keep") != &Value::Bool(false);
            let at = self.def(thing).and_then(|def| def.at).filter(|_| !is_kept);
            let is_free = |&at: &Entity| {
                at != thing && !self.holds(player, at) && !self.holds(thing, at) && !self.is_away(at)
            };
            // One from a private copy belongs in that copy.
            let copy = self.note(thing, COPY);
            let instance = |at| copy.map_or(self.instance(at), |root| self.local_instance(root, at));
            let home = at.map(|at| instance(at).filter(is_free));
            if home == Some(None) && copy.is_some() {
                self.tip_out(thing, self.contents(thing).collect())?;
                self.delete(thing)?;
                continue;
            }
            if home.is_some() {
                // All that has been put into it, however deep, stays behind.
                let is_its_own = |node: &_| self.place(node).original;
                let packed = self.walk(thing, is_its_own).filter(|node| !is_its_own(node));
                self.tip_out(thing, packed.map(|node| node.entity).collect())?;
            }
            let is_dropped = all && self.holder(thing) == Some(player);
            if home.is_some() || is_dropped || self.kind(thing) == Some(Kind::Player) {
                self.put(thing, home.flatten().or(room), false)?;
            }
        }
        Ok(())
    }

    /// Puts things that are inside `bag` beside it.
    fn tip_out(&mut self, bag: Entity, things: Vec<Entity>) -> Result<(), Fault> {
        let holder = self.holder(bag);
        things.into_iter().try_for_each(|thing| self.put(thing, holder, false))
    }

    /// Puts an absent player where they left the game, or as near to that as can be.
    fn bring_in(&mut self, player: Entity) -> Outcome {
        let [holder, room, shared_room] =
            [LAST_HOLDER, LAST_ROOM, LAST_SHARED_ROOM].map(|note| self.note(player, note));
        let is_in_the_game =
            |&place: &Entity| self.kind(place) != Some(Kind::Door) && self.room(place).is_some();
        let mut places =
            [holder, room, shared_room].into_iter().flatten().filter_map(|place| self.nearest_open(place));
        let place = places.find(is_in_the_game).unwrap_or(self.start());
        self.tell(self.room(place).unwrap_or(place), Message::key("engine.arrived").with("actor", player))?;
        let is_walled_in =
            |last: Entity| last.is_cell() && self.nearest_open(last).is_some_and(|open| open != last);
        match holder.or(room).filter(|&last| self.is_dormant(last) || is_walled_in(last)) {
            None => Ok(self.put(player, Some(place), false)?),
            holder => displace(self, player, Place { holder, ..Place::default() }, place, false),
        }
    }

    pub(crate) fn connect(&mut self, name: &str, guest: bool) -> Result<Entity, Error> {
        check_name(name)?;
        let known = self.player_named(name);
        if known.is_some_and(|player| guest || self.is_guest(player)) {
            return Err(Error::NameTaken);
        }
        let connect = |game: &mut Self| {
            let player = known.map_or_else(|| game.new_player(name, guest), Ok)?;
            game.reader = Some(player);
            known.into_iter().for_each(|player| game.forget_question(player));
            let draft = draft(game, player).cloned();
            game.set_questions_aside(player)?;
            if game.holder(player).is_none() {
                game.bring_in(player)?;
                game.isolate(|game| game.fill_stock(player));
                if known.is_none() {
                    game.isolate(|game| game.raise_for(player, EntityEvent::Spawn, &[]));
                }
                game.raise(Event::Login, player, &[]);
            }
            game.record_visit(player);
            look_around(game, player)?;
            game.show_first_room(player)?;
            if let Some(draft) = draft {
                game.keep_draft(player, draft)?;
                game.resume_draft(player)?;
            }
            Ok(player)
        };
        Ok(self.transaction(None, connect)?)
    }

    pub(crate) fn index_account(&mut self, player: Entity) {
        if let Some(name) = self.note(player, ACCOUNT).map(|name| fold(name).as_ref().into()) {
            self.accounts.insert(name, player);
        }
    }

    fn new_player(&mut self, name: &str, guest: bool) -> Result<Entity, Fault> {
        let def = self.rules.lookup(Kind::Player.word())?;
        let player = self.create(def)?;
        self.set(player, "name", name)?;
        self.set_note(player, ACCOUNT, Str::from(name))?;
        self.set_note(player, GUEST, guest.then_some(true))?;
        // Guests leave their entries behind; sweeping only when the map is full keeps that cheap.
        if self.accounts.len() == self.accounts.capacity() {
            let mut accounts = std::mem::take(&mut self.accounts);
            accounts.retain(|_, &mut player| self.exists(player));
            accounts.reserve(accounts.len());
            self.accounts = accounts;
        }
        self.index_account(player);
        Ok(player)
    }

    /// Runs the world's handlers for something that has happened to a player, each in a savepoint of its own.
    pub fn raise(&mut self, event: Event, player: Entity, args: &[Value]) {
        self.raise_on(event, Some(player), args);
    }

    pub(crate) fn raise_on(&mut self, event: Event, this: Option<Entity>, args: &[Value]) {
        for handler in Arc::clone(&self.rules).handlers(event) {
            self.isolate(|game| game.invoke(handler, Call { this, action: None, args }));
        }
    }
}
