//! Checks that nothing is lost between a component and its value, in either direction.

use std::mem::discriminant;

use super::de::{read, read_any_way};
use super::digest::digest;
use super::marks::{PAIRS, is_mark, mark};
use super::{Form, Key, MAX_NESTING, Table, Value};
use crate::base::{Component, Fault, did_you_mean};

/// The simplest form from which the component can be read back as it is.
pub(crate) fn form_of<T: Component>(component: &Option<T>) -> Result<Form, Fault> {
    let check = |form: Form| {
        let value = form.write(component)?;
        if is_deeper(&value, MAX_NESTING) {
            return Err(Fault::new(format!("it nests more than {MAX_NESTING} deep")));
        }
        let back = read(&value).map_err(|why| Fault::new(format!("it could not be read back: {why}")))?;
        match are_same(component, &back)? {
            true => Ok(form),
            false => Err(Fault::new("it would be read back as another value")),
        }
    };
    check(Form::Plain).or_else(|_| check(Form::Marked))
}

/// Reads a component. At and under `written`, a field that the type would pass over is a mistake.
pub(crate) fn read_all<T: Component>(value: &Value, written: &[Key]) -> Result<Option<T>, Fault> {
    let (component, value) = read_any_way::<Option<T>>(value)?;
    let kept = Form::Marked.write(&component)?;
    let mut unkept = Vec::new();
    find_unkept(value.at(written), &kept, &mut written.to_vec(), &mut unkept);
    // An alias is not written back, and nor is a field that is skipped while it has its default. But unlike an
    // unknown field, they do not take nonsense.
    let is_unknown = |path: &&Vec<Key>| {
        let nonsense = value.clone().with(path, mark(PAIRS, Table::list([0.5, 0.5])));
        read(&nonsense).and_then(|other| are_same(&component, &other)).unwrap_or(false)
    };
    let Some((Key::Text(name), outer)) = unkept.iter().find(is_unknown).and_then(|path| path.split_last())
    else {
        return Ok(component);
    };
    let fields = kept.at(outer).as_table().into_iter().flat_map(|table| table.own().keys());
    let hint = did_you_mean(name, fields.filter(|key| !is_mark(key)).filter_map(Key::as_str));
    Err(Fault::new(format!("it has no field `{name}`{hint}")))
}

/// Lists the paths of fields that `kept` lacks, one for each name at each depth. `given` is what is at `path`.
fn find_unkept(given: &Value, kept: &Value, path: &mut Vec<Key>, found: &mut Vec<Vec<Key>>) {
    /// Each is checked by reading the whole component again.
    const MOST: usize = 64;
    if let Some((key @ Key::Text(_), outer)) = path.split_last()
        && kept.at(outer).as_table().is_some_and(|table| table.own().get(key).is_none())
    {
        let is_alike = |other: &Vec<Key>| other.len() == path.len() && other.last() == Some(key);
        if !is_mark(key) && found.len() < MOST && !found.iter().any(is_alike) {
            found.push(path.clone());
        }
        return;
    }
    for (key, inner) in given.as_table().into_iter().flat_map(Table::iter) {
        path.push(key.clone());
        find_unkept(inner, kept, path, found);
        path.pop();
    }
}

fn are_same<T: Component>(one: &Option<T>, other: &Option<T>) -> Result<bool, Fault> {
    // Serde is not told which variant an untagged enum is.
    Ok(one.as_ref().map(discriminant) == other.as_ref().map(discriminant) && digest(one)? == digest(other)?)
}

fn is_deeper(value: &Value, levels: usize) -> bool {
    value
        .as_table()
        .is_some_and(|table| levels == 0 || table.values().any(|inner| is_deeper(inner, levels - 1)))
}
