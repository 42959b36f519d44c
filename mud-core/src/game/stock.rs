//! `stock` fills a holder once and, with `every`, tops it up.

use std::sync::Arc;

use super::Game;
use crate::base::{Entity, Note, Outcome};
use crate::rules::{Kind, Stock};

/// Starts the name of both the note that an entry has been filled and the timer that tops it up.
pub(crate) const STOCK: Note<bool> = Note::new("$stock:");

impl Game {
    /// Fills the entries that never have been, and makes the timers match the definition.
    pub(crate) fn fill_stock(&mut self, holder: Entity) -> Outcome {
        if self.kind(holder) == Some(Kind::Grid) {
            return self.fill_grid(holder);
        }
        let Some(def) = self.def_id(holder).filter(|&def| !self.rules.stock(def).is_empty()) else {
            return Ok(());
        };
        if self.rules.extensions.is_stocked.is_some_and(|is_stocked| !is_stocked(self, holder)) {
            return Ok(());
        }
        let rules = Arc::clone(&self.rules);
        for stock in rules.stock(def) {
            let note = STOCK.of(&rules[stock.def].id);
            let name = note.as_str();
            if !self.has_note(holder, note.clone()) {
                self.set_note(holder, note.clone(), true)?;
                self.top_up(holder, stock)?;
            }
            let running = self.period(holder, name);
            if let Some(every) = stock.every.filter(|&every| running != Some(every) && self.exists(holder)) {
                self.start_timer(holder, every, true, name, &[])?;
            }
        }
        Ok(())
    }

    /// Runs the timer called `name`.
    pub(super) fn restock(&mut self, holder: Entity, name: &str) -> Outcome {
        let rules = Arc::clone(&self.rules);
        let entries = self.node(holder).map_or(&[][..], |node| rules.stock(node.def));
        let is_it =
            |stock: &&Stock| stock.every.is_some() && STOCK.suffix(name) == Some(&rules[stock.def].id);
        if let Some(stock) = entries.iter().find(is_it) {
            return self.top_up(holder, stock);
        }
        // The entry has been edited away.
        self.cancel(holder, name);
        Ok(())
    }

    fn top_up(&mut self, holder: Entity, stock: &Stock) -> Outcome {
        let there = self.children(holder).filter(|node| node.def == stock.def).count();
        let make = |game: &mut Self| game.make(stock.def, Some(holder), &[]).map(drop);
        (there..stock.count as usize).try_for_each(|_| self.deeper(make))
    }
}
