//! What a builder types can be saved, and exported as definitions that load.
#![no_main]

use mud_core::{Engine, Role};
use mud_fuzz::game::{HOUSE, Play, house};

libfuzzer_sys::fuzz_target!(|lines: &str| {
    let mut play = Play::new(&HOUSE);
    let builder = play.players[0];
    play.engine.transact(|game| Ok(game.set_role(builder, Role::Admin)?)).unwrap();
    for line in lines.lines() {
        // A builder may well cause a fault, as by a description that names no slot.
        let _ = play.engine.input(builder, line);
        play.engine.output().for_each(drop);
    }
    let (built, saved) = (mud_core::building::export(play.engine.world()).toml, play.save().clone());
    Engine::restore(HOUSE.clone(), saved.clone()).unwrap();
    if !built.is_empty() {
        let rules = house().toml("built-001.toml", None, &built).build();
        Engine::restore(rules.unwrap_or_else(|problems| panic!("{built}\n{problems}")), saved).unwrap();
    }
});

mud_fuzz::mutate_by_words!();
