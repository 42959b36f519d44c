-- Resets, and the credit for kills.

local effects, stats = use "effects", use "stats"
use "combat" { hit_chance = function() return 100 end, flee_chance = 100 }
use "resets" { every = "1m" }
use "shop"

room "yard" {
  start = true,
  exits = { east = "stall" },
  resets = { "apple", { "twig", remove = true } },
  stock = { "twig" },
}
room "vault" { exits = { down = "crypt" } }
room "crypt" { exits = { up = "vault", pray = { to = "yard", allow = "builder" } } }
room "stall" { exits = { west = "yard" } }
door "gate" { between = { yard = "north", vault = "south" }, locked = true, key = "key", resets = true }
item "key" { at = "yard" }
item "apple" {}
item "twig" {}
item "gem" {}
container "casket" { at = "yard", resets = { "gem" } }
container "coffin" { at = "crypt", open = false, locked = true, key = "key", enterable = true, resets = true }

npc "dog" { price = 0, assists = true, aggressive = true, damage = 5 }
npc "dealer" { at = "stall", shop = { sells = { "dog" } } }
npc "rat" { at = "stall", max_hp = 9, damage = 0, regeneration = 0 }
effect "venom" { duration = "30s", every = "4s", damage = 5 }
skill "venom" { level = 1, effect = "venom" }
item "snare" {
  spring = function(self)
    effects.apply(the "rat", "venom", self)
    stats.hurt(the "rat", 1, self)
    self:destroy()
  end,
}
command "litter" {
  "litter",
  perform = function(act)
    for _ = 1, 900 do
      spawn("twig", act.actor.room)
    end
  end,
}
command "lay" {
  "lay snare",
  perform = function(act)
    local snare = spawn("snare", the "stall")
    snare.owner = act.actor
    snare:once(1, "spring")
  end,
}
