//! What each player has in mind: their pronouns, their last command, and the parser's open question.
//!
//! It changes with every line, and losing it to a crash costs nothing. So it is kept here, outside the journal, and
//! becomes a note on the player only when they leave or when the host asks.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::base::{Entity, Note, Value};
use crate::game::Game;
use crate::parse::{Pronouns, Reading};
use crate::perception::pronouns;
use crate::rules::{SlotKind, Verb};
use crate::world::{Record, World};

const MEMORY: Note<Value> = Note::new("$memory");

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    pub pronouns: Pronouns,
    pub last: String,
    pub last_picks: Vec<Entity>,
    pub question: Option<Box<Question>>,
    /// For `oops`: the last command, if a word of it was not understood, on either side of that word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slip: Option<(String, String)>,
    /// Where the last command was typed, and the room before that.
    pub rooms: [Option<Entity>; 2],
    /// Of a line that the host runs a command at a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rest: Option<Box<super::Chain>>,
}

/// "Which do you mean" if it has choices, and otherwise a missing noun, which goes between `before` and `after`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Question {
    pub before: String,
    pub after: String,
    /// A direction is then the answer, and not a new command.
    pub wants_way: bool,
    /// Any line that is not a command is then the answer.
    pub wants_text: bool,
    pub choices: Vec<Entity>,
    /// Of the choices that are candidates.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<super::reading::Named>,
    pub picks: Vec<Entity>,
    /// The rest of the line that it interrupted.
    pub waiting: Vec<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Memories(HashMap<Entity, Memory>);

impl Memories {
    #[inline]
    pub(super) fn of(&mut self, world: &World, player: Entity) -> &mut Memory {
        self.0.entry(player).or_insert_with(|| {
            world.note(player, MEMORY).and_then(|saved| saved.to_serde().ok()).unwrap_or_default()
        })
    }

    pub(super) fn last_command(&self, player: Entity) -> Option<&str> {
        self.0.get(&player).map(|memory| &*memory.last)
    }

    pub(crate) fn has_rest(&self, player: Entity) -> bool {
        self.0.get(&player).is_some_and(|memory| memory.rest.is_some())
    }

    pub fn add_to(&self, records: &mut BTreeMap<Entity, Record>) {
        for (player, memory) in &self.0 {
            if let Some(record) = records.get_mut(player) {
                record.props.put(&MEMORY.name().into(), &[], Value::from_serde(memory).ok());
            }
        }
    }
}

impl Memory {
    #[inline]
    pub fn remember(&mut self, world: &World, reading: &Reading, text: &str, picks: &[Entity]) {
        if reading.action.name() == "again" {
            return;
        }
        text.clone_into(&mut self.last);
        picks.clone_into(&mut self.last_picks);
        self.slip = None;
        let room = world.room(reading.action.actor());
        if room != self.rooms[0] {
            self.rooms = [room, self.rooms[0]];
        }
        let Pronouns { it, him, her, them } = &mut self.pronouns;
        let Verb { slots, sources, .. } = &world.rules.commands.verbs[reading.command];
        // After "x sky" or "buy pie", "it" must not mean something older.
        it.take_if(|_| {
            slots.iter().any(|slot| slot.kind == SlotKind::Detail)
                || sources.iter().any(|source| !source.is_open)
        });
        // Backwards, so that the first slot wins.
        for slot in slots.iter().rev().filter(|slot| slot.kind.is_thing()) {
            let thing = reading.action.slot(&slot.name).as_entity();
            let Some(thing) = thing.filter(|&thing| thing != reading.action.actor()) else { continue };
            match (&reading.several, pronouns(world, thing)) {
                (Some((name, things)), _) if *name == slot.name && things.len() > 1 => {
                    them.clone_from(things);
                    // Each pronoun is then for the last that it suits, and never for something older.
                    let last = |form| things.iter().copied().rfind(|&thing| pronouns(world, thing) == form);
                    *it = things.last().copied().filter(|&thing| Some(thing) == last("it"));
                    (*him, *her) = (last("he").or(*him), last("she").or(*her));
                }
                (_, "it") => *it = Some(thing),
                (_, "he") => *him = Some(thing),
                (_, "she") => *her = Some(thing),
                _ => {
                    [thing].as_slice().clone_into(them);
                    *it = Some(thing);
                    // Players cannot know what an author has left unsaid.
                    if world.kind(thing).is_some_and(|kind| kind.is_person()) {
                        (*him, *her) = (Some(thing), Some(thing));
                    }
                }
            }
        }
    }
}

impl Game {
    /// After "buy sword" or "make salve", the pronouns are for what has come into the player's hands since `order`.
    pub(super) fn remember_gains(&mut self, player: Entity, order: u64) {
        let gained = self.children(player).filter(|node| self.place(node).order > order);
        let gained = Vec::from_iter(gained.map(|node| node.entity));
        if let Some(&last) = gained.last() {
            let pronouns = &mut self.memories.of(&self.world, player).pronouns;
            (pronouns.it, pronouns.them) = (Some(last), gained.into_iter().collect());
        }
    }

    /// The last room, other than this one, in which a player typed a command.
    pub(crate) fn previous_room(&mut self, player: Entity) -> Option<Entity> {
        let rooms = self.memories.0.get(&player).map(|memory| memory.rooms).unwrap_or_default();
        rooms.into_iter().flatten().find(|&room| Some(room) != self.room(player) && self.exists(room))
    }

    /// Drops the parser's question, which one who comes back cannot see.
    pub(crate) fn forget_question(&mut self, player: Entity) {
        if self.memories.0.contains_key(&player) || self.has_note(player, MEMORY) {
            self.memories.of(&self.world, player).question = None;
        }
    }

    pub(crate) fn store_memory(&mut self, player: Entity) {
        if let Some(memory) = self.memories.0.remove(&player) {
            // It fails only for one who no longer exists.
            let _ = Value::from_serde(&memory).and_then(|memory| self.set_note(player, MEMORY, memory));
        }
    }

    pub(crate) fn store_all_memories(&mut self) {
        let mut players: Vec<_> = self.memories.0.keys().copied().collect();
        players.sort_unstable();
        players.into_iter().for_each(|player| self.store_memory(player));
        self.world.commit();
    }
}
