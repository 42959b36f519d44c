//! Tab. The line editor has a thread of its own, and asks the game's.

use std::sync::mpsc::{Sender, channel};

use rustyline::Context;
use rustyline::completion::Completer;

use super::Event;
use super::prompt::LivePrompt;

/// The editor takes one helper for all that it lets a program decide.
#[derive(rustyline::Helper, rustyline::Highlighter, rustyline::Hinter, rustyline::Validator)]
pub struct Helper {
    #[rustyline(Highlighter)]
    pub prompt: LivePrompt,
    pub events: Sender<Event>,
}

impl Completer for Helper {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let (typed, (answer, answered)) = (&line[..cursor], channel());
        let _ = self.events.send(Event::Complete(typed.into(), answer));
        let lines = answered.recv().unwrap_or_default();
        // A list need not repeat the words that are already settled.
        let ends = typed.rmatch_indices(' ').map(|(at, _)| at + 1);
        let settled =
            { ends }.find(|&end| lines.iter().all(|line| line.starts_with(&typed[..end]))).unwrap_or(0);
        Ok((settled, lines.iter().map(|line| line[settled..].into()).collect()))
    }
}
