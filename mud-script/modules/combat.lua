-- Fights, in rounds. Only those who are fighting have a timer.

local common, dice, stats = use "common", use "dice", use "stats"
local equipment, party, views = use "equipment", use "party", use "views"
use "death"

---@class combat: Module
local combat, mud = ...

combat.options = {
  round = "2s",
  pvp = false,
  flee_chance = 75,
  aggression_delay = "3s",
  skill_chance = 30,
  ---In a hundred.
  ---@type fun(attacker: Entity, target: Entity): number
  hit_chance = function(attacker, target)
    local aim = attacker.level + attacker.accuracy + stats.bonus(attacker, "dexterity")
    local guard = target.level + target.evasion + stats.bonus(target, "dexterity")
    return math.max(5, math.min(95, 75 + 5 * (aim - guard)))
  end,
  ---Before armour.
  ---@type fun(attacker: Entity, target: Entity, weapon: Entity?): number
  damage = function(attacker, _, weapon)
    local rolled = dice.roll(weapon and weapon.damage or attacker.damage)
    return rolled + attacker.bonus_damage + stats.bonus(attacker, "strength")
  end,
  ---What gets through the target's armour.
  ---@type fun(amount: number, target: Entity): number
  soak = function(amount, target) return amount * 20 / (20 + math.max(-10, target.armour)) end,
}
combat.shapes = { round = "delay", pvp = "boolean|function", aggression_delay = "delay" }

fields {
  accuracy = "number",
  evasion = "number",
  bonus_damage = "number",
  blow = "=hit|=slash|=stab|=crush|=bite|=claw|=sting|=whip|=blast",
  peaceful = "boolean",
  safe = "boolean",
  pvp = "boolean",
}

---A player, or the owner of a pet. Fighting through a pet, or against one, is fighting its owner.
---@param who Entity
---@return Entity?
local function side_of(who) return who:is "player" and who or who.pet_of end

---@param room Entity
---@param attacker Entity
---@param target Entity
---@return boolean
local function may_duel(room, attacker, target)
  local allowed = room.pvp
  if allowed == nil then allowed = combat.options.pvp end
  if type(allowed) == "function" then allowed = allowed(attacker, target) end
  return allowed and not party.together(attacker, target)
end

---Why one may not harm another, as a key of the catalogue; nil if they may.
---@param attacker Entity
---@param target Entity
---@return string?
function combat.objection(attacker, target)
  if attacker == target then return "attack.self" end
  if not common.is_person(target) then return "attack.thing" end
  if target.room ~= attacker.room or target.hidden or target.dead then return "attack.gone" end
  if attacker.room.safe then return "attack.safe" end
  if target.peaceful or target.shop and target.peaceful == nil or has_ended(target) then return "attack.peaceful" end
  local one, other = side_of(attacker), side_of(target)
  if not (one and other) then return nil end
  if one == other then return attacker:is "npc" and "attack.player" or nil end
  return not may_duel(attacker.room, one, other) and "attack.player" or nil
end

---Whom someone is fighting: the one they chose, or else anyone who is fighting them.
---@param who Entity
---@return Entity?
function combat.foe(who)
  if not who.fighting or not who.room or has_ended(who) then return nil end
  if who.foe and not combat.objection(who, who.foe) then return who.foe end
  for _, other in ipairs(people(who.room)) do
    if other.foe == who and not combat.objection(who, other) then return other end
  end
  return nil
end

---Takes someone out of their fight, until they attack or are attacked again.
---@param who Entity
---@param room Entity? Where the fight was, if they have left it.
function combat.stop(who, room)
  for _, other in ipairs(people(room or who.room)) do
    if other.foe == who then other.foe = nil end
  end
  if not who.exists then return end
  who.foe, who.fighting = nil, nil
  who:cancel "fight"
  who:cancel "join_fight"
end

---Their next blow stays due when it was, or going and coming back would give free ones.
---@param who Entity
local function break_off(who)
  local left = who:time_left "fight"
  if left then who.may_strike_at = now() + left end
  combat.stop(who)
end

---@param who Entity
---@param foe Entity
local function square_up(who, foe)
  who.foe = combat.foe(who) or foe
  if who.fighting then return end
  who.fighting = true
  who:every(combat.options.round, "fight")
  local off_beat = -now() % common.BEAT
  if off_beat > 0.001 then who:once(off_beat, "find_beat") end
end

---Takes health from someone, and says when that leaves them hurt.
---@param target Entity
---@param amount integer
---@param by Entity?
---@return boolean fatal
function combat.wound(target, amount, by)
  local was, left, most = target.hp, target.hp - amount, target.max_hp
  local key = left * 4 <= most and was * 4 > most and "dying" or left * 2 <= most and was * 2 > most and "hurt"
  if key and left > 0 then target.room:tell(wording("wound." .. key), { to = target }) end
  stats.hurt(target, amount, by)
  return left <= 0
end

