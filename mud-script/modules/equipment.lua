-- What wearing and wielding do for someone. The verbs themselves are the standard library's.

local common, stats = use "common", use "stats"
local views = use "views"
use "goods"

---@class equipment: Module
local equipment = ...

equipment.options = { shield = "shield" }

fields {
  armour = "number",
  damage = "dice",
  modifiers = { ["*"] = "number" },
  min_level = "whole",
  two_handed = "boolean",
  cursed = "boolean",
}

---What someone wears or wields.
---@param who Entity
---@return Entity[]
function equipment.of(who)
  local found = {}
  for _, thing in ipairs(who:contents()) do
    if thing.worn or thing.wielded then table.insert(found, thing) end
  end
  return found
end

---@param who Entity
---@return Entity?
function equipment.weapon(who)
  for _, thing in ipairs(who:contents()) do
    if thing.wielded then return thing end
  end
  return nil
end

---What a thing does for its user, in words: "damage 1d6, strength +1".
---@param thing Entity|string An entity, or a definition's id.
---@return string
function equipment.summary(thing)
  local parts, modifiers = {}, common.property(thing, "modifiers")
  for _, name in ipairs { "damage", "armour" } do
    local value = common.property(thing, name)
    if value then table.insert(parts, stats.label(name) .. " " .. value) end
  end
  for _, name in ipairs(common.sorted_keys(modifiers)) do
    table.insert(parts, stats.label(name) .. (modifiers[name] < 0 and " " or " +") .. modifiers[name])
  end
  return table.concat(parts, wording "grammar.comma")
end

table.insert(stats.sources, function(who, add)
  for _, thing in ipairs(equipment.of(who)) do
    add(thing.modifiers)
    add(thing.armour and { armour = thing.armour })
  end
end)

---@param act Act
local function check_fit(act)
  local item, shield = act.item, equipment.options.shield
  if (item.min_level or 0) > act.actor.level then refuse(wording "equipment.level", { level = item.min_level }) end
  for _, other in ipairs(equipment.of(act.actor)) do
    local wields, wears = item, other
    if act.action == "wear" then
      wields, wears = other, item
    end
    if wields.two_handed and wears.wearable == shield then refuse(wording "equipment.hands", { with = other }) end
  end
end
before("wear", check_fit)
before("wield", check_fit)

before("remove", function(act)
  if act.item.cursed and (act.item.worn or act.item.wielded) then refuse(wording "equipment.cursed") end
end)

for _, action in ipairs { "wear", "wield", "remove" } do
  after(action, function(act) stats.refresh(act.actor) end)
end

after("examine", function(act)
  local summary = act.item:is "item" and equipment.summary(act.item) or ""
  if summary ~= "" then act:reply(wording "equipment.summary", { text = summary }) end
end)

-- Scripts can take a thing away, or destroy it, without any action.
common.extend_people {
  armour = 0,
  on = {
    leave = function(self, thing)
      if thing.modifiers or thing.armour then stats.refresh(self) end
    end,
  },
}
extend "item" {
  on = {
    destroy = function(self)
      if not (self.worn or self.wielded) or not common.is_person(self.holder) then return end
      self.worn, self.wielded = false, false
      stats.refresh(self.holder)
    end,
  },
}

---@param who Entity
---@return table[]
local function shown(who)
  local all = {}
  for _, thing in ipairs(equipment.of(who)) do
    local place = thing.wielded and "wielded" or type(thing.wearable) == "string" and thing.wearable or "worn"
    table.insert(all, {
      id = thing,
      name = views.name(thing, who),
      place = place,
      place_name = wording("worn_on." .. place, place),
      summary = equipment.summary(thing),
    })
  end
  return all
end
views.add("equipment", shown)

command "equipment" {
  hooks = false,
  perform = function(act)
    local rows = {}
    for index, thing in ipairs(shown(act.actor)) do
      rows[index] = { thing.place_name, thing.name, thing.summary }
    end
    if #rows == 0 then return act:reply(wording "equipment.none") end
    common.show(act.actor, rows)
  end,
}
