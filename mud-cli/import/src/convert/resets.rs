//! A zone's resets are steps, of which each may build on those before. This works out what they leave in each room.

use foldhash::HashMap;

use super::Converter;
use super::index::{Index, Sort};
use super::objects::{is_wieldable, slot};
use crate::data::{Data, Fields};
use crate::model::{Area, DIRECTIONS, Object, Purpose, Reset, Step, Vnum};
use crate::report::Report;

/// Each level is two of the tables that a property may nest.
const MAX_DEPTH: usize = 9;
const MAX_COUNT: i64 = 100;
/// Positions on the body.
const AS_LIGHT: i64 = 0;
const WIELDED: i64 = 16;
const HELD: i64 = 17;
const LAST_POSITION: i64 = 18;

/// One thing that the resets make. Its contents are positions in [`Spawns::all`].
pub struct Spawn {
    pub sort: Sort,
    pub vnum: Vnum,
    count: i64,
    limit: Option<i64>,
    /// `worn`, `wielded` or `remove`.
    pub mark: Option<&'static str>,
    pub contents: Vec<usize>,
    depth: usize,
}

#[derive(Default)]
pub struct Spawns {
    pub all: Vec<Spawn>,
    pub rooms: HashMap<Vnum, Vec<usize>>,
    /// By room and direction: 0 for open, 1 for closed, 2 for locked.
    pub doors: HashMap<(Vnum, &'static str), i64>,
    /// The level of the first mob to be given each object.
    pub levels: HashMap<Vnum, i64>,
    pub loose_limits: HashMap<Vnum, i64>,
}

/// Why a step is not carried over, where that deserves a warning.
type Unused = Option<String>;

struct Planner<'a> {
    areas: &'a [Area],
    index: &'a Index,
    spawns: Spawns,
    /// The latest, or why there is none to give things to.
    mob: Result<usize, Unused>,
    /// The latest of each.
    objects: HashMap<Vnum, usize>,
    /// How many of each mob are in each room.
    crowds: HashMap<[Vnum; 2], i64>,
    /// How the latest step differs from what was written, if it does.
    change: Option<String>,
}

/// A step that is not carried over as it is written is kept on its room, or else on its area.
pub fn plan(areas: &mut [Area], index: &Index, report: &mut Report) -> Spawns {
    let mut planner = Planner {
        areas,
        index,
        spawns: Spawns::default(),
        mob: Err(None),
        objects: HashMap::default(),
        crowds: HashMap::default(),
        change: None,
    };
    let mut unused = Vec::new();
    for (number, area) in areas.iter().enumerate() {
        planner.mob = Err(Some("no mob has been made to give this to".into()));
        for Reset { place, line, step, loose_limit } in &area.resets {
            planner.spawns.loose_limits.extend(*loose_limit);
            let warning = match (planner.step(step), planner.change.take()) {
                (Ok(()), None) => continue,
                (Ok(()), Some(change)) => Some(format!("{change}, and this reset is kept under `original`")),
                (Err(why), _) => why.map(|why| format!("{why}, so this reset is only kept as data")),
            };
            warning.inspect(|warning| report.warn(place, warning));
            let room = if let Step::Other { room } = *step { room } else { None };
            unused.push((number, room, line.clone()));
        }
    }
    let spawns = planner.spawns;
    for (area, room, line) in unused {
        match room.and_then(|room| index.find(Sort::Room, room)) {
            Some((area, room)) => areas[area].rooms[room].kept.push("resets", line),
            None => areas[area].kept.push("resets", line),
        };
    }
    spawns
}

impl<'a> Planner<'a> {
    fn step(&mut self, step: &Step) -> Result<(), Unused> {
        match *step {
            Step::Mob { vnum, room, room_limit, limit } => {
                let crowd = self.crowds.entry([room, vnum]).or_default();
                *crowd += 1;
                self.mob = match room_limit.is_some_and(|most| *crowd > most) {
                    true => Err(None),
                    false => self.in_room(room, Sort::Mob, vnum, limit),
                };
                self.mob.clone()?;
            }
            Step::Object { vnum, room, limit } => {
                let spawn = self.in_room(room, Sort::Object, vnum, limit)?;
                self.objects.insert(vnum, spawn);
            }
            Step::Remove { vnum, room } => {
                let spawn = self.in_room(room, Sort::Object, vnum, None)?;
                self.spawns.all[spawn].mark = Some("remove");
            }
            Step::Give { vnum, position, limit } => {
                let mob = self.mob.clone()?;
                let (object, spawn) = (self.object(vnum)?, self.inside(mob, vnum, 1, limit)?);
                let mark = match position {
                    Some(WIELDED) => is_wieldable(object).then_some("wielded"),
                    _ => position.and(slot(object)).map(|_| "worn"),
                };
                self.spawns.all[spawn].mark = mark;
                // To hold a thing is to carry it.
                let is_lost = |&position: &i64| {
                    !(0..=LAST_POSITION).contains(&position)
                        || mark.is_none() && ![AS_LIGHT, HELD].contains(&position)
                };
                let how = mark.unwrap_or("carried");
                let change =
                    |position| format!("object {vnum} cannot go in position {position}, so it is {how}");
                self.change = position.filter(is_lost).map(change);
                let (area, at) = self.find(Sort::Mob, self.spawns.all[mob].vnum)?;
                self.spawns.levels.entry(vnum).or_insert(self.areas[area].mobs[at].level);
            }
            Step::Put { vnum, container, count, limit } => {
                if !matches!(self.object(container)?.purpose, Purpose::Container { .. }) {
                    return Err(Some(format!("object {container} is not a container")));
                }
                let holder =
                    *self.objects.get(&container).ok_or(format!("no reset has made object {container}"))?;
                self.inside(holder, vnum, count.min(MAX_COUNT), limit)?;
                self.change = (count > MAX_COUNT).then(|| format!("count {count} becomes {MAX_COUNT}"));
            }
            Step::Door { room, direction, state } => {
                let (area, at) = self.find(Sort::Room, room)?;
                let way = usize::try_from(direction).ok().and_then(|number| DIRECTIONS.get(number));
                let exit = self.areas[area].rooms[at].exits.iter().find(|exit| Some(&exit.direction) == way);
                let exit = exit.ok_or(format!("room {room} has no exit in direction {direction}"))?;
                if !(0..=2).contains(&state) {
                    return Err(Some(format!("a door has no state {state}")));
                }
                self.spawns.doors.insert((room, exit.direction), state);
            }
            Step::Other { .. } => return Err(None),
        }
        Ok(())
    }

