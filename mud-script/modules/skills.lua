-- Skills and spells, with costs and cooldowns. It is part of `combat`.

local combat, common, dice = use "combat", use "common", use "dice"
local effects, stats, views = use "effects", use "stats", use "views"

---@class skills: Module
local skills = ...

-- Under this key, which no skill's id is, the time when any skill can next be used.
local ANY = ""

registry("skill", {
  name = "text",
  aliases = { "text" },
  desc = "text",
  level = "count",
  target = "=foe|=friend|=self",
  cost = { ["*"] = "whole" },
  cooldown = "delay",
  spell = "boolean",
  damage = "dice",
  heal = "dice",
  effect = "effect",
  message = "message",
  perform = "function",
})
fields { skills = { "skill" } }

extend "player" { max_mp = 10 }

common.check(function(complain)
  local all, ids = declared "skill"
  for _, id in ipairs(ids) do
    for _, pool in ipairs(common.sorted_keys(all[id].cost)) do
      if not common.position(stats.options.pools, pool) then
        complain('skill "%s": "%s" is not one of the pools: %s', id, pool, table.concat(stats.options.pools, ", "))
      end
    end
  end
end)

---@param who Entity
---@param id string
---@return boolean
function skills.knows(who, id)
  local level = common.entry("skill", id).level
  return common.position(who.skills, id) ~= nil or level ~= nil and who:is "player" and who.level >= level
end

---@param who Entity
---@param id string
---@return boolean is_new
function skills.teach(who, id)
  if skills.knows(who, id) then return false end
  if not who.skills then who.skills = {} end
  table.insert(who.skills, id)
  who:tell(wording "skills.learnt", { name = common.title("skill", id) })
  return true
end

---@param who Entity
---@return Candidate[]
local function known(who)
  local all, ids = declared "skill"
  local found, taught = {}, {}
  for _, id in ipairs(who.skills or {}) do
    taught[id] = true
  end
  for _, id in ipairs(ids) do
    -- Most skills may be monsters' own, and asking about each would cost more than the spell.
    if (taught[id] or all[id].level) and skills.knows(who, id) then
      table.insert(found, { id = id, name = common.title("skill", id), aliases = all[id].aliases })
    end
  end
  return found
end

---@param who Entity
---@param id string
---@return integer seconds
local function wait_for(who, id) return math.ceil((who.ready_at and who.ready_at[id] or 0) - now() - 1e-6) end

---@param who Entity
---@param skill table
---@param named Entity?
---@return Entity target
---@return boolean is_hostile
local function aim(who, skill, named)
  local harms = skill.damage or skill.effect and common.entry("effect", skill.effect).damage
  local kind = skill.target or harms and "foe" or "friend"
  local target = named or kind ~= "foe" and who or combat.foe(who)
  if not target then refuse(wording "use_skill.whom") end
  ---@cast target Entity
  local objection = kind == "foe" and combat.objection(who, target)
    or kind == "self" and target ~= who and "use_skill.self_only"
    or not common.is_person(target) and "use_skill.thing"
  if objection then refuse(wording(objection), { to = target }) end
  return target, kind == "foe"
end

command "use_skill" {
  perform = function(act)
    local who, id = act.actor, act.skill
    local skill, name = common.entry("skill", id), common.title("skill", id)
    if not skills.knows(who, id) then refuse(wording "cast.unknown", { topic = name }) end
    local target, is_hostile = aim(who, skill, act.to)
    local wait = math.max(wait_for(who, id), wait_for(who, ANY))
    if wait > 0 then refuse(wording "use_skill.not_ready", { name = name, count = wait }) end
    for _, pool in ipairs(common.sorted_keys(skill.cost)) do
      stats.spend(who, pool, skill.cost[pool])
    end
    if not who.ready_at then who.ready_at = {} end
    who.ready_at[id], who.ready_at[ANY] = now() + (skill.cooldown or 0), now() + seconds(combat.options.round)

    act.to = target
    local usual = (skill.spell and "use_skill.spell" or "use_skill.skill") .. (target == who and "" or "_on")
    act:tell(skill.message or wording(usual), { name = name })
    if is_hostile then who:must("engage", { to = target }) end
    local bonus = stats.bonus(who, skill.spell and "intelligence" or "strength")
    if skill.heal then
      act:tell(wording "use_skill.heals", { amount = stats.heal(target, math.max(1, dice.roll(skill.heal) + bonus)) })
    end
    if skill.effect then effects.apply(target, skill.effect, who) end
    if skill.perform then with_self(who, skill.perform, target) end
    if skill.damage and target.exists and target.room == who.room then
      local force = math.max(1, dice.roll(skill.damage) + bonus)
      act.damage = skill.spell and force or combat.soaked(force, target)
      act:tell(wording "use_skill.hurts")
      combat.wound(target, act.damage, who)
    end
  end,
}

command "cast" {
  candidates = { topic = known },
  perform = function(act) act.actor:must("use_skill", { skill = act.topic, to = act.to }) end,
}

---@param who Entity
---@return table[]
local function shown(who)
  local all = {}
  for index, named in ipairs(known(who)) do
    local id = named.id --[[@as string]]
    local skill, costs = common.entry("skill", id), {}
    for _, pool in ipairs(common.sorted_keys(skill.cost)) do
      table.insert(costs, { pool = pool, name = stats.label(pool), amount = skill.cost[pool] })
    end
    all[index] = {
      id = id,
      name = named.name,
      desc = skill.desc,
      spell = skill.spell == true,
      costs = costs,
      ready_in = math.max(0, wait_for(who, id)),
    }
  end
  return all
end
views.add("skills", shown)

command "skills" {
  hooks = false,
  perform = function(act)
    local rows = {}
    for _, skill in ipairs(shown(act.actor)) do
      local costs, wait = {}, skill.ready_in
      for index, cost in ipairs(skill.costs) do
        costs[index] = cost.amount .. " " .. cost.name
      end
      local ready = wait > 0 and render(wording "common.seconds", { count = wait }) or wording "skills.ready"
      table.insert(rows, { skill.name, table.concat(costs, wording "grammar.comma"), ready, skill.desc or "" })
    end
    if #rows == 0 then return act:reply(wording "skills.none") end
    common.show(act.actor, rows)
  end,
}

-- An NPC sometimes uses a skill in place of a blow.
extend "npc" {
  instead = {
    ["strike.actor"] = function(self, act)
      local ids = self.skills
      local id = ids and #ids > 0 and dice.chance(combat.options.skill_chance) and ids[math.random(#ids)]
      if not (id and self:try("use_skill", { skill = id })) then act:default() end
    end,
  },
}

after("level_up", function(act)
  local all, ids = declared "skill"
  for _, id in ipairs(ids) do
    if all[id].level == act.actor.level then
      act:reply(wording "skills.learnt", { name = common.title("skill", id) })
    end
  end
end)

on("restart", function(player)
  player.skills, player.ready_at = defined("player", "skills"), nil
end)
