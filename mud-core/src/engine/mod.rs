//! What a host calls.

mod allowance;
mod completing;
mod fixed_step;
mod hosting;
mod notices;
mod opening;
mod placing;
mod possible;
mod requests;

use std::sync::Arc;
use std::time::Duration;

pub use allowance::Allowance;
pub use fixed_step::FixedStep;
pub use hosting::Hosting;
pub(crate) use opening::open;
pub use requests::{Rejection, is_open_request};

use crate::base::{Action, Entity, MAX_LINE, Outcome, Value, Watchdog, verbatim};
use crate::game::{Error, Game, Output, Portion, Probe, Stats, is_drafting};
use crate::rules::{Event, Rules};
use crate::save::{Changes, Impact, Snapshot, changes_between, impact};
use crate::text::Message;
use crate::world::{Change, World, WorldEvent};

/// A running game. It owns no socket, thread, clock or source of randomness: the same rules, seed and calls
/// always give the same output.
///
/// Feed it with [`connect`](Self::connect), [`input`](Self::input) and [`advance`](Self::advance); then drain
/// [`output`](Self::output), and sleep until there is input or [`next_deadline`](Self::next_deadline) has passed.
pub struct Engine {
    pub(crate) game: Game,
}

impl Engine {
    /// Starts a new game.
    pub fn new(rules: impl Into<Arc<Rules>>, seed: u64) -> Result<Self, Error> {
        let rules = rules.into();
        let blank = Snapshot::blank(&rules, seed);
        Self::restore(rules, blank)
    }

    /// Goes on from a snapshot, under rules that may have been edited since. Those who were in the game still are.
    pub fn restore(rules: impl Into<Arc<Rules>>, snapshot: Snapshot) -> Result<Self, Error> {
        Self::open(rules.into(), snapshot, false, None)
    }

    /// Like [`restore`](Self::restore), and keeps every change to that snapshot for
    /// [`take_changes`](Self::take_changes). For a new game, pass [`Snapshot::blank`].
    pub fn restore_saving(rules: impl Into<Arc<Rules>>, snapshot: Snapshot) -> Result<Self, Error> {
        Self::open(rules.into(), snapshot, true, None)
    }

    /// The world, to read.
    pub fn world(&self) -> &World {
        &self.game
    }

    /// The player who connects under this name, whether present or not.
    pub fn player_named(&self, name: &str) -> Option<Entity> {
        self.game.player_named(name)
    }

    /// Brings a player in, as they left, or makes one. If they are in already, they are shown where they are.
    pub fn connect(&mut self, name: &str) -> Result<Entity, Error> {
        self.game.connect(name, false)
    }

    /// Brings in a player who is not kept: when they leave, what they carried falls to the floor.
    pub fn connect_guest(&mut self, name: &str) -> Result<Entity, Error> {
        self.game.connect(name, true)
    }

    /// Takes a player out, with their belongings.
    pub fn disconnect(&mut self, player: Entity) -> Result<(), Error> {
        self.check_connected(player)?;
        Ok(self.game.transaction(None, |game| game.disconnect(player))?)
    }

    /// Like [`disconnect`](Self::disconnect), when it is the game that stops or has crashed. The world's handlers for
    /// [`Event::Logout`] also get `"stopping"`, so that they need not hold it against the player.
    pub fn suspend(&mut self, player: Entity) -> Result<(), Error> {
        self.check_connected(player)?;
        Ok(self.game.transaction(None, |game| game.take_out(player, &["stopping".into()]))?)
    }

    /// Carries out a line that a player typed. What came of it, refusals and faults included, is in the output.
    pub fn input(&mut self, player: Entity, line: &str) -> Result<(), Error> {
        self.take_line(player, line, Portion::Line)
    }

    #[inline]
    fn take_line(&mut self, player: Entity, line: &str, portion: Portion) -> Result<(), Error> {
        self.check_connected(player)?;
        if line.len() > MAX_LINE {
            let reason = Message::key("engine.too_long").with("text", MAX_LINE);
            let _ = self.game.transaction::<()>(Some(player), |game| game.refuse(reason));
            self.game.lose_line(player);
        } else if is_drafting(&self.game, player) {
            self.game.take_draft_line(player, line);
        } else {
            self.game.input(player, verbatim(line).trim(), portion);
        }
        Ok(())
    }

