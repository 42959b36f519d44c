//! The parser's own questions. The answer may be a word, a number, or a new command.

use super::Chain;
use super::aliases::expand_alias;
use super::answers::find_answer;
use super::memory::Question;
use super::preview::action_of;
use super::reading::Named;
use super::speech::{is_speech, looks_addressed};
use crate::base::{Entity, Halt, Line, Outcome, Word, fold};
use crate::game::Game;
use crate::game::prompts::State;
use crate::parse::{first_command, fit_name, speedwalk, vocabulary_from};
use crate::perception::{scope, way_to};
use crate::rules::{Kind, Rules};
use crate::text::{Fit, Meaning, Message, style};
use crate::world::Node;

impl Game {
    /// `None` if the text is a new command instead.
    pub(super) fn answer_question(
        &mut self,
        rules: &Rules,
        chain: &mut Chain,
        mut question: Question,
        text: &str,
    ) -> Option<Outcome> {
        let (player, (line, rest)) = (chain.player, first_command(rules, text, || self.role(chain.player)));
        // The world's question must be the later one, or it would have taken the unfinished command, or been passed over.
        if find_answer(self, player, &line, text).is_some_and(|answer| answer.question.state == State::Open) {
            return None;
        }
        let is_command = action_of(self, player, &line).is_some()
            || expand_alias(self, player, &line, line.text).is_some()
            || speedwalk(rules, &line.words).is_some()
            || self.is_understood_loosely(player, &line);
        let command = if question.choices.is_empty() {
            let is_named =
                |node: &Node| self.fit_of(player, node.entity, &[], &line.words) > Some(Fit::Prefix);
            let names_something = || scope(self, player).into_iter().any(is_named);
            let is_the_way = question.wants_way && rules.directions.compass(&fold(line.text)).is_some();
            let is_a_name = || !(is_command || looks_addressed(self, player, text)) || names_something();
            let is_answer = if question.wants_text {
                is_speech(self, player, &line, text)
            } else {
                is_the_way || is_a_name()
            };
            if !is_answer {
                return None;
            }
            [&*question.before, " ", text, " ", &question.after].concat()
        } else if let Some(command) = self.for_all(player, &question, &line) {
            [&*command, if rest.is_empty() { "" } else { ";" }, rest].concat()
        } else {
            let chosen = self.chosen(player, &question, &line, is_command);
            match chosen[..] {
                [pick] => question.picks.push(pick),
                [] if is_command || rules.lexicon.number(&line.words).is_none() => return None,
                _ => {
                    let choices = if chosen.is_empty() { question.choices } else { chosen };
                    let outcome = self.ask_which(player, &choices, &question.names);
                    self.memories.of(&self.world, player).question =
                        Some(Box::new(Question { choices, ..question }));
                    return Some(outcome);
                }
            }
            [&*question.before, if rest.is_empty() { "" } else { ";" }, rest].concat()
        };
        chain.waiting = question.waiting;
        let (line, rest) = first_command(rules, command.trim(), || self.role(player));
        chain.waiting.extend(Some(rest.to_owned()).filter(|rest| !rest.is_empty()));
        Some(self.run_line(rules, chain, &line, &question.picks))
    }

    pub(super) fn ask_which(&mut self, player: Entity, choices: &[Entity], names: &[Named]) -> Outcome {
        self.put_question(player, |game| {
            let name = |&choice: &Entity| {
                if let Some(named) = names.iter().find(|named| named.handle == choice) {
                    let is_double = names.iter().filter(|other| other.name == named.name).count() > 1;
                    let Some(note) = named.note.as_ref().filter(|_| is_double) else {
                        return Ok(named.name.to_string());
                    };
                    return game.format(
                        None,
                        Message::key("menu.noted").with("name", &named.name).with("note", note),
                    );
                }
                // Two doors may have one name.
                let is_double =
                    choices.iter().any(|&other| other != choice && game.name(other) == game.name(choice));
                let way = way_to(game, player, choice).filter(|_| is_double);
                let way = way.map(|way| game.rules.direction_label(way).to_owned());
                let key = if way.is_some() { "parse.which_door" } else { "parse.which_thing" };
                let message = Message::key(key).with("item", choice);
                game.format(Some(player), message.with("direction", way.as_deref().unwrap_or_default()))
            };
            let names = choices.iter().map(name).collect::<Result<Vec<_>, _>>()?;
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            Ok(game.format(Some(player), Message::key("parse.which").with("things", &names[..]))?)
        })
    }

