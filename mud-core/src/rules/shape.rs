//! What a library says its data must look like, so that a world's mistakes are found when it loads.
//!
//! A shape is itself a value. `docs/modules.md` has the notation.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Def, DefId, Kind, Origin, find_in};
use crate::text::did_you_mean;
use crate::{Key, Str, Table, Value};

/// Sums of very many such numbers are still exact in Lua.
const MAX_WHOLE: i64 = 1_000_000_000_000;
const MAX_DICE: u32 = 1000;

/// One of a registry's entries as its author declares it: `quest "lamp" { ... }`, or `[quest.lamp]` in TOML.
#[derive(Debug, Clone)]
pub struct Entry {
    /// The registry's word.
    pub registry: Str,
    /// Unlike a definition's, it is the same in every area.
    pub id: Str,
    /// Where the ids that it mentions are looked up first.
    pub area: Option<Str>,
    /// Its data.
    pub value: Value,
    /// Where it is written.
    pub origin: Origin,
}

#[derive(Default)]
pub(super) struct Shapes {
    pub fields: HashMap<Str, Value>,
    pub registries: BTreeMap<Str, Value>,
    pub entries: BTreeMap<(Str, Str), Entry>,
    /// Each has an area's name for its id, and what that was renamed from for its value.
    pub renamed_areas: Vec<Entry>,
    /// Other values to check, each with its shape.
    pub loose: Vec<(Entry, Value)>,
}

/// What is wrong, and the word to point at.
type Wrong = (String, Str);

pub(super) struct Fitter<'a> {
    pub shapes: &'a Shapes,
    pub defs: &'a [Def],
    pub ids: &'a HashMap<Str, DefId>,
    pub area: Option<&'a str>,
    /// The whole value, whose keys the word `key` stands for.
    pub root: &'a Value,
}

