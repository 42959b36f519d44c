//! Framed messages, on their own port and inside a WebSocket.

use std::io::{Read, Write};
use std::net::TcpStream;

use mud_core::wire::Frames;
use mud_server::frame_ids::*;
use serde_json::{Value, json};

use crate::support::{Folder, Server, assert_has, connect};

const MINIRPG: &str = include_str!("../../../examples/minirpg/minirpg.lua");

struct Program(TcpStream);

fn frame(id: u32, json: impl ToString) -> Vec<u8> {
    let mut bytes = Vec::new();
    Frames::write(id, json.to_string().as_bytes(), &mut bytes);
    bytes
}

fn read_frame(stream: &mut impl Read) -> (u32, Value) {
    let mut head = [[0; 4]; 2];
    stream.read_exact(head.as_flattened_mut()).unwrap();
    let [id, length] = head.map(u32::from_be_bytes);
    (id, serde_json::from_reader(stream.take(length.into())).unwrap())
}

impl Program {
    fn new(server: &Server) -> Self {
        Self(connect(&server.address_of("Framed messages")))
    }

    fn next(&mut self) -> (u32, Value) {
        read_frame(&mut self.0)
    }

    fn ask(&mut self, id: u32, json: impl ToString) -> (u32, Value) {
        self.0.write_all(&frame(id, json)).unwrap();
        self.next()
    }

    /// The code of the error that this must bring.
    #[track_caller]
    fn error(&mut self, id: u32, json: impl ToString) -> Value {
        let (answer, error) = self.ask(id, json);
        assert_eq!((answer, &error["request"]), (ERROR, &json!(id)), "{error}");
        error["code"].clone()
    }

    /// The text that a line brings.
    fn type_line(&mut self, text: &str) -> String {
        self.0.write_all(&frame(LINE, json!({ "text": text }))).unwrap();
        let frames = std::iter::repeat_with(|| self.next()).take_while(|(id, _)| *id != DONE);
        frames.map(|(_, output)| output["text"].as_str().unwrap().to_owned() + "\n").collect()
    }

    fn is_closed(&mut self) -> bool {
        self.0.read(&mut [0]).unwrap() == 0
    }
}

#[test]
fn frames_may_be_split_or_run_together_and_what_was_answered_outlives_a_crash() {
    let folder = Folder::new(MINIRPG);
    let server = folder.serve("--frame-port 0");
    let mut ann = Program::new(&server);
    frame(1, json!({ "playerName": "安" })).iter().for_each(|&byte| ann.0.write_all(&[byte]).unwrap());
    let (id, player) = ann.next();
    assert_eq!(id, 2);

    let gain = frame(3, json!({ "playerId": player["playerId"], "exp": 60 }));
    ann.0.write_all(&[gain.repeat(30), frame(5, &player)].concat()).unwrap();
    (1..=30).for_each(|count| assert_eq!(ann.next(), (4, json!({ "exp": count * 60 }))));
    assert_eq!(ann.next(), (6, json!({ "level": 2 })));

    drop(server);
    let server = folder.serve("--frame-port 0");
    let mut stranger = Program::new(&server);
    let info = json!({ "id": player["playerId"], "name": "安", "exp": 1700, "level": 2 });
    assert_eq!(stranger.ask(7, &player), (8, json!({ "playerInfo": info })));
    assert_eq!(stranger.error(5, &player), "refused");
}

