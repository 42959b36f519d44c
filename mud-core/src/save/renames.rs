//! Which ids stand for which after a rename, and the ids that records hold in their data.

use std::collections::BTreeMap;

use crate::base::{Key, Note, Str, Table, Value};
use crate::game::{GONE, STOCK};
use crate::rules::{DefId, Rules};
use crate::world::{MEMBERS, Record};

/// The world's note of the renames that the save has been through: each old id, and its new one.
pub(super) const HISTORY: Note<Value> = Note::new("$renamed");

/// Each id that is no longer defined, and the definition that has taken its place.
pub(crate) struct Renames(BTreeMap<Str, DefId>);

impl Renames {
    /// Those that the rules declare, and the reverse of those in the save's history that the rules have taken back.
    pub(super) fn new(rules: &Rules, history: &Value) -> Self {
        let mut all: BTreeMap<_, _> = rules.renamed.iter().map(|(old, &new)| (old.clone(), new)).collect();
        for (old, new) in pairs(history).filter(|(_, new)| rules.find_or_renamed(new).is_none()) {
            all.extend(rules.find_or_renamed(old).map(|def| (new.into(), def)));
        }
        Self(all)
    }

    /// The definition that a saved id now stands for.
    pub(super) fn find(&self, rules: &Rules, id: &str) -> Option<DefId> {
        self.get(id).or_else(|| rules.find(id))
    }

    pub(super) fn get(&self, old: &str) -> Option<DefId> {
        self.0.get(old).copied()
    }

    /// Each old id, and its new one.
    pub fn to_table(&self, rules: &Rules) -> Table {
        self.0.iter().map(|(old, &new)| (old.clone(), rules[new].id.clone())).collect()
    }

    /// Whether any is missing from a save's history.
    pub(super) fn has_any_besides(&self, rules: &Rules, history: &Value) -> bool {
        self.to_table(rules).iter().any(|(old, new)| history.at(std::slice::from_ref(old)) != new)
    }

    /// A save's history, brought up to date.
    pub(super) fn history_after(&self, rules: &Rules, before: &Value) -> Value {
        let mut history = self.to_table(rules);
        // An old id that is defined again has been taken back, or given to something else.
        for (old, new) in pairs(before).filter(|(old, _)| self.find(rules, old).is_none()) {
            history.insert(old, self.get(new).map_or(new, |def| rules[def].id.as_str()));
        }
        Some(history).filter(|history| !history.is_empty()).into()
    }

    /// Changes the old ids in a record's data, and says whether there were any.
    pub(super) fn apply(&self, rules: &Rules, record: &mut Record) -> bool {
        let new_id = |value: &Value| Some(Value::from(rules[self.get(value.as_str()?)?].id.clone()));
        let members = record.props.get(MEMBERS.name()).and_then(|members| rewritten(members, &new_id));
        let has_members =
            members.is_some_and(|new| record.props.set(&MEMBERS.name().into(), Some(new)).is_some());
        // An id without an area is an ordinary word too, which may have been stored for any reason.
        let in_an_area =
            |value: &Value| new_id(value).filter(|_| value.as_str().is_some_and(|id| id.contains(':')));
        has_members | self.rename_notes(rules, record) | rewrite(record, &in_an_area)
    }

    fn rename_notes(&self, rules: &Rules, record: &mut Record) -> bool {
        let renamed = |name: &Str| {
            let (prefix, id) = id_in_note(name)?;
            Some((name.clone(), ecow::eco_format!("{prefix}{}", rules[self.get(id)?].id)))
        };
        let renames: Vec<(Str, Str)> = record.props.keys().filter_map(renamed).collect();
        for (old, new) in &renames {
            let note = record.props.set(old, None);
            record.props.set(new, note);
            let timer = record.put_timer(old, None);
            record.put_timer(new, timer);
        }
        !renames.is_empty()
    }
}

/// Tombstones and the notes of what has been stocked are named by a prefix and an id.
pub(super) fn id_in_note(name: &str) -> Option<(&str, &str)> {
    [GONE.name(), STOCK.name()].into_iter().find_map(|prefix| Some((prefix, name.strip_prefix(prefix)?)))
}

fn pairs(history: &Value) -> impl Iterator<Item = (&str, &str)> {
    let entries = history.as_table().into_iter().flat_map(Table::iter);
    entries.filter_map(|(old, new)| old.as_str().zip(new.as_str()))
}

/// Replaces each value and key in a record's properties and timers that `change` has another for. Says whether any was.
pub(super) fn rewrite(record: &mut Record, change: &impl Fn(&Value) -> Option<Value>) -> bool {
    let mut changed = false;
    let mut replace = |value: &mut Value| {
        if let Some(new) = rewritten(value, change) {
            (*value, changed) = (new, true);
        }
    };
    record.props.for_each_mut(|name, value| {
        if name != HISTORY.name() {
            replace(value);
        }
    });
    record.timers.iter_mut().flat_map(|(_, timer)| &mut timer.args).for_each(replace);
    changed
}

/// `None` if nothing in it changes. A table that is a patch on its definition's stays one.
fn rewritten(value: &Value, change: &impl Fn(&Value) -> Option<Value>) -> Option<Value> {
    let Value::Table(table) = value else { return change(value) };
    let entry = |(key, inner): (&Key, &Value)| {
        let new_key = change(&key.clone().into()).and_then(|key| Key::try_from(key).ok());
        let new_inner = rewritten(inner, change);
        (new_key.is_some() || new_inner.is_some()).then(|| {
            (key.clone(), new_key.unwrap_or_else(|| key.clone()), new_inner.unwrap_or_else(|| inner.clone()))
        })
    };
    let entries: Vec<_> = table.own().iter().filter_map(entry).collect();
    let mut table = Some(table).filter(|_| !entries.is_empty())?.clone();
    entries.iter().for_each(|(old, ..)| drop(table.put(old, None)));
    entries.into_iter().for_each(|(_, key, inner)| drop(table.put(&key, Some(inner))));
    Some(table.into())
}
