//! A map from slots whose values lie side by side, so that a query reads only the entities that have one.

use slotmap::SecondaryMap;

use super::column::Slot;

#[derive(Clone)]
pub(crate) struct Packed<T> {
    places: SecondaryMap<Slot, usize>,
    slots: Vec<Slot>,
    values: Vec<T>,
}

impl<T> Packed<T> {
    pub fn new() -> Self {
        Self { places: SecondaryMap::new(), slots: Vec::new(), values: Vec::new() }
    }

    pub fn get(&self, slot: Slot) -> Option<&T> {
        self.places.get(slot).map(|&place| &self.values[place])
    }

    pub fn get_mut(&mut self, slot: Slot) -> Option<&mut T> {
        self.places.get(slot).map(|&place| &mut self.values[place])
    }

    pub fn insert(&mut self, slot: Slot, value: T) -> Option<T> {
        if let Some(old) = self.get_mut(slot) {
            return Some(std::mem::replace(old, value));
        }
        self.places.insert(slot, self.values.len());
        self.slots.push(slot);
        self.values.push(value);
        None
    }

    pub fn remove(&mut self, slot: Slot) {
        let Some(place) = self.places.remove(slot) else { return };
        self.slots.swap_remove(place);
        self.values.swap_remove(place);
        if let Some(&moved) = self.slots.get(place) {
            self.places[moved] = place;
        }
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.values.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Slot, &mut T)> {
        self.slots.iter().copied().zip(&mut self.values)
    }
}
