//! Turns areas into the files of a world.

mod changes;
mod doors;
mod header;
mod helps;
mod index;
mod mobs;
mod objects;
mod resets;
mod rooms;
mod shops;
mod socials;

use anyhow::{Result, bail};
use foldhash::{HashMap, HashSet};
use mud_core::RulesBuilder;
use mud_script::{Loader, Source};

use super::data::Fields;
use super::model::{Area, Detail, Names, Place, Vnum};
use super::report::Report;
use super::text::{self, Wording};
use index::{Index, Sort};
use resets::Spawns;

/// The modules that the world uses, and what it adds to them.
const GAME: &str = include_str!("diku.lua");
/// The Temple of Midgaard.
const USUAL_START: Vnum = 3001;

/// Each definition's heading, such as `room.room_3001`, and its fields.
type Definitions = Vec<(String, Fields)>;

struct Converter<'a> {
    index: &'a Index,
    spawns: &'a Spawns,
    report: &'a mut Report,
    wording: Wording,
    /// The one being written.
    area: usize,
    /// Where the record being written starts, and what it has that has no counterpart.
    place: Place,
    kept: Fields,
    /// The words that start a command, of which no help or social may take the place.
    verbs: HashSet<String>,
    help_names: HashSet<String>,
    social_names: HashSet<String>,
}

/// Returns each file's path and text.
pub fn convert(
    mut areas: Vec<Area>,
    name: &str,
    start: Option<Vnum>,
    hosts: Vec<RulesBuilder>,
    report: &mut Report,
) -> Result<Vec<(String, String)>> {
    let index = Index::of(&mut areas, report);
    let start = choose_start(&areas, &index, start)?;
    report.unreachable_rooms = count_unreachable(&areas, start);
    let mut spawns = resets::plan(&mut areas, &index, report);
    let mut shops = shops::plan(&mut areas, &index, &mut spawns, report);
    let mut doors = doors::plan(&areas, &index, &spawns);
    mobs::attach(&mut areas, &index, report);

    let credits = helps::credits(&areas);
    let mut files = vec![("world.lua".into(), GAME.into()), ("CREDITS.txt".into(), credits.clone())];
    let mut this = Converter {
        index: &index,
        spawns: &spawns,
        report,
        wording: Wording::default(),
        area: 0,
        place: Place::default(),
        kept: Fields::default(),
        verbs: verbs(hosts)?,
        help_names: HashSet::from_iter(["builders".into()]),
        social_names: HashSet::default(),
    };
    let mut top = vec![("help".into(), Fields::default().with("builders", this.wording.template(&credits)))];
    if start.is_none() {
        this.report.warn(&name, "these files have no rooms, so the world has only an empty one");
        top.push(("room.void".into(), Fields::default().with("name", "The Void").with("start", true)));
    }
    for (number, mut area) in areas.into_iter().enumerate() {
        (this.area, this.wording.codes) = (number, area.codes);
        let rooms = area.rooms.drain(..).flat_map(|room| this.room(room, start, &mut doors)).collect();
        let mobs = area.mobs.drain(..).map(|mob| this.mob(mob, &mut shops)).collect();
        let objects = area.objects.drain(..).map(|object| this.object(object)).collect();
        this.kept = std::mem::take(&mut area.kept);
        let (helps, socials) = (this.helps(&mut area), this.socials(&mut area));
        let folder = area.id.clone();
        let header = this.header(area);
        for (file, definitions) in [
            ("area", header),
            ("rooms", rooms),
            ("mobs", mobs),
            ("objects", objects),
            ("helps", helps),
            ("socials", socials),
        ] {
            if !definitions.is_empty() {
                files.push((format!("{folder}/{file}.toml"), toml(&definitions)?));
            }
        }
    }
    files.push(("credits.toml".into(), toml(&top)?));
    let mut settings = Fields::default().with("id", name).with("name", name);
    let styles = this.wording.styles.into_iter().map(|(style, look)| (style.into(), look.into()));
    settings.maybe("styles", Fields(styles.collect()));
    files.push(("world.toml".into(), toml(&vec![(String::new(), settings)])?));
    Ok(files)
}

