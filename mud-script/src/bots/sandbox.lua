-- Fits Lua's library for code that is not trusted: no call can run long between two steps, and no limit can be caught.

---@type fun(), fun(), fun(text: string)
local too_much_work, out_of_memory, write = ...
-- selene: allow(global_usage)
local globals = _G --[[@as table<string, any>]]
local clone = globals.table.clone
local raw, raw_table, raw_string, raw_coroutine = clone(globals), clone(table), clone(string), clone(coroutine)
local type, select, error, tostring, randomseed = type, select, error, tostring, math.randomseed
---@type table<string, function>, table<string, function>, table<string, function>
local strings, tables, coroutines = string, table, coroutine

-- What one call of the library may do without a step: about a tenth of a second's worth.
local MOST_COMPARED, MOST_MOVED = 2 ^ 26, 2 ^ 21

for _, name in ipairs { "_G", "collectgarbage", "gcinfo", "getfenv", "setfenv", "loadstring", "newproxy", "require" } do
  globals[name] = nil
end

---@param ... any
function globals.print(...)
  for index = 1, select("#", ...) do
    if index > 1 then write "\t" end
    write(tostring((select(index, ...))))
  end
  write "\n"
end

-- A search can compare its whole pattern at each place in the text.
for _, name in ipairs { "find", "match", "gmatch", "gsub", "split" } do
  local search = raw_string[name]
  strings[name] = function(text, pattern, ...)
    if type(text) == "string" and type(pattern) == "string" and #text * #pattern > MOST_COMPARED then
      too_much_work()
    end
    return search(text, pattern, ...)
  end
end

---@param text string
---@param count integer
---@param separator string?
---@return string
function strings.rep(text, count, separator)
  if separator and count > 0 then return strings.rep(text .. separator, count - 1) .. text end
  return text == "" and "" or raw_string.rep(text, count)
end

---@param from table
---@param first integer
---@param last integer
---@param ... any
---@return table
function tables.move(from, first, last, ...)
  local is_near = math.abs(first) <= MOST_MOVED and math.abs(last) <= MOST_MOVED
  if not is_near then too_much_work() end
  return raw_table.move(from, first, last, ...)
end

---@param list table
---@param before? fun(a: any, b: any): boolean
function tables.sort(list, before)
  -- Always a Lua function, so that each comparison is a step.
  raw_table.sort(list, function(a, b)
    if before then return before(a, b) end
    return a < b
  end)
end

---Passes on the results of a protected call, unless it ran out of memory.
---@param ok boolean
---@param ... any
---@return boolean, any ...
local function checked(ok, ...)
  if not ok and type((...)) == "string" and raw_string.sub((...), -17) == "not enough memory" then out_of_memory() end
  return ok, ...
end

---@param ... any
function globals.pcall(...) return checked(raw.pcall(...)) end

---@param ... any
function coroutines.resume(...) return checked(raw_coroutine.resume(...)) end

---@param body function
---@param handler function
---@param ... any
function globals.xpcall(body, handler, ...)
  local results = raw_table.pack(checked(raw.pcall(body, ...)))
  if results[1] then return raw_table.unpack(results, 1, results.n) end
  return false, handler(results[2])
end

---@param source function The bot's top level.
---@param own table Its globals.
---@return fun(name: string?, input: any, memory: table?, seed: integer): any, table
return function(source, own)
  return function(name, input, memory, seed)
    raw_table.clear(own)
    own.memory = memory or {}
    randomseed(seed)
    source()
    local answer
    if name then
      local wanted = raw.rawget(own, name)
      if type(wanted) ~= "function" then error("it defines no global function " .. name, 0) end
      answer = wanted(input)
    end
    if type(own.memory) ~= "table" then error("`memory` must stay a table", 0) end
    return answer, own.memory
  end
end
