//! What keeps one client from harming the rest.

mod floods;
mod surroundings;

use std::io::Write;

use crate::support::{Folder, Server, assert_has};

const HALL: &str = r#"
room "hall" {}
command "roar" { "roar", perform = function(act) act:tell(("x"):rep(500000) .. "\nend") end }
command "flood" {
  "flood",
  perform = function(act)
    for _, player in ipairs(players()) do player:send("Big.One", ("x"):rep(300000)) end
    act:tell "flooded"
  end,
}
"#;

fn hall(settings: &str) -> Folder {
    let folder = Folder::new(HALL);
    folder.write("world/world.toml", &format!("[server]\n{settings}"));
    folder
}

#[test]
fn past_a_limit_on_connections_a_client_is_told_why() {
    for (setting, reason) in
        [("max_connections = 2", "server is full"), ("connections_per_address = 2", "from your address")]
    {
        let folder = hall(setting);
        let server = folder.serve("--guests --no-save");
        let (mut alice, _bob) = (server.enter("login Alice"), server.enter("login Bob"));
        assert_has(&server.connect().rest(), reason);
        alice.send("quit");
        alice.rest();
        server.enter("login Carol");
    }
}

#[test]
fn a_client_that_never_reads_holds_nobody_up_and_is_dropped() {
    let folder = hall("");
    let server = folder.serve("--guests --no-save");
    let (_deaf, mut alice) = (server.enter("login Deaf"), server.enter("login Alice"));
    assert!((0..100).any(|_| alice.ask("roar", "end").contains("Deaf has left")));
}

#[test]
fn a_client_that_stops_reading_inside_a_package_gets_it_whole_later() {
    let folder = hall("max_backlog = 0");
    let server = folder.serve("--guests --no-save");
    let (mut slow, mut alice) = (server.enter("login Slow"), server.enter("login Alice"));
    slow.write(b"\xff\xfd\xc9");
    slow.until(b"Char.Name");
    (0..40).for_each(|_| drop(alice.ask("flood", "flooded")));
    let whole = [b"\"", &[b'x'; 300_000][..], b"\"\xff\xf0"].concat();
    for _ in 0..40 {
        slow.until(b"Big.One ");
        assert!(slow.until(b"\xff\xf0") == whole);
    }
}

#[test]
fn a_pasted_page_is_queued_and_others_go_first() {
    let folder = hall("commands_per_second = 100");
    let server = folder.serve("--guests");
    let (mut paster, mut alice) = (server.enter("login Paster"), server.enter("login Alice"));
    paster.send(&(1..=600).map(|line| format!("say {line}.\r\n")).collect::<String>());
    assert!(!alice.ask("say mine", "mine").contains("\"600.\""));
    (1..=600).for_each(|line| drop(paster.expect(&format!("You say, \"{line}.\""))));
}

#[test]
fn what_is_too_long_is_refused_and_the_next_line_works() {
    let folder = hall("max_line = 50\nmax_subnegotiation = 50");
    let server = folder.serve("--guests --no-save");
    let mut alice = server.enter("login Alice");
    alice.ask(&"x".repeat(51), "the limit is 50 bytes");
    alice.stream.write_all(&[b"\xff\xfa\xc9", &[b'x'; 100_000][..], b"\xff\xf0"].concat()).unwrap();
    assert_has(&alice.ask("say hello", "You say"), "over 50 bytes");
    assert_has(&hall("max_line = 5000").run("serve world --port 0", "").err, "world.toml:2");
}

#[test]
fn running_out_of_file_descriptors_is_survived() {
    let folder = hall("connections_per_address = 0");
    let server = Server::of(folder.spawn("ulimit -n 40", "serve world --port 0 --guests"));
    let mut alice = server.enter("login Alice");
    let mut crowd: Vec<_> = (0..60).map(|_| server.connect()).collect();
    server.process.err.expect("Cannot accept connections");
    alice.ask("say still here", "You say");
    let mut last = crowd.pop().unwrap();
    drop(crowd);
    last.ask("login Last", "Exits: ");
}