    /// Passes data from a player's client to the world's handlers for [`Event::Data`]. Its text is treated as typed
    /// text is, and a value that is nested too deep is dropped.
    pub fn receive(&mut self, player: Entity, package: &str, value: Value) -> Result<(), Error> {
        self.check_connected(player)?;
        let _ = self.game.transaction(None, |game| {
            let value = game.storable(value, 0)?.map_text(&|text| verbatim(text).as_ref().into());
            game.raise(Event::Data, player, &[verbatim(package).as_ref().into(), value]);
            Ok(())
        });
        Ok(())
    }

    /// What has happened so far, in numbers.
    pub fn stats(&self) -> &Stats {
        &self.game.stats
    }

    /// Performs an action for anyone, as if they had typed it, and also returns what came of it.
    pub fn perform(&mut self, action: Action) -> Outcome {
        let actor = action.actor();
        let outcome = self.game.transaction(Some(actor), |game| {
            game.require_answers(actor, action.name())?;
            game.perform(action)
        });
        self.game.settle_questions(actor);
        outcome
    }

    /// Lets one of a player's [turns](Event::Turn) pass. A typed command does this itself, and
    /// [`perform`](Self::perform) does not.
    pub fn pass_turn(&mut self, player: Entity) -> Result<(), Error> {
        self.check_connected(player)?;
        self.game.end_turn(player, self.game.last_order());
        self.game.settle_questions(player);
        Ok(())
    }

    /// Calls an entity's method, whole or not at all. A fault is also in the output, as a timer's would be.
    pub fn call(&mut self, entity: Entity, method: &str, args: &[Value]) -> Outcome<Value> {
        let outcome = self.transact(|game| game.call(entity, method, args));
        self.game.report_any(&outcome);
        outcome
    }

    /// Changes the world, whole or not at all. The host's own code has no budget; scripts that it sets off do.
    pub fn transact<T>(&mut self, body: impl FnOnce(&mut Game) -> Outcome<T>) -> Outcome<T> {
        self.game.transaction(None, body)
    }

    /// Lets time pass, firing the timers that fall due. When there are very many, some are left for the next
    /// call, and [`next_deadline`](Self::next_deadline) is zero. If more time passes before they have run, they take
    /// turns by method, and those that repeat skip the beats that they have missed.
    #[inline]
    pub fn advance(&mut self, elapsed: Duration) {
        self.game.advance(elapsed, || true);
    }

    /// How long until a timer is due.
    #[inline]
    pub fn next_deadline(&self) -> Option<Duration> {
        self.game.next_due().map(|due| due.saturating_sub(self.game.now()))
    }

