//! What MUD clients negotiate, from end to end.

use std::io::{Read, Write};

use crate::support::{Client, Folder, Server, assert_has};

const DO_GMCP: &[u8] = b"\xff\xfd\xc9";

fn sub(option: u8, body: impl AsRef<[u8]>) -> Vec<u8> {
    [&[255, 250, option], body.as_ref(), &[255, 240]].concat()
}

fn gmcp(message: &str) -> Vec<u8> {
    sub(201, message)
}

/// Sends these bytes and a login, all before reading anything.
fn enter(server: &Server, name: &str, negotiation: &[u8]) -> Client {
    let mut client = server.connect();
    client.write(&[negotiation, format!("login {name}\r\n").as_bytes()].concat());
    client
}

/// The JSON of the next package of this name.
#[track_caller]
fn package(client: &mut Client, name: &str) -> serde_json::Value {
    client.until(&[b"\xff\xfa\xc9", name.as_bytes(), b" "].concat());
    serde_json::from_slice(client.until(b"\xff\xf0").strip_suffix(b"\xff\xf0").unwrap()).unwrap()
}

#[test]
fn a_client_that_negotiates_nothing_gets_one_question_and_then_plain_text() {
    let folder = Folder::inn("");
    let server = folder.serve("--no-save");
    let mut client = server.connect();
    assert_eq!(client.until(b" ~~~\r\n"), b"\xff\xfd\x18\r\0~~~ The Heron Inn ~~~\r\n");
    client.send("create Alice\nhunter22\nhunter22\npedlar\nsay \x1b[1m{#alert}x\nquit");
    let text = client.rest();
    assert!(text.chars().all(|c| c == '\n' || c.is_ascii() && !c.is_control()), "{text:?}");
    assert_has(&text, "17hp> The landlady writes pedlar in her book.\n17hp> You say, \"[1m{#alert}x\"");

    let folder = Folder::inn("negotiate = false");
    assert_eq!(folder.serve("--no-save").connect().until(b"~"), b"~");
}

#[test]
fn a_window_size_and_terminal_given_before_login_are_kept() {
    let folder = Folder::inn("");
    let server = folder.serve("--guests --no-save");
    let mut wide = enter(&server, "Wide", &[b"\xff\xfb\x1f".into(), sub(31, b"\0\xff\xff\0\x18")].concat());
    wide.ask("up", &"东方不败 ".repeat(11));
    let mut narrow = enter(&server, "Narrow", &[b"\xff\xfb\x1f".into(), sub(31, b"\0\x1a\0\x18")].concat());
    assert_has(&narrow.ask("up", "Exits: down"), "\n东方不败 东方不败 东方不败\n");
    let mut coloured =
        enter(&server, "Ansi", &[b"\xff\xfb\x18\xff\xfd\x19".into(), sub(24, "\0MTTS 1")].concat());
    coloured.until(b"The Taproom\x1b[0m");
    coloured.until(b"17hp> \xff\xef");
    let mut reader = enter(&server, "Reader", &[b"\xff\xfb\x18".into(), sub(24, "\0MTTS 65")].concat());
    assert!(!reader.expect("Exits: ").contains('\x1b'));
    reader.until(b"17hp> \xff\xf9");
    reader.send("goahead off\r\nsay x");
    reader.until(b"17hp> You say");
}

#[test]
fn each_reader_of_a_broadcast_gets_it_at_their_own_width() {
    let folder = Folder::inn("");
    let server = folder.serve("--guests --no-save");
    let mut readers = [("Ann", 20), ("Bea", 30), ("Cat", 20)].map(|(name, width)| {
        let mut reader = enter(&server, name, &[b"\xff\xfb\x1f".into(), sub(31, [0, width, 0, 24])].concat());
        reader.expect("Exits: ");
        (reader, width)
    });
    let mut speaker = server.enter("login Di");
    for word in ["north", "south"] {
        speaker.ask(&format!("say {word} by a long and winding way"), "You say");
        for (reader, width) in &mut readers {
            let lines =
                if *width == 20 { "by a\nlong and winding\nway" } else { "by a long and\nwinding way" };
            assert_has(&reader.expect("way\""), &format!("\"{word} {lines}"));
        }
    }
}

