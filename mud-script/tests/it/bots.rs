//! Players' bots, run here and now.

use std::collections::BTreeMap;

use mud_core::bots::{Job, Verdict};
use mud_core::{Engine, Output, Value};

use crate::{Play, assert_has};

const KENNEL: &str = r#"
room "kennel" {
  adopt = function(self, source) self:give_bot(source) end,
  poke = function(self, input) self:ask_bot("next_move", input, "answered") end,
  answered = function(self, answer, trouble, printed)
    if printed then self:tell(printed) end
    self:tell(trouble and string.format("%s, line %s: %s", trouble.cause, trouble.line, trouble.message) or tostring(answer))
  end,
}
"#;

impl Play {
    fn kennel(limits: &str) -> Self {
        let source = crate::source(KENNEL).with("world.toml", &format!("[bots]\n{limits}"));
        Self::start(Engine::new(source.load().unwrap(), 0).unwrap())
    }

    fn adopt(&mut self, source: &str) -> &mut Self {
        self.engine.transact(|game| game.call(game.start(), "adopt", &[source.into()])).unwrap();
        self
    }

    fn job(&mut self, input: Value) -> Job {
        self.engine.transact(|game| game.call(game.start(), "poke", &[input])).unwrap();
        let job = |output| if let Output::Job(job) = output { Some(job.clone()) } else { None };
        self.engine.output().find_map(job).unwrap()
    }

    fn judged(&mut self, verdict: &Verdict) -> String {
        self.engine.judge(verdict);
        self.read()
    }

    fn poke(&mut self) -> String {
        let verdict = self.job(Value::Nil).run();
        self.judged(&verdict)
    }
}

#[test]
fn every_runaway_is_stopped_by_a_limit_and_the_next_bot_is_none_the_worse() {
    let runaways: BTreeMap<String, BTreeMap<String, String>> =
        toml::from_str(include_str!("../runaways.toml")).unwrap();
    let mut play = Play::kennel("milliseconds = 300");
    for (causes, (name, body)) in
        runaways.iter().flat_map(|(causes, all)| all.iter().map(move |one| (causes, one)))
    {
        let parts = body.split("<<").flat_map(|part| part.split(">>")).enumerate();
        let body: String =
            parts.map(|(index, part)| part.repeat(if index % 2 == 1 { 3000 } else { 1 })).collect();
        let told = play.adopt(&format!("function next_move() {body} end")).poke();
        let cause = told.lines().last().unwrap().split(',').next().unwrap();
        // On a slow machine, time can run out first.
        assert!(causes.split('|').any(|known| known == cause) || cause == "time", "{name}: {told:.300}");
    }
    play.engine.reload(crate::source(KENNEL).load().unwrap()).unwrap();
    assert_eq!(play.adopt("function next_move() return 3 end").poke(), "3");
}

#[test]
fn each_limit_is_named_with_the_line_at_which_it_was_passed() {
    let spin = "function next_move()\n  pcall(function()\n    while true do end\n  end)\nend";
    let patient = "milliseconds = 600000\n";
    assert_eq!(
        Play::kennel(&format!("{patient}steps = 1000")).adopt(spin).poke(),
        "steps, line 3: it needed more than 1000 steps"
    );
    assert_has(
        &Play::kennel("milliseconds = 50\nsteps = 1000000000000").adopt(spin).poke(),
        "it ran for more than 50 ms",
    );
    let mut play = Play::kennel(patient);
    for (source, told) in [
        ("\n\nfunction next_move( end", "error, line 3: Expected identifier"),
        (
            "function next_move()\n  return ('a'):find({})\nend",
            "error, line 2: invalid argument #2 to 'find'",
        ),
        ("function next_move()\n  error {}\nend", "error, line 2"),
        ("local function next_move() end", "it defines no global function next_move"),
        (
            "function next_move()\n  pcall(string.rep, 'a', 1e9)\nend",
            "memory, line 2: it used more than 16777216 bytes",
        ),
        ("function next_move() print(('a'):rep(5000)) end", "size, line 1: it printed more than 4096 bytes"),
        (
            "function next_move() memory.a = ('a'):rep(2e4) end",
            "size, line nil: `memory` holds more than 16384 bytes",
        ),
        (
            "function next_move() return '\\255' end",
            "its answer must be plain data, and holds text that is not UTF-8",
        ),
        ("function next_move() memory.a = memory end", "holds itself, or tables more than 16 deep"),
        (
            "function next_move() return { [{}] = 1 } end",
            "holds a key that is not text, a whole number or a boolean",
        ),
        (
            "function next_move() return { { print } } end",
            "its answer must be plain data, and holds a function",
        ),
        ("\u{1b}Lua\u{6}\u{3}\u{0}", "error, line 1"),
    ] {
        assert_has(&play.adopt(source).poke(), told);
    }
}

