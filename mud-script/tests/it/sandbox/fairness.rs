//! One careless script, or one long line, leaves room for the rest of the game.

use std::time::Duration;

use mud_core::internal::Hosting;
use mud_core::{Engine, Value};

use crate::{Play, assert_has, source};

const MILLISECOND: Duration = Duration::from_millis(1);

fn clocks(hogs: usize, start: &str) -> Play {
    Play::new(&format!(
        "room 'hall' {{}}
         item 'hog' {{
           tick = function(self) for _ = 1, 300 do self.busy = 1 end end,
           again = function(self) self:tick() self:once('1ms', 'again') end,
         }}
         item 'clock' {{ at = 'hall', beats = 0, tick = function(self) self.beats = self.beats + 1 end }}
         on('start', function()
           for _ = 1, {hogs} do local hog = spawn('hog', the 'hall') hog:{start} end
           the('clock'):every('200ms', 'tick')
         end)"
    ))
}

fn beats(play: &Play) -> i64 {
    let world = play.engine.world();
    world.get(world.the("clock").unwrap().unwrap(), "beats").as_int().unwrap()
}

/// Ten seconds on a host where each timer takes 5 ms. Returns the log.
fn run_slowly(play: &mut Play) -> String {
    let turn = |_| {
        play.engine.advance_while(MILLISECOND * 5, || false);
        play.read()
    };
    (0..2000).map(turn).collect()
}

#[test]
fn timers_that_cannot_keep_up_starve_no_others_and_are_named() {
    for (hogs, start, name) in [
        (1, "every('1ms', 'tick')", "\"tick\" of \"hog\"."),
        (500, "every('1ms', 'tick')", "\"tick\" of \"hog\"."),
        (500, "once('1ms', 'again')", "\"again\" of \"hog\"."),
    ] {
        let mut play = clocks(hogs, start);
        let log = run_slowly(&mut play);
        assert!(beats(&play) >= 49, "{hogs} of {start} left {} beats", beats(&play));
        assert_has(&log, &format!("The costliest: {name}"));
        assert_eq!(log.matches("Warning").count(), 1);

        play.engine = Engine::restore(play.engine.world().rules().clone(), play.engine.snapshot()).unwrap();
        assert_has(&run_slowly(&mut play), name);
        assert!(beats(&play) >= 99);
    }
}

#[test]
fn a_host_that_catches_up_gets_every_beat() {
    let mut play = clocks(1, "every('1ms', 'tick')");
    play.engine.advance_while(Duration::from_secs(2), || false);
    while play.engine.next_deadline() == Some(Duration::ZERO) {
        play.engine.advance(Duration::ZERO);
    }
    assert_eq!((beats(&play), &*play.read()), (10, ""));
}

#[test]
fn an_entitys_late_timers_keep_their_order() {
    let mut play = Play::new(
        "room 'hall' {}
         item 'gate' { at = 'hall', a = function() print 'a' end, m = function() print 'm' end, z = function() print 'z' end }
         on('start', function() local gate = the 'gate' gate:once(1, 'm') gate:once(2, 'z') gate:once(3, 'a') end)",
    );
    play.engine.advance_while(Duration::from_secs(10), || false);
    play.engine.advance(MILLISECOND);
    assert_eq!(play.read(), "m\nz\na");
}

