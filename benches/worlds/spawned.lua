-- The grid again, made in play from two templates. The benchmarks change these two.
local SIDE = 32
local JOINED = true

room "hall" {}
item "pebble" {}
room "cave" {
  template = true,
  desc = "Grey flagstones run from wall to wall, worn into shallow dishes by more feet than anyone has counted. "
    .. "A lamp burns in a niche, and the air smells faintly of rain, chalk and yesterday's bread.",
}

on("start", function()
  local rooms = {}
  for index = 1, SIDE * SIDE do
    local cave = spawn "cave"
    cave.name = "Room " .. index
    spawn("pebble", cave)
    rooms[index] = cave
  end
  if not JOINED then return end
  for index, cave in ipairs(rooms) do
    local exits, column = cave.exits, index % SIDE
    exits.north, exits.south = rooms[index - SIDE], rooms[index + SIDE]
    exits.west = column ~= 1 and rooms[index - 1] or nil
    exits.east = column ~= 0 and rooms[index + 1] or nil
  end
end)
