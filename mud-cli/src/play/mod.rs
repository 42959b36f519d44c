//! `mud play`: one player, on a terminal or through a pipe.

mod commands;
mod completion;
mod history;
mod keyboard;
mod keys;
mod prompt;
mod screen;
mod slots;
mod transcript;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use mud_core::input::key_line;
use mud_core::save::Snapshot;
use mud_core::wire::{BadLine, Lines};
use mud_core::{Entity, Role};
use mud_host::{Error, Hold, Host, Notice, Notify, Replay, Signals, Step, describe};

use crate::PlayOptions;
use crate::log::inform;
use crate::world::{self, PLAY};
pub(crate) use commands::{add_commands, add_words};
use history::History;
use keyboard::Keyboard;
use screen::Screen;
use transcript::TranscriptWriter;

/// How long the end of the input waits for bots.
const LAST_VERDICTS: Duration = Duration::from_secs(3);

enum Event {
    Typed(Vec<u8>),
    /// Its name, which is empty for one that has none.
    Key(String),
    /// It was suspended, and the shell has written on the screen.
    #[cfg_attr(not(unix), expect(dead_code))]
    Resumed,
    /// Tab was pressed after this text, and the editor waits for the lines that it may become.
    Complete(String, Sender<Vec<String>>),
    EndOfInput,
    Notice(Notice),
}

/// Plays until the player quits or the input ends.
pub fn play(options: &PlayOptions) -> Result<()> {
    let name = options.name.as_deref();
    name.map(mud_core::input::check_name).transpose()?;
    let (events, inbox) = channel();
    let (mut game, seed) =
        (options.game.clone(), options.game.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1000));
    match &options.transcript {
        Some(path) if path.exists() => {
            bail!("{} already exists; choose another name for the transcript", path.display())
        }
        Some(_) => (game.no_save, game.seed) = (true, Some(seed)),
        None => {}
    }
    let _held = Signals::hold()?;
    let files = world::read(game.world.as_deref(), PLAY)?;
    let game = mud_host::Options { keep_history: true, ..game.for_host(PLAY)? };
    let (host, opened) = Host::open(files, &game, notifier(&events))?;
    mud_host::release_memory();
    opened.messages.iter().for_each(|text| inform(text));
    let base = opened.snapshot.unwrap_or_else(|| host.engine().snapshot());
    let mut session = Session::start(host, base, name, true, &events)?;
    let writer =
        |path| TranscriptWriter::new(path, session.host.engine(), seed, &session.name, options.build);
    session.transcript = options.transcript.as_deref().map(writer);
    session.save = game.save;
    session.role = Some(if options.build { Role::Admin } else { Role::Player });
    session.apply_role()?;
    session.run(&inbox)
}

/// Hands a game that is under way to the keyboard. The other players stay where they are.
pub(crate) fn take_over(replay: Replay, name: Option<String>) -> Result<()> {
    let (events, inbox) = channel();
    let host = replay.into_host(notifier(&events));
    let base = host.engine().snapshot();
    Session::start(host, base, name.as_deref(), false, &events)?.run(&inbox)
}

fn notifier(events: &Sender<Event>) -> Notify {
    let events = events.clone();
    Arc::new(move |notice| drop(events.send(Event::Notice(notice))))
}

struct Session {
    host: Host,
    name: String,
    screen: Screen,
    keyboard: Keyboard,
    history: History,
    save: Option<PathBuf>,
    /// `None` leaves the player whatever role they have.
    role: Option<Role>,
    transcript: Option<TranscriptWriter>,
    _signals: Signals,
}

impl Session {
    fn start(
        mut host: Host,
        base: Snapshot,
        name: Option<&str>,
        alone: bool,
        events: &Sender<Event>,
    ) -> Result<Self> {
        let rules = host.world().rules().clone();
        let name = name.unwrap_or(rules.message("play.name"));
        if let Err(error) = host.watch() {
            inform(&format!("Edits will not be picked up: {error:#}"));
        }
        let signals = Signals::catch(Signals::hold()?, Notice::Stop, notifier(events))?;
        let (keyboard, printer) = Keyboard::start(events.clone())?;
        let screen = Screen::new(printer, rules.theme().clone());
        let mut session = Self {
            host,
            name: name.into(),
            screen,
            keyboard,
            history: History::new(base),
            save: None,
            role: None,
            transcript: None,
            _signals: signals,
        };
        let world = session.host.world();
        match world.player_named(name).filter(|&player| !alone && world.holder(player).is_some()) {
            Some(player) => session.screen.player = Some(player),
            None => session.join(alone)?,
        }
        Ok(session)
    }

    fn join(&mut self, alone: bool) -> Result<()> {
        self.screen.player = None;
        let known = self.host.engine().player_named(&self.name);
        self.screen.preferences =
            known.map(|player| self.host.world().preferences(player)).unwrap_or_default();
        if alone {
            self.host.disconnect_all(known, &mut self.screen)?;
        }
        self.host.apply_with(Step::Connect((&self.name).into()), &mut self.screen, |screen, player| {
            screen.player = Some(player)
        })?;
        self.apply_role()
    }

    fn apply_role(&mut self) -> Result<()> {
        match self.screen.player.zip(self.role) {
            Some((player, role)) if self.host.world().role(player) != role => {
                Ok(self.host.apply(Step::Role(player, role), &mut self.screen)?)
            }
            _ => Ok(()),
        }
    }

