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
        let Some(def) =
            self.node(holder).map(|node| node.def).filter(|&def| !self.rules.stock(def).is_empty())
        else {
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
            let running =
                self.timer(holder, name).and_then(|timer| timer.every).map(std::time::Duration::from_nanos);
            match stock.every {
                Some(every) if running != Some(every) && self.exists(holder) => {
                    self.start_timer(holder, every, true, name, &[])?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Runs the timer called `name`.
    pub(super) fn restock(&mut self, holder: Entity, name: &str) -> Outcome {
        let rules = Arc::clone(&self.rules);
        let entries = self.node(holder).map_or(&[][..], |node| rules.stock(node.def));
        match entries
            .iter()
            .find(|stock| stock.every.is_some() && STOCK.suffix(name) == Some(&rules[stock.def].id))
        {
            Some(stock) => self.top_up(holder, stock),
            // The entry has been edited away.
            None => {
                self.cancel(holder, name);
                Ok(())
            }
        }
    }

    fn top_up(&mut self, holder: Entity, stock: &Stock) -> Outcome {
        let there = self.children(holder).filter(|node| node.def == stock.def).count();
        (there..stock.count as usize)
            .try_for_each(|_| self.deeper(|game| game.make(stock.def, Some(holder))).map(drop))
    }
}
