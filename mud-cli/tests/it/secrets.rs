//! Passwords stay out of the game, and new names and passwords are sound.

use std::fs;

use crate::support::{Folder, HARBOUR, assert_has};

/// Fails if the recording, the save or the log has the text.
#[track_caller]
fn assert_kept_nowhere(folder: &Folder, log: &str, secret: &str) {
    assert!(!log.to_lowercase().contains(secret), "{log}");
    for file in ["game.jsonl", "game.save"] {
        let text = String::from_utf8_lossy(&fs::read(folder.path(file)).unwrap()).to_lowercase();
        assert!(!text.contains(secret), "{file}: {:?}", text.lines().find(|line| line.contains(secret)));
    }
    assert!(folder.run("replay world game.jsonl", "").ok);
}

const RECORDED: &str = "--save game.save --record game.jsonl --log debug";

#[test]
fn no_way_of_typing_a_password_in_the_game_keeps_it() {
    let folder = Folder::new(HARBOUR);
    assert!(folder.run("account world --save game.save --name Alice --role admin", "hunter2 two\n").ok);
    let server = folder.serve(RECORDED);
    let mut alice = server.enter("login Alice hunter2 two");
    alice.ask("alias p password\r\nalias lp look; p\r\nsay ready", "ready");
    assert_has(&alice.ask("look; password hunter3", "may hold a password"), "Exits: ");
    for line in [
        "look then PASSWORD hunter3",
        "look. password hunter3",
        "xyzzy;password hunter3",
        &format!("{}password hunter3", "z;".repeat(60)),
        "passwd hunter3",
        "PassWd hunter2 hunter3",
        "pass hunter3",
        "pw hunter3",
        "pasword hunter3",
        "@password hunter2=hunter3",
        "/passwd hunter3",
        "password:hunter3",
        "password=hunter3",
        "passwordhunter3",
        "ｐａｓｓｗｄ hunter3",
        "setpassword hunter3",
        "set password hunter3",
        "change my password to hunter3",
        "resetpassword alice hunter3",
        "p hunter3",
        "lp hunter3",
        "alias q password hunter3",
        "alias q = look; passwd hunter3",
        "alias q login Alice hunter3",
        "look; login Alice hunter3",
        "say hello; password hunter3",
        "hunter2 two",
        "look; hunter2 two",
        "hunter2 two;look",
        "look; hunter2 two; look",
        "hunter2 two hunter3",
        "look, password hunter3",
        "look and password hunter3",
        "n password hunter3",
        "account password hunter3",
        "Alice hunter2 two",
        "logn Alice hunter2 two",
        "shout\r\nhunter2 two",
    ] {
        alice.ask(line, "may hold a password");
    }
    for line in ["look; password; hunter3", "p; hunter3"] {
        alice.ask(line, "may hold a password");
        alice.ask("", "Cancelled");
    }
    alice.ask("say the password is swordfish", "You say");
    alice.ask("help password", "Change your password");
    assert_kept_nowhere(&folder, &server.stop().err, "hunter");
}

#[test]
fn nor_does_any_way_in_chinese() {
    let folder = Folder::new("room 'hall' { name = '大厅' }");
    folder.write("world/world.toml", "language = 'zh'");
    let server = folder.serve(RECORDED);
    let mut player = server.connect();
    player.ask("注册 东方 葵花宝典葵花宝典", "大厅");
    for line in [
        "看；密码 葵花",
        "看然后密码葵花",
        "修改密码葵花",
        "改密码：葵花",
        "口令 葵花",
        "passwd 葵花",
        "别名 改 密码 葵花",
        "葵花宝典葵花宝典",
    ] {
        player.ask(line, "可能含有密码");
    }
    player.ask("说 密码是什么", "密码是什么");
    assert_kept_nowhere(&folder, &server.stop().err, "葵花");
}

#[test]
fn a_world_keeps_its_own_uses_for_those_words() {
    let folder = Folder::new(
        r#"room "hall" {}
        extend "player" { hear = function(self, _, text) self:tell("Heard " .. text) end }
        command "riddle" { "password <word:word>", perform = function(act) act:reply("Not " .. act.word) end }
        command "pass" { "pass <word:word>", perform = function(act) act:reply("Passed " .. act.word) end }
        command "any" { "any", perform = function(act) act.actor:ask(act.actor, "hear") end }
        command "one" { "one", perform = function(act) act.actor:ask(act.actor, { ["new passport please"] = "hear" }) end }"#,
    );
    let server = folder.serve("--guests --no-save");
    let mut alice = server.enter("login Alice");
    alice.ask("look; password swordfish", "Not swordfish");
    alice.ask("pass ball", "Passed ball");
    alice.ask("any\r\npassport please", "Heard passport please");
    alice.ask("one\r\nnew passport please", "Heard new passport please");
}

#[test]
fn a_password_that_is_typed_again_after_a_refusal_is_still_a_password() {
    let folder = Folder::new(HARBOUR);
    let server = folder.serve(RECORDED);
    let mut alice = server.connect();
    alice.ask("create Alice hunter", "at least 8");
    alice.ask("hunter22\r\nhunter22", "Exits: ");
    alice.ask("password\r\nhunter11\r\nhunter33\r\nhunter33", "do not match");
    alice.ask("hunter22\r\nhunter33\r\nhunter33", "has been changed");
    alice.ask("password\r\nhunter11\r\nhunter44\r\nhunter44", "do not match");
    alice.ask("say never mind", "You say");
    for first in ["Alice\r\nhunter11", "login Alice hunter11"] {
        let mut again = server.connect();
        again.ask(first, "do not match");
        assert!(!again.ask("hunter33", "Exits: ").contains("hunter"));
    }
    let mut again = server.connect();
    again.ask("Alice hunter33", "one word");
    again.ask("hunter33", "Exits: ");
    assert_kept_nowhere(&folder, &server.stop().err, "hunter");
}

