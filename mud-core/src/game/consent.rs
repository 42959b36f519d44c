//! Who may reach whom. An action is judged by what it did, so muting and ignoring hold for commands that know nothing of
//! them.
//!
//! Speech goes to nobody who ignores the speaker, and nor does anything from an action that is aimed at that reader. If
//! such an action also changed the reader or what they hold, it is refused. A muted player is refused in all these cases,
//! and when their speech would be stored. Other typed words, such as a topic, are only kept from the reader.

use super::outbox::{Item, OutboxMark};
use super::{Action, Game};
use crate::base::{Entity, Key, Outcome, Role, Value, fold, printable};
use crate::rules::{Kind, SlotKind, Verb};
use crate::text::Message;
use crate::world::{Deed, Mark};

/// What a player's action may bring to other players.
pub(super) struct Approach {
    player: Entity,
    /// The other players in its slots.
    targets: Vec<Entity>,
    /// What was typed, folded, and whether it is speech.
    words: Vec<(String, bool)>,
    mark: (Mark, OutboxMark),
    waivers: u32,
}

impl Approach {
    fn add_words(&mut self, words: &str, is_speech: bool) {
        self.words.extend(Some((folded(words), is_speech)).filter(|(words, _)| !words.is_empty()));
    }

    fn add_slots(&mut self, game: &Game, verb: &Verb, action: &Action) {
        // A candidate's words are the world's, and not the player's.
        for slot in verb
            .slots
            .iter()
            .filter(|slot| verb.sources.iter().all(|source| source.slot != slot.name || source.is_open))
        {
            match (action.slot(&slot.name), &slot.kind) {
                (Value::Text(words), SlotKind::Text) => self.add_words(words, true),
                (Value::Text(words), SlotKind::Topic | SlotKind::Word) => self.add_words(words, false),
                (&Value::Entity(other), _)
                    if other != self.player && game.kind(other) == Some(Kind::Player) =>
                {
                    self.targets.push(other);
                }
                _ => {}
            }
        }
    }

    /// Speech may have been garbled on its way, so all that names the speaker counts too.
    fn is_carried_by(&self, text: &str, names: &[String], as_speech: bool) -> bool {
        let text = folded(text);
        let mut words = self.words.iter().filter(|(_, is_speech)| *is_speech == as_speech);
        words.any(|(words, _)| {
            mentions(&text, words) || as_speech && names.iter().any(|name| mentions(&text, name))
        })
    }

    fn is_kept_in(&self, value: &Value) -> bool {
        any_within(value, &|value| value.as_str().is_some_and(|text| self.is_carried_by(text, &[], true)))
    }
}

impl Game {
    /// Starts to watch an action, if a sanction could bear on it.
    #[inline]
    pub(super) fn begin_approach(&self, verb: &Verb, action: &Action) -> Option<Box<Approach>> {
        if !self.has_sanctions() || verb.role() > Role::Player || verb.slots.is_empty() {
            return None;
        }
        let mut approach = self.approach_by(action.actor)?;
        approach.add_slots(self, verb, action);
        Some(Box::new(approach))
    }

    /// A `before` hook may have changed the slots, so they are read again.
    #[cold]
    pub(super) fn end_approach(&mut self, mut approach: Approach, verb: &Verb, action: &Action) -> Outcome {
        approach.add_slots(self, verb, action);
        // Commands about the game keep a player's words for that player, as `alias` does.
        self.check_consent(approach, !verb.skips_hooks)
    }

    /// Runs `body`, which is given words that a player typed outside any command.
    pub(crate) fn with_words<T>(
        &mut self,
        player: Entity,
        words: &str,
        body: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let approach = self.approach_by(player).filter(|_| self.has_sanctions());
        let outcome = body(self);
        if let Some(mut approach) = approach.filter(|_| super::stands(&outcome)) {
            approach.add_words(words, false);
            self.check_consent(approach, false)?;
        }
        outcome
    }

