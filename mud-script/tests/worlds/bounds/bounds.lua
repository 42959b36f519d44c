-- Reach, and modifiers.

use "combat" { hit_chance = function() return 100 end }
use "npc"
use "provisions"

room "temple" { start = true, exits = { north = "lair" } }
room "lair" { exits = { south = "temple" } }
npc "ogre" { at = "lair", damage = 100, max_hp = 999 }
item "flask" { at = "temple", draughts = 3, drinkable = 3, liquid = "elixir" }
item "cup" { at = "temple", draughts = 3, drinkable = 0 }
container "box" { at = "temple", open = false }
item "hat" { at = "temple", wearable = true }
item "plum" {}
item "pie" { at = "temple", edible = true, stock = { { "plum", count = 2 } } }
item "girdle" { at = "temple", wearable = true, modifiers = { capacity = 5, luck = 0.1, strength = 2, max_faith = 3 } }
effect "might" { modifiers = { strength = 4 } }
npc "golem" {
  at = "temple",
  states = { start = {}, angry = { set = { strength = 20 } } },
}
use "stats" { pools = { "hp", "mp", "faith" } }

local function trick(name, perform) command(name) { name, hooks = false, perform = perform } end

command "smash" { perform = function(act) act.item:destroy() end }
trick(
  "spite",
  function(act) act:reply("{text}", { text = select(2, act.actor:try("smash", { item = the "flask" })) }) end
)
trick("weaken", function(act) act.actor.capacity = 1 end)
trick("train", function(act) act.actor.strength = act.actor.strength + 1 end)
trick("figures", function(act)
  local parts = {}
  for _, name in ipairs { "capacity", "luck", "strength", "faith" } do
    table.insert(parts, name .. " " .. tostring(act.actor[name]))
  end
  act:reply(table.concat(parts, ", "))
end)
trick("rage", function(act)
  local golem, effects, npc = the "golem", use "effects", use "npc"
  effects.apply(golem, "might")
  npc.become(golem, "angry")
  act:reply("Angry: {golem.strength}", { golem = golem })
  npc.become(golem, "start")
  effects.clear(golem)
  act:reply("Calm: {golem.strength}", { golem = golem })
end)
-- As format 1 saves someone who wears the girdle, and has trained once.
trick("revert", function(act)
  local who = act.actor
  set_modifiers(who, {})
  who.strength, who.capacity, who.luck, who.max_faith = 13, 5, 0.1, 3
  who.tally = { strength = 12, capacity = 5, luck = 0.1, max_faith = 3 }
end)
trick("win", function(act)
  ending(act.actor, "Won")
  act.actor:must("take", { item = the "hat" })
end)
trick(
  "puppet",
  function(act) act:reply("{text}", { text = select(2, players()[1]:try("take", { item = the "hat" })) }) end
)