#[test]
fn a_password_that_starts_like_a_login_can_be_tried_again() {
    let folder = Folder::new(HARBOUR);
    assert!(folder.run("account world --name Alice", "connect the dots\n").ok);
    let server = folder.serve("--guests");
    for next in ["connect the dots", "connect Alice connect the dots", "connect Bob"] {
        let mut client = server.connect();
        client.ask("Alice\r\nconnect the dot", "do not match");
        assert!(!client.ask(next, "Exits: ").contains("do not match"));
    }
}

#[test]
fn a_draft_that_is_resumed_takes_no_password() {
    let folder = Folder::new(
        "room 'hall' {}
         extend 'player' { post = function(self, _, text) self:tell('Posted: ' .. (text:gsub('\\n', '/'))) end }
         command 'write' { 'write', perform = function(act) act.actor:ask_lines(act.actor, 'post') act:reply 'Go on.' end }",
    );
    let server = folder.serve(RECORDED);
    server.enter("create Alice hunter22").ask("write", "Go on.");
    let mut alice = server.enter("login Alice hunter22");
    for line in
        ["login Alice hunter22", "connect alice hunter2", "password hunter33", "passwd hunter33", "hunter22"]
    {
        alice.ask(line, "may hold a password");
    }
    let text = "password = 1\r\npassword rules\r\nconnect the dots";
    alice.ask(&format!("{text}\r\n."), &format!("Posted: {}", text.replace("\r\n", "/")));
    assert_kept_nowhere(&folder, &server.stop().err, "hunter");
}

#[test]
fn a_new_password_has_eight_characters_and_is_not_the_name() {
    let folder = Folder::new(HARBOUR);
    for (password, why) in [("seven77", "at least 8"), ("MAUDELINE", "name"), ("", "at least 8")] {
        assert_has(&folder.run("account world --name Maudeline", format!("{password}\n")).err, why);
    }
    let server = folder.serve("");
    let mut client = server.connect();
    client.ask("create Alexandra seven77", "at least 8");
    client.ask("create Alexandra 芝麻开门", "at least 8");
    client.ask("create Alexandra e\u{301}e\u{301}e\u{301}e\u{301}", "at least 8");
    client.ask("create Alexandra aleXANDRA", "cannot be your name");
    client.ask("create Alexandra\r\nshort", "at least 8");
    client.ask("caf\u{e9} noir\r\ncaf\u{e9} noir", "Exits: ");
    client.ask("password\r\ncaf\u{e9} noir\r\nshort", "at least 8");
    client.ask("Alexandra", "cannot be your name");
    server.enter("login Alexandra cafe\u{301} noir");
}

#[test]
fn passwords_and_names_from_before_those_rules_still_work() {
    let folder = Folder::new(HARBOUR);
    folder.write("world/world.toml", "id = 'w'");
    fs::write(folder.path("game.save"), include_bytes!("../saves/old-passwords.db")).unwrap();
    let server = folder.serve("--save game.save");
    for login in [
        "Nfc caf\u{e9}",
        "Nfc cafe\u{301}",
        "Nfd caf\u{e9}",
        "Nfd cafe\u{301}",
        "Wide ｐｗ",
        "Admin pw",
        "Same Same",
    ] {
        server.enter(&format!("login {login}"));
    }
}

#[test]
fn a_new_name_may_not_pass_for_staff_or_an_npc() {
    let npcs =
        r#"npc "nun" { name = "Sister Anwen", aliases = { "abbess" } } npc "mule" { name = "grey mule" }"#;
    let folder = Folder::new(&[HARBOUR, npcs].concat());
    for name in ["Admin", "Maud"] {
        assert!(folder.run(&format!("account world --name {name} --role admin"), "hunter22\n").ok);
    }
    let server = folder.serve("--guests");
    let mut maud = server.enter("login Maud hunter22");
    maud.ask("spawn npc\r\nset npc name = Old Tam", "name = ");
    let mut client = server.connect();
    let staff = "Administrator MODERATOR Moderat0r Мoderator Adrnin2 Adm1n7 TheAdmin adminbob Bob_GM GMBob Staff-Ann \
                 sys_op System Root1 Wizard 管理员 Maud_ M4ud Maud1";
    let npcs = "Maren Mar\u{435}n Már_en Anwen SisterAnwen Abbess grey-mule OldTam Tam Maren2 Tam7";
    for (names, why) in [(staff, "one of the staff"), (npcs, "own characters")] {
        for name in names.split_whitespace() {
            client.ask(&format!("login {name}"), why);
            client.ask(&format!("create {name} hunter22"), why);
        }
    }
    for name in
        ["Badminton", "Padmini", "Stafford", "Modesty", "Godfrey", "DarkWizard", "Marena", "Grey", "Sigmund"]
    {
        server.enter(&format!("login {name}"));
    }
    server.enter("login Admin hunter22");
}