---What a blow of this force does to the target: a whole number, and at least 1.
---@param amount number
---@param target Entity
---@return integer
function combat.soaked(amount, target) return math.max(1, math.floor(combat.options.soak(amount, target) + 0.5)) end

views.add("fight", function(who)
  local foe = combat.foe(who)
  if not foe then return nil end
  ---@param other Entity
  ---@return table
  local function shown(other)
    local is_seen = mud.can_see(who, other)
    local condition = is_seen and (stats.condition(other) or "whole") or nil
    return { id = is_seen and other or nil, name = views.name(other, who), condition = condition }
  end
  local attackers = {}
  for _, other in ipairs(people(who.room)) do
    if other.foe == who then table.insert(attackers, shown(other)) end
  end
  return { foe = shown(foe), attackers = attackers, hp = who.hp, max_hp = who.max_hp }
end)

command "attack" {
  consent = false,
  perform = function(act)
    local who, target, weapon = act.actor, act.to, act.with
    local objection = combat.objection(who, target)
    if objection then refuse(wording(objection)) end
    local rearms = weapon and not weapon.wielded
    if rearms then who:must("wield", { item = weapon }) end
    if combat.foe(who) == target then
      if not rearms then refuse(wording "attack.already") end
      return
    end
    -- One who is in mid-round must wait for their turn, or changing targets would give free blows.
    local is_ready = not who.fighting and (who.may_strike_at or 0) <= now()
    act:tell(wording "attack.done")
    who.foe = target
    who:must("engage", { to = target })
    if is_ready and combat.foe(who) == target then who:try("strike", { to = target, with = equipment.weapon(who) }) end
  end,
}

command "engage" {
  consent = false,
  perform = function(act)
    square_up(act.to, act.actor)
    square_up(act.actor, act.to)
  end,
}

command "strike" {
  perform = function(act)
    local who, target, weapon = act.actor, act.to, act.with
    if not target.foe then square_up(target, who) end
    if not dice.chance(combat.options.hit_chance(who, target)) then
      act.damage = 0
      return act:tell(wording "strike.miss")
    end
    act.damage = combat.soaked(combat.options.damage(who, target, weapon), target)
    act:tell(wording("strike." .. ((weapon or who).blow or "hit")))
    act.fatal = combat.wound(target, act.damage, who)
  end,
}

---@param who Entity
---@return string[]
local function ways_to_flee(who)
  local ways, area = {}, common.range_of(who)
  local directions, rooms = ways_out(who.room, who)
  for index, room in ipairs(rooms) do
    if not area or common.area_of(room) == area then table.insert(ways, directions[index]) end
  end
  return ways
end

command "flee" {
  perform = function(act)
    local who, direction = act.actor, act.direction
    if not combat.foe(who) then refuse(wording "flee.calm") end
    local here, ways = who.room, direction and { direction } or ways_to_flee(who)
    if #ways == 0 then refuse(wording "flee.cornered") end
    if (who.may_flee_at or 0) > now() then refuse(wording "flee.soon") end
    if not dice.chance(combat.options.flee_chance) then
      who.may_flee_at = now() + seconds(combat.options.round)
      return act:tell(wording "flee.failed")
    end
    break_off(who)
    act:tell(wording "flee.done")
    -- A hook may still turn them back.
    local first, why = direction and 1 or math.random(#ways), nil
    for turn = 1, #ways do
      why = select(2, who:try("go", { direction = ways[(first + turn - 2) % #ways + 1] }))
      if not who.exists or who.room ~= here then return end
    end
    refuse("{text}", { text = direction and why or render(wording "flee.cornered") })
  end,
}

command "consider" {
  perform = function(act)
    local who, target = act.actor, act.to
    if not common.is_person(target) or target == who then refuse(wording(combat.objection(who, target) or "")) end
    local gap = target.level - who.level
    act:reply(
      wording(
        gap > 2 and "consider.deadly" or gap > 0 and "consider.hard" or gap < 0 and "consider.easy" or "consider.even"
      )
    )
  end,
}

---@param act Act
local function hold_ground(act)
  if combat.foe(act.actor) then refuse(wording "attack.busy") end
end
before("go", hold_ground)
before("enter", hold_ground)

common.extend_people {
  damage = "1d3",
  accuracy = 0,
  evasion = 0,
  bonus_damage = 0,
  ---@param self Entity
  find_beat = function(self)
    if self.fighting then self:every(combat.options.round, "fight") end
  end,
  ---One round.
  ---@param self Entity
  fight = function(self)
    local foe = combat.foe(self)
    if not foe then
      combat.stop(self)
      return self:join_fight()
    end
    self.foe = foe
    self:try("strike", { to = foe, with = equipment.weapon(self) })
  end,
}

after("die", function(act) combat.stop(act.actor, act.place) end)
on("logout", break_off)
on("restart", function(player) combat.stop(player, player.foe and player.foe.room) end)

use "skills"
use "temper"
