//! The fields that the engine gives a meaning to, and what each must look like.

use super::fields::{Mistake, Read, expected, named, words};
use crate::{Allow, Flag, Value};

const TEXTS: [&str; 6] = ["name", "plural", "article", "counter", "pronouns", "prompt"];
const FLAGS: [&str; 18] = [
    "fixed",
    "scenery",
    "hidden",
    "open",
    "locked",
    "openable",
    "transparent",
    "supporter",
    "enterable",
    "dark",
    "switchable",
    "active",
    "worn",
    "wielded",
    "keep",
    "outfit_guests",
    "proper",
    "many",
];
const NUMBERS: [&str; 3] = ["weight", "capacity", "max_weight"];
const LINKS: [&str; 14] = [
    "parent",
    "exits",
    "start",
    "at",
    "stock",
    "between",
    "template",
    "renamed_from",
    "before",
    "instead",
    "after",
    "witness",
    "on",
    "key",
];

const OTHERS: [&str; 7] = ["desc", "here", "aliases", "adjectives", "topics", "details", "allow"];
/// The standard verbs read these by name, so they may be of any type, or a host's components.
const LOOSE: [&str; 11] = [
    "text",
    "light",
    "wearable",
    "wear_limits",
    "wieldable",
    "edible",
    "drinkable",
    "following",
    "score",
    "max_score",
    "sight",
];

/// Whether the engine keeps the field itself, so that it cannot be a component.
pub fn is_standard(field: &str) -> bool {
    field.starts_with('$')
        || Flag::named(field).is_some()
        || [&TEXTS[..], &FLAGS, &LINKS, &OTHERS].concat().contains(&field)
}

pub fn standard_fields() -> Vec<&'static str> {
    [&TEXTS[..], &FLAGS, &NUMBERS, &LINKS, &OTHERS, &LOOSE].concat()
}

/// The standard field, or one of `more`, that this name is probably a slip for.
pub fn misspelt_field<'a>(name: &str, more: &'a [crate::Str]) -> Option<&'a str> {
    let mut known = standard_fields();
    known.extend(more.iter().map(crate::Str::as_str));
    let elsewhere = [
        ("description", "desc"),
        ("location", "at"),
        ("room", "at"),
        ("alias", "aliases"),
        ("keywords", "aliases"),
    ];
    let near = elsewhere.into_iter().find(|&(other, _)| other == name).map(|(_, field)| field);
    // Short words are all near each other.
    let is_slip = |field: &&str| {
        name.len() > 3
            && field.len() > 3
            && strsim::osa_distance(&name.to_lowercase(), field) <= 1 + name.len() / 8
    };
    near.or_else(|| known.iter().copied().find(is_slip)).filter(|_| !known.contains(&name))
}

/// Checks what a builder sets in play, so that it will also load once it is exported.
pub fn check_setting(field: &str, value: &Value) -> Result<(), String> {
    if LINKS.contains(&field)
        || ["room", "holder", "exists", "definition"].contains(&field)
        || !field.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        return Err(format!("`{field}` cannot be set in play"));
    }
    if value.is_nil() { Ok(()) } else { check_property(field, value).map_err(|Mistake(why, _)| why) }
}

pub(super) fn check_property(field: &str, value: &Value) -> Read {
    let mistake = |why| Mistake(why, field.into());
    let is_text = |value: &Value| matches!(value, Value::Text(_) | Value::Function(_));
    match (field, value) {
        _ if field.starts_with('$') => Err(mistake("names that start with $ are the engine's".into())),
        ("allow", _) => Allow::try_from(value).map(drop).map_err(mistake),
        ("pronouns", _) if !matches!(value.as_str(), Some("he" | "she" | "it" | "they")) => {
            expected(field, "\"he\", \"she\", \"it\" or \"they\"", value)
        }
        ("name", Value::Text(name)) if name.trim().is_empty() => expected(field, "a word or more", value),
        ("aliases" | "adjectives", _) => words(field, value).map(drop),
        ("desc" | "here" | "prompt", Value::Text(text)) => {
            crate::text::check(text, &["self", "actor"]).map_err(mistake)
        }
        ("here", Value::Bool(false)) => Ok(()),
        ("desc" | "here", _) if !is_text(value) => expected(field, "text or a function", value),
        ("topics" | "details", _) => {
            let wrong = named(field, value, "{ lamp = \"It is out.\" }")?
                .into_iter()
                .find(|(_, entry)| !is_text(entry));
            wrong.map_or(Ok(()), |(name, entry)| expected(name, "text or a function", entry))
        }
        _ if TEXTS.contains(&field) && value.as_str().is_none() => expected(field, "text", value),
        _ if FLAGS.contains(&field) && !matches!(value, Value::Bool(_)) => {
            expected(field, "true or false", value)
        }
        _ if NUMBERS.contains(&field) && value.as_float().is_none() => expected(field, "a number", value),
        _ => Ok(()),
    }
}
