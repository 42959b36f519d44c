//! Turns definitions as written into definitions that refer to each other.

mod checks;
mod fields;
mod grids;
mod maps;
mod renames;
mod shaped;

use foldhash::{HashMap, HashMapExt};

pub(super) use grids::draft_all as draft_grids;
pub use maps::{MAP_FILES, joined};

use super::fields::Field;
use super::registries::Shapes;
use super::{
    CommandRegistry, Def, DefExit, DefId, Definition, Directions, Kind, Problem, Problems, Stock, WORLD,
    find_in,
};
use crate::base::{Column, Origin, Str, Table, Value};

/// Suggestions cost a pass over all ids each, so a badly broken world is not read to the end.
const MAX_PROBLEMS: usize = 200;

pub(super) struct Linked {
    pub defs: Vec<Def>,
    pub ids: HashMap<Str, DefId>,
    pub renamed: HashMap<Str, DefId>,
    pub extended: HashMap<(Str, Str), Origin>,
    pub registries: Vec<(Str, Table)>,
    pub start: DefId,
    pub grids: Vec<DefId>,
}

/// What properties are checked against.
pub(super) struct Known<'a> {
    pub columns: &'a [Box<dyn Column>],
    pub shapes: &'a Shapes,
    pub fields: &'a [Field],
}

struct Linker<'a> {
    defs: Vec<Def>,
    ids: HashMap<Str, DefId>,
    renamed: HashMap<Str, DefId>,
    /// Those with a field that could not be read, of which nothing more need be said.
    faulty: foldhash::HashSet<usize>,
    /// The long texts and the stocks so far. Things that are declared in a loop often have the same.
    texts: foldhash::HashSet<Str>,
    stocks: foldhash::HashSet<std::sync::Arc<[Stock]>>,
    /// Of the definition being read.
    mistakes: Vec<fields::Mistake>,
    starts: Vec<DefId>,
    /// Each door, and its direction from each of its sides. It may have only one.
    doors: Vec<(DefId, Str, Option<Str>)>,
    /// Properties that have a shape to fit: the definition, the area, the name, the value and where it is written.
    shaped: Vec<(DefId, Option<Str>, Str, Value, Origin)>,
    shapes: &'a Shapes,
    fields: &'a [Field],
    commands: &'a mut CommandRegistry,
    directions: &'a Directions,
    columns: &'a [Box<dyn Column>],
    problems: &'a mut Problems,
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

pub(super) fn link(
    definitions: Vec<Definition>,
    grids: Vec<grids::Draft>,
    commands: &mut CommandRegistry,
    directions: &Directions,
    Known { columns, shapes, fields }: Known<'_>,
    problems: &mut Problems,
) -> Option<Linked> {
    let count = definitions.len();
    let mut linker = Linker {
        defs: Vec::with_capacity(count),
        ids: HashMap::with_capacity(count),
        renamed: HashMap::new(),
        faulty: Default::default(),
        texts: Default::default(),
        stocks: Default::default(),
        mistakes: Vec::new(),
        starts: Vec::new(),
        doors: Vec::new(),
        shaped: Vec::new(),
        shapes,
        fields,
        commands,
        directions,
        columns,
        problems,
    };
    let mut declared = definitions;
    let mut extensions = Vec::from_iter(declared.extract_if(.., |definition| definition.kind.is_none()));
    // The world has the last word, wherever it switches a module on.
    [&mut declared, &mut extensions]
        .into_iter()
        .for_each(|all| all.sort_by_key(|one| !one.origin.is_module()));
    let declared = linker.declare(declared);
    let renamed_areas = linker.alias_areas(&shapes.renamed_areas);
    let grids: Vec<_> = grids.into_iter().filter_map(|grid| linker.link_grid(grid)).collect();
    for (id, definition) in DefId::all().zip(declared) {
        linker.read_fields(id, definition);
    }
    let mut extended = HashMap::new();
    for extension in extensions {
        match find_in(&linker.ids, &extension.id, extension.area.as_deref()) {
            Ok(id) => {
                let place = |(field, _): &(Str, _)| {
                    ((linker.defs[id.index()].id.clone(), field.clone()), extension.origin.clone())
                };
                extended.extend(extension.fields.iter().map(place));
                linker.read_fields(id, extension);
            }
            Err(why) => linker.problems.push(extension.problem(why, &extension.id)),
        }
    }
    linker.gather_renames(&renamed_areas);
    linker.fit_properties();
    let registries = linker.fit_entries();
    linker.hang_doors();
    let start = linker.finish(&grids)?;
    Some(Linked {
        defs: linker.defs,
        ids: linker.ids,
        renamed: linker.renamed,
        extended,
        registries,
        start,
        grids,
    })
}

