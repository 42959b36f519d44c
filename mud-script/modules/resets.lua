-- Areas that fill up again. Each has one timekeeper, which holds its timer and the list of its places.

local common, goods = use "common", use "goods"

---@class resets: Module
local resets = ...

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

---@param thing Entity A door or container.
local function relock(thing)
  thing.open, thing.locked = defined(thing.definition, "open"), defined(thing.definition, "locked")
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
local function top_up(holder, entries)
  local wanted, was_empty, made = {}, #holder:contents() == 0, holder.made or {}
  for _, entry in ipairs(entries) do
    local id = entry.id
    local there = was_empty and {} or exactly(holder, id)
    for _ = 1, entry.remove and 0 or entry.count or 1 do
      wanted[id] = (wanted[id] or 0) + 1
      local key, thing = id .. " " .. wanted[id], there[wanted[id]]
      if thing and thing:is "container" then
        relock(thing)
        top_up(thing, entry.contents or {})
      elseif not made[key] and (not thing or thing:is "npc") then
        local new = goods.make_one(entry, holder)
        if new and new:is "npc" then made[key] = new end
      end
    end
  end
  if not holder.made and next(made) then holder.made = made end
  -- What is both removed and made has just been refreshed, without losing what players left in it.
  for _, entry in ipairs(entries) do
    for _, thing in ipairs(entry.remove and not wanted[entry.id] and exactly(holder, entry.id) or {}) do
      common.use_up(thing)
    end
  end
end

---@param place Entity
local function reset_place(place)
  local entries = place.exists and defined(place.definition, "resets")
  if not entries or entries[1] == false then return end
  if place.open ~= nil then relock(place) end
  if entries[1] ~= true then top_up(place, entries) end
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
        if self.resets and state.backstage and state.backstage.areas then reset_place(self) end
      end,
    },
  }
end
