-- What the other modules share.

---@class common: Module
local common = ...

---Timers of which there may be thousands fall due on this beat, so that a server wakes and saves once for many.
common.BEAT = 1 / 16

room "backstage" { template = true }
item "timekeeper" {}

---A room with no way in, for timekeepers, the dead, and what modules must remember of the whole world.
---@return Entity
function common.backstage()
  state.backstage = state.backstage or spawn "backstage"
  return state.backstage
end

---@param definition Definition
function common.extend_people(definition)
  extend "player"(definition)
  extend "npc"(definition)
end

---@param thing Entity
---@return boolean
function common.is_person(thing) return thing:is "npc" or thing:is "player" end

---@param thing Entity
---@return string area Empty at the top of the world.
function common.area_of(thing) return string.match(thing.definition, "^(.*):") or "" end

---The area that an NPC keeps to when it wanders or flees; nil if it keeps to none.
---@param who Entity
---@return string?
function common.range_of(who)
  return who:is "npc" and not (who.roams or who.following) and common.area_of(who.room) or nil
end

---The player who answers for what someone or something does: themselves, its `owner`, its leader, or whoever holds it.
---@param cause Entity?
---@return Entity?
function common.responsible(cause)
  -- Followers can form a ring.
  for _ = 1, 8 do
    if not cause or cause:is "player" then return cause end
    if cause:is "room" then return nil end
    local owner, is_npc = cause.pet_of or cause.owner, cause:is "npc"
    cause = type(owner) == "userdata" and owner or is_npc and cause.following or not is_npc and cause.holder or nil
  end
  return nil
end

---Runs a function on each of a kind when it is made, and again after each edit to the world.
---@param kind string
---@param prepare fun(self: Entity)
function common.prepare(kind, prepare)
  extend(kind) { on = { spawn = prepare } }
  on("edit", function()
    for _, thing in ipairs(instances(kind)) do
      prepare(thing)
    end
  end)
end

---Looks for slips that no shape can find, when the world is made or edited. `mud check` shows the warnings.
---@param look fun(complain: fun(format: string, ...: any))
function common.check(look)
  local function run()
    look(function(format, ...) print("warning: " .. string.format(format, ...)) end)
  end
  on("start", run)
  on("edit", run)
end

---@type table<"player"|"npc", fun(who: Entity)[]>
local greeters = { player = {}, npc = {} }

---@param who Entity
local function greet(who)
  local kind = who:is "player" and "player" or #greeters.npc > 0 and who:is "npc" and "npc"
  if not kind then return end
  for _, greeter in ipairs(greeters[kind]) do
    if who.exists and who.room then greeter(who) end
  end
end

---All share one hook, since whatever comes into a room sets it off.
---@param kind "player"|"npc"
---@param greeter fun(who: Entity)
local function add_greeter(kind, greeter)
  table.insert(greeters[kind], greeter)
  if #greeters.player + #greeters.npc > 1 then return end
  on("login", greet)
  extend "room" { on = { enter = function(_, thing) greet(thing) end } }
end

---Runs a function when a player comes into a room by any means.
---@param greeter fun(player: Entity)
function common.on_arrival(greeter) add_greeter("player", greeter) end

---Likewise for an NPC.
---@param greeter fun(who: Entity)
function common.on_npc_arrival(greeter) add_greeter("npc", greeter) end

---@param list any[]?
---@param wanted any
---@return integer?
function common.position(list, wanted)
  for index, value in ipairs(list or {}) do
    if value == wanted then return index end
  end
  return nil
end

---@param map table<string, any>?
---@return string[]
function common.sorted_keys(map)
  local keys = {}
  for key in pairs(map or {}) do
    table.insert(keys, key)
  end
  table.sort(keys)
  return keys
end

---An entry of a registry, which must exist.
---@param word string
---@param id string
---@return any
function common.entry(word, id) return declared(word)[id] or error(string.format('there is no %s "%s"', word, id), 0) end

---What players call an entry of a registry.
---@param word string
---@param id string
---@return string
function common.title(word, id) return common.entry(word, id).name or (string.gsub(id, "_", " ")) end

---A property of an entity or, given an id, of a definition.
---@param source string|Entity|table
---@param name string
---@return any
function common.property(source, name)
  if type(source) == "string" then return defined(source, name) end
  return source[name]
end

---What using a thing can change about it, in a form to compare.
---@param source string|Entity
---@return string
function common.condition(source)
  local left = common.property(source, "drinkable") or 0
  if left == 0 then return "" end
  return string.format(
    "%s %s %s",
    left,
    common.property(source, "liquid"),
    common.property(source, "poisoned") or false
  )
end

---A candidate that goes by the names of a thing, a definition or an entry.
---@param id string
---@param source string|Entity|table
---@return Candidate
function common.candidate(id, source)
  local candidate = { id = id }
  for _, field in ipairs { "name", "aliases", "adjectives", "plural" } do
    candidate[field] = common.property(source, field)
  end
  return candidate
end

---What is in a holder or in the open containers there, but for what is hidden.
---@param holder Entity
---@param id string?
---@param found Entity[]?
---@return Entity[]
function common.within(holder, id, found)
  found = found or {}
  for _, thing in ipairs(holder:contents()) do
    if not thing.hidden then
      if not id or thing:is(id) then table.insert(found, thing) end
      if thing.open then common.within(thing, id, found) end
    end
  end
  return found
end

---Everything inside a holder, however deep.
---@param holder Entity
---@param found Entity[]?
---@return Entity[]
function common.all_inside(holder, found)
  found = found or {}
  for _, thing in ipairs(holder:contents()) do
    table.insert(found, thing)
    common.all_inside(thing, found)
  end
  return found
end

---Destroys a thing, and leaves what it held where it was.
---@param thing Entity
function common.use_up(thing)
  for _, inside in ipairs(thing:contents()) do
    inside:move_to(thing.holder)
  end
  thing:destroy()
end

---Shows a player rows of cells, lined up.
---@param player Entity
---@param rows (string|number)[][]
function common.show(player, rows) player:tell("{#plain}{text}{/}", { text = columns(rows) }) end
