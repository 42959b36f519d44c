-- Fits Lua's library to the engine: tables stored in the world act like any other, nothing reaches outside,
-- nothing depends on an address, and no library call can run long without being counted.

---@type table<string, any>, fun(object: table): function, table
local native, each = ...

-- selene: allow(global_usage)
local globals = _G --[[@as table<string, any>]]

---A new table of the entries that an iterator gives.
---@param ... any
---@return table
local function collect(...)
  -- selene: allow(manual_table_clone)
  local copy = {}
  for key, entry in ... do
    copy[key] = entry
  end
  return copy
end

local raw, raw_table, raw_string = collect(each(globals)), collect(each(table)), collect(each(string))
local getmetatable, type, select, error = getmetatable, type, select, error

for _, name in ipairs { "collectgarbage", "gcinfo", "getfenv", "setfenv", "loadstring", "newproxy" } do
  globals[name] = nil
end

-- Stored tables

---@param value any
---@return boolean
local function is_stored(value) return getmetatable(value) == "stored" end

---A plain table with a stored one's entries; any other value as it is.
---@param value any
---@return any
local function plain(value) return is_stored(value) and collect(native.next, value) or value end

---Makes a function that calls `for_stored` when its first argument is a stored table.
---@param usual function
---@param for_stored function
---@return function
local function either(usual, for_stored)
  return function(list, ...)
    if is_stored(list) then return for_stored(list, ...) end
    return usual(list, ...)
  end
end

