room "outdoors" { template = true }
room "bank" {
  parent = "outdoors",
  start = true,
  exits = {
    north = "ford",
    east = "hut",
    west = function(_, walker) return walker:holds "charm" and "grove" or nil end,
    down = {
      to = function(_, walker)
        if not walker:holds "charm" then refuse "The mud is too deep." end
        walker.dives = (walker.dives or 0) + 1
        return walker.dives % 2 == 1 and the "ford" or the "marsh"
      end,
      message = "You wade in.",
    },
    up = function() return the "charm" end,
  },
}
room "ford" { parent = "outdoors", dark = true, exits = { south = "bank" } }
room "grove" { parent = "outdoors", exits = { east = "bank" } }
room "hut" { exits = { west = "bank", east = function() return "grove" end } }
door "hatch" { between = { hut = "east" } }
grid "marsh" { map = "..", parent = "outdoors" }

container "river" {
  at = { "bank", "ford" },
  openable = false,
  desc = "Brown and slow.",
  witness = { wave = function(self) self:tell "The river ripples." end },
}
item "moon" { at = { "outdoors" }, scenery = true, light = true, desc = "Full." }
item "rope" { at = { "bank", "hut" }, fixed = false }
item "charm" { at = "hut" }

command "cloud" { "cloud", perform = function() the("moon").light = not the("moon").light end }
command "drain" { "drain", perform = function() the("river").hidden = true end }
command "splash" { "splash", at = "river", perform = function(act) act:reply "You splash in {owner}." end }
command "ways" {
  "ways",
  perform = function(act)
    local ways, rooms = ways_out(act.actor.room, act.actor)
    act:reply("{ways}: {rooms}", { ways = table.concat(ways, " "), rooms = #rooms })
  end,
}
command "fence" {
  "fence",
  perform = function(act)
    local room = act.actor.room
    room.exits.west, room.was = room.was, room.exits.west
  end,
}
command "mend" { "mend", perform = function(act) act.actor.room.exits.up = nil end }
