//! What a request's fields must be.

use crate::text::{did_you_mean, verbatim};
use crate::{Entity, Key, Str, Table, Value, World};

/// Beyond this, a script's numbers are not exact.
const LARGEST: u64 = (1 << 53) - 1;

/// The type of a field.
#[derive(Debug, Clone, PartialEq)]
pub enum Schema {
    /// A string, which is treated as typed text is.
    Text,
    /// A whole number, below 2^53 either way.
    Integer,
    /// Any number.
    Number,
    /// True or false.
    Boolean,
    /// The number of an entity that exists, which the handler gets as that entity.
    Entity,
    /// Whatever JSON can say.
    Any,
    /// This, or nothing.
    Optional(Box<Schema>),
    /// An array of these.
    List(Box<Schema>),
    /// An object with these fields, and no others.
    Fields(Vec<(Str, Schema)>),
}

const NAMED: [(&str, Schema); 6] = [
    ("text", Schema::Text),
    ("integer", Schema::Integer),
    ("number", Schema::Number),
    ("boolean", Schema::Boolean),
    ("entity", Schema::Entity),
    ("any", Schema::Any),
];

/// Reads `"integer"`, `"text?"`, `{ "number" }` or `{ x = "number" }`.
impl TryFrom<&Value> for Schema {
    type Error = String;

    fn try_from(written: &Value) -> Result<Self, String> {
        let field = |(key, value): (&Key, &Value)| match key {
            Key::Text(name) => Ok((name.clone(), value.try_into()?)),
            _ => Err("a list has one type, as in { \"integer\" }, and fields have names".to_owned()),
        };
        match written {
            Value::Text(word) if word.ends_with('?') => {
                Ok(Self::try_from(&word.trim_end_matches('?').into())?.optional())
            }
            Value::Text(word) => {
                NAMED.into_iter().find(|(name, _)| name == word).map(|(_, schema)| schema).ok_or_else(|| {
                    let names = NAMED.map(|(name, _)| name);
                    format!(
                        "a field's type is {}, not \"{word}\"{}",
                        names.join(", "),
                        did_you_mean(word, names)
                    )
                })
            }
            Value::Table(table) if table.is_list() && table.len() == 1 => {
                Ok(Self::List(Box::new(table.get(&Key::Int(1)).try_into()?)))
            }
            Value::Table(table) => table.iter().map(field).collect::<Result<_, _>>().map(Self::Fields),
            other => Err(format!("a field's type is a word such as \"integer\", or a table, not {other}")),
        }
    }
}

/// Where a value departs from its schema.
pub(super) struct Misfit {
    /// Such as `.moves[2].x`.
    path: String,
    why: String,
}

impl Misfit {
    fn new(why: String) -> Self {
        Self { path: String::new(), why }
    }

    fn within(self, step: impl std::fmt::Display) -> Self {
        Self { path: format!("{step}{}", self.path), ..self }
    }
}

impl std::fmt::Display for Misfit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.path.strip_prefix('.') {
            Some(path) => write!(f, "{path} {}", self.why),
            None => write!(f, "the message {}", self.why),
        }
    }
}

impl Schema {
    /// Lets the field be null or left out.
    pub fn optional(self) -> Self {
        Self::Optional(Box::new(self))
    }

    /// Makes the value what a handler gets.
    pub(super) fn fit(&self, value: &mut Value, world: &World) -> Result<(), Misfit> {
        let whole = value.as_float().filter(|number| number.fract() == 0.0).map(|number| number as i64);
        let whole = whole.filter(|number| number.unsigned_abs() <= LARGEST);
        let entity =
            || Entity::from_id(whole?.try_into().ok()?).filter(|&it| it != Entity::WORLD && world.exists(it));
        match (self, &mut *value) {
            (Self::Optional(_), Value::Nil)
            | (Self::Number, Value::Int(_) | Value::Float(_))
            | (Self::Boolean, Value::Bool(_)) => {}
            (Self::Optional(schema), _) => schema.fit(value, world)?,
            (_, Value::Nil) => return Err(Misfit::new("is missing".into())),
            (Self::Text, Value::Text(_)) | (Self::Any, _) => {
                *value = value.map_text(&|text| verbatim(text).as_ref().into())
            }
            (Self::Integer, _) if whole.is_some() => *value = whole.into(),
            (Self::Entity, _) if entity().is_some() => *value = entity().into(),
            (Self::List(schema), Value::Table(list)) if list.is_list() => {
                for index in 0..list.len() {
                    let fitted = schema.fit_entry(list, &Key::Int(index as i64 + 1), world);
                    fitted.map_err(|misfit| misfit.within(format_args!("[{index}]")))?;
                }
            }
            (Self::Fields(fields), Value::Table(given))
                if given.own().keys().all(|key| matches!(key, Key::Text(_))) =>
            {
                let names = || fields.iter().map(|(name, _)| name.as_str());
                let is_unknown =
                    |key: &&Key| !matches!(key, Key::Text(name) if names().any(|known| known == name));
                if let Some(Key::Text(name)) = given.own().keys().find(is_unknown) {
                    let name = format!("{name:.60}");
                    return Err(Misfit::new(format!(
                        "has no field \"{name}\"{}",
                        did_you_mean(&name, names())
                    )));
                }
                for (name, schema) in fields {
                    let fitted = schema.fit_entry(given, &name.clone().into(), world);
                    fitted.map_err(|misfit| misfit.within(format_args!(".{name}")))?;
                }
            }
            (_, Value::Table(_) | Value::Float(_)) => {
                return Err(Misfit::new(format!("must be {}", self.wanted())));
            }
            _ => return Err(Misfit::new(format!("must be {}, not {value}", self.wanted()))),
        }
        Ok(())
    }

    fn fit_entry(&self, table: &mut Table, key: &Key, world: &World) -> Result<(), Misfit> {
        self.fit(table.own_mut(key).unwrap_or(&mut Value::Nil), world)
    }

    fn wanted(&self) -> &'static str {
        match self {
            Self::Text => "a string",
            Self::Integer => "a whole number below 2^53",
            Self::Number => "a number",
            Self::Boolean => "true or false",
            Self::Entity => "the id of something that exists",
            Self::List(_) => "an array without nulls",
            Self::Fields(_) | Self::Any | Self::Optional(_) => "an object",
        }
    }
}