#[test]
fn a_mistake_gets_an_error_and_only_an_oversized_frame_ends_the_connection() {
    let folder = Folder::new(MINIRPG);
    let server = folder.serve("--frame-port 0 --no-save");
    let mut program = Program::new(&server);
    assert_eq!(program.error(77, "{}"), "unknown_id");
    assert_eq!(program.error(OUTPUT, "{}"), "unknown_id");
    assert_eq!(program.error(1, "{"), "bad_json");
    assert_eq!(program.error(1, "[".repeat(60_000)), "bad_json");
    assert_eq!(program.error(1, r#"{"playerName": 1}"#), "bad_field");
    assert_eq!(program.error(LINE, r#"{"line": "look"}"#), "bad_field");
    program.0.write_all(b"\0\0\0\x01\0\0\0\x01\xff").unwrap();
    assert_eq!(program.next().1["code"], "bad_json");

    program.0.write_all(&[&frame(1, "")[..], b"\0\0\0\x01\xff\xff\xff\xff"].concat()).unwrap();
    assert_eq!(program.next().1["message"], "playerName is missing");
    assert_eq!(program.next().1["code"], "too_long");
    assert!(program.is_closed());
}

#[test]
fn a_client_logs_in_types_lines_and_is_pushed_to() {
    let world = r#"request(20, { response = 21, perform = function(_, _, player) push(player, 22, { me = player }) end })"#;
    let folder = Folder::new(&[MINIRPG, world].concat());
    let server = folder.serve("--frame-port 0 --no-save");
    let mut bob = Program::new(&server);
    assert_eq!(bob.error(20, "{}"), "login");
    let weak = bob.ask(LOGIN, json!({ "name": "Bob", "password": "short", "create": true })).1;
    assert_eq!(weak["message"], "A password needs at least 8 characters.");
    assert_eq!(bob.error(LOGIN, json!({ "name": "Bob", "password": "a {b} c d" })), "refused");
    let (id, me) = bob.ask(LOGIN, json!({ "name": "Bob", "password": "a {b} c d", "create": true }));
    assert_eq!((id, &me["name"]), (LOGGED_IN, &json!("Bob")));
    assert_has(&bob.type_line("say {hi}"), "You say, \"{hi}\"");
    assert_eq!(bob.error(LOGIN, json!({ "name": "Bob" })), "refused");
    assert_eq!(bob.ask(20, "{}"), (22, json!({ "me": me["playerId"] })));
    assert_eq!(bob.next(), (21, json!({})));
    assert_eq!(bob.ask(3, json!({ "playerId": me["playerId"], "exp": 5 })), (4, json!({ "exp": 5 })));
    assert_eq!(bob.ask(DATA, json!({ "package": "Core.Ping" })).1["package"], "Char.Name");
    while bob.next().0 != DONE {}

    let mut telnet = server.enter("login Bob a {b} c d");
    assert_has(&bob.next().1.to_string(), "somewhere else");
    telnet.ask("quit", "");
    let mut again = Program::new(&server);
    assert_eq!(again.ask(LOGIN, json!({ "name": "bob", "password": "a {b} c d" })), (LOGGED_IN, me));
    again.type_line("quit");
    assert!(again.is_closed());
}

#[test]
fn a_recording_of_requests_replays_and_holds_no_password() {
    let folder = Folder::new(MINIRPG);
    let server = folder.serve("--frame-port 0 --no-save --record game.jsonl");
    let (mut ann, mut follower) = (Program::new(&server), Program::new(&server));
    let player = ann.ask(1, json!({ "playerName": "Ann" })).1;
    follower.ask(9, &player);
    ann.ask(3, json!({ "playerId": player["playerId"], "exp": 101 }));
    ann.ask(5, &player);
    assert_eq!(follower.next(), (100, json!({ "playerId": player["playerId"], "level": 2 })));
    ann.ask(LOGIN, json!({ "name": "Ann", "password": "hunter22", "create": true }));
    assert!(server.stop().ok);

    let replayed = folder.run("replay world game.jsonl", "");
    assert!(replayed.ok, "{}", replayed.err);
    assert_has(&replayed.out, "[client 1] 6 {\"level\":2}");
    assert!(!std::fs::read_to_string(folder.path("game.jsonl")).unwrap().contains("hunter22"));
}

#[cfg(feature = "web")]
#[test]
fn the_same_frames_travel_over_a_websocket() {
    use tungstenite::Message;

    let folder = Folder::new(MINIRPG);
    let server = folder.serve("--no-save --guests");
    let address = server.address_of("web client");
    let (mut socket, _) = tungstenite::client(format!("ws://{address}/frames"), connect(&address)).unwrap();
    let bytes = [frame(1, json!({ "playerName": "Ann" })), frame(LOGIN, json!({ "name": "Ann" }))].concat();
    bytes.chunks(20).for_each(|piece| socket.send(Message::binary(piece.to_vec())).unwrap());
    let ids = [(); 3].map(|()| read_frame(&mut &socket.read().unwrap().into_data()[..]).0);
    assert_eq!(ids, [2, LOGGED_IN, OUTPUT]);

    socket.send(Message::text("{}")).unwrap();
    let close = loop {
        if let Message::Close(close) = socket.read().unwrap() {
            break close.unwrap();
        }
    };
    assert_eq!(u16::from(close.code), 1003);
}

#[cfg(feature = "web")]
#[test]
fn a_websocket_message_may_hold_many_frames_or_one_that_is_too_long() {
    let folder = Folder::new(MINIRPG);
    let server = folder.serve("--no-save");
    let address = server.address_of("web client");
    let (mut socket, _) = tungstenite::client(format!("ws://{address}/frames"), connect(&address)).unwrap();
    let padded = |length| frame(1, r#"{"playerName":"Ann"}"#.to_owned() + &" ".repeat(length));
    let mut ask = |bytes: Vec<u8>, count| {
        socket.send(tungstenite::Message::binary(bytes)).unwrap();
        Vec::from_iter((0..count).map(|_| read_frame(&mut &socket.read().unwrap().into_data()[..])))
    };
    assert!(ask(padded(40_000).repeat(4), 4).iter().all(|(id, _)| *id == 2));
    assert_eq!(ask(padded(70_000), 1)[0].1["code"], "too_long");
}

#[test]
fn those_with_no_account_make_only_so_much() {
    let folder = Folder::new(MINIRPG);
    let server = folder.serve("--frame-port 0 --guests --record game.jsonl");
    let hero = json!({ "playerName": "Ann" });
    let mut first = Program::new(&server);
    let mine = first.ask(1, &hero).1;
    let made = (0..30).map(|_| {
        let mut program = Program::new(&server);
        (0..10).filter(|_| program.ask(1, &hero).0 == 2).count()
    });
    // One more is allowed every 18 seconds.
    assert!((199..210).contains(&made.sum::<usize>()));
    assert_eq!(first.ask(3, json!({ "playerId": mine["playerId"], "exp": 5 })), (4, json!({ "exp": 5 })));

    for (login, most) in
        [(json!({ "name": "Gus" }), 1), (json!({ "name": "Bob", "password": "hunter22", "create": true }), 5)]
    {
        let mut program = Program::new(&server);
        program.ask(LOGIN, login);
        program.type_line("wait");
        assert!((most - 1..=most).contains(&(0..5).filter(|_| program.ask(1, &hero).0 == 2).count()));
    }
    server.stop();
    assert!(folder.run("replay world game.jsonl", "").ok);
}

#[test]
fn what_they_make_has_a_bound_in_all_and_what_they_store_has_a_rate() {
    let world = r#"
        request(20, { response = 21, login = false, fields = { id = "entity" }, perform = function(fields) fields.id:destroy() end })
        request(22, { response = 23, login = false, fields = { key = "text", text = "text?" },
          perform = function(fields) state[fields.key] = fields.text end })"#;
    let folder = Folder::new(&[MINIRPG, world].concat());
    folder.write("world/world.toml", "[server]\nanonymous_entities = 2\nanonymous_bytes_per_hour = 5000");
    let (server, hero) = (folder.serve("--frame-port 0"), json!({ "playerName": "Ann" }));
    let [first, _] = [(); 2].map(|()| Program::new(&server).ask(1, &hero).1);
    drop(server);

    let server = folder.serve("--frame-port 0");
    let mut program = Program::new(&server);
    assert_eq!(program.error(1, &hero), "refused");
    program.ask(20, json!({ "id": first["playerId"] }));
    assert_eq!(program.ask(1, &hero).0, 2);

    let text = "x".repeat(2000);
    for text in [Some(&text), Some(&text), None].repeat(5) {
        assert_eq!(program.ask(22, json!({ "key": "same", "text": text })).0, 23);
    }
    assert!(
        (0..20)
            .filter(|key| program.ask(22, json!({ "key": format!("k{key}"), "text": text })).0 == 23)
            .count()
            < 5
    );
}

#[test]
fn the_oldest_heroes_that_nobody_can_come_back_to_make_room() {
    let folder = Folder::new(MINIRPG);
    folder.write("world/world.toml", "[server]\ncommands_per_second = 0");
    let (server, hero) = (folder.serve("--frame-port 0 --no-save"), json!({ "playerName": "Ann" }));
    let (mut staying, mut bob) = (Program::new(&server), Program::new(&server));
    bob.ask(LOGIN, json!({ "name": "Bob", "password": "hunter22", "create": true }));
    bob.type_line("wait");
    let (in_use, owned) = (staying.ask(1, &hero).1, bob.ask(1, &hero).1);
    drop(bob);
    let mut made = Vec::new();
    for _ in 0..22 {
        let mut program = Program::new(&server);
        program.0.write_all(&frame(1, &hero).repeat(500)).unwrap();
        made.extend((0..500).map(|_| program.next()));
        staying.ask(9, &made[0].1);
    }
    assert!(made.iter().all(|(id, _)| *id == 2));
    assert_eq!(staying.error(7, &made[0].1), "bad_field");
    for kept in [&in_use, &owned, &made[made.len() - 4000].1] {
        assert_eq!((staying.ask(7, kept).0, staying.ask(9, kept).0), (8, 10));
    }
}
