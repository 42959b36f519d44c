//! How menus see a command: its group, and the sets of slots that it can be given.

use super::Verb;
use super::pattern::{Pattern, SlotKind, SlotSpec};

/// The groups that menus treat specially.
pub(crate) mod group {
    pub const ANSWER: &str = "answer";
    pub const MOVE: &str = "move";
    pub const SOCIAL: &str = "social";
    /// Commands that have only a stock reply.
    pub const IDLE: &str = "idle";
    /// Commands that players are to find for themselves.
    pub const SECRET: &str = "secret";
    pub const GAME: &str = "game";
    pub const STAFF: &str = "staff";

    /// The lowest comes first.
    pub fn rank(group: &str) -> u8 {
        match group {
            ANSWER => 0,
            "invitation" => 1,
            MOVE => 2,
            _ => 3,
        }
    }
}

/// The patterns of a command that have the same slots.
pub(crate) struct Form {
    /// Each slot, in every way that those patterns write it.
    pub slots: Vec<Vec<SlotSpec>>,
    /// It only adds things to a simpler form, and no person.
    pub is_elaborate: bool,
}

impl Form {
    fn has(&self, name: &str) -> bool {
        self.slots.iter().any(|specs| specs[0].name == name)
    }

    fn add(&mut self, spec: &SlotSpec) {
        match self.slots.iter_mut().find(|specs| specs[0].name == spec.name) {
            Some(specs) if specs.iter().any(|old| old.kind == spec.kind && old.traits == spec.traits) => {}
            Some(specs) => specs.push(spec.clone()),
            None => self.slots.push(vec![spec.clone()]),
        }
    }

    fn elaborates(&self, simpler: &Self) -> bool {
        let mut added = self.slots.iter().map(|specs| &specs[0]).filter(|spec| !simpler.has(&spec.name));
        (1..self.slots.len()).contains(&simpler.slots.len())
            && simpler.slots.iter().all(|specs| self.has(&specs[0].name))
            && added.all(|spec| spec.kind.is_thing() && !spec.is_for_people())
    }
}

impl Verb {
    /// The simplest first. A command with no pattern has one only if it has candidates.
    pub fn forms(&self) -> &[Form] {
        self.forms.get_or_init(|| {
            let mut forms = Vec::<Form>::new();
            for pattern in &self.patterns {
                let specs = || Pattern::slots_of(&pattern.tokens);
                let is_alike = |form: &Form| {
                    form.slots.len() == specs().count() && specs().all(|spec| form.has(&spec.name))
                };
                let index = forms.iter().position(is_alike).unwrap_or_else(|| {
                    forms.push(Form { slots: Vec::new(), is_elaborate: false });
                    forms.len() - 1
                });
                specs().for_each(|spec| forms[index].add(spec));
            }
            if forms.is_empty() && !self.sources.is_empty() {
                let mut form = Form { slots: Vec::new(), is_elaborate: false };
                for source in &self.sources {
                    let (name, kind) = (source.slot.clone(), SlotKind::Topic);
                    form.add(&SlotSpec {
                        name,
                        kind,
                        traits: Vec::new(),
                        is_crowded: false,
                        has_candidates: true,
                    });
                }
                forms.push(form);
            }
            forms.sort_by_key(|form| form.slots.len());
            for index in 0..forms.len() {
                forms[index].is_elaborate = forms.iter().any(|simpler| forms[index].elaborates(simpler));
            }
            forms
        })
    }
}
