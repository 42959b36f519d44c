//! What can only be judged once every definition has been read.

use super::Linker;
use crate::base::{Str, Value, nearest};
use crate::rules::{Def, DefId, Flags, Hook, Kind, Phase, Problem, Trigger};

/// A property may be looked for in each.
const MAX_ANCESTORS: usize = 64;

impl Linker<'_> {
    /// Returns the start room, unless the definitions are too broken to look at any further.
    pub(super) fn finish(&mut self) -> Option<DefId> {
        // A grid whose map could not be read has nowhere for anything to be.
        let has_maps = self.rules.defs.iter().all(|def| def.kind != Kind::Grid || def.grid().is_some());
        let mut is_usable = self.problems.len() <= super::MAX_PROBLEMS;
        if let Some(id) = self.find_loop(|def| self.rules[def].parent.into_iter().collect()) {
            self.report(id, "it is its own ancestor", "parent");
            return None;
        }
        let remote =
            self.rules.all().find(|&(id, _)| self.rules.lineage(id).nth(MAX_ANCESTORS + 1).is_some());
        if let Some((id, _)) = remote {
            self.report(id, format!("it may have {MAX_ANCESTORS} ancestors, its kind included"), "parent");
            return None;
        }
        self.house_shared_things();
        if let Some(id) = self.find_loop(|def| self.rules[def].at.into_iter().collect()) {
            self.report(id, "following `at` from here leads back here, so it would be inside itself", "at");
            is_usable = false;
        }
        if let Some(id) = self.find_loop(|def| self.rules.stock(def).iter().map(|stock| stock.def).collect())
        {
            self.report(id, "it stocks itself, directly or not, so there would be no end of them", "stock");
            is_usable = false;
        }
        if !has_maps {
            return None;
        }
        self.rules.grids.clone().into_iter().for_each(|grid| self.finish_grid(grid));
        // Judged before any is named after its id, or its children would inherit that name.
        let named: Vec<_> =
            self.rules.all().map(|(id, _)| !self.rules.default_of(id, "name").is_nil()).collect();
        for (id, named) in DefId::all().zip(named) {
            self.fill_in(id, named);
            if let Some((message, word)) = self.wrong_reference(&self.rules[id])
                && !self.faulty.contains(&id)
                && !self.rules.find(&word).is_some_and(|other| self.faulty.contains(&other))
            {
                self.report(id, message, &word);
            }
        }
        self.derive();
        self.start().filter(|_| is_usable)
    }

    /// Puts each thing that is in several rooms `at` one of them, which holds it.
    fn house_shared_things(&mut self) {
        let shared = std::mem::take(&mut self.shared);
        for places in shared.chunk_by(|one, other| one.0 == other.0) {
            let (thing, rules) = (places[0].0, &*self.rules);
            let exists_once =
                |&room: &DefId| matches!(rules[room].kind, Kind::Room | Kind::Grid) && rules[room].unique;
            let is_listed = |&room: &DefId| {
                rules.lineage(room).any(|def| places.iter().any(|&(_, place)| rules[place].id == def.id))
            };
            let descendant = || rules.all().map(|(id, _)| id).filter(exists_once).find(is_listed);
            let Some(home) = places.iter().map(|&(_, place)| place).find(exists_once).or_else(descendant)
            else {
                self.report(
                    thing,
                    "`at` must list a room or grid that exists once, or the parent of one",
                    "at",
                );
                continue;
            };
            if rules.default_of(thing, "enterable").is_true() {
                self.report(thing, "nobody can get into something that is in several rooms", "enterable");
            }
            let is_unsaid = self.rules.default_of(thing, "fixed").is_nil();
            let home = self.entrance(home);
            let def = &mut self.rules[thing];
            def.at = Some(home);
            if is_unsaid {
                def.props.put(&"fixed".into(), &[], Some(true.into()));
            }
            places.iter().for_each(|&(_, place)| self.rules.shared.entry(place).or_default().push(thing));
        }
    }

    fn fill_in(&mut self, id: DefId, named: bool) {
        let def = &mut self.rules[id];
        if !named && def.tile_of().is_none() {
            let name = def.id.rsplit(':').next().unwrap_or_default().replace('_', " ");
            def.props.put(&"name".into(), &[], Some(name.into()));
        }
        if def.props.get("locked") == Some(&Value::Bool(true)) && def.props.get("open").is_none() {
            def.props.put(&"open".into(), &[], Some(false.into()));
        }
    }

    fn derive(&mut self) {
        for id in DefId::all().take(self.rules.defs.len()) {
            let lineage: smallvec::SmallVec<[_; 4]> = self.rules.lineage(id).collect();
            let name = self.rules.default_of(id, "name");
            let name = if let Value::Text(name) = name { name.clone() } else { lineage[0].id.clone() };
            let is_witness = |hook: &Hook| matches!(hook.trigger, Trigger::Action(Phase::Witness, ..));
            let witnesses = lineage.iter().flat_map(|def| &def.hooks).any(is_witness);
            let flags = if witnesses { Flags::WITNESS } else { Flags::default() };
            let flags = lineage.into_iter().rev().fold(flags, |flags, def| flags.under(&def.props));
            (self.rules[id].name, self.rules[id].flags) = (name, flags);
        }
    }

    /// A reference to something of the wrong sort, and that thing's id.
    fn wrong_reference(&self, def: &Def) -> Option<(String, Str)> {
        let at = |id: DefId| &self.rules[id];
        // A grid that is a template may still lead to its own cells.
        let is_once = |other: &Def| {
            other.unique || other.tile_of().is_some_and(|grid| at(grid).unique || def.tile_of() == Some(grid))
        };
        let blame = |other: &Def, why: &str| Some((format!("\"{}\" {why}", other.id), other.id.clone()));
        let exits = def.exits.iter().filter(|exit| exit.door().is_none());
        let ends = exits.filter_map(|exit| exit.to).chain(def.sides.into_iter().flatten());
        for tile in ends.clone().chain(def.at) {
            if let Some(why) = self.why_not_one_cell(tile) {
                return blame(at(tile), &why);
            }
        }
        for end in ends.map(at) {
            if end.kind != Kind::Room {
                return blame(end, "is not a room that can be walked into");
            } else if !is_once(end) {
                let why = "is a template, so no exit can lead there; leave out `template`";
                return blame(end.tile_of().map_or(end, at), why);
            }
        }
        if let Some(holder) = def.at.map(at).filter(|holder| !is_once(holder) || holder.kind == Kind::Door) {
            return blame(
                holder,
                "is a template or a door, so nothing can be `at` it; a template takes `stock`",
            );
        }
        let mut stock = def.stock.as_deref().unwrap_or_default().iter().map(|stock| at(stock.def));
        if let Some(stock) = stock.find(|stock| stock.unique || !stock.kind.is_movable()) {
            return blame(stock, "cannot be stocked; only an item, container or npc without `at` can");
        }
        if def.kind == Kind::Door && def.unique && def.sides.is_none() {
            return blame(def, "needs `between`, as in between = { hall = \"north\", yard = \"south\" }");
        }
        None
    }

    fn start(&mut self) -> Option<DefId> {
        let is_room = |def: &Def| matches!(def.kind, Kind::Room | Kind::Grid) && def.unique;
        let rooms = self.rules.all().filter(|(_, def)| is_room(def));
        let rooms: Vec<_> = rooms.map(|(id, _)| self.entrance(id)).take(2).collect();
        match (&self.starts[..], &rooms[..]) {
            (&[start], _) if let Some(why) = self.why_not_one_cell(start) => {
                self.report(start, format!("it {why}"), "start")
            }
            (&[start], _) if !self.rules[self.rules.grid_or_self(start)].unique => {
                self.report(start, "a template cannot be the start", "start")
            }
            (&[start], _) | (&[], &[start]) => return Some(start),
            (&[first, second, ..], _) => {
                let Def { id, origin, .. } = &self.rules[first];
                self.report(second, format!("\"{id}\" at {origin} is already the start"), "start");
                return Some(first);
            }
            // The mistake that has been reported may be the reason.
            (&[], _) if self.problems.len() > 0 => {}
            (&[], &[room, ..]) => {
                let slip = self.rules.all().filter(|(_, def)| is_room(def)).find_map(|(id, def)| {
                    let mut names = def.props.iter().map(|(name, _)| name);
                    Some((id, names.find(|name| nearest(name, ["start"]).is_some())?.clone()))
                });
                if let Some((room, name)) = slip {
                    self.report(
                        room,
                        format!("no room is the start; is `{name}` meant to be `start`?"),
                        &name,
                    );
                    return None;
                }
                let why = "no room is the start; add `start = true` to this one or another";
                self.report(self.rules.grid_or_self(room), why, "")
            }
            (&[], &[]) => self
                .problems
                .push(Problem::new("the world has no room; declare one, as in room \"hall\" {}", None)),
        }
        None
    }

    /// A definition that `next` leads back to.
    fn find_loop(&self, next: impl Fn(DefId) -> smallvec::SmallVec<[DefId; 4]>) -> Option<DefId> {
        let (mut open, mut done) = (vec![false; self.rules.defs.len()], vec![false; self.rules.defs.len()]);
        let mut stack: Vec<_> = DefId::all().map(|id| (id, false)).take(self.rules.defs.len()).collect();
        while let Some((id, leaving)) = stack.pop() {
            let index = id.index();
            if leaving {
                (open[index], done[index]) = (false, true);
            } else if open[index] {
                return Some(id);
            } else if !done[index] {
                open[index] = true;
                stack.push((id, true));
                stack.extend(next(id).into_iter().map(|id| (id, false)));
            }
        }
        None
    }
}
