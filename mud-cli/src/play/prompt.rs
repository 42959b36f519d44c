//! Keeps the prompt up to date while a line is being typed, since a fight goes on meanwhile.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use rustyline::highlight::Highlighter;
use textwrap::core::display_width;

/// The line editor takes a prompt once for each line, but asks its helper how to draw it after all that is printed.
#[derive(Clone, Default)]
pub struct LivePrompt(Arc<Mutex<String>>);

impl LivePrompt {
    pub fn set(&self, prompt: String) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = prompt;
    }

    pub fn get(&self) -> String {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Highlighter for LivePrompt {
    /// The editor has measured the first, so the latest must fit in its place.
    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, first: &'p str, is_ours: bool) -> Cow<'b, str> {
        let latest = self.get();
        match display_width(first).checked_sub(display_width(latest.trim_end())) {
            Some(spare) if is_ours && !(first.contains('\n') || latest.contains('\n')) => {
                format!("{}{:spare$}", latest.trim_end(), "").into()
            }
            _ => first.into(),
        }
    }
}
