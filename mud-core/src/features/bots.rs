//! Code that players wrote. The engine never runs it: it emits a [`Job`], and takes the [`Verdict`] as input.

use std::sync::Arc;

use rand::RngExt;

pub use crate::game::{Answer, Cause, Job, Limits, Runner, Trouble, Verdict};

use crate::base::{MAX_NESTING, verbatim, verbatim_lines};
use crate::game::Item;
use crate::{Engine, Entity, Fault, Game, Halt, Key, Note, RulesBuilder, Str, Table, Value};

const SOURCE: Note<Str> = Note::new("$bot");
const OWNER: Note<Entity> = Note::new("$bot_owner");
const MEMORY: Note<Value> = Note::new("$bot_memory");
/// The world's note of the jobs that are out: for each entity, the ticket and the method that waits for it.
const JOBS: Note<Table> = Note::new("$jobs");

/// How bots are run.
#[derive(derive_more::Debug, Default)]
#[non_exhaustive]
#[debug("Settings {{ .. }}")]
pub struct Settings {
    /// What one bot may do.
    pub limits: Limits,
    /// What runs them.
    pub runner: Option<Arc<dyn Runner>>,
}

/// The settings, to read or change.
pub fn settings(rules: &mut RulesBuilder) -> &mut Settings {
    rules.extensions().data_mut()
}

pub(super) fn add_to(rules: &mut RulesBuilder) {
    settings(rules);
    rules.extensions().resumed.push(interrupt_jobs);
}

impl Engine {
    /// Takes what came of a job. One that has been called off changes nothing.
    pub fn judge(&mut self, verdict: &Verdict) {
        judge(&mut self.game, verdict);
    }

    /// Tells those who wait for a job that a host took and has lost, as when the game was stopped. Restoring and
    /// rewinding do this themselves.
    pub fn interrupt_jobs(&mut self) {
        interrupt_jobs(&mut self.game);
    }
}

/// Gives an entity a bot with nothing in its memory, or takes its bot away. A job that is out is called off.
pub fn give_bot(
    game: &mut Game,
    entity: Entity,
    source: Option<&str>,
    owner: Option<Entity>,
) -> Result<(), Fault> {
    game.budget.store(source.map_or(0, str::len))?;
    game.set_note(entity, SOURCE, source.map(Str::from))?;
    game.set_note(entity, OWNER, owner.filter(|_| source.is_some()))?;
    game.set_note(entity, MEMORY, None)?;
    if job_of(game, entity).is_some() {
        game.set_note_entry(Entity::WORLD, JOBS, entity, Value::Nil)
    } else {
        Ok(())
    }
}

/// Has the entity's bot called with `input`, in place of any job of its that is out. Later, its `method` gets the
/// answer, a table that describes any trouble, and what the bot printed.
pub fn ask_bot(
    game: &mut Game,
    entity: Entity,
    function: Option<&str>,
    input: Value,
    method: &str,
) -> Result<(), Fault> {
    game.check_method(entity, method)?;
    check_plain(&input, 0)?;
    let Some(source) = game.note(entity, SOURCE).cloned() else {
        return Err(Fault::new("this entity has no bot; call give_bot first"));
    };
    let settings = game.rules.extensions.data::<Settings>();
    let (limits, runner) = (settings.limits, settings.runner.clone());
    let job = Job {
        entity,
        owner: game.note(entity, OWNER).unwrap_or(Entity::WORLD),
        source,
        function: function.map(Into::into),
        input,
        memory: game.note(entity, MEMORY).cloned().unwrap_or_default(),
        seed: game.rng().random(),
        limits,
        runner: runner.ok_or_else(|| Fault::new("these rules have nothing to run bots with"))?,
        ticket: game.order() as i64,
    };
    game.budget.output(256)?;
    game.set_note_entry(Entity::WORLD, JOBS, entity, Table::list([job.ticket.into(), Value::from(method)]))?;
    game.outbox.push(Item::Job(job.into()));
    Ok(())
}

/// The ticket and the method of the entity's job.
fn job_of(game: &Game, entity: Entity) -> Option<(i64, &str)> {
    let job = game.note_entry(Entity::WORLD, JOBS, entity).as_table()?;
    job.get(&Key::Int(1)).as_int().zip(job.get(&Key::Int(2)).as_str())
}

fn judge(game: &mut Game, verdict: &Verdict) {
    let Verdict { entity, ticket, outcome, printed } = verdict;
    let Some((_, method)) = job_of(game, *entity).filter(|(out, _)| out == ticket) else { return };
    let method = Str::from(method);
    // As with a timer, the job is over even if its method fails.
    let _ =
        game.transaction(None, |game| Ok(game.set_note_entry(Entity::WORLD, JOBS, *entity, Value::Nil)?));
    if !game.exists(*entity) {
        return;
    }
    let printed = Some(printed).filter(|text| !text.is_empty()).map(|text| verbatim_lines(text)).into();
    let called = game.transaction(None, |game| {
        let args = match outcome {
            Ok(Answer { value, memory }) => {
                if game.note(*entity, MEMORY).unwrap_or(&Value::Nil) != memory {
                    game.set_note(*entity, MEMORY, memory.clone())?;
                }
                [value.map_text(&|text| verbatim(text).as_ref().into()), Value::Nil, printed]
            }
            Err(Trouble { cause, message, line }) => {
                let mut trouble =
                    Table::from_iter([("cause", cause.word()), ("message", &verbatim(message))]);
                trouble.insert("line", *line);
                [Value::Nil, trouble.into(), printed]
            }
        };
        game.call_for_effect(*entity, &method, &args)
    });
    game.stats.last = method;
    if let Err(Halt::Fault(fault)) = called {
        game.report(fault);
    }
}

fn interrupt_jobs(game: &mut Game) {
    let out = game.note(Entity::WORLD, JOBS).cloned().unwrap_or_default();
    game.outbox.begin();
    let untaken: foldhash::HashSet<_> = game.outbox.jobs().map(|job| job.ticket).collect();
    for (key, job) in out.iter() {
        let ticket = job.at(&[Key::Int(1)]).as_int().filter(|ticket| !untaken.contains(ticket));
        if let (&Key::Entity(entity), Some(ticket)) = (key, ticket) {
            let outcome = Err(Trouble::new(Cause::Interrupted, "the game was stopped before it answered"));
            judge(game, &Verdict { entity, ticket, outcome, printed: String::new() });
        }
    }
}

fn check_plain(value: &Value, depth: usize) -> Result<(), Fault> {
    match value {
        Value::Table(table) if depth < MAX_NESTING => table.iter().try_for_each(|(key, value)| match key {
            Key::Entity(entity) => check_plain(&Value::Entity(*entity), depth),
            _ => check_plain(value, depth + 1),
        }),
        Value::Entity(_) | Value::Function(_) | Value::Table(_) => Err(Fault::new(format!(
            "a bot is handed only booleans, numbers, text, and tables of these up to {MAX_NESTING} deep, not {value}"
        ))),
        _ => Ok(()),
    }
}
