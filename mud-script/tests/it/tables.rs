//! Tables that are stored in the world behave like plain ones.

use mud_core::{Engine, Rules};
use mud_script::Loader;
use serde::{Deserialize, Serialize};

use crate::{Play, assert_has, source};

const SHOW: &str = "
local function show(value)
  if type(value) ~= 'table' then return tostring(value) end
  local parts = {}
  for key, entry in pairs(value) do parts[#parts + 1] = key .. '=' .. show(entry) end
  table.sort(parts)
  return '{' .. table.concat(parts, ',') .. '}'
end";

#[test]
fn each_idiom_gives_what_it_gives_on_a_plain_table() {
    let start =
        "{ list = { { n = 1 }, { n = 2 }, { n = 3 } }, words = { 'c', 'a', 'b' }, wounds = { head = 1 } }";
    for idiom in [
        "t.wounds.head = 3 t.wounds.arm = 1 t.wounds.head = nil",
        "local first = table.remove(t.list, 1) first.n = first.n * 10 t.first = first",
        "local last = t.list[3] table.remove(t.list, 1) last.n = 30",
        "local first = t.list[1] table.insert(t.list, 1, { n = 0 }) first.n = 10 table.insert(t.list, { n = #t.list })",
        "local first = t.list[1] table.sort(t.list, function(a, b) return a.n > b.n end) first.seen = true",
        "local a, b = t.list[1], t.list[2] t.list[1], t.list[2] = b, a a.n, b.n = 'a', 'b'",
        "table.sort(t.words) t.joined = table.concat(t.words, '-') .. select('#', table.unpack(t.words))",
        "local job = { steps = {} } local steps = job.steps t.job = job job.done = true steps[1] = 'x'",
        "local old = t.wounds t.wounds = { leg = 2 } old.head = 9 t.was = old.head",
        "t.same = t.wounds t.same.arm = 5 t.equal = t.same == t.wounds",
        "for key in pairs(t.wounds) do t.wounds[key] = nil end t.empty = next(t.wounds) == nil",
        "for index, entry in ipairs(t.list) do entry.n = index * 2 end for _, word in pairs(t.words) do t[word] = true end",
        #[cfg(feature = "luau")]
        "t.words[#t.words] = nil t.words[#t.words + 1] = 'z' t.found = table.find(t.words, 'z')",
        #[cfg(feature = "luau")]
        "table.clear(t.list) table.move(t.words, 1, 3, 2) t.copy = table.clone(t.wounds) t.copy.x = 1",
    ] {
        let top = format!(
            "{SHOW} extend 'player' {{ t = {start} }} command 'show' {{ 'show', perform = function(act) print(show(act.actor.t)) end }}"
        );
        let expected = Play::running(&top, &format!("local t = {start} {idiom} print(show(t))")).send("run");
        assert!(expected.starts_with('{'), "{expected}");
        // Once as the definition's default, and once as the entity's own.
        for own in ["", &format!("act.actor.t = {start}")] {
            let mut play =
                Play::running(&top, &format!("{own} local t = act.actor.t {idiom} print(show(t))"));
            assert_eq!(play.send("run"), expected, "{idiom}");
            play.engine.reload(play.engine.world().rules().clone()).unwrap();
            assert_eq!(play.send("show"), expected, "{idiom}");
        }
    }
}

#[test]
fn a_table_is_back_in_its_place_after_a_rollback() {
    let body = "state.list = { { n = 1 }, { n = 2 } }
        local first, second = state.list[1], state.list[2]
        pcall(function() table.remove(state.list, 1) error() end)
        first.n, second.n = 'a', 'b'
        print(show(state.list))";
    assert_eq!(Play::running(SHOW, body).send("run"), "{1={n=a},2={n=b}}");
}

#[test]
fn a_default_table_is_not_shared_and_a_destroyed_entity_reads_as_nil() {
    let body = "local a, b = spawn('sword', act.actor), spawn('sword', act.actor)
        a.marks.owner = b
        state.list, state.one, state.by = { a, b }, b, { [b] = 1 }
        print(b.marks.owner, a.marks.owner == b, state.by[b])
        b:destroy()
        print(a.marks.owner, state.one, #state.list, state.list[2].exists)";
    let reply = Play::running("item 'sword' { marks = {} }", body).send("run");
    assert_eq!(reply, "nil\ttrue\t1\nnil\tnil\t2\tfalse");
}

#[test]
fn lua_reaches_a_hosts_component_and_method() {
    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    struct Tank {
        fuel: u32,
        log: Vec<String>,
    }
    let lua = "room 'hall' {} item 'cart' { at = 'hall', tank = { fuel = 3, log = {} } }
        command 'burn' { 'burn <n:number>', perform = function(act)
          local tank = the('cart').tank
          table.insert(tank.log, 'burnt')
          tank.fuel = tank.fuel - act.n
          the('cart'):honk(tank.fuel)
        end }";
    let honk = mud_core::Definition::extend("cart")
        .method("honk", |game, _, args| Ok(game.log(&format!("honk {}", args[0]))?));
    let rules =
        Loader::default().load(&source(lua), Rules::builder().register::<Tank>("tank").define(honk)).unwrap();
    let mut play = Play::start(Engine::new(rules, 0).unwrap());
    assert_eq!(play.send("burn 2"), "honk 1");
    assert_has(&play.send("burn 2"), "does not fit the component \"tank\"");
    let tanks: Vec<_> = play.engine.world().query::<Tank>().map(|(_, tank)| tank).collect();
    assert_eq!(tanks, [&Tank { fuel: 1, log: vec!["burnt".into()] }]);
}
