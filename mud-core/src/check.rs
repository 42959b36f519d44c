//! Finds what loads and runs, but is probably not what its author meant.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use crate::rules::{Def, DefId};
use crate::space::Shape;
use crate::text::did_you_mean;
use crate::{Entity, Flag, Kind, Origin, Problem, Rules, Str, Value, World};

/// How much there is in a world.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// Rooms that exist.
    pub rooms: usize,
    /// Exits that lead somewhere, counting each way.
    pub exits: usize,
    /// Definitions of characters.
    pub npcs: usize,
    /// Definitions of items and containers.
    pub items: usize,
    /// Definitions with a `shop`.
    pub shops: usize,
}

impl Rules {
    /// How much there is.
    pub fn counts(&self) -> Counts {
        let count = |test: fn(&Def) -> bool| self.own_definitions().filter(|def| test(def)).count();
        Counts {
            rooms: count(|def| def.kind == Kind::Room && def.unique),
            exits: self.defs.iter().flat_map(|def| &def.exits).filter(|exit| exit.to.is_some()).count(),
            npcs: count(|def| def.kind == Kind::Npc),
            items: count(|def| matches!(def.kind, Kind::Item | Kind::Container)),
            shops: count(|def| def.props.get("shop").is_some()),
        }
    }

    /// Checks that the definition `id` or one that descends from it has the method; with no id, that any has.
    pub fn check_method(&self, id: Option<&str>, method: &str) -> Result<(), String> {
        let has = |def: &Def| matches!(def.props.get(method), Some(Value::Function(_)));
        if id.and_then(|id| self.find(id)).is_some_and(|def| self.lineage(def).any(has)) {
            return Ok(());
        }
        let family =
            self.all().filter(|&(def, _)| id.is_none_or(|id| self.lineage(def).any(|def| def.id == id)));
        let family = || family.clone().flat_map(|(def, _)| self.lineage(def));
        if family().any(has) {
            return Ok(());
        }
        let methods = family()
            .flat_map(|def| def.props.iter())
            .filter(|(_, value)| matches!(value, Value::Function(_)));
        let owner = id.map_or("nothing has a".into(), |id| format!("\"{id}\" has no"));
        Err(format!(
            "{owner} method \"{method}\"{}",
            did_you_mean(method, methods.map(|(name, _)| name.as_str()))
        ))
    }

    /// Where an entry of a registry is declared, if it is.
    pub fn entry_origin(&self, registry: &str, id: &str) -> Result<&Origin, String> {
        self.entry_origins.get(&(registry.into(), id.into())).ok_or_else(|| {
            let known = self.entry_origins.keys().filter(|(word, _)| word == registry);
            crate::rules::no_such(registry, id, known.map(|(_, id)| id.as_str()))
        })
    }

    /// Where the definition with this whole id is declared.
    pub fn definition_origin(&self, id: &str) -> Option<&Origin> {
        self.find(id).map(|def| &self[def].origin)
    }

    /// Checks a template's syntax and styles, and that it names no slots but these.
    pub fn check_template(&self, template: &str, slots: &[&str]) -> Result<(), String> {
        crate::text::check(template, slots)?;
        let unknown = crate::text::styles_in(template).find(|style| self.theme.get(style).is_none());
        unknown.map_or(Ok(()), |style| {
            Err(format!("there is no style \"{style}\"{}", did_you_mean(style, self.theme.names())))
        })
    }

    /// The standard fields, and the name of every definition's properties and methods, with repeats.
    pub fn properties(&self) -> impl Iterator<Item = &str> {
        let own = self.defs.iter().flat_map(|def| def.props.iter()).map(|(name, _)| name.as_str());
        let spatial =
            ["grid", "tile", "x", "y", "width", "height", "wall", "cost", "glyph", "party", "left_by"];
        own.chain(spatial)
            .chain(self.shaped.iter().map(Str::as_str))
            .chain(crate::rules::standard_fields().into_iter().map(|field| field as &str))
    }

    /// The slots of an action.
    pub fn slots_of(&self, action: &str) -> Result<Vec<&str>, String> {
        Ok(self.commands.verbs[self.commands.lookup(action)?]
            .slots
            .iter()
            .map(|slot| slot.name.as_str())
            .collect())
    }

