-- What every case begins with. The benchmark sets the sizes, and puts the case's own Lua in place of the last line.
local N, BACKDROP = 1, 0

local DESC = "Grey flagstones run from wall to wall, worn into shallow dishes by more feet than anyone has counted."

room "hall" { start = true, desc = DESC, exits = { east = "yard" } }
room "yard" { desc = DESC, exits = { west = "hall" } }
room "cell" { template = true }
extend "player" { outfit_guests = true }
item "pebble" { ring = function() end }

-- Its reply tells a client that all before it has been answered.
command "mark" {
  "mark <n:number>",
  hooks = false,
  perform = function(act) act:reply("MARK{n};") end,
}

-- The rest of a large game, on which nothing in the hall should depend: rooms, things, timers and commands, and a
-- player for each ten rooms.
for i = 1, BACKDROP do
  room("far" .. i) { desc = DESC, exits = { up = "far" .. i % BACKDROP + 1 } }
  item("relic" .. i) { parent = "pebble", at = "far" .. i, on = { spawn = function(self) self:every("1d", "ring") end } }
end
for i = 1, BACKDROP / 10 do
  command("verb" .. i) { "verb" .. i .. " <item:near>", perform = function() end }
end

local placing = { together = false }
on("login", function(player)
  if player.name ~= "Tess" and not placing.together then player:move_to(spawn "cell") end
end)

--- Has the other players stay in the hall.
local function gather() placing.together = true end

--- Makes the command `run`, which calls `body(me, here)` and replies "ran".
local function run(body)
  command "run" {
    "run",
    perform = function(act)
      body(act.actor, act.actor.room)
      act:reply "ran"
    end,
  }
end

--- Declares N things, each with a name of its own and with these fields. They are in the hall, unless `at` says not.
local function fill(fields, declare)
  for i = 1, N do
    local own = { name = "red widget" .. i, at = "hall" }
    for key, value in pairs(fields or {}) do
      own[key] = value
    end
    (declare or item)("widget" .. i)(own)
  end
end

return N, run, fill, gather
