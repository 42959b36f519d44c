//! What a request's fields must be.

use crate::{Entity, Key, Str, Table, Value, World, did_you_mean, verbatim};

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

    /// The value as a handler gets it.
    pub(super) fn fit(&self, value: &Value, world: &World) -> Result<Value, Misfit> {
        let misfit = |why: String| Misfit { path: String::new(), why };
        let whole = || {
            let number = value.as_float().filter(|number| number.fract() == 0.0)?;
            Some(number as i64).filter(|number| number.unsigned_abs() <= LARGEST)
        };
        let fitted = match (self, value) {
            (Self::Optional(_), Value::Nil) => Some(Value::Nil),
            (Self::Optional(schema), _) => return schema.fit(value, world),
            (_, Value::Nil) => return Err(misfit("is missing".into())),
            (Self::Text, Value::Text(_)) | (Self::Any, _) => {
                Some(value.map_text(&|text| verbatim(text).as_ref().into()))
            }
            (Self::Number, Value::Int(_) | Value::Float(_)) | (Self::Boolean, Value::Bool(_)) => {
                Some(value.clone())
            }
            (Self::Integer, _) => whole().map(Value::Int),
            (Self::Entity, _) => whole()
                .and_then(|id| Entity::from_id(id.try_into().ok()?))
                .filter(|&entity| entity != Entity::WORLD && world.exists(entity))
                .map(Value::Entity),
            (Self::List(schema), Value::Table(list)) if list.is_list() => {
                let fit = |(index, entry)| {
                    schema.fit(entry, world).map_err(|misfit| misfit.within(format_args!("[{index}]")))
                };
                Some(Table::list(list.values().enumerate().map(fit).collect::<Result<Vec<_>, _>>()?).into())
            }
            (Self::Fields(fields), Value::Table(given)) if given.is_empty() || !given.is_list() => {
                let names = || fields.iter().map(|(name, _)| name.as_str());
                let mut fitted = Table::new();
                for key in given.own().keys() {
                    if let Key::Text(name) = key
                        && !names().any(|known| known == name)
                    {
                        let name = format!("{name:.60}");
                        return Err(misfit(format!(
                            "has no field \"{name}\"{}",
                            did_you_mean(&name, names())
                        )));
                    }
                }
                for (name, schema) in fields {
                    let value = schema.fit(given.field(name), world);
                    fitted.insert(
                        name.clone(),
                        value.map_err(|misfit| misfit.within(format_args!(".{name}")))?,
                    );
                }
                Some(fitted.into())
            }
            _ => None,
        };
        fitted.ok_or_else(|| match value {
            Value::Table(_) | Value::Float(_) => misfit(format!("must be {}", self.wanted())),
            _ => misfit(format!("must be {}, not {value}", self.wanted())),
        })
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
