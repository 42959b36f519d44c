//! Private copies of areas and grids: making them, joining them, and closing them when the last player has gone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use crate::rules::{DefId, Happening};
use crate::space::Recipe;
use crate::world::{INNER, LEFT_BY, MEMBERS, OUTSIDE};
use crate::{Entity, Fault, Flag, Game, Halt, Key, Kind, Message, Outcome, Table, Value};

/// The timer that closes a copy which nobody has entered.
pub(super) const CLOSE: &str = "$close";
const UNENTERED: Duration = Duration::from_secs(60);

impl Game {
    /// Makes a private copy of a room or grid, as its definition has it. One that exists once and is in an area comes
    /// with all of that area. `fields` are set on it; a generated grid takes `width`, `height`, `density`, `seed` and
    /// `generate` from them.
    ///
    /// The copy closes when its last player leaves, or after a minute if none has come. What players put down in it
    /// goes back to them.
    pub fn copy(&mut self, id: &str, fields: &[(&str, Value)]) -> Outcome<Entity> {
        let (rules, def) = (Arc::clone(&self.rules), self.rules.lookup(id)?);
        let whole = rules.whole(def);
        if !matches!(rules[whole].kind, Kind::Room | Kind::Grid) {
            return Err(
                Fault::new(format!("\"{id}\" is not a room or a grid, so it cannot be copied")).into()
            );
        }
        self.attempt(|game| {
            let root = game.create_copy(whole, None)?;
            game.set_entry(root, MEMBERS, rules[whole].id.clone().into(), root.into())?;
            let is_recipe = |field: &str| rules[whole].grid().is_some() && Recipe::FIELDS.contains(&field);
            let (recipe, others): (Vec<_>, Vec<_>) =
                fields.iter().cloned().partition(|(field, _)| is_recipe(field));
            others.into_iter().try_for_each(|(field, value)| game.set(root, field, value))?;
            game.generate(root, &recipe)?;
            game.start_timer(root, UNENTERED, false, CLOSE, &[])?;
            game.furnish(root, whole, Some(root))?;
            Ok(game.landmark(root, def).unwrap_or(root))
        })
    }

    /// Makes the members that a copy has never had, and sets them up along with `new`.
    fn furnish(&mut self, root: Entity, def: DefId, new: Option<Entity>) -> Outcome {
        let (rules, mut made) = (Arc::clone(&self.rules), Vec::new());
        for other in rules.companions(def) {
            let id = Key::from(rules[other].id.clone());
            if self.note(root, MEMBERS).at(std::slice::from_ref(&id)).is_nil() {
                let member = self.create_copy(other, Some(root))?;
                self.set_entry(root, MEMBERS, id, member.into())?;
                self.generate(member, &[])?;
                made.push((member, rules[other].at));
            }
        }
        for (member, at) in made.iter().filter_map(|&(member, at)| Some((member, at?))) {
            let home = self.instance_near(root, at).unwrap_or(self.entrance(root));
            self.put(member, Some(home), true)?;
        }
        let members = || new.into_iter().chain(made.iter().map(|&(member, _)| member));
        members().try_for_each(|member| self.fill_stock(member))?;
        members().try_for_each(|member| self.happen(member, Happening::Spawn, &[]))
    }

    /// After an edit, gives each copy what has been added to its area, and clears away what has woken in one that has closed.
    pub(super) fn fit_copies(&mut self, copied: &[Entity]) -> Outcome {
        let mut copies = BTreeMap::<Entity, Vec<Entity>>::new();
        for &member in copied {
            let root = self.note(member, Flag::Copied.name()).as_entity();
            root.into_iter().for_each(|root| copies.entry(root).or_default().push(member));
        }
        for (root, mut places) in copies {
            places.retain(|&member| self.holder(member).is_none());
            match self.node(root).map(|node| node.def) {
                // What was carried out of a copy outlives it.
                _ if places.is_empty() => {}
                Some(def) => {
                    self.set_up(|game| game.furnish(root, def, None))?;
                    let was_entered = !self.note(root, OUTSIDE).is_nil();
                    self.world.vacated.extend(was_entered.then_some(root));
                }
                None => self.set_up(|game| game.clear_away(root, places))?,
            }
        }
        Ok(())
    }

    /// Where a private exit takes someone: into the copy that whoever they follow is in, or anyone of the same `party`,
    /// or else a new one. Only a player gets a new one.
    pub fn private_destination(
        &mut self,
        actor: Entity,
        from: Entity,
        direction: &str,
    ) -> Outcome<Option<Entity>> {
        let Some(def) = self.def(from).and_then(|def| def.exit(direction)?.to) else { return Ok(None) };
        let party = self.get(actor, "party");
        let mates = self.players().filter(|&player| party.is_true() && self.get(player, "party") == party);
        let company = [actor].into_iter().chain(self.get(actor, "following").as_entity()).chain(mates);
        let in_a_copy = company.filter(|&other| self.copy_of(other).is_some());
        let joined = { in_a_copy }.find_map(|other| self.local_instance(other, def));
        match joined {
            Some(joined) => Ok(Some(joined).filter(|&joined| self.exists(joined))),
            None if self.kind(actor) == Some(Kind::Player) => {
                self.copy(&self.rules[def].id.clone(), &[]).map(Some)
            }
            None => Ok(None),
        }
    }

    fn create_copy(&mut self, def: DefId, root: Option<Entity>) -> Result<Entity, Fault> {
        let member = self.create_as(def, false)?;
        self.set_note(member, Flag::Copied.name(), root.unwrap_or(member)).map(|()| member)
    }

