//! A script that fails, runs away or keeps state of its own changes nothing, and the game goes on.

mod fairness;

use crate::{Play, assert_has};

const SORRY: &str = "Sorry, something went wrong";

#[track_caller]
fn assert_fault(top: &str, body: &str, expected: &str) {
    let mut play = Play::running(top, &format!("act.actor.name = 'Changed' {body}"));
    let reply = play.send("run");
    assert_has(&reply, expected);
    assert_has(&reply, SORRY);
    assert_eq!(play.engine.world().name(play.alice), "Alice");
    assert_has(&play.send("look"), "Exits");
}

#[test]
fn a_command_that_fails_leaves_no_trace() {
    let mut play = Play::running(
        "item 'gem' { at = 'hall', facets = { top = 1 }, glow = function(self) self.room:tell 'Glow.' end } item 'dust' {}",
        "local gem = the 'gem'
         gem:move_to(act.actor)
         spawn('dust', act.actor)
         gem.facets.top = 2
         gem:once(1, 'glow')
         gem:ask(act.actor, { yes = 'glow' })
         act.actor:say 'Behold!'
         error 'fizzle'",
    );
    let records =
        |play: &Play| format!("{:?}", play.engine.snapshot()).split_once("records").unwrap().1.to_owned();
    // What was typed last is remembered for `again`, whatever came of it.
    play.send("run");
    let before = records(&play);
    assert_eq!(
        play.send("run"),
        "test.lua:9: fizzle\nSorry, something went wrong there, so nothing has changed."
    );
    assert_eq!((records(&play), play.engine.next_deadline()), (before, None));
}

#[test]
fn runaway_scripts_are_stopped() {
    let endless = "endless loop";
    for (body, expected) in [
        ("while true do end", endless),
        ("while true do pcall(function() while true do end end) end", endless),
        ("xpcall(function() while true do end end, function() while true do end end)", endless),
        #[cfg(feature = "luau")]
        ("('a'):rep(40):find(('a*'):rep(40) .. 'b')", endless),
        ("('a'):rep(4e6):find(('a'):rep(2e6) .. 'b', 1, true)", endless),
        ("table.move({}, 1, 2e9, 2)", endless),
        ("local t = {} for _ = 1, 20 do t = { t, t, t, t } end state.t = t", endless),
        ("local s = 'x' while true do s = s .. s end", "more memory"),
        ("pcall(function() local s = 'x' while true do s = s .. s end end)", "more memory"),
        (
            "local function f() return f() + 1 end f()",
            if cfg!(feature = "luau") { "stack overflow" } else { "more memory" },
        ),
        ("local function f() ('x'):gsub('.', f) end f()", "stack overflow"),
        ("local function f() pcall(f) end f()", "64 deep"),
        ("act.actor:must 'run'", "64 deep"),
        ("while true do spawn('item', act.actor) end", "spawned more than"),
        ("while true do act:tell(('x'):rep(5000)) end", "bytes of text"),
        ("act:tell(('{x}'):rep(2e4), { x = ('a'):rep(5e5) })", "bytes of text"),
        ("local s = ('x'):rep(1e5) for i = 1, 1e3 do state[i] = s end", "stored more than"),
    ] {
        assert_fault("", &format!("; {body}"), expected);
    }
}

#[test]
fn a_loop_of_slow_steps_is_stopped_by_the_watchdog() {
    let mut play = Play::running("", "local s = ('a'):rep(4e6) while true do local _ = s:upper() end");
    play.engine.set_watchdog(play.engine.world().rules().watchdog());
    assert_has(&play.send("run"), "ran for too long");
}

#[test]
fn there_is_no_way_out() {
    let names = "io, os, debug, package, load, loadstring, dofile, loadfile, getfenv, setfenv, coroutine, newproxy, collectgarbage";
    let reply = Play::running("", &format!("print({names})")).send("run");
    assert_eq!(reply, ["nil"; 13].join("\t"));
    assert_fault("", "require '/etc/passwd'", "outside the world");
    assert_fault("", "getmetatable('').__index = {}", "cannot change in play");
    assert_fault("", "room 'late' {}", "only be done while the world loads");
}

