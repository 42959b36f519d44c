//! What data must look like: a request's fields, a definition's, or a registry's entries.
//!
//! There is one notation, which `docs/modules.md` describes. A request's fields are required unless their type ends in
//! `?`, and all others are optional unless their name ends in `!`.

mod fit;
mod misfit;
mod types;

pub(crate) use fit::{Context, whole};
pub(crate) use misfit::{Mistake, mistake};
pub use types::ValueType;

use crate::base::{Key, Str, Table, Value, did_you_mean};

/// The type of a field.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Schema {
    /// A string. A client's is treated as typed text is.
    Text,
    /// A whole number, below 2^53 either way.
    Integer,
    /// Any finite number.
    Number,
    /// True or false.
    Boolean,
    /// The number of an entity that exists, which the handler gets as that entity.
    Entity,
    /// Anything but nil.
    Any,
    /// This, or nothing.
    Optional(Box<Schema>),
    /// An array of these.
    List(Box<Schema>),
    /// An object with these fields. A name that starts with `*` stands for all others, and its rest is their keys' type.
    Fields(Vec<(Str, Schema)>),
    /// Any other word of the notation, such as `count` or `=red`.
    Word(Str),
    /// The first of these that fits.
    Either(Vec<Schema>),
    /// These fields, where a value that is alone or first is the field of this name.
    Short(Str, Box<Schema>),
}

const NAMED: [(&str, Schema); 6] = [
    ("text", Schema::Text),
    ("integer", Schema::Integer),
    ("number", Schema::Number),
    ("boolean", Schema::Boolean),
    ("entity", Schema::Entity),
    ("any", Schema::Any),
];

/// Reads `"integer"`, `"text?"` or `"boolean|delay"`.
impl From<&str> for Schema {
    fn from(words: &str) -> Self {
        match words.strip_suffix('?').filter(|_| !words.contains('=')) {
            _ if words.starts_with('!') => Self::Word(words.into()),
            Some(words) => Self::from(words).optional(),
            None if words.contains('|') => Self::Either(words.split('|').map(Self::from).collect()),
            None => NAMED
                .into_iter()
                .find(|&(name, _)| name == words)
                .map_or(Self::Word(words.into()), |(_, named)| named),
        }
    }
}

/// Reads a request's fields, such as `{ x = "number", path = { "text" } }`.
impl TryFrom<&Value> for Schema {
    type Error = String;

    fn try_from(written: &Value) -> Result<Self, String> {
        let schema = Self::read(written, true)?;
        let Some(word) = schema.unknown_word() else { return Ok(schema) };
        let names = NAMED.map(|(name, _)| name);
        Err(format!("a field's type is {}, not \"{word}\"{}", names.join(", "), did_you_mean(word, names)))
    }
}

impl Schema {
    /// Lets the field be null or left out.
    pub fn optional(self) -> Self {
        Self::Optional(Box::new(self))
    }

    pub(crate) fn optional_fields<const N: usize>(fields: [(&str, &str); N]) -> Self {
        Self::Fields(fields.map(|(name, takes)| (name.into(), Self::from(takes).optional())).into())
    }

    /// Reads what a library or a world says of its data. A mistake in that is reported where it is used.
    pub(crate) fn of_shape(written: &Value) -> Self {
        Self::read(written, false)
            .unwrap_or_else(|why| Self::Word(ecow::eco_format!("!has a wrong shape: {why}")))
    }

    fn read(written: &Value, are_required: bool) -> Result<Self, String> {
        match written {
            Value::Text(words) => Ok(words.as_str().into()),
            Value::Table(list) if list.is_list() && list.len() == 1 => {
                Ok(Self::List(Box::new(Self::read(list.get(&Key::Int(1)), are_required)?)))
            }
            Value::Table(table) => Self::read_fields(table, are_required),
            other => Err(format!("a field's type is a word such as \"integer\", or a table, not {other}")),
        }
    }

    fn read_fields(table: &Table, are_required: bool) -> Result<Self, String> {
        let (mut fields, mut first, mut plain) = (Vec::new(), None, None);
        for (key, value) in table.iter() {
            match (key, value) {
                (Key::Int(1), Value::Text(name)) => first = Some(name.clone()),
                (Key::Text(name), _) if name == "|" => plain = Some(Self::read(value, are_required)?),
                (Key::Text(name), _) => {
                    let schema = Self::read(value, are_required)?;
                    let is_required = are_required || name.ends_with('!');
                    let schema = if is_required { schema } else { schema.optional() };
                    fields.push((name.trim_end_matches('!').into(), schema));
                }
                _ => return Err("a list has one type, as in { \"integer\" }, and fields have names".into()),
            }
        }
        let schema = match first {
            Some(first) => Self::Short(first, Box::new(Self::Fields(fields))),
            None => Self::Fields(fields),
        };
        Ok(match plain {
            Some(plain) => Self::Either(vec![plain, schema]),
            None => schema,
        })
    }

    /// A word in it that no client could satisfy, or that means nothing without a world's ids and registries.
    fn unknown_word(&self) -> Option<&str> {
        match self {
            Self::Word(word) if word == "function" => Some(word),
            Self::Word(word) if !word.starts_with('=') && types::named(word).is_none() => Some(word),
            Self::Optional(inner) | Self::List(inner) | Self::Short(_, inner) => inner.unknown_word(),
            Self::Fields(fields) => fields.iter().find_map(|(_, schema)| schema.unknown_word()),
            Self::Either(all) => all.iter().find_map(Self::unknown_word),
            _ => None,
        }
    }
}
