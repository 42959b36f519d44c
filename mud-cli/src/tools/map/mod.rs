//! `mud map`.

mod graphs;
mod svg;

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use mud_core::space::{Exit, opposite};
use mud_core::text::printable;
use mud_core::{Engine, Entity, World};
use mud_host::WorldFiles;

use crate::world::SERVE;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Svg,
    #[value(alias = "mmd")]
    Mermaid,
    #[value(alias = "gv")]
    Dot,
}

#[derive(clap::Args)]
pub struct Options {
    /// A .lua file or a folder
    #[arg(default_value = ".")]
    world: PathBuf,
    /// What to write [default: by the file's extension, or else svg]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file [default: print it]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn map(options: &Options) -> Result<()> {
    let engine = Engine::new(WorldFiles::read(&options.world, SERVE)?.load()?, 0)?;
    let format = match (options.format, &options.output) {
        (_, Some(path)) if mud_script::internal::is_world_file(path) => {
            bail!("{} would be part of a world; choose another name", path.display())
        }
        (None, Some(path)) => {
            let by_name =
                clap::ValueEnum::from_str(&path.extension().unwrap_or_default().to_string_lossy(), true);
            by_name
                .ok()
                .context("the file's name must end in .svg, .mmd or .dot, unless you pass --format")?
        }
        (format, _) => format.unwrap_or(Format::Svg),
    };
    let text = match format {
        Format::Svg => svg::svg(engine.world()),
        Format::Mermaid => graphs::mermaid(engine.world()),
        Format::Dot => graphs::dot(engine.world()),
    };
    match &options.output {
        Some(path) => std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display())),
        None => Ok(std::io::stdout().write_all(text.as_bytes())?),
    }
}

/// The exit that comes straight back, if any.
fn way_back<'a>(world: &'a World, room: Entity, exit: &Exit<'_>) -> Option<Exit<'a>> {
    let direction = opposite(exit.direction)?;
    world
        .charted_exits(exit.to)
        .find(|back| back.direction == direction && back.to == room && back.to != exit.to)
}

/// A room's exits, and whether each goes both ways. Those that do are listed at only one of their ends.
fn ways(world: &World, room: Entity) -> impl Iterator<Item = (Exit<'_>, bool)> {
    let all = world.charted_exits(room).map(move |exit| (way_back(world, room, &exit).is_some(), exit));
    all.filter(move |(both, exit)| !both || room < exit.to).map(|(both, exit)| (exit, both))
}

/// What to call each room. Those that share a name have their ids too.
struct RoomNames<'a> {
    world: &'a World,
    counts: HashMap<&'a str, usize>,
}

impl<'a> RoomNames<'a> {
    fn of(world: &'a World) -> Self {
        let mut counts = HashMap::new();
        world.rooms().into_iter().for_each(|room| *counts.entry(world.name(room)).or_default() += 1);
        Self { world, counts }
    }

    /// The room's id, if its name does not tell it apart.
    fn id(&self, room: Entity) -> Option<String> {
        let is_shared = self.counts.get(self.world.name(room)).is_some_and(|&count| count > 1);
        self.world.definition(room).filter(|_| is_shared).map(|id| printable(id).into_owned())
    }

    /// "Maze (maze_3)"
    fn full(&self, room: Entity) -> String {
        let name = name(self.world, room);
        self.id(room).map_or(name.clone(), |id| format!("{name} ({id})"))
    }
}

fn name(world: &World, entity: Entity) -> String {
    printable(world.name(entity)).replace('\n', " ")
}

/// "north (oak door, locked)"
fn label(world: &World, exit: &Exit<'_>) -> String {
    let direction = printable(world.rules().direction_label(exit.direction));
    let direction = if exit.is_computed { format!("{direction} → ?") } else { direction.into() };
    let Some(door) = exit.door else { return direction };
    let lock = if world.flag(door, "locked") { ", locked" } else { "" };
    format!("{direction} ({}{lock})", name(world, door))
}
