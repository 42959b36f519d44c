-- Dying, corpses, loot, and coming back.

local common, goods, party, stats = use "common", use "goods", use "party", use "stats"

---@class death: Module
local death, mud = ...

death.options = {
  keep_belongings = false,
  guard_corpses = true,
  rot_after = "3m",
  return_after = "10m",
  most_alike = 5,
  revived_health = 50,
  xp_per_level = 20,
}
death.shapes = { respawn_at = "room", rot_after = "delay", return_after = "delay", most_alike = "count" }

fields { loot = "@gear", xp_reward = "whole", respawn = "delay" }

---The player behind the last blow, wherever they are; and those there who were fighting the victim, themselves or by a pet,
---or are in a party with any of these.
---@param victim Entity
---@param killer Entity?
---@return Entity[]
local function credit(victim, killer)
  -- Or experience and quests could be bought with pets.
  if victim.pet_of then return {} end
  local present, cause, earned, credited = people(victim.room), common.responsible(killer), {}, {}
  local function share(player)
    for _, member in ipairs(player and party.of(player) or {}) do
      earned[member] = member ~= victim and not has_ended(member)
    end
  end
  share(cause)
  for _, one in ipairs(present) do
    if one.foe == victim then share(common.responsible(one)) end
  end
  if cause and not common.position(present, cause) then table.insert(present, cause) end
  for _, one in ipairs(present) do
    if earned[one] then table.insert(credited, one) end
  end
  return credited
end

---@param victim Entity
---@return Entity
local function leave_corpse(victim)
  local corpse = spawn("corpse", victim.room)
  corpse.name, corpse.article = render(wording "corpse.name", { actor = victim }), wording "corpse.article"
  corpse.plural = render(wording "corpse.plural", { actor = victim })
  corpse.owner = victim:is "player" and death.options.guard_corpses and victim or nil
  corpse:every(death.options.rot_after, "rot")
  if corpse.owner then corpse:once(death.options.return_after, "give_back") end
  for _, thing in ipairs(victim:contents()) do
    thing:move_to(common.is_person(thing) and victim.room or corpse)
  end
  -- What everyone needs must not wait for an owner who may never return.
  for _, thing in ipairs(corpse.owner and common.all_inside(corpse) or {}) do
    if thing.keep == false then
      for _, inside in ipairs(thing:contents()) do
        inside:move_to(thing.holder)
      end
      thing:move_to(victim.room)
    end
  end
  goods.make(defined(victim.definition, "loot"), corpse)
  if victim.empty_purse then victim:empty_purse(corpse) end
  return corpse
end

command "die" {
  perform = function(act)
    local victim = act.actor
    local is_player, credited = victim:is "player", credit(victim, act.by)
    act:tell(wording "die.done")
    act.place, act.credited = victim.room, credited
    if not (is_player and death.options.keep_belongings) then act.corpse = leave_corpse(victim) end
    local xp = victim.xp_reward or is_player and 0 or victim.level * death.options.xp_per_level
    for _, player in ipairs(credited) do
      stats.gain_xp(player, math.ceil(xp / #credited))
    end
    if is_player then
      victim:move_to(death.options.respawn_at and the(death.options.respawn_at) or start_room())
      victim:try "revive"
      if act.corpse then act:reply(wording(copy_of(act.place) and "revive.copy" or "revive.corpse")) end
    elseif victim.respawn then
      victim.dead, victim.home = true, victim.home or victim.room
      for _, player in ipairs(people(victim.room, "player")) do
        if player.following == victim then player.following = nil end
      end
      victim:move_to(common.backstage())
      victim:once(victim.respawn, "come_back")
    else
      victim:destroy()
    end
  end,
}

command "revive" {
  perform = function(act)
    local who = act.actor
    stats.restore(who)
    if who:is "npc" then return act:tell(wording "revive.npc") end
    stats.spend(who, "hp", math.max(0, who.hp - math.max(1, math.ceil(who.hp * death.options.revived_health / 100))))
    act:tell(wording "revive.player")
    who:try "look"
  end,
}

common.extend_people {
  ---@param self Entity
  ---@param by Entity?
  collapse = function(self, by)
    if self.room then self:try("die", { by = by }) end
    -- A hook has spared them.
    if self.exists and not self.dead and self.hp == 0 then self.hp = 1 end
  end,
}

extend "npc" {
  on = {
    spawn = function(self) self.home = self.respawn and self.room or nil end,
    enter = function(_, thing)
      if thing.exists then thing.second_hand = true end
    end,
  },
  ---@param self Entity
  come_back = function(self)
    if not self.home then return self:destroy() end
    self.dead, self.money = nil, defined(self.definition, "money")
    goods.equip(self, defined(self.definition, "gear"))
    stats.restore(self)
    self:move_to(self.home)
    self:try "revive"
  end,
}

---Destroys what an NPC was made with where the ground has plenty already, or each kill would add to a heap for ever.
---@param corpse Entity
local function thin_out(corpse)
  local counts = {}
  for _, thing in ipairs(corpse.room:contents()) do
    counts[thing.definition] = (counts[thing.definition] or 0) + 1
  end
  for _, thing in ipairs(corpse:contents()) do
    local is_plentiful = (counts[thing.definition] or 0) >= death.options.most_alike
    if is_plentiful and not (thing.second_hand or thing.money) and #thing:contents() == 0 then thing:destroy() end
  end
end

container "corpse" {
  fixed = true,
  openable = false,
  ---@param self Entity
  ---@param act Act
  allow_touch = function(self, act)
    if self.owner and self.owner ~= act.actor then refuse(wording "corpse.theirs", { to = self.owner }) end
    return true
  end,
  on = {
    enter = function(_, thing, from)
      if not (from and from:is "npc") then thing.second_hand = true end
    end,
  },
  ---Or the corpses of those who never go back would pile up. What the owner cannot carry waits here, where it is safe.
  ---@param self Entity
  give_back = function(self)
    local owner, things = self.owner, self:contents()
    if not owner or #things == 0 then return end
    local returned, kept = {}, {}
    for _, thing in ipairs(things) do
      local fits = not owner.room or thing:is "money_pile" or mud.has_room(thing, owner)
      table.insert(fits and returned or kept, thing)
      if fits then thing:move_to(owner) end
    end
    if #returned > 0 then owner:tell(wording "corpse.returns", { things = returned }) end
    if #kept == 0 then return self:rot() end
    owner:tell(wording "corpse.keeps", { things = kept })
    self:once(death.options.return_after, "give_back")
  end,
  ---A player's waits for them. Any other leaves what it held on the ground.
  ---@param self Entity
  rot = function(self)
    if self.owner and #self:contents() > 0 then return end
    thin_out(self)
    local things = self:contents()
    self.room:tell(wording(#things > 0 and "corpse.spills" or "corpse.rots"), { item = self, things = things })
    common.use_up(self)
  end,
}

command "loot" {
  perform = function(act)
    local who, found = act.actor, false
    if act.from and not act.from:is "corpse" then refuse(wording "loot.not_corpse") end
    -- Corpses of one name cannot be told apart, so naming one means them all.
    for _, corpse in ipairs(who.room:contents "corpse") do
      local is_meant = act.from and corpse.name == act.from.name or not act.from and (corpse.owner or who) == who
      for _, thing in ipairs(is_meant and corpse:contents() or {}) do
        if mud.can_see(who, thing) then
          local _, why = who:try("take", { item = thing })
          if why then act:reply("{#refusal}{text}{/}", { text = why }) end
          found = true
        end
      end
    end
    if not found then refuse(wording "loot.nothing") end
  end,
}
