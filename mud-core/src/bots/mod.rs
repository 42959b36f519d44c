//! Code that players wrote. The engine never runs it: it emits a [`Job`], and takes the [`Verdict`] as input.

mod job;

use std::sync::Arc;

use rand::RngExt;

pub use job::{Answer, Cause, Job, Limits, Runner, Trouble, Verdict};

use crate::text::{verbatim, verbatim_lines};
use crate::{Engine, Entity, Fault, Game, Halt, Key, MAX_NESTING, Table, Value};

const SOURCE: &str = "$bot";
const OWNER: &str = "$bot_owner";
const MEMORY: &str = "$bot_memory";
/// The world's note of the jobs that are out: for each entity, the ticket and the method that waits for it.
const JOBS: &str = "$jobs";

impl Game {
    /// Gives an entity a bot with nothing in its memory, or takes its bot away. A job that is out is called off.
    pub fn give_bot(
        &mut self,
        entity: Entity,
        source: Option<&str>,
        owner: Option<Entity>,
    ) -> Result<(), Fault> {
        self.budget.store(source.map_or(0, str::len))?;
        self.set_note(entity, SOURCE, source)?;
        self.set_note(entity, OWNER, owner.filter(|_| source.is_some()))?;
        self.set_note(entity, MEMORY, Value::Nil)?;
        if self.job_of(entity).is_some() {
            self.set_entry(Entity::WORLD, JOBS, entity.into(), Value::Nil)
        } else {
            Ok(())
        }
    }

    /// Has the entity's bot called with `input`, in place of any job of its that is out. Later, its `method` gets the
    /// answer, a table that describes any trouble, and what the bot printed.
    pub fn ask_bot(
        &mut self,
        entity: Entity,
        function: Option<&str>,
        input: Value,
        method: &str,
    ) -> Result<(), Fault> {
        self.check_method(entity, method)?;
        check_plain(&input, 0)?;
        let Value::Text(source) = self.note(entity, SOURCE).clone() else {
            return Err(Fault::new("this entity has no bot; call give_bot first"));
        };
        let runner = self.rules.bot_runner.as_ref().map(Arc::clone);
        let job = Job {
            entity,
            owner: self.note(entity, OWNER).as_entity().unwrap_or(Entity::WORLD),
            source,
            function: function.map(Into::into),
            input,
            memory: self.note(entity, MEMORY).clone(),
            seed: self.rng().random(),
            limits: self.rules.bot_limits,
            runner: runner.ok_or_else(|| Fault::new("these rules have nothing to run bots with"))?,
            ticket: self.order() as i64,
        };
        self.budget.output(256)?;
        self.set_entry(
            Entity::WORLD,
            JOBS,
            entity.into(),
            Table::list([job.ticket.into(), Value::from(method)]).into(),
        )?;
        self.outbox.send_job(job);
        Ok(())
    }

    /// The ticket and the method of the entity's job.
    fn job_of(&self, entity: Entity) -> Option<(i64, &str)> {
        let job = self.note(Entity::WORLD, JOBS).at(&[entity.into()]).as_table()?;
        job.get(&Key::Int(1)).as_int().zip(job.get(&Key::Int(2)).as_str())
    }
}

impl Engine {
    /// Takes what came of a job. One that has been called off changes nothing.
    pub fn judge(&mut self, verdict: &Verdict) {
        let Verdict { entity, ticket, outcome, printed } = verdict;
        let Some((_, method)) = self.game.job_of(*entity).filter(|(out, _)| out == ticket) else { return };
        let method = crate::Str::from(method);
        // As with a timer, the job is over even if its method fails.
        let _ =
            self.transact(|game| Ok(game.set_entry(Entity::WORLD, JOBS, (*entity).into(), Value::Nil)?));
        if !self.game.exists(*entity) {
            return;
        }
        let printed = Some(printed).filter(|text| !text.is_empty()).map(|text| verbatim_lines(text)).into();
        let called = self.transact(|game| {
            let args = match outcome {
                Ok(Answer { value, memory }) => {
                    if game.note(*entity, MEMORY) != memory {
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
        self.game.stats.last = method;
        if let Err(Halt::Fault(fault)) = called {
            self.game.report(fault);
        }
    }

    /// Tells those who wait for a job that a host took and has lost, as when the game was stopped. Restoring and
    /// rewinding do this themselves.
    pub fn interrupt_jobs(&mut self) {
        let out = self.game.note(Entity::WORLD, JOBS).as_table().cloned().unwrap_or_default();
        self.game.outbox.begin();
        let untaken: foldhash::HashSet<_> = self.game.outbox.jobs().map(|job| job.ticket).collect();
        for (key, job) in out.iter() {
            let ticket = job.at(&[Key::Int(1)]).as_int().filter(|ticket| !untaken.contains(ticket));
            if let (&Key::Entity(entity), Some(ticket)) = (key, ticket) {
                let outcome =
                    Err(Trouble::new(Cause::Interrupted, "the game was stopped before it answered"));
                self.judge(&Verdict { entity, ticket, outcome, printed: String::new() });
            }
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
