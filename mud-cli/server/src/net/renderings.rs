//! Renders a broadcast once for all who see it alike.

use foldhash::HashMap;
use mud_core::text::{Look, Text};

/// All that a rendering depends on, beside its text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// For a view, also the window's height.
    Terminal(Look, Option<u16>),
    Frame,
    #[cfg(feature = "web")]
    Web,
}

/// Those of the last text. Its readers come one after another, but for those whom it names.
#[derive(Default)]
pub struct Renderings {
    serial: u64,
    by_form: HashMap<Form, String>,
}

impl Renderings {
    pub fn of(&mut self, text: Text<'_>, form: Form, render: impl FnOnce() -> String) -> &str {
        if std::mem::replace(&mut self.serial, text.serial()) != text.serial() {
            self.by_form.clear();
        }
        self.by_form.entry(form).or_insert_with(render)
    }
}
