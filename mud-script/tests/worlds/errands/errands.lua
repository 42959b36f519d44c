-- Shops and quests at their awkward moments. Each transcript conjures what it needs.

local quest = use "quest"
use "combat" { hit_chance = function() return 100 end }
use "dialogue"
use "shop" {
  adjust = function(price, _, customer, selling)
    return customer:holds "charm" and (selling and price * 4 or price / 2) or price
  end,
}

extend "player" { damage = 4, money = 30, capacity = 3, max_weight = 10 }

room "square" { start = true, exits = { north = "mill" } }
room "mill" { exits = { south = "square", down = { to = "cellar", private = true } } }
room "cellar" { exits = { up = "mill" } }

item "bun" { price = 2 }
item "anvil" { price = 4, weight = 6 }
item "knife" { price = 6, wieldable = true }
item "collar" { price = 6, wearable = true, cursed = true }
item "ruby" { price = 20 }
item "button" { price = 1 }
item "flask" { price = 4, drinkable = 2 }
container "bag" { price = 2 }
item "charm" {}
item "letter" {}
item "medal" {}
item "sash" { wearable = "neck", armour = 3 }
item "tail" { price = 2 }

npc "rat" { max_hp = 4, damage = 1 }
npc "pedlar" {
  at = "square",
  money = 50,
  shop = { sells = { "bun", "anvil", "knife" } },
  dialogue = { start = "Good day." },
}
npc "miller" { at = "mill" }

quest "prizes" {
  steps = { { "Wait.", event = "ready" } },
  rewards = { items = { { "anvil", count = 2 }, "medal", "charm" } },
}
quest "honour" { steps = { { "Wait.", event = "ready" } }, rewards = { items = { { "sash", worn = true, count = 2 } } } }
quest "rats" {
  steps = { { "Kill a rat.", kill = "rat" }, { "Kill two more.", kill = "rat", count = 2 } },
  rewards = { money = 5 },
}
quest "buns" { steps = { { "Gather buns.", collect = "bun", count = 2 } } }
quest "post" {
  steps = {
    { "Talk to the pedlar.", talk = "pedlar" },
    { "Give the miller the letter.", give = "letter", to = "miller" },
  },
}
quest "reply" { steps = { { "Give the miller a letter.", give = "letter", to = "miller" } } }
quest "tails" {
  steps = { { "Give the pedlar tails.", give = "tail", to = "pedlar", count = 2 } },
  rewards = { money = 5 },
}

command "summon" { "summon <id:word>", perform = function(act) spawn(act.id, act.actor.room) end }
command "conjure" { "conjure <id:word>", perform = function(act) spawn(act.id, act.actor) end }
command "begin" { "begin <id:word>", perform = function(act) quest.start(act.actor, act.id) end }
command "ready" {
  "ready",
  perform = function()
    for _, player in ipairs(instances "player") do
      quest.signal(player, "ready")
    end
  end,
}
