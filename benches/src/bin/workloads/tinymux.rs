//! Starts TinyMUX on loopback, and builds the grid in it.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use mud_benches::server::{Result, Server};

const SIDE: usize = 32;
const CLIENTS: usize = 100;
const CROWDED_ROOM: usize = 528;
const DESC: &str = "Grey flagstones run from wall to wall, worn into shallow dishes by more feet than anyone has counted. \
    A lamp burns in a niche, and the air smells faintly of rain, chalk and yesterday's bread.";

/// `package` is where `dpkg -x` unpacked Debian's.
pub fn start(package: &Path, folder: &Path) -> Result<Server> {
    let package = package.canonicalize()?;
    let (game, bin) = (package.join("usr/share/tinymux/game"), package.join("usr/lib/tinymux/game/bin"));
    Command::new("cp").arg("-r").arg(game.join(".")).arg(&bin).arg(folder).status()?;
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
    let usual = std::fs::read_to_string(game.join("netmux.conf"))?;
    let settings: String = usual.split_inclusive('\n').filter(|line| !line.starts_with("port")).collect();
    let lifted = "command_quota_increment 1000000\ncommand_quota_max 1000000\npcreate_per_hour 10000";
    let settings = format!("{settings}\nport {port}\nip_address 127.0.0.1\nhostnames no\n{lifted}\n");
    std::fs::write(folder.join("netmux.conf"), settings)?;

    let mut command = Command::new(bin.join("netmux"));
    command.args(["-c", "netmux.conf", "-p", "netmux.pid", "-e", "."]).env("LD_LIBRARY_PATH", &bin);
    let server = Server { process: command.current_dir(folder).stderr(Stdio::null()).spawn()?, port };
    let connect = |_| {
        std::thread::sleep(Duration::from_millis(100));
        TcpStream::connect((Ipv4Addr::LOCALHOST, port)).ok()
    };
    let stream = (0..100).find_map(connect).ok_or("TinyMUX did not start")?;
    stream.set_read_timeout(Some(Duration::from_secs(10)))?;
    build(BufReader::new(stream))?;
    Ok(server)
}

/// Sends lines all at once, since each round trip takes TinyMUX tens of milliseconds. Returns the last line's result.
fn run(wizard: &mut BufReader<TcpStream>, lines: &str, last: &str) -> Result<String> {
    wizard.get_mut().write_all(format!("{lines}think result={last}\n").as_bytes())?;
    for line in wizard.by_ref().split(b'\n') {
        if let Some(result) = String::from_utf8_lossy(&line?).strip_prefix("result=") {
            return Ok(result.trim().into());
        }
    }
    Err("TinyMUX hung up".into())
}

fn build(mut wizard: BufReader<TcpStream>) -> Result<()> {
    // The package's own first password.
    run(&mut wizard, "connect wizard potrzebie\n", "")?;
    let mut rooms = Vec::new();
    for first in (0..SIDE * SIDE).step_by(SIDE) {
        let row = run(&mut wizard, "", &format!("[iter(lnum({SIDE}),create(Room [add({first},##)],10,r))]"))?;
        rooms.extend(row.split(' ').map(String::from));
    }
    let mut lines = String::new();
    for (index, room) in rooms.iter().enumerate() {
        let (row, column) = (index / SIDE, index % SIDE);
        let exits = [
            ("north", (row > 0).then(|| index - SIDE)),
            ("south", (row < SIDE - 1).then_some(index + SIDE)),
            ("west", (column > 0).then(|| index - 1)),
            ("east", (column < SIDE - 1).then_some(index + 1)),
        ];
        writeln!(lines, "@tel me={room}\n@desc here={DESC}\n@create pebble\ndrop pebble")?;
        for (direction, to) in exits.into_iter().filter_map(|(direction, to)| Some((direction, to?))) {
            writeln!(lines, "@open {direction}={}", rooms[to])?;
        }
        if column == SIDE - 1 {
            run(&mut wizard, &std::mem::take(&mut lines), "")?;
        }
    }
    for client in 0..CLIENTS {
        let letters =
            String::from_iter([client / 26, client % 26].map(|letter| char::from(b'a' + letter as u8)));
        for (start, room) in [("Botaa", 2 * client), ("CBotaa", CROWDED_ROOM)] {
            writeln!(lines, "@pcreate {start}{letters}=loadtest\n@tel *{start}{letters}={}", rooms[room])?;
        }
    }
    run(&mut wizard, &lines, "").map(drop)
}