const WARREN: &str = "
room 'hall' {}
item 'coin' { spin = function() end }
npc 'rabbit' {
  on = { spawn = function(self) self:every('1s', 'breed') end },
  breed = function() spawn('rabbit', the 'hall') end,
}
item 'diary' {
  at = 'hall', pages = {},
  write = function(self) self.pages[#self.pages + 1] = ('x'):rep(5000) end,
  hoard = function(self, text) self:once('1s', 'hoard', text .. ('x'):rep(5000)) end,
}
command 'breed' { 'breed', perform = function() spawn('rabbit', the 'hall') end }
command 'scribble' { 'scribble', perform = function() the('diary'):every('1s', 'write') end }
command 'hoard' { 'hoard', perform = function() the('diary'):hoard '' end }
command 'burn' { 'burn', perform = function(act) the('diary').pages = {} act:tell 'Burnt.' end }
command 'mint' { 'mint', perform = function(act)
  local coin = spawn('coin', act.actor)
  coin:once('1h', 'spin')
  coin.motto = 'in mud we trust'
  act:tell 'Minted.'
end }";

fn warren(limits: &str) -> mud_core::Rules {
    source(WARREN).with("world.toml", &format!("[limits]\n{limits}")).load().unwrap()
}

fn wait(play: &mut Play, seconds: usize) -> String {
    let second = |_| {
        play.engine.advance(Duration::from_secs(1));
        play.read() + "\n"
    };
    (0..seconds).map(second).collect()
}

#[test]
fn what_grows_without_end_is_named_then_stopped_and_play_goes_on() {
    for (setting, limit, command, name) in [
        ("entities", 200, "breed", "\"rabbit\""),
        ("timers", 200, "breed", "\"breed\" of \"rabbit\""),
        ("data", 100_000, "scribble", "\"pages\" of \"diary\""),
        ("data", 100_000, "hoard", "\"hoard\" of \"diary\""),
    ] {
        let mut play = Play::start(Engine::new(warren(&format!("{setting} = {limit}")), 0).unwrap());
        play.send(command);
        let log = wait(&mut play, 40);
        let (before, after) = log.split_once("the game has reached its limit").unwrap();
        assert_has(before.lines().find(|line| line.starts_with("Warning")).unwrap(), name);
        assert_has(after, &format!("no room for more of {name}; remove some, or raise `{setting}`"));
        assert!(play.engine.world().entities().len() < 205);
        assert!(play.engine.snapshot().to_bytes().unwrap().len() < 110_000);
        assert_eq!(play.send("mint"), "Minted.");

        // The save is now far over a lower limit.
        let lower = warren(&format!("{setting} = {}", limit / 4));
        play.engine = Engine::restore(lower, play.engine.snapshot()).unwrap();
        play.read();
        assert_eq!(play.send("mint"), "Minted.");
        for number in 0..30 {
            play.engine.connect(&format!("Guest{number}")).unwrap();
        }
    }
}

#[test]
fn the_reserve_past_a_limit_has_an_end() {
    let mut play = Play::start(Engine::new(warren("entities = 200"), 0).unwrap());
    play.send("breed");
    wait(&mut play, 20);
    assert_eq!((0..40).filter(|_| play.send("mint") == "Minted.").count(), 20);
}

#[test]
fn data_that_is_removed_or_undone_no_longer_counts() {
    let mut play = Play::start(Engine::new(warren("data = 100000"), 0).unwrap());
    let diary = play.engine.world().the("diary").unwrap().unwrap();
    for _ in 0..3 {
        let written = (0..100).filter(|_| play.engine.call(diary, "write", &[]).is_ok()).count();
        assert_eq!(written, 19);
        assert_has(&play.send("burn"), "Burnt.");
    }
    assert_eq!(play.engine.world().get(diary, "pages").at(&[1.into()]), &Value::Nil);
}

#[test]
fn a_line_reads_the_same_a_command_at_a_time_even_across_a_reload() {
    let world = "room 'hall' { start = true, exits = { east = 'yard' } } room 'yard' { exits = { west = 'hall' } }
                 item 'ruby' { name = 'red gem', at = 'hall' } item 'opal' { name = 'blue gem', at = 'hall' }";
    let (mut whole, mut parted) = (Play::new(world), Play::new(world));
    let many = ["t"; 30].join(";");
    let lines = [
        ("alias t say one", 1),
        ("t;t;e;w", 4),
        ("take gem;i", 1),
        ("red", 2),
        ("i;north;i", 2),
        (&many, 30),
        (&[&*many, &many].join(";"), 51),
    ];
    for (line, steps) in lines {
        parted.engine.begin_input(parted.alice, line).unwrap();
        let mut texts = vec![parted.read()];
        while parted.engine.has_more_input(parted.alice) {
            parted.engine.reload(parted.engine.world().rules().clone()).unwrap();
            parted.engine.continue_input(parted.alice);
            texts.push(parted.read());
        }
        assert_eq!((texts.join("\n"), texts.len()), (whole.send(line), steps), "{line}");
    }
}
