//! What follows a player to a new name.

use std::sync::Arc;
use std::time::Duration;

use mud_core::{Engine, Entity, Output, Role};

use crate::community::forum;
use crate::support::{Folder, HARBOUR, assert_has};

const HOUR: Duration = Duration::from_secs(3600);

struct Forum {
    engine: Engine,
    root: Entity,
    alice: Entity,
}

impl Forum {
    /// Root and Alice share an address with the troublemaker.
    fn new() -> Self {
        let mut engine = Engine::new(Arc::new(forum()), 0).unwrap();
        let [root, alice] = ["Root", "Alice"].map(|name| engine.connect(name).unwrap());
        engine.transact(|game| Ok(game.set_role(root, Role::Admin)?)).unwrap();
        for player in [root, alice] {
            engine.transact(|game| mud_core::internal::set_address(game, player, "home")).unwrap();
        }
        Self { engine, root, alice }
    }

    fn arrive(&mut self, name: &str, address: &str, is_guest: bool) -> Entity {
        let player =
            if is_guest { self.engine.connect_guest(name) } else { self.engine.connect(name) }.unwrap();
        self.engine.transact(|game| mud_core::internal::set_address(game, player, address)).unwrap();
        player
    }

    /// What the reader reads when the player types the line.
    fn read(&mut self, reader: Entity, player: Entity, line: &str) -> String {
        self.engine.output().for_each(drop);
        self.engine.input(player, line).unwrap();
        let read = self.engine.output().filter_map(|output| match output {
            Output::Text { to, text } if to == reader => Some(text.to_string()),
            _ => None,
        });
        read.collect()
    }

    fn ask(&mut self, player: Entity, line: &str) -> String {
        self.read(player, player, line)
    }

    /// Whether Alice hears a visitor.
    fn is_heard(&mut self, name: &str, address: &str, is_guest: bool) -> bool {
        let visitor = self.arrive(name, address, is_guest);
        let heard = ["say hi", "chat hi", "tell alice hi"]
            .map(|line| !self.read(self.alice, visitor, line).is_empty());
        self.engine.disconnect(visitor).unwrap();
        assert_eq!(heard, [heard[0]; 3]);
        heard[0]
    }

    /// How many of thirty tries by a visitor are taken.
    fn flood(&mut self, name: &str, address: &str, is_guest: bool, line: &str) -> usize {
        let visitor = self.arrive(name, address, is_guest);
        let taken = (0..30).filter(|_| self.ask(visitor, line).starts_with("You")).count();
        self.engine.disconnect(visitor).unwrap();
        taken
    }
}

#[test]
fn mute_and_ignore_follow_a_name_or_an_address_for_an_hour() {
    for (command, leaves_first) in [("mute", false), ("mute", true), ("ignore", false), ("ignore", true)] {
        let mut forum = Forum::new();
        let by = if command == "mute" { forum.root } else { forum.alice };
        let troll = forum.arrive("Troll", "home", true);
        let neighbour = forum.arrive("Neighbour", "home", true);
        if leaves_first {
            forum.engine.disconnect(troll).unwrap();
        }
        assert_has(&forum.ask(by, &format!("{command} troll")), "troll.");
        if !leaves_first {
            forum.engine.advance(3 * HOUR);
            forum.engine.disconnect(troll).unwrap();
        }
        assert!(!forum.is_heard("Troll", "away", true));
        assert!(!forum.is_heard("Other", "home", true));
        assert!(!forum.is_heard("Throwaway", "home", false));
        assert!(forum.is_heard("Stranger", "away", true));
        assert_has(&forum.read(forum.alice, neighbour, "say hi"), "hi");

        forum.engine.advance(HOUR / 2);
        assert!(!forum.is_heard("Other", "home", true));
        forum.engine.advance(HOUR / 2);
        assert!(forum.is_heard("Troll", "home", true) && forum.is_heard("Throwaway", "home", false));
    }
}

