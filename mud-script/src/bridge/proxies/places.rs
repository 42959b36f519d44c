//! Where each of the Lua tables that stand for stored ones is, for the length of one call from the engine.

use std::cell::{Cell, RefCell};

use foldhash::HashMap;
use mud_core::internal::on_rollback;
use mud_core::script::MAX_NESTING;
use mud_core::{Entity, Fault, Game, Key, Str, Value};
use smallvec::SmallVec;

pub type ProxyId = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Place {
    Property(Entity, Str),
    Exits(Entity),
    Entry(ProxyId, Key),
}

pub struct Proxy {
    pub table: mlua::Table,
    /// As in Lua, one table can be in several places. That lasts until the call ends.
    pub places: SmallVec<[Place; 1]>,
    /// Its entries, while it has no place.
    pub loose: Value,
}

#[derive(Default)]
pub struct Proxies {
    pub all: Vec<Proxy>,
    pub by_table: HashMap<usize, ProxyId>,
    pub by_place: HashMap<Place, ProxyId>,
}

/// The address of the game that the proxies are of, and a number that no other scope has had.
type Owner = (usize, u64);

thread_local! {
    /// Most calls touch no table, and never make one of these.
    static PROXIES: RefCell<Option<Box<Proxies>>> = const { RefCell::new(None) };
    static OWNER: Cell<Owner> = const { Cell::new((0, 0)) };
    static SCOPES: Cell<u64> = const { Cell::new(0) };
}

/// Keeps the proxies until the outermost call into Lua returns.
pub struct Scope(Option<(Owner, Option<Box<Proxies>>)>);

impl Scope {
    #[inline]
    pub fn open(game: &Game) -> Self {
        let address = std::ptr::from_ref(game).addr();
        Self((OWNER.get().0 != address).then(|| {
            SCOPES.set(SCOPES.get() + 1);
            (OWNER.replace((address, SCOPES.get())), PROXIES.take())
        }))
    }
}

impl Drop for Scope {
    #[inline]
    fn drop(&mut self) {
        if let Some((owner, proxies)) = self.0.take() {
            OWNER.set(owner);
            PROXIES.set(proxies);
        }
    }
}

#[inline]
pub fn with<T>(body: impl FnOnce(&mut Proxies) -> T) -> T {
    PROXIES.with_borrow_mut(|proxies| body(proxies.get_or_insert_default()))
}

/// Whether Lua has a proxy of this property, which a write must then cut loose.
#[inline]
pub fn has_proxy(entity: Entity, name: &str) -> bool {
    let has = |proxies: &Proxies| proxies.by_place.contains_key(&Place::Property(entity, name.into()));
    PROXIES.with_borrow(|proxies| proxies.as_deref().is_some_and(has))
}

/// Gives `place` back to the proxy that had it, if the game is rolled back while these proxies last.
pub fn restore_on_rollback(game: &mut Game, place: Place, proxy: Option<ProxyId>) {
    let owner = OWNER.get();
    on_rollback(game, move || {
        if OWNER.get() == owner {
            with(|proxies| proxies.occupy(place, proxy));
        }
    });
}

impl Proxies {
    pub fn add(&mut self, table: mlua::Table, loose: Value) -> ProxyId {
        self.by_table.insert(table.to_pointer().addr(), self.all.len());
        self.all.push(Proxy { table, places: SmallVec::new(), loose });
        self.all.len() - 1
    }

    /// Makes `proxy` the one at `place`.
    pub fn occupy(&mut self, place: Place, proxy: Option<ProxyId>) {
        if let Some(old) = self.by_place.remove(&place) {
            self.all[old].places.retain(|other| *other != place);
        }
        if let Some(proxy) = proxy {
            self.all[proxy].places.push(place.clone());
            self.by_place.insert(place, proxy);
        }
    }

    /// How many tables deep a place is at most, and whether it is in the world. It is a fault for it to be `inside`
    /// that proxy.
    pub fn locate(
        &self,
        game: &mut Game,
        place: &Place,
        inside: Option<ProxyId>,
    ) -> Result<(usize, bool), Fault> {
        let (mut deepest, mut in_world) = (0, false);
        let mut waiting: SmallVec<[_; 2]> = smallvec::smallvec![(place, 0)];
        while let Some((place, depth)) = waiting.pop() {
            game.spend(1)?;
            match *place {
                Place::Property(..) | Place::Exits(_) => in_world = true,
                Place::Entry(proxy, _) if Some(proxy) == inside || depth > MAX_NESTING => {
                    return Err(holds_itself());
                }
                Place::Entry(proxy, _) => {
                    deepest = deepest.max(depth + 1);
                    waiting.extend(self.all[proxy].places.iter().map(|outer| (outer, depth + 1)));
                }
            }
        }
        Ok((deepest, in_world))
    }

    /// Writes an entry of a proxy's table, at the end of `path`, in every place where that table is.
    pub fn store(&mut self, game: &mut Game, id: ProxyId, path: &[Key], value: &Value) -> Result<(), Fault> {
        game.spend(1)?;
        let Proxy { places, loose, .. } = &mut self.all[id];
        if places.is_empty() {
            *loose = std::mem::take(loose).with(path, value.clone());
        }
        for index in 0..places.len() {
            match (&self.all[id].places[index], path, value) {
                (Place::Property(entity, name), ..) => game.set_at(*entity, name, path, value.clone())?,
                (Place::Exits(room), [Key::Text(direction)], Value::Nil | Value::Entity(_)) => {
                    game.set_exit(*room, direction, value.as_entity())?
                }
                (Place::Exits(_), ..) => {
                    return Err(Fault::new(
                        "an exit is set to a room or to nil, as in self.exits.north = the \"cave\"",
                    ));
                }
                (Place::Entry(..), ..) if path.len() > MAX_NESTING => return Err(holds_itself()),
                (&Place::Entry(outer, ref key), ..) => {
                    let path: SmallVec<[_; 4]> = [key].into_iter().chain(path).cloned().collect();
                    self.store(game, outer, &path, value)?;
                }
            }
        }
        Ok(())
    }

    pub fn read(&self, game: &mut Game, place: &Place) -> Result<Value, Fault> {
        self.read_within(game, place, MAX_NESTING + 1)
    }

    fn read_within(&self, game: &mut Game, place: &Place, levels: usize) -> Result<Value, Fault> {
        game.spend(1)?;
        let (proxy, key) = match place {
            Place::Property(entity, name) => return Ok(game.get(*entity, name)),
            Place::Exits(room) => {
                return Ok(Value::Table(game.exits(*room).map(|exit| (exit.direction, exit.to)).collect()));
            }
            Place::Entry(proxy, key) => (&self.all[*proxy], key),
        };
        let entry = |table: &Value| table.at(std::slice::from_ref(key)).clone();
        Ok(match (proxy.places.first(), key) {
            (None, _) => entry(&proxy.loose),
            (Some(Place::Exits(room)), Key::Text(word)) => {
                game.exit(*room, &game.rules().exit_name(word)?).map(|exit| exit.to).into()
            }
            (Some(outer), _) => {
                entry(&self.read_within(game, outer, levels.checked_sub(1).ok_or_else(holds_itself)?)?)
            }
        })
    }

    pub fn entries(&self, game: &mut Game, proxy: ProxyId) -> Result<Value, Fault> {
        let proxy = &self.all[proxy];
        proxy.places.first().map_or_else(|| Ok(proxy.loose.clone()), |place| self.read(game, place))
    }
}

fn holds_itself() -> Fault {
    Fault::new("a stored table cannot hold itself")
}
