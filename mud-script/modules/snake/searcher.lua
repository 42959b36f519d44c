-- Looks a few steps ahead, expecting the worst reply to each move, and prefers the positions
-- in which it can reach more squares before the other snake can.

local DEPTH, WIN, DRAW = 3, 10000, -50

-- A square is a number. `free_at[square]` is the first step on which a head may enter it.
local free_at, offsets = {}, {}
-- Room for `territory` to work in, which is quicker than new tables each time.
local squares, sides, steps, seen_in, round = {}, {}, {}, {}, 0

---The step on which the square that a head enters on `step` is left by its tail.
---@param step integer
---@return integer
local function left_at(step)
  local later = step + 11
  while later - (11 + math.floor((later - 10) / 3)) < step do
    later = later + 1
  end
  return later
end

---How many more squares are nearer to us than to them.
---@param mine integer
---@param theirs integer
---@param step integer
---@return integer
local function territory(mine, theirs, step)
  squares[1], sides[1], steps[1], squares[2], sides[2], steps[2] = mine, 1, step, theirs, -1, step
  round = round + 1
  local index, count, score = 1, 2, 0
  while index <= count do
    local from, side, at = squares[index], sides[index], steps[index]
    for way = 1, 4 do
      local square = from + offsets[way]
      if seen_in[square] ~= round and free_at[square] <= at then
        count, score, seen_in[square] = count + 1, score + side, round
        squares[count], sides[count], steps[count] = square, side, at + 1
      end
    end
    index = index + 1
  end
  return score
end

---The best score that we can make sure of, and the move for it. Anything from `enough` up is as good.
---@param mine integer
---@param theirs integer
---@param step integer
---@param depth integer
---@param enough number
---@return number score
---@return integer? move
local function search(mine, theirs, step, depth, enough)
  if depth == 0 then return territory(mine, theirs, step), nil end
  local best, best_move, leaves = -math.huge, 0, left_at(step)
  for move = 0, 3 do
    local to, worst = mine + offsets[move + 1], math.huge
    local was = free_at[to]
    for reply = 1, 4 do
      local their_to, score = theirs + offsets[reply], nil
      local their_was = free_at[their_to]
      if to == their_to or was > step and their_was > step then
        score = DRAW
      elseif was > step or their_was > step then
        score = was > step and step - WIN or WIN - step
      else
        free_at[to], free_at[their_to] = leaves, leaves
        score = search(to, their_to, step + 1, depth - 1, worst)
        free_at[to], free_at[their_to] = was, their_was
      end
      worst = math.min(worst, score)
      if worst <= best then break end
    end
    if worst > best then
      best, best_move = worst, move
    end
    if best >= enough then break end
  end
  return best, best_move
end

---@param view View
---@return integer?
function next_move(view)
  offsets = { -view.cols, 1, view.cols, -1 }
  for row = 0, view.rows - 1 do
    for col = 0, view.cols - 1 do
      free_at[row * view.cols + col] = view.walls[row][col] and math.huge or 0
      seen_in[row * view.cols + col] = 0
    end
  end
  local heads = {}
  for side, body in ipairs { view.me, view.them } do
    for index, part in ipairs(body) do
      free_at[part.row * view.cols + part.col] = left_at(view.step - index)
    end
    heads[side] = body[1].row * view.cols + body[1].col
  end
  return (select(2, search(heads[1], heads[2], view.step, DEPTH, math.huge)))
end
