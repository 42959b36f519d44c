-- Money: a whole number on each person, or in a pile on the ground. It moves, and only `grant` makes more.

local actions, common, views = use "actions", use "common", use "views"
use "goods"

---@class money: Module
local money, mud = ...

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

---A private copy gives a pile back to the player who left it, so each has their own.
---@param from Entity
---@param holder Entity
---@return Entity|boolean|nil
local function owner_of(from, holder)
  -- What a character has brought into one goes back outside.
  local copy = copy_of(holder)
  if copy and from:is "npc" and from.native_to ~= copy then return true end
  return from:is "player" and from or nil
end

---Moves money into a pile.
---@param from Entity
---@param holder Entity
---@param amount integer
function money.pile(from, holder, amount)
  if amount == 0 then return end
  local owner = owner_of(from, holder)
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
      local amount = math.min(self.money, act.actor.counting_out or MOST)
      act:tell(wording "money.taken", { amount = money.words(amount) })
      if amount < self.money then return money.transfer(self, act.actor, amount) end
      pocket(act.actor, self)
    end,
  },
}

common.extend_people {
  money = 0,
  on = {
    enter = function(self, thing)
      if not (thing.exists and thing:is "money_pile") or self.counting_out then return end
      if self.money + thing.money <= MOST then pocket(self, thing) end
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

views.add("money", function(who) return { amount = who.money, text = money.words(who.money) } end)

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
  if (act.count or 0) == 0 and act.actor.money == 0 then refuse(wording "money.none") end
  act.count = act.count or act.actor.money
  money.check(act.count, 1)
end

command "pay" {
  menu = false,
  perform = function(act)
    settle_count(act)
    if act.to == act.actor or not common.is_person(act.to) then refuse(wording "pay.nobody") end
    money.transfer(act.actor, act.to, act.count)
    act:tell(wording "pay.done", { amount = money.words(act.count) })
  end,
}

command "drop_money" {
  menu = false,
  perform = function(act)
    settle_count(act)
    money.pile(act.actor, act.actor.room, act.count)
    act:tell(wording "drop_money.done", { amount = money.words(act.count) })
  end,
}

---Performs an action on a pile, so that all its checks and hooks have their say, for only so much money.
---@param who Entity
---@param amount integer
---@param perform fun(): boolean, string?
---@return boolean done
local function count_out(who, amount, perform)
  who.counting_out = amount
  local done, why = perform()
  who.counting_out = nil
  if why then refuse("{text}", { text = why }) end
  return done
end

command "put_money" {
  perform = function(act)
    settle_count(act)
    local who, pile = act.actor, nil
    local done = count_out(who, act.count, function()
      pile = spawn("money_pile", who)
      money.transfer(who, pile, act.count)
      pile.usual_name, pile.name, pile.proper = pile.name, money.words(act.count), true
      return who:try("put", { item = pile, to = act.to })
    end)
    ---@cast pile Entity
    if pile.exists then
      pile.name, pile.proper, pile.usual_name = pile.usual_name, nil, nil
      local holder = pile.holder --[[@as Entity]]
      local owner = owner_of(who, holder)
      local heap = common.is_person(holder) and holder or pile_of(holder, owner, pile.money)
      pile.left_by = owner
      if heap and heap ~= pile then pocket(heap, pile) end
    end
    if not done then act:stop() end
  end,
}

---@param holder Entity
---@param viewer Entity
---@return Entity[] piles
---@return integer amount
local function piles_in(holder, viewer)
  local piles, amount = {}, 0
  for _, pile in ipairs(holder:contents "money_pile") do
    if mud.can_see(viewer, pile) then
      piles[#piles + 1], amount = pile, amount + pile.money
    end
  end
  return piles, amount
end

command "take_money" {
  perform = function(act)
    money.check(act.count, 1)
    local who, left, piles, there = act.actor, act.count, piles_in(act.from, act.actor)
    if there < left then refuse(wording "take_money.too_little", { amount = money.words(there) }) end
    for _, pile in ipairs(piles) do
      local amount = pile.exists and math.min(left, pile.money) or 0
      left = left - amount
      if amount > 0 and not count_out(who, amount, function() return who:try("take", { item = pile }) end) then
        act:stop()
      end
    end
  end,
}

---An amount of money, by the words that the game uses for one.
---@param action string
---@param stock integer
---@param slots Slots?
---@return Candidate
local function coins(action, stock, slots)
  ---@param count integer
  ---@return string
  local function unit(count) return (string.gsub(money.words(count), "%d", "")) end
  local plural = unit(2) .. " " .. wording "money.words"
  return { id = "money", name = unit(1), plural = plural, stock = stock, action = action, slots = slots, menu = false }
end

for verb, action in pairs { drop = "drop_money", give = "pay", put = "put_money" } do
  actions.add_candidates(verb .. ".item", function(who) return { coins(action, who.money or 0) } end)
end

-- What lies in the open comes before what is inside something.
actions.add_candidates("take.item", function(who)
  local found, holders = {}, count_instances "money_pile" > 0 and { who.room } or {}
  for _, holder in ipairs(holders) do
    local _, amount = piles_in(holder, who)
    if amount > 0 then table.insert(found, coins("take_money", amount, { from = holder })) end
    for _, thing in ipairs(holder:contents()) do
      if thing == who or (thing.open or thing.supporter or thing.transparent) and mud.can_see(who, thing) then
        table.insert(holders, thing)
      end
    end
  end
  return found
end)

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
