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
  if leader and leader:is "player" and who:is "npc" and not who.aggressive then who.sides_with_players = true end
end

---@param helper Entity
---@param friend Entity
---@param enemy Entity
---@return boolean
local function would_help(helper, friend, enemy)
  if helper:is "player" then return party.together(helper, friend) end
  if helper.sides_with_players and friend ~= helper.following and (enemy:is "player" or enemy.sides_with_players) then
    return false
  end
  for _, whom in ipairs(helper.assists or {}) do
    if whom == true and helper.following then return helper.following == friend end
    if whom == true then return friend:is "npc" and not friend.sides_with_players and enemy:is "player" end
    if whom and friend:is(whom) then return true end
  end
  return false
end

---Whom a helper would attack, of two who are fighting.
---@param helper Entity
---@param one Entity
---@param other Entity
---@return Entity?
local function enemy_of(helper, one, other)
  if helper == one or helper == other then return nil end
  return would_help(helper, other, one) and one or would_help(helper, one, other) and other or nil
end

---Whom a helper would attack, in any of the fights where they are.
---@param helper Entity
---@return Entity?
local function find_enemy(helper)
  if not (helper.assists or helper.party) or helper.hidden or is_afraid(helper) then return nil end
  for _, one in ipairs(people(helper.room)) do
    local foe = one.foe and combat.foe(one)
    local enemy = foe and enemy_of(helper, one, foe)
    if enemy and not combat.objection(helper, enemy) then return enemy end
  end
  return nil
end

after("engage", function(act)
  for _, helper in ipairs(people(act.actor.room)) do
    local enemy = not helper.foe and (helper.assists or helper.party) and enemy_of(helper, act.actor, act.to)
    if enemy then helper:once(RALLY_DELAY, "join_fight", enemy) end
  end
end)

instead("strike", function(act)
  if not (is_afraid(act.actor) and act.actor:try "flee") then act:default() end
end)

common.extend_people {
  ---@param self Entity
  ---@param enemy Entity? Without one, or if they have gone, it looks for another.
  join_fight = function(self, enemy)
    if combat.foe(self) then return end
    if not (enemy and enemy.exists and not combat.objection(self, enemy)) then enemy = find_enemy(self) end
    if enemy then self:try("attack", { to = enemy }) end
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
        thing.pet_of, thing.sides_with_players, thing.aggressive = act.actor, true, false
      end
    end
  end)
end)
-- Whoever begins again leaves their pets behind with their other belongings.
on("restart", function(player)
  for _, pet in ipairs(instances "npc") do
    if pet.pet_of == player then pet.pet_of = nil end
    if pet.following == player then pet.following = nil end
  end
end)

---@param who Entity
local function look_for_fight(who)
  -- With no player there, a crowd that is being made would each look through all the others.
  local may_help = (who.assists or who.party) and #people(who.room, "player") > 0
  if may_help and find_enemy(who) then who:once(RALLY_DELAY, "join_fight") end
end
common.on_arrival(function(player)
  for _, other in ipairs(people(player.room, "npc")) do
    temper.stir(other)
  end
  look_for_fight(player)
end)
common.on_npc_arrival(function(who)
  temper.stir(who)
  tame(who)
  look_for_fight(who)
end)
