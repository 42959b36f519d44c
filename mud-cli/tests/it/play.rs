//! `mud play` through a pipe.

use std::fs;

use crate::support::{Folder, HARBOUR, HARBOUR_WALK, assert_has};

#[test]
fn the_harbour_world_plays_to_its_end_in_plain_text() {
    let ran = Folder::new(HARBOUR)
        .run("play world/world.lua --no-save", HARBOUR_WALK.map(|(line, _)| line).join("\r\n"));
    HARBOUR_WALK.iter().for_each(|(_, reply)| assert_has(&ran.out, reply));
    assert!(ran.ok && ran.err.is_empty() && !ran.out.contains('\x1b'));
}

#[test]
fn with_no_arguments_the_built_in_world_plays_and_is_saved() {
    let folder = Folder::new("");
    let first = folder.run("", "north\nquit\nsouth\n");
    assert_has(&first.err, "Saving to ");
    assert!(first.ok && first.out.ends_with("Goodbye.\n"));
    let north = first.out.lines().skip_while(|line| !line.starts_with("Exits:")).nth(1).unwrap();
    assert_has(&folder.run("play", "").out, north);
}

#[test]
fn the_built_in_world_is_all_of_its_folder_and_has_nothing_to_report() {
    let (built_in, folder) = (mud_cli::built_in_world(), mud_script::Source::read("world").unwrap());
    assert_eq!(Vec::from_iter(mud_script::internal::differences(&built_in, &folder)), [""; 0]);
    assert_eq!(mud_script::check(&built_in, &mut mud_core::Rules::builder()).problems.to_string(), "");
}

#[test]
fn bad_lines_get_a_reply_and_a_broken_world_does_not_start() {
    let folder = Folder::new(HARBOUR);
    let ran = folder.run("play world --no-save", [&b"say caf\xe9\n"[..], &[b'x'; 100_000], b"\ni"].concat());
    assert_has(&ran.out, "not valid UTF-8");
    assert!(ran.out.ends_with("the limit is 4096 bytes.\nYou are carrying nothing.\n"));

    folder.write("world/world.lua", &HARBOUR.replace("east = \"shed\"", "east = \"shad\""));
    let ran = folder.run("play world", "");
    assert_has(&ran.err, "did you mean \"shed\"?\n --> world.lua:1:");
    assert!(!ran.ok && !folder.path("world/play.save").exists());
}

#[test]
fn a_game_goes_on_from_its_save_until_one_starts_over() {
    let folder = Folder::new(HARBOUR);
    assert_has(&folder.run("play world", "ask maren about key").err, "Saving to world/play.save.");
    assert_has(&folder.run("play world", "yes").out, "gives the brass key");
    assert_has(&folder.run("play world --no-save", "i").out, "nothing");
    assert_has(&folder.run("play world --name Bob", "who").out, "(1): Bob");

    let ran = folder.run("play world --start-over", "i");
    assert_has(&ran.out, "nothing");
    assert_has(&ran.err, "play.save.1.bak");
    assert_has(&folder.run("play world --save world/play.save.1.bak", "i").out, "a brass key");
}

#[test]
fn a_save_that_cannot_be_used_is_named_and_left_alone() {
    let folder = Folder::new(HARBOUR);
    let running = folder.spawn("", "play world");
    running.out.expect("Exits");
    assert_has(&folder.run("play world", "").err, "world/play.save is in use by another process");
    assert!(running.finish().ok);

    assert_has(
        &folder.run("play --save world/play.save", "").err,
        "world/play.save belongs to another world",
    );
    let cut = fs::read(folder.path("world/play.save")).unwrap()[..8192].to_vec();
    fs::write(folder.path("world/play.save"), &cut).unwrap();
    let ran = folder.run("play world", "");
    assert_has(&ran.err, "world/play.save is damaged");
    assert!(!ran.ok && fs::read(folder.path("world/play.save")).unwrap() == cut);
}

#[test]
fn a_lost_log_is_noticed_and_a_deleted_save_is_written_again() {
    let folder = Folder::new(HARBOUR);
    let mut killed = folder.spawn("", "play world");
    killed.send("east");
    killed.out.expect("Net Shed");
    drop(killed);
    fs::rename(folder.path("world/play.save-wal"), folder.path("log")).unwrap();
    assert_has(&folder.run("play world", "").err, "world/play.save lacks its latest changes");
    fs::rename(folder.path("log"), folder.path("world/play.save-wal")).unwrap();

    let mut game = folder.spawn("", "play world");
    game.out.expect("Net Shed");
    fs::remove_file(folder.path("world/play.save")).unwrap();
    game.send("open chest");
    let ran = game.finish();
    assert_has(&ran.err, "world/play.save is no longer there");
    assert!(ran.ok && ran.out.contains("You open"));
    assert_has(&folder.run("play world", "x chest").out, "two flasks");
}

#[test]
fn undo_save_and_restore_are_themselves_saved() {
    let folder = Folder::new(HARBOUR);
    let last = |lines: &str| {
        folder.run("play world", lines.replace("; ", "\n")).out.lines().last().unwrap().to_owned()
    };
    assert_eq!(last("undo"), "There is nothing to undo.");
    assert_eq!(
        last("e; open chest; save Shed; take flask; take flask; xyzzy; undo; i"),
        "You are carrying a flask of oil."
    );
    assert_eq!(last("i"), "You are carrying a flask of oil.");
    assert_eq!(last("restore nope"), "Nothing is saved under that name. You have: shed");
    assert_has(&last("save ../up"), "may hold");
    assert_eq!(last("restore shed; undo; i"), "You are carrying a flask of oil.");
    assert_eq!(last("w; restore shed; x chest"), "The sea chest holds two flasks of oil.");
    assert_eq!(last("take flask; w; undo; undo; undo; i"), "You are carrying nothing.");
}

#[test]
fn edits_show_at_once_and_timers_run_while_the_player_thinks() {
    let world = "room 'hall' { desc = 'Old.', ring = function(self) self:tell 'Ring.' end }
        command 'set' { 'set', perform = function(act) act.actor.room:once('50ms', 'ring') end }";
    let folder = Folder::new(world);
    let mut game = folder.spawn("", "play world");
    game.out.expect("Exits");
    folder.write("world/world.lua", "room 'hall' {");
    assert_has(&game.err.expect("The edit was not taken"), "world.lua:1");
    game.send("look");
    game.out.expect("Old.");
    // One that takes for ever to load holds up neither the game nor the next edit.
    folder.write("world/world.lua", "while true do end");
    std::thread::sleep(std::time::Duration::from_millis(300));
    game.send("look");
    game.out.expect("Old.");
    folder.write("world/world.lua", &world.replace("Old", "New"));
    game.err.expect("Reloaded.");
    game.send("look\nset");
    assert_has(&game.out.expect("Ring."), "New.");
}

#[test]
fn restart_begins_the_whole_world_again_and_a_chinese_one_shows_no_english() {
    let world =
        "language 'zh' room 'hall' { name = '大厅' } item 'bun' { name = '包子', at = 'hall', edible = true,
        after = { eat = function(self, act) ending(act.actor, '完') end } }";
    let ran = Folder::new(world).run("play world", "重新开始\n吃包子\n重新开始\n");
    assert_has(&ran.out, "你的故事还没有结束");
    assert_has(ran.out.split_once("完 ").unwrap().1, "这里有包子");
    assert_has(&ran.err, "游戏会保存到");
}
