//! Private copies of areas and grids: making them, joining them, and closing them when the last player has gone.

use std::sync::Arc;
use std::time::Duration;

use crate::rules::{Def, DefId, Happening, Rules};
use crate::space::Recipe;
use crate::world::{INNER, LEFT_BY, MEMBERS, OUTSIDE};
use crate::{Entity, Fault, Flag, Game, Kind, Message, Outcome, Table, Value};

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
        self.spend(rules.defs.len() as u64 / 16)?;
        self.attempt(|game| {
            let root = game.create_copy(whole, None)?;
            let mut members = vec![(whole, root)];
            for other in companions(&rules, whole) {
                members.push((other, game.create_copy(other, Some(root))?));
            }
            game.set_note(
                root,
                MEMBERS,
                members.iter().map(|&(def, member)| (rules[def].id.clone(), member)).collect::<Table>(),
            )?;
            let is_recipe = |field: &str| rules[whole].grid().is_some() && Recipe::FIELDS.contains(&field);
            let (recipe, others): (Vec<_>, Vec<_>) =
                fields.iter().cloned().partition(|(field, _)| is_recipe(field));
            others.into_iter().try_for_each(|(field, value)| game.set(root, field, value))?;
            for &(_, member) in &members {
                game.generate(member, if member == root { &recipe } else { &[] })?;
            }
            for &(def, member) in &members {
                if let Some(at) = rules[def].at {
                    let home = game.instance_near(root, at);
                    game.put(member, home, true)?;
                }
            }
            game.start_timer(root, UNENTERED, false, CLOSE, &[])?;
            members.iter().try_for_each(|&(_, member)| game.fill_stock(member))?;
            members.iter().try_for_each(|&(_, member)| game.happen(member, Happening::Spawn, &[]))?;
            Ok(game.landmark(root, def).unwrap_or(root))
        })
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
            if let Err(crate::Halt::Fault(fault)) = closed {
                self.report(fault);
            }
        }
    }

    pub(super) fn close_if_empty(&mut self, root: Entity) -> Outcome {
        let inner = self.note(root, INNER).as_table().into_iter().flat_map(Table::iter);
        let is_passage = { inner }
            .any(|(copy, _)| Value::from(copy.clone()).as_entity().is_some_and(|copy| self.exists(copy)));
        let is_empty = self.places_of(root).into_iter().all(|place| self.listeners(place).is_empty());
        if self.exists(root) && is_empty && !is_passage { self.close(root) } else { Ok(()) }
    }

    /// Closes a copy, whoever is in it. They go out the way that it was entered.
    pub(super) fn close(&mut self, root: Entity) -> Outcome {
        // Its hooks may destroy it again.
        let members: Vec<_> = self.members(root).collect();
        let outside = self.note(root, OUTSIDE).as_entity().filter(|&room| self.exists(room));
        let (outside, outer) = (outside.unwrap_or(self.start()), outside.and_then(|room| self.copy_of(room)));
        let places = self.places_of(root);
        self.rescue(root, &places, outside)?;
        let doomed: Vec<_> =
            members.iter().filter(|&&member| self.holder(member).is_none()).copied().collect();
        let warned = doomed
            .iter()
            .flat_map(|&member| self.doomed(member))
            .filter(|thing| !thing.is_cell())
            .collect::<Vec<_>>();
        self.set_note(root, MEMBERS, Value::Nil)?;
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
            let owner = self.note(thing, LEFT_BY).as_entity();
            let is_placed = self.node(thing).is_some_and(|node| node.placed);
            if self.kind(thing) == Some(Kind::Player) {
                continue;
            }
            if owner.is_none() && !is_placed && (is_kept || thing > root) {
                let is_kept = is_kept || self.kind(thing) == Some(Kind::Npc);
                waiting.extend(self.contents(thing).map(|inner| (inner, is_kept)));
                continue;
            }
            self.set_note(thing, LEFT_BY, Value::Nil)?;
            let owner = owner.filter(|&owner| self.exists(owner) && self.players_in(thing).next().is_none());
            self.put(thing, owner.or(Some(outside)), false)?;
            if let Some(owner) = owner {
                self.tell(
                    owner,
                    Message::key("engine.returned").with("thing", thing).style(crate::style::HINT),
                )?;
            }
        }
        Ok(())
    }

    fn members(&self, root: Entity) -> impl Iterator<Item = Entity> {
        let members = self.note(root, MEMBERS).as_table().into_iter().flat_map(Table::values);
        members.filter_map(Value::as_entity).filter(|&member| self.exists(member))
    }

    /// Its rooms, and the cells that have anything in them.
    fn places_of(&self, root: Entity) -> Vec<Entity> {
        let rooms = self.members(root).filter(|&member| self.kind(member) == Some(Kind::Room));
        rooms.chain(self.members(root).flat_map(|member| self.made_cells(member))).collect()
    }
}

/// What is copied along with a place: its area's other places, their doors, and what starts in them.
fn companions(rules: &Rules, first: DefId) -> impl Iterator<Item = DefId> {
    let area = |def: &Def| def.id.split_once(':').map(|(area, _)| area.to_owned());
    let prefix = area(&rules[first]).filter(|_| rules[first].unique).map(|area| area + ":");
    let is_inside = move |place: DefId| {
        let place = rules.whole(place);
        place == first || prefix.as_ref().is_some_and(|prefix| rules[place].id.starts_with(prefix))
    };
    let belongs = move |&(id, def): &(DefId, &Def)| match def.kind {
        _ if id == first || !def.unique => false,
        Kind::Door => def.sides.into_iter().flatten().any(&is_inside),
        _ => std::iter::successors(Some(id), |&thing| rules[thing].at).last().is_some_and(&is_inside),
    };
    rules.all().filter(belongs).map(|(id, _)| id)
}