    /// Misspelt fields, unknown styles and clashing patterns. `in_code` says whether any script uses a name.
    pub fn lint(&self, in_code: impl Fn(&str) -> bool) -> Vec<Problem> {
        let (mut problems, mut meant) = (Vec::new(), HashMap::default());
        for (def, (name, value)) in
            self.defs.iter().flat_map(|def| def.props.iter().map(move |prop| (def, prop)))
        {
            if self.origin_of(def, name).is_module() || def.id == crate::rules::WORLD {
                continue;
            }
            let at = |message| problem(def, message).at(self.origin_of(def, name).clone()).about(name);
            if let Some(field) = *meant.entry(name).or_insert_with(|| {
                crate::rules::misspelt_field(name, &self.shaped).filter(|_| !in_code(name))
            }) {
                problems.push(at(format!("nothing uses `{name}`; did you mean `{field}`?")).warning());
            }
            let texts = value
                .as_table()
                .into_iter()
                .flat_map(|table| table.values())
                .chain([value])
                .filter_map(Value::as_str);
            let templates =
                texts.filter(|_| ["desc", "here", "text", "details", "prompt"].contains(&name.as_str()));
            problems.extend(
                templates.filter_map(|text| self.check_template(text, &["self", "actor"]).err()).map(at),
            );
        }
        problems.extend(self.clashes());
        problems.extend(self.slips_on_grids(in_code));
        problems
    }

    /// A warning for each of the world's own definitions that sets a property, if `judge` has one for its value.
    pub fn lint_property(&self, name: &str, judge: impl Fn(&Value) -> Option<String>) -> Vec<Problem> {
        let warning = |def: &Def| {
            let message = judge(def.props.get(name)?)?;
            let origin = Some(self.origin_of(def, name)).filter(|origin| !origin.is_module())?;
            Some(problem(def, message).at(origin.clone()).about(name).warning())
        };
        self.defs.iter().filter_map(warning).collect()
    }

    /// Things that start in a wall, and names in a legend that the map does not have.
    fn slips_on_grids(&self, in_code: impl Fn(&str) -> bool) -> Vec<Problem> {
        let is_wall = |&tile: &DefId| self[tile].tile_of().is_some() && self.default(tile, "wall").is_true();
        let walled = self.defs.iter().filter(|def| def.at.as_ref().is_some_and(is_wall));
        let mut problems: Vec<_> =
            walled.map(|def| problem(def, "it starts in a wall".into()).about("at")).collect();
        for (def, grid) in self.grids.iter().filter_map(|&id| Some((&self[id], self[id].grid()?))) {
            let Shape::Drawn(map, ground) = &grid.shape else { continue };
            let names = map
                .layers()
                .iter()
                .map(|layer| layer.name.as_str())
                .chain(map.objects().iter().map(|object| object.layer.as_str()));
            for (tile, _) in grid
                .tiles
                .iter()
                .zip(&ground.census)
                .filter(|(_, (count, _))| *count == 0 && !map.has_names())
            {
                let is_unknown = |key: &&str| !in_code(key) && !names.clone().any(|name| name == *key);
                if let Some(key) = self.default(tile.def, "tile").as_str().filter(is_unknown) {
                    problems.push(
                        problem(
                            def,
                            format!("nothing on its map is \"{key}\"{}", did_you_mean(key, names.clone())),
                        )
                        .about(key),
                    );
                }
            }
        }
        problems.into_iter().map(Problem::warning).collect()
    }

    fn clashes(&self) -> Vec<Problem> {
        let verbs = &self.commands.verbs;
        let mut rivals = HashMap::<_, Vec<_>>::default();
        for (word, patterns) in self.commands.by_word.values().chain([&self.commands.wordless]).enumerate() {
            for &(verb, pattern) in patterns.iter().filter(|&&(verb, _)| verbs[verb].is_the_worlds()) {
                rivals.entry((word, &verbs[verb].owners)).or_default().push((verb, pattern));
            }
        }
        let mut clashing = std::collections::BTreeSet::new();
        for patterns in rivals.values() {
            let pairs = patterns.iter().flat_map(|one| patterns.iter().map(move |other| (*one, *other)));
            let pairs = pairs.filter(|&((one, _), (other, _))| one < other);
            let clashes = pairs.filter(|&((one, a), (other, b))| {
                verbs[one].patterns[a].clashes_with(&verbs[other].patterns[b])
            });
            clashing.extend(clashes.map(|((one, _), (other, _))| (one, other)));
        }
        let report = |(one, other): (usize, usize)| {
            let (one, other) = (&verbs[one], &verbs[other]);
            let message = format!(
                "command \"{}\": \"{}\" at {} takes the same words first; reword one, or tell them apart with `at` or a trait",
                other.name,
                one.name,
                one.origin()
            );
            Problem::new(message, Some(other.origin().clone())).warning()
        };
        clashing.into_iter().map(report).collect()
    }

    fn own_definitions(&self) -> impl Iterator<Item = &Def> {
        self.defs
            .iter()
            .filter(|def| def.parent.is_some() && def.id != def.kind.word() && !def.origin.is_module())
    }
}

