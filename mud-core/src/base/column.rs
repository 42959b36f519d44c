//! The storage for one type of component, behind an interface that does not know the type.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::fault::Fault;
use super::function::Function;
use super::packed::Packed;
use super::value::{Key, Str, Value, round_trip};
use super::{Entity, Form, Table, unmarked};

slotmap::new_key_type! {
    pub(crate) struct Slot;
}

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
pub(crate) struct Cell<T> {
    pub entity: Entity,
    /// `None` once it has been removed in play.
    pub value: Option<T>,
    /// While a save loads, what it or a migration gave. Until that fits the type, there is no `value`.
    loaded: Option<Box<Value>>,
    /// How it is saved; `None` from when the host borrows it to change it until it has been checked.
    form: Option<Form>,
    own: bool,
    pub dead: bool,
    unsaved: bool,
}

pub(crate) struct Typed<T> {
    pub name: Str,
    pub cells: Packed<Cell<T>>,
    pub undo: Vec<(Slot, Option<Cell<T>>)>,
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
    pub fn set(&mut self, slot: Slot, entity: Entity, value: Option<T>) -> Result<(), Fault> {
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
    pub fn begin_change(&mut self, slot: Slot, undo: &mut Vec<(Slot, Option<Self>)>) {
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
        let (name, cells) = (self.name.clone(), self.cells.clone());
        Box::new(Self { name, cells, undo: Vec::new(), unsaved: Vec::new(), is_loading: false })
    }

    fn check(&self, value: &Value) -> Result<(), Fault> {
        read::<T>(&self.name, value, &[]).map(drop)
    }

    fn seed(&mut self, slot: Slot, entity: Entity, default: &Value, own: Option<Value>) -> Result<(), Fault> {
        let cell = match own {
            // A host that did not know the component has saved only where it differs from the definition.
            Some(own) if own.as_table().is_some_and(Table::is_patch) => {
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
