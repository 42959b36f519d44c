//! `mud serve` over TCP.

use std::io::Write;
use std::net::Shutdown;

use crate::support::{Folder, HARBOUR, HARBOUR_WALK, assert_has};

#[test]
fn the_harbour_world_plays_to_its_end() {
    let folder = Folder::new(HARBOUR);
    let server = folder.serve("--guests");
    let (mut bob, mut alice) = (server.enter("login Bob"), server.enter("login Alice"));
    for (line, reply) in HARBOUR_WALK {
        alice.ask(line, reply);
    }
    bob.expect("Alice goes north.");
    alice.send("quit");
    assert_eq!(alice.rest(), "Goodbye.\n");
    assert!(server.stop().ok);
    assert_has(&bob.rest(), "shutting down");
}

#[test]
fn thirty_clients_race_for_one_sword() {
    let folder = Folder::new(
        "room 'arena' { start = true, exits = { east = 'bar' } } room 'bar' {} item 'sword' { at = 'arena' }",
    );
    let server = folder.serve("--guests");
    let clients: Vec<_> = (0..30).map(|number| server.enter(&format!("login player{number}"))).collect();
    let start = &std::sync::Barrier::new(30);
    let race = |(number, mut client): (usize, crate::support::Client)| {
        start.wait();
        client.send(&format!("take sword\r\nsay I am {number}."));
        let mut heard: String = (0..30).map(|_| client.expect("I am ")).collect();
        (0..30).for_each(|other| assert_has(&heard, &format!("\"I am {other}.\"")));
        heard += &client.ask("east", "Exits: none");
        start.wait();
        assert_eq!(
            client.ask("look", "Exits: none").lines().rev().nth(1).unwrap().matches("player").count(),
            29
        );
        start.wait();
        assert_ne!(heard.contains("You take the sword."), heard.contains("You see no \"sword\" here."));
        heard.contains("You take the sword.")
    };
    let winners = std::thread::scope(|scope| {
        let racers: Vec<_> =
            clients.into_iter().enumerate().map(|client| scope.spawn(move || race(client))).collect();
        racers.into_iter().filter_map(|racer| racer.join().unwrap().then_some(())).count()
    });
    assert_eq!(winners, 1);
}

#[test]
fn whatever_a_client_sends_gets_a_clear_reply() {
    let folder = Folder::new(HARBOUR);
    let server = folder.serve("--guests --no-save");
    let mut client = server.connect();
    let bytes = [
        &b"\xff\xfc\x01login Alice\rsay o\xff\xf1ne\nsay two\r\0say \xff\xff\r\n"[..],
        &[b'x'; 9000],
        b"\r\nsay \x1b[2J{last}",
    ];
    client.stream.write_all(&bytes.concat()).and(client.stream.shutdown(Shutdown::Write)).unwrap();
    let replies = "You say, \"one\"\nYou say, \"two\"\n\
        That line is not valid UTF-8. Set your client to that, or type \"encoding\" and the name of yours.\n\
        That line is too long; the limit is 4096 bytes.\nYou say, \"[2J{last}\"\n";
    assert_has(&client.rest(), replies);
}

#[test]
fn sighup_and_watch_reload_without_disconnecting() {
    for args in ["--guests", "--guests --watch"] {
        let folder = Folder::new(HARBOUR);
        let server = folder.serve(args);
        let mut alice = server.enter("login Alice");
        for (lua, logged) in
            [("room 'quay' {", "The edit was not taken"), (&HARBOUR.replace("Wet", "Dry"), "Reloaded.")]
        {
            alice.ask("look", "Wet steps");
            folder.write("world/world.lua", lua);
            if !args.contains("watch") {
                server.process.signal("HUP");
            }
            server.process.err.expect(logged);
        }
        alice.ask("look", "Dry steps");
    }
}
