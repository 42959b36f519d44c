//! Real clients, each in a terminal of its own. `.ci/clients` installs and runs them.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::support::{Folder, PATIENCE, assert_has};

/// A program in tmux, 60 columns wide.
struct Screen<'a>(&'a Folder);

impl<'a> Screen<'a> {
    fn open(folder: &'a Folder, program: &str) -> Self {
        let screen = Self(folder);
        screen.tmux(&["new-session", "-d", "-x", "60", "-y", "50", &format!("{program}; sleep 60")]);
        screen
    }

    fn tmux(&self, args: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.current_dir(self.0.path("")).env("HOME", self.0.path("")).env("LC_ALL", "C.UTF-8");
        let output = tmux
            .args(["-u", "-f", "/dev/null", "-S", "tmux"])
            .args(args)
            .output()
            .expect("tmux is installed");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// All that has been shown, once it has this in it.
    #[track_caller]
    fn expect(&self, part: &str) -> String {
        let began = Instant::now();
        loop {
            let text = self.tmux(&["capture-pane", "-p", "-S", "-"]);
            if text.contains(part) {
                return text;
            }
            assert!(began.elapsed() < PATIENCE, "expected {part:?} in:\n{text}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    fn ask(&self, line: &str, part: &str) -> String {
        self.tmux(&["send-keys", "-l", &format!("{line}\r")]);
        self.expect(part)
    }
}

impl Drop for Screen<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

fn inn_with_admin(settings: &str) -> Folder {
    let folder = Folder::inn(settings);
    assert!(folder.run("account world --name Root --role admin", "sesame-seed\n").ok);
    folder
}

#[test]
#[ignore = "needs tmux and telnet"]
fn telnet_hides_the_password_and_gets_colour_and_wrapping() {
    let folder = inn_with_admin("");
    let server = folder.serve("");
    let screen =
        Screen::open(&folder, &format!("telnet {}", server.address_of("Listening").replace(':', " ")));
    screen.expect("\n~~~ The Heron Inn ~~~");
    screen.ask("Root", "Password:");
    assert_has(&screen.ask("sesame-seed", "17hp>"), "Stairs climb past the\nhearth");
    screen.ask("say 你好", "17hp> say 你好\nYou say, \"你好\"");
    assert_has(&screen.ask("connections", "60x50"), "256COLOR");
    assert_has(&screen.tmux(&["capture-pane", "-p", "-e"]), "\x1b[36m");
    assert!(!screen.ask("quit", "Connection closed").contains("sesame-seed"));
}

#[test]
#[ignore = "needs tmux and TinTin++"]
fn tintin_plays_with_compression_and_gmcp() {
    let folder = inn_with_admin("");
    let server = folder.serve("");
    let script = r#"
        #config charset utf-8
        #config mccp on
        #event {IAC WILL GMCP} {#send {\xFF\xFD\xC9\}}
        #event {IAC SB GMCP Room.Info IAC SE} {#variable room {%0};#showme {[room $room[name]]}}
        #event {IAC SB GMCP Char.Vitals IAC SE} {#variable vitals {%0};#showme {[hp $vitals[hp]/$vitals[maxhp]]}}
    "#;
    folder.write(
        "inn.tin",
        &format!("{}\n#session inn {}\n", script.trim(), server.address_of("Listening").replace(':', " ")),
    );
    let screen = Screen::open(&folder, "tt++ -G inn.tin");
    screen.expect("The Heron Inn");
    screen.ask("Root", "Password:");
    screen.ask("sesame-seed", "[room The Taproom]");
    screen.ask("east", "[room Stable Yard]");
    screen.ask("stumble", "[hp 12/20]");
    screen.expect("[hp 20/20]");
    let text = screen.ask("connections", "MCCP2");
    assert!(text.contains("TINTIN++") && text.contains("GMCP") && !text.contains("sesame-seed"), "{text}");
}

#[test]
#[cfg(feature = "tls")]
#[ignore = "needs tmux and openssl"]
fn openssl_plays_over_tls_and_sees_clean_text() {
    let folder = inn_with_admin("tls = { certificate = 'cert.pem', key = 'key.pem' }");
    let request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem";
    assert!(
        Command::new("openssl")
            .args(request.split(' '))
            .current_dir(folder.path("world"))
            .output()
            .unwrap()
            .status
            .success()
    );
    let server = folder.serve("");
    let client = format!(
        "openssl s_client -quiet -CAfile world/cert.pem -verify_return_error -connect {}",
        server.address_of("over TLS")
    );
    let screen = Screen::open(&folder, &format!("{client}; echo status $?"));
    screen.expect("\n~~~ The Heron Inn ~~~\n");
    screen.ask("login Root sesame-seed", "Exits: north, east, up, down\n17hp>");
    assert!(screen.ask("quit", "status 0").is_ascii());
}

#[test]
#[ignore = "needs tmux and telnet"]
fn the_maze_is_played_by_keys_and_leaves_the_terminal_as_it_was() {
    const MAZE: &str = include_str!("../../../examples/maze/maze.lua");
    let folder = Folder::new(MAZE);
    let server = folder.serve("--guests --no-save");
    let telnet = format!("telnet {}", server.address_of("Listening").replace(':', " "));
    for program in [concat!(env!("CARGO_BIN_EXE_mud"), " play world --no-save"), &telnet] {
        let folder = Folder::new(MAZE);
        let screen =
            Screen::open(&folder, &format!("a=$(stty -g); {program}; [ $a = $(stty -g) ] && echo restored"));
        if program == telnet {
            screen.expect("login NAME");
            screen.ask("login Ann", "Exits");
        }
        screen.expect("The Lawn");
        screen.ask("play 10 0", "Press Enter");
        screen.tmux(&["send-keys", "Space", "Right", "d", "Down"]);
        assert_eq!(screen.expect("\n|    @@<>").matches("@@").count(), 1);
        screen.tmux(&[&["send-keys"][..], &["Right"; 7], &["Down"; 8]].concat());
        screen.expect("Best times");
        // What is typed before telnet has gone back to lines would be taken for keys.
        std::thread::sleep(Duration::from_millis(300));
        screen.ask("play easy", "Press Enter");
        screen.ask("", "");
        std::thread::sleep(Duration::from_millis(300));
        screen.ask("quit", "restored");
    }
}

#[test]
#[ignore = "needs tmux"]
fn tab_completes_in_the_terminal_and_lists_what_fits() {
    let folder = Folder::new(
        "room 'hall' {} item 'brass_lamp' { at = 'hall' } item 'brass_key' { at = 'hall', desc = 'Bent.' }",
    );
    let screen = Screen::open(&folder, concat!(env!("CARGO_BIN_EXE_mud"), " play world --no-save"));
    screen.expect("\n>");
    for (keys, shown) in
        [("exam\t", "> examine"), (" b\t", "> examine brass"), ("\t", "brass key   brass lamp")]
    {
        screen.tmux(&["send-keys", "-l", keys]);
        screen.expect(shown);
    }
    screen.ask("k\t", "> examine brass key\nBent.");
}