/// More rooms out of reach than this, in one file, get one warning.
const MOST_ROOMS_LISTED: usize = 5;

fn problem(def: &Def, message: String) -> Problem {
    Problem::new(format!("{} \"{}\": {message}", def.kind.word(), def.id), Some(def.origin.clone()))
}

impl World {
    /// Rooms that no exit leads to, and keys that are behind their own locks. A script can do anything, so a room or
    /// thing whose id is `in_code` is taken to be within reach.
    pub fn lint(&self, in_code: impl Fn(&str) -> bool) -> Vec<Problem> {
        let scripted = |entity: &Entity| {
            self.def(*entity)
                .is_some_and(|def| def.unique && in_code(def.id.rsplit(':').next().unwrap_or_default()))
        };
        let all = self.entities();
        let given: Vec<_> =
            all.iter().copied().filter(scripted).chain([self.charted(self.start())]).collect();
        let (unlocked, _) = self.reach(&given, |_| None);
        let key_of = |lock: Entity| {
            self.prop(lock, "key").as_str().filter(|_| self.has(lock, Flag::Locked) && !scripted(&lock))
        };
        let (_, stuck) = self.reach(&given, key_of);

        let mut problems = Vec::new();
        let mut warn = |entity, message: String| {
            problems.extend(self.def(entity).map(|def| problem(def, message).warning()))
        };
        let mut cut_off = std::collections::BTreeMap::<_, Vec<_>>::new();
        for room in self.rooms().into_iter().filter(|room| !unlocked.contains(room)) {
            cut_off.entry(self.def(room).map(|def| def.origin.file.as_str())).or_default().push(room);
        }
        for rooms in cut_off.into_values() {
            if rooms.len() > MOST_ROOMS_LISTED {
                let others = rooms.len() - 1;
                warn(
                    rooms[0],
                    format!(
                        "no way leads here from the start, nor to {others} other rooms in this file; add exits to them"
                    ),
                );
                continue;
            }
            for room in rooms {
                warn(room, "no way leads here from the start; add an exit to it".into());
            }
        }
        // A key that is nowhere at all is a script's to make.
        let keys: HashSet<_> = unlocked
            .iter()
            .filter_map(|&thing| self.node(thing))
            .flat_map(|node| self.rules.lineage(node.def))
            .map(|def| def.id.as_str())
            .collect();
        for (lock, key) in stuck.into_iter().filter(|(_, key)| keys.contains(key)) {
            warn(
                lock,
                format!(
                    "its key \"{key}\" can only be reached through this lock, or another like it; move the key"
                ),
            );
        }
        problems
    }

    /// All that can be got to from `given`, and the locks whose keys cannot.
    fn reach<'a>(
        &'a self,
        given: &[Entity],
        key_of: impl Fn(Entity) -> Option<&'a str>,
    ) -> (HashSet<Entity>, Vec<(Entity, &'a str)>) {
        let (mut reached, mut keys) = (HashSet::default(), HashSet::default());
        let player =
            self.rules.find(Kind::Player.word()).into_iter().flat_map(|player| self.rules.stock(player));
        keys.extend(player.flat_map(|stock| self.rules.lineage(stock.def)).map(|def| def.id.as_str()));
        // By key: each lock, and what is behind it.
        let mut locked = HashMap::<&str, Vec<(Entity, Entity)>>::default();
        let mut waiting: VecDeque<_> = given.iter().copied().collect();
        while let Some(entity) = waiting.pop_front() {
            let Some(node) = self.node(entity).filter(|_| reached.insert(entity)) else { continue };
            for id in self.rules.lineage(node.def).map(|def| def.id.as_str()).filter(|&id| keys.insert(id)) {
                waiting.extend(locked.remove(id).into_iter().flatten().map(|(_, behind)| behind));
            }
            for (lock, behind) in self
                .contents(entity)
                .map(|thing| (Some(entity), thing))
                .chain(self.made_cells(entity).map(|cell| (None, cell)))
                .chain(self.charted_exits(entity).map(|exit| (exit.door, exit.to)))
            {
                match lock.and_then(|lock| Some((lock, key_of(lock).filter(|key| !keys.contains(key))?))) {
                    Some((lock, key)) => locked.entry(key).or_default().push((lock, behind)),
                    None => waiting.push_back(behind),
                }
            }
        }
        let mut stuck: Vec<_> = locked
            .into_iter()
            .flat_map(|(key, locks)| locks.into_iter().map(move |(lock, _)| (lock, key)))
            .collect();
        stuck.sort_unstable();
        stuck.dedup();
        (reached, stuck)
    }
}
