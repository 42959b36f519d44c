//! Checks a value against a schema, and writes out its short forms.

use super::misfit::{Misfit, Why};
use super::{Schema, ValueType, types};
use crate::base::{Key, Str, Table, Value, did_you_mean, verbatim};
use crate::rules::registries::Shapes;

/// Beyond this, a script's numbers are not exact.
const LARGEST: u64 = (1 << 53) - 1;

/// Where a value comes from, and what the words mean that need more than the value.
pub(crate) trait Context {
    /// A client's text is made inert, and its lists must be lists.
    const IS_CLIENT: bool = false;

    /// Like [`ValueType::fits`], for `entity`, ids and registries.
    fn fits(&self, _word: &str, _value: &mut Value) -> Result<bool, String> {
        Ok(false)
    }

    /// Where `@property`, and the words that libraries have added, are looked up.
    fn shapes(&self) -> Option<&Shapes> {
        None
    }
}

/// For a schema that has no such words.
impl Context for () {}

impl Schema {
    pub(crate) fn fit<C: Context>(&self, value: &mut Value, context: &C) -> Result<(), Misfit> {
        let fits = match (self, &mut *value) {
            (Self::Optional(_), Value::Nil) => true,
            (Self::Optional(schema), _) => return schema.fit(value, context),
            (_, Value::Nil) if C::IS_CLIENT => return Err(Why::Missing.into()),
            (Self::Any, _) | (Self::Text, Value::Text(_)) | (Self::Boolean, Value::Bool(_)) => true,
            (Self::Number, _) => value.as_float().is_some_and(f64::is_finite),
            (Self::Integer, _) => whole(value).map(|number| *value = number.into()).is_some(),
            (Self::Entity, _) => return self.fit_word("entity", value, context),
            (Self::Word(word), _) => return self.fit_word(word, value, context),
            (Self::List(schema), Value::Table(list)) if list.is_list() => {
                let mut keys = (1..=list.len() as i64).map(Key::Int);
                return keys.try_for_each(|key| schema.fit_entry(list, &key, context));
            }
            (Self::List(_), _) if !C::IS_CLIENT => {
                *value = Table::list([value.clone()]).into();
                return self.fit(value, context);
            }
            (Self::Fields(fields), Value::Table(given))
                if !C::IS_CLIENT || given.own().keys().all(|key| key.as_str().is_some()) =>
            {
                return fit_fields(fields, given, context);
            }
            (Self::Short(first, fields), _) => {
                let mut table = value.as_table().cloned().unwrap_or_else(|| Table::list([value.clone()]));
                if let Some(alone) = table.put(&Key::Int(1), None).filter(|_| table.field(first).is_nil()) {
                    table.insert(first.clone(), alone);
                }
                *value = table.into();
                return fields.fit(value, context);
            }
            (Self::Either(all), _) => {
                let mut tries = all.iter().map(|schema| schema.fit(value, context));
                let outcome = tries.find(|tried| !tried.as_ref().is_err_and(Misfit::is_of_another_type));
                return outcome.unwrap_or_else(|| self.judge(false, value, context));
            }
            _ => false,
        };
        self.judge(fits, value, context)
    }

    fn fit_word<C: Context>(&self, word: &str, value: &mut Value, context: &C) -> Result<(), Misfit> {
        let fits = match (word.split_at_checked(1), type_named(word, context)) {
            (Some(("!", why)), _) => return Err(Why::Refused(why.into()).into()),
            (Some(("@", property)), _)
                if let Some(schema) = context.shapes().and_then(|all| all.fields.get(property)) =>
            {
                return schema.fit(value, context);
            }
            (Some(("=", literal)), _) => Ok(value.as_str() == Some(literal)),
            (_, Some(known)) => (known.fits)(value),
            _ => context.fits(word, value),
        };
        self.judge(fits.map_err(|why| Why::Wrong(why, value.clone()))?, value, context)
    }

    #[inline]
    fn judge<C: Context>(&self, fits: bool, value: &mut Value, context: &C) -> Result<(), Misfit> {
        if !fits {
            return Err(Why::OtherType(self.wanted(context), value.clone()).into());
        }
        if C::IS_CLIENT && matches!(value, Value::Text(_) | Value::Table(_)) {
            *value = value.map_text(&|text| verbatim(text).as_ref().into());
        }
        Ok(())
    }

    fn fit_entry(&self, table: &mut Table, key: &Key, context: &impl Context) -> Result<(), Misfit> {
        let fitted = match table.own_mut(key) {
            Some(value) => self.fit(value, context),
            None if matches!(self, Self::Optional(_)) => Ok(()),
            None => Err(Why::Missing.into()),
        };
        fitted.map_err(|misfit| misfit.within(key))
    }

    /// In JSON's words for a client, and otherwise in Lua's.
    fn wanted<C: Context>(&self, context: &C) -> String {
        let [lua, json] = match self {
            Self::Text => ["text", "a string"],
            Self::Integer => ["a whole number below 2^53"; 2],
            Self::Number => ["a number"; 2],
            Self::Boolean => ["true or false"; 2],
            Self::Entity => ["an id in quotes", "the id of something that exists"],
            Self::List(_) => ["a list", "an array without nulls"],
            Self::Word(word) if let Some(literal) = word.strip_prefix('=') => {
                return format!("\"{literal}\"");
            }
            Self::Word(word) => {
                [type_named(word, context).map_or("an id in quotes", |known| known.wanted); 2]
            }
            Self::Either(all) => {
                return Vec::from_iter(all.iter().map(|one| one.wanted(context))).join(" or ");
            }
            _ => ["a table of fields", "an object"],
        };
        if C::IS_CLIENT { json } else { lua }.into()
    }
}

fn fit_fields(fields: &[(Str, Schema)], given: &mut Table, context: &impl Context) -> Result<(), Misfit> {
    let listed = || fields.iter().filter(|(name, _)| !name.starts_with('*'));
    let is_unlisted = |key: &&Key| !listed().any(|(name, _)| key.as_str() == Some(name));
    let unlisted: Vec<_> = given.own().keys().filter(is_unlisted).cloned().collect();
    for key in unlisted {
        let Some(name) = key.as_str() else { return Err(Why::Unnamed(given.get(&key).clone()).into()) };
        let Some((keys, schema)) = fields.iter().find(|(name, _)| name.starts_with('*')) else {
            let name = format!("{name:.60}");
            let hint = did_you_mean(&name, listed().map(|(name, _)| name.as_str()));
            return Err(Why::Unknown(name, hint).into());
        };
        let mut fitted = Value::from(name);
        Schema::from(if keys == "*" { "text" } else { &keys[1..] }).fit(&mut fitted, context)?;
        schema.fit_entry(given, &key, context)?;
        // An id gains its area, and a client's key is made inert.
        if let Some(full) = fitted.as_str().filter(|&full| full != name) {
            let value = given.put(&key, None);
            given.put(&full.into(), value);
        }
    }
    listed().try_for_each(|(name, schema)| schema.fit_entry(given, &name.clone().into(), context))
}

fn type_named<'a>(word: &str, context: &'a impl Context) -> Option<&'a ValueType> {
    types::named(word).or_else(|| context.shapes()?.types.iter().find(|known| known.name == word))
}

pub(crate) fn whole(value: &Value) -> Option<i64> {
    let whole = value.as_float().filter(|number| number.fract() == 0.0)? as i64;
    (whole.unsigned_abs() <= LARGEST).then_some(whole)
}
