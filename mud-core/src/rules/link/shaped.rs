//! Fits properties and registries' entries to the shapes that libraries have declared.

use super::Linker;
use crate::rules::shape::{Entry, Fitter};
use crate::rules::{DefId, Problem};
use crate::{Str, Table, Value};

impl Linker<'_> {
    /// This waits until every definition has been read, since only then is it known which are templates.
    pub(super) fn fit_properties(&mut self) {
        for (id, area, field, value, origin) in std::mem::take(&mut self.shaped) {
            let fitted =
                self.fitter(area.as_deref(), &value).fit(&field, &self.shapes.fields[&field], &value);
            let def = &mut self.defs[DefId::index(id)];
            match fitted {
                Ok(value) => drop(def.props.put(&field, &[], Some(value))),
                Err((why, word)) => {
                    let message = format!("{} \"{}\": {why}", def.kind.word(), def.id);
                    self.problems.push(Problem::new(message, Some(origin)).about(&word));
                }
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

    fn fit_entry(&mut self, entry: &Entry, shape: &Value) -> Option<Value> {
        let Entry { registry, id, area, value, origin } = entry;
        let fitted = self.fitter(area.as_deref(), value).fit(id, shape, value);
        let problem = |(why, word): (_, Str)| {
            Problem::new(format!("{registry} \"{id}\": {why}"), Some(origin.clone())).about(&word)
        };
        fitted.map_err(|wrong| self.problems.push(problem(wrong))).ok()
    }

    fn fitter<'a>(&'a self, area: Option<&'a str>, root: &'a Value) -> Fitter<'a> {
        Fitter { shapes: self.shapes, defs: &self.defs, ids: &self.ids, area, root }
    }
}
