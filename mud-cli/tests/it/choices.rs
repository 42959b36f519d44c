//! Actions, views and completion, as a client asks for them.

use std::io::{Read, Write};
use std::net::TcpStream;

use mud_core::wire::Frames;
use mud_server::frame_ids::*;
use serde_json::{Value, json};

use crate::support::{Folder, Server, assert_has, connect};

const MARKET: &str = r#"
use "shop"
use "party"
extend "player" { money = 5, outfit_guests = true }
room "market" { start = true, exits = { north = "lane", down = { to = "lane", hidden = true } } }
room "lane" {}
item "lamp" { name = "brass lamp", at = "market", desc = "Dented." }
item "bracelet" { at = "market", hidden = true }
item "ladder" { at = "lane" }
item "loaf" { price = 2 }
npc "baker" { at = "market", shop = { sells = { "loaf" } }, topics = { weather = "Wet." } }
command "stall" { "stall", perform = function() local text = ("a"):rep(4e6) while true do local _ = text:upper() end end, at = "lane" }
use("views").add("broken", function() error "a secret" end)
"#;

struct Program(TcpStream);

impl Program {
    fn new(server: &Server, name: &str) -> Self {
        let mut program = Self(connect(&server.address_of("Framed messages")));
        assert_eq!(program.ask(ACTIONS, json!({}), ERROR)["code"], "login");
        program.ask(LOGIN, json!({ "name": name }), LOGGED_IN);
        program
    }

    fn send(&mut self, id: u32, json: Value) {
        let mut bytes = Vec::new();
        Frames::write(id, json.to_string().as_bytes(), &mut bytes);
        self.0.write_all(&bytes).unwrap();
    }

    fn next(&mut self) -> (u32, Value) {
        let mut head = [[0; 4]; 2];
        self.0.read_exact(head.as_flattened_mut()).unwrap();
        let [id, length] = head.map(u32::from_be_bytes);
        (id, serde_json::from_reader((&self.0).take(length.into())).unwrap())
    }

    /// The next frame with the id of the `response`.
    fn ask(&mut self, id: u32, json: Value, response: u32) -> Value {
        self.send(id, json);
        let (id, json) =
            std::iter::repeat_with(|| self.next()).find(|(id, _)| [response, ERROR].contains(id)).unwrap();
        assert_eq!(id, response, "{json}");
        json
    }

    /// All that comes of a line, as JSON.
    fn type_line(&mut self, text: &str) -> String {
        self.send(LINE, json!({ "text": text }));
        let frames = std::iter::repeat_with(|| self.next()).take_while(|(id, _)| *id != DONE);
        frames.map(|(_, json)| json.to_string()).collect()
    }

    /// The next package of this name that has `part` in it.
    fn package(&mut self, name: &str, part: &str) -> Value {
        let is_it = |(_, json): &(u32, Value)| json["package"] == name && json.to_string().contains(part);
        std::iter::repeat_with(|| self.next()).find(is_it).unwrap().1["data"].clone()
    }

    fn complete(&mut self, text: &str) -> Value {
        self.ask(COMPLETE, json!({ "text": text }), COMPLETIONS)["lines"].clone()
    }
}

fn market(arguments: &str) -> (Folder, Server) {
    let folder = Folder::new(MARKET);
    let server = folder.serve(&format!("--guests --frame-port 0 {arguments}"));
    (folder, server)
}

#[test]
fn a_client_finds_what_to_do_with_a_thing_and_does_it_by_its_line() {
    let (_folder, server) = market("");
    let mut ann = Program::new(&server, "Ann");
    let all = ann.ask(ACTIONS, json!({ "tag": [7] }), OFFERS);
    assert_eq!((&all["tag"], &all["cut"]), (&json!([7]), &json!(false)));
    assert!(!["bracelet", "ladder", "down"].iter().any(|secret| all.to_string().contains(secret)), "{all}");
    let lamp = all["names"].as_object().unwrap().iter().find(|(_, name)| *name == "brass lamp").unwrap().0;
    let take = ann.ask(ACTIONS, json!({ "about": lamp, "verbs": ["take"] }), OFFERS);
    let things = [lamp.parse::<u64>().unwrap()];
    let line = "take brass lamp";
    assert_eq!(
        take["actions"],
        json!([{ "label": "Take brass lamp", "line": line, "verb": "take", "group": "things", "things": things }])
    );
    assert_eq!(ann.ask(VIEW, json!({ "name": "thing", "about": lamp }), VIEWED)["data"]["desc"], "Dented.");
    assert_has(&ann.ask(VIEW, json!({ "name": "wares" }), VIEWED).to_string(), "loaf");
    assert_has(&ann.type_line(line), "You take the brass lamp.");

    // No number tells of what is hidden or elsewhere.
    for about in 1..20 {
        let mut told = ann.ask(ACTIONS, json!({ "about": about }), OFFERS).to_string();
        ann.send(VIEW, json!({ "name": "thing", "about": about }));
        told += &ann.next().1.to_string();
        assert!(!told.contains("bracelet") && !told.contains("ladder"), "{told}");
    }
}

