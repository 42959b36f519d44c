//! A template and what fills its slots.

use crate::base::{Action, Entity, Str, Value};

/// What fills a slot.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Arg<'a> {
    /// Named for each reader: "you", "Maren" or "the lamp".
    Entity(Entity),
    /// A list, with those that are alike counted.
    Things(&'a [Entity]),
    /// Shown as it is.
    Text(&'a str),
    /// A list of words.
    Words(&'a [&'a str]),
    /// The exits of this room that are not hidden.
    Exits(Entity),
    /// A number.
    Number(f64),
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Source<'a> {
    Template(&'a str),
    Key(&'a str),
}

/// Something to tell. A `&str` converts to one, as a template.
///
/// ```
/// # use mud_core::{Message, text::style};
/// let warning = Message::new("The tide rises {feet} feet.").with("feet", 3).style(style::ALERT);
/// ```
#[derive(Debug, Clone)]
pub struct Message<'a> {
    pub(crate) source: Source<'a>,
    /// Most messages have few slots, and so allocate nothing.
    slots: [Option<(&'a str, Arg<'a>)>; 3],
    more_slots: Vec<(&'a str, Arg<'a>)>,
    pub(crate) action: Option<&'a Action>,
    /// Fills `{self}`.
    pub(crate) this: Option<Entity>,
    pub(crate) style: Option<&'a str>,
}

impl<'a> Message<'a> {
    /// From a template.
    #[inline]
    pub fn new(template: &'a str) -> Self {
        let source = Source::Template(template);
        Self { source, slots: [None; 3], more_slots: Vec::new(), action: None, this: None, style: None }
    }

    /// From the template that the catalogue has under this key.
    #[inline]
    pub fn key(key: &'a str) -> Self {
        Self { source: Source::Key(key), ..Self::new("") }
    }

    /// From text that is shown as it is.
    pub fn plain(text: &'a str) -> Self {
        Self::new("{text}").with("text", text)
    }

    /// Fills a slot.
    #[inline]
    pub fn with(mut self, slot: &'a str, arg: impl Into<Arg<'a>>) -> Self {
        match self.slots.iter_mut().find(|slot| slot.is_none()) {
            Some(free) => *free = Some((slot, arg.into())),
            None => self.more_slots.push((slot, arg.into())),
        }
        self
    }

    /// Fills `{actor}` and the action's other slots.
    #[inline]
    pub fn about(mut self, action: &'a Action) -> Self {
        self.action = Some(action);
        self
    }

    /// Sets the style of whatever the template does not style itself.
    #[inline]
    pub fn style(mut self, style: &'a str) -> Self {
        self.style = Some(style);
        self
    }

    pub(crate) fn actor(&self) -> Option<Entity> {
        self.action.map(Action::actor)
    }

    /// The slots that [`with`](Self::with) has filled.
    #[inline]
    fn own(&self) -> impl Iterator<Item = (&'a str, Arg<'a>)> {
        self.slots.iter().flatten().chain(&self.more_slots).copied()
    }

    /// The names that [`arg`](Self::arg) finds.
    pub(crate) fn slot_names(&self) -> impl Iterator<Item = &'a str> {
        let of_action = self.action.into_iter().flat_map(Action::slots).map(|(name, _)| name);
        let names = self.own().map(|(name, _)| name).chain(["self", "actor"]).chain(of_action);
        names.filter(|name| self.arg(name).is_some())
    }

    /// What fills the slot of this name, in any case, and the name as it was given.
    #[inline]
    pub(crate) fn arg(&self, name: &str) -> Option<(&'a str, Arg<'a>)> {
        let is = |slot: &str| slot.len() == name.len() && (slot == name || slot.eq_ignore_ascii_case(name));
        if let Some(found) = self.own().find(|(slot, _)| is(slot)) {
            return Some(found);
        }
        match (self.this, self.action) {
            (Some(this), _) if is("self") => Some(("self", Arg::Entity(this))),
            (_, Some(action)) if is("actor") => Some(("actor", Arg::Entity(action.actor()))),
            (_, action) => action?
                .slots()
                .find(|(slot, _)| is(slot))
                .and_then(|(slot, value)| Some((slot, Arg::of(value)?))),
        }
    }

    /// Whether it may read differently for this reader than for a bystander.
    #[inline]
    pub(crate) fn concerns(&self, reader: Entity) -> bool {
        let names = |(_, arg)| match arg {
            Arg::Things(things) => things.contains(&reader),
            _ => arg.entity() == Some(reader),
        };
        let involves = |action: &Action| {
            action.actor() == reader || action.slots().any(|(_, value)| value.as_entity() == Some(reader))
        };
        self.action.is_some_and(involves) || self.this == Some(reader) || self.own().any(names)
    }
}

impl<'a> Arg<'a> {
    #[inline]
    pub(crate) fn entity(self) -> Option<Entity> {
        if let Self::Entity(entity) = self { Some(entity) } else { None }
    }

    /// A value that can be shown.
    #[inline]
    pub fn of(value: &'a Value) -> Option<Self> {
        match value {
            Value::Entity(entity) => Some(Self::Entity(*entity)),
            Value::Text(text) => Some(Self::Text(text)),
            Value::Bool(flag) => Some(Self::Text(if *flag { "true" } else { "false" })),
            other => other.as_float().map(Self::Number),
        }
    }
}

impl<'a> From<&'a str> for Message<'a> {
    fn from(template: &'a str) -> Self {
        Self::new(template)
    }
}

macro_rules! args {
    ($($type:ty => $make:expr),+) => {
        $(impl<'a> From<$type> for Arg<'a> {
            #[inline]
            fn from(value: $type) -> Self {
                $make(value)
            }
        })+
    };
}

args!(Entity => Arg::Entity, &'a [Entity] => Arg::Things, &'a str => Arg::Text, &'a [&'a str] => Arg::Words,
    &'a Str => |text: &'a Str| Arg::Text(text), f64 => Arg::Number, i32 => |number| Arg::Number(f64::from(number)),
    i64 => |number| Arg::Number(number as f64), usize => |number| Arg::Number(number as f64));
