//! A host's typed components, which roll back, save and show to scripts like any property.

use std::any::{Any, type_name};

use super::World;
use crate::base::{Column, Component, Entity, Fault, Key, Slot, Typed, Value};

/// Checks that the components which the host has changed in place, in this transaction, can be saved.
#[inline]
pub(crate) fn check_components(world: &mut World) -> Result<(), Fault> {
    world.columns.iter_mut().try_for_each(|column| column.check_changes())
}

/// Checks that the saved components fit their types, once migrations have had their chance to reshape them.
pub(crate) fn finish_loading_components(world: &mut World) -> Result<(), Fault> {
    world.columns.iter_mut().try_for_each(|column| column.finish_loading()).map_err(|(entity, fault)| {
        Fault::new(format!("on a \"{}\", {fault}; a `migration` can reshape it", world.id(entity)))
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
        self.journal.record_component(index, self.events.is_some().then_some((entity, &column.name)));
        cell.value.as_mut()
    }

    /// Gives the entity a component, or with `None` takes it away. A value that would not come back from a save as
    /// it is now is refused.
    pub fn set_component<T: Component>(&mut self, entity: Entity, value: Option<T>) -> Result<(), Fault> {
        let slot = self.living(entity)?;
        let (index, column) = typed_mut::<T>(&mut self.columns)?;
        column.set(slot, entity, value)?;
        self.journal.record_component(index, self.events.is_some().then_some((entity, &column.name)));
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
                    journal.record_component(index, announces.then_some((cell.entity, &*name)));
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

    pub(super) fn set_component_value(
        &mut self,
        index: usize,
        slot: Slot,
        path: &[Key],
        value: Value,
    ) -> Result<(), Fault> {
        let (column, entity) = (&mut self.columns[index], self.nodes[slot].entity);
        column.set_value(slot, entity, path, value)?;
        self.journal.record_component(index, self.events.is_some().then_some((entity, column.name())));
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
