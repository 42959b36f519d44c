-- Takes the first move that does not hit anything at once.

local STEPS = { [0] = { -1, 0 }, { 0, 1 }, { 1, 0 }, { 0, -1 } } -- up, right, down, left

---@param view View
---@return integer
function next_move(view)
  -- On a step on which the snakes do not grow, their tails get out of the way.
  local grows = view.step <= 10 or view.step % 3 == 1
  local taken = {}
  for _, body in ipairs { view.me, view.them } do
    for index = 1, grows and #body or #body - 1 do
      taken[body[index].row * view.cols + body[index].col] = true
    end
  end

  local head = view.me[1]
  for move = 0, 3 do
    local row, col = head.row + STEPS[move][1], head.col + STEPS[move][2]
    if not view.walls[row][col] and not taken[row * view.cols + col] then return move end
  end
  return 0
end