    fn run(mut self, inbox: &Receiver<Event>) -> Result<()> {
        let mut lines = Lines::default();
        let (mut wants_input, mut stopping) = (true, false);
        while let Some(player) = self.screen.player.filter(|_| !stopping) {
            self.keyboard.set_prompt(mud_core::perception::prompt(self.host.world(), player));
            self.show()?;
            if std::mem::take(&mut wants_input) {
                self.keyboard.ask();
            }
            let event = inbox.recv_timeout(self.host.idle_time().unwrap_or(Duration::MAX));
            self.host.tick(Instant::now(), &mut self.screen);
            match event {
                Ok(Event::Typed(bytes)) => {
                    lines.feed(&bytes);
                    self.screen.view.lose_place();
                    wants_input = true;
                }
                Ok(Event::Resumed) => self.screen.view.lose_place(),
                Ok(Event::Complete(text, answer)) => drop(answer.send(self.host.completions(player, &text))),
                Ok(Event::Key(key)) => self.handle_key(&key)?,
                Ok(Event::EndOfInput) | Err(RecvTimeoutError::Disconnected) => {
                    lines.finish();
                    stopping = true;
                }
                Ok(Event::Notice(Notice::Stop)) => stopping = true,
                Ok(Event::Notice(Notice::Reload | Notice::Edited)) => self.start_reload(),
                Ok(Event::Notice(Notice::BotsAnswered)) => self.host.take_verdicts(&mut self.screen)?,
                Ok(Event::Notice(Notice::Loaded)) => self.finish_reload(),
                Ok(Event::Notice(Notice::Saved)) | Err(RecvTimeoutError::Timeout) => {}
            }
            while let Some((player, line)) = self.screen.player.zip(lines.next_line()) {
                self.turn(player, line)?;
            }
        }
        // A pipe can end before a bot that it has tried answers.
        let deadline = Instant::now() + LAST_VERDICTS;
        while self.screen.player.is_some() && self.host.awaits_bots() && Instant::now() < deadline {
            let _ = inbox.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            self.host.take_verdicts(&mut self.screen)?;
        }
        self.host.disconnect_all(None, &mut self.screen)?;
        self.host.save_now()?;
        self.screen.finish()?;
        self.host.close()?;
        self.transcript.map_or(Ok(()), |transcript| transcript.write(&self.host.files().source))
    }

    /// Nothing is shown before what led to it is on the disk.
    fn show(&mut self) -> Result<()> {
        self.history.add(self.host.peek_changes());
        self.host.flush_recording();
        if self.host.has_unsaved() {
            self.host.save_now()?;
        }
        let world = self.host.world();
        let has_keys =
            self.screen.player.is_some_and(|player| mud_core::input::keys(world, player).is_some());
        self.keyboard.want_keys(has_keys);
        let hint = world.rules().message(if self.keyboard.is_typing() { "keys.typing" } else { "keys.hint" });
        self.screen.pin(has_keys.then_some(hint));
        self.screen.flush()
    }

    fn handle_key(&mut self, key: &str) -> Result<()> {
        let Some(player) = self.screen.player else { return Ok(()) };
        let line = key_line(self.host.world(), player, key).map(String::from);
        line.map_or(Ok(()), |line| self.turn(player, Ok(&line)))
    }

    fn turn(&mut self, player: Entity, line: Result<&str, BadLine>) -> Result<()> {
        self.history.add(self.host.peek_changes());
        self.host.apply(Step::typed(player, line), &mut self.screen)?;
        self.screen.preferences = self.host.world().preferences(player);
        let host_actions = std::mem::take(&mut self.screen.host_actions);
        if host_actions.is_empty() && self.host.engine().has_changes() {
            self.history.checkpoint();
        }
        if let (Some(transcript), Ok(line), true) =
            (self.transcript.as_mut().filter(|transcript| !transcript.is_over), line, host_actions.is_empty())
        {
            transcript.add(self.host.engine(), line);
        }
        host_actions.iter().try_for_each(|action| self.run_host_action(action))
    }

    fn start_reload(&mut self) {
        // The player is the author, and sees at once what an edit has taken away. Only a migration cannot be taken back.
        let hold = if self.save.is_some() { Hold::Migrations } else { Hold::Nothing };
        let source = self.host.files().read_again().map_err(Into::into);
        if let Err(error) = source.and_then(|source| self.host.start_reload(source, hold)) {
            self.reject_edit(&error);
        }
    }

    fn finish_reload(&mut self) {
        match self.host.finish_reload(&mut self.screen) {
            None => {}
            Some(Ok(())) => {
                self.screen.theme = self.host.world().rules().theme().clone();
                self.screen.aside(self.host.world().rules().message("play.reloaded"));
            }
            Some(Err(error @ Error::HeldBack(_))) => {
                let held = self.host.world().rules().message("play.held");
                self.screen.aside(&format!("{held}\n{error}"));
            }
            Some(Err(error)) => self.reject_edit(&error),
        }
    }

    fn reject_edit(&mut self, error: &Error) {
        let rules = self.host.world().rules();
        self.screen.aside(&format!("{}\n{}", describe(error), rules.message("play.not_reloaded")));
    }
}
