//! The explorer, on worlds that each hide a fault behind another kind of puzzle.

use mud_core::transcript::{self, Explorer, Finding};
use mud_script::Source;

use crate::{assert_has, source};

fn read(path: &str) -> Source {
    Source::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn explorer(source: &Source, seed: u64) -> Explorer {
    let mut explorer = Explorer::new(source.load().unwrap(), seed).unwrap();
    source.scripts().for_each(|script| explorer.read(script));
    explorer
}

#[track_caller]
fn first_fault(source: &Source, most_steps: u64) -> Finding {
    let mut explorer = explorer(source, 0);
    while explorer.steps() < most_steps {
        if let Some(finding) = explorer.play().into_iter().next() {
            return finding;
        }
    }
    panic!("no fault in {most_steps} steps; not reached: {:?}", explorer.unreached());
}

/// It must find the fault within so many steps, and give a transcript of it that has at most `shortest`.
#[track_caller]
fn solves(puzzle: &str, most_steps: u64, shortest: usize) {
    let source = read(&format!("tests/puzzles/{puzzle}.lua"));
    let Finding { fault, transcript, .. } = first_fault(&source, most_steps);
    assert_eq!(fault.message(), "found");
    assert_has(&transcript, &format!("[log] {fault}"));
    let steps =
        transcript.lines().filter(|line| line.starts_with("Alice> ") || line.starts_with("@wait")).count();
    assert!(steps <= shortest, "{steps} steps:\n{transcript}");
}

#[test]
fn it_walks_to_the_end_of_a_corridor() {
    solves("corridor", 5_000, 29);
}

#[test]
fn it_brings_a_key_from_fifty_rooms_away() {
    solves("far_key", 20_000, 106);
}

#[test]
fn it_makes_room_for_a_key() {
    solves("small_hands", 60_000, 28);
}

#[test]
fn it_learns_passwords_from_the_source_and_from_the_game() {
    solves("passwords", 10_000, 4);
}

#[test]
fn it_works_a_combination_counts_and_waits() {
    solves("levers", 60_000, 47);
}

#[test]
fn it_gathers_things_and_parts_with_them() {
    solves("offerings", 100_000, 40);
}

#[test]
fn it_buys_a_sword_and_fights_for_a_key() {
    solves("guard", 60_000, 15);
}

#[test]
fn it_wins_and_loses_cloak_of_darkness_and_its_transcripts_pass() {
    let source = read("../examples/cloak");
    let mut explorer = explorer(&source, 0);
    while explorer.steps() < 20_000 {
        assert!(explorer.play().is_empty());
    }
    let mut endings: Vec<_> = explorer.endings().collect();
    endings.sort_by_key(|ending| ending.words.clone());
    assert_eq!(
        endings.iter().map(|ending| &*ending.words).collect::<Vec<_>>(),
        ["You have lost", "You have won"]
    );
    assert_eq!((endings[1].steps, explorer.rooms(), explorer.unreached().len()), (5, (3, 3), 0));
    for ending in endings {
        assert_has(&ending.transcript, &ending.words);
        transcript::check(&ending.transcript, || source.load().unwrap()).unwrap();
    }
}

#[test]
fn it_reaches_nine_in_ten_rooms_of_the_built_in_world() {
    let mut explorer = explorer(&read("../mud-cli/world"), 0);
    while let (reached, all) = explorer.rooms()
        && reached * 10 < all * 9
    {
        assert!(explorer.steps() < 150_000, "not reached: {:?}", explorer.unreached());
        let faults = explorer.play();
        assert!(faults.is_empty(), "{}", faults[0].transcript);
    }
}

#[test]
fn a_seed_decides_all_that_it_does() {
    let source = read("tests/puzzles/guard.lua");
    let run = |seed| {
        let mut explorer = explorer(&source, seed);
        let found: Vec<_> = (0..2).flat_map(|_| explorer.play()).map(|finding| finding.transcript).collect();
        (found, explorer.steps())
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn it_finds_faults_that_take_a_second_player_a_bad_number_or_no_step_at_all() {
    for (world, step) in [
        ("on('login', function() if #players() > 1 then error 'found' end end)", "@connect Bob"),
        (
            "command 'pour' { 'pour <cups:number>', perform = function(act) assert(act.cups < 99, 'found') end }",
            "pour",
        ),
        ("item 'urn' { at = 'hall', desc = function() error 'found' end }", "urn"),
        ("on('login', function() error 'found' end)", "@connect Alice"),
    ] {
        let finding = first_fault(&source(&format!("room 'hall' {{}} {world}")), 20_000);
        assert_has(finding.fault.message(), "found");
        assert_has(&finding.transcript, step);
    }
}

#[test]
fn what_runs_while_the_world_is_made_counts_as_reached() {
    let source = source(
        "room 'hall' { start = true, on = { spawn = function() end } } room 'attic' {}
        item 'egg' { at = 'hall', on = { spawn = function() end } } item 'hen' { on = { spawn = function() end } }
        item 'bell' { at = 'attic', after = { take = function() end } }",
    );
    let labels = |problems: Vec<mud_core::Problem>| {
        Vec::from_iter(problems.into_iter().map(|problem| problem.message))
    };
    let expected = ["room \"attic\"", "on.spawn of \"hen\"", "after.take of \"bell\""];
    assert_eq!(labels(transcript::unreached(&source.load().unwrap().into(), ["@connect Alice"])), expected);
    let mut explorer = explorer(&source, 0);
    explorer.play();
    assert_eq!(labels(explorer.unreached()), expected);
}
