//! Bots and matches on a server, and `mud duel`.

use serde_json::Value;

use crate::support::{Client, Folder, Server, assert_has};

const SPIN: &str = "function next_move() while true do end end";

/// No result here may depend on how fast the machine is.
fn arena(options: &str, bots: &str) -> Folder {
    let folder = Folder::new(&format!("use 'snake' {{ silence = '10m', {options} }} room 'pit' {{}}"));
    folder.write("world/world.toml", &format!("[bots]\nmilliseconds = 600000\n{bots}"));
    folder
}

fn members(server: &Server, word: &str) -> [Client; 2] {
    ["Ann", "Bob"].map(|name| server.enter(&format!("{word} {name} hunter22")))
}

fn pair([ann, bob]: &mut [Client; 2], line: &str) {
    ann.ask(line, "You wait");
    bob.ask(line, "begins");
}

/// Each player's name, rating, wins, draws and losses.
fn ladder(client: &mut Client) -> Vec<String> {
    let shown = client.ask("say -\r\nleaderboard", "You say") + &client.expect("You");
    let rows = shown
        .lines()
        .skip_while(|line| !line.contains("Rating"))
        .skip(1)
        .filter(|line| !line.starts_with("You"));
    rows.map(|row| row.split_whitespace().skip(1).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn pasted_code_arrives_intact_and_a_spoilt_paste_runs_no_command() {
    let folder = arena("", "");
    let server = folder.serve("--guests --no-save");
    let mut ann = server.enter("login Ann");
    let code = "password = { 'a;  b', '{#alert}' }\n\tlogin = [[\nlogin Ann secret\nquit  \n\n]]\n"
        .to_owned()
        + "--[[\n  .\n. \n]]\n"
        + &"-- 蛇 then more\n".repeat(500)
        + "function next_move() return #login end\n";
    ann.ask(&format!("bot write mine\n{code}."), "mine answers 25,");
    assert_eq!(ann.ask("bot show mine", "next_move"), code);

    ann.write(b"bot write mine\n\xc3\nquit\n.\n");
    ann.expect("Nothing was kept");
    ann.ask(&format!("bot write mine\n{}\nquit\n.", "-".repeat(5000)), "Nothing was kept");
    ann.ask(&format!("bot write mine\n{}quit\n.", "-- more\n".repeat(50_000)), "Nothing was kept");
    assert_eq!(ann.ask("bot show mine", "next_move"), code);
    server.enter("login Bob").ask("bot show mine", "You have no bot called");
}

#[test]
fn play_and_other_bots_go_on_while_one_never_ends_and_a_full_queue_says_so() {
    let folder = arena("", "steps = 1000000000000000\nworkers = 2\nqueue = 1");
    let server = folder.serve("--guests --no-save");
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| server.enter(&format!("login {name}")));
    ann.ask(&format!("bot write spin\n{SPIN}\n."), "Saved");
    // With room for one, the queue may be full until a worker has taken that.
    while bob.ask("bot try first_safe", "first_safe ").contains("queue") {}
    // An owner has one worker at a time, so this match's first job stays in the queue.
    ann.ask("practise spin with spin", "begins");
    bob.ask("bot try first_safe", "The queue of bots is full");
    bob.ask("say still here", "You say");
    assert!(server.stop().ok);
}

#[test]
fn a_runaway_loses_its_match_and_only_its_owner_reads_why() {
    let folder = arena("", "steps = 100000");
    let server = folder.serve("--no-save --record game.jsonl");
    let [mut ann, mut bob] = members(&server, "create");
    ann.ask(&format!("bot write spin\n{SPIN}\n.\nduel spin"), "You wait");
    let seen = bob.ask("duel searcher", "Your rating is now 1516");
    assert_has(&seen, "Ann/spin took too many steps");
    assert!(!seen.contains("Line"));
    assert_has(&ann.expect("Your rating is now 1484"), "Your bot gave no answer. Line 1");
    assert!(server.stop().ok);

    let replayed = folder.run("replay world game.jsonl", "");
    assert!(replayed.ok, "{}", replayed.err);
    assert_has(&replayed.out, "[Bob] Your rating is now 1516");
}

#[test]
fn a_match_of_bots_is_rated_once_through_a_reload_its_owners_leaving_and_a_crash() {
    let folder = arena("pace = '10m'", "steps = 100000000");
    let server = folder.serve("");
    let mut both = members(&server, "create");
    pair(&mut both, "duel searcher");
    folder.write("world/more.lua", "item 'rake' {}");
    server.reload();
    both[0].ask("quit", "Goodbye");
    drop(server);

    let server = folder.serve("");
    let [mut ann, _bob] = members(&server, "login");
    ann.ask("matches", "Ann/searcher is playing Bob/searcher");
    ann.ask("resign", "Your rating is now 1484");
    drop(server);
    let server = folder.serve("");
    assert_eq!(ladder(&mut members(&server, "login")[0]), ["Bob 1516 1 0 0", "Ann 1484 0 0 1"]);
}

#[test]
fn bots_that_were_thinking_at_a_crash_finish_their_match() {
    let folder = arena("pace = '1ms'", "steps = 1000000000000000");
    let server = folder.serve("");
    let mut both = members(&server, "create");
    both[0].ask(&format!("bot write mine\n{SPIN}\n."), "Saved");
    both[1].ask("bot copy first_safe mine", "Saved");
    pair(&mut both, "duel mine");
    drop(server);

    folder.write("world/world.toml", "[bots]\nmilliseconds = 600000\nsteps = 100000");
    let server = folder.serve("");
    let [mut ann, _bob] = members(&server, "login");
    while ann.ask("matches", "Type \"watch\"").contains("is playing") {}
    assert_eq!(ladder(&mut ann), ["Bob 1516 1 0 0", "Ann 1484 0 0 1"]);
}

#[test]
fn a_stop_or_a_crash_costs_no_human_a_rating_and_leaving_does() {
    let folder = arena("", "");
    for is_clean in [true, false] {
        let server = folder.serve("");
        let mut both = members(&server, if is_clean { "create" } else { "login" });
        pair(&mut both, "duel");
        assert!(!is_clean || server.stop().ok);
    }
    let server = folder.serve("");
    let mut both = members(&server, "login");
    assert_eq!(ladder(&mut both[0]), [""; 0]);
    both[0].ask("matches", "Match 2: Ann against Bob was called off");
    pair(&mut both, "duel");
    both[1].send("quit");
    both[0].expect("Bob left");
    both[0].expect("Your rating is now");
    assert_eq!(ladder(&mut both[0]), ["Ann 1516 1 0 0", "Bob 1484 0 0 1"]);
}

#[test]
fn a_dropped_link_or_a_practice_ends_the_wait_and_a_guest_is_not_rated() {
    let folder = arena("", "");
    let server = folder.serve("--guests --no-save");
    let [mut ann, mut bob] = members(&server, "create");
    folder.write("world/more.lua", "on('link_lost', function(who) who.room:tell 'A link is lost.' end)");
    server.reload();
    ann.ask("duel", "You wait");
    drop(ann);
    bob.expect("A link is lost.");
    bob.ask("duel", "You wait");
    bob.ask("practise searcher", "You stop waiting");
    bob.ask("resign", "Match 1: searcher beat Bob");

    let mut both = [bob, server.enter("login Gil")];
    pair(&mut both, "duel");
    both[0].expect("It is not rated");
    both[1].ask("resign", "Bob beat Gil");
    assert_eq!(ladder(&mut both[0]), [""; 0]);
}

#[test]
fn local_play_waits_for_a_bot_at_the_end_of_a_pipe() {
    let ran = arena("", "").run("play world --no-save", "bot try first_safe\n");
    assert_has(&ran.out, "first_safe answers");
}

#[test]
fn a_duel_repeats_with_its_seed_and_explains_bad_files() {
    let folder = Folder::new("");
    folder.write("dice.lua", "\u{feff}function next_move()\r\n  return math.random(0, 3)\r\nend");
    let series = || folder.run("duel dice.lua searcher --games 5 --seed 7 --json", "").out;
    let games: Vec<Value> = series().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((games.len(), series()), (5, series()));
    for game in games {
        assert_eq!((&game["winner"], game.as_object().unwrap().len()), (&"b".into(), 3));
        assert!(game["turns"].is_u64() && game["reason"].as_str().unwrap().starts_with("a hit"));
    }

    folder.write("wrong.lua", "print 'hello'\nfunction next_move(view)\n  return view.no.such\nend");
    folder.write("text.lua", "function next_move() return '0' end");
    let ran = folder.run("duel wrong.lua text.lua", "");
    assert_has(&ran.out, "a draw after 1 turn; a failed with an error, and b gave an illegal answer.");
    assert_has(&ran.err, "a: hello\na: Line 3: attempt to index nil");
    assert_has(&ran.err, "b: The bot answered \"0\", which would lose");
    folder.write("table.lua", "error { code = 1 }");
    folder.write("none.lua", "local _");
    let ran = folder.run("duel table.lua none.lua", "");
    assert_has(&ran.err, "error was called with a table");
    assert_has(&ran.err, "b: it defines no global function");
    let ran = folder.run("duel missing.lua searcher", "");
    assert!(!ran.ok && ran.err.contains("missing.lua"));
}