    /// Closes the copies that this transaction has emptied.
    #[cold]
    pub(super) fn close_vacated(&mut self) {
        while let Some(root) = self.world.vacated.pop() {
            // The command may have used up its budget, and a large copy needs one of its own.
            let closed = self.set_up(|game| game.attempt(|game| game.close_if_empty(root)));
            if let Err(Halt::Fault(fault)) = closed {
                self.report(fault);
            }
        }
    }

    pub(super) fn close_if_empty(&mut self, root: Entity) -> Outcome {
        let inner = self.note(root, INNER).as_table().into_iter().flat_map(Table::iter);
        let is_passage = { inner }.any(|(copy, _)| copy.as_entity().is_some_and(|copy| self.exists(copy)));
        let is_empty =
            self.places_among(&self.members(root)).into_iter().all(|place| self.listeners(place).is_empty());
        if self.exists(root) && is_empty && !is_passage { self.close(root) } else { Ok(()) }
    }

    /// Closes a copy, whoever is in it. They go out the way that it was entered.
    pub(super) fn close(&mut self, root: Entity) -> Outcome {
        self.clear_away(root, self.members(root))
    }

    fn clear_away(&mut self, root: Entity, members: Vec<Entity>) -> Outcome {
        let outside = self.note(root, OUTSIDE).as_entity().filter(|&room| self.exists(room));
        let (outside, outer) = (outside.unwrap_or(self.start()), outside.and_then(|room| self.copy_of(room)));
        let places = self.places_among(&members);
        self.rescue(root, &places, outside)?;
        let doomed: Vec<_> =
            members.iter().filter(|&&member| self.holder(member).is_none()).copied().collect();
        let warned = doomed
            .iter()
            .flat_map(|&member| self.doomed(member))
            .filter(|thing| !thing.is_cell())
            .collect::<Vec<_>>();
        // Its hooks may destroy it again.
        if self.exists(root) {
            self.set_note(root, MEMBERS, Value::Nil)?;
        }
        warned.into_iter().for_each(|thing| self.isolate(|game| game.happen(thing, Happening::Destroy, &[])));
        let places: Vec<_> = places.into_iter().filter(|&place| self.exists(place)).collect();
        let players: Vec<_> = places.iter().flat_map(|&place| self.players_in(place)).collect();
        players.iter().try_for_each(|&player| self.put(player, Some(outside), false))?;
        for member in doomed {
            if self.exists(member) {
                self.erase(member)?;
            }
        }
        if let Some(outer) = outer.filter(|&outer| outer != root && self.exists(outer)) {
            self.set_entry(outer, INNER, root.into(), Value::Nil)?;
            self.world.vacated.push(outer);
        }
        players.into_iter().try_for_each(|player| self.show_room(player))
    }

    /// Gives players back what they put down, and puts outside whatever else came from there.
    fn rescue(&mut self, root: Entity, places: &[Entity], outside: Entity) -> Outcome {
        let mut waiting: Vec<_> =
            places.iter().flat_map(|&place| self.contents(place)).map(|thing| (thing, false)).collect();
        waiting.reverse();
        while let Some((thing, is_kept)) = waiting.pop() {
            let owner = self.prop(thing, LEFT_BY).as_entity();
            let is_placed = self.node(thing).is_some_and(|node| node.placed);
            if self.kind(thing) == Some(Kind::Player) || !self.exists(thing) {
                continue;
            }
            if !self.prop(thing, LEFT_BY).is_true() && !is_placed && (is_kept || thing > root) {
                let is_kept = is_kept || self.kind(thing) == Some(Kind::Npc);
                waiting.extend(self.contents(thing).map(|inner| (inner, is_kept)));
                continue;
            }
            self.set(thing, LEFT_BY, Value::Nil)?;
            match owner.filter(|&owner| self.exists(owner) && self.players_in(thing).next().is_none()) {
                Some(owner) => self.give_back(thing, owner, root, outside)?,
                None => self.put(thing, Some(outside), false)?,
            }
        }
        Ok(())
    }

    /// What they have no room for is put at their feet, unless they are absent.
    fn give_back(&mut self, thing: Entity, owner: Entity, root: Entity, outside: Entity) -> Outcome {
        let has_room = !self.is_playing(owner) || self.attempt(|game| game.check_room(thing, owner)).is_ok();
        let feet = self.room(owner).filter(|&room| self.copy_of(room) != Some(root)).unwrap_or(outside);
        let (holder, key) =
            if has_room { (owner, "engine.returned") } else { (feet, "engine.returned_down") };
        let from = self.holder(thing);
        self.put(thing, Some(holder), false)?;
        self.tell(owner, Message::key(key).with("thing", thing).style(crate::text::style::HINT))?;
        self.isolate(|game| game.happen(holder, Happening::Enter, &[thing.into(), from.into()]));
        Ok(())
    }

    fn members(&self, root: Entity) -> Vec<Entity> {
        let members = self.note(root, MEMBERS).as_table().into_iter().flat_map(Table::values);
        let members: BTreeSet<_> =
            members.filter_map(Value::as_entity).filter(|&member| self.exists(member)).collect();
        members.into_iter().collect()
    }

    /// The rooms, and the grids' cells that have anything in them.
    fn places_among(&self, members: &[Entity]) -> Vec<Entity> {
        let parts = members.iter().flat_map(|&member| self.parts(member));
        parts.filter(|&part| self.kind(part) == Some(Kind::Room)).collect()
    }
}
