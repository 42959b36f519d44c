use std::collections::HashSet;
use std::time::Duration;

use platformer::{Game, Keys};

use crate::support::{STEP, Trial, script};

/// Finds keys that win unhurt, by trying moves in forks of the game. So the levels can be edited, if they stay possible.
fn solve(game: &Game) -> Vec<Keys> {
    let moves = ["8", "J8", "RJ8", "R8"].map(script);
    let mut seen = HashSet::new();
    let mut open = vec![(game.engine.fork(), game.hero, Vec::new(), &moves[0])];
    while let Some((mut engine, mut hero, mut played, keys)) = open.pop() {
        for &keys in keys {
            hero.step(&mut engine, keys);
            engine.advance(STEP);
        }
        played.extend(keys);
        let (world, body) = (engine.world(), hero.body(engine.world()));
        if world.get(hero.entity, "finished").as_str() == Some("won") {
            return played;
        }
        let place = [body.x * 2.0, body.y * 2.0, body.vy / 8.0].map(|measure| measure.round() as i32);
        let is_new =
            seen.insert((hero.level(world), place, keys[0].jump)) || world.flag(hero.entity, "frozen");
        if is_new && !world.flag(hero.entity, "hurt") {
            open.extend(moves.iter().map(|keys| (engine.fork(), hero, played.clone(), keys)));
        }
    }
    panic!("the game cannot be won");
}

#[test]
fn the_same_keys_win_both_levels_in_the_same_way_at_any_frame_rate() {
    let mut steady = Trial::shipped();
    let keys = solve(&steady.game);
    steady.play_at(&keys, &[STEP]);
    assert_eq!(steady.game.world().name(steady.level()), "The Ruins at Dusk");
    assert_eq!(steady.get("finished"), "won".into());
    assert_eq!(steady.notices(), [""; 0]);

    let even = [10, 30, 75, 144, 1000].map(|rate| vec![Duration::from_secs(1) / rate]);
    let with_stalls = [3, 41, 0, 17, 5000, 8].map(Duration::from_millis).to_vec();
    for frames in even.into_iter().chain([with_stalls]) {
        let mut other = Trial::shipped();
        other.play_at(&keys, &frames);
        assert!(other.state() == steady.state(), "frames of {frames:?} gave another game");
        assert_eq!(other.cues.len(), steady.cues.len());
    }

    steady.play("1 J1");
    assert_eq!(steady.game.world().name(steady.level()), "Clover Meadow");
}
