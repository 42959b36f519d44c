//! A room, thing or person as its author declares it.

use super::{Phase, Problem};
use crate::base::function::{Act, Game};
use crate::base::{Entity, Function, Origin, Outcome, Str, Table, Value};
use crate::maps::TileMap;

/// What sort of entity a definition makes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// A place.
    Room,
    /// Many places, as cells. Wherever a room is wanted, it stands for its entrance.
    Grid,
    /// A thing.
    Item,
    /// A thing that others can be put in.
    Container,
    /// Stands between two rooms.
    Door,
    /// A character that the world plays.
    Npc,
    /// A character that someone connects to.
    Player,
}

impl Kind {
    /// The kinds that a world can declare.
    pub const DECLARED: [Self; 6] =
        [Self::Room, Self::Grid, Self::Item, Self::Container, Self::Door, Self::Npc];

    /// The word that declares it, which is also the id of the definition that all of this kind descend from.
    pub fn word(self) -> &'static str {
        self.into()
    }

    /// Whether a definition of it can be placed, stocked or spawned.
    pub(crate) fn is_movable(self) -> bool {
        matches!(self, Self::Item | Self::Container | Self::Npc)
    }

    /// Whether it is a player or an NPC.
    pub fn is_person(self) -> bool {
        matches!(self, Self::Npc | Self::Player)
    }
}

/// An id and its fields, which are the same in Rust, TOML and Lua.
///
/// ```
/// # use mud_core::Definition;
/// let quay = Definition::room("quay").name("The Quay").set("start", true).exit("east", "shed");
/// ```
#[derive(Debug, Clone)]
pub struct Definition {
    /// `None` adds to an existing definition.
    pub(super) kind: Option<Kind>,
    pub(super) id: Str,
    pub(super) area: Option<Str>,
    pub(super) origin: Origin,
    pub(super) fields: Vec<(Str, Value)>,
    pub(super) map: Option<std::sync::Arc<TileMap>>,
}

macro_rules! constructors {
    ($($name:ident: $kind:ident),+) => {
        $(#[doc = concat!("Declares a [`Kind::", stringify!($kind), "`].")]
        #[track_caller]
        pub fn $name(id: &str) -> Self {
            Self::new(Some(Kind::$kind), id, Origin::caller())
        })+
    };
}

impl Definition {
    /// Declares something of this kind or, with `None`, extends what is declared elsewhere.
    pub fn new(kind: Option<Kind>, id: &str, origin: Origin) -> Self {
        Self { kind, id: id.into(), area: None, origin, fields: Vec::new(), map: None }
    }

    constructors!(room: Room, grid: Grid, item: Item, container: Container, door: Door, npc: Npc);

    /// Adds fields and hooks to a definition that is declared elsewhere, or to a whole kind such as `"player"`.
    #[track_caller]
    pub fn extend(id: &str) -> Self {
        Self::new(None, id, Origin::caller())
    }

    /// What it declares; `None` if it extends.
    pub fn kind(&self) -> Option<Kind> {
        self.kind
    }

    /// Puts it in an area: its id becomes `area:id`, and the ids that it mentions are looked up there first.
    pub fn area(mut self, area: Option<Str>) -> Self {
        self.area = area;
        self
    }

    /// Sets a standard field, a default property or a method.
    pub fn set(mut self, field: &str, value: impl Into<Value>) -> Self {
        *self.field(field) = value.into();
        self
    }

    /// Replaces all the fields.
    pub fn fields(mut self, fields: Vec<(Str, Value)>) -> Self {
        self.fields = fields;
        self
    }

    /// Sets `name`.
    pub fn name(self, name: &str) -> Self {
        self.set("name", name)
    }

    /// Sets `desc`.
    pub fn desc(self, desc: &str) -> Self {
        self.set("desc", desc)
    }

    /// Sets `at`: it exists once, and starts there.
    pub fn at(self, holder: &str) -> Self {
        self.set("at", holder)
    }

    /// Sets `at` to several rooms, or parents of rooms: it exists once, and is in all of them.
    pub fn at_each<'a>(self, rooms: impl IntoIterator<Item = &'a str>) -> Self {
        self.set("at", Table::list(rooms))
    }

    /// Gives a grid a map that has been read already, in place of its field `map`.
    pub fn map(mut self, map: TileMap) -> Self {
        self.map = Some(map.into());
        self
    }

    /// Adds to `exits`.
    pub fn exit(self, direction: &str, room: &str) -> Self {
        self.entry("exits", direction, room)
    }

    /// Adds an exit whose destination is worked out each time from the room and the walker. With `None`, they cannot go.
    pub fn computed_exit(
        self,
        direction: &str,
        to: impl Fn(&mut Game, Entity, Entity) -> Outcome<Option<Entity>> + Send + Sync + 'static,
    ) -> Self {
        let to = Function::method(move |game, room, args| match args {
            &[Value::Entity(walker)] => to(game, room, walker).map(Value::from),
            _ => Ok(Value::Nil),
        });
        self.entry("exits", direction, to)
    }

    /// Adds a hook for an action, such as `"take"` or `"give.to"`.
    pub fn hook(
        self,
        phase: Phase,
        action: &str,
        hook: impl Fn(&mut Act<'_>) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        self.entry(phase.word(), action, Function::action(hook))
    }

    /// Adds a method, for timers and prompts to call.
    pub fn method(
        self,
        name: &str,
        method: impl Fn(&mut Game, Entity, &[Value]) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        let method = Function::method(move |game, this, args| method(game, this, args).map(|()| Value::Nil));
        self.set(name, method)
    }

    /// Sets one entry of a table-valued field such as `topics`, `between` or `on`.
    pub fn entry(mut self, field: &str, key: &str, value: impl Into<Value>) -> Self {
        let field = self.field(field);
        let mut table = field.as_table().cloned().unwrap_or_default();
        table.insert(key, value);
        *field = table.into();
        self
    }

    fn field(&mut self, name: &str) -> &mut Value {
        let index = self.fields.iter().position(|(field, _)| field == name).unwrap_or_else(|| {
            self.fields.push((name.into(), Value::Nil));
            self.fields.len() - 1
        });
        &mut self.fields[index].1
    }

    /// With its area.
    pub(super) fn full_id(&self) -> Str {
        self.area.as_ref().map_or_else(|| self.id.clone(), |area| ecow::eco_format!("{area}:{}", self.id))
    }

    pub(super) fn problem(&self, message: impl std::fmt::Display, word: &str) -> Problem {
        let declared = self.kind.map_or("extend", Kind::word);
        Problem::new(format!("{declared} \"{}\": {message}", self.id), Some(self.origin.clone())).about(word)
    }
}
