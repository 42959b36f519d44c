//! Says what was not understood.

use std::sync::Arc;

use crate::base::{Entity, Line, Outcome, fold, nearest};
use crate::game::Game;
use crate::parse::Failure;
use crate::perception::{commands, detail};
use crate::rules::Pattern;
use crate::text::Message;

/// Typed text is quoted back only this far.
const QUOTED: usize = 60;

impl Game {
    pub(super) fn explain(&mut self, player: Entity, line: &Line<'_>, failure: Failure) -> Outcome {
        let (rules, quote) = (Arc::clone(&self.rules), |text: &str| format!("{text:.QUOTED$}"));
        match failure {
            Failure::Words(mut key, words) => {
                let text = line.span(words);
                if key == "parse.unseen" && detail(self, player, text).is_some() {
                    key = "parse.only_detail";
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
                let ways = rules.directions.words().filter(|_| rules.commands.find("go").is_some());
                let known = commands(self, player).flat_map(|command| command.words()).chain(ways);
                let near = nearest(&word, known.filter(|known| known.chars().count() > 1)).map(str::to_owned);
                let message = match &near {
                    // The word is right, so it is what follows it that is not.
                    Some(near) if *near == fold(&word) => Message::key("parse.too_much"),
                    Some(near) => Message::key("parse.unknown_near").with("near", &**near),
                    None => Message::key("parse.unknown"),
                };
                self.turn_down(player, message.with("word", &*word))
            }
        }
    }
}
