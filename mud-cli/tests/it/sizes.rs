//! The limits in `docs/limits.md`, from just below and from far above, under a cap on memory and time.

use std::fs::File;

use crate::support::{Folder, Ran, Server, assert_has};

const CAPS: &str = "ulimit -v 4000000; ulimit -t 60";
/// Smaller than the defaults, or a build without optimisation could run out of time first.
const BUDGET: &str =
    "[limits]\nsteps = 100000\nspawns = 1000\noutput = 100000\nstored = 500000\nmemory = 8000000";
const HALL: &str = r#"
room "hall" { start = true }
container "bag" {}
function run(body) command "run" { "run", perform = function(act) body(act.actor) end } end
"#;

fn capped(folder: &Folder, args: &str, input: &str) -> Ran {
    folder.write("input", input);
    folder.spawn(CAPS, &format!("{args} <input")).finish()
}

/// The Lua has `N` for the size. It may declare `run`, which is typed once before `typed`.
#[track_caller]
fn assert_limit(lua: &str, typed: fn(u64) -> String, [most, far]: [u64; 2], refusal: &str) {
    let play = |size: u64| {
        let folder = Folder::new(&format!("{HALL}local N = {size} {lua}"));
        folder.write("world/world.toml", BUDGET);
        let ran = capped(&folder, "play world", &format!("run\n{}say done\n", typed(size)));
        ran.out + &ran.err
    };
    let below = play(most);
    assert!(below.contains("You say, \"done\"") && !below.contains("Sorry"), "{lua}: {below:.500}");
    assert!(!below.contains(refusal), "{lua} is refused at {most}");
    assert_has(&play(far), refusal);
}

#[test]
fn what_a_world_may_declare_and_do() {
    let huge = 1_000_000_000;
    for (lua, sizes, refusal) in [
        ("run(function() for _ = 1, N do end end)", [10_000, huge], "more than 100000 steps"),
        ("run(function(me) for _ = 1, N do spawn('item', me) end end)", [1000, huge], "than 1000 things"),
        ("run(function(me) me:tell(('x'):rep(N)) end)", [99_000, 1_000_000], "100000 bytes of text"),
        (
            "run(function(me) local x = ('x'):rep(1e4) for n = 1, N do me['x' .. n] = x end end)",
            [49, huge],
            "more than 500000 bytes",
        ),
        (
            "run(function() local s, t = ('x'):rep(1e5), {} for n = 1, N do t[n] = s .. n end end)",
            [75, huge],
            "more memory",
        ),
        (
            "local function f(n) if n > 0 then pcall(f, n - 1) end end run(function() f(N) end)",
            [62, huge],
            "64 deep",
        ),
        ("run(function(me) local t = {} for _ = 2, N do t = { t } end me.t = t end)", [24, 5000], "24 deep"),
        ("extend 'hall' { stock = { { 'bag', count = N } } }", [10_000, huge], "up to 10000"),
        (
            "item 'i1' {} for n = 2, N do item('i' .. n) { parent = 'i' .. n - 1 } end",
            [64, 5000],
            "64 ancestors",
        ),
        ("command 'c' { 'c' .. (' [w]'):rep(N), perform = print }", [6, 1000], "6 optional parts"),
        ("command 'c' { 'c' .. (' w'):rep(N - 1), perform = print }", [32, 100_000], "32 words and slots"),
        ("use 'stats' npc 'a' { at = 'hall', hit_dice = N .. 'd6' }", [1000, huge], "up to 1000 dice"),
        ("use 'money' npc 'a' { money = N }", [1_000_000_000_000, 1 << 52], "must be a whole number"),
        ("grid 'g' { width = N, height = 1, map = function() return 1 end }", [4096, huge], "4096 columns"),
        ("grid 'g' { map = '.', legend = { ['.'] = { cost = N } } }", [1000, huge], "from 1 to 1000"),
        (
            "local legend = {} for tile = 1, N do legend[tile] = {} end grid 'g' { map = { { 1 } }, legend = legend }",
            [9990, 30_000],
            "may have 10000 tiles",
        ),
    ] {
        assert_limit(lua, |_| String::new(), sizes, refusal);
    }
}

