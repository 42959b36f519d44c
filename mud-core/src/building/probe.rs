//! Watches which code runs: for `trace`, for `profile`, and for what transcripts leave unreached.

use foldhash::{HashMap, HashSet};

use crate::rules::Trigger;
use crate::script::{Call, Function, Run};
use crate::text::{columns, style};
use crate::{Act, Action, Entity, Game, Halt, Kind, Message, Origin, Outcome, Rules, Str, Value};

const PROFILE_ROWS: usize = 15;
const TRACE_LINES: usize = 200;

#[derive(Default)]
pub(crate) struct Probe {
    /// By the function's address: its calls, and their steps with all that they set off.
    pub calls: HashMap<usize, (u64, u64)>,
    pub rooms: HashSet<Str>,
    /// Someone has asked for the counts, so it stays when a traced command ends.
    pub is_kept: bool,
    /// While a command is traced.
    pub trace: Option<Vec<String>>,
}

/// A piece of a world's code.
pub(crate) struct Code<'a> {
    pub label: String,
    pub origin: Origin,
    pub function: &'a Function,
    /// It is one of the world's own commands or hooks, which a transcript can be expected to reach.
    pub is_rule: bool,
}

impl Rules {
    pub(crate) fn code<'a>(&'a self) -> Vec<Code<'a>> {
        let (mut all, mut seen) = (Vec::new(), HashSet::default());
        let mut add = |label, function: &'a Function, near: &Origin, is_rule| {
            if seen.insert(Function::address(function)) {
                let origin = Function::origin(function).unwrap_or(near.clone());
                all.push(Code { label, is_rule: is_rule && !origin.is_module(), origin, function });
            }
        };
        for (id, verb) in self.commands.verbs.iter().enumerate() {
            add(format!("command \"{}\"", verb.name), &verb.perform, verb.origin(), verb.is_the_worlds());
            for (phase, hook) in &verb.global_hooks {
                add(Trigger::Action(*phase, id, None).label(&self.commands), hook, verb.origin(), true);
            }
        }
        for (event, handler) in &self.events {
            add(format!("on(\"{}\")", event.word()), handler, &self[self.start].origin, false);
        }
        for (id, request) in &self.requests.0 {
            add(format!("request {id}"), &request.handler, &request.origin, true);
        }
        for def in &self.defs {
            for hook in &def.hooks {
                add(
                    format!("{} of \"{}\"", hook.trigger.label(&self.commands), def.id),
                    &hook.function,
                    &def.origin,
                    true,
                );
            }
            for (name, value) in def.props.iter() {
                for value in value.as_table().into_iter().flat_map(|table| table.values()).chain([value]) {
                    if let Value::Function(function) = value {
                        add(format!("{name} of \"{}\"", def.id), function, &def.origin, false);
                    }
                }
            }
        }
        all
    }

    fn label(&self, function: &Function) -> Option<&String> {
        let label = |Code { label, origin, function, .. }| {
            (
                function.address(),
                if function.origin().is_some() { format!("{label} ({origin})") } else { label },
            )
        };
        self.labels.get_or_init(|| self.code().into_iter().map(label).collect()).get(&function.address())
    }
}

impl Game {
    #[cold]
    pub(crate) fn invoke_probed(&mut self, run: Run, function: &Function, call: Call<'_>) -> Outcome<Value> {
        let is_traced = self
            .probe
            .as_ref()
            .is_some_and(|probe| probe.trace.as_ref().is_some_and(|lines| lines.len() < TRACE_LINES));
        let label = is_traced.then(|| self.rules.label(function).cloned()).flatten();
        let indent = "  ".repeat(self.budget.depth as usize / 2);
        label.iter().for_each(|label| self.note_trace(format!("{indent}{label}")));
        let mut before = 0;
        let outcome = self.deeper(|game| {
            before = game.budget.steps_used();
            run(function, game, call)
        });
        let steps = self.budget.steps_used().saturating_sub(before);
        if let Some(probe) = &mut self.probe {
            let (calls, total) = probe.calls.entry(function.address()).or_default();
            (*calls, *total) = (*calls + 1, *total + steps);
        }
        if let (Some(label), Err(halt)) = (label, &outcome) {
            self.note_trace(format!("{indent}{} in {label}", verdict(halt)));
        }
        outcome
    }

    pub(crate) fn note_room(&mut self, player: Entity) {
        let room = (self.probe.is_some() && self.kind(player) == Some(Kind::Player))
            .then(|| self.room(player))
            .flatten();
        if let Some((id, probe)) =
            room.and_then(|room| self.definition(room).cloned()).zip(self.probe.as_mut())
        {
            probe.rooms.insert(id);
        }
    }

    #[cold]
    pub(crate) fn start_trace(&mut self, action: &Action) {
        let slots = action.slots().map(|(slot, value)| format!(", {slot} = {}", self.show(value)));
        let reading = format!("read as {}{}", action.name(), slots.collect::<String>());
        self.probe.get_or_insert_default().trace = Some(vec![reading]);
    }

    /// Told after the transaction, so that a rollback does not take it back.
    #[cold]
    pub(crate) fn end_trace(&mut self, player: Entity, outcome: &Outcome) {
        let Some(mut lines) = self.probe.as_mut().and_then(|probe| probe.trace.take()) else { return };
        self.probe.take_if(|probe| !probe.is_kept);
        lines.push(outcome.as_ref().map_or_else(verdict, |()| "done").into());
        let text = lines.iter().map(|line| format!("| {line}")).collect::<Vec<_>>().join("\n");
        let _ =
            self.transaction(None, |game| Ok(game.tell(player, Message::plain(&text).style(style::HINT))?));
    }

    fn note_trace(&mut self, line: String) {
        self.probe
            .iter_mut()
            .filter_map(|probe| probe.trace.as_mut())
            .for_each(|lines| lines.push(line.clone()));
    }
}

fn verdict(halt: &Halt) -> &'static str {
    match halt {
        Halt::Refused(_) => "refused",
        Halt::Stopped => "stopped",
        Halt::Fault(_) => "failed",
    }
}

/// Starts counting, or shows the counts and stops.
pub(super) fn profile(act: &mut Act<'_>) -> Outcome {
    let probe = act.probe.get_or_insert_default();
    probe.is_kept = !probe.is_kept;
    let calls = std::mem::take(&mut probe.calls);
    if probe.is_kept {
        return act.reply(Message::key("build_profile.started"));
    }
    act.probe.take_if(|probe| probe.trace.is_none());
    let rules = act.rules().clone();
    let scripts = rules.code().into_iter().filter(|code| code.function.origin().is_some());
    let mut counted: Vec<_> =
        scripts.filter_map(|code| Some((*calls.get(&code.function.address())?, code))).collect();
    counted.sort_by_key(|&((_, steps), _)| std::cmp::Reverse(steps));
    let heading = rules.message("build_profile.heading").split('|').map(String::from).collect();
    let row = |((calls, steps), code): ((u64, u64), Code<'_>)| {
        vec![steps.to_string(), calls.to_string(), code.label, code.origin.to_string()]
    };
    let rows: Vec<Vec<_>> =
        [heading].into_iter().chain(counted.into_iter().take(PROFILE_ROWS).map(row)).collect();
    act.reply(Message::plain(&columns(&rows)))
}
