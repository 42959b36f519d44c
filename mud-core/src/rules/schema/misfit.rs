//! Where a value departs from its schema, and how that is told.

use crate::base::{Key, Str, Value};

/// What is wrong in a world's files, and the word to point at.
pub(crate) struct Mistake(pub String, pub Str);

/// An error that points at `word`.
pub(crate) fn mistake<T>(why: impl Into<String>, word: &str) -> Result<T, Mistake> {
    Err(Mistake(why.into(), word.into()))
}

pub(crate) struct Misfit {
    /// From the inside out.
    path: Vec<Key>,
    why: Why,
}

pub(super) enum Why {
    Missing,
    /// What was wanted, and the value.
    OtherType(String, Value),
    /// It is of the right type; what is wrong with it, and the value.
    Wrong(String, Value),
    /// The schema takes nothing, for this reason.
    Refused(String),
    /// A field that is not listed, and a guess at what was meant.
    Unknown(String, String),
    /// A value in a table of fields that has no name.
    Unnamed(Value),
}

impl From<Why> for Misfit {
    fn from(why: Why) -> Self {
        Self { path: Vec::new(), why }
    }
}

impl Misfit {
    pub(super) fn within(mut self, key: &Key) -> Self {
        self.path.push(key.clone());
        self
    }

    pub(super) fn is_of_another_type(&self) -> bool {
        self.path.is_empty() && matches!(self.why, Why::OtherType(..))
    }

    /// For an author, who has called the whole value `root`.
    pub fn for_author(&self, root: &str) -> Mistake {
        let mut names = self.path.iter().filter_map(Key::as_str);
        let name = names.next().unwrap_or(root);
        let (message, word) = match &self.why {
            Why::Missing => {
                let outer = names.next().unwrap_or(root);
                (format!("`{outer}` needs `{name}`"), outer)
            }
            Why::OtherType(wanted, value) => (format!("`{name}` must be {wanted}, not {value}"), name),
            // An id is easy to find in the source, and a sentence is not.
            Why::Wrong(why, Value::Text(id)) if !id.is_empty() && !id.contains(' ') => (why.clone(), &**id),
            Why::Wrong(why, _) => (why.clone(), name),
            Why::Refused(why) => (format!("`{name}` {why}"), name),
            Why::Unknown(field, hint) => (format!("`{name}` has no `{field}`{hint}"), field.as_str()),
            Why::Unnamed(value) => (format!("in `{name}`, {value} is not the value of any field"), name),
        };
        Mistake(message, word.into())
    }

    /// For a client's author, with a path such as `moves[2].x`.
    pub fn for_client(&self) -> String {
        let step = |key: &Key| match key {
            Key::Int(index) => format!("[{}]", index - 1),
            _ => format!(".{}", key.as_str().unwrap_or_default()),
        };
        let path: String = self.path.iter().rev().map(step).collect();
        let path = path.strip_prefix('.').unwrap_or("the message");
        match &self.why {
            Why::Missing => format!("{path} is missing"),
            Why::OtherType(wanted, Value::Table(_) | Value::Float(_)) => format!("{path} must be {wanted}"),
            Why::OtherType(wanted, value) => format!("{path} must be {wanted}, not {value}"),
            Why::Wrong(why, _) | Why::Refused(why) => format!("{path}: {why}"),
            Why::Unknown(field, hint) => format!("{path} has no field \"{field}\"{hint}"),
            Why::Unnamed(_) => format!("{path} must be an object"),
        }
    }
}
