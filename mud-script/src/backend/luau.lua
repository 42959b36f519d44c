-- Gives Luau what authors expect from Lua 5.4's library.

---@type table<string, any>
local maths = math

---@param value any
---@return integer?
function maths.tointeger(value) return type(value) == "number" and value % 1 == 0 and value or nil end

---@param value any
---@return string?
function maths.type(value)
  if type(value) ~= "number" then return nil end
  return value % 1 == 0 and "integer" or "float"
end

-- The prelude walks all tables with this, in any order.
local next = next
return function(object) return next, object end
