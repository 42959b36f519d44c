//! Says what was not understood.

use crate::base::{Entity, Line, Outcome, fold, nearest};
use crate::game::Game;
use crate::parse::Failure;
use crate::perception::{commands, detail};
use crate::rules::{Pattern, Rules};
use crate::text::Message;

/// Typed text is quoted back only this far.
const QUOTED: usize = 60;

impl Game {
    pub(super) fn explain(
        &mut self,
        rules: &Rules,
        player: Entity,
        line: &Line<'_>,
        failure: Failure,
    ) -> Outcome {
        let quote = |text: &str| format!("{text:.QUOTED$}");
        match failure {
            Failure::Words(key, words) => {
                let text = line.span(words);
                let key = if key == "parse.unseen" && detail(self, player, text).is_some() {
                    "parse.only_detail"
                } else {
                    key
                };
                self.turn_down(player, Message::key(key).with("words", &*quote(text)))
            }
            Failure::Closed(holder) => {
                self.turn_down(player, Message::key("reach.closed").with("thing", holder))
            }
            Failure::TooHard => self.turn_down(player, Message::key("parse.too_hard")),
            Failure::Usage(command) => {
                let usage: Vec<_> = rules.commands.verbs[command]
                    .usage
                    .iter()
                    .map(|written| Pattern::usage(written, &rules.catalogue))
                    .collect();
                let usage: Vec<_> = usage.iter().map(String::as_str).collect();
                self.turn_down(
                    player,
                    Message::key("parse.usage").with("words", &*quote(line.text)).with("usage", &usage[..]),
                )
            }
            Failure::Missing(gap) => self.put_question(player, |game| {
                let (template, things) = &gap.so_far;
                let letters = (0..).map(|index| &"abcdefghijklmnopqrstuvwxyz"[index..=index]);
                let message = things
                    .iter()
                    .zip(letters)
                    .fold(Message::new(template), |message, (&thing, slot)| message.with(slot, thing));
                let command = game.format(Some(player), message)?;
                Ok(game.format(Some(player), Message::key(&gap.question).with("command", &*command))?)
            }),
            Failure::Unknown => {
                let word =
                    quote(if line.words.is_empty() { line.text } else { line.span(0..line.unbroken(0)) });
                let verbs = commands(self, player).flat_map(|command| command.words());
                let near = nearest(
                    &word,
                    verbs.chain(rules.directions.words()).filter(|known| known.chars().count() > 1),
                )
                .map(str::to_owned);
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