    fn approach_by(&self, player: Entity) -> Option<Approach> {
        let (mark, waivers) = (self.savepoint(), self.waivers);
        (self.kind(player) == Some(Kind::Player)).then(|| Approach {
            player,
            targets: Vec::new(),
            words: Vec::new(),
            mark,
            waivers,
        })
    }

    fn check_consent(&mut self, mut approach: Approach, minds_storing: bool) -> Outcome {
        if approach.waivers != self.waivers {
            approach.targets.clear();
            approach.words.retain(|&(_, is_speech)| is_speech);
        }
        let (player, (changes, output)) = (approach.player, approach.mark);
        let (is_muted, world) = (self.is_muted(player), &self.world);
        let names = [world.name(player), &world.rules.catalogue.grammar.someone].map(folded);
        let mut withhold = |as_speech: bool| {
            self.outbox.withhold(output, |reader, item, buffer| {
                let carries = |text: &str| approach.is_carried_by(text, &names, as_speech);
                reader != player
                    && (is_muted || world.ignores(reader, player))
                    && (approach.targets.contains(&reader)
                        || match item {
                            Item::Text(_, runs) | Item::View(_, runs) => {
                                carries(buffer.text(runs.clone()).as_str())
                            }
                            Item::Data(_, data) => {
                                any_within(&data.1, &|value| value.as_str().is_some_and(carries))
                            }
                            _ => false,
                        })
            })
        };
        let has_reached = withhold(true);
        withhold(false);
        let is_stored = || {
            world.deeds_since(changes).any(|deed| match deed {
                Deed::Set { value, .. } => approach.is_kept_in(value),
                Deed::Timer { args, .. } => args.iter().any(|value| approach.is_kept_in(value)),
                Deed::Moved { .. } => false,
            })
        };
        let mut unwilling = approach.targets.iter().filter(|&&other| !world.may_approach(player, other));
        let touched = unwilling.find(|&&other| self.has_touched(other, changes));
        if is_muted && (has_reached || touched.is_some() || minds_storing && is_stored()) {
            return self.refuse(Message::key("engine.muted"));
        }
        match touched {
            Some(&other) => self.refuse(Message::key("engine.unwelcome").with("to", other)),
            None => Ok(()),
        }
    }

    /// Whether the player or their belongings have been changed, or anything has been tied to them.
    fn has_touched(&self, player: Entity, since: Mark) -> bool {
        let is_theirs = |entity| entity == player || self.holds(player, entity);
        let names_them = |value: &Value| any_within(value, &|value| value.as_entity() == Some(player));
        self.deeds_since(since).any(|deed| match deed {
            Deed::Set { entity, name, path, value } => {
                !name.starts_with('$')
                    && (is_theirs(entity) || path.contains(&Key::Entity(player)) || names_them(value))
            }
            Deed::Moved { entity, from } => is_theirs(entity) || from.is_some_and(is_theirs),
            Deed::Timer { entity, args } => is_theirs(entity) || args.iter().any(names_them),
        })
    }
}

fn folded(text: &str) -> String {
    fold(&printable(text)).into_owned()
}

/// Whether the words are in the text, and not only as part of a longer word.
fn mentions(text: &str, words: &str) -> bool {
    let joins = |one: Option<char>, other: Option<char>| {
        [one, other].iter().all(|c| c.is_some_and(|c| c.is_ascii_alphanumeric()))
    };
    text.match_indices(words).any(|(at, _)| {
        !joins(text[..at].chars().next_back(), words.chars().next())
            && !joins(words.chars().next_back(), text[at + words.len()..].chars().next())
    })
}

fn any_within(value: &Value, test: &impl Fn(&Value) -> bool) -> bool {
    let is_within = |(key, inner): (&Key, &Value)| test(&key.clone().into()) || any_within(inner, test);
    test(value) || value.as_table().is_some_and(|table| table.iter().any(is_within))
}
