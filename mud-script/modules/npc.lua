-- What NPCs do when left alone: wander, patrol, guard, follow and scavenge.

local common, states = use "common", use "states"

---@class npc: Module
local behaviour = ...

behaviour.options = { wander_every = "30s", patrol_every = "10s" }
behaviour.shapes = { wander_every = "delay", patrol_every = "delay" }
behaviour.become, behaviour.signal = states.become, states.signal

fields {
  wander = "boolean|delay",
  roams = "boolean",
  scavenges = "boolean",
  patrol = { "room" },
  pace = "delay",
  guards = { "text" },
  lets_pass = "id|function",
  follows = "=player|unique",
}

common.check(function(complain)
  for _, id in ipairs(definitions "guards") do
    -- One who moves about may be guarding a way out of somewhere else.
    local guard = instances(id)[1]
    local stays = guard and guard.room and not (guard.dead or guard.wander or guard.patrol or guard.follows)
    for _, way in ipairs(stays and guard.guards or {}) do
      if not guard.room.exits[way] then complain('"%s" guards "%s", but its room has no such exit', id, way) end
    end
  end
end)

---@param who Entity
---@param keeps_phase boolean? A timer that has the right period is left to run.
local function set_idling(who, keeps_phase)
  local wander, options = who.wander, behaviour.options
  local delay = who.patrol and (who.pace or options.patrol_every)
    or (wander or who.scavenges) and (wander ~= true and wander or options.wander_every)
  local usual = delay and seconds(delay)
  if usual and not (keeps_phase and usual == who.idle_period and who:time_left "idle") then
    who.idle_period = usual
    -- Each wanderer has a period of its own, so that a crowd does not move as one.
    who:every(who.patrol and usual or math.ceil(usual * (0.75 + math.random() / 2) / common.BEAT) * common.BEAT, "idle")
  end
  if who.follows and who.follows ~= "player" then who.following = the(who.follows) end
end

---Makes an NPC's timers agree with its properties. Call it after changing `wander`, `scavenges` or `patrol` in play.
---@param who Entity
function behaviour.refresh(who) set_idling(who) end

---@param who Entity
local function wander(who)
  local directions, rooms = ways_out(who.room)
  local count = #rooms
  if count == 0 then return end
  local first, area = math.random(count), common.range_of(who)
  for turn = 1, count do
    local index = (first + turn) % count + 1
    if not area or common.area_of(rooms[index]) == area then
      local _, refusal = who:try("go", { direction = directions[index] })
      if not refusal then return end
    end
  end
end

---@param who Entity
local function patrol(who)
  local stops = who.patrol
  if #stops == 0 then return end
  local index = ((who.next_stop or 1) - 1) % #stops + 1
  if the(stops[index]) == who.room then index = index % #stops + 1 end
  local goal = the(stops[index])
  local way = (goal and path(who, goal) or {})[1]
  -- A stop that cannot be reached is passed over.
  who.next_stop = way and who:try("go", { direction = way }) and index or index + 1
end

---@param who Entity
---@return boolean took_something
local function scavenge(who)
  local best
  for _, thing in ipairs(who.room:contents "item") do
    local is_loose = not (thing.fixed or thing.scenery or thing.hidden) and thing.keep ~= false
    if is_loose and (thing.price or 0) > (best and best.price or 0) then best = thing end
  end
  return best ~= nil and who:try("take", { item = best })
end

extend "npc" {
  ---@param self Entity
  idle = function(self)
    if self.fighting or self.dead or self.following or self.busy_until and self.busy_until > now() then return end
    if self.scavenges and scavenge(self) then return end
    if self.patrol then
      patrol(self)
    elseif self.wander then
      -- A mount goes where its rider says.
      if not (self.enterable and self:holds "player") then wander(self) end
    elseif not self.scavenges then
      self:cancel "idle"
    end
  end,
}

common.prepare("npc", function(who) set_idling(who, true) end)
table.insert(states.watchers, behaviour.refresh)

---@param guard Entity
---@param who Entity
---@return boolean
local function lets_pass(guard, who)
  local pass = guard.lets_pass
  if type(pass) == "function" then return with_self(guard, pass, who) end
  return pass ~= nil and who:holds(pass)
end

extend "npc" {
  ---@param self Entity
  ---@param walker Entity
  ---@param direction string
  bar_way = function(self, walker, direction)
    local bars = walker:is "player" and not self.hidden and common.position(self.guards, direction)
    if bars and not lets_pass(self, walker) then refuse(wording "npc.blocks", { guard = self, actor = walker }) end
  end,
}

common.on_arrival(function(player)
  for _, other in ipairs(people(player.room, "npc")) do
    local leader = other.following
    if other.follows == "player" and not (leader and leader.room) then other:try("follow", { to = player }) end
  end
end)

-- These mean nothing without fights, which a peaceful world need not have.
local needs_combat = '!needs use "combat"'
local fights = false
along_with("combat", function() fights = true end)
if not fights then fields { aggressive = needs_combat, assists = needs_combat, wimpy = needs_combat } end
