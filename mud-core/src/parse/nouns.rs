//! Finds what the words in each slot stand for.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Line, Pattern, SlotKind, fold};
use crate::{Action, Entity, Game, Message, Outcome, Str, Value};

pub(super) enum Failure {
    /// The catalogue's key for why, and the words at fault.
    Words(&'static str, Range<usize>),
    Closed(Entity),
    Ambiguous(Vec<Entity>),
}

impl Game {
    pub(super) fn fill(
        &self,
        mut action: Action,
        pattern: &Pattern,
        line: &Line<'_>,
        division: &[Range<usize>],
    ) -> Result<Action, Failure> {
        // A slot that is inside another must wait for it.
        for inner in [false, true] {
            for ((name, kind), words) in pattern
                .slots()
                .zip(division)
                .filter(|((_, kind), _)| inner == matches!(kind, SlotKind::In(_)))
            {
                let (text, missing) = (line.text(words.clone()), |key| Failure::Words(key, words.clone()));
                let value: Value = match kind {
                    SlotKind::Text | SlotKind::Word => text.into(),
                    SlotKind::Number => {
                        fold(text).parse::<i32>().map_err(|_| missing("parse.number"))?.into()
                    }
                    SlotKind::Direction => self.direction(action.actor(), &fold(text)).into(),
                    SlotKind::Player => self
                        .player_named(text)
                        .filter(|&player| self.holder(player).is_some())
                        .ok_or_else(|| missing("parse.absent"))?
                        .into(),
                    _ => self.find_thing(&action, kind, line, words.clone())?.into(),
                };
                action.set(name, value);
            }
        }
        Ok(action)
    }

    pub(super) fn explain<T>(&mut self, actor: Entity, line: &Line<'_>, failure: Failure) -> Outcome<T> {
        let message = match &failure {
            Failure::Words(key, words) => Message::key(key).with("words", line.text(words.clone())),
            Failure::Closed(holder) => Message::key("reach.closed").with("thing", *holder),
            Failure::Ambiguous(things) => Message::key("parse.which").with("things", &things[..]),
        };
        self.refuse(message.with("actor", actor))
    }

    /// A compass direction, or the name of one of the room's exits.
    pub(super) fn direction(&self, actor: Entity, word: &str) -> Option<Str> {
        let named = || Some(self.exit(self.room(actor)?, word)?.direction);
        self.rules.directions.compass(word).or_else(named).map(Str::from)
    }

    fn find_thing(
        &self,
        action: &Action,
        kind: &SlotKind,
        line: &Line<'_>,
        words: Range<usize>,
    ) -> Result<Entity, Failure> {
        let actor = action.actor();
        let is = |key, word: &str| self.rules.catalogue.text(key).split('|').any(|known| known == word);
        let mut typed: SmallVec<[&str; 4]> = words.clone().filter_map(|index| line.word(index)).collect();
        if typed.len() > 1 && is("words.articles", typed[0]) {
            typed.remove(0);
        }
        let (outer, inner) = match kind {
            SlotKind::In(holder) => match action.slot(holder).as_entity() {
                Some(holder)
                    if !self.is_open(holder) && !self.kind(holder).is_some_and(|kind| kind.is_person()) =>
                {
                    return Err(Failure::Closed(holder));
                }
                holder => (holder.filter(|&holder| self.is_open(holder)), None),
            },
            _ => (self.room(actor), Some(actor)),
        };
        let (mut best, mut top) = (SmallVec::<[Entity; 4]>::new(), (false, 0, false));
        for (holder, held) in [(inner, true), (outer, false)] {
            for thing in holder.into_iter().flat_map(|holder| self.in_view(holder)) {
                let fit = self.fit(thing, &typed);
                if fit == 0 {
                    continue;
                }
                let suits = if held { *kind != SlotKind::Loose } else { *kind != SlotKind::Held };
                let rank = (suits, fit, self.holder(thing) == holder);
                if rank > top {
                    (best, top) = (SmallVec::new(), rank);
                }
                if rank == top
                    && best.len() < 10
                    && !best.iter().any(|&other| self.name(other) == self.name(thing))
                {
                    best.push(thing);
                }
            }
        }
        match (&best[..], &typed[..]) {
            (_, [word]) if top.1 < 2 && is("words.me", word) => Ok(actor),
            ([thing], _) => Ok(*thing),
            ([], _) if inner.is_none() => Err(Failure::Words("parse.not_inside", words)),
            ([], _) => Err(Failure::Words("parse.unseen", words)),
            _ => Err(Failure::Ambiguous(best.into_vec())),
        }
    }

    /// 3 for the whole of a name, 2 for some of its words, 1 for their beginnings, and 0 for no match.
    fn fit(&self, thing: Entity, typed: &[&str]) -> u8 {
        let aliases = self
            .prop(thing, "aliases")
            .as_table()
            .into_iter()
            .flat_map(|aliases| aliases.values().filter_map(Value::as_str));
        let names: SmallVec<[_; 2]> = [self.name(thing)].into_iter().chain(aliases).map(fold).collect();
        let word_fit = |typed: &&str| {
            let words = names.iter().flat_map(|name| name.split(' '));
            words.map(|word| u8::from(word.starts_with(typed)) + u8::from(word == *typed)).max().unwrap_or(0)
        };
        match typed.iter().map(word_fit).min().unwrap_or(0) {
            2 if names.iter().any(|name| name.split(' ').eq(typed.iter().copied())) => 3,
            fit => fit,
        }
    }
}