impl Fitter<'_> {
    /// The value with full ids, delays in seconds, and short forms written out.
    pub fn fit(&self, name: &str, shape: &Value, value: &Value) -> Result<Value, Wrong> {
        match shape {
            Value::Text(words) => self.fit_words(name, words, value),
            Value::Table(list) if list.len() == 1 && list.next(Some(&Key::Int(1))).is_none() => {
                self.fit_list(name, list.get(&Key::Int(1)), value)
            }
            Value::Table(record) => self.fit_record(name, record, value),
            other => Err((format!("the shape of `{name}` is {other}, and not text or a table"), name.into())),
        }
    }

    fn fit_list(&self, name: &str, shape: &Value, value: &Value) -> Result<Value, Wrong> {
        let entries: Result<Vec<_>, _> = match value.as_table() {
            Some(list) if list.iter().count() == list.len() => {
                list.values().map(|entry| self.fit(name, shape, entry)).collect()
            }
            _ => self.fit(name, shape, value).map(|only| vec![only]),
        };
        entries.map(|entries| Table::list(entries).into())
    }

    fn fit_record(&self, name: &str, record: &Table, value: &Value) -> Result<Value, Wrong> {
        if let Some(plain) = record.field("|").as_str().and_then(|word| self.fit_word(word, value).ok()?) {
            return Ok(plain);
        }
        let first = record.get(&Key::Int(1)).as_str();
        let given = match (value, first) {
            (Value::Table(given), _) => given.clone(),
            (_, Some(_)) => Table::list([value.clone()]),
            _ => return Err((format!("`{name}` must be a table of fields, not {value}"), name.into())),
        };
        let names =
            || record.iter().filter_map(|(key, _)| if let Key::Text(key) = key { Some(key) } else { None });
        let mut fitted = Table::new();
        for (key, value) in given.iter() {
            let field = match (key, first) {
                (Key::Text(field), _) => field.as_str(),
                (Key::Int(1), Some(first)) => first,
                _ => {
                    return Err((format!("in `{name}`, {value} is not the value of any field"), name.into()));
                }
            };
            let known = names().find(|known| known.trim_end_matches('!') == field);
            let Some(known) = known.or_else(|| names().find(|known| known.starts_with('*'))) else {
                let hint = did_you_mean(field, names().map(|known| known.trim_end_matches('!')));
                return Err((format!("`{name}` has no `{field}`{hint}"), field.into()));
            };
            let key = match known.strip_prefix('*').filter(|words| !words.is_empty()) {
                Some(words) => self.fit_words(name, words, &field.into())?,
                None => field.into(),
            };
            fitted.insert(key.as_str().unwrap_or(field), self.fit(field, record.field(known), value)?);
        }
        match names().filter_map(|known| known.strip_suffix('!')).find(|known| fitted.field(known).is_nil()) {
            Some(missing) => Err((format!("`{name}` needs `{missing}`"), name.into())),
            None => Ok(fitted.into()),
        }
    }

    fn fit_words(&self, name: &str, words: &str, value: &Value) -> Result<Value, Wrong> {
        if let Some(why) = words.strip_prefix('!') {
            return Err((format!("`{name}` {why}"), name.into()));
        }
        if let Some(shape) = words.strip_prefix('@').and_then(|field| self.shapes.fields.get(field)) {
            return self.fit(name, shape, value);
        }
        for word in words.split('|') {
            let wrong = |why| (why, value.as_str().unwrap_or(name).into());
            if let Some(fitted) = self.fit_word(word, value).map_err(wrong)? {
                return Ok(fitted);
            }
        }
        let wanted: Vec<_> = words.split('|').map(describe).collect();
        Err((format!("`{name}` must be {}, not {value}", wanted.join(" or ")), name.into()))
    }

    /// `None` if the value is of another sort, and an error if it is of this sort but wrong.
    fn fit_word(&self, word: &str, value: &Value) -> Result<Option<Value>, String> {
        let fits = match (word, value) {
            ("any", _)
            | ("boolean", Value::Bool(_))
            | ("text", Value::Text(_))
            | ("function", Value::Function(_))
            | ("whole" | "dice", Value::Int(0..=MAX_WHOLE))
            | ("count", Value::Int(1..=MAX_WHOLE)) => true,
            ("number", _) => value.as_float().is_some_and(f64::is_finite),
            ("factor", _) => value.as_float().is_some_and(|factor| factor.is_finite() && factor >= 0.0),
            ("hour", _) => value.as_float().is_some_and(|hour| (0.0..=24.0).contains(&hour)),
            ("dice", Value::Text(dice)) => is_dice(dice),
            ("delay", _) => return Ok(value.to_duration().ok().map(Value::from)),
            ("message", Value::Text(template)) => crate::text::check_syntax(template).map(|()| true)?,
            ("id" | "template" | "unique" | "room", Value::Text(id)) => {
                return self.fit_id(word, id).map(Some);
            }
            ("key", Value::Text(key)) if !self.root.at(&[key.clone().into()]).is_nil() => true,
            ("key", Value::Text(key)) => {
                let keys = self.root.as_table().into_iter().flat_map(Table::iter);
                let keys =
                    keys.filter_map(|(key, _)| if let Key::Text(key) = key { Some(key) } else { None });
                return Err(no_such("part", key, keys.map(Str::as_str)));
            }
            (_, Value::Text(id)) if self.shapes.entries.contains_key(&(word.into(), id.clone())) => true,
            (_, Value::Text(id)) if self.shapes.registries.contains_key(word) => {
                let ids = self.shapes.entries.keys().filter(|(registry, _)| registry == word);
                return Err(no_such(word, id, ids.map(|(_, id)| id.as_str())));
            }
            _ => word.strip_prefix('=').is_some_and(|literal| value.as_str() == Some(literal)),
        };
        Ok(fits.then(|| value.clone()))
    }

    fn fit_id(&self, word: &str, id: &str) -> Result<Value, String> {
        let def = &self.defs[find_in(self.ids, id, self.area)?.index()];
        match word {
            "template" if def.unique || !matches!(def.kind, Kind::Item | Kind::Container | Kind::Npc) => {
                Err(format!("\"{id}\" cannot be made; only an item, container or npc without `at` can"))
            }
            "unique" if !def.unique => Err(format!("\"{id}\" is a template, so there is no single one")),
            "room" if !def.unique || def.kind != Kind::Room => Err(format!("\"{id}\" is not a room")),
            _ => Ok(def.id.clone().into()),
        }
    }
}

pub(crate) fn no_such<'a>(sort: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    format!("there is no {sort} \"{name}\"{}", did_you_mean(name, known))
}

fn is_dice(text: &str) -> bool {
    let number = |digits: &str| digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+'));
    let (dice, bonus) = text.split_once(['+', '-']).unwrap_or((text, "0"));
    let (count, sides) = dice.split_once('d').unwrap_or_default();
    number(count).is_some_and(|count| count <= MAX_DICE) && number(sides).and(number(bonus)).is_some()
}

fn describe(word: &str) -> String {
    match word {
        "boolean" => "true or false".into(),
        "text" | "message" => "text".into(),
        "function" | "number" => format!("a {word}"),
        "factor" => "a number from 0 up".into(),
        "hour" => "an hour from 0 to 24".into(),
        "whole" => format!("a whole number from 0 to {MAX_WHOLE}"),
        "count" => format!("a whole number from 1 to {MAX_WHOLE}"),
        "dice" => format!("a whole number or up to {MAX_DICE} dice, such as \"2d6+1\""),
        "delay" => "a length of time, such as \"30s\"".into(),
        _ => word.strip_prefix('=').map_or("an id in quotes".into(), |literal| format!("\"{literal}\"")),
    }
}
