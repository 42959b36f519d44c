//! The web port as a program uses it. A real browser is in `server/web/play.test.js`.
#![cfg(feature = "web")]

use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, Message, WebSocket};

use crate::support::{Folder, Server, assert_has, connect, get};

struct Program(WebSocket<TcpStream>);

impl Program {
    /// Or the status that it was refused with.
    fn open(server: &Server, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        let address = server.address_of("web client");
        let mut request = format!("ws://{address}/ws").into_client_request().unwrap();
        headers
            .iter()
            .for_each(|&(name, value)| drop(request.headers_mut().insert(name, value.parse().unwrap())));
        match tungstenite::client(request, connect(&address)) {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(tungstenite::HandshakeError::Failure(Error::Http(response))) => {
                Err(response.status().as_u16())
            }
            Err(other) => panic!("{other}"),
        }
    }

    fn hello(server: &Server, token: &Value) -> Self {
        let mut program = Self::open(server, &[]).unwrap();
        program.send(json!({ "type": "data", "package": "Mud.Hello", "data": { "token": token } }));
        program
    }

    fn send(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    /// The next message that has this in its JSON.
    #[track_caller]
    fn expect(&mut self, part: &str) -> Value {
        loop {
            let json = self.0.read().unwrap().into_text().unwrap();
            if json.contains(part) {
                return serde_json::from_str(&json).unwrap();
            }
        }
    }

    #[track_caller]
    fn ask(&mut self, text: &str, part: &str) -> Value {
        self.send(json!({ "type": "input", "text": text }));
        self.expect(part)
    }

    fn close_code(mut self) -> u16 {
        loop {
            if let Message::Close(frame) = self.0.read().unwrap() {
                return frame.unwrap().code.into();
            }
        }
    }
}

#[test]
fn the_page_and_its_files_are_served() {
    let folder = Folder::inn("");
    let server = folder.serve("--no-save");
    let address = server.address_of("web client");
    assert_has(&get(&address, "/"), "default-src 'self'");
    for file in std::fs::read_dir("server/web/client").unwrap().map(Result::unwrap) {
        let served = get(&address, &format!("/{}?v=1", file.file_name().display()));
        assert!(served.ends_with(&std::fs::read_to_string(file.path()).unwrap()), "{served}");
    }
    for path in ["/metrics", "/../Cargo.toml"] {
        assert_has(&get(&address, path), "404");
    }
    assert_has(&get(&address, &"/".repeat(30_000)), "431");
}

#[test]
fn a_program_plays_and_comes_back_by_its_token() {
    let folder = Folder::inn("");
    let server = folder.serve("--guests --record game.jsonl");
    let mut alice = Program::hello(&server, &Value::Null);
    assert_eq!(alice.expect("Mud.Hello")["data"]["name"], "The Heron Inn");
    let exits = alice.ask("login Alice", "Exits: ");
    assert_eq!(exits["spans"][1], json!({ "text": "north", "style": "exits", "command": "north" }));
    let token = alice.expect("Mud.Resume")["data"]["token"].clone();
    assert_eq!(alice.expect("\"prompt\"")["text"], "17hp> ");
    assert_eq!(alice.ask("take tankard\nsay <b>{x}", "You say")["text"], "You say, \"<b>{x}\"");
    drop(alice);
    server.process.err.expect("Lost the link");

    let mut again = Program::hello(&server, &token);
    assert_eq!(again.expect(r#""location":"inv""#)["data"]["items"][0]["command"], "examine pewter tankard");
    let mut stale = Program::hello(&server, &token);
    assert_eq!(stale.ask("create Bob", "\"prompt\"")["secret"], true);
    again.ask("quit", "Goodbye");
    assert_eq!(again.close_code(), 1000);
    server.stop();
    assert_eq!(stale.close_code(), 1001);
    assert!(folder.run("replay world game.jsonl", "").ok);
}

#[test]
fn a_hidden_line_is_a_command_only_just_after_a_secret_prompt() {
    let folder = Folder::inn("");
    let server = folder.serve("--no-save");
    let mut alice = Program::hello(&server, &Value::Null);
    let mut ask = |text: &str, hidden: bool, part: &str| {
        alice.send(
            json!({ "type": "data", "package": "Mud.Input", "data": { "text": text, "hidden": hidden } }),
        );
        alice.expect(part);
    };
    ask("create Alice hunter22", false, "Exits: ");
    for _ in 0..2 {
        ask("say friend and enter", true, "thrown away");
        ask("password", false, "present password");
        ask("", true, "Cancelled");
        ask("say typed ahead", true, "You say");
        ask("say in the open", false, "You say");
    }
}

#[test]
fn only_its_own_page_and_listed_sites_may_connect() {
    let folder = Folder::inn("origins = [\"https://game.example\"]");
    let server = folder.serve("--no-save");
    let own = format!("http://{}", server.address_of("web client"));
    for (origin, refusal) in [
        (&*own, None),
        ("https://game.example", None),
        ("https://other.example", Some(403)),
        ("null", Some(403)),
    ] {
        assert_eq!(Program::open(&server, &[("Origin", origin)]).err(), refusal, "{origin}");
    }
    assert_eq!(
        Program::open(&server, &[("Origin", "http://other.example"), ("Host", "other.example")]).err(),
        Some(403)
    );
}

#[test]
fn a_proxy_is_believed_only_if_it_is_listed() {
    for (setting, second) in [("", "from your address"), ("proxies = [\"127.0.0.1\"]", "Heron")] {
        let folder = Folder::inn(&format!("connections_per_address = 1\naccounts_per_hour = 1\n{setting}"));
        let server = folder.serve("--no-save");
        let from = |address| Program::open(&server, &[("X-Forwarded-For", address)]).unwrap();
        let mut first = from("192.0.2.1");
        first.expect("Heron");
        from("192.0.2.1, 192.0.2.2").expect(second);
        from("192.0.2.1").expect("from your address");
        if !setting.is_empty() {
            first.ask("create Alice hunter22\nquit", "Goodbye");
            first.close_code();
            from("192.0.2.1").ask("create Bob hunter22", "Too many accounts");
        }
    }
}

#[test]
fn a_bad_message_closes_the_socket_with_its_reason() {
    let folder = Folder::inn("");
    let server = folder.serve("--no-save");
    for (message, code) in [
        (Message::text("look"), 1007),
        (Message::binary("x"), 1003),
        (Message::text("x".repeat(40_000)), 1009),
    ] {
        let mut program = Program::open(&server, &[]).unwrap();
        program.0.send(message).unwrap();
        assert_eq!(program.close_code(), code);
    }
}
