-- An escape game. Each player gets a maze of their own, and walks it by the arrow keys.

---@alias Level { width: integer, height: integer, density: number }
---@alias Run { name: string, time: number, helped: boolean }

---@type table<string, Level>
local LEVELS = {
  easy = { width = 10, height = 10, density = 0.3 },
  medium = { width = 24, height = 14, density = 0.35 },
  hard = { width = 38, height = 20, density = 0.4 },
}
local KEYS = {
  up = "north",
  down = "south",
  left = "west",
  right = "east",
  w = "north",
  s = "south",
  a = "west",
  d = "east",
  space = "hint",
  q = "give up",
}
local TIMES_KEPT = 5

styles { hedge = "green", gate = "bold red" }

room "lawn" {
  name = "The Lawn",
  start = true,
  desc = "Tall hedges stand in a row, and there is a gap in them just your size.\n"
    .. 'Type "play easy", "play medium" or "play hard". For a maze to your own measure, "play 15 40" is 15 by 15 with '
    .. '40% hedge. "times" shows the best so far.',
}

---The cells from where the player is to the gate, each with a dot.
---@param player Entity
---@return table<Entity, string>
local function trail(player)
  local dots, here, gate = {}, player.room, the "maze@exit"
  for _, direction in ipairs(path(player, gate) or {}) do
    here = here.exits[direction] --[[@as Entity]]
    if here ~= gate then dots[here] = "<>" end
  end
  return dots
end

---@param player Entity
local function show(player)
  local maze = player.room.grid
  local marks = maze.shows_way and trail(player) or nil
  local picture = sketch(player, { all = true, width = 38, height = 20, marks = marks })
  local columns, rows = math.min(maze.width, 38), {}
  local edge = "+" .. string.rep("--", columns) .. "+"
  for row in string.gmatch(picture, "[^\n]+") do
    rows[#rows + 1] = "|" .. row .. "|"
  end
  local ways = table.concat(ways_out(player.room), ", ")
  player:draw(
    "{#art}"
      .. edge
      .. "\n"
      .. table.concat(rows, "\n")
      .. "\n"
      .. edge
      .. "\n"
      .. "Arrows move, space shows the way, q gives up.{/}{#alt}At {x}, {y}. You can go {ways}.{/}",
    { x = player.room.x, y = player.room.y, ways = ways }
  )
end

---@param player Entity
---@param level string
local function show_times(player, level)
  local rows = {}
  for place, run in ipairs(state.times[level] or {}) do
    rows[place] = { place .. ".", run.name, string.format("%.1f s", run.time), run.helped and "(shown the way)" or "" }
  end
  if #rows > 0 then player:tell("{#title}Best times, {level}{/}\n" .. columns(rows), { level = level }) end
end

---Leaving the maze is what clears it away.
---@param player Entity
local function leave(player)
  player:keys(nil)
  player:move_to(the "lawn")
end

---@param player Entity
local function escape(player)
  local maze = player.room.grid
  ---@type Run
  local run = { name = player.name, time = now() - maze.began, helped = maze.helped }
  show(player)
  leave(player)
  player:bell()
  player:tell("{#alert}You are out!{/} It took {time} seconds.", { time = string.format("%.1f", run.time) })

  state.times[maze.level] = state.times[maze.level] or {}
  local best, place = state.times[maze.level], 1
  while best[place] and best[place].time <= run.time do
    place = place + 1
  end
  table.insert(best, place, run)
  best[TIMES_KEPT + 1] = nil
  show_times(player, maze.level)
end

grid "maze" {
  name = "In the Maze",
  template = true,
  uncharted = true,
  generate = "scatter",
  helped = false,
  legend = {
    wall = { glyph = "##", style = "hedge" },
    floor = { glyph = "  " },
    exit = { glyph = "[]", style = "gate" },
  },
  instead = {
    look = function(_, act) show(act.actor) end,
    go = function(self, act)
      local next_cell = self.exits[act.direction]
      if not next_cell then return refuse "There is a hedge in the way." end
      act.actor:move_to(next_cell)
      if act.actor.room.tile == "exit" then return escape(act.actor) end
      show(act.actor)
    end,
  },
}

extend "player" { glyph = "@@" }

on("start", function() state.times = {} end)

command "play" {
  "play <level:word>",
  "play <size:number> <percent:number>",
  at = "lawn",
  help = "Enter a new maze: easy, medium or hard, or one of a size and a percentage of hedge.",
  perform = function(act)
    local name = act.level and string.lower(act.level)
    local level = LEVELS[name]
    if act.size then
      if act.size < 10 or act.size > 200 then refuse "A maze is from 10 to 200 across." end
      if act.percent < 0 or act.percent > 100 then refuse "The hedge is from 0 to 100 per cent." end
      name = string.format("%d by %d at %d%%", act.size, act.size, act.percent)
      level = { width = act.size, height = act.size, density = act.percent / 100 }
    end
    if not level then refuse "There are easy, medium and hard." end

    local maze = copy("maze", level)
    maze.level, maze.began = name, now()
    act.actor:move_to(maze)
    act.actor:keys(KEYS)
    show(act.actor)
  end,
}

command "hint" {
  "hint",
  at = "maze",
  help = "Show the way out, or hide it again.",
  perform = function(act)
    local maze = act.actor.room.grid
    maze.shows_way, maze.helped = not maze.shows_way, true
    local way = path(act.actor, the "maze@exit") or {}
    act:reply("{#alt}Go {way}.{/}", { way = table.concat(way, ", ", 1, math.min(#way, 10)) })
    show(act.actor)
  end,
}

command "give_up" {
  "give up",
  at = "maze",
  help = "Leave the maze.",
  perform = function(act)
    leave(act.actor)
    act.actor:must "look"
  end,
}

command "times" {
  "times",
  help = "Show the best times.",
  perform = function(act)
    if not next(state.times) then refuse "Nobody has got out yet." end
    for level in pairs(state.times) do
      show_times(act.actor, level)
    end
  end,
}
