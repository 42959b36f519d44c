//! What a player has seen is on the disk. CRASH_ROUNDS sets how often the server is killed.

use std::io::{self, Write};
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::support::{Client, Folder, PATIENCE, Server, assert_has};

const TRADERS: usize = 4;
const COINS: usize = 12;

/// Each trade hands over a coin, melts it and mints another, and adds one to its count of trades.
const MARKET: &str = r#"
room "market" {}
item "coin" { trades = 0 }
on("login", function(player)
  while not player.paid and #player:contents() < 3 do
    state.minted = (state.minted or 0) + 1
    spawn("coin", player).number = state.minted
  end
  player.paid = true
end)
command "trade" {
  "trade <to:player>",
  perform = function(act)
    local old = act.actor:contents()[1]
    if not old then refuse "traded nothing" end
    local coin = spawn("coin", act.actor)
    coin.number, coin.trades, coin.padding = old.number, old.trades + 1, ("x"):rep(500)
    old:destroy()
    coin:move_to(act.to)
    act:tell(("coin %d %d %s"):format(coin.number, coin.trades, act.to.name))
    act:reply "traded"
  end,
}
command "audit" {
  "audit",
  perform = function(act)
    for _, coin in ipairs(instances "coin") do
      act:reply(("coin %d %d %s"):format(coin.number, coin.trades, coin.holder.name))
    end
    act:reply "audited"
  end,
}
"#;

/// A coin's number, how often it has been traded, and who has it.
type Coin = (usize, u64, String);

fn coin(line: &str) -> Option<Coin> {
    let mut words = line.strip_prefix("coin ")?.split_whitespace();
    Some((words.next()?.parse().ok()?, words.next()?.parse().ok()?, words.next()?.into()))
}

fn market() -> Folder {
    let folder = Folder::new(MARKET);
    folder.write("world/world.toml", "[server]\ncommands_per_second = 0");
    let server = folder.serve("");
    (0..TRADERS).for_each(|trader| drop(server.enter(&format!("create trader{trader} top-secret"))));
    folder
}

/// Trades until the server goes, and returns every trade that anyone was told of. `stop` is called after the first.
fn trade(server: Server, seed: u64, stop: impl FnOnce(Server)) -> Vec<Coin> {
    let clients: Vec<_> =
        (0..TRADERS).map(|trader| server.enter(&format!("login trader{trader} top-secret"))).collect();
    let (traded, first_trade) = std::sync::mpsc::sync_channel(1);
    let trader = |mut client: Client, mut rng: Pcg64Mcg| {
        let mut seen = Vec::new();
        let mut one = || -> io::Result<()> {
            client.stream.write_all(format!("trade trader{}\n", rng.random_range(0..TRADERS)).as_bytes())?;
            loop {
                match client.line()? {
                    line if line.starts_with("traded") => return Ok(()),
                    line => seen.extend(coin(&line).inspect(|_| _ = traded.try_send(()))),
                }
            }
        };
        (0..100_000).try_for_each(|_| one()).unwrap_err();
        seen
    };
    std::thread::scope(|scope| {
        let start =
            |(client, index)| scope.spawn(move || trader(client, Pcg64Mcg::seed_from_u64(seed * 10 + index)));
        let traders: Vec<_> = clients.into_iter().zip(0..).map(start).collect();
        first_trade.recv_timeout(PATIENCE).unwrap();
        stop(server);
        traders.into_iter().flat_map(|trader| trader.join().unwrap()).collect()
    })
}

fn audit(server: &Server, seen: &[Coin]) -> Vec<Coin> {
    let mut coins: Vec<_> =
        server.enter("login trader0 top-secret").ask("audit", "audited").lines().filter_map(coin).collect();
    coins.sort();
    assert!(coins.iter().map(|coin| coin.0).eq(1..=COINS), "lost or doubled: {coins:?}");
    for told in seen {
        let saved = &coins[told.0 - 1];
        assert!(saved.1 > told.1 || saved == told, "players saw {told:?}, but the save has {saved:?}");
    }
    coins
}

/// What is done to the files while clients trade. After each, the server has to write its save again.
const MISHAPS: [&str; 5] = [
    "rm -f world/serve.save*",
    "rm -rf old; cp -a world new; sleep 0.02; mv world old && mv new world",
    "rm world/serve.save-wal",
    "cp good.bak world/serve.save",
    "cp good.bak new.save && mv new.save world/serve.save",
];

#[test]
fn killing_the_server_loses_nothing_that_was_seen() {
    let rounds = std::env::var("CRASH_ROUNDS").map_or(12, |rounds| rounds.parse().unwrap());
    let (folder, mut rng) = (market(), Pcg64Mcg::seed_from_u64(1));
    let (mut server, mut trades) = (folder.serve(""), 0);
    for round in 0..rounds {
        let lifetime = Duration::from_micros(rng.random_range(0..150_000));
        let backed_up = audit(&server, &[]);
        folder.shell("rm -f good.bak world/*.bak*");
        assert!(folder.run("backup world good.bak", "").ok);
        let seen = trade(server, round, |doomed| {
            if round % 2 == 1 {
                folder.shell(MISHAPS[round as usize / 2 % MISHAPS.len()]);
                doomed.process.err.expect("The whole game is in ");
            }
            std::thread::sleep(lifetime);
        });
        assert!(!seen.is_empty());
        // Some die again while they recover.
        if round % 3 == 0 {
            let _doomed = folder.spawn("", "serve world --port 0");
            std::thread::sleep(lifetime / 10);
        }
        match round % 8 {
            2 => folder.shell("cp good.bak world/serve.save"),
            6 => assert!(folder.run("restore good.bak world", "").ok),
            _ => {}
        }
        server = folder.serve("");
        match round % 4 {
            2 => assert_eq!(audit(&server, &[]), backed_up),
            _ => assert_ne!(audit(&server, &seen), backed_up),
        }
        trades += seen.len();
    }
    println!("{rounds} kills, {trades} reports of trades checked");
}

#[test]
fn when_the_disk_is_full_the_server_stops_and_acknowledges_nothing_more() {
    let folder = market();
    let server = Server::of(folder.spawn("ulimit -f 1500", "serve world --port 0"));
    let seen = trade(server, 0, |server| {
        let ran = server.process.finish();
        assert_has(&ran.err, "could not be saved");
        assert_has(&ran.err, "serve.save");
        assert!(!ran.ok);
    });
    assert!(!seen.is_empty());
    audit(&folder.serve(""), &seen);
}
