-- Two players swap things and money. An offer is only a list: nothing moves until both accept, and then all of it
-- moves in one command. So there is no moment at which leaving, dying or a crash could lose anything.

local common, money = use "common", use "money"
local views = use "views"

---@class Offer
---@field with Entity
---@field things Entity[]
---@field inside Entity[] All that those held when they were shown.
---@field conditions string[] Of all those things, then.
---@field money integer
---@field accepted? boolean

---@class trade: Module
local trade, mud = ...

---Whom someone is trading with, if both have agreed to and are still together.
---@param who Entity
---@return Entity?
function trade.partner(who)
  local other = who.trade and who.trade.with
  local is_open = other and other.trade and other.trade.with == who and other.room == who.room
  return is_open and mud.may_approach(who, other) and mud.may_approach(other, who) and other or nil
end

---@param who Entity
---@return Entity
local function need_partner(who)
  return trade.partner(who) or refuse(wording "trade.none") --[[@as Entity]]
end

---@param who Entity
---@param other Entity
---@param key string
---@param slots Slots?
local function tell_both(who, other, key, slots)
  slots = slots or {}
  slots.actor, slots.to = who, other
  who:tell(wording(key), slots)
  other:tell(wording(key), slots)
end

---Ends any trade that someone has open or has asked for.
---@param who Entity
function trade.cancel(who)
  local other = who.trade and who.trade.with
  if other and other.trade and other.trade.with == who then
    tell_both(who, other, "cancel_trade.done")
    other.trade = nil
  end
  who.trade = nil
end

---What someone could hand over now, of what they have offered.
---@param who Entity
---@return Offer
local function as_it_stands(who)
  local offer = { with = who.trade.with, things = {}, inside = {}, money = math.min(who.trade.money, who.money) }
  for _, thing in ipairs(who.trade.things) do
    if thing.exists and thing.holder == who then
      table.insert(offer.things, thing)
      common.all_inside(thing, offer.inside)
    end
  end
  offer.conditions = {}
  for _, things in ipairs { offer.things, offer.inside } do
    for _, thing in ipairs(things) do
      table.insert(offer.conditions, common.condition(thing))
    end
  end
  return offer
end

---@param one any[]
---@param other any[]
---@return boolean
local function are_same(one, other)
  for index, thing in ipairs(one) do
    if other[index] ~= thing then return false end
  end
  return #one == #other
end

---@param who Entity
---@param reader Entity
local function show(who, reader)
  local offer = who.trade
  local key = #offer.things == 0 and (offer.money == 0 and "nothing" or "money")
    or offer.money == 0 and "things"
    or "both"
  reader:tell(wording("offer." .. key), { actor = who, things = offer.things, amount = money.words(offer.money) })
  for _, thing in ipairs(offer.things) do
    local inside = thing.exists and thing.open and common.within(thing) or {}
    if #inside > 0 then reader:tell(wording "examine.contents", { holder = thing, things = inside }) end
  end
end

---Shows both an offer that has changed, to which neither has now agreed.
---@param who Entity
---@param other Entity
local function announce(who, other)
  who.trade, other.trade.accepted = as_it_stands(who), nil
  show(who, who)
  show(who, other)
end

---@param things Entity[]
---@param viewer Entity
---@return table[]
local function named(things, viewer)
  local all = {}
  for _, thing in ipairs(things) do
    if thing.exists and not thing.hidden then
      local inside = thing.open and named(thing:contents(), viewer) or {}
      table.insert(all, { id = thing, name = views.name(thing, viewer), contents = inside })
    end
  end
  return all
end

views.add("trade", function(who)
  local other = trade.partner(who)
  if not other then return nil end
  ---@param offer Offer
  ---@return table
  local function side(offer)
    return { things = named(offer.things, who), money = offer.money, accepted = offer.accepted == true }
  end
  return { partner = other, name = views.name(other, who), mine = side(who.trade), theirs = side(other.trade) }
end)

