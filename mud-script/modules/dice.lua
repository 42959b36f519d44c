-- Dice as authors write them: a whole number, or text such as "2d6+1".

---@alias Dice integer|string

---@class dice: Module
local dice = ...

---Rolls them. The result is never below 0.
---@param written Dice
---@return integer
function dice.roll(written)
  if type(written) == "number" then return math.max(0, written) end
  local count, sides, bonus = string.match(written, "^(%d+)d(%d+)([+-]?%d*)$")
  if not count then error(string.format('"%s" is not dice, such as "2d6+1"', written), 0) end
  local total, highest = tonumber(bonus) or 0, math.floor(tonumber(sides) or 0)
  for _ = 1, highest > 0 and tonumber(count) or 0 do
    total = total + math.random(highest)
  end
  return math.max(0, total)
end

---Whether something with this many chances in a hundred happens.
---@param percent number
---@return boolean
function dice.chance(percent) return percent >= 100 or math.random() * 100 < percent end
