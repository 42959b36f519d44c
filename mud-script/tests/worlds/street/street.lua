local npc = use "npc"
use "combat" { flee_chance = 100 }
use "shop"

room "street" { start = true, exits = { north = "bank", east = "lane", west = "cave" } }
room "bank" { no_npcs = true, exits = { south = "street" } }
room "lane" { exits = { west = "street" } }
room "cave" { no_npcs = true, exits = { east = "street" } }
room "garden" {}
door "gate" { between = { street = "south", garden = "north" } }

item "pass" { at = "street", price = 5 }
item "button" { at = "lane", price = 1 }

npc "cat" { at = "street", wander = "12s" }
npc "watchman" { at = "street", patrol = { "street", "lane" }, pace = "19s" }
npc "porter" { at = "street", guards = "north", lets_pass = "pass" }
npc "boy" { at = "street", follows = "watchman" }
npc "dog" { at = "lane", follows = "player" }
npc "magpie" { at = "lane", scavenges = true }

npc "bear" {
  at = "cave",
  damage = 1,
  desc = "It is awake.",
  states = {
    start = { after = "10s", next = "asleep", message = "{Self} calms down.", on = { poked = "angry" } },
    asleep = {
      message = "{Self} curls up.",
      set = { desc = "It is asleep." },
      on = { arrival = "start", poked = "angry" },
      leave = function(self) self.room:tell "{Self} opens one eye." end,
    },
    angry = {
      set = { aggressive = true },
      enter = function(self) self:say "Grr!" end,
      every = "5s",
      tick = function(self) return not self.fighting and "start" or nil end,
    },
  },
}

command "poke" { "poke <to:near>", perform = function(act) npc.signal(act.to, "poked") end }