    /// Everything since the last call. What the iterator does not reach is dropped too.
    #[inline]
    pub fn output(&mut self) -> impl Iterator<Item = Output<'_>> {
        self.game.outbox.take()
    }

    /// Starts or stops keeping [`events`](Self::events). They pile up until they are taken, so it is off at first.
    pub fn keep_events(&mut self, keep: bool) {
        self.game.events = keep.then(|| self.game.events.take().unwrap_or_default());
    }

    /// What has happened since the last call, in order. What was rolled back is not among it.
    ///
    /// ```
    /// # use mud_core::{Definition, Engine, Rules, WorldEvent};
    /// # let rules = Rules::builder().define(Definition::room("hall")).define(Definition::item("gem").at("hall")).build()?;
    /// # let mut engine = Engine::new(rules, 0)?;
    /// # let player = engine.connect("Alice")?;
    /// engine.keep_events(true);
    /// engine.input(player, "take gem")?;
    /// assert!(engine.events().any(|event| matches!(event, WorldEvent::Moved { to, .. } if to == Some(player))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn events(&mut self) -> impl Iterator<Item = WorldEvent> + use<> {
        self.game.events.as_mut().map(std::mem::take).unwrap_or_default().into_iter()
    }

    /// A game of its own that goes on from this moment, for looking ahead. It shares the rules, and its dice will roll
    /// as these would. It has no output or events yet, and is not saving.
    #[must_use]
    pub fn fork(&self) -> Self {
        let mut game = Game::new(self.game.world.fork());
        game.memories = self.game.memories.clone();
        Self { game }
    }

    /// Changes the rules under a running game. If that fails, nothing has changed.
    pub fn reload(&mut self, rules: impl Into<Arc<Rules>>) -> Result<(), Error> {
        self.flush();
        let game = open(rules.into(), self.snapshot(), self.game.is_saving(), None)?;
        self.replace(game, Vec::new());
        Ok(())
    }

    /// What [`reload`](Self::reload) would do with these rules. It changes nothing.
    pub fn impact(&self, rules: &Rules) -> Impact {
        impact(&self.game, rules)
    }

    /// Goes back to an earlier moment of this game. Unlike a restore, it is one more change to save.
    pub fn rewind(&mut self, mut snapshot: Snapshot) -> Result<(), Error> {
        self.flush();
        let present = self.snapshot();
        snapshot.header.next_id = snapshot.header.next_id.max(present.header.next_id);
        let changes = changes_between(&present.records, &snapshot.records);
        let game = open(Arc::clone(&self.game.rules), snapshot, self.game.is_saving(), None)?;
        self.replace(game, changes);
        self.resume();
        Ok(())
    }

    /// The whole game as it is now.
    pub fn snapshot(&self) -> Snapshot {
        let mut records = self.game.records();
        self.game.memories.add_to(&mut records);
        Snapshot::new(self.game.header(), records)
    }

    /// Whether anything worth saving has happened since [`take_changes`](Self::take_changes). To keep the promise
    /// that what a player has seen is on disk, hold back output until those changes are.
    #[inline]
    pub fn has_changes(&self) -> bool {
        self.game.has_changes()
    }

    /// What has changed since the last call, if the engine was made by [`restore_saving`](Self::restore_saving).
    pub fn take_changes(&mut self) -> Option<Changes> {
        let game = &mut self.game;
        game.is_saving().then(|| Changes { changes: game.take_changes(), header: game.header() })
    }

    /// Adds players' pronouns, `again` and the parser's open questions to the changes. These differ after every
    /// line, so otherwise they are added only when a player leaves. A snapshot always has them.
    pub fn flush(&mut self) {
        self.game.store_all_memories();
    }

    /// Replaces the watchdog that the rules supplied, for example to record or replay when it fires. Returns the old one.
    pub fn set_watchdog(&mut self, watchdog: Option<Box<dyn Watchdog>>) -> Option<Box<dyn Watchdog>> {
        std::mem::replace(&mut self.game.budget.watchdog, watchdog)
    }

    /// A probe sees the code that sets the world up, too.
    pub(crate) fn open(
        rules: Arc<Rules>,
        snapshot: Snapshot,
        saving: bool,
        probe: Option<Box<Probe>>,
    ) -> Result<Self, Error> {
        let mut engine = Self { game: open(rules, snapshot, saving, probe)? };
        engine.resume();
        Ok(engine)
    }

    fn resume(&mut self) {
        Arc::clone(&self.game.rules).extensions.resumed.iter().for_each(|handler| handler(&mut self.game));
    }

    fn replace(&mut self, game: Game, between: Vec<Change>) {
        let mut old = std::mem::replace(&mut self.game, game);
        let mut earlier = old.take_changes();
        earlier.extend(between);
        self.game.inherit_changes(earlier);
        self.game.stats = std::mem::take(&mut old.stats);
        self.game.events = old.world.events.take();
        self.game.events.iter_mut().for_each(|events| events.push(WorldEvent::Reloaded));
        self.game.budget.watchdog = old.world.budget.watchdog;
        let later = std::mem::replace(&mut self.game.outbox, old.outbox);
        self.game.outbox.append(later);
    }

    #[inline]
    fn check_connected(&self, player: Entity) -> Result<(), Error> {
        if self.game.is_playing(player) { Ok(()) } else { Err(Error::NotConnected(player)) }
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine")
            .field("world", &self.game.rules.id)
            .field("now", &self.game.now())
            .finish_non_exhaustive()
    }
}