#[test]
fn either_can_be_lifted_after_the_guest_has_gone() {
    for command in ["mute", "ignore"] {
        let mut forum = Forum::new();
        let by = if command == "mute" { forum.root } else { forum.alice };
        let troll = forum.arrive("Troll", "home", true);
        forum.ask(by, &format!("{command} troll"));
        forum.engine.disconnect(troll).unwrap();
        assert_eq!(forum.ask(forum.alice, "ignore").contains("Troll"), command == "ignore");
        forum.ask(by, &format!("un{command} troll"));
        assert!(forum.is_heard("Other", "home", true) && forum.is_heard("Troll", "away", true));
    }
}

#[test]
fn an_ignored_guests_notices_stay_unread_under_any_name() {
    let mut forum = Forum::new();
    forum.flood("Troll", "home", true, "chat spam");
    forum.ask(forum.alice, "ignore troll");
    forum.flood("Other", "home", true, "board post spam");
    assert!(!(forum.ask(forum.alice, "board") + &forum.ask(forum.alice, "chat")).contains("spam"));
}

#[test]
fn neither_guests_nor_new_accounts_fill_a_board_or_a_mailbox() {
    for (line, guests_share) in [("board post spam", 80), ("mail root spam", 40)] {
        let mut forum = Forum::new();
        let mut flood = |name: &str, has_one_address, is_guest| -> usize {
            let names = (0..12).map(|number| format!("{name}{number}"));
            names
                .map(|name| forum.flood(&name, if has_one_address { "den" } else { &name }, is_guest, line))
                .sum()
        };
        assert_eq!(flood("Guest", true, true), 20);
        assert_eq!(flood("Roamer", false, true), guests_share - 20);
        assert_eq!(flood("Throwaway", true, false), 40);
        assert!(forum.ask(forum.alice, line).starts_with("You"));
    }
}

#[test]
fn old_notices_by_guests_who_have_gone_make_way() {
    let mut forum = Forum::new();
    (0..4).for_each(|number| {
        assert_eq!(forum.flood(&format!("G{number}"), &format!("{number}"), true, "board post x"), 20)
    });
    assert_eq!(forum.flood("Late", "away", true, "board post hello"), 0);
    forum.engine.advance(HOUR);
    assert_has(&forum.ask(forum.alice, "board read 1"), "G0 wrote");
    assert_eq!(forum.flood("Late", "away", true, "board post hello"), 20);
}

#[test]
fn the_server_knows_a_muted_guest_again_even_after_a_restart() {
    let folder = Folder::new(HARBOUR);
    assert!(folder.run("account world --name Maud --role admin", "hunter22\n").ok);
    let server = folder.serve("--guests --record game.jsonl");
    let (mut alice, mut maud) = (server.enter("create Alice hunter22"), server.enter("login Maud hunter22"));
    let mut troll = server.enter("login Troll");
    maud.ask("mute troll", "You mute");
    troll.ask("quit", "Goodbye");
    assert_has(&server.enter("login Other").ask("chat hi", "You have been muted"), "for up to an hour");
    alice.ask("say hi", "You say");
    server.stop();
    assert!(folder.run("replay world game.jsonl", "").ok);
    assert!(!std::fs::read_to_string(folder.path("game.jsonl")).unwrap().contains("127.0.0.1"));

    let server = folder.serve("--guests");
    server.enter("create Throwaway hunter22").ask("shout hi", "You have been muted");
    server.enter("login Alice hunter22").ask("say hi", "You say");
}

#[test]
fn the_list_of_the_ignored_shows_newcomers_whom_it_covers() {
    let mut forum = Forum::new();
    forum.arrive("Troll", "cafe", true);
    forum.ask(forum.alice, "ignore troll");
    forum.arrive("Friend", "cafe", true);
    assert_has(&forum.ask(forum.alice, "ignore"), "Troll and Friend");
}