#[test]
fn a_bot_has_only_the_pure_library_and_cannot_change_it() {
    let mut play = Play::kennel("milliseconds = 600000");
    let absent = "_G os io debug require load loadstring getfenv setfenv collectgarbage gcinfo newproxy buffer state the now";
    for name in absent.split(' ') {
        assert_eq!(
            play.adopt(&format!("function next_move() return type({name}) end")).poke(),
            "nil",
            "{name}"
        );
    }
    for change in
        ["string.x = 1", "getmetatable('').__index = {}", "rawset(math, 'x', 1)", "setmetatable(table, {})"]
    {
        assert_has(&play.adopt(&format!("function next_move() {change} end")).poke(), "readonly");
    }
    let room = play.engine.world().start();
    let handed =
        play.engine.transact(|game| game.call(room, "poke", &[mud_core::Table::list([room]).into()]));
    assert_has(&handed.unwrap_err().to_string(), "a bot is handed only");
}

#[test]
fn only_memory_outlives_a_move_and_it_outlives_a_restart_exactly() {
    let mut play = Play::kennel("milliseconds = 600000");
    play.adopt(
        "local calls = 0
         function next_move()
           calls, total = calls + 1, (total or 0) + 1
           memory.moves = (memory.moves or 0) + 1
           assert(memory.moves == 1 or memory.odd[0] == '{\\1\\0\\n}' and memory.odd[true] == 0.1)
           memory.odd = { [0] = '{\\1\\0\\n}', [true] = 0.1 }
           return calls .. total .. memory.moves .. '{#alert}\\27'
         end",
    );
    assert_eq!([play.poke(), play.poke()], ["111{#alert}", "112{#alert}"]);
    play.engine = Engine::restore(crate::source(KENNEL).load().unwrap(), play.engine.snapshot()).unwrap();
    assert_eq!(play.poke(), "113{#alert}");
}

#[test]
fn a_bot_is_handed_text_as_players_would_read_it() {
    let mut play = Play::kennel("milliseconds = 600000");
    play.adopt("function next_move(input) return input.a[1] == 'bc' end");
    let input = mud_core::Table::from_iter([("a\u{7}", mud_core::Table::list(["b\u{7}c"]))]);
    let verdict = play.job(input.into()).run();
    assert_eq!(play.judged(&verdict), "true");
}

#[test]
fn a_job_is_answered_once_through_a_reload_a_restart_or_a_newer_job() {
    let mut play = Play::kennel("milliseconds = 600000");
    play.adopt("function next_move(input) return input end");
    let (stale, fresh) = (play.job(1.into()).run(), play.job(2.into()).run());
    play.engine.reload(crate::source(KENNEL).load().unwrap()).unwrap();
    assert_eq!([play.judged(&stale), play.judged(&fresh), play.judged(&fresh)], ["", "2", ""]);

    let lost = play.job(3.into()).run();
    play.engine = Engine::restore(crate::source(KENNEL).load().unwrap(), play.engine.snapshot()).unwrap();
    assert_has(&play.read(), "interrupted");
    assert_eq!(play.judged(&lost), "");
}
