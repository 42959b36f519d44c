-- State machines for NPCs. It is part of `npc`.

local common = use "common"

---@class states: Module
local states, mud = ...

---Each hears that a change of state has changed an NPC's properties.
---@type fun(who: Entity)[]
states.watchers = {}

local shape = {
  message = "message",
  set = { ["*"] = "any" },
  enter = "function",
  leave = "function",
  every = "delay",
  tick = "function",
  after = "delay",
  next = "key",
  on = { ["*"] = "key" },
}
fields { states = { ["start!"] = shape, ["*"] = shape } }

---@param who Entity
---@return table
local function current(who) return who.states and who.state and who.states[who.state] or {} end

---@param who Entity
local function leave(who)
  local old = current(who)
  who:cancel "state_tick"
  who:cancel "state_ends"
  for name in pairs(old.set or {}) do
    mud.set_base_value(who, name, defined(who.definition, name))
  end
  who.state = nil
  if old.leave then with_self(who, old.leave) end
end

---Puts an NPC into one of its states.
---@param who Entity
---@param name string
function states.become(who, name)
  local new = who.states and who.states[name]
  if not new then error(string.format('"%s" has no state "%s"', who.definition, name), 0) end
  local is_first = not who.state
  leave(who)
  who.state = name
  for property, value in pairs(defined(who.definition, "states")[name].set or {}) do
    mud.set_base_value(who, property, value)
  end
  if new.every then who:every(new.every, "state_tick") end
  if new.after then who:once(new.after, "state_ends") end
  for _, watcher in ipairs(states.watchers) do
    watcher(who)
  end
  if new.message and not is_first then who.room:tell(new.message, { self = who }) end
  if new.enter then with_self(who, new.enter) end
end

---Tells an NPC that something has happened, which changes its state if the present one says so.
---@param who Entity
---@param event string
---@return boolean changed
function states.signal(who, event)
  local name = who.states and (current(who).on or {})[event]
  if name then states.become(who, name) end
  return name ~= nil
end

extend "npc" {
  ---@param self Entity
  state_tick = function(self)
    local tick = current(self).tick
    local name = tick and tick(self)
    if name and self.exists then states.become(self, name) end
  end,
  ---@param self Entity
  state_ends = function(self)
    if self.states then states.become(self, current(self).next or "start") end
  end,
}

---@param who Entity
local function start(who)
  if not who.states or who.dead then return end
  local present = who.state and who.states[who.state]
  if not present then return states.become(who, "start") end
  -- Its time may have run out while an edit had taken the states away.
  if present.after and not who:time_left "state_ends" then who:once(present.after, "state_ends") end
end
common.prepare("npc", start)

common.on_arrival(function(player)
  for _, other in ipairs(people(player.room, "npc")) do
    states.signal(other, "arrival")
  end
end)

along_with("combat", function()
  table.insert(states.watchers, function(who) use("temper").stir(who) end)
  after("engage", function(act) states.signal(act.to, "attacked") end)
  after("die", function(act)
    if act.actor.dead and act.actor.states then leave(act.actor) end
  end)
  after("revive", function(act) start(act.actor) end)
end)
