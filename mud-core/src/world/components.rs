//! A host's typed components: columns that roll back, save and show to scripts like any property.

use std::any::{Any, type_name};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::packed::Packed;
use super::{Entity, Slot, World};
use crate::script::Function;
use crate::value::{Form, round_trip, unmarked};
use crate::{Fault, Key, Str, Value};

/// A type that can be kept on entities, once [registered](crate::RulesBuilder::register).
pub trait Component: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Component for T {}

pub(crate) trait Column: Any + Send + Sync {
    fn name(&self) -> &Str;
    fn empty(&self) -> Box<dyn Column>;
    fn fork(&self) -> Box<dyn Column>;
    fn check(&self, value: &Value) -> Result<(), Fault>;
    fn seed(&mut self, slot: Slot, entity: Entity, default: &Value, own: Option<Value>) -> Result<(), Fault>;
    fn value(&self, slot: Slot) -> Value;
    /// The value, if it is no longer the definition's.
    fn own_value(&self, slot: Slot) -> Option<Value>;
    fn set_value(&mut self, slot: Slot, entity: Entity, path: &[Key], value: Value) -> Result<(), Fault>;
    fn check_changes(&mut self) -> Result<(), Fault>;
    fn finish_loading(&mut self) -> Result<(), (Entity, Fault)>;
    fn set_dead(&mut self, slot: Slot, dead: bool);
    fn remove(&mut self, slot: Slot);
    fn undo(&mut self);
    fn commit(&mut self, saving: bool);
    fn has_unsaved(&self) -> bool;
    fn unsaved(&self) -> Vec<(Entity, Value)>;
    fn forget_unsaved(&mut self);
}

#[derive(Clone)]
struct Cell<T> {
    entity: Entity,
    /// `None` once it has been removed in play.
    value: Option<T>,
    /// While a save loads, what it or a migration gave. Until that fits the type, there is no `value`.
    loaded: Option<Box<Value>>,
    /// How it is saved; `None` from when the host borrows it to change it until it has been checked.
    form: Option<Form>,
    own: bool,
    dead: bool,
    unsaved: bool,
}

struct Typed<T> {
    name: Str,
    cells: Packed<Cell<T>>,
    undo: Vec<(Slot, Option<Cell<T>>)>,
    /// Serialising waits for the save, so a component that changes every frame is written once.
    unsaved: Vec<Slot>,
    /// Migrations may still run, so any value is taken.
    is_loading: bool,
}

impl dyn Column {
    pub fn of<T: Component>(name: Str) -> Box<Self> {
        let cells = Packed::new();
        Box::new(Typed::<T> { name, cells, undo: Vec::new(), unsaved: Vec::new(), is_loading: true })
    }
}

fn read<T: Component>(name: &str, value: &Value, written: &[Key]) -> Result<Option<T>, Fault> {
    round_trip::read_all(value, written)
        .map_err(|fault| Fault::new(format!("{value} does not fit the component \"{name}\": {fault}")))
}

fn form_of<T: Component>(name: &str, value: &Option<T>) -> Result<Form, Fault> {
    round_trip::form_of(value).map_err(|fault| {
        Fault::new(format!("the component \"{name}\" could not be saved like this: {fault}"))
    })
}

impl<T: Component> Typed<T> {
    fn set(&mut self, slot: Slot, entity: Entity, value: Option<T>) -> Result<(), Fault> {
        let form = Some(form_of(&self.name, &value)?);
        self.replace(slot, Cell { form, ..Cell::new(entity, value) });
        Ok(())
    }

    fn replace(&mut self, slot: Slot, cell: Cell<T>) {
        let unsaved = self.cells.get(slot).is_some_and(|cell| cell.unsaved);
        let old = self.cells.insert(slot, Cell { unsaved, ..cell });
        self.undo.push((slot, old));
    }
}

impl<T: Component> Cell<T> {
    fn new(entity: Entity, value: Option<T>) -> Self {
        Self { entity, value, loaded: None, form: Some(Form::Plain), own: true, dead: false, unsaved: false }
    }

    fn loading(entity: Entity, loaded: Value) -> Self {
        let value = round_trip::read_all(&loaded, &[]).ok().flatten();
        Self { loaded: (!loaded.is_nil()).then(|| loaded.into()), ..Self::new(entity, value) }
    }

    /// The host's `clone` may panic, so the journal must hear of the change after this.
    fn begin_change(&mut self, slot: Slot, undo: &mut Vec<(Slot, Option<Self>)>) {
        undo.push((slot, Some(self.clone())));
        (self.own, self.form, self.loaded) = (true, None, None);
    }

