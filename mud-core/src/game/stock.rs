//! `stock` fills a holder once and, with `every`, tops it up.

use std::sync::Arc;

use ecow::eco_format;

use crate::rules::Stock;
use crate::{Entity, Game, Kind, Outcome, Value};

/// Starts the name of both the note that an entry has been filled and the timer that tops it up.
pub(crate) const STOCK: &str = "$stock:";

impl Game {
    /// Whether someone begins with all that their definition gives them. A world denies that to guests with
    /// `outfit_guests = false`, since anyone can be a new guest again and again, and hand over what each was given.
    pub fn is_outfitted(&self, who: Entity) -> bool {
        !self.is_guest(who) || self.prop(who, "outfit_guests") != &Value::Bool(false)
    }

    /// Fills the entries that never have been, and makes the timers match the definition.
    pub(super) fn fill_stock(&mut self, holder: Entity) -> Outcome {
        if self.kind(holder) == Some(Kind::Grid) {
            return self.fill_grid(holder);
        }
        let Some(def) =
            self.node(holder).map(|node| node.def).filter(|&def| !self.rules.stock(def).is_empty())
        else {
            return Ok(());
        };
        if !self.is_outfitted(holder) {
            return Ok(());
        }
        let rules = Arc::clone(&self.rules);
        for stock in rules.stock(def) {
            let name = eco_format!("{STOCK}{}", rules[stock.def].id);
            if self.note(holder, &name).is_nil() {
                self.set_note(holder, &name, true)?;
                self.top_up(holder, stock)?;
            }
            let running =
                self.timer(holder, &name).and_then(|timer| timer.every).map(std::time::Duration::from_nanos);
            match stock.every {
                Some(every) if running != Some(every) && self.exists(holder) => {
                    self.start_timer(holder, every, true, &name, &[])?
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
            .find(|stock| stock.every.is_some() && name.strip_prefix(STOCK) == Some(&rules[stock.def].id))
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
