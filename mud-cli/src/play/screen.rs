//! Holds output until it may be shown, then shows it.

use std::io::{self, Write};

use anyhow::Result;
use mud_core::{Action, Colours, Entity, Look, Output, Preferences, Theme};

use super::keyboard::Printer;
use crate::host::{Sink, note};

/// Longer lines are hard to read, however wide the window.
const WIDEST: u16 = 100;

pub struct Screen {
    /// `None` once they have left.
    pub player: Option<Entity>,
    pub requests: Vec<Action>,
    pub theme: Theme,
    pub preferences: Preferences,
    printer: Option<Printer>,
    colours: Colours,
    text: String,
}

impl Screen {
    pub fn new(printer: Option<Printer>, theme: Theme) -> Self {
        Self {
            player: None,
            requests: Vec::new(),
            theme,
            printer,
            colours: colours(),
            preferences: Preferences::default(),
            text: String::new(),
        }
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

fn colours() -> Colours {
    let says = |variable, parts: &[&str]| {
        std::env::var(variable).is_ok_and(|value| parts.iter().any(|part| value.contains(part)))
    };
    match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => Colours::None,
        _ if says("COLORTERM", &["truecolor", "24bit"]) => Colours::True,
        _ if says("TERM", &["256"]) => Colours::Indexed,
        _ => Colours::Sixteen,
    }
}

impl Sink for Screen {
    fn take(&mut self, output: Output<'_>) {
        match output {
            Output::Text { to, text } if Some(to) == self.player => {
                let width = self.printer.as_ref().and_then(|_| terminal_size::terminal_size());
                let look = Look {
                    colours: self.colours,
                    width: width.map_or(0, |(width, _)| width.0.clamp(20, WIDEST)),
                };
                self.text += &text.render(&self.theme, look.preferring(self.preferences));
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
