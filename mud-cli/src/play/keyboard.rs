//! Reads input on a thread of its own, so that timers run while the player thinks.

use std::io::{self, IsTerminal, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Sender, channel};

use anyhow::Result;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{ColorMode, CompletionType, Config, EventHandler, ExternalPrinter};

use super::Event;
use super::completion::Helper;
use super::keys::{Catcher, Mode};
use super::prompt::LivePrompt;

type Editor = rustyline::Editor<Helper, DefaultHistory>;
pub type Printer = Box<dyn ExternalPrinter>;

/// It reads only when asked, so that a prompt comes after the reply and a pipe cannot run ahead.
pub struct Keyboard {
    turns: Sender<String>,
    prompt: LivePrompt,
    keys: Arc<Mode>,
    #[cfg(unix)]
    mode: Option<rustix::termios::Termios>,
}

impl Keyboard {
    /// On a terminal, also returns the way to print without garbling the line being typed.
    pub fn start(events: Sender<Event>) -> Result<(Self, Option<Printer>)> {
        let (mut editor, mut printer) = (None, None);
        let (keys, prompt) = (Arc::new(Mode::default()), LivePrompt::default());
        if io::stdin().is_terminal() && io::stdout().is_terminal() {
            // The editor draws no colour itself, but with that off it would not ask how to draw the prompt.
            let config =
                Config::builder().color_mode(ColorMode::Forced).completion_type(CompletionType::List);
            let config = config.auto_add_history(true).max_history_size(1000)?.build();
            let editor = editor.insert(Editor::with_config(config)?);
            printer = editor.create_external_printer().ok().map(|printer| Box::new(printer) as Printer);
            let catcher = Catcher {
                mode: keys.clone(),
                events: events.clone(),
                #[cfg(unix)]
                shell: rustix::termios::tcgetattr(io::stdin()).ok(),
            };
            editor.set_helper(Some(Helper { prompt: prompt.clone(), events: events.clone() }));
            editor.bind_sequence(rustyline::Event::Any, EventHandler::Conditional(Box::new(catcher)));
        }
        let (turns, asked) = channel::<String>();
        let keyboard = Self {
            turns,
            prompt,
            keys: keys.clone(),
            #[cfg(unix)]
            mode: printer.as_ref().and_then(|_| rustix::termios::tcgetattr(io::stdin()).ok()),
        };
        std::thread::Builder::new().name("keyboard".into()).spawn(move || {
            for prompt in asked {
                let bytes = editor.as_mut().map_or_else(read_pipe, |editor| read_terminal(editor, &prompt));
                keys.is_typing.store(false, Relaxed);
                let _ = events.send(bytes.map_or(Event::EndOfInput, Event::Typed));
            }
        })?;
        Ok((keyboard, printer))
    }

    pub fn want_keys(&self, wanted: bool) {
        self.keys.is_wanted.store(wanted, Relaxed);
    }

    /// Whether the player has left the keys, to type one line.
    pub fn is_typing(&self) -> bool {
        self.keys.is_typing.load(Relaxed)
    }

    pub fn set_prompt(&self, prompt: Option<String>) {
        self.prompt.set(prompt.unwrap_or_else(|| "> ".into()));
    }

    pub fn ask(&self) {
        let _ = self.turns.send(self.prompt.get());
    }
}

/// The game may end while the editor has the terminal in raw mode.
#[cfg(unix)]
impl Drop for Keyboard {
    fn drop(&mut self) {
        use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
        let changed = |mode: &&rustix::termios::Termios| {
            tcgetattr(io::stdin()).is_ok_and(|now| now.local_modes != mode.local_modes)
        };
        if let Some(mode) = self.mode.as_ref().filter(changed) {
            let _ = tcsetattr(io::stdin(), OptionalActions::Drain, mode);
            // Ends bracketed paste, and the prompt's line.
            let _ = io::Write::write_all(&mut io::stdout(), b"\x1b[?2004l\n");
        }
    }
}

fn read_terminal(editor: &mut Editor, prompt: &str) -> Option<Vec<u8>> {
    match editor.readline(prompt) {
        Ok(line) => Some((line + "\n").into_bytes()),
        // The editor drops what it cannot decode. This stands for it, so that the player is told.
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Some(b"\xff\n".into()),
        Err(_) => None,
    }
}

fn read_pipe() -> Option<Vec<u8>> {
    let mut bytes = vec![0; 64 << 10];
    let count = loop {
        match io::stdin().read(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => break result.ok().filter(|&count| count > 0)?,
        }
    };
    bytes.truncate(count);
    Some(bytes)
}
