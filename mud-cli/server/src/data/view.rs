//! What a player can know of themselves and their surroundings, as data. It shows no more than `look` would.

use std::borrow::Cow;

use mud_core::perception::{is_in_the_dark, surroundings};
use mud_core::space::sketch;
use mud_core::text::printable;
use mud_core::{Entity, Flag, Kind, World};
use mud_host::message_text;
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::printable_name;
use crate::net::Styling;

pub const PACKAGES: usize = 5;
/// Where the two lists of things are among those.
pub const CARRIED: usize = 2;
pub const AROUND: usize = 3;
/// The most things in one list.
const LISTED: usize = 200;
/// Cells across and down.
const MAP_SIZE: (u32, u32) = (19, 15);
const SHORT_DIRECTIONS: [(&str, &str); 10] = [
    ("north", "n"),
    ("northeast", "ne"),
    ("east", "e"),
    ("southeast", "se"),
    ("south", "s"),
    ("southwest", "sw"),
    ("west", "w"),
    ("northwest", "nw"),
    ("up", "u"),
    ("down", "d"),
];

pub struct View<'a> {
    pub world: &'a World,
    pub player: Entity,
    /// The names of the properties that are vitals.
    pub vitals: &'a [String],
}

impl View<'_> {
    /// Each as JSON, or empty if there is nothing to say.
    pub fn packages(&self, styling: &Styling, draws: bool) -> [(&'static str, String); PACKAGES] {
        let world = self.world;
        let written = |json: Json| if json.is_null() { String::new() } else { to_json(&json) };
        let vitals: Map<_, _> = self.vitals().collect();
        let around = self.lit_room().and(surroundings(world, self.player));
        let here = around.into_iter().flat_map(|place| world.contents(place).chain(world.fixtures(place)));
        [
            ("Room.Info", written(self.room())),
            ("Char.Vitals", if vitals.is_empty() { String::new() } else { to_json(&vitals) }),
            ("Char.Items.List", self.items("inv", world.contents(self.player), styling)),
            ("Char.Items.List", self.items("room", here, styling)),
            ("Mud.Map", written(draws.then(|| self.cells(styling)).flatten().unwrap_or_default())),
        ]
    }

    /// On a grid, what `map` would draw.
    fn cells(&self, styling: &Styling) -> Option<Json> {
        let (world, mut view) = (self.world, mud_core::space::View::default());
        world.position(world.room(self.player)?)?;
        view.size = MAP_SIZE;
        let sketch = sketch(world, self.player, &view);
        let (x, y) = sketch.corner?;
        let marks = || sketch.rows.iter().map(|row| row.iter());
        let colours: Map<_, _> = marks()
            .flatten()
            .filter_map(|mark| Some((mark.style.to_string(), styling.own_colour(&mark.style)?.into())))
            .collect();
        let rows: Json =
            marks().map(|row| row.map(|mark| json!([mark.glyph, mark.style])).collect::<Json>()).collect();
        let command = message_text(world, "web.travel", "");
        Some(json!({ "x": x, "y": y, "rows": rows, "colours": colours, "command": command }))
    }

    /// `hp`, `maxhp` and so on, for those that the player has.
    pub fn vitals(&self) -> impl Iterator<Item = (String, Json)> {
        let number =
            |name: &str| Some(self.world.get(self.player, name)).filter(|value| value.as_float().is_some());
        self.vitals.iter().flat_map(move |name| {
            let maximum =
                number(&format!("max_{name}")).map(|value| (format!("max{name}"), json!(value.as_json())));
            number(name).map(|value| (name.clone(), json!(value.as_json()))).into_iter().chain(maximum)
        })
    }

    pub fn room(&self) -> Json {
        let (world, Some(room)) = (self.world, self.world.room(self.player)) else { return Json::Null };
        let (mut exits, mut commands) = (Map::new(), Map::new());
        for exit in self.lit_room().into_iter().flat_map(|room| world.exits(room)).filter(|exit| !exit.hidden)
        {
            let short = SHORT_DIRECTIONS
                .into_iter()
                .find(|&(long, _)| long == exit.direction)
                .map(|(_, short)| short);
            let key = printable(short.unwrap_or(exit.direction)).into_owned();
            // No room has the id 0.
            exits.insert(key.clone(), if exit.is_computed { 0 } else { exit.to.id() }.into());
            commands.insert(key, printable(world.rules().direction_label(exit.direction)).into());
        }
        let area = world
            .definition(room)
            .and_then(|id| id.split_once(':'))
            .map_or(world.rules().name(), |(area, _)| area);
        let environment = world.get(room, "environment");
        let mut info = json!({
            "num": room.id(),
            "name": self.lit_room().map(|room| printable_name(world, room)).unwrap_or_default(),
            "area": area,
            "environment": printable(environment.as_str().unwrap_or_default()),
            "details": [],
            "exits": exits,
            "commands": commands,
        });
        if let Some((_, x, y)) = world.position(room) {
            (info["x"], info["y"]) = (x.into(), y.into());
        }
        info
    }

    fn lit_room(&self) -> Option<Entity> {
        self.world.room(self.player).filter(|_| !is_in_the_dark(self.world, self.player))
    }

    fn items(&self, location: &str, things: impl Iterator<Item = Entity>, styling: &Styling) -> String {
        let item = |thing: Entity| {
            let name = printable_name(self.world, thing);
            let attrib = match self.world.kind(thing) {
                Some(Kind::Container) => "c",
                Some(Kind::Npc) => "m",
                _ => "",
            };
            Item { attrib, command: styling.examine(&name), id: thing.id().to_string(), name }
        };
        let shown = things.take(LISTED).filter(|&thing| {
            thing != self.player
                && ![Flag::Hidden, Flag::Scenery].into_iter().any(|flag| self.world.has(thing, flag))
        });
        to_json(&Items { items: shown.map(item).collect(), location })
    }
}

/// It is written after every command, and as a tree of JSON values would cost more than most.
#[derive(Serialize)]
struct Items<'a> {
    items: Vec<Item<'a>>,
    location: &'a str,
}

#[derive(Serialize)]
struct Item<'a> {
    attrib: &'static str,
    command: String,
    id: String,
    name: Cow<'a, str>,
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub fn channels(world: &World) -> Json {
    let entry = |name: &str| json!({ "name": name, "caption": name, "command": message_text(world, "channel.command", name) });
    mud_core::internal::channels(world).iter().map(|name| entry(name)).collect()
}

/// The words that the player's commands may start with, for completion.
pub fn commands(world: &World, player: Entity) -> Json {
    let allowed = world.rules().commands().filter(|command| command.role() <= world.role(player));
    let mut words: Vec<_> = allowed.flat_map(|command| command.words()).collect();
    words.sort_unstable();
    words.dedup();
    words.into()
}
