use "shop"
use "trade"
local craft = use "craft"

messages { ["sell.too_poor"] = "{To} turns out {their to} pockets." }
extend "player" { money = 30, capacity = 9, stock = { "gem", "sack", "oath" } }

room "forge" { start = true, exits = { east = "attic" } }
room "attic" { exits = { west = "forge" } }

npc "smith" {
  at = "forge",
  pronouns = "he",
  stock = { "lamp" },
  shop = { sells = { "loaf", "red", "blue", "nail", "hen" }, buys = "tool", markup = 1.1 },
}
npc "miser" { at = "attic", money = 1000000000000 }
npc "hen" { price = 1 }

item "loaf" { plural = "loaves", price = 2, blurb = "Fresh." }
item "red" { name = "red potion", price = 1 }
item "blue" { name = "blue potion", price = 1 }
item "nail" { price = 0 }
item "lamp" { price = 10, category = "tool" }
item "gem" { price = 900, category = "tool" }
item "oath" { price = 4, category = "tool", before = { give = function() refuse "An oath is for keeping." end } }
container "sack" { price = 6, category = "tool" }
item "hoard" { parent = "money_pile", money = 50, at = "attic" }
item "anvil" { at = "forge", fixed = true }
item "hammer" { at = "forge" }
item "hook" {}
item "charm" {}
item "manual" {
  at = "forge",
  text = "Two hooks.",
  after = { read = function(_, act) craft.teach(act.actor, "charm") end },
}

recipe "hook" { makes = "hook", needs = { nail = 2 }, tools = "hammer", near = "anvil" }
recipe "charm" { makes = "charm", count = 2, needs = { hook = 2 }, secret = true }

item "ale" { price = 4, category = "tool", drinkable = 3 }
command "brew" { "brew", perform = function(act) spawn("ale", act.actor) end }
