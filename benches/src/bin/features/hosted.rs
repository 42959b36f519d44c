//! Plays a case against `mud play` and `mud serve`, with saving on.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tempfile::TempDir;

use crate::cases::{Case, Interface, PLAYER, expect};
use crate::clients::{Client, Crowd, Ports};
use crate::subcommands::run;
use crate::timing;
use mud_benches::server::{Result, Server, command, here, scratch};

const PASSWORD: &str = "tin-lantern-42";
/// Lines are sent this many at a time, so that the time is the work's and not that of waking and committing for each.
const BATCH: usize = 200;

pub fn time(mud: &Path, case: &Case, size: usize, all: &[Interface]) -> Result<Vec<(Interface, Duration)>> {
    let mut times = Vec::new();
    if all.contains(&Interface::Pipe) {
        times.push((Interface::Pipe, play(mud, case, size)?));
    }
    // With a certificate every port but telnet's is secure, so TLS has a server of its own.
    let plain =
        all.iter().copied().filter(|way| ![Interface::Rust, Interface::Pipe, Interface::Tls].contains(way));
    for group in [plain.collect(), Vec::from_iter(all.contains(&Interface::Tls).then_some(Interface::Tls))] {
        if !group.is_empty() {
            times.extend(serve(mud, case, size, &group)?);
        }
    }
    Ok(times)
}

fn write_world(case: &Case, size: usize) -> Result<TempDir> {
    let folder = scratch()?;
    fs::write(folder.path().join("stage.lua"), case.world(size)?)?;
    fs::copy(here("worlds/grid/world.toml"), folder.path().join("world.toml"))?;
    Ok(folder)
}

fn play(mud: &Path, case: &Case, size: usize) -> Result<Duration> {
    let folder = write_world(case, size)?;
    let mut command = command(mud);
    command.arg("play").arg(folder.path()).args(["--name", PLAYER]).args(case.admin.then_some("--build"));
    let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut game = Server { process, port: 0 };
    let mut client = Client::piped(&mut game.process)?;
    set_up(&mut client, case, size)?;
    time_cycle(&game, &mut client, &Crowd::default(), case, size)
}

fn serve(mud: &Path, case: &Case, size: usize, group: &[Interface]) -> Result<Vec<(Interface, Duration)>> {
    let (folder, mut ports) = (write_world(case, size)?, Ports::default());
    if group == [Interface::Tls] {
        ports.certify(folder.path())?;
    }
    // Checking a password takes longer than timing a case, so the player is a guest where that will do.
    let password = case.admin.then_some(PASSWORD);
    if case.admin {
        run(
            command(mud).arg("account").arg(folder.path()).args(["--name", PLAYER, "--role", "admin"]),
            PASSWORD,
        )?;
    }
    let mut command = command(mud);
    command.arg("serve").arg(folder.path()).args("--guests --port 0 --frame-port 0".split(' '));
    let mut server = Server { process: command.stderr(Stdio::piped()).spawn()?, port: 0 };
    ports.read(BufReader::new(server.process.stderr.take().ok_or("no log")?).lines())?;

    let (others, mut times) = (Crowd::enter(&ports, case.others(size))?, Vec::new());
    for &interface in group {
        let enter = || Client::enter(&ports, interface, PLAYER, password);
        let time = if case.visit {
            let (lines, replies) = case.cycle(size);
            let visit = |_| {
                let mut client = enter()?;
                expect(&client.exchange(&lines)?, &replies).and_then(|()| client.leave())
            };
            timing::of_process(server.process.id(), |count| (0..count).try_for_each(visit))
        } else {
            let mut client = enter()?;
            if !case.admin || interface == group[0] {
                set_up(&mut client, case, size)?;
            }
            time_cycle(&server, &mut client, &others, case, size)
                .and_then(|time| client.leave().map(|()| time))
        };
        times.push((interface, time.map_err(|error| format!("{}: {error}", interface.name()))?));
    }
    // It goes first, or it would tell everyone of everyone's leaving.
    drop(server);
    Ok(times)
}

fn set_up(client: &mut Client, case: &Case, size: usize) -> Result<()> {
    client.exchange(&[])?;
    case.setup(size).chunks(BATCH).try_for_each(|lines| client.exchange(lines).map(drop))
}

fn time_cycle(
    game: &Server,
    client: &mut Client,
    others: &Crowd,
    case: &Case,
    size: usize,
) -> Result<Duration> {
    let (lines, replies) = case.cycle(size);
    let batch = (BATCH / lines.len()).max(1);
    // A batch costs a write to each of a crowd, so there it is a whole one at every size.
    let least = if case.crowd { batch } else { 1 };
    let time = timing::of_process(game.process.id(), |count| {
        let count = count as usize * least;
        (0..count).step_by(batch).try_for_each(|done| {
            let length = batch.min(count - done) * lines.len();
            let reply = client.exchange(&Vec::from_iter(lines.iter().cycle().take(length).cloned()))?;
            if case.crowd {
                others.listen();
            }
            expect(&reply, replies.iter().cycle().take(length))
        })
    })?;
    Ok(time / least as u32)
}
