//! Holds output until it may be shown, then shows it.

use std::io::{self, Write};

use anyhow::Result;
use mud_core::text::{Colours, Look, Preferences, Theme};
use mud_core::{Action, Entity, Output};
use mud_host::Sink;
use mud_server::PinnedView;

use super::keyboard::Printer;
use crate::log::inform;

/// Longer lines are hard to read, however wide the window.
const WIDEST: u16 = 100;

#[derive(Default)]
pub struct Screen {
    /// `None` once they have left.
    pub player: Option<Entity>,
    pub host_actions: Vec<Action>,
    pub theme: Theme,
    pub preferences: Preferences,
    pub view: PinnedView,
    printer: Option<Printer>,
    colours: Colours,
    text: String,
}

impl Screen {
    pub fn new(printer: Option<Printer>, theme: Theme) -> Self {
        Self { theme, printer, colours: colours(), ..Self::default() }
    }

    /// Says something to the author. Through a pipe it stays apart from what the player reads.
    pub fn aside(&mut self, text: &str) {
        match self.printer {
            Some(_) => self.view.show(text, false, &mut self.text),
            None => inform(text),
        }
    }

    /// Keeps the view in place on a terminal, with a hint under it; or with none, lets it scroll away.
    pub fn pin(&mut self, hint: Option<&str>) {
        match hint.filter(|_| self.printer.is_some()) {
            Some(hint) => self.view.pin(hint, &mut self.text),
            None => self.view.unpin(&mut self.text),
        }
    }

    /// Writes what is left past the line editor, which may be waiting for a key and would not get to print it.
    pub fn finish(&mut self) -> Result<()> {
        if self.printer.take().is_some() && !self.text.is_empty() {
            self.text.insert_str(0, "\r\x1b[K");
        }
        self.flush()?;
        Ok(io::stdout().flush()?)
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
    fn send(&mut self, output: Output<'_>) {
        match output {
            Output::Text { to, text } if Some(to) == self.player => {
                let size = self.printer.as_ref().and_then(|_| terminal_size::terminal_size());
                let widest = if text.is_view() { u16::MAX } else { WIDEST };
                let (width, height) =
                    size.map_or((0, 0), |(width, height)| (width.0.clamp(20, widest), height.0));
                let look = Look { colours: self.colours, width }.preferring(self.preferences);
                let shown = PinnedView::render(text, &self.theme, look, height);
                self.view.show(&shown, text.is_view(), &mut self.text);
            }
            Output::Keys { to, any: false } if Some(to) == self.player => self.view.close(&mut self.text),
            Output::Bell(to) if Some(to) == self.player && self.printer.is_some() => self.text.push('\x07'),
            Output::Left(player) if Some(player) == self.player => self.player = None,
            Output::HostAction(action) if Some(action.actor()) == self.player => {
                self.host_actions.push(action.clone())
            }
            Output::Log(line) => self.aside(line),
            Output::Fault(fault) => self.aside(&format!("{fault:#}")),
            _ => {}
        }
    }
}