globals.getmetatable = either(getmetatable, function() return nil end)
globals.next = either(raw.next, native.next)
globals.rawlen = either(raw.rawlen, function(list) return #list end)
globals.rawget = either(raw.rawget, function(list, key) return list[key] end)
globals.rawset = either(raw.rawset, function(list, key, value)
  list[key] = value
  return list
end)

---@param list table
function globals.pairs(list)
  local meta = getmetatable(list)
  if meta == "stored" then return native.next, list, nil end
  if type(meta) == "table" and meta.__pairs then return meta.__pairs(list) end
  return raw.pairs(list)
end

---@param list table
---@param index integer
---@return integer?, any
local function following(list, index)
  local value = list[index + 1]
  if value ~= nil then return index + 1, value end
end

---@param list table
function globals.ipairs(list)
  if type(list) == "table" and getmetatable(list) ~= nil then return following, list, 0 end
  return raw.ipairs(list)
end

---@type table<string, function>
local tables = table

for _, name in ipairs { "concat", "unpack", "clone", "maxn" } do
  tables[name] = tables[name] and function(list, ...) return raw_table[name](plain(list), ...) end
end
globals.unpack = globals.unpack and tables.unpack
tables.foreach, tables.foreachi, tables.getn = nil, nil, nil

---@param from table
---@param first integer
---@param last integer
---@param target integer
---@param to table?
---@return table
function tables.move(from, first, last, target, to)
  to = to or from
  local backwards = to == from and target > first
  for index = backwards and last or first, backwards and first or last, backwards and -1 or 1 do
    to[target + index - first] = from[index]
  end
  return to
end

tables.insert = either(raw_table.insert, function(list, ...)
  local length = #list
  if select("#", ...) == 1 then
    list[length + 1] = ...
    return
  end
  local position, value = ...
  if position < 1 or position > length + 1 then error("table.insert: position out of bounds", 0) end
  tables.move(list, position, length, position + 1)
  list[position] = value
end)

tables.remove = either(raw_table.remove, function(list, position)
  local length = #list
  position = position or length
  if position < 1 or position > length then return nil end
  local removed = list[position]
  tables.move(list, position + 1, length, position)
  list[length] = nil
  return removed
end)

-- Only Luau has these two.
tables.find = tables.find
  and either(raw_table.find, function(list, wanted, first)
    for index, value in following, list, (first or 1) - 1 do
      if value == wanted then return index end
    end
    return nil
  end)

tables.clear = tables.clear
  and either(raw_table.clear, function(list)
    for key in native.next, list do
      list[key] = nil
    end
  end)

---@param list table
---@param before? fun(a: any, b: any): boolean
function tables.sort(list, before)
  local sorted = plain(list)
  -- Always a Lua function, so that each comparison counts as a step.
  raw_table.sort(sorted, function(a, b)
    if before then return before(a, b) end
    return a < b
  end)
  if sorted ~= list then tables.move(sorted, 1, #sorted, 1, list) end
end

-- Results that repeat from run to run

---@param value any
---@return string
function globals.tostring(value)
  local kind, meta = type(value), getmetatable(value)
  if kind == "function" or kind == "table" and not (type(meta) == "table" and meta.__tostring) then return kind end
  return raw.tostring(value)
end

---@param object table
---@param meta table?
---@return table
function globals.setmetatable(object, meta)
  if type(meta) == "table" and raw.rawget(meta, "__mode") then
    error "weak tables would make play depend on the garbage collector"
  end
  return raw.setmetatable(object, meta)
end

---@type table<string, any>
local maths = math

function maths.randomseed()
  error "the host seeds the dice, so that any game can be replayed; math.random needs no setting up"
end

-- Text

---@type table<string, function>
local strings = string

---@param text string
---@param count integer
---@param separator string?
---@return string
function strings.rep(text, count, separator)
  if type(count) == "number" then native.spend(count / 64) end
  if not separator or count < 1 then return raw_string.rep(text, count) end
  return raw_string.rep(text .. separator, count - 1) .. text
end

---@param template string
---@param ... any
---@return string
function strings.format(template, ...)
  local values = raw_table.pack(...)
  for index = 1, values.n do
    if type(values[index]) ~= "number" then values[index] = globals.tostring(values[index]) end
  end
  return raw_string.format(template, raw_table.unpack(values, 1, values.n))
end

---@param text string
---@param pattern string
---@return function
function strings.gmatch(text, pattern)
  local matches, from_loading = raw_string.gmatch(text, pattern), native.loading()
  if not from_loading then return matches end
  -- It keeps its place, which is state.
  return function()
    globals.__assigning(true, "position")
    return matches()
  end
end

-- A plain search can compare the whole needle at each place, and takes no steps of its own while it does.
for _, name in ipairs { "find", "split" } do
  strings[name] = strings[name]
    and function(text, needle, ...)
      if type(text) == "string" and type(needle) == "string" and #needle > 32 then
        native.spend(#text * #needle / 4096)
      end
      return raw_string[name](text, needle, ...)
    end
end

---@param body function
---@param handler function
---@param ... any
function globals.xpcall(body, handler, ...)
  local results = raw_table.pack(pcall(body, ...))
  if results[1] then return raw_table.unpack(results, 1, results.n) end
  return false, handler(results[2])
end

-- Declaring

for _, word in ipairs { "room", "grid", "item", "container", "door", "npc", "extend", "command" } do
  globals[word] = function(id, fields)
    local declaration = native.declare(word, id)
    if fields ~= nil then return native.fill_in(declaration, fields) end
    return function(later) return native.fill_in(declaration, later) end
  end
end

-- The loader puts a call to this before each assignment to a local of an enclosing function.
---@param from_loading boolean whether that local was made while the world loaded
---@param name string
function globals.__assigning(from_loading, name)
  if from_loading and not native.loading() then
    local why = "`%s` was made while the world loaded, so a change to it would be lost on a reload or restart; "
    error(raw_string.format(why .. "keep it in `state.%s` or on an entity", name, name), 0)
  end
end
globals.__loading = native.loading

---@param word string
local function declare_word(word)
  globals[word] = function(id, fields)
    local origin = native.begin_entry()
    if fields ~= nil then return native.entry(word, id, origin, fields) end
    return function(later) return native.entry(word, id, origin, later) end
  end
end
declare_word "social"

---@param word string
---@param shape any
function globals.registry(word, shape)
  native.registry(word, shape)
  declare_word(word)
end

-- Modules

---@type table<string, table>, table<string, table>
local modules, awaited = {}, {}

---@param name string
---@param module table
---@param options table
---@return table
local function configure(name, module, options)
  local shapes, usual = {}, { string = "text", table = "any" }
  for option, default in raw.next, module.options do
    shapes[option] = usual[type(default)] or type(default)
  end
  for option, shape in raw.next, module.shapes or {} do
    shapes[option] = shape
  end
  native.expect(name, options, shapes)
  for option, value in raw.next, options do
    local is_list_of_one = type(shapes[option]) == "table" and type(value) ~= "table"
    module.options[option] = is_list_of_one and { value } or value
  end
  return module
end

---The globals as the engine made them. A world may take one's name for its own, and a module must still find it.
---@type table<string, any>
local built_in = {}

---@param name string
---@param options table?
---@return table
function globals.use(name, options)
  if not modules[name] then
    local file, code = native.module(name)
    -- It is listed before it runs, so that two modules can use each other.
    modules[name] = raw.setmetatable({ options = {} }, {
      __call = function(module, first, ...)
        -- After `local quest = use "quest"`, `quest "lamp" { ... }` must still declare one.
        if type(first) == "string" and raw.rawget(globals, name) then return globals[name](first, ...) end
        return configure(name, module, first)
      end,
    })
    local outer = native.enter_file(file)
    code(modules[name], built_in, native)
    native.enter_file(outer)
    for _, addition in raw.ipairs(awaited[name] or {}) do
      addition(modules[name])
    end
    awaited[name] = { done = true }
  end
  return options and configure(name, modules[name], options) or modules[name]
end

---@param name string
---@param addition fun(module: table)
function globals.along_with(name, addition)
  local file = native.module_awaiter(name)
  awaited[name] = awaited[name] or {}
  if awaited[name].done then return addition(modules[name]) end
  raw_table.insert(awaited[name], function(module)
    local outer = native.enter_file(file)
    addition(module)
    native.enter_file(outer)
  end)
end

-- Files

---@type table<string, function>, table<string, any>, table<string, boolean>
local chunks, results, running = {}, {}, {}

---Runs a file, once.
---@param path string
---@return any
local function run(path)
  if running[path] then error(path .. " requires itself, directly or not") end
  if results[path] == nil then
    running[path] = true
    local outer = native.enter_file(path)
    local result = chunks[path]()
    native.enter_file(outer)
    running[path], results[path] = nil, result == nil or result
  end
  return results[path]
end

---@param name string
---@return any
function globals.require(name) return run(native.find_file(name, chunks)) end

---@param path string
---@param compiled table<string, function>
local function run_from_top(path, compiled)
  chunks, running = compiled, {}
  run(path)
end

---Makes read-only every table that the world's code can still reach.
---@param functions function[]
local function freeze(functions)
  local seen, waiting = {}, { functions, globals, getmetatable "" }
  ---@param ... any
  local function reach(...)
    for index = 1, select("#", ...) do
      local value = select(index, ...)
      if (type(value) == "table" or type(value) == "function") and not seen[value] then
        seen[value], waiting[#waiting + 1] = true, value
      end
    end
  end
  -- The files have run, and their code is large.
  for path in each(chunks) do
    chunks[path] = run
  end
  while #waiting > 0 do
    local value = raw_table.remove(waiting)
    if type(value) == "function" then
      reach(native.upvalues(value))
    else
      reach(native.seal(value))
      for key, entry in each(value) do
        reach(key, entry)
      end
    end
  end
end

for name, value in raw.next, globals do
  built_in[name] = value
end

setmetatable(globals, {
  __index = function(_, name)
    -- It is made when it is first used, since a world or its host may have a use of its own for so common a word.
    if name ~= "area" or not native.loading() then return native.missing(globals, name) end
    declare_word(name)
    return globals[name]
  end,
  __newindex = function(_, name, value)
    if native.loading() then return raw.rawset(globals, name, value) end
    error(raw_string.format("there is no variable `%s`; declare it `local`, or keep it in `state.%s`", name, name), 0)
  end,
  __metatable = false,
})

return run_from_top, freeze
