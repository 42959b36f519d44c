//! Random lines made of a world's own words: each gets a reply, none is a fault, and saving changes nothing.
//! RANDOM_GAMES sets how many games are played in each world.

use std::path::Path;
use std::sync::Arc;

use mud_core::transcript;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const MARKS: [&str; 12] =
    [",", ";", ".", "\"", ":", "'", "{", "}", "0", "2.", "99999999999999999999", "ß\u{301}"];

fn play(folder: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let rules = Arc::new(mud_script::load(&folder).unwrap());
    let scripts: String = folder
        .join("tests")
        .read_dir()
        .unwrap()
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap())
        .collect();
    let lines: Vec<_> = scripts
        .lines()
        .filter_map(|line| Some(line.split_once("> ")?.1))
        .filter(|line| !line.contains('<'))
        .collect();
    let words: Vec<_> =
        lines.iter().flat_map(|line| mud_core::text::words(line)).chain(MARKS.map(Into::into)).collect();
    for seed in 0..std::env::var("RANDOM_GAMES").map_or(2, |games| games.parse().unwrap()) {
        let rng = &mut Pcg64Mcg::seed_from_u64(seed);
        let mut game = "@connect Alice\n@connect Bob\n".to_owned();
        for _ in 0..120 {
            let mut parts: Vec<_> =
                lines.choose(rng).unwrap().split_inclusive(|c: char| !c.is_ascii_alphanumeric()).collect();
            for _ in 0..rng.random_range(0..3) {
                let at = rng.random_range(0..=parts.len());
                let end = parts.len().min(at + rng.random_range(0..3));
                parts.splice(
                    at..end,
                    [words.choose(rng).unwrap(), ["", " ", " "].choose(rng).copied().unwrap()]
                        .into_iter()
                        .take(rng.random_range(0..3)),
                );
            }
            game += &format!(
                "{}> {}\n",
                ["Alice", "Alice", "Bob"].choose(rng).unwrap(),
                parts.concat().replace("quit", "wait")
            );
        }
        let played = transcript::update(&game, || Arc::clone(&rules));
        assert!(!played.contains("[log]") && !played.contains("[error]"), "seed {seed}:\n{played}");
        transcript::check(&played, || Arc::clone(&rules)).unwrap();
    }
}

#[test]
fn in_the_parsers_world() {
    play("tests/worlds/parser");
}

#[test]
fn in_the_standard_librarys_world() {
    play("tests/worlds/model");
}

#[test]
fn in_chinese() {
    play("../examples/teahouse");
}