#[test]
fn state_kept_in_lua_is_an_error_that_names_the_line_and_the_fix() {
    for (top, body) in [
        ("local count = 0", "count = count + 1"),
        #[cfg(feature = "luau")]
        ("local count = 0", "count += 1"),
        ("local count = 0", "local other; other, count = 1, 2"),
        ("local count", "function count() end"),
        ("local seen = {}", "seen[1] = true"),
        ("local seen = { deep = {} }", "table.insert(seen.deep, 1)"),
        ("local seen = setmetatable({}, { __index = {} })", "getmetatable(seen).__index.x = 1"),
        ("local seen = {}", "rawset(seen, 1, 1)"),
        ("seen = {}", "seen.x = 1"),
        ("", "count = 1"),
        ("local words = ('a b'):gmatch '%a'", "words()"),
    ] {
        assert_fault(top, body, "test.lua:2: ");
        assert_fault(top, body, "keep it in `state");
    }
    let counter = "local function counter(n) return function() n = n + 1 return n end end local from_loading = counter(0)";
    assert_fault(counter, "from_loading()", "test.lua:1: `n` was made while the world loaded");

    // Neither loading nor a command's own locals are held back.
    let mut play =
        Play::running(&format!("{counter} from_loading()"), "local own = counter(5) own() print(own())");
    assert_eq!(play.send("run"), "7");
}

#[test]
fn slips_in_play_are_explained() {
    for (body, expected) in [
        ("refuze 'no'", "did you mean \"refuse\"?"),
        ("the 'hal'", "did you mean \"hall\"?"),
        ("the 'item'", "is a template"),
        ("spawn('hall')", "exists once"),
        ("act:tell '{Actr} waves.'", "did you mean \"actor\"?"),
        ("act.tell 'hello'", "with a colon"),
        ("act.actor.tell 'hello'", "with a colon"),
        ("act.actor.room = nil", "use move_to"),
        ("act.actor.trick = print", "function cannot be stored"),
        ("act.actor:once(1, print)", "name of a method"),
        ("act.actor.t = setmetatable({}, {})", "metatable cannot be stored"),
        ("state.t = {} state.t.t = state.t", "cannot hold itself"),
        ("act.actor:destroy()", "neither a player"),
        ("local x = spawn('item', act.actor) x:destroy() x.size = 1", "has been destroyed"),
        ("act:default()", "inside an `instead` hook"),
    ] {
        assert_fault("", body, expected);
    }
}

#[test]
fn the_library_behaves_as_in_lua_5_4_and_repeats_from_run_to_run() {
    let mut play = Play::running(
        "",
        "print(('%s %s'):format(true, nil), ('a'):rep(3, '-'), math.type(1), math.tointeger(2.5), tostring({}))
         local order, names = {}, {}
         for i = 1, 20 do order[spawn('item', act.actor)] = i end
         for _, i in pairs(order) do names[#names + 1] = i end
         print(table.concat(names, ' '))",
    );
    let mut again = Play::start(mud_core::Engine::new(play.engine.world().rules().clone(), 0).unwrap());
    let reply = play.send("run");
    assert_has(&reply, "true nil\ta-a-a\tinteger\tnil\ttable\n");
    assert_eq!(std::thread::spawn(move || again.send("run")).join().unwrap(), reply);
}

#[test]
fn no_line_upsets_the_parser_or_reaches_the_terminal() {
    let mut play = Play::running("", "");
    assert_eq!(play.send("say \x1b[2J\u{9b}\x01x\x02\u{202e}"), "You say, \"[2Jx\"");
    assert_has(&play.send(&"x".repeat(4097)), "the limit is 4096 bytes");
    assert_has(&play.send(&format!("put {}", "a in ".repeat(800))), "too many possible meanings");
}
