//! The ids that definitions and areas used to have.

use super::Linker;
use super::fields::{Read, fitted};
use crate::base::{Str, Table, Value};
use crate::rules::{DefId, Entry, Mistake, Problem, Schema};

impl Linker<'_> {
    /// Lets each id in a renamed area also be written with the area's old name. Returns each old and new prefix.
    pub(super) fn alias_areas(&mut self, areas: &[Entry]) -> Vec<(Str, Str)> {
        let mut prefixes = Vec::new();
        for Entry { id: area, value, origin, .. } in areas {
            let read = old_names(value).and_then(|names| {
                for name in names.values().filter_map(Value::as_str) {
                    // The top of the world is the area without a name.
                    let old = if name.is_empty() { Str::new() } else { ecow::eco_format!("{name}:") };
                    let new = ecow::eco_format!("{area}:");
                    self.alias_area(&old, &new).map_err(|why| Mistake(why, name.into()))?;
                    prefixes.push((old, new));
                }
                Ok(())
            });
            if let Err(Mistake(why, word)) = read {
                self.problems
                    .push(Problem::new(format!("area \"{area}\": {why}"), Some(origin.clone())).about(&word));
            }
        }
        prefixes
    }

    fn alias_area(&mut self, old: &str, new: &str) -> Result<(), String> {
        let old_id = |(def, id)| Some((ecow::eco_format!("{old}{}", str::strip_prefix(id, new)?), def));
        let aliases: Vec<_> =
            DefId::all().zip(self.rules.defs.iter().map(|def| def.id.as_str())).filter_map(old_id).collect();
        if aliases.is_empty() {
            return Err("no folder of this name defines anything".into());
        }
        match aliases.iter().find(|(id, _)| self.rules.ids.contains_key(id)) {
            Some((id, _)) => Err(still_in_use(id)),
            None => {
                self.rules.ids.extend(aliases);
                Ok(())
            }
        }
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
                return Err(Mistake(still_in_use(&old), written.into()));
            }
        }
        Ok(())
    }

    /// Adds the areas' renames to those of single definitions, which may have been made under either name of the area.
    pub(super) fn gather_renames(&mut self, prefixes: &[(Str, Str)]) {
        for (old, new) in prefixes {
            let earlier = |(id, &def): (&Str, &DefId)| {
                Some((ecow::eco_format!("{old}{}", id.strip_prefix(&**new)?), def))
            };
            let all: Vec<_> = self.rules.ids.iter().chain(&self.rules.renamed).filter_map(earlier).collect();
            for (id, def) in all {
                if self.rules.ids.get(&id).is_none_or(|&known| known == def) {
                    self.rules.renamed.entry(id).or_insert(def);
                }
            }
        }
    }
}

fn still_in_use(id: &str) -> String {
    format!("\"{id}\" is still defined, or was renamed to something else")
}

fn old_names(value: &Value) -> Read<Table> {
    fitted("renamed_from", &Schema::List(Schema::Text.into()), value)
}
