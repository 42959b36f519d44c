//! Making, moving and destroying, with the hooks that these set off.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::rules::{DefId, Happening, Trigger};
use crate::{Action, Call, Entity, Fault, Game, Kind, Message, Outcome, Value};

/// Starts the name of the world's note that a thing which exists once was destroyed.
pub(crate) const GONE: &str = "$gone:";

impl Game {
    /// Makes a thing from a template, inside `holder`. A room takes no holder.
    pub fn spawn(&mut self, id: &str, holder: impl Into<Option<Entity>>) -> Outcome<Entity> {
        let (def, holder) = (self.rules.lookup(id)?, holder.into());
        let why = match (self.rules[def].kind, holder) {
            _ if self.rules[def].unique => {
                "exists once, so it cannot be spawned; move it instead, or make it a template"
            }
            (Kind::Player | Kind::Door, _) => "cannot be spawned",
            _ if id.starts_with('$') => "cannot be spawned",
            (Kind::Room, Some(_)) => "is a room, so it cannot be spawned inside anything",
            (Kind::Room, None) | (_, Some(_)) => return self.attempt(|game| game.make(def, holder)),
            (_, None) => "needs somewhere to be: spawn(id, holder)",
        };
        Err(Fault::new(format!("\"{id}\" {why}")).into())
    }

    /// Moves a thing or person into `holder`. It tells nobody, and checks only that nothing ends up inside itself.
    pub fn move_to(&mut self, thing: Entity, holder: Entity) -> Outcome {
        self.move_and(thing, holder, |_| Ok(()))
    }

    /// Like [`Game::move_to`], running `narrate` between the move and its `leave` and `enter` hooks.
    pub fn move_and(
        &mut self,
        thing: Entity,
        holder: Entity,
        narrate: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        self.living(thing)?;
        let Some(from) = self.holder(thing) else {
            let what = self.definition(thing).map_or("", |id| id);
            return Err(Fault::new(format!(
                "\"{what}\" cannot be moved: it is a room, a door or an absent player"
            ))
            .into());
        };
        self.check_holder(holder)?;
        if thing == holder || self.holds(thing, holder) {
            return self.refuse(Message::key("engine.inside_itself").with("thing", thing));
        }
        if self.is_away(holder) && self.players_in(thing).next().is_some() {
            return Err(Fault::new("a player cannot be given to one who is absent").into());
        }
        self.put(thing, Some(holder), false)?;
        if self.kind(thing) == Some(Kind::Player) && self.kind(holder) == Some(Kind::Room) {
            self.stats.room_changes += 1;
        }
        self.note_room(thing);
        narrate(self)?;
        if from != holder {
            self.happen(from, Happening::Leave, &[thing.into(), holder.into()])?;
            self.happen(holder, Happening::Enter, &[thing.into(), from.into()])?;
        }
        Ok(())
    }

    /// Destroys an entity and all that it holds, but for players, who go to its room or else to the start.
    pub fn destroy(&mut self, entity: Entity) -> Outcome {
        self.living(entity)?;
        if self.kind(entity) == Some(Kind::Player) || entity == self.start() || entity == Entity::WORLD {
            return Err(Fault::new("neither a player nor the start room can be destroyed").into());
        }
        for doomed in self.doomed(entity) {
            self.happen(doomed, Happening::Destroy, &[])?;
        }
        // The hooks may have saved some things, or finished the job.
        if !self.exists(entity) {
            return Ok(());
        }
        let refuge = self.room(entity).filter(|&room| room != entity).unwrap_or(self.start());
        let players: Vec<_> = self.players_in(entity).collect();
        players.iter().try_for_each(|&player| self.put(player, Some(refuge), false))?;
        self.erase(entity)?;
        players.into_iter().try_for_each(|player| self.show_room(player))
    }

    /// Shows a player where they are.
    pub fn show_room(&mut self, player: Entity) -> Outcome {
        match self.kind(player) {
            Some(Kind::Player) if self.room(player).is_some() => self.perform(Action::new(player, "look")),
            _ => Ok(()),
        }
    }

    pub(super) fn make(&mut self, def: DefId, holder: Option<Entity>) -> Outcome<Entity> {
        holder.map(|holder| self.check_holder(holder)).transpose()?;
        let entity = self.create(def)?;
        self.put(entity, holder, true)?;
        self.fill_stock(entity)?;
        self.happen(entity, Happening::Spawn, &[])?;
        Ok(entity)
    }

    /// Destroys without hooks.
    pub(super) fn erase(&mut self, entity: Entity) -> Result<(), Fault> {
        for doomed in self.doomed(entity).into_iter().rev() {
            self.spend(2)?;
            if self.node(doomed).is_some_and(|node| node.placed) {
                let tombstone = format!("{GONE}{}", self.definition(doomed).map_or("", |id| id));
                self.set_note(Entity::WORLD, &tombstone, true)?;
            }
            self.delete(doomed)?;
        }
        Ok(())
    }

    pub(super) fn happen(&mut self, entity: Entity, happening: Happening, args: &[Value]) -> Outcome {
        if !self.rules.happens[happening as usize] {
            return Ok(());
        }
        let (rules, mut due) = (Arc::clone(&self.rules), SmallVec::new());
        self.add_hooks(&mut due, &rules, entity, |trigger| *trigger == Trigger::On(happening));
        for (this, function) in due {
            if self.exists(entity) {
                self.invoke(function, Call { this, action: None, args })?;
            }
        }
        Ok(())
    }

    /// The entity, if it is a player, and the outermost players inside it.
    pub(super) fn players_in(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let all = self.node(entity).into_iter().chain(self.walk(entity, |node| node.kind != Kind::Player));
        all.filter(|node| node.kind == Kind::Player).map(|node| node.entity)
    }

    fn doomed(&self, entity: Entity) -> SmallVec<[Entity; 4]> {
        let inside =
            self.walk(entity, |node| node.kind != Kind::Player).filter(|node| node.kind != Kind::Player);
        [entity].into_iter().chain(inside.map(|node| node.entity)).collect()
    }

    fn check_holder(&self, holder: Entity) -> Result<(), Fault> {
        self.living(holder)?;
        match holder == Entity::WORLD || self.kind(holder) == Some(Kind::Door) {
            true => Err(Fault::new("a door cannot hold things")),
            false => Ok(()),
        }
    }
}
