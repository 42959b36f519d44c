-- Attributes, health and other pools, regeneration, experience and levels.

local common, dice = use "common", use "dice"
local views = use "views"

---@alias Modifiers table<string, number>
---@alias AddModifiers fun(modifiers: Modifiers?, times: number?)

---@class stats: Module
local stats, mud = ...

stats.options = {
  attributes = { "strength", "dexterity", "intelligence" },
  pools = { "hp", "mp" },
  regenerate_every = "5s",
  max_level = 50,
  ---@type fun(level: integer): integer
  xp_for = function(level) return 50 * level * (level - 1) end,
}
stats.shapes = { attributes = { "text" }, pools = { "text" }, regenerate_every = "delay", max_level = "count" }

---Each adds the modifiers that someone has from one cause, such as what they wear.
---@type fun(who: Entity, add: AddModifiers)[]
stats.sources = {}

fields {
  level = "count",
  hp = "!is filled in play; write `max_hp`",
  max_hp = "count",
  max_mp = "whole",
  hit_dice = "dice",
  strength = "number",
  dexterity = "number",
  intelligence = "number",
  regeneration = "number",
  per_level = { ["*"] = "number" },
  healing = "number",
  heals = "dice",
}

---@param amount any
local function check_amount(amount)
  if type(amount) ~= "number" or amount < 0 or amount % 1 ~= 0 then
    error(string.format("an amount is a whole number from 0, not %s", tostring(amount)), 0)
  end
end

---@param pool string
---@return integer
local function least_of(pool) return pool == "hp" and 1 or 0 end

---@param who Entity
---@param pool string
---@return integer?
local function most_of(who, pool)
  local most = who["max_" .. pool]
  return most and math.max(least_of(pool), math.floor(most))
end

---Only those who lack something have a timer.
---@param who Entity
local function start_regenerating(who)
  if not who:time_left "regenerate" then who:every(stats.options.regenerate_every, "regenerate") end
end

---In a save of format 1 a property may hold its modifiers too, and `tally` what it came to from its definition's value.
---@param who Entity
local function separate_base(who)
  local bonuses = {}
  for name, total in pairs(who.tally) do
    local usual = defined(who.definition, name)
    bonuses[name] = total - (usual or 0)
    local base = (who[name] or 0) - bonuses[name]
    who[name] = (usual or math.abs(base) > 1e-9) and base or nil
  end
  mud.set_modifiers(who, bonuses)
  who.tally = nil
end

---@param who Entity
---@param fills boolean? Whether to fill every pool too.
local function refresh(who, fills)
  if type(who.tally) == "table" then separate_base(who) end
  ---@type Modifiers
  local bonuses = {}
  ---@type AddModifiers
  local function add(modifiers, times)
    if not modifiers then return end
    for name, amount in pairs(modifiers) do
      bonuses[name] = (bonuses[name] or 0) + amount * (times or 1)
    end
  end
  if who.per_level then add(who.per_level, who.level - defined(who.definition, "level")) end
  for _, source in ipairs(stats.sources) do
    source(who, add)
  end
  for _, pool in ipairs(stats.options.pools) do
    local name = "max_" .. pool
    if bonuses[name] then bonuses[name] = math.max(bonuses[name], least_of(pool) - (mud.base_value(who, name) or 0)) end
    -- A pool that only a modifier gives them goes with it, and begins empty, or putting a ring on again would fill it.
    if (who[name] or bonuses[name]) and not mud.base_value(who, name) then
      who[pool] = bonuses[name] and (who[pool] or 0)
    end
  end
  mud.set_modifiers(who, bonuses)
  for _, pool in ipairs(stats.options.pools) do
    local most = most_of(who, pool)
    if most then
      who[pool] = math.min(not fills and who[pool] or most, most)
      if who[pool] < most then start_regenerating(who) end
    end
  end
  if who.xp then who.max_xp = who.level < stats.options.max_level and stats.options.xp_for(who.level + 1) or nil end
end

---Works out someone's modifiers again.
---@param who Entity
function stats.refresh(who) refresh(who) end

---Fills every pool.
---@param who Entity
function stats.restore(who)
  for _, pool in ipairs(stats.options.pools) do
    who[pool] = nil
  end
  who:cancel "regenerate"
  refresh(who, true)
end

---What an attribute adds to a roll: 1 for each 2 above 10.
---@param who Entity
---@param attribute string
---@return integer
function stats.bonus(who, attribute) return math.floor(((who[attribute] or 10) - 10) / 2) end

---@param name string
---@return string
function stats.label(name) return wording("stat." .. name, (string.gsub(name, "_", " "))) end

---@param who Entity
---@param amount integer
---@param pool string? Health by default.
---@return integer gained
function stats.heal(who, amount, pool)
  check_amount(amount)
  pool = pool or "hp"
  local gained = math.max(0, math.min(amount, (most_of(who, pool) or 0) - (who[pool] or 0)))
  if gained > 0 then who[pool] = (who[pool] or 0) + gained end
  return gained
end

