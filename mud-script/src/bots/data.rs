//! What a bot hands back, which must be plain data of a limited size.

use mud_core::bots::{Cause, Trouble};
use mud_core::{Key, Table, Value};

/// What a key or a value counts as, beside its text.
const SLOT_BYTES: usize = 8;
/// It leaves a world room to store an answer inside tables of its own.
const DEEPEST: usize = 16;

/// Copies what a bot hands back, and runs none of its code to do so. `what` names it for its author.
pub fn copy_out(value: &mlua::Value, what: &str, limit: usize) -> Result<Value, Trouble> {
    Copier { what, limit, bytes: 0 }.copy(value, 0)
}

struct Copier<'a> {
    what: &'a str,
    limit: usize,
    bytes: usize,
}

impl Copier<'_> {
    fn copy(&mut self, value: &mlua::Value, depth: usize) -> Result<Value, Trouble> {
        self.bytes += SLOT_BYTES + value.as_string().map_or(0, |text| text.as_bytes().len());
        if self.bytes > self.limit {
            return Err(Trouble::new(
                Cause::Size,
                format!("{} holds more than {} bytes", self.what, self.limit),
            ));
        }
        Ok(match value {
            mlua::Value::Nil => Value::Nil,
            mlua::Value::Boolean(flag) => Value::Bool(*flag),
            mlua::Value::Integer(number) => Value::Int(*number),
            mlua::Value::Number(number) => Value::Float(*number),
            mlua::Value::String(text) => {
                (*text.to_str().map_err(|_| self.unfit("text that is not UTF-8"))?).into()
            }
            mlua::Value::Table(_) if depth == DEEPEST => {
                return Err(self.unfit(&format!("itself, or tables more than {DEEPEST} deep")));
            }
            mlua::Value::Table(table) => {
                let mut copy = Table::new();
                for entry in table.pairs::<mlua::Value, mlua::Value>() {
                    let (key, value) = entry.map_err(|_| self.unfit("a table that cannot be read"))?;
                    let key = Key::try_from(self.copy(&key, depth + 1)?);
                    let key =
                        key.map_err(|_| self.unfit("a key that is not text, a whole number or a boolean"))?;
                    copy.insert(key, self.copy(&value, depth + 1)?);
                }
                copy.into()
            }
            other => return Err(self.unfit(&format!("a {}", other.type_name()))),
        })
    }

    fn unfit(&self, thing: &str) -> Trouble {
        Trouble::new(Cause::Error, format!("{} must be plain data, and holds {thing}", self.what))
    }
}
