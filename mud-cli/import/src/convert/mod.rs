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

/// The modules that the world uses, and what it adds to them.
const GAME: &str = include_str!("diku.lua");
/// The Temple of Midgaard.
const USUAL_START: Vnum = 3001;

/// Each definition's heading, such as `room.room_3001`, and its fields.
type Definitions = Vec<(String, Fields)>;

struct Converter<'a> {
    index: &'a Index,
    report: &'a mut Report,
    wording: Wording,
    /// The one being written.
    area: usize,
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
    let start = choose_start(&areas, start)?;
    report.unreachable_rooms = count_unreachable(&areas, start);
    let mut spawns = resets::plan(&mut areas, &index, report);
    let mut shops = shops::plan(&mut areas, &index, &mut spawns, report);
    let mut doors = doors::plan(&areas, &index, &spawns);
    mobs::attach(&mut areas, &index, report);

    let credits = helps::credits(&areas);
    let mut files = vec![("world.lua".into(), GAME.into()), ("CREDITS.txt".into(), credits.clone())];
    let mut this = Converter {
        index: &index,
        report,
        wording: Wording::default(),
        area: 0,
        verbs: verbs(hosts)?,
        help_names: HashSet::default(),
        social_names: HashSet::default(),
    };
    let mut top = vec![("help".into(), this.credits_help(&credits))];
    if start.is_none() {
        this.report.warn(&name, "these files have no rooms, so the world has only an empty one");
        let mut room = Fields::default();
        room.set("name", "The Void").set("start", true);
        top.push(("room.void".into(), room));
    }
    for (number, mut area) in areas.into_iter().enumerate() {
        (this.area, this.wording.codes) = (number, area.codes);
        let mut rooms = Definitions::new();
        for room in std::mem::take(&mut area.rooms) {
            this.room(room, start, &spawns, &mut doors, &mut rooms);
        }
        let mobs = area.mobs.drain(..).map(|mob| this.mob(mob, &mut shops)).collect();
        let objects = area.objects.drain(..).map(|object| this.object(object, &spawns)).collect();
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
    let mut settings = Fields::default();
    settings.set("id", name).set("name", name);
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

fn choose_start(areas: &[Area], asked: Option<Vnum>) -> Result<Option<Vnum>> {
    let rooms = || areas.iter().flat_map(|area| &area.rooms);
    let vnums = HashSet::from_iter(rooms().map(|room| room.vnum));
    match asked.unwrap_or(USUAL_START) {
        vnum if vnums.contains(&vnum) => return Ok(Some(vnum)),
        vnum if asked.is_some() => bail!("--start: these files have no room {vnum}"),
        _ => {}
    }
    let best = rooms().min_by_key(|room| {
        let leads_on =
            room.exits.iter().filter_map(|exit| exit.to).any(|to| to != room.vnum && vnums.contains(&to));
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
        // The standard socials have no help, and give way.
        let commands =
            rules.commands().filter(|command| !command.help().is_empty() || command.words().next().is_none());
        verbs.extend(commands.flat_map(|command| command.words().chain([command.name()])).map(str::to_owned));
    }
    Ok(verbs)
}

impl Converter<'_> {
    /// Its id as this area writes it. One that is not in the files gets a warning that ends with `otherwise`.
    fn refer(&mut self, sort: Sort, vnum: Vnum, place: &Place, otherwise: &str) -> Option<String> {
        let id = self.index.id(sort, vnum, self.area);
        if id.is_none() {
            self.report.warn(place, format!("{}, {otherwise}", sort.absent(vnum)));
        }
        id
    }

    fn keywords(&self, written: &str) -> Vec<String> {
        text::keywords(&self.wording.plain(written))
    }

    /// A name is never a template, so one in colour is also kept as it was.
    fn uncoloured(&self, name: &str, kept: &mut Fields) -> String {
        if self.wording.has_colour(name) {
            kept.set("coloured_name", name);
        }
        self.wording.plain(name)
    }

    fn names(&mut self, names: &Names, kept: &mut Fields) -> Fields {
        let mut fields = Fields::default();
        text::name(&self.uncoloured(&names.short, kept), self.keywords(&names.keywords), &mut fields);
        fields.maybe("here", self.wording.sentence(&names.long));
        fields
    }

    /// Of two with the same keywords, the servers show the later.
    fn details(&mut self, details: Vec<Detail>, kept: &mut Fields) -> Fields {
        let (mut fields, mut seen) = (Fields::default(), HashSet::default());
        for detail in details.into_iter().rev() {
            let (names, text) =
                (self.keywords(&detail.keywords).join("|"), self.wording.template(&detail.text));
            if text.is_empty() {
                continue;
            }
            match !names.is_empty() && seen.insert(names.clone()) {
                true => fields.0.push((names.into(), text.into())),
                false => drop(kept.push("hidden_descriptions", detail.text)),
            }
        }
        fields.0.reverse();
        fields
    }
}
