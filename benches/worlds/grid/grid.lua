-- A square of rooms, each with a pebble. The benchmarks change the side to get other sizes.
local SIDE = 32

local DESC = "Grey flagstones run from wall to wall, worn into shallow dishes by more feet than anyone has counted. "
  .. "A lamp burns in a niche, and the air smells faintly of rain, chalk and yesterday's bread."

item "pebble" {}

for index = 0, SIDE * SIDE - 1 do
  local column, row = index % SIDE, math.floor(index / SIDE)
  room("r" .. index) {
    name = "Room " .. index,
    desc = DESC,
    start = index == 0,
    stock = { "pebble" },
    exits = {
      north = row > 0 and "r" .. index - SIDE or nil,
      south = row < SIDE - 1 and "r" .. index + SIDE or nil,
      west = column > 0 and "r" .. index - 1 or nil,
      east = column < SIDE - 1 and "r" .. index + 1 or nil,
    },
  }
end

-- Client n is called Botaaaa, Botaaab and so on, and gets room 2n and the next. Those of the crowd share one.
on("login", function(player)
  local number = 0
  for letter in (player.name:match "^Bot(%l+)$" or ""):gmatch "." do
    number = number * 26 + letter:byte() - ("a"):byte()
  end
  player:move_to(the("r" .. (player.name:match "^CBot" and 528 or 2 * number % (SIDE * SIDE))))
end)
