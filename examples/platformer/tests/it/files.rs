use std::fs;

use platformer::{Editor, Game};

use crate::support::{STEP, Trial, script};

const LANE: &str = "................ .@.o......o...b. ################";

#[test]
fn a_resumed_game_goes_on_as_the_saved_one_does() {
    let (mut first, mut second) = (Trial::on(LANE), Trial::on(LANE));
    first.play("R30 RJ10 R1");
    first.game.save(&first.file("game.save")).unwrap();
    second.game.resume(&first.file("game.save")).unwrap();
    assert_eq!((second.body(), second.get("coins"), second.tile(3, 1)), (first.body(), 1.into(), "sky"));
    assert!(second.body().airborne > 0);

    first.play("R200");
    second.play("R200");
    assert_eq!(second.get("lives"), 2.into());
    assert!(first.state() == second.state());
}

#[test]
fn a_damaged_save_is_refused_and_kept() {
    let mut trial = Trial::on(LANE);
    let good = trial.state();
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 4;
    trial.play("R30");
    let before = trial.state();
    for (bytes, cause) in [(&flipped[..], "checksum"), (&good[..40], "checksum"), (b"", "not a snapshot")] {
        fs::write(trial.file("game.save"), bytes).unwrap();
        let error = trial.game.resume(&trial.file("game.save")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert!(trial.state() == before);
        assert_eq!(fs::read(trial.file("game.save.bad")).unwrap(), bytes);
    }
}

#[test]
fn edited_rules_take_hold_where_the_game_stands() {
    let mut trial = Trial::on(LANE);
    trial.play("R30");
    let before = trial.body();
    assert!(!trial.game.reload().unwrap());
    trial.edit("hero.lua", "speed = 8", "speed = 12");
    trial.edit("hero.lua", "self.coins + 1", "self.coins + 10");
    assert!(trial.game.reload().unwrap());
    assert_eq!((trial.body(), trial.tile(3, 1)), (before, "sky"));
    trial.play("R32");
    assert_eq!((trial.body().vx, trial.get("coins")), (12.0, 11.into()));
}

#[test]
fn an_edit_that_does_not_load_is_reported_once_and_play_goes_on() {
    let mut trial = Trial::on(LANE);
    trial.edit("hero.lua", "local LIVES = 3", "local LIVES = = 3");
    assert!(trial.game.reload().unwrap_err().to_string().contains("hero.lua"));
    assert!(!trial.game.reload().unwrap());
    trial.play("R30");
    assert_eq!(trial.get("coins"), 1.into());
}

#[test]
fn a_rule_that_fails_is_undone_and_reported_while_the_rest_goes_on() {
    let mut trial = Trial::on(LANE);
    trial.edit("hero.lua", "self.coins + 1", "self.coins + nil");
    trial.game.reload().unwrap();
    trial.play_at(&script("R40"), &[STEP]);
    assert!(trial.notices()[0].starts_with("hero.lua:"));
    assert!(trial.body().x > 5.0 && trial.tile(3, 1) == "coin");
}

#[test]
fn a_wall_that_an_edit_puts_on_the_hero_lifts_them_out() {
    let mut trial = Trial::on("... @.. ###");
    trial.play("R60");
    trial.edit("meadow.csv", "15,0,0", "15,0,3");
    trial.game.reload().unwrap();
    trial.play("5");
    assert_eq!((trial.body().x, trial.body().y), (2.7, 1.0));
}

#[test]
fn the_editor_writes_the_level_as_drawn_and_the_game_plays_it() {
    let mut trial = Trial::on("@o.... ######");
    trial.play("R20");
    let mut editor = Editor::open(&trial.game).unwrap();
    for (x, name) in [(2, "start"), (3, "stone"), (5, "beetle"), (99, "stone")] {
        editor.paint(x, 0, editor.palette.iter().position(|brush| brush.name == name).unwrap());
    }
    assert!(!editor.is_saved());
    editor.save(&mut trial.game).unwrap();
    assert!(editor.is_saved());
    assert_eq!(fs::read_to_string(trial.file("meadow.csv")).unwrap(), "0,8,15,3,0,13\n3,3,3,3,3,3\n");

    trial.play("R30");
    assert_eq!((trial.body().x, trial.all("beetle").len()), (2.7, 1));
    let fresh = Game::new(trial.folder.path()).unwrap();
    assert_eq!(fresh.hero.body(fresh.world()).x, 2.5);
}

#[test]
fn the_editor_does_not_write_a_level_that_would_not_load() {
    let mut trial = Trial::on("@. ##");
    let mut editor = Editor::open(&trial.game).unwrap();
    editor.paint(0, 0, 0);
    let error = editor.save(&mut trial.game).unwrap_err().to_string();
    assert!(error.contains("entrance"), "{error}");
    assert!(!editor.is_saved());
    assert_eq!(fs::read_to_string(trial.file("meadow.csv")).unwrap(), "15,0\n3,3\n");
}
