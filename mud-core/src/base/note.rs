//! Typed names for hidden properties.

use std::marker::PhantomData;

use super::{Entity, Str, Table, Value};

/// Names a note: state that the engine or a library keeps on an entity, where scripts cannot see it. It rolls back and
/// saves like any property.
///
/// ```
/// # use mud_core::{Definition, Engine, Entity, Note, Rules};
/// const VISITS: Note<i64> = Note::new("$visits");
///
/// # let mut engine = Engine::new(Rules::builder().define(Definition::room("hall")).build()?, 0)?;
/// engine.transact(|game| Ok(game.set_note(Entity::WORLD, VISITS, 3)?))?;
/// assert_eq!(engine.world().note(Entity::WORLD, VISITS), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Note<T, Name = &'static str>(Name, PhantomData<fn() -> T>);

impl<T> Note<T> {
    /// Saves hold it under this name.
    ///
    /// # Panics
    ///
    /// If the name does not start with `$`.
    pub const fn new(name: &'static str) -> Self {
        assert!(matches!(name.as_bytes(), [b'$', ..]), "a note's name starts with $");
        Self(name, PhantomData)
    }

    /// The name that saves hold it under.
    pub const fn name(self) -> &'static str {
        self.0
    }

    /// One of many notes whose names start with this one's, such as one for each direction.
    pub fn of(self, suffix: &str) -> Note<T, Str> {
        let mut name = Str::from(self.0);
        name.push_str(suffix);
        Note(name, PhantomData)
    }

    /// The reverse of [`of`](Self::of), given a property's name.
    #[inline]
    pub(crate) fn suffix(self, name: &str) -> Option<&str> {
        name.strip_prefix(self.0)
    }
}

impl<T, Name: AsRef<str>> Note<T, Name> {
    #[inline]
    pub(crate) fn as_str(&self) -> &str {
        self.0.as_ref()
    }
}

impl<T, Name: Clone> Clone for Note<T, Name> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> Copy for Note<T> {}

/// What a [`Note`] can hold.
pub trait NoteValue: Into<Value> {
    /// How it is lent out.
    type Ref<'a>;

    /// `None` if the value is of another type.
    fn read(value: &Value) -> Option<Self::Ref<'_>>;
}

macro_rules! note_values {
    ($($type:ty => $lent:ty, $pattern:pat => $read:expr;)+) => {$(
        impl NoteValue for $type {
            type Ref<'a> = $lent;

            #[inline]
            fn read(value: &Value) -> Option<Self::Ref<'_>> {
                if let $pattern = value { Some($read) } else { None }
            }
        }
    )+};
}

note_values! {
    bool => bool, &Value::Bool(flag) => flag;
    i64 => i64, &Value::Int(number) => number;
    Entity => Entity, &Value::Entity(entity) => entity;
    Str => &'a Str, Value::Text(text) => text;
    Table => &'a Table, Value::Table(table) => table;
}

impl NoteValue for Value {
    type Ref<'a> = &'a Value;

    fn read(value: &Value) -> Option<&Value> {
        Some(value).filter(|value| !value.is_nil())
    }
}
