-- The Bell in the Fen: a short story with no clock. All that happens in it is counted in turns.

extend "player" { max_score = 3, turns = 0 }

on(
  "login",
  function(player)
    player:tell "Your brother is out on the fen, and the fog is down. Only the old chapel's bell could call him home."
  end
)

on("turn", function(player) player.turns = player.turns + 1 end)

-- The fen

room "outdoors" { template = true }
room "water" {
  template = true,
  parent = "outdoors",
  afloat = true,
  allow = function(_, act) return act.actor.holder:is "punt" or refuse "You would need a boat." end,
}

room "jetty" {
  parent = "outdoors",
  name = "The Jetty",
  start = true,
  desc = "Wet planks run north to the edge of the mere. Your hut is to the east.",
  exits = { north = "mere", east = "hut" },
}
room "hut" { name = "The Hut", desc = "Two bunks, and one of them cold.", exits = { west = "jetty" } }
room "mere" {
  parent = "water",
  name = "The Mere",
  desc = "Flat black water. Reeds close in to the north.",
  exits = { south = "jetty", north = "reeds" },
}
room "reeds" {
  parent = "water",
  name = "Among the Reeds",
  dark = true,
  desc = "A line of white stakes marks the channel north.",
  exits = {
    south = "mere",
    north = function(_, walker)
      if not in_the_dark(walker) then return "isle" end
      walker:tell "With no light to find the channel by, you pole round in a circle."
      return "mere"
    end,
  },
}
room "isle" {
  parent = "outdoors",
  name = "Chapel Isle",
  dark = true,
  desc = "A hump of mud, with the chapel to the north and a hollow willow to the east.",
  exits = { south = "reeds", north = "chapel", east = "willow" },
}
room "chapel" { name = "The Chapel", dark = true, desc = "Eels have the pews.", exits = { south = "isle" } }
room "willow" { name = "The Hollow Willow", dark = true, desc = "It smells of fish.", exits = { west = "isle" } }

item "fog" { at = { "outdoors" }, article = "some", scenery = true, desc = "It beads on your sleeves." }

-- The boat

container "punt" {
  at = "jetty",
  aliases = "boat",
  desc = "Flat, tarred, and nearly dry inside.",
  enterable = "ride",
  fixed = true,
  openable = false,
  before = {
    go = function(self, act)
      local goal = self.room.exits[act.direction]
      if goal and not (goal.afloat or self.room.afloat) then act.actor:must("exit", { item = self }) end
    end,
    exit = function(self)
      if self.room.afloat then refuse "The water is deep, and very cold." end
    end,
  },
}

-- The failing lamp

item "lamp" {
  at = "hut",
  desc = function(self) return self.oil > 5 and "There is some oil in it." or "It is all but dry." end,
  light = true,
  switchable = true,
  oil = 20,
  before = {
    switch_on = function(self)
      if self.oil == 0 then refuse "There is no oil left." end
    end,
  },
  after = {
    switch_on = function(self) self:every("1 turn", "burn") end,
    switch_off = function(self) self:cancel "burn" end,
  },
  burn = function(self)
    self.oil = self.oil - 1
    if self.oil == 5 then self.room:tell "The lamp's flame shrinks and turns blue." end
    if self.oil > 0 then return end
    self.room:tell "The lamp goes out."
    self.active = false
    self:cancel "burn"
  end,
}

after("show_room", function(act)
  local lamp = the "lamp"
  if lamp.active and lamp.oil <= 5 and act.actor:holds(lamp) then act:reply "Your light is failing." end
end)

-- The trap

npc "wisp" {
  name = "pale light",
  aliases = "wisp",
  at = "reeds",
  light = true,
  desc = "It is very like a lantern, but nobody is holding it.",
  witness = {
    go = function(self, act)
      if act.actor.room ~= self.room then return end
      local text = '"Your brother is with me," says {self}. "Will you come to him?"'
      self:ask(act.actor, { ["yes|follow"] = "drown", no = "fade" }, { text = text, modal = true })
    end,
  },
  drown = function(_, player)
    player:tell "You step out towards it, and there is nothing to step on."
    ending(player, "You have drowned")
  end,
  fade = function(self, player)
    player:tell "{Self} sighs, and goes out."
    award(player, 1, "wisp")
    self:destroy()
  end,
}

-- The thief

item "herring" { at = "hut", aliases = "fish", edible = true }

npc "otter" {
  at = "willow",
  desc = "Sleek, hungry, and fond of bright things.",
  on = { spawn = function(self) self:every("2 turns", "prowl") end },
  prowl = function(self)
    local bell = the "bell"
    if bell.room == self.room and not self:holds(bell) then
      self.room:tell("{Self} snatches {bell}!", { bell = bell })
      return bell:move_to(self)
    end
    local ways = ways_out(self.room, self)
    self:try("go", { direction = ways[math.random(#ways)] })
  end,
  after = {
    ["give.to"] = function(self, act)
      if not act.item:is "herring" then refuse "{Self} sniffs at {item}, and is not tempted." end
      act.item:destroy()
      act:tell "{Self} bolts it, and curls up to sleep."
      self:cancel "prowl"
      if self:holds "bell" then self:must("drop", { item = the "bell" }) end
      award(act.actor, 1, "otter")
    end,
  },
}

-- The bell

item "bell" { name = "silver bell", at = "chapel", desc = "Small enough to carry, and loud enough to wake the fen." }

command "ring" {
  "ring|toll|shake <item:held>",
  help = "Ring a bell.",
  perform = function(act)
    if not act.item:is "bell" then refuse("You {verb} {item}, to no purpose.", { verb = act.verb or "ring" }) end
    if not act.actor.room:is "jetty" then act:stop "The note rolls away. He would never find home by it from here." end
    act:tell "The note rolls out over the water. After a long time, you hear a pole."
    award(act.actor, 1, "bell")
    ending(act.actor, "You have called him home after " .. act.actor.turns .. " turns")
  end,
}

command "halloo" { "halloo|holler", hidden = true, perform = function(act) act:reply "The fog swallows it." end }

-- The fen has its own words for the way.
on("unknown", function(_, text) return ({ seaward = "north", landward = "south" })[text] end)