#[test]
fn gmcp_logs_in_and_follows_the_player() {
    let folder = Folder::inn("");
    let server = folder.serve("--record game.jsonl");
    let mut bob = server.enter("create Bob hunter22");
    server.enter("create Alice sesame-seed").ask("quit", "Goodbye");
    let mut alice = server.connect();
    alice.write(&[DO_GMCP, &gmcp(r#"Core.Supports.Set ["Char 1","Room 1","Char.Login 1"]"#)].concat());
    assert_eq!(package(&mut alice, "Char.Login.Default")["type"][0], "password-credentials");
    for (password, success) in [("wrong", false), ("sesame-seed", true)] {
        alice.write(&gmcp(&format!(
            r#"Char.Login.Credentials {{"account":"alice","password":"{password}"}}"#
        )));
        assert_eq!(package(&mut alice, "Char.Login.Result")["success"], success);
    }
    assert_eq!(package(&mut alice, "Comm.Channel.List")[0]["name"], "chat");
    let taproom = package(&mut alice, "Room.Info");
    assert_eq!(
        package(&mut alice, "Char.Vitals"),
        serde_json::json!({ "hp": 17, "maxhp": 20, "mp": 5, "maxmp": 12 })
    );
    alice.send("take tankard");
    alice.expect("You take");
    assert_eq!(package(&mut alice, "Char.Items.List")["items"][0]["name"], "pewter tankard");
    alice.send("east");
    let yard = package(&mut alice, "Room.Info");
    assert_eq!((&yard["num"], &yard["exits"]["w"]), (&taproom["exits"]["e"], &taproom["num"]));

    // The second change comes from a timer, with no text.
    alice.send("stumble");
    assert_eq!([(); 2].map(|()| package(&mut alice, "Char.Vitals")["hp"].clone()), [12, 20]);
    for (line, channel) in [("chat {hi}", "chat"), ("shout {hi}", "shout")] {
        bob.send(line);
        let heard = package(&mut alice, "Comm.Channel.Text");
        assert_eq!([&heard["channel"], &heard["talker"]], [channel, "Bob"]);
        assert_has(heard["text"].as_str().unwrap(), "{hi}");
    }
    alice.write(
        &[
            gmcp(r#"Char.Login {"name":"alice","password":"sesame-seed"}"#),
            gmcp("Inn.Order {"),
            [24, 25, 100]
                .map(|depth| gmcp(&format!("Deep {}1{}", "[".repeat(depth), "]".repeat(depth))))
                .concat(),
            gmcp(r#"Inn.Order {"dish":"{eel}"}"#),
        ]
        .concat(),
    );
    assert_eq!(package(&mut alice, "Inn.Bill"), serde_json::json!({ "dish": "{eel}", "coins": [1, 2] }));

    alice.send("west\r\ndown");
    package(&mut alice, "Room.Info");
    assert_eq!(package(&mut alice, "Room.Info")["name"], "");
    alice.write(&[gmcp(r#"Core.Supports.Remove ["Room"]"#), b"up\r\n".into(), gmcp("Core.Ping")].concat());
    let rest = String::from_utf8_lossy(&alice.until(&gmcp("Core.Ping"))).into_owned();
    assert!(rest.contains("Taproom") && !rest.contains("Room.Info") && !rest.contains("cask"), "{rest}");
    server.stop();
    assert_has(package(&mut alice, "Core.Goodbye").as_str().unwrap(), "shutting down");
    assert!(!std::fs::read_to_string(folder.path("game.jsonl")).unwrap().contains("sesame-seed"));
    assert!(folder.run("replay world game.jsonl", "").ok);
}

#[test]
fn msdp_reports_and_mssp_describes() {
    let folder = Folder::inn("");
    let server = folder.serve("--guests --no-save");
    let mut alice =
        enter(&server, "Alice", &[b"\xff\xfd\x45".into(), sub(69, "\x01REPORT\x02HEALTH\x02ROOM")].concat());
    alice.until(b"\x01NAME\x02The Taproom");
    alice.until(&sub(69, "\x01HEALTH\x0217"));
    alice.write(&sub(69, "\x01UNREPORT\x02ROOM\x01SEND\x02MANA_MAX\x01LIST\x02REPORTED_VARIABLES"));
    alice.until(
        &[sub(69, "\x01MANA_MAX\x0212"), sub(69, "\x01REPORTED_VARIABLES\x02\x05\x02HEALTH\x06")].concat(),
    );
    alice.send("stumble");
    alice.until(&sub(69, "\x01HEALTH\x0212"));

    let mut crawler = server.connect();
    crawler.write(b"\xff\xfd\x46");
    crawler.until(b"\x01GENRE\x02Fantasy\x01NAME\x02The Heron Inn\x01PLAYERS\x021\x01");
}

#[test]
fn compressed_output_is_one_whole_stream() {
    let folder = Folder::inn("");
    let server = folder.serve("--guests");
    let mut alice = server.connect();
    alice.write(b"\xff\xfd\x56");
    alice.until(&sub(86, ""));
    alice.send("login Alice\r\nquit");
    let mut text = Vec::new();
    flate2::read::ZlibDecoder::new(alice.reader).read_to_end(&mut text).unwrap();
    assert_has(&String::from_utf8_lossy(&text), "The Taproom");
    assert!(text.ends_with(b"Goodbye.\r\n"));
}

#[test]
fn players_in_different_encodings_understand_each_other() {
    let folder = Folder::inn("encoding = \"big5\"");
    let server = folder.serve("--guests --no-save");
    let mut big5 = server.enter("login Big");
    let mut gbk = enter(&server, "Gbk", &[b"\xff\xfd\x2a".into(), sub(42, "\x02GBK")].concat());
    gbk.expect("Exits: ");
    let mut utf8 = server.enter("encoding utf-8\r\nlogin Utf");
    // A character that arrives in two reads: the other player's round trip comes between them.
    utf8.write(b"say \xe4\xb8");
    gbk.ask("encoding", "is GBK");
    utf8.write(b"\xad\r\n");
    big5.until(b"says, \"\xa4\xa4\"");
    gbk.until(b"says, \"\xd6\xd0\"");
    gbk.stream.write_all(b"say \xce\xc4\r\n").unwrap();
    utf8.expect("says, \"文\"");
}

#[test]
fn a_long_reply_is_paged_on_request_and_others_are_still_heard() {
    let folder = Folder::inn("");
    let server = folder.serve("--guests --no-save");
    let (mut bob, mut alice) = (server.enter("login Bob"), server.enter("create Alice hunter22"));
    alice.ask("page 4", "will be paged");
    let mut alice = server.enter("login Alice hunter22");
    alice.send("count");
    alice.until(b"sheep 4\r\n[6 more: Enter goes on, q stops] ");
    bob.send("say baa");
    assert!(!alice.expect("baa").contains("sheep"));
    alice.send("");
    alice.until(b"sheep 5\r\nsheep 6\r\nsheep 7\r\nsheep 8\r\n[2 more");
    assert!(!alice.ask("q\r\npage off", "not be paged").contains("sheep"));
    alice.ask("count", "sheep 10");
}
