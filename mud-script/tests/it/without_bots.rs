//! A build without the feature `bots` says so to a world that needs it.

use crate::{Play, assert_has, source};

const ADVICE: &str = "needs players' bots; build this program with the feature `bots`";

#[test]
fn the_arenas_modules_and_the_methods_for_bots_name_the_feature() {
    for module in ["bots", "matchmaking", "snake"] {
        let problems = source(&format!("room 'hall' {{}}\nuse '{module}'")).load().unwrap_err().to_string();
        assert_has(&problems, &format!("the module \"{module}\" {ADVICE}"));
        assert_has(&problems, "test.lua:2");
    }
    for call in ["give_bot 'return 1'", "ask_bot(nil, 1, 'heard')"] {
        assert_has(&Play::running("", &format!("act.actor:{call}")).send("run"), ADVICE);
    }
}

#[test]
fn limits_for_bots_do_no_harm() {
    source("room 'hall' {}").with("world.toml", "[bots]\nsteps = 1000").load().unwrap();
}
