use "resets"
use "shop"
use "combat" { hit_chance = function() return 100 end }
use "daylight" { dark_nights = true }

room "green" {
  start = true,
  outdoors = true,
  exits = { down = "cave:hall", dream = { to = "cave:hall", private = true } },
}
npc "pedlar" { at = "green", shop = { sells = "key", hours = { { 6, 18 } } } }
item "key" { price = 1 }
item "rubbish" {}
extend "player" { stock = { "rubbish" } }

after("change_phase", function(act)
  if act.phase == "dawn" then the("green"):tell "A cock crows." end
end)

command "lure" { "lure", perform = function(act) act.actor.room:contents("cave:bat")[1]:move_to(the "green") end }
