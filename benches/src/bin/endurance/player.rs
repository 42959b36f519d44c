//! One player, who follows each command with `ledger` and holds the server to what it says.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::Run;
use mud_benches::server::Result;

const PATIENCE: Duration = Duration::from_secs(30);
/// After a restart, everyone's password waits for the same thread.
const LOGIN_PATIENCE: Duration = Duration::from_secs(300);
const THINKING_MS: std::ops::Range<u64> = 1000..5000;
const DO_GMCP: &[u8] = b"\xff\xfd\xc9";

/// The slots of the commands below, in the order in which a ledger fills them.
const NAMES: [&str; 6] = ["WAY", "HELD", "THING", "NPC", "PLAYER", "WARE"];
/// Commands, and how likely each is when its slots can be filled.
const AT_PEACE: [(u32, &str); 19] = [
    (60, "go WAY"),
    (15, "look"),
    (5, "inventory"),
    (10, "say Has anyone seen the way out of here?"),
    (5, "examine THING"),
    (20, "take THING"),
    (8, "loot"),
    (4, "drop HELD"),
    (4, "wear HELD"),
    (2, "wield HELD"),
    (2, "remove HELD"),
    (20, "give HELD to PLAYER"),
    (10, "attack NPC"),
    (30, "buy WARE"),
    (4, "sell HELD"),
    (2, "list"),
    (2, "roam anywhere"),
    (2, "roam shopping"),
    (1, "recall"),
];
const IN_A_FIGHT: [(u32, &str); 3] = [(1, "flee"), (4, "stats"), (1, "say Help!")];

/// The starts of replies which show that the play has some bite.
pub const DEEDS: [(&str, &str); 10] = [
    ("You take ", "takes"),
    ("You drop ", "drops"),
    ("You give ", "gifts"),
    ("You put on ", "things worn"),
    ("You buy ", "purchases"),
    ("You say", "sayings"),
    ("You attack ", "attacks"),
    ("You flee", "flights"),
    ("You gain ", "kills"),
    ("You die", "deaths"),
];

/// The fields of the command in `endurance.lua`.
#[derive(Default)]
struct Ledger {
    edition: usize,
    number: u64,
    moves: u64,
    carried: String,
    is_fighting: bool,
    /// Empty where there is none.
    names: [String; 6],
}

impl Ledger {
    fn parse(text: &str) -> Option<Self> {
        let mut fields = text.trim_end().split('~');
        Some(Self {
            edition: fields.next()?.parse().ok()?,
            number: fields.next()?.parse().ok()?,
            moves: fields.next()?.parse().ok()?,
            carried: fields.next()?.into(),
            is_fighting: fields.next()?.parse().ok()?,
            names: fields.map(String::from).collect::<Vec<_>>().try_into().ok()?,
        })
    }
}

pub struct Player<'a> {
    run: &'a Run,
    number: usize,
    dice: Pcg64Mcg,
    told: Ledger,
    /// The life of the server that told it.
    told_by: usize,
    is_at_start: bool,
}

impl<'a> Player<'a> {
    pub fn new(run: &'a Run, number: usize, seed: u64) -> Self {
        let dice = Pcg64Mcg::seed_from_u64(seed << 32 | number as u64);
        Self { run, number, dice, told: Ledger::default(), told_by: 0, is_at_start: true }
    }

    /// Comes and goes until the run is over.
    pub fn play(mut self) {
        while !self.run.is_over.load(Relaxed) {
            let serving = *self.run.serving.lock().unwrap();
            if let Some(Err(error)) = serving.map(|(life, port)| self.visit(life, port)) {
                let was_killed = error.is::<io::Error>() && serving != *self.run.serving.lock().unwrap();
                if !was_killed {
                    return self.run.fail(format!("Player{}: {error}", self.number));
                }
            }
            // Now and then, for longer than a body outlasts its link.
            let is_long = serving == *self.run.serving.lock().unwrap() && self.dice.random_ratio(1, 10);
            (0..if serving.is_some() && is_long { 25 } else { 1 }).for_each(|_| self.think());
        }
    }

    fn think(&mut self) {
        if !self.run.is_over.load(Relaxed) {
            std::thread::sleep(Duration::from_millis(self.dice.random_range(THINKING_MS)));
        }
    }

