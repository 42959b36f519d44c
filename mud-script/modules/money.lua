-- Money: a whole number on each person, or in a pile on the ground. It moves, and only `grant` makes more.

local common = use "common"
use "goods"

---@class money: Module
local money = ...

-- Far enough below 2^53 that sums stay exact.
local MOST = 1000000000000

fields { money = "whole" }

---An amount in words: "12 coins".
---@param amount integer
---@return string
function money.words(amount) return render(wording "money.amount", { count = amount }) end

---Refuses an amount that is negative, fractional or huge.
---@param amount any
---@param least integer?
function money.check(amount, least)
  least = least or 0
  if type(amount) ~= "number" or amount % 1 ~= 0 or amount < least or amount > MOST then
    refuse(wording "money.bad_amount", { least = least, most = MOST })
  end
end

---Makes new money for someone.
---@param who Entity
---@param amount integer
function money.grant(who, amount)
  money.check(amount)
  if (who.money or 0) + amount > MOST then refuse(wording "money.full", { to = who }) end
  who.money = (who.money or 0) + amount
end

---Takes money out of the game, or refuses if they lack it.
---@param who Entity
---@param amount integer
function money.charge(who, amount)
  money.check(amount)
  if (who.money or 0) < amount then refuse(wording "money.lacking", { from = who, amount = money.words(amount) }) end
  who.money = (who.money or 0) - amount
end

---Moves money, or refuses.
---@param from Entity
---@param to Entity
---@param amount integer
function money.transfer(from, to, amount)
  money.charge(from, amount)
  money.grant(to, amount)
end

---A pile that this much more can join.
---@param holder Entity
---@param owner Entity|boolean|nil
---@param amount integer
---@return Entity?
local function pile_of(holder, owner, amount)
  for _, pile in ipairs(holder:contents "money_pile") do
    if pile.definition == "money_pile" and pile.left_by == owner and pile.money + amount <= MOST then return pile end
  end
  return nil
end

---Moves money into a pile.
---@param from Entity
---@param holder Entity
---@param amount integer
function money.pile(from, holder, amount)
  if amount == 0 then return end
  -- A private copy gives a pile back to the player who left it, so each has their own.
  ---@type Entity|boolean|nil
  local owner = from:is "player" and from or nil
  -- What a character has brought into one goes back outside.
  local copy = copy_of(holder)
  if copy and from:is "npc" and from.native_to ~= copy then owner = true end
  local pile = pile_of(holder, owner, amount) or spawn("money_pile", holder)
  pile.left_by = owner
  money.transfer(from, pile, amount)
end

---@param who Entity
---@param pile Entity
local function pocket(who, pile)
  money.transfer(pile, who, pile.money)
  common.use_up(pile)
end

item "money_pile" {
  money = 0,
  desc = function(self) return render(wording "money.pile_desc", { amount = money.words(self.money) }) end,
  on = {
    spawn = function(self)
      -- Definitions are read before the language is known.
      if self.name ~= "money pile" then return end
      self.name, self.aliases = wording "money.pile", wording "money.pile_alias"
    end,
  },
  instead = {
    take = function(self, act)
      act:tell(wording "money.taken", { amount = money.words(self.money) })
      pocket(act.actor, self)
    end,
  },
}

common.extend_people {
  money = 0,
  on = {
    enter = function(self, thing)
      if thing.exists and thing:is "money_pile" and self.money + thing.money <= MOST then pocket(self, thing) end
    end,
  },
  ---@param self Entity
  ---@param holder Entity
  empty_purse = function(self, holder) money.pile(self, holder, self.money) end,
}

-- Or each kill that nobody loots would leave one more pile.
along_with("death", function()
  extend "corpse" {
    on = {
      leave = function(self, thing, to)
        if to ~= self.room or not thing.exists or thing.definition ~= "money_pile" then return end
        local pile = pile_of(to, thing.left_by, thing.money)
        if pile and pile ~= thing then pocket(pile, thing) end
      end,
    },
  }
end)

extend "npc" {
  on = {
    spawn = function(self)
      local copy = copy_of(self)
      if copy then self.native_to = copy end
    end,
  },
}

command "money" {
  hooks = false,
  perform = function(act) act:reply(wording "money.purse", { amount = money.words(act.actor.money) }) end,
}

after("inventory", function(act)
  if act.actor.money > 0 then act:reply(wording "money.purse", { amount = money.words(act.actor.money) }) end
end)

---Fills in the amount for a player who has said "all", and checks it.
---@param act Act
local function settle_count(act)
  if not act.count and act.actor.money == 0 then refuse(wording "money.none") end
  act.count = act.count or act.actor.money
  money.check(act.count, 1)
end

command "pay" {
  perform = function(act)
    settle_count(act)
    if act.to == act.actor or not common.is_person(act.to) then refuse(wording "pay.nobody") end
    money.transfer(act.actor, act.to, act.count)
    act:tell(wording "pay.done", { amount = money.words(act.count) })
  end,
}

command "drop_money" {
  perform = function(act)
    settle_count(act)
    money.pile(act.actor, act.actor.room, act.count)
    act:tell(wording "drop_money.done", { amount = money.words(act.count) })
  end,
}

---@param player Entity
---@return integer
local function first_purse(player) return is_outfitted(player) and defined("player", "money") or 0 end

extend "player" {
  on = {
    spawn = function(self)
      if not is_outfitted(self) then self.money = math.max(0, self.money - defined("player", "money")) end
    end,
  },
}

---What every newcomer is given is not left behind, or coming and going would mint it.
---@param player Entity
local function leave_winnings(player) money.pile(player, player.room, math.max(0, player.money - first_purse(player))) end

on("logout", function(player)
  if is_guest(player) then leave_winnings(player) end
end)
on("restart", leave_winnings)
