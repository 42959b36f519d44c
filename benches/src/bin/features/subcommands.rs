//! Each subcommand of `mud`, from its start to its exit.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use mud_benches::written;
use mud_script::Source;
use tempfile::TempDir;

use crate::cases::expect;
use crate::table::Scale;
use crate::timing;
use mud_benches::server::{Result, command, here, scratch};

type Time = fn(&Desk, usize) -> Result<Duration>;

pub fn all() -> Vec<(&'static str, Scale, Time)> {
    let rooms = || Scale::linear("rooms", [100, 1000, 10_000]);
    let (lines, once) = (|| Scale::linear("lines", [10, 1000, 10_000]), || Scale::flat("run", [1; 3]));
    vec![
        ("mud/account", rooms(), |desk, rooms| {
            desk.lua(rooms)?.mud("play world --save game.save", "")?;
            desk.mud("account world --save game.save --name Maud", "tin-lantern-42")?;
            desk.time("account world --save game.save", "", "Maud")
        }),
        ("mud/backup", rooms(), |desk, rooms| {
            desk.lua(rooms)?.mud("play world", "")?;
            desk.time("backup world/play.save out", "", "Copied")
        }),
        ("mud/check Lua", rooms(), |desk, rooms| {
            desk.lua(rooms)?.time("check world", "", "0 errors, 0 warnings")
        }),
        ("mud/check TOML", rooms(), |desk, rooms| desk.imported(rooms)?.time("check world", "", "0 errors")),
        ("mud/check everything", Scale::linear("of each", [10, 500, 5000]), |desk, count| {
            let lua = fs::read_to_string(here("features/everything.lua"))?;
            desk.write("world.lua", &lua.replace("N = 1\n", &format!("N = {count}\n")))?;
            desk.time("check world.lua", "", "0 errors")
        }),
        ("mud/check mistakes", rooms(), |desk, rooms| {
            let room = |at| format!("room 'm{at}' {{ dsec = '', f = function() the 'n{at}' end }}\n");
            desk.lua(rooms)?.write("world/slips.lua", &(0..rooms / 10).map(room).collect::<String>())?;
            desk.time("check world", "", &format!("the world has {} errors", (rooms / 10).min(200)))
        }),
        ("mud/completions", once(), |desk, _| desk.time("completions bash", "", "replay")),
        ("mud/duel", Scale::linear("games", [1, 10, 100]), |desk, games| {
            desk.time(
                &format!("duel first_safe first_safe --games {games} --seed 1"),
                "",
                &format!("Game {games}:"),
            )
        }),
        ("mud/export", Scale::linear("rooms dug", [10, 500, 5000]), |desk, rooms| {
            let digging = (0..rooms).map(|room| format!("dig up Floor {room}\nup\n"));
            desk.lua(100)?.mud("play world --build --save built.save", &digging.collect::<String>())?;
            timing::of_children(|| {
                fs::copy(desk.path("built.save"), desk.path("world/play.save"))?;
                desk.mud("export world", "")?;
                fs::remove_file(desk.path("world/play.save-lock"))?;
                Ok(fs::remove_file(desk.path("world/built-001.toml"))?)
            })
        }),
        ("mud/import", rooms(), |desk, rooms| desk.zones(rooms)?.time("import zones out", "", "rooms")),
        ("mud/map dot", rooms(), |desk, rooms| {
            desk.lua(rooms)?.time("map world --format dot", "", "Room 99")
        }),
        ("mud/map svg", rooms(), |desk, rooms| desk.lua(rooms)?.time("map world", "", "Room 99")),
        ("mud/new", once(), |desk, _| desk.time("new out", "", "Made a world")),
        ("mud/play, built in", once(), |desk, _| desk.time("play --save out", "look", "Exits:")),
        ("mud/play, first start", rooms(), |desk, rooms| {
            desk.imported(rooms)?.time("play world --save out", "look", "Exits:")
        }),
        ("mud/play, recording", lines(), |desk, lines| {
            desk.lua(100)?.time("play world --no-save --record out", &walk(lines, ""), "You take")
        }),
        ("mud/play, restart", rooms(), |desk, rooms| {
            desk.imported(rooms)?.mud("play world", "")?;
            desk.time("play world", "look", "Exits:")
        }),
        ("mud/play, transcript", lines(), |desk, lines| {
            desk.lua(100)?.time("play world --transcript out", &walk(lines, ""), "You take")
        }),
        ("mud/replay", lines(), |desk, lines| {
            desk.lua(100)?.mud("play world --no-save --record game.log", &walk(lines, ""))?;
            desk.time("replay world game.log", "", "You take")
        }),
        ("mud/test", Scale::linear("lines", [5, 30, 300]), |desk, lines| {
            desk.lua(100)?
                .write("world/tests/walk.txt", &format!("@connect Alice\n{}", walk(lines, "> ")))?;
            desk.mud("test world --update", "")?;
            desk.time("test world", "", "1 transcript passed")
        }),
        ("mud/test, exploring", Scale::linear("games", [1, 20, 200]), |desk, games| {
            desk.lua(1000)?.time(&format!("test world --explore --games {games}"), "", "No faults")
        }),
    ]
}

