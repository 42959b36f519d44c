//! What a property comes to: its base, and the modifiers now in force. Only the base is stored, so nothing is left
//! behind when the last modifier goes.

use super::World;
use crate::base::{Entity, Fault, Note, Table, Value};
use crate::rules::Flag;

/// What is added to each property.
const MODIFIERS: Note<Table> = Note::new(Flag::Modified.name());

impl World {
    /// Replaces all of an entity's modifiers with these: a number to add, by the name of each property.
    ///
    /// [`get`](Self::get) then gives the sum, and [`set`](Self::set) changes the base so that the sum is what was set. A
    /// property that is unset counts as 0, though a modifier alone sets no limit of `capacity` or `max_weight`. A component holds the sum, so
    /// that Rust code reads the same as scripts do.
    pub fn set_modifiers(&mut self, entity: Entity, modifiers: &Table) -> Result<(), Fault> {
        let mut new = Table::new();
        for (key, amount) in modifiers.iter() {
            match key.as_str().zip(amount.as_float()) {
                Some((_, 0.0)) => {}
                Some((name, number)) if number.is_finite() && !name.starts_with('$') => {
                    new.insert(name, amount.clone())
                }
                _ => return Err(Fault::new(format!("a modifier is a number under a name, not {amount}"))),
            }
        }
        let old = self.note(entity, MODIFIERS).cloned().unwrap_or_default();
        if old == new {
            return Ok(());
        }
        let names = old.iter().chain(new.iter()).filter_map(|(key, _)| key.as_str());
        let components = names.filter(|name| self.column_named(name).is_some());
        let bases: Vec<_> = components.map(|name| (name, self.base(entity, name))).collect();
        self.set_note(entity, MODIFIERS, Some(new.clone()).filter(|new| !new.is_empty()))?;
        bases.into_iter().try_for_each(|(name, base)| self.set_base(entity, name, base))
    }

    /// A property without its modifiers.
    pub fn base(&self, entity: Entity, name: &str) -> Value {
        match self.modifier(entity, name) {
            Value::Nil => self.get(entity, name),
            amount if self.column_named(name).is_some() => add(self.get(entity, name), amount, -1),
            _ => self.prop(entity, name).clone(),
        }
    }

    /// Sets a property's base, to which its modifiers are then added.
    pub fn set_base(&mut self, entity: Entity, name: &str, base: impl Into<Value>) -> Result<(), Fault> {
        match self.modifier(entity, name) {
            Value::Nil => self.set(entity, name, base),
            amount if self.column_named(name).is_some() => {
                self.set(entity, name, add(base.into(), amount, 1))
            }
            _ => self.store(entity, name, &[], &base.into()),
        }
    }

    #[cold]
    pub(super) fn with_modifiers(&self, entity: Entity, name: &str, base: &Value) -> Value {
        match (base, self.modifier(entity, name)) {
            (Value::Nil, amount) => amount.clone(),
            (base, amount) => add(base.clone(), amount, 1),
        }
    }

    #[cold]
    pub(super) fn without_modifiers(&self, entity: Entity, name: &str, sum: Value) -> Value {
        if self.column_named(name).is_some() {
            sum
        } else if self.get(entity, name) == sum {
            // Subtracting would turn an unset base into 0, and could round any other.
            self.prop(entity, name).clone()
        } else {
            add(sum, self.modifier(entity, name), -1)
        }
    }

    fn modifier(&self, entity: Entity, name: &str) -> &Value {
        self.note(entity, MODIFIERS).map_or(&crate::base::NIL, |modifiers| modifiers.field(name))
    }
}

/// What is not a number is left as it is.
fn add(value: Value, amount: &Value, sign: i8) -> Value {
    match (&value, amount, value.as_float().zip(amount.as_float())) {
        (Value::Int(value), Value::Int(amount), _) => {
            value.saturating_add(amount.saturating_mul(sign.into())).into()
        }
        (.., Some((value, amount))) => match value + amount * f64::from(sign) {
            sum if sum.fract() == 0.0 && sum.abs() < 1e15 => Value::Int(sum as i64),
            sum => Value::Float(sum),
        },
        _ => value,
    }
}
