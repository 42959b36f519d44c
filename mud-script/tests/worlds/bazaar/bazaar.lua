-- Candidates: wares, money, recipes, skills, and a world's own.
use "shop"
use "craft"
use "combat"
local actions = use "actions"

extend "player" { money = 200 }
room "stall" { start = true, exits = { north = "vault", east = "inn" } }
item "pole" { name = "10 foot pole", price = 3, desc = "{Self} is all of ten feet long." }
item "tin_ring" { name = "ring", adjectives = "tin", price = 5 }
item "gold_ring" { name = "ring", adjectives = "gold", price = 50, blurb = "It is heavy." }
item "loaf" { plural = "loaves", price = 2 }
item "pie" { price = 4 }
item "apple" { price = 1 }
item "stick" { at = "stall", price = 2 }
npc "smith" { at = "stall", money = 10, shop = { sells = { "pole", "tin_ring", "gold_ring", "loaf" } } }
npc "baker" {
  at = "stall",
  money = 10,
  gear = { { "apple", count = 3 } },
  shop = { sells = { "loaf", "pie" }, markup = 1.5 },
}
recipe "tea" { name = "5 spice tea", makes = "pie", needs = { apple = 1 } }
skill "palms" { name = "8 palms", level = 1, heal = 1 }

room "vault" { exits = { south = "stall" } }
container "chest" { at = "vault", fixed = true, open = false }
item "table" { at = "vault", fixed = true, supporter = true }
container "well" {
  at = "vault",
  fixed = true,
  after = {
    ["put.to"] = function(_, act)
      act:reply("You make a wish worth {n}.", { n = act.item.money })
      act.item:destroy()
    end,
  },
}
container "urn" { at = "vault", fixed = true, before = { ["put.to"] = function(_, act) act:stop "It is sacred." end } }
container "niche" { at = "vault", fixed = true }
item "hoard" {
  parent = "money_pile",
  money = 500,
  at = "niche",
  before = { take = function() refuse "It is cursed." end },
}
item "feather" { at = "vault" }

room "inn" {
  instead = {
    buy = function(_, act)
      if act.topic ~= "a round" then return act:default() end
      act:reply "Everyone cheers."
    end,
  },
}
item "token" { name = "silver coin" }
container "dish" { at = "inn", fixed = true, stock = { { "token", count = 2 } } }
npc "host" { at = "inn", shop = { sells = { "pie" } } }

command "play" {
  "play <tune:topic>",
  candidates = {
    tune = function(actor)
      if actor.room ~= the "inn" then refuse "Nobody here wants music." end
      return { "slow_air", { id = 7, name = "merry reel", aliases = "dance", desc = "It goes very fast." } }
    end,
  },
  perform = function(act) act:reply "You play tune {tune}." end,
}
command "toast" {
  "toast <friend:topic>",
  candidates = { friend = function() return instances "player" end },
  perform = function(act) act:reply "You drink to {friend}." end,
}
actions.add_candidates("buy.topic", function(actor)
  if actor.room == the "inn" then return { { id = "bed", name = "bed for the night", action = "lodge" } } end
end)
command "lodge" { perform = function(act) act:reply "You are shown to your {topic}." end }
