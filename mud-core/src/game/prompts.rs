//! Questions that wait for a player's answer. Like timers, they are data.

use super::Game;
use crate::base::{Entity, Fault, Key, Line, Note, Str, Table, Value, fold, words};
use crate::parse::patterns_for;
use crate::rules::{Kind, Verb};
use crate::text::Message;
use crate::world::World;

const PROMPT: Note<Table> = Note::new("$prompt");

/// What a question accepts, and which of the asker's methods gets `(player, answer)`.
#[derive(Debug, Clone, Copy)]
pub enum Answers<'a> {
    /// Each answer and its method. Any other line is an ordinary command, and leaves the question open.
    OneOf(&'a [(&'a str, &'a str)]),
    /// The next line, whatever it is, goes to this method.
    Any(&'a str),
}

pub(crate) struct Answer {
    pub asker: Entity,
    pub method: Str,
    pub text: Str,
    /// It was the whole line, and not only its first command.
    pub took_all: bool,
}

/// Who has asked the player a question, and what it takes: a method by each answer, or the one that takes any line.
#[inline]
pub(crate) fn open_question(world: &World, player: Entity) -> Option<(Entity, &Value)> {
    let question = world.note(player, PROMPT)?;
    let asker = question.get(&Key::Int(1)).as_entity().filter(|&asker| world.exists(asker))?;
    Some((asker, question.get(&Key::Int(2))))
}

/// Whether this is a word for a command that players cannot do without, such as `quit`.
pub(super) fn is_vital(verb: &Verb, word: &str) -> bool {
    verb.skips_hooks && verb.words.iter().any(|known| known == word)
}

impl Game {
    /// Has `asker` wait for an answer from a player, in place of any question that they had open.
    pub fn ask(&mut self, asker: Entity, player: Entity, answers: Answers<'_>) -> Result<(), Fault> {
        if self.kind(player) != Some(Kind::Player) {
            return Ok(());
        }
        let stored = match answers {
            Answers::Any(method) => self.check_method(asker, method).map(|()| method.into())?,
            Answers::OneOf([]) => return Err(Fault::new("a question needs at least one answer")),
            Answers::OneOf(answers) => {
                answers.iter().try_for_each(|(_, method)| self.check_method(asker, method))?;
                let mut words: Vec<_> = answers.iter().map(|&(word, _)| word).collect();
                // Lua gives them in no useful order, and "no or yes" reads oddly.
                words.sort_by_key(|&word| (word != self.rules.catalogue.text("words.yes"), word));
                self.hint(player, Message::key("engine.answers").with("answers", &words[..]))?;
                let methods = answers.iter().map(|&(word, method)| (Key::from(&*fold(word)), method));
                Value::Table(methods.collect())
            }
        };
        self.set_note(player, PROMPT, Table::list([asker.into(), stored]))
    }

    /// What would answer the player's open question.
    pub(crate) fn open_answers(&self, player: Entity) -> Vec<Str> {
        let answers = open_question(self, player).and_then(|(_, takes)| takes.as_table());
        let answers = answers.into_iter().flat_map(Table::iter);
        answers.filter_map(|(answer, _)| answer.as_str().map(Str::from)).collect()
    }

    /// If the line or its first command answers the player's open question, uses that up and commits.
    pub(crate) fn take_answer(&mut self, player: Entity, command: &str, line: &str) -> Option<Answer> {
        let (asker, takes) = open_question(self, player)?;
        let (typed, folded) = (Line::new(command), fold(command));
        let verbs = || patterns_for(&self.rules, &typed.words).map(|(verb, _)| verb);
        let (method, text, took_all) = match takes {
            Value::Table(answers) => {
                let spoken = usize::from(verbs().any(|verb| verb.name == "say"));
                let is_said = |answer: &str| {
                    let words = words(answer);
                    let from = |start: usize| typed.words[start..].iter().map(|word| &*word.text);
                    !words.is_empty()
                        && [0, spoken].into_iter().any(|start| from(start).eq(words.iter().map(Str::as_str)))
                };
                let mut answers =
                    answers.iter().filter_map(|(answer, method)| Some((answer.as_str()?, method)));
                let (answer, method) = answers.find(|(answer, _)| *answer == folded || is_said(answer))?;
                (method.as_str()?, answer, false)
            }
            _ if verbs().any(|verb| verb.name != "again" && is_vital(verb, &fold(line))) => return None,
            method => (method.as_str()?, line, true),
        };
        let answer = Answer { asker, method: method.into(), text: text.into(), took_all };
        // An edit may have removed the method, and then the line is an ordinary command.
        let is_awaited = self.has_method(asker, &answer.method);
        let close = |game: &mut Self| {
            if !is_awaited {
                game.hint(player, Message::key("engine.question_gone"))?;
            }
            Ok(game.set_note(player, PROMPT, None)?)
        };
        self.transaction(None, close).ok()?;
        is_awaited.then_some(answer)
    }
}
