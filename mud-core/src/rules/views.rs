//! The views that a world and its modules declare.

use std::collections::BTreeMap;

use super::{Problem, no_such};
use crate::base::{Fault, Function, Origin, Str};

struct View {
    /// It is called with the viewer, and then whatever the view is asked about.
    function: Function,
    /// `None` for a standard one or a module's, which a world may replace.
    origin: Option<Origin>,
}

#[derive(Default)]
pub(crate) struct Views(BTreeMap<Str, View>);

impl Views {
    pub fn add(&mut self, name: &str, function: Function, origin: Option<Origin>) -> Result<(), Problem> {
        match self.0.get(name).and_then(|old| old.origin.as_ref()) {
            Some(_) if origin.is_none() => Ok(()),
            Some(old) => {
                Err(Problem::new(format!("view \"{name}\": it is already declared at {old}"), origin))
            }
            None => {
                self.0.insert(name.into(), View { function, origin });
                Ok(())
            }
        }
    }

    pub fn lookup(&self, name: &str) -> Result<&Function, Fault> {
        self.0
            .get(name)
            .map(|view| &view.function)
            .ok_or_else(|| Fault::new(no_such("view", name, self.names())))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.keys().map(Str::as_str)
    }
}
