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

#[test]
fn a_watched_server_follows_its_folder_when_that_is_replaced() {
    let (swap, link) = ("mv world old && mv new world", "mv world old && ln -s old world");
    for (before, world, deploy) in
        [("", "world", swap), ("cd world", ".", swap), (link, "world/", "ln -sfn new world")]
    {
        let folder = Folder::new(HALL);
        folder.write("world/world.toml", "id = 'hall'");
        folder.shell("cp -a world new");
        folder.write("new/world.lua", &HALL.replace("or 1", "or 2"));
        let server =
            Server::of(folder.spawn(before, &format!("serve {world} --port 0 --watch --guests --no-save")));
        let mut ann = server.enter("login Ann");
        folder.shell(deploy);
        server.process.err.expect("Reloaded.");
        ann.ask("gold", "Gold: 2");
        folder.write("world/world.lua", &HALL.replace("or 1", "or 3"));
        server.process.err.expect("Reloaded.");
        ann.ask("gold", "Gold: 3");
    }
}

#[test]
fn a_draft_outlasts_a_dropped_link_a_stop_and_a_crash() {
    let folder = world_with_admin();
    folder.write(
        "world/letters.lua",
        "extend 'player' { post = function(self, _, text) self:tell('Posted: ' .. (text:gsub('\\n', ' '))) end }
         command 'write' { 'write', perform = function(act) act.actor:ask_lines(act.actor, 'post') end }",
    );
    // A draft's lines get no reply, so coming back is the only way to know that one has been saved.
    let come_back = |server: &Server, last: &str| {
        let (mut root, wanted) =
            (server.enter("login Root toor-toor"), format!("Your last line was: {last}"));
        assert_has(&root.expect(&wanted), "You are still writing");
        root
    };
    let add_line = |mut root: Client, line: &str| {
        root.send(line);
        root.stream.shutdown(std::net::Shutdown::Write).unwrap();
        root.rest();
    };
    let server = folder.serve("");
    add_line(server.enter("login Root toor-toor"), "write\r\none");
    come_back(&server, "one");
    assert!(server.stop().ok);

    let server = folder.serve("");
    add_line(come_back(&server, "one"), "two");
    let _connected = come_back(&server, "two");
    drop(server);

    let server = folder.serve("");
    come_back(&server, "two").ask(".", "Posted: one two");
}
