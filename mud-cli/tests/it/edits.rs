//! Edits to the files of a game that is running.

use crate::support::*;

const HALL: &str = "room 'hall' { start = true, exits = { north = 'hall' } }
    command 'gold' { 'gold', perform = function(act) act:reply('Gold: ' .. (state.gold or 1)) end }";
const ATTIC: &str = "room 'attic' { exits = { down = 'hall' } } extend 'hall' { exits = { up = 'attic' } }";
const GEM: &str = "item 'gem' { at = 'hall' }";
const MIGRATION: &str = "migration(1, function() state.gold = 10 end)";

fn world_with_admin() -> Folder {
    let folder = Folder::new(HALL);
    folder.write("world/attic.lua", ATTIC);
    folder.write("world/gem.lua", GEM);
    assert!(folder.run("account world --name Root --role admin", "toor-toor\n").ok);
    folder
}

#[test]
fn a_watched_server_holds_back_what_would_harm_play_until_it_is_asked() {
    let folder = world_with_admin();
    let server = folder.serve("--watch");
    let mut root = server.enter("login Root toor-toor");
    root.ask("take gem; up", "Attic");
    for (file, text, back, why) in [
        ("world/attic.lua", "", ATTIC, "places that players are in: \"attic\""),
        ("world/gem.lua", "", GEM, "things that players carry: \"gem\""),
        ("world/new.lua", MIGRATION, "", "migration 1"),
    ] {
        folder.write(file, text);
        assert_has(&server.process.err.expect(why), "held back");
        assert_has(&root.expect(why), "held back");
        assert_has(&root.ask("look; inventory; gold", "Gold: 1"), "Attic");
        // What is harmless is taken by itself.
        folder.write(file, &format!("{back} -- mended"));
        server.process.err.expect("Reloaded.");
        root.ask("inventory", "a gem");
    }
    folder.write("world/new.lua", MIGRATION);
    root.expect("migration 1");
    root.ask("reload", "Reloaded.");
    server.process.err.expect("Reloaded.");
    root.ask("gold", "Gold: 10");
    folder.write("world/attic.lua", "");
    root.expect("\"attic\"");
    server.reload();
    root.expect("The place where you were is gone.");
}

#[test]
fn local_play_holds_back_a_migration_until_its_next_start() {
    let folder = Folder::new(HALL);
    let mut game = folder.spawn("", "play world");
    game.out.expect("Exits");
    folder.write("world/new.lua", MIGRATION);
    assert_has(&game.err.expect("migration 1"), "held back");
    game.send("gold\nquit");
    assert_has(&game.finish().out, "Gold: 1\n");
    assert_has(&folder.run("play world", "gold\n").out, "Gold: 10");
}
