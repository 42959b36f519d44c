room "yard" { start = true, exits = { north = "lane", east = "inn", west = "vault", south = "pond" } }
room "lane" {
  exits = { south = "yard", gap = "yard" },
  on = {
    enter = function(_, thing, from)
      if thing:is "player" then thing:tell("From {from}.", { from = from }) end
    end,
  },
}
room "inn" { no_npcs = true, exits = { west = "yard" } }
room "vault" { exits = { east = "yard" }, allow = function(_, act) return act.actor.name == "Ann" end }
room "pond" { exits = { north = "yard" } }

npc "horse" { at = "yard", enterable = "ride", stock = { "saddle" } }
item "saddle" { fixed = true }
container "cart" {
  at = "yard",
  enterable = "ride",
  fixed = true,
  openable = false,
  before = {
    go = function(self, act)
      if act.direction == "south" and self.room:is "yard" then act.actor:must("exit", { item = self }) end
    end,
  },
}
item "bench" { at = "yard", supporter = true, enterable = true, scenery = true }
item "hat" { at = "yard" }

command "whistle" { "whistle", perform = function() the("horse"):must("go", { direction = "north" }) end }
command "jam" { "jam", perform = function() the("cart").enterable = true end }
