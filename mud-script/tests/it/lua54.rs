//! What only Lua 5.4 has, or needs guarding against.

use crate::{Play, assert_has};

#[test]
fn the_language_is_exactly_lua_5_4() {
    let body = "local a <const> = 7 // 2 | 8 act.actor.half = 6 / 2 goto done ::done::
        print(_VERSION, a, act.actor.half, math.type(math.random(6)), math.maxinteger, table.find)";
    assert_eq!(Play::running("", body).send("run"), "Lua 5.4\t11\t3.0\tinteger\t9223372036854775807\tnil");
    assert_has(&crate::source("x = 1\nx += 1").load().unwrap_err().to_string(), "write x = x + 1");
}

#[test]
fn tables_are_walked_and_sorted_alike_in_every_run() {
    let body = "local mixed, keys = { 'a', 'b', [9] = 0, [-1] = 0, pear = 0, fig = 0, [true] = 0, [act.actor] = 0 }, {}
        for key in pairs(mixed) do keys[#keys + 1] = tostring(key) end
        for key in next, mixed do keys[#keys + 1] = tostring(key) end
        local ties = {}
        for i = 1, 500 do ties[i] = i end
        table.sort(ties, function(a, b) return a % 2 < b % 2 end)
        print(table.concat(keys, ' '), ties[1], ties[250], ties[251])";
    let order = "1 2 9 -1 fig pear true Alice";
    assert_eq!(Play::running("", body).send("run"), format!("{order} {order}\t2\t500\t1"));
}

#[test]
fn what_was_made_while_loading_still_works_once_it_is_sealed() {
    let top = "local Stack = {} Stack.__index = Stack
        function Stack.__add(a, b) return #a + #b end function Stack:top() return self[#self] end
        local old, words = setmetatable({ 1, 2 }, Stack), { 'x', 'y' }";
    let body = "local new = setmetatable({ 7 }, Stack) state.words = words
        print(old:top(), new:top(), old + new, getmetatable(old) == Stack, getmetatable(new) == Stack, rawlen(words),
              table.concat(words), next(words), #state.words, ('a'):upper())";
    assert_eq!(Play::running(top, body).send("run"), "2\t7\t3\ttrue\ttrue\t2\txy\t1\t2\tA");
}

#[test]
fn nothing_runs_outside_the_budget() {
    for (body, expected) in [
        ("setmetatable({}, { __gc = function() while true do end end })", "garbage collector"),
        (
            "pcall(function() local _ <close> = setmetatable({}, { __close = function() while true do end end }) error() end)",
            "endless loop",
        ),
        #[cfg(feature = "bots")]
        ("act.actor:give_bot 'while true do end'", "cannot run players' code"),
    ] {
        assert_has(&Play::running("", body).send("run"), expected);
    }
}
