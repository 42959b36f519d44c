//! The standard views: a room, a thing and an inventory, as one viewer perceives them.

use serde::Serialize;

use crate::base::Call;
use crate::perception::{can_see, is_in_the_dark, surroundings};
use crate::rules::{Scripting, view_of};
use crate::{Action, Entity, Flag, Game, Halt, Kind, Message, Outcome, RulesBuilder, Str, Value};

#[derive(Serialize)]
struct Room {
    /// In the dark, there is none.
    id: Option<Entity>,
    name: String,
    desc: Option<String>,
    dark: bool,
    things: Vec<Thing>,
    people: Vec<Thing>,
    exits: Vec<Exit>,
}

#[derive(Serialize)]
struct Exit {
    direction: Str,
    label: Str,
    door: Option<Entity>,
}

#[derive(Serialize)]
struct Thing {
    id: Entity,
    name: String,
    kind: &'static str,
    /// Only in a view of this thing alone.
    desc: Option<String>,
    scenery: bool,
    worn: bool,
    wielded: bool,
    /// Of a door or a container.
    open: Option<bool>,
    /// Of what can be switched.
    active: Option<bool>,
    contents: Vec<Thing>,
}

pub(super) fn add_to(rules: &mut RulesBuilder) {
    let thing = |game: &mut Game, viewer, about: Option<Entity>| {
        Sight::of(game, viewer).described(about.unwrap_or(viewer))
    };
    rules
        .view_function("room", view_of(|game, viewer, _| Sight::of(game, viewer).room()), None)
        .view_function("thing", view_of(thing), None)
        .view_function(
            "inventory",
            view_of(|game, viewer, _| Sight::of(game, viewer).inside(viewer, 0)),
            None,
        );
}

/// A value may nest only so deep, and each holder takes two levels.
const MAX_DEPTH: usize = 8;

struct Sight<'a> {
    game: &'a mut Game,
    viewer: Entity,
}

impl<'a> Sight<'a> {
    fn of(game: &'a mut Game, viewer: Entity) -> Self {
        Self { game, viewer }
    }

    fn can_see(&self, thing: Entity) -> bool {
        can_see(self.game, self.viewer, thing)
    }

    fn room(&mut self) -> Outcome<Option<Room>> {
        let viewer = self.viewer;
        let Some(place) = surroundings(self.game, viewer) else { return Ok(None) };
        if is_in_the_dark(self.game, viewer) {
            let name = self.game.format(Some(viewer), Message::key("look.dark_title"))?;
            let desc = Some(self.game.format(Some(viewer), Message::key("look.dark"))?);
            let (things, people, exits) = Default::default();
            return Ok(Some(Room { id: None, name, desc, dark: true, things, people, exits }));
        }
        let (people, things) = self
            .inside(place, 0)?
            .into_iter()
            .partition(|thing| self.game.kind(thing.id).is_some_and(Kind::is_person));
        let exits = self.game.exits(place).filter(|exit| !exit.hidden).map(|exit| Exit {
            direction: exit.direction.into(),
            label: self.game.rules().direction_label(exit.direction).into(),
            door: exit.door.filter(|&door| self.can_see(door)),
        });
        let exits = exits.collect();
        let name = self.game.format(Some(viewer), Message::key("look.title").with("room", place))?;
        Ok(Some(Room { id: Some(place), name, desc: self.desc(place)?, dark: false, things, people, exits }))
    }

    fn described(&mut self, thing: Entity) -> Outcome<Option<Thing>> {
        if !self.can_see(thing) {
            return Ok(None);
        }
        let desc = if is_in_the_dark(self.game, self.viewer) || self.is_kept_back(thing) {
            None
        } else {
            self.desc(thing)?
        };
        Ok(Some(Thing { desc, ..self.thing(thing, 0)? }))
    }

    /// Whether a hook would refuse or stop `examine`.
    fn is_kept_back(&mut self, thing: Entity) -> bool {
        let examine = Action::new(self.viewer, "examine").with("item", thing);
        matches!(
            self.game.read_only(self.viewer, |game| game.perform(examine)),
            Err(Halt::Refused(_) | Halt::Stopped)
        )
    }

    fn inside(&mut self, holder: Entity, depth: usize) -> Outcome<Vec<Thing>> {
        let all = self.game.contents(holder).chain(self.game.fixtures(holder));
        let seen: Vec<_> =
            all.filter(|&thing| depth < MAX_DEPTH && thing != self.viewer && self.can_see(thing)).collect();
        seen.into_iter().map(|thing| self.thing(thing, depth + 1)).collect()
    }

    fn thing(&mut self, id: Entity, depth: usize) -> Outcome<Thing> {
        let name = self.game.format(Some(self.viewer), Message::key("menu.thing").with("item", id))?;
        let (contents, game) = (self.inside(id, depth)?, &*self.game);
        Ok(Thing {
            id,
            name,
            kind: game.kind(id).map_or("", Kind::word),
            desc: None,
            scenery: game.has(id, Flag::Scenery),
            worn: game.has(id, Flag::Worn),
            wielded: game.has(id, Flag::Wielded),
            open: matches!(game.kind(id), Some(Kind::Door | Kind::Container)).then(|| game.is_open(id)),
            active: game.has(id, Flag::Switchable).then(|| game.has(id, Flag::Active)),
            contents,
        })
    }

    fn desc(&mut self, thing: Entity) -> Outcome<Option<String>> {
        let mut desc = self.game.get(thing, "desc");
        if let Value::Function(function) = &desc {
            desc = self
                .game
                .invoke(function, Call { this: Some(thing), action: None, args: &[self.viewer.into()] })?;
        }
        let Some(template) = desc.as_str() else { return Ok(None) };
        let message =
            Message::new(template).with("self", thing).with("actor", self.viewer).with("item", thing);
        Ok(Some(self.game.format(Some(self.viewer), message)?))
    }
}