fn toml(definitions: &Definitions) -> Result<String> {
    let mut text = String::new();
    definitions.iter().try_for_each(|(heading, fields)| fields.write(heading, &mut text))?;
    Ok(text)
}

fn choose_start(areas: &[Area], index: &Index, asked: Option<Vnum>) -> Result<Option<Vnum>> {
    match asked.unwrap_or(USUAL_START) {
        vnum if index.has(Sort::Room, vnum) => return Ok(Some(vnum)),
        vnum if asked.is_some() => bail!("--start: these files have no room {vnum}"),
        _ => {}
    }
    let best = areas.iter().flat_map(|area| &area.rooms).min_by_key(|room| {
        let mut ways = room.exits.iter().filter_map(|exit| exit.to);
        let leads_on = ways.any(|to| to != room.vnum && index.has(Sort::Room, to));
        (!leads_on, room.flags.has("death"), room.flags.has("dark"))
    });
    Ok(best.map(|room| room.vnum))
}

fn count_unreachable(areas: &[Area], start: Option<Vnum>) -> usize {
    let rooms = areas.iter().flat_map(|area| &area.rooms);
    let mut unseen = HashMap::from_iter(rooms.map(|room| (room.vnum, &room.exits)));
    let mut waiting = Vec::from_iter(start);
    while let Some(vnum) = waiting.pop() {
        waiting.extend(unseen.remove(&vnum).into_iter().flatten().filter_map(|exit| exit.to));
    }
    unseen.len()
}

fn verbs(hosts: Vec<RulesBuilder>) -> Result<HashSet<String>> {
    let source = Source::new("import").with("world.lua", GAME).with("room.toml", "[room.void]");
    let (mut verbs, mut loader) = (HashSet::default(), Loader::default());
    for mut host in hosts {
        let rules = loader.load(&source, &mut host)?;
        // The standard socials, and verbs such as `kiss`, have no help, and give way.
        let commands =
            rules.commands().filter(|command| !command.help().is_empty() || command.words().next().is_none());
        verbs.extend(commands.flat_map(|command| command.words().chain([command.name()])).map(str::to_owned));
    }
    Ok(verbs)
}

impl Converter<'_> {
    fn warn(&mut self, message: String) {
        self.report.warn(&self.place, message);
    }

    /// Ends a record, and puts on it what has been kept.
    fn finish(&mut self, mut fields: Fields) -> Fields {
        self.report.keep(std::mem::take(&mut self.kept), &mut fields);
        fields
    }

    /// Its id as this area writes it. One that is not in the files gets a warning that ends with `otherwise`.
    fn refer(&mut self, sort: Sort, vnum: Vnum, otherwise: &str) -> Option<String> {
        let id = self.index.id(sort, vnum, self.area);
        if id.is_none() {
            self.warn(format!("{}, {otherwise}", sort.absent(vnum)));
        }
        id
    }

    fn keywords(&self, written: &str) -> Vec<String> {
        text::keywords(&self.wording.plain(written))
    }

    /// A name is never a template, so one in colour is also kept as it was.
    fn uncoloured(&mut self, name: &str) -> String {
        if self.wording.has_colour(name) {
            self.kept.set("coloured_name", name);
        }
        self.wording.plain(name)
    }

    fn names(&mut self, names: &Names) -> Fields {
        let mut fields = Fields::default();
        text::name(&self.uncoloured(&names.short), self.keywords(&names.keywords), &mut fields);
        fields.maybe("here", self.wording.sentence(&names.long));
        fields
    }

    /// Of two with the same keywords, the servers show the later.
    fn details(&mut self, details: Vec<Detail>) -> Fields {
        let (mut fields, mut seen) = (Fields::default(), HashSet::default());
        for detail in details.into_iter().rev() {
            let (names, text) =
                (self.keywords(&detail.keywords).join("|"), self.wording.template(&detail.text));
            if text.is_empty() {
                continue;
            }
            match !names.is_empty() && seen.insert(names.clone()) {
                true => fields.0.push((names.into(), text.into())),
                false => drop(self.kept.push("hidden_descriptions", detail.text)),
            }
        }
        fields.0.reverse();
        fields
    }
}
