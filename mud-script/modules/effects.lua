-- Timed, stacking modifiers: poison, blessings and the like.

local common, dice, stats = use "common", use "dice", use "stats"
local views = use "views"

---An effect on someone. Its times are milliseconds on that person's own clock.
---@class Affliction
---@field stacks integer
---@field ends? integer
---@field ticks? integer
---@field by? Entity
---@field behind? Entity The player who answers for `by`, which may not last as long.

---@class effects: Module
local effects = ...

registry("effect", {
  name = "text",
  duration = "delay",
  stacks = "count",
  modifiers = { ["*"] = "number" },
  every = "delay",
  damage = "dice",
  heal = "dice",
  tick = "function",
  start = "message",
  finish = "message",
})
fields { effect = "effect" }

common.check(function(complain)
  local all, ids = declared "effect"
  for _, id in ipairs(ids) do
    for _, field in ipairs { "damage", "heal", "tick" } do
      if all[id][field] and not all[id].every then complain('effect "%s": `%s` needs `every`', id, field) end
    end
  end
end)

---@param delay Duration
---@return integer
local function milliseconds(delay) return math.floor(seconds(delay) * 1000 + 0.5) end

---It is read off their one timer, and so stands still while they are away.
---@param who Entity
---@return integer
local function clock(who) return (who.effects_due or 0) - milliseconds(who:time_left "run_effects" or 0) end

---@param who Entity
---@param time integer
local function schedule(who, time)
  local due = math.huge
  for _, held in pairs(who.effects or {}) do
    due = math.min(due, held.ends or due, held.ticks or due)
  end
  if due == math.huge then
    who.effects_due = nil
    who:cancel "run_effects"
  else
    -- A timer takes at least a millisecond.
    who.effects_due = math.max(due, time + 1)
    who:once((who.effects_due - time) / 1000, "run_effects")
  end
end

---@param who Entity
---@param template string
---@param slots Slots
local function announce(who, template, slots)
  slots.actor = who
  if who.room then who.room:tell(template, slots) end
end

---How many times over someone has an effect; 0 if they have not.
---@param who Entity
---@param id string
---@return integer
function effects.stacks(who, id) return who.effects and who.effects[id] and who.effects[id].stacks or 0 end

---Starts an effect, or adds a stack and starts its time again.
---@param who Entity
---@param id string
---@param by Entity? Who gets the credit if it kills.
---@param duration Duration? In place of its own.
function effects.apply(who, id, by, duration)
  local effect, time = common.entry("effect", id), clock(who)
  if not who.effects then who.effects = {} end
  ---@type Affliction
  local held = who.effects[id] or { stacks = 0 }
  local is_new = held.stacks == 0
  duration = duration or effect.duration
  held.stacks = math.min(held.stacks + 1, effect.stacks or 1)
  if by then
    held.by, held.behind = by, common.responsible(by)
  end
  held.ends = duration and time + milliseconds(duration) or nil
  held.ticks = held.ticks or effect.every and time + milliseconds(effect.every)
  who.effects[id] = held
  schedule(who, time)
  stats.refresh(who)
  if is_new then announce(who, effect.start or wording "effects.start", { name = common.title("effect", id) }) end
end

---Ends an effect.
---@param who Entity
---@param id string
---@return boolean had_it
function effects.remove(who, id)
  if effects.stacks(who, id) == 0 then return false end
  who.effects[id] = nil
  schedule(who, clock(who))
  stats.refresh(who)
  local effect = declared("effect")[id]
  if effect then announce(who, effect.finish or wording "effects.finish", { name = common.title("effect", id) }) end
  return true
end

---Ends them all, without a word.
---@param who Entity
function effects.clear(who)
  if not who.exists or not who.effects then return end
  who.effects = nil
  schedule(who, 0)
  stats.refresh(who)
end

