-- Makes things from lists of data: someone's gear, a corpse's loot, a room's resets, a quest's reward.

local common, dice = use "common", use "dice"

---@class Goods
---@field id string
---@field count? integer
---@field chance? number
---@field limit? integer
---@field worn? boolean
---@field wielded? boolean
---@field contents? Goods[]

---@class goods: Module
local goods = ...

---The shape of one entry of such a list.
---@return table
function goods.shape()
  return {
    "id",
    ["id!"] = "template",
    count = "whole",
    chance = "number",
    limit = "whole",
    worn = "boolean",
    wielded = "boolean",
    contents = "@gear",
  }
end

fields { gear = { goods.shape() } }

-- Where things have a value, guests who came and went could mint them.
extend "player" { outfit_guests = false }

---What absent players carry is not counted, or one of them could keep the only key for ever.
---@param id string
---@param limit integer
---@return boolean
local function is_at_limit(id, limit)
  if count_instances(id) < limit then return false end
  local count = 0
  for _, thing in ipairs(instances(id)) do
    if thing.room then count = count + 1 end
  end
  return count >= limit
end

---Makes one of an entry, with its contents, unless its chance or its limit says otherwise.
---@param entry Goods
---@param holder Entity
---@return Entity?
function goods.make_one(entry, holder)
  if entry.chance and not dice.chance(entry.chance) or entry.limit and is_at_limit(entry.id, entry.limit) then
    return nil
  end
  local thing = spawn(entry.id, holder)
  if entry.worn then thing.worn = true end
  if entry.wielded then thing.wielded = true end
  if entry.contents then goods.equip(thing, entry.contents) end
  return thing
end

---@param entries Goods[]?
---@param holder Entity
---@return Entity[] made
function goods.make(entries, holder)
  local made = {}
  for _, entry in ipairs(entries or {}) do
    for _ = 1, entry.count or 1 do
      made[#made + 1] = goods.make_one(entry, holder)
    end
  end
  return made
end

---Fills someone or something that is new.
---@param holder Entity
---@param entries Goods[]?
function goods.equip(holder, entries)
  local changes_them = false
  for _, thing in ipairs(goods.make(entries, holder)) do
    changes_them = changes_them or thing.worn or thing.wielded
  end
  if changes_them and holder.equipped then holder:equipped() end
end

common.extend_people {
  on = {
    spawn = function(self)
      if self.gear and is_outfitted(self) then goods.equip(self, defined(self.definition, "gear")) end
    end,
  },
}

along_with("stats", function(stats) common.extend_people { equipped = stats.restore } end)
