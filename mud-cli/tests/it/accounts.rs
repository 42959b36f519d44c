//! Logging in, passwords, roles and bans.

use std::fs;

use crate::support::{Client, Folder, HARBOUR, assert_has};

fn with_admin() -> Folder {
    let folder = Folder::new(HARBOUR);
    assert_has(
        &folder.run("account world --name Root --role admin", "toor-toor\n").err,
        "Root has the role admin.",
    );
    folder
}

#[test]
fn an_account_brings_a_player_back_to_their_character() {
    let folder = Folder::new(HARBOUR);
    let server = folder.serve("");
    server.enter("create Alice sesame-seed").ask("ask maren about key\r\nyes", "gives the brass key");
    let mut other = server.connect();
    other.send("login Alice open\r\nlogin Nobody x\r\nlogin Alice Sesame-seed\r\nlogin Alice sesame-seed");
    assert!(other.rest().ends_with("do not match.\nToo many wrong passwords.\n"));
    assert!(folder.run("backup world copy.save", "").ok);
    server.stop();
    for args in ["", "--save copy.save"] {
        folder.serve(args).enter("login alice sesame-seed").ask("i", "a brass key");
    }
}

#[test]
fn the_dialogue_hides_passwords_and_none_is_logged_recorded_or_saved() {
    let folder = Folder::new(HARBOUR);
    let server = folder.serve("--record game.jsonl --log debug");
    let mut alice = server.connect();
    alice.write(b"\xff\xfc\x18");
    alice.ask("Alice", "Make a new character?");
    alice.send("yes");
    alice.until(b"\xff\xfb\x01Choose a password: \xff\xf9");
    alice.write(b"\xff\xfd\x01open sesame\r\n");
    alice.until(b"\xff\xfc\x01");
    alice.ask("open sesamy", "not the same");
    alice.ask("open sesame\r\nopen sesame", "Exits: ");
    alice.ask("login Alice open sesame", "logged in already");
    alice.ask("connect Other sesame", "logged in already");
    alice.ask("password sesame\r\nwrong sesame\r\nnew sesame\r\nnew sesame", "do not match");
    alice.ask("password\r\nopen sesame\r\nshut sesame\r\nshut sesame", "has been changed");
    let mut again = server.connect();
    again.ask("login sesame sesame\r\nalice\r\nopen sesame", "do not match");
    again.ask("login alice shut sesame", "Exits: ");
    assert!(!server.stop().err.contains("sesam"));
    for file in ["game.jsonl", "world/serve.save"] {
        assert!(!fs::read(folder.path(file)).unwrap().windows(5).any(|bytes| bytes == b"sesam"));
    }
}

#[test]
fn a_name_is_taken_whole_or_refused_with_the_reason() {
    let folder = Folder::new(HARBOUR);
    let server = folder.serve("--guests --no-save");
    let _players =
        ["create Alice hunter22", "create 东方不败 hunter22", "login Poe"].map(|login| server.enter(login));
    let mut client = server.connect();
    for (line, reason) in [
        ("create ALICE hunter22", "taken"),
        ("create Ａlice hunter22", "taken"),
        ("create AIice hunter22", "too much like Alice"),
        ("login \u{410}lice", "too much like Alice"),
        ("create Рое hunter22", "too much like Poe"),
        ("login poe", "taken"),
        ("create Alice\u{3164} hunter22", "invisible"),
        ("create 7up hunter22", "starts with a letter"),
        ("create Mary Ann hunter22", "one word"),
        ("Mary Ann", "one word"),
        ("create Abcdefghijklmnopqrstuvwxyz hunter22", "up to 24"),
        ("create login hunter22", "taken"),
    ] {
        client.ask(line, reason);
    }
    client.ask("Иван\r\nguest\r\nwho", "东方不败");
}

#[test]
fn logging_in_three_times_leaves_one_body_and_a_dropped_link_keeps_it() {
    let folder = Folder::new(HARBOUR);
    let server = folder.serve("--guests --record game.jsonl");
    let (first, mut bob) = (server.enter("create Alice hunter22"), server.enter("login Bob"));
    // It is never read or closed, like a link that has died.
    let _second = server.enter("login Alice hunter22");
    assert_has(&first.rest(), "somewhere else");
    drop(server.enter("login Alice hunter22"));
    server.process.err.expect("Lost the link");
    assert_has(&bob.ask("look", "Exits: "), "Alice");
    let mut alice = server.enter("login Alice hunter22");
    alice.send("say back");
    assert_eq!(bob.expect("back"), "Alice says, \"back\"\n");

    folder.write("world/world.toml", "[server]\ngrace_seconds = 1");
    server.reload();
    drop(alice);
    bob.expect("Alice has left");
    server.stop();
    assert!(folder.run("replay world game.jsonl", "").ok);
}