command "trade" {
  offers = function(who)
    local requests = {}
    for _, other in ipairs(people(who.room, "player")) do
      if other.trade and other.trade.with == who and other ~= trade.partner(who) and mud.can_see(who, other) then
        table.insert(requests, { slots = { to = other }, group = "invitation" })
      end
    end
    return requests
  end,
  perform = function(act)
    local who, other = act.actor, act.to
    if not other or other == trade.partner(who) then
      show(need_partner(who), who)
      return show(who, who)
    end
    if other == who or not other:is "player" then refuse(wording "trade.not_player") end
    trade.cancel(who)
    who.trade = { with = other, things = {}, inside = {}, conditions = {}, money = 0 }
    if trade.partner(who) then return tell_both(who, other, "trade.open") end
    act:reply(wording "trade.asking")
    other:tell(wording "trade.asked")
  end,
}

command "offer" {
  perform = function(act)
    local who, other = act.actor, need_partner(act.actor)
    if common.position(who.trade.things, act.item) then refuse(wording "offer.already") end
    if act.item.holder ~= who then who:must("take", { item = act.item }) end
    table.insert(who.trade.things, act.item)
    announce(who, other)
  end,
}

command "offer_money" {
  perform = function(act)
    local who, other = act.actor, need_partner(act.actor)
    money.check(act.count)
    if act.count > who.money then refuse(wording "money.lacking", { from = who, amount = money.words(act.count) }) end
    who.trade.money = act.count
    announce(who, other)
  end,
}

command "withdraw" {
  perform = function(act)
    local who, other = act.actor, need_partner(act.actor)
    local index = common.position(who.trade.things, act.item)
    if not index then refuse(wording "withdraw.not_offered") end
    table.remove(who.trade.things, index)
    announce(who, other)
  end,
}

---@param gifts { from: Entity, to: Entity, item: Entity }[]
local function hand_over(gifts)
  -- One whose hands are full may have to give before they can receive.
  while #gifts > 0 do
    local waiting, reason = {}, nil
    for _, gift in ipairs(gifts) do
      local done, why = gift.from:try("give", { item = gift.item, to = gift.to })
      if not done or gift.item.holder ~= gift.to then
        reason = why or render(wording "accept.kept", { item = gift.item })
        if not why then refuse(wording "accept.failed", { text = reason }) end
        table.insert(waiting, gift)
      end
    end
    if #waiting == #gifts then refuse(wording "accept.failed", { text = reason }) end
    gifts = waiting
  end
end

command "accept" {
  perform = function(act)
    local who, other, has_changed = act.actor, need_partner(act.actor), false
    local sides = { { who, other }, { other, who } }
    for _, side in ipairs(sides) do
      local shown, real = side[1].trade, as_it_stands(side[1])
      if
        shown.money ~= real.money
        or not are_same(shown.things, real.things)
        or not are_same(shown.inside, real.inside)
        or not are_same(shown.conditions, real.conditions)
      then
        tell_both(side[1], side[2], "accept.changed")
        announce(side[1], side[2])
        has_changed = true
      end
    end
    if has_changed then return end
    if not other.trade.accepted then
      who.trade.accepted = true
      act:reply(wording "accept.waiting", { to = other })
      return other:tell(wording "accept.agreed")
    end
    local gifts = {}
    for _, side in ipairs(sides) do
      local from, to, amount = side[1], side[2], side[1].trade.money
      money.transfer(from, to, amount)
      if amount > 0 then tell_both(from, to, "pay.done", { amount = money.words(amount) }) end
      for _, thing in ipairs(from.trade.things) do
        table.insert(gifts, { from = from, to = to, item = thing })
      end
    end
    hand_over(gifts)
    who.trade, other.trade, act.to = nil, nil, other
    tell_both(who, other, "accept.done")
  end,
}

command "cancel_trade" {
  perform = function(act)
    if not act.actor.trade then refuse(wording "trade.none") end
    local other = act.actor.trade.with
    if not (other and other.trade and other.trade.with == act.actor) then act:reply(wording "cancel_trade.done") end
    trade.cancel(act.actor)
  end,
}

on("logout", trade.cancel)
common.on_arrival(trade.cancel)
