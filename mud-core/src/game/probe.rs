//! Watches which code runs, for tools that trace, profile or measure coverage.

use foldhash::{HashMap, HashSet};

use super::Game;
use crate::base::{Action, Call, Entity, Function, Halt, Outcome, Run, Str, Value};
use crate::rules::Kind;
use crate::text::Message;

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
    /// The words of the last ending.
    pub ending: Option<Str>,
}

impl Probe {
    pub fn kept() -> Box<Self> {
        Box::new(Self { is_kept: true, ..Self::default() })
    }
}

impl Game {
    #[cold]
    pub(crate) fn invoke_probed(&mut self, run: Run, function: &Function, call: Call<'_>) -> Outcome<Value> {
        let is_traced = self.trace().is_some_and(|lines| lines.len() < TRACE_LINES);
        let label = is_traced.then(|| self.rules.label(function).cloned()).flatten();
        let indent = "  ".repeat(self.budget.depth as usize / 2);
        if let Some((label, lines)) = label.as_ref().zip(self.trace()) {
            lines.push(format!("{indent}{label}"));
        }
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
        if let (Some(label), Err(halt), Some(lines)) = (label, &outcome, self.trace()) {
            lines.push(format!("{indent}{} in {label}", verdict(halt)));
        }
        outcome
    }

    pub(crate) fn record_visit(&mut self, player: Entity) {
        if let Some(probe) = &mut self.probe
            && self.world.kind(player) == Some(Kind::Player)
        {
            probe.rooms.extend(self.world.room(player).and_then(|room| self.world.definition(room)).cloned());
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
        let _ = self.transaction(None, |game| Ok(game.hint(player, Message::plain(&text))?));
    }

    fn trace(&mut self) -> Option<&mut Vec<String>> {
        self.probe.as_mut()?.trace.as_mut()
    }
}

fn verdict(halt: &Halt) -> &'static str {
    match halt {
        Halt::Refused(_) => "refused",
        Halt::Stopped => "stopped",
        Halt::Fault(_) => "failed",
    }
}