#[test]
fn wrong_passwords_are_throttled_across_connections_and_the_prompt_has_a_time_limit() {
    let folder = Folder::new(HARBOUR);
    folder.write("world/world.toml", "[server]\nwrong_passwords = 2");
    let server = folder.serve("--no-save");
    let _alice = server.enter("create Alice hunter22");
    let mut guessers: Vec<_> = (0..6).map(|_| server.connect()).collect();
    guessers.iter_mut().for_each(|guesser| guesser.send("login Alice guess\r\nquit"));
    let replies: String = guessers.into_iter().map(Client::rest).collect();
    assert_eq!(replies.matches("do not match").count(), 2);
    server.connect().ask("login Alice hunter22", "try again in a minute");
    folder.write("world/world.toml", "[server]\nlogin_seconds = 1");
    server.reload();
    assert_has(&server.connect().rest(), "took too long");
    // Waiting for others' passwords does not count.
    let mut crowd: Vec<_> = (0..40).map(|_| server.connect()).collect();
    (0..).zip(&mut crowd).for_each(|(number, client)| client.send(&format!("create P{number}x hunter22")));
    crowd.iter_mut().for_each(|client| drop(client.expect("Exits: ")));
}

#[test]
fn roles_come_from_the_command_line_or_an_administrator() {
    let folder = with_admin();
    let server = folder.serve("--record game.jsonl");
    let (mut alice, mut root) = (server.enter("create Alice hunter22"), server.enter("login Root toor-toor"));
    alice.ask("role alice admin\r\nsay done", "You say");
    root.ask("role alice", "Their role is player");
    assert_has(&folder.run("account world --name Alice --role admin", "").err, "in use");
    root.ask("role alice king", "The roles are");
    root.ask("role alice admin", "Their role is admin");
    folder.write("world/world.lua", "room 'quay' {");
    alice.ask("reload", "world.lua:1");
    folder.write("world/world.lua", &HARBOUR.replace("Wet", "Dry"));
    alice.ask("reload", "Reloaded.");
    alice.ask("look", "Dry steps");
    alice.ask("connections", "Root   127.0.0.1  telnet UTF-8");

    let password =
        root.ask("resetpassword alice", "The new password").split_whitespace().last().unwrap().to_owned();
    assert_has(&alice.rest(), "reset your password");
    server.connect().ask("login Alice hunter22", "do not match");
    server.enter(&format!("login Alice {password}"));
    assert!(!server.stop().err.contains(&password));
    assert!(!folder.run("replay world game.jsonl", "").out.contains(&password));

    assert!(folder.run("account world --name alice --role player --password", "fresh-one\n").ok);
    assert_eq!(folder.run("account world", "").out, "Root\tadmin\nAlice\tplayer\n");
    let server = folder.serve("");
    assert!(
        !server.enter("login Alice fresh-one").ask("connections\r\nsay done", "You say").contains("telnet")
    );
}

#[test]
fn bans_by_name_and_network_outlive_a_restart() {
    let folder = with_admin();
    let server = folder.serve("--guests");
    let (alice, bob, mut root) = (
        server.enter("create Alice hunter22"),
        server.enter("login Bob"),
        server.enter("login Root toor-toor"),
    );
    root.ask("ban root", "cannot be banned");
    root.ask("ban ALICE for spitting", "You ban");
    assert_has(&alice.rest(), "banned from this game. for spitting");
    root.ask("ban 127.0.0.9/8", "You ban");
    assert_has(&bob.rest(), "banned");
    server.stop();

    let server = folder.serve("--guests");
    server.connect().ask("create Carol hunter22", "banned");
    let mut root = server.enter("login Root toor-toor");
    assert_has(&root.ask("ban", "alice  for spitting"), "127.0.0.0/8");
    root.ask("unban 127.0.0.0/8", "You lift");
    server.enter("login Carol");
    server.connect().ask("login Alice hunter22", "for spitting");
}

#[test]
fn a_chinese_world_is_hosted_in_chinese() {
    let folder = Folder::new("room 'hall' { name = '大厅' }");
    folder.write("world/world.toml", "name = '客栈'\nlanguage = 'zh'");
    assert!(folder.run("account world --name 掌柜 --role admin", "芝麻开门芝麻开门\n").ok);
    let server = folder.serve("--record game.jsonl");
    let (mut keeper, mut guest) = (server.connect(), server.connect());
    keeper.ask("登录 掌柜 芝麻开门芝麻开门", "大厅");
    guest.ask("东方不败\n是\n葵花葵花葵花葵花\n葵花葵花葵花葵花", "大厅");
    guest.ask("闲聊 你好\n频道 记录 闲聊\n邮件 掌柜 来一壶酒", "寄了一封信");
    guest.ask("密码葵花葵花葵花葵花\n葵花葵花葵花葵花\n宝典宝典宝典宝典\n宝典宝典宝典宝典", "密码已修改");
    assert_has(&keeper.ask("邮件 阅读 1", "来一壶酒"), "【闲聊】东方不败：你好");
    keeper.ask("身份 东方不败 建造者", "其身份为建造者");
    server.stop();
    assert!(!fs::read_to_string(folder.path("game.jsonl")).unwrap().contains("葵花"));
}