---Takes health. At none, it calls their method `collapse`, if they have one.
---@param who Entity
---@param amount integer
---@param by Entity?
function stats.hurt(who, amount, by)
  check_amount(amount)
  if amount == 0 or who.dead then return end
  who.hp = math.max(0, who.hp - amount)
  start_regenerating(who)
  if who.hp == 0 and who.collapse then who:collapse(by) end
end

---Takes from a pool, or refuses. Nobody can spend their last point of health.
---@param who Entity
---@param pool string
---@param amount integer
function stats.spend(who, pool, amount)
  check_amount(amount)
  local left = (who[pool] or 0) - amount
  if left < least_of(pool) then refuse(wording "stats.lacking", { actor = who, pool = stats.label(pool) }) end
  who[pool] = left
  start_regenerating(who)
end

---@param who Entity
---@return boolean
local function has_earned_level(who) return who.max_xp ~= nil and who.xp >= who.max_xp end

---One who is away gains their levels when they come back.
---@param who Entity
local function gain_levels(who)
  while who.room and has_earned_level(who) do
    local level = who.level
    who:try "level_up"
    if who.level == level then break end
  end
end

---@param who Entity
---@param amount integer
function stats.gain_xp(who, amount)
  check_amount(amount)
  if not who.xp or amount == 0 then return end
  who.xp = who.xp + amount
  who:tell(wording "stats.xp", { amount = amount })
  gain_levels(who)
end

command "level_up" {
  perform = function(act)
    if act.actor.xp and not has_earned_level(act.actor) then refuse(wording "level_up.unearned") end
    act.actor.level = act.actor.level + 1
    stats.restore(act.actor)
    act:tell(wording "level_up.done", { level = act.actor.level })
  end,
}

---@param who Entity
---@return table[]
local function shown(who)
  local all = {}
  for _, names in ipairs { { "level", "xp" }, stats.options.pools, stats.options.attributes } do
    for _, name in ipairs(names) do
      if who[name] then
        table.insert(all, { id = name, name = stats.label(name), value = who[name], max = who["max_" .. name] })
      end
    end
  end
  return all
end
views.add("stats", shown)

command "stats" {
  hooks = false,
  perform = function(act)
    local rows = {}
    for index, stat in ipairs(shown(act.actor)) do
      rows[index] = { stat.name, stat.value .. (stat.max and "/" .. stat.max or "") }
    end
    common.show(act.actor, rows)
  end,
}

---@param act Act
local function nourish(act)
  local gained = act.item.heals and stats.heal(act.actor, dice.roll(act.item.heals)) or 0
  if gained > 0 then act:reply(wording "stats.healed", { amount = gained }) end
end
after("eat", nourish)
after("drink", nourish)

---How hurt someone looks; nil if they are whole.
---@param who Entity
---@return "scratched"|"hurt"|"dying"|nil
function stats.condition(who)
  local left, most = who.hp, most_of(who, "hp")
  if not (left and most) or left >= most then return nil end
  return left * 4 <= most and "dying" or left * 2 <= most and "hurt" or "scratched"
end

common.extend_people {
  level = 1,
  max_hp = 20,
  strength = 10,
  dexterity = 10,
  intelligence = 10,
  regeneration = 5,
  instead = {
    examine = function(self, act)
      local condition = stats.condition(self)
      act.has_more = act.has_more or condition ~= nil
      act:default()
      if condition then act:reply(wording("stats." .. condition)) end
    end,
  },
  on = {
    spawn = function(self)
      if self.hit_dice then
        self.max_hp = self.max_hp - defined(self.definition, "max_hp") + math.max(1, dice.roll(self.hit_dice))
      end
      stats.restore(self)
    end,
  },
  ---@param self Entity
  regenerate = function(self)
    if self.fighting then return end
    local percent, lacking = self.regeneration * (self.room.healing or 1), false
    for _, pool in ipairs(stats.options.pools) do
      local most = most_of(self, pool)
      if most then
        stats.heal(self, math.max(0, math.ceil(most * percent / 100)), pool)
        lacking = lacking or self[pool] < most
      end
    end
    if not lacking then self:cancel "regenerate" end
  end,
}

extend "player" { xp = 0, per_level = { max_hp = 6 } }

---An edit that lowers a maximum may be taken back, so what it cuts from a pool is kept until play changes that pool.
---@param who Entity
local function refresh_after_edit(who)
  local earlier, before, cuts = who.cut_by_edit, {}, nil
  for _, pool in ipairs(stats.options.pools) do
    local cut = earlier and earlier[pool]
    if cut and cut.to == who[pool] then who[pool] = cut.from end
    before[pool] = who[pool]
  end
  stats.refresh(who)
  for pool, from in pairs(before) do
    if who[pool] < from then
      cuts = cuts or {}
      cuts[pool] = { from = from, to = who[pool] }
    end
  end
  who.cut_by_edit = cuts
end

on("login", function(player)
  stats.refresh(player)
  gain_levels(player)
end)
on("edit", function()
  for _, kind in ipairs { "player", "npc" } do
    for _, who in ipairs(instances(kind)) do
      refresh_after_edit(who)
    end
  end
end)
on("restart", function(player)
  for _, name in ipairs { "level", "xp" } do
    mud.set_base_value(player, name, defined("player", name))
  end
  stats.restore(player)
end)
