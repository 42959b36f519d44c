//! Turns definitions as written into definitions that refer to each other.

mod checks;
mod fields;
mod grids;
mod maps;
mod renames;
mod shaped;

pub use maps::{MAP_FILES, joined};

use super::registries::Shapes;
use super::{Def, DefExit, DefId, Definition, Kind, Mistake, Problems, Rules, Stock, WORLD, find_in};
use crate::base::{Origin, Str, Table, Value};

/// Suggestions cost a pass over all ids each, so a badly broken world is not read to the end.
const MAX_PROBLEMS: usize = 200;

struct Linker<'a> {
    rules: &'a mut Rules,
    shapes: &'a Shapes,
    problems: &'a mut Problems,
    /// Those with a field that could not be read, of which nothing more need be said.
    faulty: foldhash::HashSet<DefId>,
    /// The long texts and the stocks so far. Things that are declared in a loop often have the same.
    texts: foldhash::HashSet<Str>,
    stocks: foldhash::HashSet<std::sync::Arc<[Stock]>>,
    /// Of the definition being read.
    mistakes: Vec<Mistake>,
    starts: Vec<DefId>,
    /// Each thing that is in several rooms, with each place that it lists.
    shared: Vec<(DefId, DefId)>,
    /// Each door, and its direction from each of its sides. It may have only one.
    doors: Vec<(DefId, Str, Option<Str>)>,
    /// Properties that have a shape to fit: the definition, the area, the name, the value and where it is written.
    shaped: Vec<(DefId, Option<Str>, Str, Value, Origin)>,
}

/// What every world has: a definition for each kind to descend from.
pub(super) fn bases() -> Vec<Definition> {
    let base = |kind: Kind, id| {
        Definition::new(Some(kind), id, Origin { file: "the standard library".into(), line: 1 })
            .set("template", true)
    };
    vec![
        base(Kind::Item, WORLD).set("state", Table::new()),
        base(Kind::Room, "room"),
        base(Kind::Item, "item"),
        base(Kind::Container, "container").set("open", true).set("locked", false),
        base(Kind::Door, "door").set("open", false).set("locked", false).set("fixed", true),
        base(Kind::Npc, "npc"),
        base(Kind::Player, "player"),
    ]
}

/// `None` if the definitions are too broken to use.
pub(super) fn link(
    rules: &mut Rules,
    mut declared: Vec<Definition>,
    files: maps::Files<'_>,
    shapes: &Shapes,
    problems: &mut Problems,
) -> Option<()> {
    let grids = grids::draft_all(&mut declared, files, problems);
    let mut linker = Linker {
        rules,
        shapes,
        problems,
        faulty: Default::default(),
        texts: Default::default(),
        stocks: Default::default(),
        mistakes: Vec::new(),
        starts: Vec::new(),
        shared: Vec::new(),
        doors: Vec::new(),
        shaped: Vec::new(),
    };
    let mut extensions = Vec::from_iter(declared.extract_if(.., |definition| definition.kind.is_none()));
    // The world has the last word, wherever it switches a module on.
    declared.sort_by_key(|one| !one.origin.is_module());
    extensions.sort_by_key(|one| !one.origin.is_module());
    let declared = linker.declare(declared);
    let renamed_areas = linker.alias_areas(&shapes.renamed_areas);
    linker.rules.grids = grids.into_iter().filter_map(|grid| linker.link_grid(grid)).collect();
    for (id, definition) in DefId::all().zip(declared) {
        linker.read_fields(id, definition);
    }

    for extension in extensions {
        match find_in(&linker.rules.ids, &extension.id, extension.area.as_deref()) {
            Ok(id) => {
                for (field, _) in &extension.fields {
                    let key = (linker.rules[id].id.clone(), field.clone());
                    linker.rules.extended.insert(key, extension.origin.clone());
                }
                linker.read_fields(id, extension);
            }
            Err(why) => linker.problems.push(extension.problem(why, &extension.id)),
        }
    }
    linker.gather_renames(&renamed_areas);
    linker.fit_properties();
    linker.rules.registries = linker.fit_entries();
    linker.hang_doors();
    linker.rules.start = linker.finish()?;
    Some(())
}

