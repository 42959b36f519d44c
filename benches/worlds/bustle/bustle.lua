-- 10,000 rooms with every module switched on. Whoever logs in is put into a fight that does not end.
local SIDE = 100
local STOCK = { "wanderer" }

for _, name in ipairs { "combat", "craft", "daylight", "dialogue", "npc", "quest", "resets", "scenes", "shop", "trade" } do
  use(name)
end

item "sword" { wieldable = true, damage = "1d8", blow = "slash" }
item "mail" { wearable = "body", armour = 5 }
local ARMED = { { "sword", wielded = true }, { "mail", worn = true } }

npc "wanderer" { wander = "10s" }
npc "sentry" { aggressive = true, gear = ARMED }
npc "champion" { max_hp = 1000000, gear = ARMED }
extend "player" { max_hp = 1000000, gear = ARMED, outfit_guests = true }

for index = 0, SIDE * SIDE - 1 do
  local column, row = index % SIDE, math.floor(index / SIDE)
  room("r" .. index) {
    start = index == 0,
    stock = STOCK,
    exits = {
      north = row > 0 and "r" .. index - SIDE or nil,
      south = row < SIDE - 1 and "r" .. index + SIDE or nil,
      west = column > 0 and "r" .. index - 1 or nil,
      east = column < SIDE - 1 and "r" .. index + 1 or nil,
    },
  }
end

on("login", function(player)
  player:move_to(the("r" .. #players() * 19 % (SIDE * SIDE)))
  player:must("attack", { to = spawn("champion", player.room) })
end)
