-- N of each sort of declaration, to load and to check. The benchmark sets the size.
local N = 1

use "combat"
use "craft"
use "dialogue"
use "shop"
local quest = use "quest"

local parts = { start = { say = "Well?", next = "part1" } }
for i = 1, N do
  local following = i % N + 1
  room("room" .. i) { start = i == 1, exits = { down = "cave" .. i .. "@1,0" } }
  grid("cave" .. i) { map = { "..", ".." } }
  door("door" .. i) {
    between = { ["room" .. i] = "east", ["room" .. following] = "west" },
    locked = true,
    key = "key" .. i,
  }
  item("key" .. i) { at = "room" .. i, before = { ["*"] = function() end } }
  item("ware" .. i) { price = i }
  npc("keeper" .. i) {
    at = "room" .. i,
    shop = { sells = { "ware" .. i } },
    topics = { work = function(_, act) quest.start(act.actor, "errand" .. i) end },
  }
  command("pull" .. i) { "pull lever", at = "room" .. i, perform = function() end }
  social("wink" .. i) { alone = "{Actor} {wink|winks}." }
  help { ["topic" .. i] = "All about it." }
  quest("errand" .. i) { requires = { "errand" .. following }, steps = { { "Go.", visit = "room" .. i } } }
  recipe("ware" .. i) { makes = "ware" .. i, needs = { ["ware" .. following] = 1 } }
  effect("charm" .. i) { modifiers = { strength = 1 } }
  skill("spell" .. i) { effect = "charm" .. i }
  parts["part" .. i] = { say = "And?", choices = { { "Go on.", to = "part" .. following } } }
end
npc "bore" { at = "room1", dialogue = parts }
