//! The ids that definitions and areas used to have.

use super::Linker;
use super::fields::{Read, fitted};
use crate::base::{Str, Table, Value};
use crate::rules::{DefId, Entry, Mistake, Schema, mistake};

impl Linker<'_> {
    /// Lets each id in a renamed area also be written with the area's old name. Returns each old and new prefix.
    pub(super) fn alias_areas(&mut self, areas: &[Entry]) -> Vec<(Str, Str)> {
        let mut prefixes = Vec::new();
        for Entry { id: area, value, origin, .. } in areas {
            if let Err(Mistake(why, word)) = self.alias_area(area, value, &mut prefixes) {
                self.problems.add(format!("area \"{area}\": {why}"), origin, &word);
            }
        }
        prefixes
    }

    fn alias_area(&mut self, area: &str, old: &Value, prefixes: &mut Vec<(Str, Str)>) -> Read {
        for name in old_names(old)?.values().filter_map(Value::as_str) {
            // The top of the world is the area without a name.
            let old = if name.is_empty() { Str::new() } else { ecow::eco_format!("{name}:") };
            let new = ecow::eco_format!("{area}:");
            let aliases = self.rules.all().filter_map(|(id, def)| Some((former(&def.id, &old, &new)?, id)));
            let aliases: Vec<_> = aliases.collect();
            if aliases.is_empty() {
                return mistake("no folder of this name defines anything", name);
            }
            if let Some((id, _)) = aliases.iter().find(|(id, _)| self.rules.ids.contains_key(id)) {
                return still_in_use(id, name);
            }
            self.rules.ids.extend(aliases);
            prefixes.push((old, new));
        }
        Ok(())
    }

    /// Reads a definition's `renamed_from`.
    pub(super) fn read_renamed(&mut self, id: DefId, area: Option<&str>, value: &Value) -> Read {
        for written in old_names(value)?.values().filter_map(Value::as_str) {
            // A bare id is the area's own. One that stood at the top is written ":id".
            let old: Str = match (written.strip_prefix(':'), area) {
                (None, Some(area)) if !written.contains(':') => ecow::eco_format!("{area}:{written}"),
                (top, _) => top.unwrap_or(written).into(),
            };
            let is_taken =
                self.rules.ids.get(&old).is_some_and(|&other| other != id || self.rules[id].id == old);
            if is_taken || self.rules.renamed.insert(old.clone(), id).is_some() {
                return still_in_use(&old, written);
            }
        }
        Ok(())
    }

    /// Adds the areas' renames to those of single definitions, which may have been made under either name of the area.
    pub(super) fn gather_renames(&mut self, prefixes: &[(Str, Str)]) {
        for (old, new) in prefixes {
            let all = self.rules.ids.iter().chain(&self.rules.renamed);
            let all: Vec<_> = all.filter_map(|(id, &def)| Some((former(id, old, new)?, def))).collect();
            for (id, def) in all {
                if self.rules.ids.get(&id).is_none_or(|&known| known == def) {
                    self.rules.renamed.entry(id).or_insert(def);
                }
            }
        }
    }
}

/// An id with the `old` prefix in place of the `new`.
fn former(id: &str, old: &str, new: &str) -> Option<Str> {
    Some(ecow::eco_format!("{old}{}", id.strip_prefix(new)?))
}

fn still_in_use(id: &str, word: &str) -> Read {
    mistake(format!("\"{id}\" is still defined, or was renamed to something else"), word)
}

fn old_names(value: &Value) -> Read<Table> {
    fitted("renamed_from", &Schema::List(Schema::Text.into()), value)
}
