-- Makes Lua 5.4 repeat from run to run, and hides how its tables are sealed.

---@type table<string, any>
local native = ...

-- selene: allow(global_usage)
local globals = _G --[[@as table<string, any>]]
local getmetatable, setmetatable, next, type, error = getmetatable, setmetatable, next, type, error
local rawget, rawset, rawlen, move = rawget, rawset, globals.rawlen, table.move

for _, name in ipairs { "dofile", "loadfile", "load", "warn" } do
  globals[name] = nil
end
globals.string.dump = nil

-- Sealed tables

---The table that has this one's entries and metatable.
---@param object any
---@return any
local function contents(object) return getmetatable(object) == "sealed" and native.contents(object) or object end

---@param object any
local function check_unsealed(object)
  if getmetatable(object) == "sealed" then error("attempt to modify a readonly table", 0) end
end

function globals.rawget(object, key) return rawget(contents(object), key) end
function globals.rawlen(object) return rawlen(contents(object)) end

function globals.rawset(object, key, value)
  check_unsealed(object)
  return rawset(object, key, value)
end

function globals.getmetatable(object)
  local meta = getmetatable(contents(object))
  return type(meta) == "table" and native.sealed_as(meta) or meta
end

function globals.setmetatable(object, meta)
  check_unsealed(object)
  if type(meta) == "table" and rawget(contents(meta), "__gc") ~= nil then
    error "__gc would make play depend on the garbage collector"
  end
  return setmetatable(object, contents(meta))
end

native.guard_with(function(object, key, value)
  local entries = contents(object)
  local meta = native.metatable_of(entries)
  local own = meta and rawget(entries, key) == nil and rawget(meta, "__newindex")
  if type(own) ~= "function" then error("attempt to modify a readonly table", 0) end
  own(object, key, value)
end, function(object) return #contents(object) end)

-- Order

---Lua's own sort picks its pivots by the clock, so it would leave ties in any order.
---@param list any[]
---@param before fun(a: any, b: any): boolean
local function merge_sort(list, before)
  local count, from, to, run = #list, list, {}, 1
  while run < count do
    for first = 1, count, 2 * run do
      local left, right = first, math.min(first + run, count + 1)
      local middle, last = right, math.min(first + 2 * run - 1, count)
      for at = first, last do
        if left < middle and (right > last or not before(from[right], from[left])) then
          to[at], left = from[left], left + 1
        else
          to[at], right = from[right], right + 1
        end
      end
    end
    from, to, run = to, from, 2 * run
  end
  move(from, 1, count, 1, list)
end
globals.table.sort = merge_sort

local RANKS = { number = 2, string = 3, boolean = 4, userdata = 5 }

---@param key any
---@return integer
local function rank(key) return type(key) == "number" and key > 0 and key % 1 == 0 and 1 or RANKS[type(key)] or 6 end

---Positions come first. Tables and functions have no order but their addresses.
---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
  local own, other = rank(a), rank(b)
  if own ~= other then return own < other end
  if own <= RANKS.string then return a < b end
  if own == RANKS.boolean then return b and not a end
  return native.address(a) < native.address(b)
end

-- Where a text goes in a table differs from run to run, so tables are walked in the order of their keys.
function globals.next(object, after)
  object = contents(object)
  local position = after == nil and 1 or rank(after) == 1 and after + 1
  if position and rawget(object, position) ~= nil then return position, rawget(object, position) end
  local least
  for key in next, object do
    if (after == nil or precedes(after, key)) and (least == nil or precedes(key, least)) then least = key end
  end
  if least == nil then return nil end
  return least, rawget(object, least)
end

function globals.pairs(object)
  local entries, keys, at, is_list = contents(object), {}, 0, true
  for key in next, entries do
    keys[#keys + 1] = key
    is_list = is_list and key == #keys
  end
  if not is_list then merge_sort(keys, precedes) end
  return function()
    repeat
      at = at + 1
    until keys[at] == nil or rawget(entries, keys[at]) ~= nil
    if keys[at] == nil then return nil end
    return keys[at], rawget(entries, keys[at])
  end
end

-- The prelude walks all tables with this, in any order.
return function(object) return next, contents(object) end
