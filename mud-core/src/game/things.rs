//! Making, moving and destroying, with the hooks that these set off.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Game;
use super::prompts::has_questions;
use crate::base::{Call, Entity, Fault, Note, Outcome, Str, Value};
use crate::perception::look_around;
use crate::rules::{DefId, EntityEvent, Kind, Trigger};
use crate::text::Message;
use crate::world::Node;

/// Starts the name of the world's note that a thing which exists once was destroyed.
pub(crate) const GONE: Note<bool> = Note::new("$gone:");

impl Game {
    /// Makes a thing from a template, inside `holder`. A room takes no holder.
    pub fn spawn(&mut self, id: &str, holder: impl Into<Option<Entity>>) -> Outcome<Entity> {
        let (def, holder) = (self.rules.lookup(id)?, holder.into());
        let why = match (self.rules[def].kind, holder) {
            _ if self.rules[def].unique => {
                "exists once, so it cannot be spawned; move it instead, or make it a template"
            }
            _ if self.rules[def].tile_of().is_some() => {
                "is a tile, so it cannot be spawned; set a cell's `tile`"
            }
            (Kind::Player | Kind::Door, _) => "cannot be spawned",
            _ if id.starts_with('$') => "cannot be spawned",
            (Kind::Room | Kind::Grid, Some(_)) => "is a place, so it cannot be spawned inside anything",
            (Kind::Room | Kind::Grid, None) | (_, Some(_)) => {
                return self.attempt(|game| game.make(def, holder, &[]));
            }
            (_, None) => "needs somewhere to be: spawn(id, holder)",
        };
        Err(Fault::new(format!("\"{id}\" {why}")).into())
    }

    /// Moves a thing or person into `holder`. It tells nobody, and checks only that nothing ends up inside itself.
    pub fn move_to(&mut self, thing: Entity, holder: Entity) -> Outcome {
        self.move_and(thing, holder, |_| Ok(()))
    }

    /// Like [`Game::move_to`], running `narrate` between the move and its `leave` and `enter` hooks.
    pub(crate) fn move_and(
        &mut self,
        thing: Entity,
        holder: Entity,
        narrate: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        self.living(thing)?;
        let Some(from) = self.holder(thing) else {
            let why = "cannot be moved: it is a room, a door or an absent player";
            return Err(Fault::new(format!("\"{}\" {why}", self.id(thing))).into());
        };
        let holder = self.check_holder(holder)?;
        if thing == holder || self.holds(thing, holder) {
            return self.refuse(Message::key("engine.inside_itself").with("thing", thing));
        }
        if self.is_away(holder) && self.players_in(thing).next().is_some() {
            return Err(Fault::new("a player cannot be given to one who is absent").into());
        }
        self.put(thing, Some(holder), false)?;
        self.arrive(thing, holder, narrate)?;
        if from != holder {
            self.raise_for(from, EntityEvent::Leave, &[thing.into(), holder.into()])?;
            self.raise_for(holder, EntityEvent::Enter, &[thing.into(), from.into()])?;
        }
        Ok(())
    }

    /// Records that a thing or a rider has come to `holder`, and runs `narrate`.
    #[inline]
    pub(crate) fn arrive(
        &mut self,
        thing: Entity,
        holder: Entity,
        narrate: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        if self.kind(thing) == Some(Kind::Player) {
            self.stats.room_changes += u64::from(self.kind(holder) == Some(Kind::Room));
            let is_new = look_around(self, thing)?;
            self.returning = (!is_new).then_some((thing, holder));
        }
        self.record_visit(thing);
        let told = narrate(self);
        self.returning = None;
        told?;
        if self.kind(thing) == Some(Kind::Player) && has_questions(self, thing) {
            self.lapse_questions(thing, false)?;
        }
        Ok(())
    }

