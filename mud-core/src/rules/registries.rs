//! What libraries say their data must look like, and the entries that worlds declare for them.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::ValueType;
use super::schema::Schema;
use crate::base::{Origin, Str, Value, did_you_mean};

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
pub(crate) struct Shapes {
    pub fields: HashMap<Str, Schema>,
    pub registries: BTreeMap<Str, Schema>,
    pub entries: BTreeMap<(Str, Str), Entry>,
    /// Each has an area's name for its id, and what that was renamed from for its value.
    pub renamed_areas: Vec<Entry>,
    /// Other values to check, each with its shape.
    pub loose: Vec<(Entry, Schema)>,
    pub types: Vec<ValueType>,
}

pub(crate) fn no_such<'a>(sort: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    format!("there is no {sort} \"{name}\"{}", did_you_mean(name, known))
}
