//! Trouble around the process, which must not stop its game.

use std::fs::File;
use std::io::{BufRead, BufReader};

use crate::support::{Client, Folder, Server, assert_has};

const NOISY: &str = r#"
room "hall" {}
command "noise" {
  "noise",
  perform = function(act)
    for _ = 1, 50 do print(("x"):rep(10000)) end
    act:tell "Done."
  end,
}
"#;

/// Reads a log up to where its server listens.
fn enter(log: &mut impl BufRead) -> Client {
    let line = log.lines().map(Result::unwrap).find(|line| line.contains("Listening on")).unwrap();
    let mut alice = Client::new(line.split(' ').next_back().unwrap());
    alice.ask("login Alice", "Exits");
    alice
}

fn noisy() -> Folder {
    let folder = Folder::new(NOISY);
    folder.write("world/world.toml", "[server]\ncommands_per_second = 0");
    assert!(std::process::Command::new("mkfifo").arg(folder.path("log")).status().unwrap().success());
    folder
}

#[test]
fn a_log_that_is_unread_or_closed_holds_up_neither_play_nor_a_stop() {
    for closes in [false, true] {
        let folder = noisy();
        let process = folder.spawn("", "serve world --port 0 --guests 2>log");
        let mut log = BufReader::new(File::open(folder.path("log")).unwrap());
        let mut alice = enter(&mut log);
        let _log = (!closes).then_some(log);
        (0..20).for_each(|_| drop(alice.ask("noise", "Done.")));
        process.signal("TERM");
        assert!(process.finish().ok);
    }
}

#[test]
fn a_log_that_is_read_again_says_what_it_has_dropped() {
    let folder = noisy();
    let _process = folder.spawn("", "serve world --port 0 --guests 2>log");
    let mut log = BufReader::new(File::open(folder.path("log")).unwrap());
    let mut alice = enter(&mut log);
    (0..20).for_each(|_| drop(alice.ask("noise", "Done.")));
    assert!(log.lines().any(|line| line.unwrap().contains("lines of the log were dropped here")));
}

#[test]
fn an_unread_log_does_not_hold_up_local_play() {
    let folder = noisy();
    let mut process = folder.spawn("", "play world 2>log");
    let _log = File::open(folder.path("log")).unwrap();
    process.send("noise\nnoise\nquit");
    process.out.expect("Goodbye");
    assert!(process.finish().ok);
}

#[test]
fn a_recording_that_cannot_be_written_ends_and_the_game_does_not() {
    let folder = Folder::new(NOISY);
    let server = Server::of(
        folder.spawn("ulimit -f 100", "serve world --port 0 --guests --no-save --record game.jsonl"),
    );
    let mut alice = server.enter("login Alice");
    (0..30).for_each(|_| drop(alice.ask(&format!("say {}", "x".repeat(4000)), "You say")));
    server.process.err.expect("The recording ends here");
    alice.ask("say still here", "You say");
    assert!(server.stop().ok);
    let ran = folder.run("replay world game.jsonl", "");
    assert!(ran.ok && ran.out.contains("Alice> say xxx"), "{}", ran.err);

    let mut process = folder.spawn("ulimit -f 0", "play world --no-save --record local.jsonl");
    process.send("quit");
    let ran = process.finish();
    assert!(ran.ok && ran.out.contains("Goodbye"), "{}", ran.err);
    assert_has(&ran.err, "The recording ends here");
}

#[test]
fn a_hang_up_during_start_up_becomes_a_reload() {
    let folder = Folder::new("room 'hall' { desc = 'Old.' } for _ = 1, 3e6 do local _ = tostring(1) end");
    let process = folder.spawn("", "serve world --port 0 --guests --frame-port 0");
    // The ports are opened after the world has been read, and before it is loaded.
    process.err.expect("Framed messages");
    folder.write("world/world.lua", "room 'hall' { desc = 'New.' }");
    process.signal("HUP");
    let server = Server::of(process);
    server.process.err.expect("Reloaded.");
    server.connect().ask("login Alice", "New.");
}

#[cfg(feature = "metrics")]
#[test]
fn idle_connections_do_not_block_the_health_check() {
    let folder = Folder::new(NOISY);
    let server = folder.serve("--no-save --metrics-port 0");
    let address = server.address_of("Metrics");
    // Served in turn, these would outlast the test's patience.
    let _idle: Vec<_> = (0..100).map(|_| crate::support::connect(&address)).collect();
    assert!(crate::support::get(&address, "/health").ends_with("ok\n"));
}
