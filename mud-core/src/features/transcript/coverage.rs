//! Which of a world's rooms and functions have been reached.

use foldhash::HashSet;

use crate::game::Probe;
use crate::{Kind, Problem, Rules, Str};

#[derive(Default)]
pub(super) struct Coverage {
    /// By address.
    functions: HashSet<usize>,
    rooms: HashSet<Str>,
}

impl Coverage {
    /// Empties the probe, and says whether any function ran for the first time.
    pub fn add(&mut self, probe: &mut Probe) -> bool {
        let before = self.functions.len();
        self.functions.extend(probe.calls.drain().map(|(address, _)| address));
        self.rooms.extend(probe.rooms.drain());
        self.functions.len() > before
    }

    /// How many rooms have been reached, and how many there are.
    pub fn rooms(&self, rules: &Rules) -> (usize, usize) {
        (rooms(rules).filter(|room| self.rooms.contains(&room.id)).count(), rooms(rules).count())
    }

    /// The rooms, commands and hooks that have not, as warnings in the order of their lines.
    pub fn unreached(&self, rules: &Rules) -> Vec<Problem> {
        let rooms = rooms(rules).filter(|room| !self.rooms.contains(&room.id));
        let rooms = rooms.map(|room| (format!("room \"{}\"", room.id), room.origin.clone()));
        let code = rules.code().into_iter();
        let code = code.filter(|code| code.is_rule && !self.functions.contains(&code.function.address()));
        let mut all: Vec<_> = rooms.chain(code.map(|code| (code.label, code.origin))).collect();
        all.sort_by_key(|(_, origin)| (origin.file.clone(), origin.line));
        all.into_iter().map(|(label, origin)| Problem::new(label, Some(origin)).warning()).collect()
    }
}

fn rooms(rules: &Rules) -> impl Iterator<Item = &crate::rules::Def> {
    rules.defs.iter().filter(|def| def.kind == Kind::Room && def.unique && !def.origin.is_module())
}
