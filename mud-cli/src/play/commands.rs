//! The commands of local play. Each is an entry in [`COMMANDS`], and a section of the catalogue.

use anyhow::Result;
use mud_core::save::Snapshot;
use mud_core::{Act, Action, Command, Message, Outcome, RulesBuilder};
use mud_host::Step;

use super::Session;
use super::slots::{self, Reply};

/// The part of a command that runs in the game. If it passes the action to the host, the other part follows.
type InGame = fn(&mut Act<'_>) -> Outcome;
/// Takes the name of a save. If it goes through, the player reads the command's `done`.
type OnHost = fn(&mut Session, &str) -> Result<(), Reply>;

const PASS_ON: InGame = |act| act.pass_to_host();

const COMMANDS: &[(&str, InGame, OnHost)] = &[
    ("undo", PASS_ON, undo),
    ("save", PASS_ON, save),
    ("restore", PASS_ON, restore),
    ("restart", may_restart, restart),
];

pub fn add_words(rules: &mut RulesBuilder) {
    rules
        .catalogue("en", include_str!("catalogue/en.toml"))
        .catalogue("zh", include_str!("catalogue/zh.toml"));
}

pub fn add_commands(rules: &mut RulesBuilder) {
    for &(name, in_game, _) in COMMANDS {
        rules.command(Command::new(name).standard().hooks(false).perform(in_game));
    }
}

fn undo(session: &mut Session, _: &str) -> Result<(), Reply> {
    let moment = session.history.undo().ok_or(("undo.nothing", String::new()))?;
    session.rewind(moment, true)
}

fn save(session: &mut Session, name: &str) -> Result<(), Reply> {
    slots::save(session.save.as_deref(), name, &session.host.engine().snapshot())
}

fn restore(session: &mut Session, name: &str) -> Result<(), Reply> {
    let moment = slots::restore(session.save.as_deref(), name)?;
    session.history.checkpoint();
    session.rewind(moment, false)
}

/// With one player, the whole world starts again, unless that would lose what they have built.
fn may_restart(act: &mut Act<'_>) -> Outcome {
    let actor = act.actor();
    match () {
        () if !act.has_reached_an_ending(actor) => act.refuse(Message::key("restart.not_over")),
        () if mud_core::building::export(act).toml.is_empty() => act.pass_to_host(),
        () => act.restart(actor),
    }
}

fn restart(session: &mut Session, _: &str) -> Result<(), Reply> {
    session.history.checkpoint();
    let world = session.host.world();
    session.rewind(Snapshot::blank(world.rules(), world.now().as_nanos() as u64), false)
}

impl Session {
    pub(super) fn run_host_action(&mut self, action: &Action) -> Result<()> {
        let Some((name, _, on_host)) = COMMANDS.iter().find(|command| command.0 == action.name()) else {
            return Ok(());
        };
        let default = self.host.world().rules().message("save.default");
        let slot = action.slot("text").as_str().unwrap_or(default).to_owned();
        let (key, text) = match on_host(self, &slot) {
            Ok(()) => (format!("{name}.done"), slot),
            Err((key, text)) => (key.into(), text),
        };
        match self.screen.player {
            Some(player) => self.host.apply(Step::Tell(player, key.into(), text.into()), &mut self.screen)?,
            // They could not join the other moment, so the game ends.
            None => anyhow::ensure!(key != slots::FAILED, text),
        }
        Ok(())
    }

    fn rewind(&mut self, moment: Snapshot, is_undo: bool) -> Result<(), Reply> {
        self.host.apply(Step::Rewind(Box::new(moment)), &mut self.screen).map_err(slots::failed)?;
        // The moment may be from before this character, or from another's game.
        self.join(!is_undo).map_err(slots::failed)?;
        match self.transcript.as_mut().filter(|transcript| !transcript.is_over) {
            Some(transcript) if is_undo => transcript.undo(self.host.engine()),
            Some(transcript) => transcript.is_over = true,
            None => {}
        }
        Ok(())
    }
}
