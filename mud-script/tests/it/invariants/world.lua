-- Every module, with darkness, hidden things and ways that not everyone may take.

local quest, scenes = use "quest", use "scenes"
use "combat" { flee_chance = 100 }
use "death" { rot_after = "30s", return_after = "2m" }
use "npc" { wander_every = "8s" }
use "resets" { every = "40s" }
use "daylight" { length = "3m", dark_nights = true }
use "craft"
use "dialogue"
use "provisions"
use "shop"
use "trade"

extend "player" { max_hp = 14, capacity = 3, money = 30 }

room "green" {
  start = true,
  outdoors = true,
  exits = {
    north = "cave",
    east = "shrine",
    down = "lair",
    xyzzy = { to = "cave", hidden = true },
    up = { to = "loft", allow = "builder" },
  },
  resets = { "torch", "girdle", "flask", "cup", "key", "pie" },
}
room "cave" { dark = true, exits = { south = "green", east = "shrine" }, resets = { { "rat", count = 2 } } }
room "shrine" { no_npcs = true, exits = { west = "green", north = "cave", around = "shrine" } }
room "lair" { exits = { up = "green" }, resets = { "ogre" } }
room "loft" { exits = { down = "green" } }
room "vault" {}
door "gate" { between = { green = "west", vault = "east" }, locked = true, key = "key", resets = true }

item "torch" { light = true, switchable = true, active = true, price = 2 }
item "girdle" { wearable = true, modifiers = { strength = 2, luck = 0.1 }, price = 2 }
item "flask" { draughts = 9, drinkable = 9, effect = "might" }
item "cup" { draughts = 2, drinkable = 0 }
item "key" {}
item "gem" {}
item "pie" { edible = true, stock = { { "gem", count = 2 } } }
container "casket" { at = "green", resets = { "gem" } }
container "trunk" { at = "green", enterable = true, fixed = true }
container "niche" { at = "green", hidden = true, stock = { "amulet" }, resets = { "amulet" } }
item "amulet" {}
item "stalactite" { at = "cave", fixed = true }

npc "rat" { max_hp = 8, damage = 0, wimpy = 60, wander = true, regeneration = 0 }
npc "ogre" { max_hp = 99, damage = 9 }
npc "dog" { price = 5, assists = true, damage = 2 }
npc "dealer" {
  at = "green",
  money = 99,
  shop = { sells = { "dog", "torch" } },
  dialogue = {
    start = { say = "Well?", choices = { { "Work?", run = function(_, player) quest.start(player, "rats") end } } },
  },
}
npc "ghost" {
  at = "cave",
  hidden = true,
  wander = true,
  on = { spawn = function(self) self:every("7s", "haunt") end },
  haunt = function(self)
    self:say "Boo."
    self.room:tell("{Self} {rattle|rattles} {a things}.", { things = the("niche"):contents() })
    for _, torch in ipairs(self.room:contents "torch") do
      self:try(torch.active and "switch_off" or "switch_on", { item = torch })
    end
    for _, player in ipairs(players()) do
      if has_ended(player) then player:try("go", { direction = player.room:is "green" and "north" or "south" }) end
    end
  end,
}

effect "might" { duration = "9s", modifiers = { strength = 4, capacity = 1 } }
effect "venom" { duration = "30s", every = "3s", damage = 3 }
skill "venom" { level = 1, effect = "venom" }
recipe "cup" { makes = "cup", needs = { gem = 1 } }
quest "rats" { repeatable = true, steps = { { "Kill a rat.", kill = "rat" } }, rewards = { money = 1 } }
scene "echo" { "{Actor} {clap|claps}.", { wait = "1s", text = "It echoes." } }

command "clap" { "clap", perform = function(act) scenes.play("echo", act.actor.room, { actor = act.actor }) end }
command "retire" { "retire", perform = function(act) ending(act.actor, "Retired") end }
command "yell" {
  "yell <text:text>",
  perform = function(act)
    for _, player in ipairs(players()) do
      player:tell("A voice: " .. act.text)
    end
  end,
}

after("die", function(act)
  local by = act.by
  if act.place and by and by:is "player" and not has_ended(by) then
    assert(use("common").position(act.credited, by), "a kill was not credited")
    if by.room ~= act.place then print "credited from afar" end
  end
end)