fn may_be_in_an_id(c: char) -> bool {
    !c.is_whitespace() && !c.is_control() && !":${}".contains(c)
}

impl Linker<'_> {
    /// Numbers the definitions, and returns them in that order.
    fn declare(&mut self, mut definitions: Vec<Definition>) -> Vec<Definition> {
        for definition in &mut definitions {
            let id = &definition.id;
            if id.is_empty() || !id.chars().all(may_be_in_an_id) && id != WORLD {
                self.problems.push(definition.problem("an id is one word, without any of : $ { }", id));
            }
            definition.id = definition.full_id();
        }
        definitions.sort_by(|a, b| a.id.cmp(&b.id));
        definitions.dedup_by(|second, first| {
            let id = &first.id;
            if second.id == *id {
                let message = match bases().iter().any(|base| base.id == *id) {
                    true => {
                        format!("this id stands for a whole kind; choose another, or write extend \"{id}\"")
                    }
                    false => format!("it is already defined at {}", first.origin),
                };
                self.problems.push(second.problem(message, ""));
            }
            second.id == *id
        });
        self.rules.ids.extend(definitions.iter().map(|definition| definition.id.clone()).zip(DefId::all()));
        self.rules.defs.reserve_exact(definitions.len());
        for definition in &definitions {
            let kind = definition.kind.unwrap_or(Kind::Item);
            let parent = match kind {
                _ if definition.id == WORLD => None,
                Kind::Grid => Some(Kind::Room),
                Kind::Container if definition.id == kind.word() => Some(Kind::Item),
                _ => Some(kind).filter(|kind| definition.id != kind.word()),
            };
            self.rules.defs.push(Def {
                id: definition.id.clone(),
                kind,
                origin: definition.origin.clone(),
                name: Str::new(),
                flags: Default::default(),
                vocabulary: Default::default(),
                unique: matches!(kind, Kind::Room | Kind::Grid | Kind::Door),
                parent: parent.and_then(|kind| self.rules.find(kind.word())),
                at: None,
                sides: None,
                props: Default::default(),
                hooks: Box::default(),
                exits: Box::default(),
                stock: None,
                space: None,
            });
        }
        definitions
    }

    /// Gives both rooms of each door an exit through it.
    fn hang_doors(&mut self) {
        for (door, there, back) in std::mem::take(&mut self.doors) {
            let Some([one, other]) = self.rules[door].sides else { continue };
            if let Some(exit) =
                self.rules[one].exit(&there).filter(|exit| exit.is_computed() && back.is_none())
            {
                let exit = DefExit::new(there, None, Some(door), exit.passage().cloned());
                self.add_exits(one, vec![exit]);
                continue;
            }
            let beyond = self.rules[one].exit(&there).and_then(|exit| exit.to);
            let Some(other) = (if back.is_some() { Some(other) } else { beyond }) else {
                let room = &self.rules[one].id;
                let message = format!(
                    "`between` needs a second room, since \"{room}\" has no exit {there} to stand in"
                );
                self.report(door, message, "between");
                continue;
            };
            for (room, to, direction) in [(one, other, Some(there)), (other, one, back)] {
                let Some(direction) = direction else { continue };
                let old = self.rules[room].exit(&direction);
                let passage = old.and_then(|exit| exit.passage().cloned());
                if old.is_some_and(|exit| exit.to != Some(to) || exit.door().is_some()) {
                    let message = format!("\"{}\" already has another exit {direction}", self.rules[room].id);
                    self.report(door, message, &direction);
                }
                self.add_exits(room, vec![DefExit::new(direction, Some(to), Some(door), passage)]);
            }
        }
    }

    /// They replace any of the same direction.
    fn add_exits(&mut self, room: DefId, mut all: Vec<DefExit>) {
        let exits = &mut self.rules[room].exits;
        all.extend(std::mem::take(exits));
        all.sort_by(|a, b| a.order().cmp(&b.order()));
        all.dedup_by(|old, new| old.order() == new.order());
        *exits = all.into();
    }

    fn report(&mut self, id: DefId, message: impl std::fmt::Display, word: &str) {
        let bare = word.rsplit(':').next().unwrap_or(word);
        self.problems.push(self.rules[id].problem(message).about(bare));
    }
}