    fn visit(&mut self, life: usize, port: u16) -> Result<()> {
        let mut link = BufReader::new(TcpStream::connect((Ipv4Addr::LOCALHOST, port))?);
        if self.number.is_multiple_of(3) {
            link.get_ref().write_all(DO_GMCP)?;
        }
        let is_new = self.told.number == 0;
        let login = format!("{} Player{} top-secret", if is_new { "create" } else { "login" }, self.number);
        link.get_ref().set_read_timeout(Some(LOGIN_PATIENCE))?;
        self.ask(&mut link, &login, life)?;
        self.run.accounts.fetch_add(is_new.into(), Relaxed);
        link.get_ref().set_read_timeout(Some(PATIENCE))?;
        while !self.run.is_over.load(Relaxed) {
            self.think();
            let command = self.choose();
            match self.dice.random_range(0..400) {
                0 => {
                    self.run.count("quits");
                    link.get_ref().write_all(b"quit\r\n")?;
                    return Ok(io::copy(&mut link, &mut io::sink()).map(drop)?);
                }
                1 => {
                    self.run.count("dropped links");
                    return Ok(link.get_ref().write_all(format!("{command}\r\nhalf a li").as_bytes())?);
                }
                _ => {
                    let began = Instant::now();
                    self.ask(&mut link, &command, life)?;
                    self.run.latencies.lock().unwrap().push(began.elapsed());
                }
            }
        }
        Ok(())
    }

    fn ask(&mut self, link: &mut BufReader<TcpStream>, command: &str, life: usize) -> Result<()> {
        link.get_ref().write_all(format!("{command}\r\nledger\r\n").as_bytes())?;
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            let read = link.read_until(b'\n', &mut bytes).and_then(|_| match bytes.last() {
                Some(b'\n') => Ok(()),
                _ => Err(io::ErrorKind::UnexpectedEof.into()),
            });
            read.map_err(|why| io::Error::other(format!("\"{command}\" got no answer: {why}")))?;
            let line = String::from_utf8_lossy(&bytes);
            if let Some((_, ledger)) = line.split_once("@ledger ") {
                return self.check(Ledger::parse(ledger).ok_or_else(|| format!("cannot read {line}"))?, life);
            }
            for (_, deed) in DEEDS.into_iter().filter(|(words, _)| line.contains(words)) {
                self.run.count(deed);
                self.is_at_start |= deed == "deaths";
            }
        }
    }

    /// A change may be saved and never told, but never told and not saved. So the counts only rise, and while
    /// nothing has moved into or out of a player, they carry the same.
    fn check(&mut self, new: Ledger, life: usize) -> Result<()> {
        let old = &self.told;
        if new.number <= old.number || new.moves < old.moves || new.edition < old.edition {
            return Err(
                format!("ledger {} came after {}, and goes back on it", new.number, old.number).into()
            );
        }
        if old.number > 0 && new.moves == old.moves && new.carried != old.carried {
            return Err(format!("was told of [{}], and now carries [{}]", old.carried, new.carried).into());
        }
        if life != self.told_by {
            self.run.count(match new.moves == old.moves {
                true => "returns after a kill to the same belongings",
                false => "returns after a kill to later ones",
            });
        }
        self.run.edition.fetch_max(new.edition, Relaxed);
        (self.told, self.told_by) = (new, life);
        Ok(())
    }

    fn choose(&mut self) -> String {
        let fitting = |&(_, command): &(u32, &str)| {
            let mut named =
                NAMES.into_iter().zip(&self.told.names).filter(|(slot, _)| command.contains(slot));
            named.try_fold(command.to_owned(), |command, (slot, name)| {
                (!name.is_empty()).then(|| command.replace(slot, name))
            })
        };
        let options: &[_] = match (std::mem::take(&mut self.is_at_start), self.told.is_fighting) {
            (true, _) => &[(1, "roam anywhere")],
            (_, true) => &IN_A_FIGHT,
            _ => &AT_PEACE,
        };
        let chosen =
            options.choose_weighted(&mut self.dice, |option| fitting(option).map_or(0, |_| option.0));
        chosen.ok().and_then(fitting).expect("some commands name nothing")
    }
}
