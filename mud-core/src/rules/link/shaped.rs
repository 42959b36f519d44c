//! Fits properties and registries' entries to the shapes that libraries have declared.

use super::Linker;
use crate::base::{Key, Str, Table, Value};
use crate::rules::registries::{Entry, Shapes, no_such};
use crate::rules::schema::Context;
use crate::rules::{Kind, Mistake, Schema, find_in};

impl Linker<'_> {
    /// This waits until every definition has been read, since only then is it known which are templates.
    pub(super) fn fit_properties(&mut self) {
        for (id, area, field, value, origin) in std::mem::take(&mut self.shaped) {
            let fitted = self.fit(area.as_deref(), &field, &self.shapes.fields[&field], &value);
            let def = &mut self.rules[id];
            match fitted {
                Ok(value) => drop(def.props.put(&field, &[], Some(value))),
                Err(Mistake(why, word)) => self.problems.push(def.problem(why).at(origin).about(&word)),
            }
            if self.problems.len() > super::MAX_PROBLEMS {
                return;
            }
        }
    }

    /// Returns each registry's entries by id.
    pub(super) fn fit_entries(&mut self) -> Vec<(Str, Table)> {
        let shapes = self.shapes;
        shapes.loose.iter().for_each(|(entry, shape)| drop(self.fit_entry(entry, shape)));
        let registry = |(word, shape): (&Str, _)| {
            let entries = shapes.entries.values().filter(|entry| entry.registry == *word);
            let fitted = entries.filter_map(|entry| Some((entry.id.clone(), self.fit_entry(entry, shape)?)));
            (word.clone(), fitted.collect())
        };
        shapes.registries.iter().map(registry).collect()
    }

    fn fit_entry(&mut self, entry: &Entry, shape: &Schema) -> Option<Value> {
        let Entry { registry, id, area, value, origin } = entry;
        let fitted = self.fit(area.as_deref(), id, shape, value);
        let report =
            |Mistake(why, word)| self.problems.add(format!("{registry} \"{id}\": {why}"), origin, &word);
        fitted.map_err(report).ok()
    }

    /// The value with full ids, delays in seconds, and short forms written out.
    fn fit(&self, area: Option<&str>, name: &str, shape: &Schema, root: &Value) -> Result<Value, Mistake> {
        let mut value = root.clone();
        shape
            .fit(&mut value, &Written { linker: self, area, root })
            .map_err(|misfit| misfit.for_author(name))?;
        Ok(value)
    }
}

/// A value in a world's files.
struct Written<'a> {
    linker: &'a Linker<'a>,
    area: Option<&'a str>,
    /// The whole value, whose keys the word `key` stands for.
    root: &'a Value,
}

impl Context for Written<'_> {
    fn fits(&self, word: &str, value: &mut Value) -> Result<bool, String> {
        let (Value::Text(id), shapes) = (&*value, self.linker.shapes) else { return Ok(false) };
        match word {
            "id" | "template" | "unique" | "room" => *value = self.full_id(word, id)?.into(),
            "key" if self.root.at(&[id.clone().into()]).is_nil() => {
                let keys = self.root.as_table().into_iter().flat_map(Table::iter);
                return Err(no_such("part", id, keys.filter_map(|(key, _)| Key::as_str(key))));
            }
            _ if word == "key" || shapes.entries.contains_key(&(word.into(), id.clone())) => {}
            _ if shapes.registries.contains_key(word) => {
                let ids = shapes.entries.keys().filter(|(registry, _)| registry == word);
                return Err(no_such(word, id, ids.map(|(_, id)| id.as_str())));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn shapes(&self) -> Option<&Shapes> {
        Some(self.linker.shapes)
    }
}

impl Written<'_> {
    fn full_id(&self, word: &str, id: &str) -> Result<Str, String> {
        let def = &self.linker.rules[find_in(&self.linker.rules.ids, id, self.area)?];
        match word {
            "template" if def.unique || !def.kind.is_movable() => {
                Err(format!("\"{id}\" cannot be made; only an item, container or npc without `at` can"))
            }
            "unique" if !def.unique => Err(format!("\"{id}\" is a template, so there is no single one")),
            "room" if !def.unique || def.kind != Kind::Room => Err(format!("\"{id}\" is not a room")),
            _ => Ok(def.id.clone()),
        }
    }
}
