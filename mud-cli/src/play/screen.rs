//! Holds output until it may be shown, then shows it.

use std::fmt::Write as _;
use std::io::{self, Write};

use anyhow::Result;
use mud_core::{Action, Entity, Output, Theme};

use super::keyboard::Printer;
use crate::host::{Sink, note};

/// Longer lines are hard to read, however wide the window.
const WIDEST: usize = 100;

pub struct Screen {
    /// `None` once they have left.
    pub player: Option<Entity>,
    pub requests: Vec<Action>,
    pub theme: Theme,
    printer: Option<Printer>,
    colour: bool,
    text: String,
}

impl Screen {
    pub fn new(printer: Option<Printer>, theme: Theme) -> Self {
        let colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        Self { player: None, requests: Vec::new(), theme, printer, colour, text: String::new() }
    }

    /// Says something to the author. Through a pipe it stays apart from what the player reads.
    pub fn aside(&mut self, text: &str) {
        match self.printer {
            Some(_) => self.text.extend([text, "\n"]),
            None => note(text),
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        match &mut self.printer {
            _ if self.text.is_empty() => {}
            Some(printer) => printer.print(self.text.clone())?,
            None => io::stdout().write_all(self.text.as_bytes())?,
        }
        self.text.clear();
        Ok(())
    }
}

impl Sink for Screen {
    fn take(&mut self, output: Output<'_>) {
        match output {
            Output::Text { to, text } if Some(to) == self.player => {
                let start = self.text.len();
                let _ = if self.colour {
                    write!(self.text, "{}", text.ansi(&self.theme))
                } else {
                    self.text.write_str(text.as_str())
                };
                if let Some((width, _)) = self.printer.as_ref().and_then(|_| terminal_size::terminal_size()) {
                    let wrapped = textwrap::fill(&self.text[start..], usize::from(width.0).clamp(20, WIDEST));
                    self.text.replace_range(start.., &wrapped);
                }
                self.text.push('\n');
            }
            Output::Left(player) if Some(player) == self.player => self.player = None,
            Output::Request(action) if Some(action.actor()) == self.player => {
                self.requests.push(action.clone())
            }
            Output::Log(line) => self.aside(line),
            Output::Fault(fault) => self.aside(&format!("{fault:#}")),
            _ => {}
        }
    }
}