    fn find(&self, sort: Sort, vnum: Vnum) -> Result<(usize, usize), Unused> {
        self.index.find(sort, vnum).ok_or_else(|| Some(sort.absent(vnum)))
    }

    fn object(&self, vnum: Vnum) -> Result<&'a Object, Unused> {
        self.find(Sort::Object, vnum).map(|(area, at)| &self.areas[area].objects[at])
    }

    fn add(&mut self, sort: Sort, vnum: Vnum, limit: Option<i64>) -> Result<usize, Unused> {
        self.find(sort, vnum)?;
        let limit = limit.map(|limit| limit.max(0));
        let spawn = Spawn { sort, vnum, count: 1, limit, mark: None, contents: Vec::new(), depth: 0 };
        self.spawns.all.push(spawn);
        Ok(self.spawns.all.len() - 1)
    }

    fn in_room(&mut self, room: Vnum, sort: Sort, vnum: Vnum, limit: Option<i64>) -> Result<usize, Unused> {
        self.find(Sort::Room, room)?;
        let spawn = self.add(sort, vnum, limit)?;
        self.spawns.rooms.entry(room).or_default().push(spawn);
        Ok(spawn)
    }

    fn inside(&mut self, holder: usize, vnum: Vnum, count: i64, limit: Option<i64>) -> Result<usize, Unused> {
        let depth = self.spawns.all[holder].depth + 1;
        if depth > MAX_DEPTH {
            return Err(Some(format!("containers may be nested {MAX_DEPTH} deep")));
        }
        let spawn = self.add(Sort::Object, vnum, limit)?;
        (self.spawns.all[spawn].count, self.spawns.all[spawn].depth) = (count, depth);
        self.spawns.all[holder].contents.push(spawn);
        self.objects.insert(vnum, spawn);
        Ok(spawn)
    }
}

impl Converter<'_> {
    /// As the `resets` module takes them. Those in a row that are alike become one with a count.
    pub(super) fn entries(&self, which: &[usize]) -> Vec<Data> {
        let spawns = which.iter().map(|&spawn| &self.spawns.all[spawn]);
        let unmarked = spawns.clone().filter(|spawn| spawn.mark.is_none());
        let made = foldhash::HashSet::from_iter(unmarked.map(|spawn| (spawn.sort, spawn.vnum)));
        let mut entries = Vec::<(Option<String>, i64, Fields)>::new();
        for spawn in spawns {
            // Builders remove a thing before they load it only so that it does not pile up, which it never does here.
            if spawn.mark == Some("remove") && made.contains(&(spawn.sort, spawn.vnum)) {
                continue;
            }
            let (id, mut rest) = (self.index.id(spawn.sort, spawn.vnum, self.area), Fields::default());
            rest.0.extend(spawn.limit.map(|limit| ("limit".into(), limit.into())));
            rest.0.extend(spawn.mark.map(|mark| (mark.into(), true.into())));
            rest.maybe("contents", self.entries(&spawn.contents));
            match entries.last_mut() {
                Some(last) if last.0 == id && last.2 == rest => last.1 += spawn.count,
                _ => entries.push((id, spawn.count, rest)),
            }
        }
        let entry = |(id, count, rest): (Option<String>, i64, Fields)| {
            if count == 1 && rest.0.is_empty() {
                return id.map(Data::from);
            }
            let mut entry = Fields::default();
            entry.set("id", id?).maybe("count", if count > 1 { count } else { 0 }).0.extend(rest.0);
            Some(entry.into())
        };
        entries.into_iter().filter_map(entry).collect()
    }
}
