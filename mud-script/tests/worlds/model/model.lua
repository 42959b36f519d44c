extend "player" { capacity = 6, max_weight = 20, hp = 7, max_score = 5 }
styles { fire = "bold #ff8800" }

room "camp" {
  start = true,
  desc = "{#art}/\\_/\\ {/}{#alt}Two tents. {/}A {#fire}fire{/} burns.",
  details = {
    ["sky|grey clouds"] = "Low and fast.",
    fire = function(_, viewer) return "It warms " .. viewer .. "." end,
  },
  exits = {
    down = { to = "cave", message = "You slide down." },
    west = { to = "den", hidden = true },
    east = { message = "The cliff is too steep." },
    up = { to = "den", allow = "builder" },
    south = { to = "den", allow = function(_, act) return act.actor:holds "sword" end },
  },
}
room "cave" { dark = true, exits = { up = "camp" } }
room "den" {}
room "vault" {}
door "slab" { hidden = true, between = { camp = "north", vault = "south" } }

item "bench" { at = "camp", scenery = true, supporter = true, enterable = true, capacity = 2 }
container "tent" { at = "camp", fixed = true, enterable = true }
container "jar" { at = "bench", transparent = true, open = false, max_weight = 1 }
item "moth" { at = "jar" }
container "sack" { at = "camp", enterable = true }
item "torch" { at = "camp", light = true, switchable = true }
item "anvil" { at = "camp", weight = 19 }
item "hat" { at = "camp", wearable = "head", weight = 2 }
item "helm" { at = "camp", wearable = "head" }
item "sword" { at = "camp", wieldable = true }
item "axe" { at = "camp", wieldable = true }
item "note" { at = "camp", text = "Mind the moth." }
item "flask" { at = "camp", drinkable = 1 }
item "ore" { at = "cave" }
item "crown" { at = "camp", allow = "admin", scenery = true }
item "apple" { at = "camp", edible = true, after = { eat = function(_, act) award(act.actor, 2, "apple") end } }
npc "dog" { at = "camp" }

command "search" {
  "search",
  perform = function(act)
    local here = act.actor.room
    here.exits.west, the("slab").hidden = the "den", false
  end,
}
command "whistle" { "whistle", perform = function(act) the("dog"):must("follow", { to = act.actor }) end }
command "zap" { "zap", allow = "builder", perform = function() error "fizzle" end }
command "nap" {
  "nap",
  allow = function(act) return in_the_dark(act.actor) or refuse "It is too bright." end,
  perform = function(act) ending(act.actor, "You sleep through it all") end,
}
command "ledger" {
  "ledger",
  perform = function(act)
    act:reply(columns { { "东方不败", 1 }, { "{#alert}Alice{/}", 20 }, { role(act.actor), 300 } })
  end,
}
on("restart", function(player) player:tell "You wake." end)
