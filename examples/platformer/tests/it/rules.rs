use platformer::Cue;

use crate::support::Trial;

#[test]
fn a_coin_is_taken_once_and_makes_a_sound() {
    let mut trial = Trial::on("@.o... ######");
    trial.play("R40 L40");
    assert_eq!((trial.get("coins"), trial.tile(2, 0)), (1.into(), "sky"));
    assert!(matches!(trial.cues[..], [Cue::Sound(_)]));
}

#[test]
fn a_question_block_gives_one_coin() {
    let mut trial = Trial::on(".?. ... ... .@. ###");
    trial.play("J20 40 J20 40");
    assert_eq!((trial.get("coins"), trial.tile(1, 0)), (1.into(), "used block"));
    assert_eq!(trial.all("tossed_coin"), []);
}

#[test]
fn a_feather_gives_one_more_jump_and_takes_one_blow() {
    let mut trial = Trial::on("...F.. ...... ...... ^..@.. ######");
    trial.play("J20 300");
    assert_eq!(trial.get("wearing"), "wings".into());

    trial.play("L12 20 J25 1 J1");
    let flapping = trial.body().vy;
    assert!(flapping < -15.0);
    trial.play("1 J1");
    assert!(trial.body().vy > flapping);

    trial.play("90 L20 R30 100");
    assert!(trial.get("wearing").is_nil());
    assert_eq!((trial.get("lives"), trial.get("frozen").is_true()), (3.into(), false));
}

#[test]
fn a_beetle_turns_at_walls_and_ledges() {
    let mut trial = Trial::on("@#..b... ######..");
    let mut places = Vec::new();
    for _ in 0..40 {
        trial.play("10");
        places.push(trial.all("beetle")[0].x);
    }
    assert!(places.iter().all(|x| (2.0..6.0).contains(x)));
    assert!(places[20..].iter().any(|&x| x < 3.0) && places[20..].iter().any(|&x| x > 5.0));
}

#[test]
fn landing_on_a_beetle_is_the_end_of_it() {
    let mut trial = Trial::on(".@. ... #b# ###");
    assert_eq!(trial.all("beetle").len(), 1);
    trial.play("120");
    assert_eq!((trial.all("beetle").len(), trial.get("lives")), (0, 3.into()));
}

#[test]
fn beetles_thorns_and_pits_each_cost_a_life_and_the_level_begins_again() {
    for level in ["@o.b. #####", "@o.^. #####", "@o... ##..."] {
        let mut trial = Trial::on(level);
        trial.play("R45");
        assert_eq!((trial.get("hurt"), trial.get("coins")), (true.into(), 1.into()), "{level}");
        trial.play("95");
        assert_eq!((trial.get("lives"), trial.get("coins")), (2.into(), 0.into()), "{level}");
        assert_eq!((trial.body().x, trial.tile(1, 0)), (0.5, "coin"));
        assert!(trial.all("beetle").len() <= 1);
    }
}

#[test]
fn the_last_life_ends_the_game_and_a_jump_starts_another() {
    let mut trial = Trial::on("@.. #..");
    trial.play("R600");
    assert_eq!((trial.get("lives"), trial.get("finished")), (0.into(), "lost".into()));
    trial.play("J1");
    assert_eq!((trial.get("lives"), trial.body().x), (3.into(), 0.5));
}

#[test]
fn the_owl_says_one_line_for_each_press_to_someone_near() {
    let mut trial = Trial::on("@....O# #######");
    trial.play("T5 R60 T30 1 T1");
    let said =
        trial.cues.iter().filter_map(|cue| if let Cue::Speech(_, text) = cue { Some(text) } else { None });
    let said: Vec<_> = said.collect();
    assert!(said.len() == 2 && said[0].starts_with("Hoo!") && said[1].starts_with("Hold jump"), "{said:?}");
}
