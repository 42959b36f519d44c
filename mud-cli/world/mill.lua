-- A short errand: get the mill turning again.

on(
  "login",
  function(player) player:tell '{#hint}Try "look at wheel", "ask miller about wheel", "north" or "help".{/}' end
)

room "yard" {
  name = "Mill Yard",
  start = true,
  desc = "Flour has settled into the cracks of the cobbles. A towpath runs north beside the millrace, "
    .. "and the miller's store stands to the east.",
  exits = { north = "towpath" },
}

room "towpath" {
  name = "Towpath",
  desc = "Willows trail their ends in the race. The yard lies south, and the weir mutters to the north.",
  exits = { south = "yard", north = "weir" },
}

room "weir" {
  name = "The Weir",
  desc = "The river slides over a mossy lip, wasting itself. A sluice guards the mouth of the race.",
  exits = { south = "towpath" },
}

room "store" { name = "Store", desc = "Empty sacks hang from the rafters like washing." }

door "store_door" { name = "plank door", locked = true, key = "key", between = { yard = "east", store = "west" } }

item "key" { name = "iron key", desc = "It is as long as your hand.", at = "nest", keep = false }
item "crank" { name = "winding crank", aliases = { "handle" }, at = "toolbox", keep = false }
item "bun" { name = "currant bun", desc = "It is still warm." }

container "toolbox" { name = "tool box", at = "store", open = false, fixed = true }
container "nest" { name = "jackdaw's nest", at = "towpath", fixed = true, openable = false }

item "wheel" {
  name = "mill wheel",
  at = "yard",
  fixed = true,
  desc = function() return state.flowing and "It turns, flinging spray." or "It hangs still above a trickle of water." end,
}

item "sluice" {
  name = "sluice gate",
  at = "weir",
  fixed = true,
  desc = 'A square socket shows where a crank should go. With one, you could "wind sluice".',
  instead = { open = function(self, act) act.actor:must("wind", { item = self }) end },
  slip = function(self)
    state.flowing = nil
    self.room:tell "The sluice gate slips back down with a bang."
  end,
}

npc "miller" {
  name = "miller",
  pronouns = "she",
  at = "yard",
  desc = "She is white to the elbows, and has nothing to do.",
  topics = {
    ["wheel|mill|water|sluice"] = "The sluice at the weir has dropped, and the crank is locked in my store.",
    ["key|store|door|crank"] = "A jackdaw made off with my key. Up the towpath, it went.",
    ["*"] = "I can think of nothing but that wheel.",
  },
  witness = {
    go = function(self, act)
      local player = act.actor
      if player.room ~= self.room or not player.owed_a_bun then return end
      player.owed_a_bun = nil
      self:say "Listen to her go! This is for you."
      self:must("give", { item = spawn("bun", self), to = player })
    end,
  },
}

command "wind" {
  "wind|raise <item:near>",
  help = "Wind something up with a crank.",
  perform = function(act)
    if not act.item:is "sluice" then refuse "{Item} {have|has} nothing to wind." end
    if state.flowing then refuse "{Item} is already up." end
    if not act.actor:holds "crank" then refuse "It needs a crank." end
    state.flowing = true
    act.actor.owed_a_bun = true
    act.item:once("10m", "slip")
    act:tell "{Actor} {wind|winds} up {item}, and the river shoulders into the race."
  end,
}
