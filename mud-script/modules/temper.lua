-- Who starts a fight, joins one or runs from one without being told. It is part of `combat`.

local combat, common, party = use "combat", use "common", use "party"

---@class temper: Module
local temper = ...

-- Helpers join on a timer, or a crowd of them would set each other off inside one command.
local RALLY_DELAY = 0.5

fields { aggressive = "boolean|function", assists = { "boolean|id" }, wimpy = "number" }

---Has an NPC look for a fight, for as long as it is aggressive and there are players near.
---@param who Entity
function temper.stir(who)
  if who.aggressive and who.room and not who:time_left "pounce" and #people(who.room, "player") > 0 then
    who:every(combat.options.aggression_delay, "pounce")
  end
end

---@param who Entity
---@return boolean
local function is_afraid(who) return who.wimpy ~= nil and who.hp * 100 < who.max_hp * who.wimpy end

---One who has gone with a player stays on the players' side, even when that player is gone.
---@param who Entity
local function tame(who)
  local leader = who.following
  if leader and leader:is "player" and who:is "npc" and not who.aggressive then who.tame = true end
end

---@param helper Entity
---@param friend Entity
---@param enemy Entity
---@return boolean
local function would_help(helper, friend, enemy)
  if helper:is "player" then return party.together(helper, friend) end
  if helper.tame and friend ~= helper.following and (enemy:is "player" or enemy.tame) then return false end
  for _, whom in ipairs(helper.assists or {}) do
    if whom == true and helper.following then return helper.following == friend end
    if whom == true then return friend:is "npc" and not friend.tame and enemy:is "player" end
    if whom and friend:is(whom) then return true end
  end
  return false
end

after("engage", function(act)
  for _, helper in ipairs(people(act.actor.room)) do
    if helper ~= act.actor and helper ~= act.to and not helper.foe and (helper.assists or helper.party) then
      local enemy = would_help(helper, act.to, act.actor) and act.actor
        or would_help(helper, act.actor, act.to) and act.to
      if enemy then helper:once(RALLY_DELAY, "join_fight", enemy) end
    end
  end
end)

instead("strike", function(act)
  if not (is_afraid(act.actor) and act.actor:try "flee") then act:default() end
end)

common.extend_people {
  ---@param self Entity
  ---@param enemy Entity
  join_fight = function(self, enemy)
    if enemy.exists and not combat.foe(self) then self:try("attack", { to = enemy }) end
  end,
}

extend "npc" {
  ---@param self Entity
  pounce = function(self)
    local players = people(self.room, "player")
    if not self.aggressive or #players == 0 then
      self:cancel "pounce"
      return
    end
    if combat.foe(self) or is_afraid(self) or self.hidden then return end
    local first = math.random(#players)
    for turn = 1, #players do
      local player = players[(first + turn) % #players + 1]
      if (self.aggressive == true or self:aggressive(player)) and self:try("attack", { to = player }) then return end
    end
  end,
}

common.prepare("npc", temper.stir)
after("go", function(act)
  temper.stir(act.actor)
  tame(act.actor)
end)
after("follow", function(act) tame(act.actor) end)
before("shake_off", function(act)
  if act.to then tame(act.to) end
end)
on("logout", function(player)
  for _, other in ipairs(people(player.room, "npc")) do
    tame(other)
  end
end)
along_with("shop", function()
  after("buy", function(act)
    for _, thing in ipairs(act.things or {}) do
      if thing.exists and thing:is "npc" then
        thing.owner, thing.tame, thing.aggressive = act.actor, true, false
      end
    end
  end)
end)
after("revive", function(act) temper.stir(act.actor) end)
common.on_arrival(function(player)
  for _, other in ipairs(people(player.room, "npc")) do
    temper.stir(other)
  end
end)