#[test]
fn the_start_has_a_hundred_commands_worth() {
    for (count, reply) in [(1000, "Exits: "), (1001, "spawned more than 1000 things at once")] {
        let lua =
            format!("{HALL}on('start', function() for _ = 1, {count} do spawn('bag', the 'hall') end end)");
        let folder = Folder::new(&lua);
        folder.write("world/world.toml", "[limits]\nspawns = 10");
        let ran = capped(&folder, "play world", "");
        assert_has(&(ran.out + &ran.err), reply);
    }
}

#[test]
fn what_a_player_may_type() {
    fn each(count: u64, line: impl Fn(u64) -> String) -> String {
        (1..=count).map(|number| line(number) + "\n").collect()
    }
    assert_limit(
        "",
        |size| format!("say {}\n", "x".repeat(size as usize - 4)),
        [4096, 10_000_000],
        "4096 bytes",
    );
    assert_limit("", |count| "i;".repeat(count as usize) + "\n", [50, 2000], "up to 50 commands");
    assert_limit(
        "",
        |count| each(count, |number| format!("alias a{number} look")),
        [100, 1000],
        "100 aliases",
    );
    assert_limit(
        "run(function(me) for n = 1, N do spawn('bag', me).name = 'bag' .. n end end)",
        |count| each(count - 1, |number| format!("put bag{number} in bag{}", number + 1)),
        [31, 200],
        "too many things inside one another",
    );
    assert_limit(
        "use 'bots'",
        |size| format!("bot write mine\n{}.\n", each(size / 4, |_| "---".into())),
        [65_536, 1_000_000],
        "more than 65536 bytes",
    );
    assert_limit(
        "use('bots').examples.idle = ''",
        |count| each(count, |number| format!("bot copy idle b{number}")),
        [10, 100],
        "may keep 10 bots",
    );
}

#[test]
fn a_huge_file_is_refused_unread() {
    for (file, args, refusal) in [
        ("world/more.lua", "check world", "may hold 64 MiB"),
        ("world/map.csv", "play world", "may hold 64 MiB"),
        ("world/tests/walk.txt", "test world", "may hold 64 MiB"),
        ("game.jsonl", "replay world game.jsonl", "is not a mud recording"),
        ("game.save", "play world --save game.save", "is not a mud save"),
        ("password", "account world --name Ann <password #", "a password may hold 1024 bytes"),
        #[cfg(all(feature = "bots", feature = "luau"))]
        ("bot.lua", "duel bot.lua bot.lua", "may hold 64 MiB"),
        #[cfg(feature = "import")]
        ("town.are", "import town.are town", "may hold 64 MiB"),
        #[cfg(feature = "tls")]
        ("world/tls.pem", "serve world --port 0", "may hold 1048576 bytes"),
    ] {
        let folder = Folder::new(HALL);
        std::fs::create_dir(folder.path("world/tests")).unwrap();
        folder.write("world/world.toml", "[server.tls]\ncertificate = 'tls.pem'\nkey = 'tls.pem'");
        // It is all a hole, and takes no room on the disk.
        File::create(folder.path(file)).unwrap().set_len(8 << 30).unwrap();
        let ran = capped(&folder, args, "");
        assert_has(&(ran.out + &ran.err), refusal);
    }
}

#[test]
fn mailboxes_boards_and_lists_of_the_ignored_fill_up() {
    let folder = Folder::new(HALL);
    folder.write("world/world.toml", "[server]\ncommands_per_second = 0\nconnections_per_address = 0");
    let server = Server::of(folder.spawn(CAPS, "serve world --port 0 --guests --no-save"));
    let (mut ann, mut replies) = (server.enter("login Ann"), String::new());
    let mut guests = Vec::new();
    for number in 0..220 {
        let mut guest = server.enter(&format!("login G{number}x"));
        replies += &guest.ask("mail ann Hello\r\nboard post Hello\r\ninventory", "carrying");
        guests.push(guest);
    }
    for number in 0..220 {
        replies += &ann.ask(&format!("ignore G{number}x\r\ninventory"), "carrying");
    }
    // The guests all come from one address, and so have one author's share between them.
    for (refusal, most) in
        [("can take no more letters", 20), ("no room for another", 20), ("cannot ignore any more", 200)]
    {
        assert_eq!(replies.matches(refusal).count(), 220 - most, "{refusal}");
    }
}
