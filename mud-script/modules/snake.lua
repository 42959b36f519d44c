-- A duel of two snakes that move at once, for players and their bots. See docs/arena.md.
--
-- A game is its `map`, and each side's moves as digits. All else follows from those.

---@alias Board { map: string, a: string, b: string }
---@alias Bodies { a: integer[], b: integer[] }

---What a bot is handed.
---@class View
---@field rows integer
---@field cols integer
---@field step integer The one that is about to be made, from 1.
---@field walls table<integer, table<integer, true>>
---@field me { row: integer, col: integer }[] Head first.
---@field them { row: integer, col: integer }[]
---@field input string

---@class snake: Module
local snake = ...
local matchmaking, bots = use "matchmaking", use "bots"

snake.options = { silence = "5s", pace = "200ms", log = false }
snake.shapes = { silence = "delay", pace = "delay" }

local ROWS, COLUMNS, INNER_WALLS = 13, 14, 36
local CELLS, WALL, ZERO = ROWS * COLUMNS, string.byte "1", string.byte "0"
local SIDES, OTHER = { "a", "b" }, { a = "b", b = "a" }
-- A cell is row * COLUMNS + column, all from 0.
local STARTS = { a = 11 * COLUMNS + 1, b = 1 * COLUMNS + 12 }
local STEPS, WAYS = { [0] = -COLUMNS, 1, COLUMNS, -1 }, { [0] = "up", "right", "down", "left" }
-- How long before a bot that found the queue full is asked again.
local RETRY = 0.25
-- Matches that begin together would stay in step, and hold up other players with all their turns at once. So each
-- first turn is longer by one of this many parts of a turn.
local PHASES = 16

-- The rules

---@param cell integer
---@return integer row
---@return integer column
local function place(cell) return math.floor(cell / COLUMNS), cell % COLUMNS end

