-- The key is on a guard who must be killed, with a sword that must be bought.
use "combat"
use "shop"
extend "player" { max_hp = 20, money = 10, damage = "1d1" }
room "market" { start = true, exits = { east = "road" } }
room "road" { exits = { west = "market", east = "post" } }
room "post" { exits = { west = "road" } }
room "keep" { on = { enter = function() error "found" end } }
door "gate" { between = { post = "east", keep = "west" }, locked = true, key = "key" }
item "sword" { wieldable = true, damage = "2d6+4", price = 10 }
item "hat" { wearable = true, price = 6 }
item "key" {}
npc "smith" { at = "market", shop = { sells = { "hat", "sword" } } }
npc "guard" { at = "post", max_hp = 40, damage = "1d4", loot = { "key" } }
