-- Who may go which way.

use "combat" { hit_chance = function() return 100 end, flee_chance = 100 }
use "npc"

room "cellar" { start = true, exits = { north = "shrine", east = "gate", around = "cellar", west = "wood:den" } }
room "shrine" { no_npcs = true, exits = { south = "cellar", north = "tower" } }
room "gate" { exits = { west = "cellar", north = "tower", east = "lane" } }
room "lane" { exits = { west = "gate", north = "tower" } }
room "tower" { exits = { south = "shrine", west = "gate" } }
room "pit" {
  exits = { north = "shrine", up = { to = "tower", allow = "builder" }, east = "lane", west = "gate" },
  before = {
    go = function(_, act)
      if act.direction == "east" or not state.is_open then refuse "Rubble blocks the way." end
    end,
  },
}

npc "sentry" { at = "gate", guards = "north" }
npc "dog" { at = "cellar" }
npc "rat" { at = "pit", max_hp = 100, damage = 0, wimpy = 100, regeneration = 0 }

command "fall" { "fall", perform = function(act) act.actor:move_to(the "pit") end }
room "chute" { exits = { down = "tower" } }
extend "lane" { exits = { down = "chute" } }
after("go", function(act)
  if act.actor:is "player" and act.actor.room:is "chute" then act.actor:must("go", { direction = "down" }) end
end)
npc "duck" {}
command "hatch" {
  "hatch",
  perform = function(act)
    local leader = act.actor
    for _ = 1, 40 do
      local duck = spawn("duck", act.actor.room)
      duck.following, leader = leader, duck
    end
  end,
}
command "clear" { "clear", perform = function() state.is_open = true end }
command "heel" { "heel", perform = function(act) the("dog").following = act.actor end }
command "route" {
  "route",
  perform = function(act)
    act:reply("You: " .. table.concat(path(act.actor, the "tower"), " "))
    act:reply("Dog: " .. table.concat(path(the "dog", the "tower"), " "))
  end,
}
