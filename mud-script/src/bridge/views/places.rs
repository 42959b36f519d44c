//! Where each of the Lua tables that stand for stored ones is, for the length of one call from the engine.

use std::cell::{Cell, RefCell};

use foldhash::HashMap;
use mud_core::{Entity, Fault, Game, Key, Str, Value};
use smallvec::SmallVec;

pub type ViewId = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Place {
    Property(Entity, Str),
    Exits(Entity),
    Entry(ViewId, Key),
}

/// What a path of keys starts from.
pub enum Root {
    Property(Entity, Str),
    Exits(Entity),
    /// A table that is not in the world at the moment.
    Loose(ViewId),
}

pub type Path = SmallVec<[Key; 3]>;

pub struct View {
    pub table: mlua::Table,
    /// As in Lua, one table can be in several places. That lasts until the call ends.
    pub places: SmallVec<[Place; 1]>,
    /// Its entries, while it has no place.
    pub loose: Value,
}

#[derive(Default)]
pub struct Views {
    pub all: Vec<View>,
    pub by_table: HashMap<usize, ViewId>,
    pub by_place: HashMap<Place, ViewId>,
}

/// The address of the game that the views are of, and a number that no other scope has had.
type Owner = (usize, u64);

thread_local! {
    /// Most calls touch no table, and never make one of these.
    static VIEWS: RefCell<Option<Box<Views>>> = const { RefCell::new(None) };
    static OWNER: Cell<Owner> = const { Cell::new((0, 0)) };
    static SCOPES: Cell<u64> = const { Cell::new(0) };
}

/// Keeps the views until the outermost call into Lua returns.
pub struct Scope(Option<(Owner, Option<Box<Views>>)>);

impl Scope {
    #[inline]
    pub fn open(game: &Game) -> Self {
        let address = std::ptr::from_ref(game).addr();
        Self((OWNER.get().0 != address).then(|| {
            SCOPES.set(SCOPES.get() + 1);
            (OWNER.replace((address, SCOPES.get())), VIEWS.take())
        }))
    }
}

impl Drop for Scope {
    #[inline]
    fn drop(&mut self) {
        if let Some((owner, views)) = self.0.take() {
            OWNER.set(owner);
            VIEWS.set(views);
        }
    }
}

pub fn with<T>(body: impl FnOnce(&mut Views) -> T) -> T {
    VIEWS.with_borrow_mut(|views| body(views.get_or_insert_default()))
}

pub fn any() -> bool {
    VIEWS.with_borrow(Option::is_some)
}

/// Gives `place` back to the view that had it, if the game is rolled back while these views last.
pub fn restore_on_rollback(game: &mut Game, place: Place, view: Option<ViewId>) {
    let owner = OWNER.get();
    game.on_rollback(move || {
        if OWNER.get() == owner {
            with(|views| views.occupy(place, view));
        }
    });
}

impl Views {
    pub fn add(&mut self, table: mlua::Table, loose: Value) -> ViewId {
        self.by_table.insert(table.to_pointer().addr(), self.all.len());
        self.all.push(View { table, places: SmallVec::new(), loose });
        self.all.len() - 1
    }

    /// Makes `view` the one at `place`.
    pub fn occupy(&mut self, place: Place, view: Option<ViewId>) {
        if let Some(old) = self.by_place.remove(&place) {
            self.all[old].places.retain(|other| *other != place);
        }
        if let Some(view) = view {
            self.all[view].places.push(place.clone());
            self.by_place.insert(place, view);
        }
    }

    /// Every way to reach a place, or just the first. It is a fault for one to lead `through` that view.
    pub fn routes(
        &self,
        game: &mut Game,
        place: &Place,
        first_only: bool,
        through: Option<ViewId>,
    ) -> Result<SmallVec<[(Root, Path); 1]>, Fault> {
        let mut routes = SmallVec::new();
        let mut waiting: SmallVec<[_; 2]> = smallvec::smallvec![(place, Path::new())];
        while let Some((place, mut path)) = waiting.pop() {
            game.spend(1)?;
            match place {
                Place::Property(entity, name) => routes.push((Root::Property(*entity, name.clone()), path)),
                Place::Exits(room) => routes.push((Root::Exits(*room), path)),
                Place::Entry(view, _) if Some(*view) == through || path.len() > mud_core::MAX_NESTING => {
                    return Err(Fault::new("a stored table cannot hold itself"));
                }
                Place::Entry(view, key) => {
                    path.insert(0, key.clone());
                    match &self.all[*view].places[..] {
                        [] => routes.push((Root::Loose(*view), path)),
                        [outer, ..] if first_only => waiting.push((outer, path)),
                        outers => waiting.extend(outers.iter().map(|outer| (outer, path.clone()))),
                    }
                }
            }
        }
        Ok(routes)
    }

    pub fn read(&self, game: &mut Game, place: &Place) -> Result<Value, Fault> {
        Ok(match &self.routes(game, place, true, None)?[..] {
            [(Root::Property(entity, name), path), ..] => game.get_at(*entity, name, path),
            [(Root::Loose(view), path), ..] => self.all[*view].loose.at(path).clone(),
            [(Root::Exits(room), path), ..] => match path.first() {
                None => Value::Table(game.exits(*room).map(|exit| (exit.direction, exit.to)).collect()),
                Some(Key::Text(word)) => {
                    game.exit(*room, &game.rules().exit_name(word)?).map(|exit| exit.to).into()
                }
                Some(_) => Value::Nil,
            },
            [] => Value::Nil,
        })
    }

    pub fn entries(&self, game: &mut Game, view: ViewId) -> Result<Value, Fault> {
        let view = &self.all[view];
        view.places.first().map_or_else(|| Ok(view.loose.clone()), |place| self.read(game, place))
    }
}