fn walk(lines: usize, prompt: &str) -> String {
    let steps = ["take trinket", "east", "drop trinket", "say hello", "take all"];
    steps.iter().cycle().take(lines).map(|step| format!("{prompt}{step}\n")).collect()
}

/// Runs a program to its end, and returns all that it printed.
fn output(command: &mut Command, input: &str) -> Result<(bool, String)> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes()).and_then(|()| file.rewind())?;
    let output = command.stdin(file).output()?;
    Ok((output.status.success(), String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into()))
}

/// Runs a program that must succeed.
pub fn run(command: &mut Command, input: &str) -> Result<()> {
    let (succeeded, printed) = output(command, input)?;
    if succeeded { Ok(()) } else { Err(format!("{command:?}: {printed:.600}").into()) }
}

/// A folder to run `mud` in.
pub struct Desk {
    mud: PathBuf,
    folder: TempDir,
}

impl Desk {
    pub fn new(mud: &Path) -> Result<Self> {
        Ok(Self { mud: mud.into(), folder: scratch()? })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        fs::create_dir_all(self.path(name).with_file_name(""))?;
        Ok(fs::write(self.path(name), text)?)
    }

    fn command(&self, args: &str) -> Command {
        let mut command = command(&self.mud);
        command.current_dir(self.folder.path()).args(args.split(' '));
        command
    }

    fn mud(&self, args: &str, input: &str) -> Result<()> {
        run(&mut self.command(args), input)
    }

    /// Whatever it makes under the name `out` is removed after each run.
    fn time(&self, args: &str, input: &str, expected: &str) -> Result<Duration> {
        timing::of_children(|| {
            let (_, printed) = output(&mut self.command(args), input)?;
            let _ = fs::remove_file(self.path("out")).or_else(|_| fs::remove_dir_all(self.path("out")));
            let _ = fs::remove_file(self.path("out-lock"));
            expect(&printed, [&expected.into()])
        })
    }

    fn lua(&self, rooms: usize) -> Result<&Self> {
        let source = written(rooms);
        for file in mud_script::internal::differences(&source, &Source::new("")) {
            self.write(&format!("world/{file}"), source.file(file).unwrap_or_default())?;
        }
        Ok(self)
    }

    /// CircleMUD zones of 100 rooms in a ring. Every third room has a mob, who holds an object.
    fn zones(&self, rooms: usize) -> Result<&Self> {
        let prose =
            "   Grey walls of rough stone rise on either side, and water drips from\nsomewhere far above.\n"
                .repeat(3);
        for zone in 0..rooms / 100 {
            let (mut wld, mut mob, mut obj) = (String::new(), String::new(), String::new());
            let mut zon = format!("#{zone}\nZone {zone}~\n{} 15 2\n", zone * 100 + 99);
            for at in zone * 100..(zone + 1) * 100 {
                let (east, west) = ((at + 1) % rooms, (at + rooms - 1) % rooms);
                wld += &format!(
                    "#{at}\nPassage {at}~\n{prose}~\n{zone} 8 0\nD1\n~\n~\n0 -1 {east}\nD3\n~\n~\n0 -1 {west}\nS\n"
                );
                if at % 3 == 0 {
                    mob += &format!(
                        "#{at}\nrat~\nthe rat~\nA rat is here.\n~\n{prose}~\n8 0 0 S\n3 9 5 2d6+20 1d4+1\n5 90\n8 8 0\n"
                    );
                    obj += &format!(
                        "#{at}\nknife~\na knife~\nA knife lies here.~\n~\n5 0 8193\n0 1 4 11\n1 10 0\n"
                    );
                    zon += &format!("M 0 {at} 1 {at}\nE 1 {at} 99 16\n");
                }
            }
            for (kind, text) in [("wld", wld), ("mob", mob), ("obj", obj), ("zon", zon + "S\n")] {
                self.write(&format!("zones/{zone}.{kind}"), &(text + "$\n"))?;
            }
        }
        Ok(self)
    }

    fn imported(&self, rooms: usize) -> Result<&Self> {
        self.zones(rooms)?.mud("import zones world", "").map(|()| self)
    }
}
