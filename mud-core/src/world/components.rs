//! A host's typed components: columns that roll back, save and show to scripts like any property.

use std::any::{Any, type_name};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::packed::Packed;
use super::{Entity, Slot, World};
use crate::script::Function;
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
    fn set_value(&mut self, slot: Slot, entity: Entity, value: &Value) -> Result<(), Fault>;
    fn set_dead(&mut self, slot: Slot, dead: bool);
    fn remove(&mut self, slot: Slot);
    fn undo(&mut self);
    fn commit(&mut self, saving: bool);
    fn has_unsaved(&self) -> bool;
    fn take_unsaved(&mut self) -> Vec<(Entity, Value)>;
}

#[derive(Clone)]
struct Cell<T> {
    entity: Entity,
    /// `None` once it has been removed in play.
    value: Option<T>,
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
}

impl dyn Column {
    pub fn of<T: Component>(name: Str) -> Box<Self> {
        Box::new(Typed::<T> { name, cells: Packed::new(), undo: Vec::new(), unsaved: Vec::new() })
    }
}

impl<T: Component> Typed<T> {
    fn read(&self, value: &Value) -> Result<Option<T>, Fault> {
        let mismatch =
            |fault| Fault::new(format!("{value} does not fit the component \"{}\": {fault}", self.name));
        value.to_serde().map_err(mismatch)
    }

    fn replace(&mut self, slot: Slot, entity: Entity, value: Option<T>) {
        let unsaved = self.cells.get(slot).is_some_and(|cell| cell.unsaved);
        let old = self.cells.insert(slot, Cell { entity, value, own: true, dead: false, unsaved });
        self.undo.push((slot, old));
    }
}

impl<T: Component> Cell<T> {
    fn change(&mut self, slot: Slot, undo: &mut Vec<(Slot, Option<Self>)>) -> Option<&mut T> {
        undo.push((slot, Some(self.clone())));
        self.own |= self.value.is_some();
        self.value.as_mut()
    }

    fn to_value(&self) -> Value {
        // No save or reload accepts a function, so each fails, where nil would lose the component without a word.
        Value::from_serde(&self.value)
            .unwrap_or_else(|fault| Function::new(move |_, _| Err(fault.clone().into())).into())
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
        })
    }

    fn check(&self, value: &Value) -> Result<(), Fault> {
        self.read(value).map(drop)
    }

    fn seed(&mut self, slot: Slot, entity: Entity, default: &Value, own: Option<Value>) -> Result<(), Fault> {
        let value = self.read(own.as_ref().unwrap_or(default))?;
        if value.is_some() || own.is_some() {
            self.cells.insert(slot, Cell { entity, value, own: own.is_some(), dead: false, unsaved: false });
        }
        Ok(())
    }

    fn value(&self, slot: Slot) -> Value {
        self.cells.get(slot).map_or(Value::Nil, Cell::to_value)
    }

    fn own_value(&self, slot: Slot) -> Option<Value> {
        self.cells.get(slot).filter(|cell| cell.own).map(Cell::to_value)
    }

    fn set_value(&mut self, slot: Slot, entity: Entity, value: &Value) -> Result<(), Fault> {
        self.read(value).map(|value| self.replace(slot, entity, value))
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

    fn take_unsaved(&mut self) -> Vec<(Entity, Value)> {
        let take = |slot| {
            let cell = self.cells.get_mut(slot)?;
            cell.unsaved = false;
            Some((cell.entity, cell.to_value()))
        };
        self.unsaved.drain(..).filter_map(take).collect()
    }
}

impl World {
    /// The entity's component of this type.
    pub fn component<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.typed::<T>()?.cells.get(self.slots.get(entity)?)?.value.as_ref()
    }

    /// The entity's component, to change. The change is journalled like any other.
    pub fn component_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let slot = self.living(entity).ok()?;
        let (index, column) = typed_mut::<T>(&mut self.columns).ok()?;
        let cell = column.cells.get_mut(slot).filter(|cell| cell.value.is_some())?;
        self.journal.note_component(index, self.events.is_some().then_some((entity, &column.name)));
        cell.change(slot, &mut column.undo)
    }

    /// Gives the entity a component, or with `None` takes it away.
    pub fn set_component<T: Component>(&mut self, entity: Entity, value: Option<T>) -> Result<(), Fault> {
        let slot = self.living(entity)?;
        Value::from_serde(&value)?;
        let (index, column) = typed_mut::<T>(&mut self.columns)?;
        column.replace(slot, entity, value);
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
                    journal.note_component(index, announces.then_some((cell.entity, &*name)));
                    Some((cell.entity, cell.change(slot, undo)?))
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
        let whole = if path.is_empty() { value } else { column.value(slot).with(path, value) };
        column.set_value(slot, self.nodes[slot].entity, &whole)?;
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
