//! `mud play`: one player, on a terminal or through a pipe.

mod history;
mod keyboard;
mod keys;
mod prompt;
mod screen;
mod script;
mod slots;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use mud_core::save::Snapshot;
use mud_core::wire::{BadLine, Lines};
use mud_core::{Action, Entity, Role};

use crate::PlayOptions;
use crate::args::describe;
use crate::host::{HeldBack, Hold, Host, Notice, Notify, Purpose, Signals, Step, note, watch};
use history::History;
use keyboard::Keyboard;
use screen::Screen;
use script::Script;

/// How long the end of the input waits for bots.
const LAST_VERDICTS: Duration = Duration::from_secs(3);

enum Event {
    Typed(Vec<u8>),
    /// Its name, which is empty for one that has none.
    Key(String),
    /// It was suspended, and the shell has written on the screen.
    #[cfg_attr(not(unix), expect(dead_code))]
    Resumed,
    EndOfInput,
    Notice(Notice),
}

/// Plays until the player quits or the input ends.
pub fn play(options: &PlayOptions) -> Result<()> {
    let name = options.name.as_deref();
    name.map(mud_core::check_name).transpose()?;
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
    let (host, opened) = Host::open(&game, Purpose::Play, notifier(&events))?;
    opened.notes.iter().for_each(|text| note(text));
    let base = opened.snapshot.unwrap_or_else(|| host.engine.snapshot());
    let mut session = Session::start(host, base, name, true, &events)?;
    session.script = options
        .transcript
        .as_ref()
        .map(|path| Script::new(path, &session.host.engine, seed, &session.name, options.build));
    session.role = Some(if options.build { Role::Admin } else { Role::Player });
    session.take_role()?;
    session.run(&inbox)
}

/// Hands a game that is under way to the keyboard. The other players stay where they are.
pub(crate) fn take_over(
    engine: mud_core::Engine,
    files: crate::host::WorldFiles,
    name: Option<String>,
) -> Result<()> {
    let (events, inbox) = channel();
    let (base, host) = (engine.snapshot(), Host::around(engine, files, notifier(&events)));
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
    notify: Notify,
    /// `None` leaves the player whatever role they have.
    role: Option<Role>,
    script: Option<Script>,
    _listeners: Box<dyn std::any::Any>,
}

impl Session {
    fn start(
        host: Host,
        base: Snapshot,
        name: Option<&str>,
        alone: bool,
        events: &Sender<Event>,
    ) -> Result<Self> {
        let rules = host.engine.world().rules().clone();
        let name = name.unwrap_or(rules.message("play.name"));
        let watcher = host.files.path.as_deref().map(|world| watch(world, notifier(events))).transpose();
        let watcher = watcher.inspect_err(|error| note(&format!("Edits will not be picked up: {error:#}")));
        let listeners =
            Box::new((watcher, Signals::catch(Signals::hold()?, Notice::Stop, notifier(events))?));
        let (keyboard, printer) = Keyboard::start(events.clone())?;
        let screen = Screen::new(printer, rules.theme().clone());
        let mut session = Self {
            host,
            name: name.into(),
            screen,
            keyboard,
            history: History::new(base),
            notify: notifier(events),
            role: None,
            script: None,
            _listeners: listeners,
        };
        match session
            .host
            .engine
            .player_named(name)
            .filter(|&player| !alone && session.host.engine.world().holder(player).is_some())
        {
            Some(player) => session.screen.player = Some(player),
            None => session.join(alone)?,
        }
        Ok(session)
    }

    fn join(&mut self, alone: bool) -> Result<()> {
        self.screen.player = None;
        let engine = &self.host.engine;
        self.screen.preferences = engine
            .player_named(&self.name)
            .map(|player| engine.world().preferences(player))
            .unwrap_or_default();
        if alone {
            self.host.disconnect_all(self.host.engine.player_named(&self.name), &mut self.screen)?;
        }
        self.host.apply_with(Step::Connect((&self.name).into()), &mut self.screen, |screen, player| {
            screen.player = Some(player)
        })?;
        self.take_role()
    }

    fn take_role(&mut self) -> Result<()> {
        match self.screen.player.zip(self.role) {
            Some((player, role)) if self.host.engine.world().role(player) != role => {
                self.host.apply(Step::Role(player, role), &mut self.screen)
            }
            _ => Ok(()),
        }
    }