    fn to_value(&self, form: Form) -> Value {
        match (&self.loaded, form) {
            (Some(loaded), Form::Plain) => unmarked(loaded),
            (Some(loaded), Form::Marked) => Value::clone(loaded),
            // No save or reload accepts a function, so each fails, where nil would lose the component without a word.
            (None, _) => form
                .write(&self.value)
                .unwrap_or_else(|fault| Function::new(move |_, _| Err(fault.clone().into())).into()),
        }
    }

    fn to_saved(&self) -> Value {
        self.to_value(self.form.unwrap_or(Form::Marked))
    }
}

impl<T: Component> Column for Typed<T> {
    fn name(&self) -> &Str {
        &self.name
    }

    fn empty(&self) -> Box<dyn Column> {
        <dyn Column>::of::<T>(self.name.clone())
    }

    fn fork(&self) -> Box<dyn Column> {
        Box::new(Self {
            name: self.name.clone(),
            cells: self.cells.clone(),
            undo: Vec::new(),
            unsaved: Vec::new(),
            is_loading: false,
        })
    }

    fn check(&self, value: &Value) -> Result<(), Fault> {
        read::<T>(&self.name, value, &[]).map(drop)
    }

    fn seed(&mut self, slot: Slot, entity: Entity, default: &Value, own: Option<Value>) -> Result<(), Fault> {
        let cell = match own {
            // A host that did not know the component has saved only where it differs from the definition.
            Some(own) if own.as_table().is_some_and(crate::Table::is_patch) => {
                Cell::loading(entity, own.map_text(&|text| text.into()))
            }
            Some(own) => Cell::loading(entity, own),
            None if default.is_nil() => return Ok(()),
            None => Cell { own: false, ..Cell::new(entity, default.to_serde()?) },
        };
        self.cells.insert(slot, cell);
        Ok(())
    }

    fn value(&self, slot: Slot) -> Value {
        self.cells.get(slot).map_or(Value::Nil, |cell| cell.to_value(Form::Plain))
    }

    fn own_value(&self, slot: Slot) -> Option<Value> {
        self.cells.get(slot).filter(|cell| cell.own).map(Cell::to_saved)
    }

    fn set_value(&mut self, slot: Slot, entity: Entity, path: &[Key], value: Value) -> Result<(), Fault> {
        // The marks keep the other fields exactly as they are.
        let old = self.cells.get(slot).filter(|_| !path.is_empty()).map(|cell| cell.to_value(Form::Marked));
        let old = old.unwrap_or_default();
        if path.split_last().is_some_and(|(_, outer)| old.at(outer).as_table().is_none()) {
            return Err(Fault::new(format!("\"{}\" has no table there to change", self.name)));
        }
        let whole = old.with(path, value);
        if self.is_loading {
            self.replace(slot, Cell::loading(entity, whole));
            return Ok(());
        }
        self.set(slot, entity, read(&self.name, &whole, path)?)
    }

    fn check_changes(&mut self) -> Result<(), Fault> {
        for &(slot, _) in &self.undo {
            if let Some(cell) = self.cells.get_mut(slot).filter(|cell| cell.form.is_none() && !cell.dead) {
                cell.form = Some(form_of(&self.name, &cell.value)?);
            }
        }
        Ok(())
    }

    fn finish_loading(&mut self) -> Result<(), (Entity, Fault)> {
        self.is_loading = false;
        for (_, cell) in self.cells.iter_mut().filter(|(_, cell)| !cell.dead) {
            let Some(loaded) = cell.loaded.take() else { continue };
            if cell.value.is_none() {
                cell.value = read(&self.name, &loaded, &[]).map_err(|fault| (cell.entity, fault))?;
            }
            cell.form = Some(round_trip::form_of(&cell.value).unwrap_or(Form::Marked));
        }
        Ok(())
    }

    fn set_dead(&mut self, slot: Slot, dead: bool) {
        if let Some(cell) = self.cells.get_mut(slot) {
            cell.dead = dead;
        }
    }

    fn remove(&mut self, slot: Slot) {
        self.cells.remove(slot);
    }

    fn undo(&mut self) {
        match self.undo.pop() {
            Some((slot, Some(cell))) => drop(self.cells.insert(slot, cell)),
            Some((slot, None)) => self.remove(slot),
            None => {}
        }
    }

    fn commit(&mut self, saving: bool) {
        for (slot, _) in self.undo.drain(..).filter(|_| saving) {
            if self.cells.get_mut(slot).is_some_and(|cell| !std::mem::replace(&mut cell.unsaved, true)) {
                self.unsaved.push(slot);
            }
        }
    }

    fn has_unsaved(&self) -> bool {
        !self.unsaved.is_empty()
    }

