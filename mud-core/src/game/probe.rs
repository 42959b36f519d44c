//! Watches which code runs, for tools that trace, profile or measure coverage.

use foldhash::{HashMap, HashSet};

use super::Game;
use crate::base::{Action, Call, Entity, Function, Halt, Outcome, Run, Str, Value};
use crate::rules::Kind;
use crate::text::{Message, style};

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

impl Game {
    #[cold]
    pub(crate) fn invoke_probed(&mut self, run: Run, function: &Function, call: Call<'_>) -> Outcome<Value> {
        let is_traced = self
            .probe
            .as_ref()
            .is_some_and(|probe| probe.trace.as_ref().is_some_and(|lines| lines.len() < TRACE_LINES));
        let label = is_traced.then(|| self.rules.label(function).cloned()).flatten();
        let indent = "  ".repeat(self.budget.depth as usize / 2);
        label.iter().for_each(|label| self.add_to_trace(format!("{indent}{label}")));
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
            self.add_to_trace(format!("{indent}{} in {label}", verdict(halt)));
        }
        outcome
    }

    pub(crate) fn record_visit(&mut self, player: Entity) {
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

    fn add_to_trace(&mut self, line: String) {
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
