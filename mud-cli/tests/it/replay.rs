//! `--record` and `mud replay`.

use std::fs;

use crate::support::{Folder, assert_has};

const CASINO: &str = r#"
room "casino" { hum = function(self) self:tell("Hum " .. math.random(1e6) .. " at " .. now()) end }
item "chip" { at = "casino" }
on("start", function() the("casino"):every("30ms", "hum") end)
command "roll" { "roll", perform = function(act) act:tell("{Actor} {roll|rolls} " .. math.random(1e6)) end }
command "stall" {
  "stall",
  perform = function()
    local text = ("a"):rep(4e6)
    while math.random() do local _ = text:upper() end
  end,
}
"#;

#[test]
fn a_hosted_game_replays_byte_for_byte_with_its_timers_reloads_and_overruns() {
    let folder = Folder::new(CASINO);
    folder.serve("").enter("create Alice hunter22").ask("take chip", "You take");
    let server = folder.serve("--guests --record game.jsonl");
    let mut alice = server.connect();
    alice.expect("guest");
    let mut read = alice.ask("login Alice hunter22", "Exits") + &alice.expect("Hum");
    let mut bob = server.enter("login Bob");
    bob.ask("roll\nsay {hello}", "You say");
    read += &alice.ask("stall", "Sorry");
    folder.write("world/world.lua", &CASINO.replace("Hum", "Buzz"));
    server.process.signal("HUP");
    read += &(alice.expect("Buzz") + &alice.ask("give chip to bob\nroll\nquit", "Goodbye."));
    drop(server);

    assert!(!fs::read_to_string(folder.path("game.jsonl")).unwrap().contains("hunter22"));
    let ran = folder.run("replay world game.jsonl --player alice", "");
    assert!(ran.ok, "{}", ran.err);
    assert_eq!(ran.out, read);
    assert_has(&folder.run("replay world game.jsonl", "").out, ": Bob> say {hello}\n[Alice] Bob says");
}

#[test]
fn a_replay_stops_at_a_step_and_reports_a_changed_world() {
    let quiet = CASINO.replace("\"30ms\"", "\"1d\"");
    let folder = Folder::new(&quiet);
    let played = folder.run("play world --record game.jsonl", "take chip\nroll\nundo\nroll\ndrop chip\n").out;
    assert_eq!(folder.run("replay world game.jsonl --player Player", "").out, played);
    assert_has(&folder.run("play world --record game.jsonl", "").err, "cannot start a new recording");

    let shown = folder.run("replay world game.jsonl", "").out;
    let step = shown.lines().find_map(|line| line.strip_suffix(": Player> take chip")).unwrap();
    assert!(
        folder
            .run(&format!("replay world game.jsonl --until {step}"), "i")
            .out
            .ends_with("You are carrying a chip.\n")
    );

    folder.write(
        "world/world.lua",
        &(quiet.replace("roll|rolls", "throw|throws") + "item 'ash' { at = 'casino' }"),
    );
    let ran = folder.run("replay world game.jsonl", "");
    assert_has(&ran.err, "the world has changed since this was recorded (world.lua)");
    assert!(!ran.ok);
    assert_eq!(folder.run("replay world game.jsonl --as-recorded", "").out, shown);
    assert_has(&folder.run("replay world game.jsonl --as-edited", "").out, "You throw");

    let recording = fs::read_to_string(folder.path("game.jsonl")).unwrap();
    folder.write("game.jsonl", &recording.replace("take chip", "take chop"));
    assert_has(&folder.run("replay world game.jsonl --as-recorded", "").err, "did not go as it was recorded");
    folder.write("game.jsonl", &recording[..recording.len() - 9]);
    assert!(folder.run("replay world game.jsonl --as-recorded", "").ok);
}