    fn unsaved(&self) -> Vec<(Entity, Value)> {
        let cells = self.unsaved.iter().filter_map(|&slot| self.cells.get(slot));
        cells.map(|cell| (cell.entity, cell.to_saved())).collect()
    }

    fn forget_unsaved(&mut self) {
        for slot in self.unsaved.drain(..) {
            self.cells.get_mut(slot).into_iter().for_each(|cell| cell.unsaved = false);
        }
    }
}

/// Checks that the components which the host has changed in place, in this transaction, can be saved.
#[inline]
pub(crate) fn check_components(world: &mut World) -> Result<(), Fault> {
    world.columns.iter_mut().try_for_each(|column| column.check_changes())
}

/// Checks that the saved components fit their types, once migrations have had their chance to reshape them.
pub(crate) fn finish_loading_components(world: &mut World) -> Result<(), Fault> {
    world.columns.iter_mut().try_for_each(|column| column.finish_loading()).map_err(|(entity, fault)| {
        let id = world.definition(entity).map_or("", |id| id);
        Fault::new(format!("on a \"{id}\", {fault}; a `migration` can reshape it"))
    })
}

impl World {
    /// The entity's component of this type.
    pub fn component<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.typed::<T>()?.cells.get(self.slots.get(entity)?)?.value.as_ref()
    }

    /// The entity's component, to change. The change is journalled like any other. If it is left as a value that
    /// [`set_component`](Self::set_component) would refuse, the transaction fails at its end.
    pub fn component_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let slot = self.living(entity).ok()?;
        let (index, column) = typed_mut::<T>(&mut self.columns).ok()?;
        let cell = column.cells.get_mut(slot).filter(|cell| cell.value.is_some())?;
        cell.begin_change(slot, &mut column.undo);
        self.journal.note_component(index, self.events.is_some().then_some((entity, &column.name)));
        cell.value.as_mut()
    }

    /// Gives the entity a component, or with `None` takes it away. A value that would not come back from a save as
    /// it is now is refused.
    pub fn set_component<T: Component>(&mut self, entity: Entity, value: Option<T>) -> Result<(), Fault> {
        let slot = self.living(entity)?;
        let (index, column) = typed_mut::<T>(&mut self.columns)?;
        column.set(slot, entity, value)?;
        self.journal.note_component(index, self.events.is_some().then_some((entity, &column.name)));
        Ok(())
    }

    /// Every entity that has this component. The order may differ after a restore, so sort before showing it.
    pub fn query<T: Component>(&self) -> impl Iterator<Item = (Entity, &T)> {
        let cells = self.typed::<T>().into_iter().flat_map(|column| column.cells.values());
        cells.filter(|cell| !cell.dead).filter_map(|cell| Some((cell.entity, cell.value.as_ref()?)))
    }

    /// Like [`World::query`], to change them.
    pub fn query_mut<T: Component>(&mut self) -> impl Iterator<Item = (Entity, &mut T)> {
        let (journal, announces) = (&mut self.journal, self.events.is_some());
        let cells = typed_mut::<T>(&mut self.columns).ok().map(|(index, Typed { name, cells, undo, .. })| {
            cells.iter_mut().filter(|(_, cell)| !cell.dead && cell.value.is_some()).filter_map(
                move |(slot, cell)| {
                    cell.begin_change(slot, undo);
                    journal.note_component(index, announces.then_some((cell.entity, &*name)));
                    Some((cell.entity, cell.value.as_mut()?))
                },
            )
        });
        cells.into_iter().flatten()
    }

    #[inline]
    pub(super) fn column_named(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name() == name)
    }

    pub(super) fn component_value(&self, column: usize, entity: Entity) -> Value {
        self.slots.get(entity).map_or(Value::Nil, |slot| self.columns[column].value(slot))
    }

    pub(super) fn set_component_value(
        &mut self,
        index: usize,
        slot: Slot,
        path: &[Key],
        value: Value,
    ) -> Result<(), Fault> {
        let column = &mut self.columns[index];
        column.set_value(slot, self.nodes[slot].entity, path, value)?;
        self.journal
            .note_component(index, self.events.is_some().then_some((self.nodes[slot].entity, column.name())));
        Ok(())
    }

    fn typed<T: Component>(&self) -> Option<&Typed<T>> {
        self.columns.iter().find_map(|column| (&**column as &dyn Any).downcast_ref())
    }
}

fn typed_mut<T: Component>(columns: &mut [Box<dyn Column>]) -> Result<(usize, &mut Typed<T>), Fault> {
    let mut columns = columns.iter_mut().enumerate();
    let found =
        columns.find_map(|(index, column)| Some((index, (&mut **column as &mut dyn Any).downcast_mut()?)));
    found.ok_or_else(|| Fault::new(format!("{} is not a registered component", type_name::<T>())))
}
