room "yard" {
  name = "Mill Yard",
  start = true,
  exits = { east = "marsh", north = "lane", down = { to = "cellar", hidden = true } },
}
room "marsh" { cost = 5, exits = { west = "yard", east = "mill" } }
room "lane" { exits = { south = "yard", east = "bridge" } }
room "bridge" {
  exits = { west = "lane", east = "mill" },
  before = {
    go = function(self)
      if self.raised then refuse "The bridge is up." end
    end,
  },
}
room "mill" { name = "The Mill", exits = { west = "bridge", up = { to = "loft", allow = "builder" }, east = "wood" } }
room "wood" { uncharted = true, exits = { west = "mill" } }
room "loft" {}
room "cellar" {}
room "store" {}
door "hatch" { between = { mill = "north", store = "south" }, locked = true, key = "key" }
item "key" { at = "mill" }
npc "cat" { at = "yard", pace = "2s" }

command "raise" { "raise", perform = function() the("bridge").raised = not the("bridge").raised end }
command "call" { "call", perform = function(act) act:reply(tostring(travel(the "cat", act.actor.room))) end }