command "suffer" {
  perform = function(act)
    local who, effect, stacks = act.actor, common.entry("effect", act.effect), effects.stacks(act.actor, act.effect)
    if stacks == 0 then refuse(wording "effects.absent", { name = common.title("effect", act.effect) }) end
    if effect.heal then stats.heal(who, dice.roll(effect.heal) * stacks) end
    if effect.tick then with_self(who, effect.tick, stacks) end
    -- Its tick may have cured or killed them.
    if not (effect.damage and who.exists and effects.stacks(who, act.effect) > 0) then return end
    act.amount = dice.roll(effect.damage) * stacks
    act:tell(wording "effects.hurts", { name = common.title("effect", act.effect) })
    stats.hurt(who, act.amount, act.by)
  end,
}

---@param who Entity
---@param id string
---@param time integer
local function run(who, id, time)
  -- An earlier effect may have been the death of them, and an edit may have removed this one.
  local held, effect = who.exists and who.effects and who.effects[id], declared("effect")[id]
  if not held then return end
  if held.ticks and held.ticks <= time and not (effect and effect.every) then
    held.ticks = nil
  elseif held.ticks and held.ticks <= time then
    held.ticks = held.ticks + math.max(1, milliseconds(effect.every))
    -- A script that fails or refuses must not stop the clock of all their effects.
    local done, why = pcall(who.try, who, "suffer", { effect = id, by = held.by or held.behind })
    if not done then print(why) end
  end
  if who.exists and held.ends and held.ends <= time then effects.remove(who, id) end
end

common.extend_people {
  ---@param self Entity
  run_effects = function(self)
    local time = clock(self)
    for _, id in ipairs(common.sorted_keys(self.effects)) do
      run(self, id, time)
    end
    if self.exists then schedule(self, clock(self)) end
  end,
}

---Starts again the ticks that stopped while an edit had taken away an effect, or its `every`.
---@param who Entity
local function resume_ticks(who)
  for id, held in pairs(who.effects) do
    local every, time = (declared("effect")[id] or {}).every, clock(who)
    if every and not held.ticks then
      held.ticks = time + milliseconds(every)
      schedule(who, time)
    end
  end
end
on("edit", function()
  for _, kind in ipairs { "player", "npc" } do
    for _, who in ipairs(instances(kind)) do
      if who.effects then resume_ticks(who) end
    end
  end
end)

table.insert(stats.sources, function(who, add)
  if not who.effects then return end
  for id, held in pairs(who.effects) do
    add((declared("effect")[id] or {}).modifiers, held.stacks)
  end
end)

---@param who Entity
---@return table[]
local function shown(who)
  local all = {}
  for id, held in pairs(who.effects or {}) do
    if declared("effect")[id] then
      local left = held.ends and math.ceil((held.ends - clock(who)) / 1000)
      table.insert(all, { id = id, name = common.title("effect", id), stacks = held.stacks, seconds_left = left })
    end
  end
  return all
end
views.add("effects", shown)

command "effects" {
  hooks = false,
  perform = function(act)
    local who, rows = act.actor, {}
    for index, effect in ipairs(shown(who)) do
      local left = effect.seconds_left and render(wording "common.seconds", { count = effect.seconds_left })
      rows[index] = { effect.name .. (effect.stacks > 1 and " ×" .. effect.stacks or ""), left or "" }
    end
    if #rows == 0 then return act:reply(wording "effects.none") end
    common.show(who, rows)
  end,
}

---@param act Act
local function take_effect(act)
  if act.item.effect then effects.apply(act.actor, act.item.effect) end
end
after("eat", take_effect)
after("drink", take_effect)

on("restart", effects.clear)
along_with("death", function()
  after("die", function(act)
    if act.place then effects.clear(act.actor) end
  end)
end)
along_with("combat", function()
  fields { inflicts = { "effect", ["effect!"] = "effect", chance = "number" } }
  after("strike", function(act)
    local inflicts, to = (act.with or act.actor).inflicts, act.to
    if inflicts and (act.damage or 0) > 0 and not act.fatal and dice.chance(inflicts.chance or 100) then
      effects.apply(to, inflicts.effect, act.actor)
    end
  end)
end)