#[test]
fn a_bad_question_gets_an_error_that_says_why() {
    let (_folder, server) = market("");
    let mut ann = Program::new(&server, "Ann");
    for (id, question, code, part) in [
        (ACTIONS, json!({ "about": "lamp" }), "bad_field", "number of a thing"),
        (ACTIONS, json!({ "verb": "take" }), "bad_field", "verbs"),
        (ACTIONS, json!({ "verbs": vec!["take"; 17] }), "bad_field", "16"),
        (VIEW, json!({ "name": "wears" }), "bad_field", "wares"),
        (VIEW, json!({ "name": "thing", "about": 999_999 }), "refused", ""),
        (VIEW, json!({ "name": "broken" }), "fault", "Sorry"),
        (COMPLETE, json!({}), "bad_field", "text"),
    ] {
        let error = ann.ask(id, question, ERROR);
        assert_eq!(error["code"], code);
        assert_has(error["message"].as_str().unwrap(), part);
    }
    ann.send(DATA, json!({ "package": "mud.view", "data": { "name": "wears", "tag": 3 } }));
    assert_eq!(ann.package("Mud.Error", "Mud.View")["tag"], 3);
}

#[test]
fn a_line_is_completed_with_what_the_player_can_know_of() {
    let (_folder, server) = market("");
    let mut ann = Program::new(&server, "Ann");
    for (text, lines) in [
        ("exam", &["examine"][..]),
        ("nor", &["north"]),
        ("take ", &["take brass lamp"]),
        ("TAKE BR", &["TAKE brass lamp"]),
        ("take la", &["take lamp"]),
        ("take brass l", &["take brass lamp"]),
        ("look; buy l", &["look; buy loaf"]),
        ("eat ba", &["eat baker"]),
        ("ask baker ab", &["ask baker about"]),
        ("ask baker about w", &["ask baker about weather"]),
        ("go ", &["go north"]),
        ("examine brace", &[]),
        ("stal", &[]),
        ("got", &[]),
        ("take 东\u{1b}", &[]),
    ] {
        assert_eq!(ann.complete(text), json!(lines), "{text}");
    }
}

#[test]
fn only_a_client_that_watches_is_sent_offers_and_views_and_only_when_they_change() {
    let (_folder, server) = market("");
    let (mut ann, mut bob) = (Program::new(&server, "Ann"), Program::new(&server, "Bob"));
    bob.ask(DATA, json!({ "package": "Core.Ping" }), DONE);
    let watch =
        json!({ "actions": [{ "groups": ["invitation"] }, { "verbs": ["buy"] }], "views": ["money"] });
    ann.send(DATA, json!({ "package": "Mud.Watch", "data": watch }));
    assert_eq!(ann.package("Mud.Offers", "")["actions"][0]["line"], "buy loaf");
    ann.package("Mud.View", "5");
    assert_eq!(ann.next().0, DONE);
    assert!(!ann.type_line("look").contains("Mud."));
    assert_has(&ann.type_line("buy loaf"), "Mud.View");

    assert!(!(bob.type_line("buy loaf") + &bob.type_line("invite Ann")).contains("Mud."));
    let invitation = &ann.package("Mud.Offers", "invitation")["actions"][0];
    assert_has(&ann.type_line(invitation["line"].as_str().unwrap()), "party");
    ann.ask(DATA, json!({ "package": "Mud.Watch", "data": {} }), DONE);
    assert!(!ann.type_line("buy loaf").contains("Mud."));
}

#[test]
fn questions_leave_a_recording_as_it_would_be_without_them() {
    let (folder, server) = market("--record game.jsonl");
    let mut ann = Program::new(&server, "Ann");
    ann.type_line("north");
    assert!(!ann.ask(ACTIONS, json!({}), OFFERS).to_string().contains("stall"));
    assert_has(&ann.type_line("stall"), "Sorry");
    ann.type_line("take ladder");
    drop(server);
    let ran = folder.run("replay world game.jsonl", "");
    assert!(ran.ok, "{}", ran.err);
    assert_has(&ran.out, "ladder");
}
