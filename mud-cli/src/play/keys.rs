//! Takes single keys from the line editor, which goes on looking after the terminal.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Sender;

use rustyline::{Cmd, ConditionalEventHandler, EventContext, KeyCode, KeyEvent, Modifiers, RepeatCount};

use super::Event;

#[derive(Default)]
pub struct Mode {
    /// The game has asked for keys.
    pub is_wanted: AtomicBool,
    /// The player has pressed Enter, to type one line.
    pub is_typing: AtomicBool,
}

pub struct Catcher {
    pub mode: Arc<Mode>,
    pub events: Sender<Event>,
    /// The terminal as the shell had it.
    #[cfg(unix)]
    pub shell: Option<rustix::termios::Termios>,
}

#[cfg(unix)]
impl Catcher {
    /// The editor's own way signals another thread, and takes the terminal back before the process has stopped.
    fn suspend(&self) -> Option<()> {
        use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
        let (terminal, raw) = (std::io::stdin(), tcgetattr(std::io::stdin()).ok()?);
        tcsetattr(&terminal, OptionalActions::Drain, self.shell.as_ref()?).ok()?;
        let _ = signal_hook::low_level::raise(signal_hook::consts::SIGTSTP);
        let _ = self.events.send(Event::Resumed);
        tcsetattr(&terminal, OptionalActions::Drain, &raw).ok()
    }
}

impl ConditionalEventHandler for Catcher {
    fn handle(&self, event: &rustyline::Event, _: RepeatCount, _: bool, at: &EventContext) -> Option<Cmd> {
        #[cfg(unix)]
        if event.get(0) == Some(&KeyEvent::ctrl('Z')) {
            return self.suspend().map(|()| Cmd::Repaint);
        }
        // A line that was begun may be finished.
        if !self.mode.is_wanted.load(Relaxed) || self.mode.is_typing.load(Relaxed) || !at.line().is_empty() {
            return None;
        }
        let &KeyEvent(code, Modifiers::NONE | Modifiers::SHIFT) = event.get(0)? else { return None };
        let key = match code {
            KeyCode::Up => "up".into(),
            KeyCode::Down => "down".into(),
            KeyCode::Left => "left".into(),
            KeyCode::Right => "right".into(),
            KeyCode::Tab => "tab".into(),
            KeyCode::Char(' ') => "space".into(),
            KeyCode::Char(character) => character.into(),
            _ => {
                self.mode.is_typing.store(code == KeyCode::Enter, Relaxed);
                String::new()
            }
        };
        let _ = self.events.send(Event::Key(key));
        Some(Cmd::Noop)
    }
}
