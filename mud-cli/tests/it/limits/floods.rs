//! Floods of commands and of timers. How long bystanders wait is measured by `benches/src/bin/flood.rs`.

use std::io::{Read, Write};

use mud_core::wire::Frames;
use mud_server::frame_ids;

use crate::support::{Folder, assert_has, connect};

const HALL: &str = r#"
room "hall" { start = true, exits = { east = "hall" } }
extend "player" { prompt = "READY> " }
command "count" {
  "count",
  perform = function(act)
    state.count = (state.count or 0) + 1
    act.actor:tell("Count " .. state.count .. ".")
  end,
}
command "tally" { "tally", perform = function(act) act.actor:tell("Tally " .. (state.count or 0)) end }
"#;

fn hall(settings: &str) -> Folder {
    let folder = Folder::new(HALL);
    folder.write("world/world.toml", &format!("[server]\n{settings}"));
    folder
}

fn chain(command: &str, count: usize) -> String {
    vec![command; count].join(";") + "\r\n"
}

#[test]
fn long_chats_through_aliases_drop_no_reader_and_none_is_lost() {
    // This backlog has room for a quarter of what one line causes.
    let folder = hall("max_backlog = 50000");
    let server = folder.serve("--guests");
    let (mut loud, mut alice) = (server.enter("login Loud"), server.enter("login Alice"));
    loud.ask(&format!("alias s chat {}", "x".repeat(4000)), "xxxx");
    loud.write(chain("s", 50).as_bytes());
    let reading = std::thread::spawn(move || loud.ask("say over", "You say"));
    assert_eq!(alice.expect("over").matches(&"x".repeat(4000)).count(), 50);
    assert_eq!(reading.join().unwrap().matches(&"x".repeat(4000)).count(), 50);
}

#[test]
fn each_command_of_a_line_counts_and_others_go_between_them() {
    // The burst is 25 commands.
    let folder = hall("commands_per_second = 5");
    let server = folder.serve("--guests --record game.jsonl");
    let (mut chainer, mut alice) = (server.enter("login Chainer"), server.enter("login Alice"));
    chainer.ask("alias c count;count;count;count", "count");
    chainer.ask(chain("c", 10).trim(), "Count 1.");
    assert!(!alice.ask("tally", "Tally").contains("Tally 40"));
    let rest = chainer.ask("tally", "Tally 40");
    assert_eq!((rest.matches("Count").count(), rest.matches("READY").count()), (39, 1), "{rest}");
    drop(server);
    assert_has(&folder.run("replay world game.jsonl --player Chainer", "").out, "Count 40.\nTally 40\n");
}

#[test]
fn with_no_rate_nothing_waits() {
    let folder = hall("commands_per_second = 0");
    let server = folder.serve("--guests");
    server.enter("login Chainer").ask(&chain("count", 50).repeat(200), "Count 10000.");
}

#[test]
fn lifting_the_rate_lets_those_who_wait_go_on() {
    let folder = hall("commands_per_second = 1");
    let server = folder.serve("--guests");
    let mut chainer = server.enter("login Chainer");
    chainer.ask(&chain("count", 50).repeat(10), "Count 1.");
    folder.write("world/world.toml", "[server]\ncommands_per_second = 0");
    server.reload();
    chainer.expect("Count 500.");
}

#[test]
fn a_framed_line_is_done_after_its_last_command() {
    let folder = hall("");
    let server = folder.serve("--guests --frame-port 0");
    let (mut stream, mut bytes) = (connect(&server.address_of("Framed messages")), Vec::new());
    for line in ["login Ann", "count;count;count", "count;quit;count"] {
        Frames::write(frame_ids::LINE, format!(r#"{{"text":"{line}"}}"#).as_bytes(), &mut bytes);
    }
    stream.write_all(&std::mem::take(&mut bytes)).and_then(|()| stream.read_to_end(&mut bytes)).unwrap();
    let mut order = String::new();
    let note = |id, json: &[u8]| match id {
        frame_ids::DONE => order.push('.'),
        _ => order.extend(String::from_utf8_lossy(json).contains("Count").then_some('c')),
    };
    Frames::new(1 << 20).feed(&bytes, note).unwrap();
    assert_eq!(order, ".ccc.c.");
}

#[test]
fn a_chains_reply_is_paged_as_one() {
    let folder = hall("");
    let server = folder.serve("--guests");
    let mut alice = server.enter("login Alice");
    alice.ask("page 3", "will be paged");
    alice.write(chain("count", 5).as_bytes());
    alice.until(b"Count 3.\r\n[2 more");
}

#[test]
fn a_slow_timer_starves_nobody_and_is_named_and_replayed() {
    // Few steps, but slow ones.
    let folder = Folder::new(
        "room 'hall' {}
         item 'mill' { at = 'hall', grind = function(self) self.flour = #('a'):rep(2e6):upper():lower() + math.random(9) end }
         item 'bell' { at = 'hall', ring = function() the('hall'):tell('Dong ' .. math.random(1e6)) end }
         on('start', function() the('mill'):every('1ms', 'grind') the('bell'):every('300ms', 'ring') end)",
    );
    for run in ["first", "second"] {
        let server = folder.serve(&format!("--guests --record {run}.jsonl"));
        let mut alice = server.enter("login Alice");
        assert_has(&server.process.err.expect("The costliest: \"grind\" of \"mill\"."), "WARN Timers");
        alice.ask("say hello", "You say");
        let heard = alice.expect("Dong") + &alice.expect("Dong");
        server.stop();
        let ran = folder.run(&format!("replay world {run}.jsonl --player Alice"), "");
        assert!(ran.ok, "{}", ran.err);
        assert_has(&ran.out, &heard);
    }
}

#[test]
fn a_breeder_is_stopped_with_a_short_log_and_its_save_opens() {
    let folder = Folder::new(
        "room 'hall' { start = true } room 'warren' {}
         npc 'rabbit' {
           on = { spawn = function(self) self:every('20ms', 'breed') end },
           breed = function() spawn('rabbit', the 'warren') end,
         }
         on('start', function() spawn('rabbit', the 'warren') end)",
    );
    folder.write("world/world.toml", "[limits]\nentities = 1000");
    let server = folder.serve("--guests");
    assert_has(&server.process.err.expect("This keeps happening"), "is \"rabbit\". At the limit");
    server.enter("login Alice");
    assert!(server.stop().err.lines().count() < 200);
    folder.write("world/world.toml", "[limits]\nentities = 100");
    folder.serve("--guests").enter("login Bob").ask("say hello", "You say");
}
