//! The moves that run a world's own code, and that no menu tries: those that take words or a number, and those that name
//! something unsuitable.

use super::clues::{Clues, is_number};
use super::hash;
use super::moves::{Move, Purpose, Scene, typed};
use crate::game::open_questions;
use crate::rules::{CommandId, Pattern, SlotKind, SlotSpec};
use crate::{Entity, Table};

/// The most ways to fill one pattern.
const MOST_FILLINGS: usize = 300;
/// How many things are tried in a slot, beside those that have a hook for it.
const BYSTANDERS: usize = 3;

pub(super) struct Guesser<'a> {
    pub scene: &'a Scene<'a>,
    pub clues: &'a Clues,
    pub turn: usize,
}

/// Words for some slots, how likely they are to be of use, and whether any code will see them.
#[derive(Clone)]
struct Filling<'a> {
    words: Vec<&'a str>,
    promise: f32,
    is_heeded: bool,
}

impl<'a> Guesser<'a> {
    /// Unless the command `is_heeded` whatever it names, only what has a hook for it is tried.
    pub fn add_commands(&self, command: CommandId, is_heeded: bool, moves: &mut Vec<Move>) {
        let mut shapes = Vec::new();
        for pattern in &self.scene.world.rules.commands.verbs[command].patterns {
            let slots: Vec<_> = Pattern::slots_of(&pattern.tokens).collect();
            let shape: Vec<_> = slots.iter().map(|slot| &slot.name).collect();
            if shapes.contains(&shape) {
                continue;
            }
            shapes.push(shape);
            let names_things = slots.iter().all(|slot| slot.kind.is_thing() || slot.kind == SlotKind::Detail);
            let mut fillings = vec![Filling { words: Vec::new(), promise: 1.0, is_heeded }];
            for slot in slots {
                let words = self.words(command, slot);
                let longer = fillings.iter().flat_map(|so_far| {
                    words.iter().map(|&(word, promise, is_hooked)| Filling {
                        words: [&so_far.words[..], &[word]].concat(),
                        promise: so_far.promise * promise,
                        is_heeded: so_far.is_heeded || is_hooked,
                    })
                });
                fillings = longer.collect();
                fillings.sort_by(|one, other| {
                    other.is_heeded.cmp(&one.is_heeded).then(other.promise.total_cmp(&one.promise))
                });
                fillings.truncate(MOST_FILLINGS);
            }
            for Filling { words, promise, .. } in fillings.into_iter().filter(|filling| filling.is_heeded) {
                let mut each = words.iter();
                let step = typed(&pattern.sample(|_| each.next().copied().unwrap_or_default().into()));
                let guess = Move::keyed(self.scene.local(hash(&step)), step)
                    .with(Some(command), Purpose::Other(promise));
                // A hundred wrong passwords say nothing of the next, but a hundred unsuitable things do.
                moves.push(if names_things { Move { sort: hash(command), ..guess } } else { guess });
            }
        }
    }

    /// For a question that takes any line.
    pub fn add_answers(&self, moves: &mut Vec<Move>) {
        let open = open_questions(self.scene.world, self.scene.player);
        let Some(question) = open.iter().find(|question| question.takes_any_line()) else { return };
        for (word, promise, _) in self.guesses() {
            let key = hash((self.scene.world.def_id(question.asker), question.takes.as_str(), word));
            moves.push(Move::keyed(key, typed(word)).with(None, Purpose::Other(promise)));
        }
    }

    /// Each with its promise, and whether it names something that has a hook for the command.
    fn words(&self, command: CommandId, slot: &SlotSpec) -> Vec<(&'a str, f32, bool)> {
        let Scene { world, player, room, things } = self.scene;
        let plain = |word| (word, 1.0, false);
        let keys_of = |property| {
            let near = things.iter().map(|&(thing, _)| thing).chain([*room]);
            let entries =
                near.filter_map(move |entity| world.prop(entity, property).as_table()).flat_map(Table::iter);
            entries.filter_map(|(key, _)| key.as_str()?.split('|').next()).map(plain)
        };
        match slot.kind {
            SlotKind::Direction => world.exits(*room).map(|exit| plain(exit.direction)).collect(),
            SlotKind::Player => world.players().map(|player| plain(world.name(player))).collect(),
            SlotKind::Detail => keys_of("details").collect(),
            SlotKind::Topic => keys_of("topics").chain(self.guesses()).collect(),
            SlotKind::Number => self.guesses().filter(|(word, ..)| is_number(word)).collect(),
            SlotKind::Word | SlotKind::Text => self.guesses().collect(),
            _ => {
                let must_hold = matches!(slot.kind, SlotKind::Held | SlotKind::Carried);
                let fitting = things.iter().filter(|(thing, _)| !must_hold || world.holds(*player, *thing));
                let (hooked, others): (Vec<_>, Vec<_>) =
                    fitting.partition(|(_, hooked)| hooked.contains(&command));
                let others = others
                    .iter()
                    .cycle()
                    .skip(self.turn % others.len().max(1))
                    .take(BYSTANDERS.min(others.len()));
                let name = |&&(thing, _): &&(Entity, _)| world.name(thing);
                let others = others.map(|thing| (name(thing), 0.5, false));
                hooked.iter().map(|thing| (name(thing), 1.0, true)).chain(others).collect()
            }
        }
    }

    fn guesses(&self) -> impl Iterator<Item = (&'a str, f32, bool)> + use<'a> {
        let lists = [(&self.clues.likely, 1.0), (&self.clues.others, 0.2)].into_iter();
        let clues =
            lists.flat_map(|(list, promise)| list.iter().map(move |word| (word.as_str(), promise, false)));
        clues.chain([("1", 1.0, false), ("hello", 1.0, false)])
    }
}
