use platformer::Body;

use crate::support::Trial;

const FIELD: &str = ".................... .................... .@.................. ####################";

fn peak(keys: &str) -> f32 {
    let mut trial = Trial::on(FIELD);
    let heights = keys.split(' ').map(|key| {
        trial.play(key);
        3.0 - trial.body().y
    });
    heights.fold(0.0, f32::max)
}

#[test]
fn running_builds_up_and_friction_ends_it() {
    let mut trial = Trial::on(FIELD);
    trial.play("R3");
    assert!(trial.body().vx > 0.0 && trial.body().vx < 4.0);
    trial.play("R30");
    let running = trial.body();
    assert_eq!((running.vx, running.faces_left), (8.0, false));
    trial.play("30");
    assert!(trial.body().vx == 0.0 && trial.body().x > running.x + 0.5);
    trial.play("L120");
    assert_eq!((trial.body().x, trial.body().faces_left), (0.3, true));
}

#[test]
fn a_held_jump_clears_four_tiles_and_a_tap_about_half_that() {
    assert!((4.0..4.5).contains(&peak(&["J1"; 60].join(" "))));
    assert!((1.5..2.5).contains(&peak(&format!("J1{}", " 1".repeat(60)))));
}

#[test]
fn holding_jump_jumps_once_and_a_press_just_before_landing_counts() {
    let mut trial = Trial::on(FIELD);
    trial.play("J60");
    assert_eq!(trial.body().airborne, 0);
    trial.play("1 J41 1 J15");
    assert!(trial.body().y < 1.0);
}

#[test]
fn no_speed_carries_a_body_through_a_wall() {
    // The walls are one tile thick, with room beyond them.
    let cell = "......... .#######. .#.....#. .#..@..#. .#.....#. .#######. .........";
    let mut trial = Trial::on(cell);
    for speed in [30.0, 61.0, 500.0, 1e4, 1e9, f32::MAX] {
        for turn in 0..24 {
            let (sin, cos) = (turn as f32 * std::f32::consts::TAU / 24.0).sin_cos();
            let thrown = Body { vx: cos * speed, vy: sin * speed, floats: true, ..trial.body() };
            let hero = trial.game.hero.entity;
            trial.game.engine.transact(|game| Ok(game.set_component(hero, Some(thrown))?)).unwrap();
            trial.play("J3");
            let Body { x, y, .. } = trial.body();
            assert!((2.29..6.71).contains(&x) && (2.89..=5.0).contains(&y), "{thrown:?} got to {x}, {y}");
        }
    }
}