fn may_be_in_an_id(c: char) -> bool {
    !c.is_whitespace() && !c.is_control() && !":${}".contains(c)
}

impl Linker<'_> {
    /// Numbers the definitions, and returns them in that order.
    fn declare(&mut self, mut definitions: Vec<Definition>) -> Vec<Definition> {
        for definition in &mut definitions {
            if definition.id.is_empty()
                || !definition.id.chars().all(may_be_in_an_id) && definition.id != WORLD
            {
                self.problems
                    .push(definition.problem("an id is one word, without any of : $ { }", &definition.id));
            }
            if let Some(area) = &definition.area {
                definition.id = ecow::eco_format!("{area}:{}", definition.id);
            }
        }
        definitions.sort_by(|a, b| a.id.cmp(&b.id));
        definitions.dedup_by(|second, first| {
            if first.id == second.id {
                let message = match bases().iter().any(|base| first.id == base.id) {
                    true => format!(
                        "this id stands for a whole kind; choose another, or write extend \"{}\"",
                        first.id
                    ),
                    false => format!("it is already defined at {}", first.origin),
                };
                self.problems.push(second.problem(message, ""));
            }
            first.id == second.id
        });
        self.ids.extend(definitions.iter().map(|definition| definition.id.clone()).zip(DefId::all()));
        for definition in &definitions {
            let kind = definition.kind.unwrap_or(Kind::Item);
            let parent = match kind {
                _ if definition.id == WORLD => None,
                Kind::Grid => Some(Kind::Room),
                Kind::Container if definition.id == kind.word() => Some(Kind::Item),
                _ => Some(kind).filter(|kind| definition.id != kind.word()),
            };
            self.defs.push(Def {
                id: definition.id.clone(),
                kind,
                origin: definition.origin.clone(),
                name: Str::new(),
                flags: Default::default(),
                vocabulary: Default::default(),
                unique: matches!(kind, Kind::Room | Kind::Grid | Kind::Door),
                parent: parent.and_then(|kind| self.ids.get(kind.word()).copied()),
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
            let Some([one, other]) = self.defs[door.index()].sides else { continue };
            let beyond = self.defs[one.index()].exit(&there).and_then(|exit| exit.to);
            let Some(other) = (if back.is_some() { Some(other) } else { beyond }) else {
                let message = format!(
                    "`between` needs a second room, since \"{}\" has no exit {there} to stand in",
                    self.defs[one.index()].id
                );
                self.report(door, message, "between");
                continue;
            };
            for ((room, to), direction) in
                [(one, other), (other, one)].into_iter().zip([there].into_iter().chain(back))
            {
                let old = self.defs[room.index()].exit(&direction);
                let passage = old.and_then(|exit| exit.passage().cloned());
                if old.is_some_and(|exit| exit.to != Some(to) || exit.door().is_some()) {
                    let message =
                        format!("\"{}\" already has another exit {direction}", self.defs[room.index()].id);
                    self.report(door, message, &direction);
                }
                self.add_exits(room, vec![DefExit::new(direction, Some(to), Some(door), passage)]);
            }
        }
    }

    /// They replace any of the same direction.
    fn add_exits(&mut self, room: DefId, mut all: Vec<DefExit>) {
        let exits = &mut self.defs[room.index()].exits;
        all.extend(std::mem::take(exits));
        all.sort_by(|a, b| a.order().cmp(&b.order()));
        all.dedup_by(|old, new| old.order() == new.order());
        *exits = all.into();
    }

    fn report(&mut self, id: DefId, message: impl std::fmt::Display, word: &str) {
        let def = &self.defs[id.index()];
        let message = format!("{} \"{}\": {message}", def.kind.word(), def.id);
        let bare = word.rsplit(':').next().unwrap_or(word);
        self.problems.push(Problem::new(message, Some(def.origin.clone())).about(bare));
    }
}
