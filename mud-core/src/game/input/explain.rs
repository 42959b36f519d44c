//! Says what was not understood.

use std::ops::Range;
use std::sync::Arc;

use super::rewording::names_a_thing;
use crate::base::{Entity, Line, Outcome, fold, mistyped};
use crate::game::Game;
use crate::game::scenery::Scenery;
use crate::parse::{Failure, fit_name, patterns_for};
use crate::perception::{commands, detail, has_role, scope};
use crate::rules::Pattern;
use crate::text::Message;

/// Typed text is quoted back only this far.
const QUOTED: usize = 60;

impl Game {
    pub(super) fn explain(&mut self, player: Entity, line: &Line<'_>, failure: Failure) -> Outcome {
        let (rules, quote) = (Arc::clone(&self.rules), |text: &str| format!("{text:.QUOTED$}"));
        match failure {
            Failure::Words(mut key, words) => {
                let text = line.span(words.clone());
                self.note_slip(player, line, words);
                if key == "parse.unseen" {
                    if detail(self, player, text).is_some() {
                        key = "parse.only_detail";
                    } else if Scenery::around(self, player).has(self, text) {
                        key = "parse.only_mentioned";
                    }
                    // "It" would be this, and must not be something older.
                    self.memories.of(&self.world, player).pronouns.it.take_if(|_| key != "parse.unseen");
                }
                self.turn_down(player, Message::key(key).with("words", &*quote(text)))
            }
            Failure::Closed(holder) => {
                self.turn_down(player, Message::key("reach.closed").with("thing", holder))
            }
            Failure::TooHard => self.turn_down(player, Message::key("parse.too_hard")),
            Failure::Usage(command) => {
                let written = rules.commands.verbs[command].usage.iter();
                let usage: Vec<_> = written.map(|text| Pattern::usage(text, &rules.catalogue)).collect();
                let usage: Vec<_> = usage.iter().map(String::as_str).collect();
                let message = Message::key("parse.usage").with("usage", &usage[..]);
                self.turn_down(player, message.with("words", &*quote(line.text)))
            }
            Failure::Missing(gap) => self.put_question(player, |game| {
                let mut message = Message::new(&gap.so_far.0);
                for (index, &thing) in gap.so_far.1.iter().enumerate() {
                    message = message.with(&"abcdefghijklmnopqrstuvwxyz"[index..=index], thing);
                }
                let command = game.format(Some(player), message)?;
                Ok(game.format(Some(player), Message::key(&gap.question).with("command", &*command))?)
            }),
            Failure::Unknown => {
                let word =
                    quote(if line.words.is_empty() { line.text } else { line.span(0..line.unbroken(0)) });
                self.note_slip(player, line, 0..line.words.len().min(1));
                let is_elsewhere = patterns_for(&rules, &line.words).any(|(verb, pattern)| {
                    pattern.starts(&line.words) && !verb.is_hidden && has_role(self, player, verb)
                });
                let ways = rules.directions.words().filter(|_| rules.commands.find("go").is_some());
                let known = commands(self, player).flat_map(|command| command.words()).chain(ways);
                let known = known.filter(|known| known.chars().nth(1).is_some());
                let near = mistyped(&fold(&word), known).map(str::to_owned);
                let message = match &near {
                    _ if is_elsewhere => Message::key("reach.not_here"),
                    // The word is right, so it is what follows it that is not.
                    Some(near) if *near == fold(&word) => Message::key("parse.too_much"),
                    _ if names_a_thing(self, player, &line.words) => Message::key("parse.no_verb"),
                    Some(near) => Message::key("parse.unknown_near").with("near", &**near),
                    None => Message::key("parse.unknown"),
                };
                self.turn_down(player, message.with("word", &*word).with("words", &*quote(line.text)))
            }
        }
    }

    /// Keeps the command for `oops`, without those of these words that are in no name, or else without them all.
    fn note_slip(&mut self, player: Entity, line: &Line<'_>, words: Range<usize>) {
        let words = &line.words[words];
        let things = if words.len() > 1 { scope(self, player) } else { Vec::new() };
        let is_known = |at: usize| {
            self.rules.lexicon.find(&words[at..], |_| true).is_some()
                || things.iter().any(|node| fit_name(self, player, node, &[&words[at].text]).is_some())
        };
        let unknown = || (0..words.len().min(QUOTED)).filter(|&at| !is_known(at));
        let wrong =
            unknown().next().zip(unknown().next_back()).map_or(words, |(first, last)| &words[first..=last]);
        let ends = wrong.first().zip(wrong.last());
        let slip = ends.map(|(first, last)| (line.text[..first.start].into(), line.text[last.end..].into()));
        self.memories.of(&self.world, player).slip = slip;
    }
}