    pub(super) fn put_question(
        &mut self,
        player: Entity,
        word: impl FnOnce(&mut Self) -> Outcome<String>,
    ) -> Outcome {
        self.stats.last.clear();
        self.counted(player, |game| {
            let question = word(game)?;
            game.tell(player, Message::plain(&question).style(style::PLAIN))?;
            Err(Halt::Stopped)
        })
    }

    /// If the answer is "all" or "both", the command with that put before the name that fits all the choices.
    fn for_all(&self, player: Entity, question: &Question, answer: &Line<'_>) -> Option<String> {
        let lexicon = &self.rules.lexicon;
        let (_, length) =
            lexicon.find(&answer.words, |meaning| matches!(meaning, Meaning::All | Meaning::Them))?;
        let command = Some(Line::new(&question.before)).filter(|_| length == answer.words.len())?;
        let is_in_doubt = |&at: &usize| {
            let article = lexicon.length(&command.words[at..], Meaning::Article);
            let word = command.words.get(at..=at + article).unwrap_or_default();
            question
                .choices
                .iter()
                .all(|&choice| self.fit_of(player, choice, &question.names, word).is_some())
        };
        let (before, name) =
            command.text.split_at(command.words[(1..command.words.len()).find(is_in_doubt)?].start);
        Some([before, self.rules.message("parse.all_of"), " ", name].concat())
    }

    fn chosen(&self, player: Entity, question: &Question, line: &Line<'_>, is_command: bool) -> Vec<Entity> {
        let Question { choices, names, .. } = question;
        let fits: Vec<_> =
            choices.iter().map(|&choice| self.fit_of(player, choice, names, &line.words)).collect();
        // A command wins over the mere beginning of a name, and over a word that says nothing new.
        let is_telling = |best| best > Fit::Prefix && fits.iter().any(|&fit| fit != Some(best));
        if let Some(&Some(best)) = fits.iter().max()
            && (!is_command || is_telling(best))
        {
            let fitting = choices.iter().zip(fits).filter(|&(_, fit)| fit == Some(best));
            return fitting.map(|(&choice, _)| choice).collect();
        }
        let words = self.without_filler(&line.words);
        match self.rules.lexicon.number(words).filter(|&(_, length)| length == words.len()) {
            Some((Meaning::Number(nth) | Meaning::Ordinal(nth), _)) => {
                choices.get(nth.wrapping_sub(1)).copied().into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    fn fit_of(&self, player: Entity, thing: Entity, names: &[Named], words: &[Word]) -> Option<Fit> {
        let typed: Vec<_> = self.without_filler(words).iter().map(|word| &*word.text).collect();
        if let Some(Named { name, words, .. }) = names.iter().find(|named| named.handle == thing) {
            // A number alone is a position in the list, even where it is also a price.
            let is_position =
                matches!(typed[..], [word] if word.parse::<usize>().is_ok_and(|nth| nth <= names.len()));
            let vocabulary =
                vocabulary_from(self, name, "", std::iter::empty(), words.iter().map(|word| &**word));
            return vocabulary
                .fit(&typed, |_| false)
                .filter(|_| !typed.is_empty() && !is_position)
                .map(|(fit, _)| fit);
        }
        let node = self.node(thing).filter(|node| !typed.is_empty() && node.kind != Kind::Room)?;
        fit_name(self, player, node, &typed).map(|(fit, _)| fit)
    }

    /// "the red one" is "red".
    fn without_filler<'w>(&self, words: &'w [Word]) -> &'w [Word] {
        let lexicon = &self.rules.lexicon;
        let words = &words[lexicon.length(words, Meaning::Article)..];
        let filler =
            (1..words.len()).find(|&at| lexicon.length(&words[at..], Meaning::One) == words.len() - at);
        &words[..filler.unwrap_or(words.len())]
    }
}