    /// Destroys an entity and all that it holds, but for players, who go to its room or else to the start.
    pub fn destroy(&mut self, entity: Entity) -> Outcome {
        self.living(entity)?;
        if entity.is_cell() {
            return Err(Fault::new("a cell cannot be destroyed; set its `tile`").into());
        }
        for handler in &Arc::clone(&self.rules).extensions.destroying {
            if handler(self, entity)? {
                return Ok(());
            }
        }
        let is_start = entity == self.grid_or_self(self.start());
        if is_start || entity == Entity::WORLD || self.kind(entity) == Some(Kind::Player) {
            return Err(Fault::new("neither a player nor the start room can be destroyed").into());
        }
        for doomed in self.doomed(entity).into_iter().filter(|doomed| !doomed.is_cell()) {
            self.raise_for(doomed, EntityEvent::Destroy, &[])?;
        }
        // The hooks may have saved some things, or finished the job.
        if !self.exists(entity) {
            return Ok(());
        }
        let refuge =
            self.room(entity).filter(|&room| self.grid_or_self(room) != entity).unwrap_or(self.start());
        let players: Vec<_> = self.players_in(entity).collect();
        players.iter().try_for_each(|&player| self.put(player, Some(refuge), false))?;
        self.erase(entity)?;
        players.into_iter().try_for_each(|player| self.show_room(player))
    }

    /// Shows a player where they are.
    pub fn show_room(&mut self, player: Entity) -> Outcome {
        match self.kind(player) {
            Some(Kind::Player) if self.room(player).is_some() => {
                self.note_light(player)?;
                self.show_command(player, "look")
            }
            _ => Ok(()),
        }
    }

    /// The properties are set before any hook runs.
    pub(super) fn make(
        &mut self,
        def: DefId,
        holder: Option<Entity>,
        props: &[(Str, Value)],
    ) -> Outcome<Entity> {
        let holder = holder.map(|holder| self.check_holder(holder)).transpose()?;
        let entity = self.create(def)?;
        props.iter().try_for_each(|(name, value)| self.set(entity, name, value.clone()))?;
        self.generate(entity, &[])?;
        self.put(entity, holder, true)?;
        self.fill_stock(entity)?;
        self.raise_for(entity, EntityEvent::Spawn, &[])?;
        Ok(entity)
    }

    /// Destroys without hooks.
    pub(crate) fn erase(&mut self, entity: Entity) -> Result<(), Fault> {
        for doomed in self.doomed(entity).into_iter().rev() {
            self.spend(2)?;
            if self.node(doomed).is_some_and(|node| node.placed) {
                self.world.set_note(Entity::WORLD, GONE.of(self.world.id(doomed)), true)?;
            }
            self.delete(doomed)?;
        }
        Ok(())
    }

    pub(crate) fn raise_for(&mut self, entity: Entity, event: EntityEvent, args: &[Value]) -> Outcome {
        if !self.rules.has_hooks_for[event as usize] {
            return Ok(());
        }
        let (rules, mut due) = (Arc::clone(&self.rules), SmallVec::new());
        self.add_hooks(&mut due, &rules, entity, |trigger| *trigger == Trigger::On(event));
        for (this, function) in due {
            if self.exists(entity) {
                self.invoke(function, Call { this, action: None, args })?;
            }
        }
        Ok(())
    }

    /// The entity, if it is a player, and the outermost players inside it.
    pub(crate) fn players_in(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let inside = self.parts(entity).flat_map(|part| self.walk(part, |node| node.kind != Kind::Player));
        let all = self.node(entity).into_iter().chain(inside);
        all.filter(|node| node.kind == Kind::Player).map(|node| node.entity)
    }

    /// All that would go with the entity, each holder before what it holds.
    pub(crate) fn doomed(&self, entity: Entity) -> SmallVec<[Entity; 4]> {
        let goes = |node: &Node| node.kind != Kind::Player;
        let inside = |part| self.walk(part, goes).filter(|node| goes(node)).map(|node| node.entity);
        self.parts(entity).flat_map(|part| [part].into_iter().chain(inside(part))).collect()
    }

    /// Returns where what is put there goes: for a grid, its entrance.
    fn check_holder(&mut self, holder: Entity) -> Result<Entity, Fault> {
        let holder = self.entrance(holder);
        self.living(holder)?;
        match holder == Entity::WORLD || self.kind(holder) == Some(Kind::Door) {
            true => Err(Fault::new("a door cannot hold things")),
            false => Ok(holder),
        }
    }
}