---@param walls table<integer, boolean>
---@return boolean
local function is_connected(walls)
  local seen, waiting = { [STARTS.a] = true }, { STARTS.a }
  for _, cell in ipairs(waiting) do
    for way = 0, 3 do
      local beside = cell + STEPS[way]
      if not (walls[beside] or seen[beside]) then
        seen[beside], waiting[#waiting + 1] = true, beside
      end
    end
  end
  return seen[STARTS.b] == true
end

---A new map, as 0s and 1s row by row.
---@return string
local function new_map()
  local walls, free, digits = {}, {}, {}
  for cell = 0, math.floor(CELLS / 2) - 1 do
    local row, column = place(cell)
    local is_border = row == 0 or column == 0 or column == COLUMNS - 1
    walls[cell], walls[CELLS - 1 - cell] = is_border, is_border
    if not is_border and cell ~= STARTS.b then free[#free + 1] = cell end
  end
  for _ = 1, math.floor(INNER_WALLS / 2) do
    local cell = table.remove(free, math.random(#free))
    walls[cell], walls[CELLS - 1 - cell] = true, true
  end
  if not is_connected(walls) then return new_map() end
  for cell = 0, CELLS - 1 do
    digits[cell + 1] = walls[cell] and "1" or "0"
  end
  return table.concat(digits)
end

---How long a snake is after a step. It grows on each up to 10, and then when step % 3 == 1.
---@param step integer
---@return integer
local function length_after(step) return step <= 10 and step + 1 or 11 + math.floor((step - 10) / 3) end

---Each snake's cells after a step, head first. One that has made no move on that step has only lost its tail.
---@param board Board
---@param step integer
---@return Bodies
local function bodies_of(board, step)
  local bodies = {}
  for _, side in ipairs(SIDES) do
    local moves, cell, body = { string.byte(board[side], 1, step) }, STARTS[side], {}
    local made = #moves
    for index = 1, made do
      cell = cell + STEPS[moves[index] - ZERO]
    end
    for index = 1, length_after(step) - (step - made) do
      body[index] = cell
      if index <= made then cell = cell - STEPS[moves[made + 1 - index] - ZERO] end
    end
    bodies[side] = body
  end
  return bodies
end

---What a snake that has just moved has hit, if anything.
---@param map string
---@param own integer[]
---@param other integer[]
---@return "wall"|"head"|"body"|nil
local function crash(map, own, other)
  local head = own[1]
  if string.byte(map, head + 1) == WALL then return "wall" end
  -- The starts are an odd distance apart, so heads meet by passing through each other.
  if head == other[2] and own[2] == other[1] then return "head" end
  for index = 1, #own do
    if index > 1 and own[index] == head or other[index] == head then return "body" end
  end
  return nil
end

-- What a bot sees

---@param map string
---@return table<integer, table<integer, true>>
local function walls_of(map)
  local walls = {}
  for cell = 0, CELLS - 1 do
    local row, column = place(cell)
    walls[row] = walls[row] or {}
    walls[row][column] = string.byte(map, cell + 1) == WALL or nil
  end
  return walls
end

---Each cell as a bot sees it.
local PLACES = {}
for cell = 0, CELLS - 1 do
  local row, column = place(cell)
  PLACES[cell] = { row = row, col = column }
end

---@param board Board
---@param bodies Bodies
---@param side Side
---@param walls table
---@return View
local function view_of(board, bodies, side, walls)
  ---@type table
  local view = { rows = ROWS, cols = COLUMNS, step = #board[side] + 1, walls = walls, me = {}, them = {} }
  local input = board.map
  for index, seen in ipairs { side, OTHER[side] } do
    local body, cells, start = bodies[seen], index == 1 and view.me or view.them, PLACES[STARTS[seen]]
    for part = 1, #body do
      cells[part] = PLACES[body[part]]
    end
    input = input .. "#" .. start.row .. "#" .. start.col .. "#(" .. board[seen] .. ")"
  end
  view.input = input .. "#"
  return view
end

---@param answer any
---@return string
local function describe(answer)
  local way = WAYS[answer] and wording("snake." .. WAYS[answer])
  local shown = type(answer) == "string" and '"' .. answer .. '"' or tostring(answer)
  if type(answer) == "table" then shown = wording "snake.table" end
  return render(wording(way and "snake.legal" or "snake.not_legal"), { answer = shown, way = way })
end

bots.trial = {
  call = "next_move",
  input = function()
    local board = { map = new_map(), a = "", b = "" }
    return view_of(board, bodies_of(board, 0), "a", walls_of(board.map))
  end,
  describe = describe,
}

-- The picture

local LOOKS = { a = { "{#own}AA{/}", "{#own}oo{/}" }, b = { "{#alert}BB{/}", "{#alert}xx{/}" } }

---@param board Board
---@param step integer
---@return string
local function picture(board, step)
  local bodies, looks, heads, lines = bodies_of(board, step), {}, {}, {}
  for _, side in ipairs(SIDES) do
    for index = 2, #bodies[side] do
      looks[bodies[side][index]] = LOOKS[side][2]
    end
    heads[side] = bodies[side][1]
  end
  local words = {}
  for _, side in ipairs(SIDES) do
    local head, free = heads[side], {}
    for way = 0, 3 do
      local beside = head + STEPS[way]
      local is_free = string.byte(board.map, beside + 1) == ZERO and not looks[beside] and beside ~= heads[OTHER[side]]
      if is_free then free[#free + 1] = wording("snake." .. WAYS[way]) end
    end
    local row, column = place(head)
    local said = { side = string.upper(side), row = row, column = column, ways = table.concat(free, ", ") }
    words[#words + 1] = render(wording(free[1] and "snake.at" or "snake.trapped"), said)
  end
  looks[heads.a], looks[heads.b] = LOOKS.a[1], heads.a == heads.b and "{#alert}AB{/}" or LOOKS.b[1]
  for row = 0, ROWS - 1 do
    local cells = {}
    for cell = row * COLUMNS, (row + 1) * COLUMNS - 1 do
      cells[#cells + 1] = looks[cell] or string.byte(board.map, cell + 1) == WALL and "[]" or " ."
    end
    lines[row + 1] = table.concat(cells)
  end
  return "{#art}" .. table.concat(lines, "\n") .. "{/}{#alt}" .. table.concat(words, " ") .. "{/}"
end

-- A match. Until the turn is played, a seat has its `move`, or the `fault` by which it has lost.

---@param match Entity
---@return Board
local function board_of(match) return { map = match.map, a = match.a.moves, b = match.b.moves } end

---@param seat Entity
---@param board Board
---@param bodies Bodies
local function ask(seat, board, bodies)
  seat:ask_bot("next_move", view_of(board, bodies, seat.side, seat.holder.walls), "snake_answered")
end

---@param match Entity
---@param board Board
---@param bodies Bodies
local function begin_turn(match, board, bodies)
  local length = match.turns == 0 and 1 + (match.number - 1) % PHASES / PHASES or 1
  match.due = matchmaking.show(match) and now() + length * seconds(snake.options.pace) or nil
  for _, side in ipairs(SIDES) do
    local seat = match[side]
    if seat.is_bot then
      ask(seat, board, bodies)
    else
      seat:once(snake.options.silence, "snake_silent")
    end
  end
end

---@param match Entity
local function play_turn(match)
  local board, faults, reasons = board_of(match), {}, {}
  for _, side in ipairs(SIDES) do
    local seat = match[side]
    board[side] = board[side] .. (seat.move or "")
    seat.moves, seat.move, faults[side] = board[side], nil, seat.fault
  end
  match.turns = match.turns + 1
  local bodies = bodies_of(board, match.turns)
  for _, side in ipairs(SIDES) do
    faults[side] = faults[side] or crash(board.map, bodies[side], bodies[OTHER[side]])
    if faults[side] then
      reasons[#reasons + 1] = render(wording("snake." .. faults[side]), { who = match[side].label })
    end
  end
  if not reasons[1] then return begin_turn(match, board, bodies) end
  matchmaking.show(match)
  local winner = reasons[2] and "draw" or faults.a and "b" or "a"
  matchmaking.finish(match, winner, table.concat(reasons, wording "snake.both"))
end

---Notes a seat's move or fault, and plays the turn once both have one and it is due.
---@param seat Entity
---@param move integer?
---@param fault string?
local function settle(seat, move, fault)
  local match = seat.holder --[[@as Entity]]
  local other, due = match[OTHER[seat.side]], match.due
  seat.move, seat.fault = move, fault
  if not (other.move or other.fault) then return end
  if due and due > now() then return match:once(due - now(), "snake_turn") end
  match:cancel "snake_turn"
  play_turn(match)
end

extend "match" { turns = 0, snake_turn = play_turn }

extend "match_seat" {
  moves = "",

  ---@param self Entity
  snake_ask = function(self)
    local board = board_of(self.holder)
    ask(self, board, bodies_of(board, self.holder.turns))
  end,

  ---@param self Entity
  snake_silent = function(self) settle(self, nil, "silence") end,

  ---@param self Entity
  ---@param answer any
  ---@param trouble Trouble?
  ---@param printed string?
  snake_answered = function(self, answer, trouble, printed)
    local cause = trouble and trouble.cause
    if cause == "busy" or cause == "interrupted" then return self:once(RETRY, "snake_ask") end
    -- The details could give away a bot's code, so only its owner reads them.
    local details
    if trouble then
      if self.player then self.player:tell(wording "snake.failed", { why = bots.explain(trouble) }) end
      details = trouble.line and bots.explain(trouble) or trouble.message
    elseif not WAYS[answer] then
      details = render(wording "snake.answered", { answer = describe(answer) })
      if self.player then self.player:tell("{text}", { text = details }) end
    end
    if snake.options.log and printed then print(self.label .. ": " .. string.gsub(printed, "\n$", "")) end
    if snake.options.log and details then print(self.label .. ": " .. details) end
    -- A move is stored as its digit, which -0 is not.
    settle(self, WAYS[answer] and math.abs(answer) or nil, cause or not WAYS[answer] and "illegal" or nil)
  end,
}

-- Steering

local KEYS = { [0] = { "up", "w" }, { "right", "d" }, { "down", "s" }, { "left", "a" } }
local EXITS = { north = 0, up = 0, east = 1, south = 2, down = 2, west = 3 }

---@param player Entity
---@param way integer
local function steer(player, way)
  local seat = player.match_seat
  if not seat then refuse(wording "match.not_playing") end
  if seat.is_bot then refuse(wording "steer.by_bot") end
  if seat.fault then refuse(wording "steer.too_late") end
  seat:cancel "snake_silent"
  settle(seat, way)
end

command "steer" {
  perform = function(act)
    local typed = "|" .. string.lower(act.way) .. "|"
    for way = 0, 3 do
      if string.find("|" .. wording("steer." .. WAYS[way]) .. "|", typed, 1, true) then return steer(act.actor, way) end
    end
    refuse(wording "steer.unknown")
  end,
}

-- Five seconds are soon up, so `n`, `e`, `s` and `w` steer too.
before("go", function(act)
  local seat, way = act.actor.match_seat, EXITS[act.direction]
  if not (seat and way) or seat.is_bot then return end
  steer(act.actor, way)
  act:stop ""
end)

matchmaking.play {
  picture = picture,
  record = function(match) return board_of(match), match.turns end,
  start = function(match)
    match.map = new_map()
    if match.a.is_bot or match.b.is_bot then match.walls = walls_of(match.map) end
    local board = board_of(match)
    begin_turn(match, board, bodies_of(board, 0))
  end,
  keys = function()
    local keys = {}
    for way = 0, 3 do
      local line = render(wording "steer.line", { way = wording("snake." .. WAYS[way]) })
      keys[KEYS[way][1]], keys[KEYS[way][2]] = line, line
    end
    return keys
  end,
}
