-- Areas that fill up again. Each has one timekeeper, which holds its timer and the list of its places.

local common, goods = use "common", use "goods"

---@class resets: Module
local resets, mud = ...

local settings = { every = "delay", when = "=always|=empty|=never", message = "message" }
resets.options = { every = "15m", when = "always" }
resets.shapes = settings
registry("area", settings)

local entry_shape = goods.shape()
entry_shape.remove, entry_shape["|"] = "boolean", "boolean"
fields { resets = { entry_shape } }

---@param area string
---@param name string
---@return any
local function setting(area, name) return (declared("area")[area] or {})[name] or resets.options[name] end

---Tells each player in the room of those of the things that they can see.
---@param room Entity
---@param key string
---@param things Entity[]
local function announce(room, key, things)
  for _, player in ipairs(#things > 0 and room:holds "player" and common.all_inside(room) or {}) do
    local seen = {}
    for _, thing in ipairs(player:is "player" and things or {}) do
      if mud.can_see(player, thing) then table.insert(seen, thing) end
    end
    if #seen > 0 then player:tell(wording("resets." .. key), { things = seen }) end
  end
end

---Whether a door or container that has just been made fast shuts anyone in. If not, each place behind it in which a player
---has left the game remembers it.
---@param thing Entity
---@return boolean
local function shuts_anyone_in(thing)
  local places, slept_in = thing:is "door" and mud.shut_off_by(thing) or { thing }, {}
  for _, place in ipairs(places) do
    if place:holds "player" then return true end
    if place.shut_by then table.insert(slept_in, place) end
  end
  for _, place in ipairs(slept_in) do
    place.shut_by[thing] = now()
  end
  return false
end

---@param thing Entity
local function unfasten(thing)
  thing.locked = false
  if thing.openable == false then thing.open = true end
end

on("logout", function(player)
  if is_guest(player) then return end
  player.logged_out_at = now()
  local place = player.holder
  while place do
    if not place.shut_by then place.shut_by = {} end
    place = place.holder
  end
end)
on("login", function(player)
  local place = player.holder
  while place do
    for thing, time in pairs(place.shut_by or {}) do
      if thing.exists and time >= (player.logged_out_at or math.huge) then unfasten(thing) end
    end
    place = place.holder
  end
end)

---@param thing Entity
---@return boolean
local function is_fast(thing) return not thing.open and (thing.locked or thing.openable == false) or false end

---Closes and locks a door or container as it was defined, but never on a player.
---@param thing Entity
local function relock(thing)
  local was_open, was_locked, was_fast = thing.open or false, thing.locked or false, is_fast(thing)
  local open, locked = defined(thing.definition, "open"), defined(thing.definition, "locked")
  if was_open == (open or false) and was_locked == (locked or false) or thing:holds "player" then return end
  thing.open, thing.locked = open, locked
  local is_door = thing:is "door"
  if is_fast(thing) and not was_fast and shuts_anyone_in(thing) then unfasten(thing) end
  local key = (thing.open or false) ~= was_open and (thing.open and "opens" or "closes")
    or (thing.locked or false) ~= was_locked and "clicks"
  if key and not is_door then
    announce(thing.room, key, { thing })
  elseif key and not thing.hidden then
    thing:tell(wording("resets." .. key), { things = { thing } })
  end
end

---@param holder Entity
---@param id string
---@return Entity[]
local function exactly(holder, id)
  local found = {}
  for _, thing in ipairs(holder:contents(id)) do
    if thing.definition == id then found[#found + 1] = thing end
  end
  return found
end

---Makes what is missing. An NPC is missing once it is dead, and anything else once it has been taken.
---@param holder Entity
---@param entries (Goods|{ remove: boolean? })[]
---@param changes { made: Entity[], removed: Entity[] } What it adds to.
local function top_up(holder, entries, changes)
  local wanted, was_empty, made = {}, #holder:contents() == 0, holder.made or {}
  for _, entry in ipairs(entries) do
    local id = entry.id
    local there = was_empty and {} or exactly(holder, id)
    for _ = 1, entry.remove and 0 or entry.count or 1 do
      wanted[id] = (wanted[id] or 0) + 1
      local key, thing = id .. " " .. wanted[id], there[wanted[id]]
      if thing and thing:is "container" then
        relock(thing)
        top_up(thing, entry.contents or {}, changes)
      elseif not made[key] and (not thing or thing:is "npc") then
        local new = goods.make_one(entry, holder)
        if new and new:is "npc" then made[key] = new end
        changes.made[#changes.made + 1] = new
      end
    end
  end
  if not holder.made and next(made) then holder.made = made end
  -- What is both removed and made has just been refreshed, without losing what players left in it.
  for _, entry in ipairs(entries) do
    for _, thing in ipairs(entry.remove and not wanted[entry.id] and exactly(holder, entry.id) or {}) do
      if not (thing:is "npc" and common.responsible(thing)) then table.insert(changes.removed, thing) end
    end
  end
end

---@param place Entity
---@param is_new boolean? It has just been made, and is filled wherever it is.
local function reset_place(place, is_new)
  local entries = place.exists and defined(place.definition, "resets")
  if not entries or entries[1] == false then return end
  -- What a player holds is theirs, and so is what their pet or corpse holds.
  if not is_new and place.holder and common.responsible(place.holder) then return end
  if place.open ~= nil and place.room then relock(place) end
  if entries[1] == true then return end
  local changes = { made = {}, removed = {} }
  top_up(place, entries, changes)
  if not is_new then
    announce(place.room, "appears", changes.made)
    announce(place.room, "vanishes", changes.removed)
  end
  for _, thing in ipairs(changes.removed) do
    if thing.exists then common.use_up(thing) end
  end
end

---@param area string
---@return Entity[]
local function players_in(area)
  local found = {}
  for _, player in ipairs(players()) do
    if common.area_of(player.room) == area then table.insert(found, player) end
  end
  return found
end

---Resets an area now.
---@param area string Empty for the top of the world.
function resets.reset(area)
  local timekeeper = (common.backstage().areas or {})[area]
  if timekeeper then timekeeper:try("reset_area", { area = area }) end
end

command "reset_area" {
  perform = function(act)
    for _, place in ipairs(act.actor.places) do
      reset_place(place)
    end
    local message = setting(act.area, "message")
    for _, player in ipairs(message and players_in(act.area) or {}) do
      player:tell(message, { actor = player })
    end
  end,
}

extend "timekeeper" {
  ---@param self Entity
  reset_due = function(self)
    if #self.places == 0 then return end
    if setting(self.area, "when") == "always" or #players_in(self.area) == 0 then resets.reset(self.area) end
  end,
}

---@return table<string, Entity[]>
local function places_by_area()
  local by_area, seen = {}, {}
  for _, id in ipairs(definitions "resets") do
    for _, place in ipairs(instances(id)) do
      local area = common.area_of(place)
      by_area[area] = by_area[area] or {}
      if not seen[place] and not copy_of(place) then table.insert(by_area[area], place) end
      seen[place] = true
    end
  end
  return by_area
end

---Gives each area its timekeeper, and fills the places that have never been filled.
local function set_up()
  local backstage, by_area = common.backstage(), places_by_area()
  if not backstage.areas then backstage.areas = {} end
  -- The timekeeper that each place last had. An edit may bring back a place that an earlier one took away.
  -- selene: allow(manual_table_clone)
  local keepers = {}
  for place, timekeeper in pairs(backstage.absent_places or {}) do
    keepers[place] = timekeeper
  end
  for _, timekeeper in pairs(backstage.areas) do
    for _, place in ipairs(timekeeper.places) do
      keepers[place] = timekeeper
    end
    timekeeper.places = {}
  end
  for _, area in ipairs(common.sorted_keys(by_area)) do
    local timekeeper, earlier = backstage.areas[area], keepers[by_area[area][1]]
    -- The area has been renamed.
    if not timekeeper and earlier and not by_area[earlier.area] then
      timekeeper, backstage.areas[earlier.area] = earlier, nil
    end
    timekeeper = timekeeper or spawn("timekeeper", backstage)
    for _, place in ipairs(by_area[area]) do
      if not keepers[place] then reset_place(place) end
      keepers[place] = nil
    end
    local period = setting(area, "when") ~= "never" and seconds(setting(area, "every")) or nil
    if not period then
      timekeeper:cancel "reset_due"
    elseif period ~= timekeeper.period then
      timekeeper:every(period, "reset_due")
    end
    backstage.areas[area], timekeeper.area, timekeeper.period, timekeeper.places =
      timekeeper, area, period, by_area[area]
  end
  local is_waiting = {}
  for _, timekeeper in pairs(keepers) do
    is_waiting[timekeeper] = true
  end
  for area, timekeeper in pairs(backstage.areas) do
    if not by_area[area] and not is_waiting[timekeeper] then timekeeper:destroy() end
  end
  backstage.absent_places = next(keepers) and keepers or nil
end
on("start", set_up)
on("edit", function(renamed)
  for _, kind in ipairs(next(renamed) and { "room", "container" } or {}) do
    for _, holder in ipairs(instances(kind)) do
      for _, key in ipairs(type(holder.made) == "table" and common.sorted_keys(holder.made) or {}) do
        local new = string.gsub(key, "^%S+", renamed)
        if new ~= key then
          holder.made[new], holder.made[key] = holder.made[key], nil
        end
      end
    end
  end
  set_up()
end)

-- A private copy, or anything else that is made after the start, is filled once.
for _, kind in ipairs { "room", "container" } do
  extend(kind) {
    on = {
      spawn = function(self)
        if self.resets and state.backstage and state.backstage.areas then reset_place(self, true) end
      end,
    },
  }
end