    fn run(mut self, inbox: &Receiver<Event>) -> Result<()> {
        let mut lines = Lines::default();
        let (mut wants_input, mut stopping) = (true, false);
        while !stopping && self.screen.player.is_some() {
            self.keyboard
                .set_prompt(self.screen.player.and_then(|player| self.host.engine.world().prompt(player)));
            self.show()?;
            if std::mem::take(&mut wants_input) {
                self.keyboard.ask();
            }
            let event = inbox.recv_timeout(self.host.idle_time().unwrap_or(Duration::MAX));
            self.host.tick(Instant::now(), &mut self.screen);
            match event {
                Ok(Event::Typed(bytes)) => {
                    lines.feed(&bytes);
                    self.screen.board.lose_place();
                    wants_input = true;
                }
                Ok(Event::Resumed) => self.screen.board.lose_place(),
                Ok(Event::Key(key)) => self.take_key(&key)?,
                Ok(Event::EndOfInput) | Err(RecvTimeoutError::Disconnected) => {
                    lines.finish();
                    stopping = true;
                }
                Ok(Event::Notice(Notice::Stop)) => stopping = true,
                Ok(Event::Notice(Notice::Reload | Notice::Edited)) => self.start_reload(),
                Ok(Event::Notice(Notice::Judged)) => self.host.take_verdicts(&mut self.screen)?,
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
        self.script.map_or(Ok(()), |script| script.write(&self.host.files.source))
    }

    /// Nothing is shown before what led to it is on the disk.
    fn show(&mut self) -> Result<()> {
        self.history.add(self.host.peek_changes());
        self.host.flush_recording();
        if self.host.has_unsaved() {
            self.host.save_now()?;
        }
        let world = self.host.engine.world();
        let has_keys = self.screen.player.is_some_and(|player| world.keys(player).is_some());
        self.keyboard.want_keys(has_keys);
        let hint = world.rules().message(if self.keyboard.is_typing() { "keys.typing" } else { "keys.hint" });
        self.screen.pin(has_keys.then_some(hint));
        self.screen.flush()
    }

    fn take_key(&mut self, key: &str) -> Result<()> {
        let Some(player) = self.screen.player else { return Ok(()) };
        match self.host.engine.world().key_line(player, key).map(String::from) {
            Some(line) => self.turn(player, Ok(&line)),
            None => Ok(()),
        }
    }

    fn turn(&mut self, player: Entity, line: Result<&str, BadLine>) -> Result<()> {
        self.history.add(self.host.peek_changes());
        self.host.apply(Step::typed(player, line), &mut self.screen)?;
        self.screen.preferences = self.host.engine.world().preferences(player);
        let requests = std::mem::take(&mut self.screen.requests);
        if requests.is_empty() && self.host.engine.has_changes() {
            self.history.checkpoint();
        }
        if let (Some(script), Ok(line), true) =
            (self.script.as_mut().filter(|script| !script.is_over), line, requests.is_empty())
        {
            script.add(&self.host.engine, line);
        }
        requests.into_iter().try_for_each(|request| self.serve(&request))
    }

    /// Carries out `undo`, `save`, `restore` or `restart`.
    fn serve(&mut self, request: &Action) -> Result<()> {
        let rules = self.host.engine.world().rules().clone();
        let slot = request.slot("text").as_str().unwrap_or(rules.message("save.default"));
        let save = self.host.save_path.as_deref();
        let (moment, done) = match request.name() {
            "undo" => (self.history.undo().map(Some).ok_or(("undo.nothing", String::new())), "undo.done"),
            "restore" => {
                (slots::restore(save, slot).inspect(|_| self.history.checkpoint()).map(Some), "restore.done")
            }
            "restart" => {
                self.history.checkpoint();
                (
                    Ok(Some(Snapshot::blank(&rules, self.host.engine.world().now().as_nanos() as u64))),
                    "restart.done",
                )
            }
            _ => (slots::save(save, slot, &self.host.engine.snapshot()).map(|()| None), "save.done"),
        };
        let rewound = moment.and_then(|moment| match moment {
            Some(moment) => self
                .host
                .apply(Step::Rewind(Box::new(moment)), &mut self.screen)
                .map(|()| true)
                .map_err(slots::failed),
            None => Ok(false),
        });
        let (key, text) = rewound.clone().err().unwrap_or((done, slot.into()));
        // The moment may be from before this character, or from another's game.
        if rewound == Ok(true) {
            self.join(request.name() != "undo")?;
            match self.script.as_mut().filter(|script| !script.is_over) {
                Some(script) if request.name() == "undo" => script.undo(&self.host.engine),
                Some(script) => script.is_over = true,
                None => {}
            }
        }
        let Some(player) = self.screen.player else { return Ok(()) };
        self.host.apply(Step::Tell(player, key.into(), text.into()), &mut self.screen)
    }

    fn start_reload(&mut self) {
        // The player is the author, and sees at once what an edit has taken away. Only a migration cannot be taken back.
        let hold = if self.host.save_path.is_some() { Hold::Migrations } else { Hold::Nothing };
        let source = self.host.files.read_again().map_err(Into::into);
        if let Err(error) =
            source.and_then(|source| self.host.files.start_loading(source, hold, self.notify.clone()))
        {
            self.turn_down_edit(&error);
        }
    }

    fn finish_reload(&mut self) {
        match self.host.finish_reload(&mut self.screen) {
            None => {}
            Some(Ok(())) => {
                self.screen.theme = self.host.engine.world().rules().theme().clone();
                self.screen.aside(self.host.engine.world().rules().message("play.reloaded"));
            }
            Some(Err(error)) if error.is::<HeldBack>() => {
                let held = self.host.engine.world().rules().message("play.held");
                self.screen.aside(&format!("{held}\n{error}"));
            }
            Some(Err(error)) => self.turn_down_edit(&error),
        }
    }

    fn turn_down_edit(&mut self, error: &anyhow::Error) {
        let rules = self.host.engine.world().rules();
        self.screen.aside(&format!("{}\n{}", describe(error), rules.message("play.not_reloaded")));
    }
}
