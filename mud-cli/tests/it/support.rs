//! A scratch world and a server.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

pub use crate::client::*;

/// Only a test that has failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const HARBOUR: &str = include_str!("../../../examples/harbour/harbour.lua");
/// Each command that wins the harbour world, and the end of its reply.
pub const HARBOUR_WALK: [(&str, &str); 9] = [
    ("ask maren about key", "(yes or no)"),
    ("yes", "Maren gives the brass key to you."),
    ("east", "Exits: west"),
    ("open chest", "two flasks of oil."),
    ("take flask from chest", "from the sea chest."),
    ("west", "Exits: north, east"),
    ("unlock hatch", "with the brass key."),
    ("north", "Exits: south"),
    ("fill lamp with flask", "and the flame leaps up."),
];

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// A folder with a world called `world` in it.
pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub ok: bool,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new(lua: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("world")).unwrap();
        folder.write("world/world.lua", lua);
        folder
    }

    /// The world that uses all that a server offers, with these lines under `[server]`.
    pub fn inn(settings: &str) -> Self {
        let folder = Self::new(include_str!("../worlds/inn/inn.lua"));
        folder.write(
            "world/world.toml",
            &format!("{}\n[server]\n{settings}", include_str!("../worlds/inn/world.toml")),
        );
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// `mud` with these arguments, after a shell has run `before`.
    pub fn spawn(&self, before: &str, args: &str) -> Process {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{before}\nexec \"$0\" {args}"), env!("CARGO_BIN_EXE_mud")]);
        command
            .current_dir(self.0.path())
            .env("HOME", self.0.path())
            .env_remove("XDG_DATA_HOME")
            .env_remove("CLICOLOR_FORCE");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (out, err) = (Lines::of(child.stdout.take().unwrap()), Lines::of(child.stderr.take().unwrap()));
        Process { child, out, err }
    }

    /// Runs shell commands here, which must succeed.
    #[track_caller]
    pub fn shell(&self, commands: &str) {
        let ran = Command::new("sh").args(["-c", commands]).current_dir(self.0.path()).output().unwrap();
        assert!(ran.status.success(), "{commands}: {}", String::from_utf8_lossy(&ran.stderr));
    }

    pub fn run(&self, args: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut process = self.spawn("", args);
        // It may rightly exit before it reads anything.
        let _ = process.child.stdin.take().unwrap().write_all(input.as_ref());
        process.finish()
    }

    pub fn serve(&self, args: &str) -> Server {
        Server::of(self.spawn("", &format!("serve world --port 0 {args}")))
    }
}

pub struct Lines(Receiver<String>);

impl Lines {
    fn of(stream: impl Read + Send + 'static) -> Self {
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| sender.send(line + "\n"))
        });
        Self(lines)
    }

    /// All up to the end of the line that has `part`.
    #[track_caller]
    pub fn expect(&self, part: &str) -> String {
        let mut text = String::new();
        while !text.contains(part) {
            text +=
                &self.0.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("expected {part:?} in:\n{text}"));
        }
        text
    }
}

pub struct Process {
    child: Child,
    pub out: Lines,
    pub err: Lines,
}

impl Process {
    pub fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -s {name} {}", self.child.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn finish(mut self) -> Ran {
        let ok = self.child.wait().unwrap().success();
        Ran { ok, out: self.out.0.iter().collect(), err: self.err.0.iter().collect() }
    }
}

/// Sends SIGKILL.
impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub struct Server {
    pub process: Process,
    /// What it logged as it started.
    start: String,
}

impl Server {
    pub fn of(process: Process) -> Self {
        Self { start: process.err.expect("Listening on "), process }
    }

    /// The address in the line of its log that has this in it.
    pub fn address_of(&self, what: &str) -> String {
        let line = self.start.lines().find(|line| line.contains(what)).unwrap();
        line.split([' ', '/']).find(|word| word.starts_with("127.0.0.1:")).unwrap().into()
    }

    pub fn reload(&self) {
        self.process.signal("HUP");
        self.process.err.expect("Reloaded.");
    }

    pub fn connect(&self) -> Client {
        Client::new(&self.address_of("Listening on "))
    }

    /// Logs in with this line, and reads the first room.
    pub fn enter(&self, login: &str) -> Client {
        let mut client = self.connect();
        client.ask(login, "Exits: ");
        client
    }

    pub fn stop(self) -> Ran {
        self.process.signal("TERM");
        self.process.finish()
    }
}
