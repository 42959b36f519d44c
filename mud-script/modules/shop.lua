-- Shopkeepers, who sell what they make to order or happen to carry, and pay from their own purse.

local actions, common, money, views = use "actions", use "common", use "money", use "views"

---One line of a price list.
---@class Ware
---@field id string Its definition's, with more after it if its name or price is its own.
---@field keeper Entity
---@field price integer
---@field things Entity[] Those in stock.
---@field template? string What to make when they run out.

---@class shop: Module
local shop = ...

shop.options = {
  markup = 1,
  offer = 0.5,
  ---The last word on what a customer pays, or with `selling` is paid.
  ---@type fun(price: integer, keeper: Entity, customer: Entity, selling: boolean): number
  adjust = function(price) return price end,
}
shop.shapes = { markup = "factor", offer = "factor" }

fields {
  price = "whole",
  category = "text",
  blurb = "text",
  shop = {
    sells = { "template" },
    buys = { "boolean|text" },
    markup = "factor",
    offer = "factor",
    hours = { { "hour" } },
  },
}

common.check(function(complain)
  for _, keeper in ipairs(definitions "shop") do
    for _, id in ipairs(defined(keeper, "shop").sells or {}) do
      if not defined(id, "price") then complain('"%s" cannot sell "%s", which has no `price`', keeper, id) end
    end
  end
end)

-- What these do depends on other modules.
---@type fun(thing: Entity|string): string
local summary = function(_) return "" end
---@type fun(hours: number[][]): boolean
local is_open = function(_) return true end
along_with("equipment", function(equipment) summary = equipment.summary end)
along_with("daylight", function(daylight) is_open = daylight.is_within end)

-- So that 10 at a markup of 1.1 costs 11, and not 12.
local SLACK = 1e-6

---@param thing Entity
---@return boolean
local function is_used(thing) return common.condition(thing) ~= common.condition(thing.definition) end

---@param keeper Entity
---@param customer Entity
---@param thing Entity|string
---@return integer
function shop.asking_price(keeper, customer, thing)
  local price = math.ceil((common.property(thing, "price") or 0) * (keeper.shop.markup or shop.options.markup) - SLACK)
  return math.max(0, math.ceil(shop.options.adjust(price, keeper, customer, false) - SLACK))
end

---It is never above the asking price, or buying and selling back would empty the keeper's purse.
---@param keeper Entity
---@param customer Entity
---@param thing Entity
---@return integer
function shop.offer(keeper, customer, thing)
  local buys = keeper.shop.buys
  if buys and not (common.position(buys, true) or common.position(buys, thing.category)) then return 0 end
  if thing.keep == false or is_used(thing) then return 0 end
  local price = math.floor((thing.price or 0) * (keeper.shop.offer or shop.options.offer) + SLACK)
  price = math.floor(shop.options.adjust(price, keeper, customer, true) + SLACK)
  return math.max(0, math.min(price, shop.asking_price(keeper, customer, thing)))
end

---Those here who are open for business, and one who is not.
---@param customer Entity
---@return Entity[]
---@return Entity?
local function open_keepers(customer)
  local open, closed = {}, nil
  for _, other in ipairs(in_the_dark(customer) and {} or people(customer.room, "npc")) do
    if other.shop and other.foe ~= customer and (not other.shop.hours or is_open(other.shop.hours)) then
      table.insert(open, other)
    elseif other.shop then
      closed = other
    end
  end
  return open, closed
end

---Likewise, but it refuses if there are none.
---@param customer Entity
---@return Entity[]
local function keepers(customer)
  local open, closed = open_keepers(customer)
  if #open == 0 then refuse(wording(closed and "shop.closed" or "shop.none"), { to = closed }) end
  return open
end

---@param thing Entity
---@return string
local function ware_id(thing)
  local id = thing.definition
  if thing.name == defined(id, "name") and thing.price == defined(id, "price") then return id end
  return string.format("%s %s %s", id, thing.price, thing.name)
end

---@param keeper Entity
---@param customer Entity
---@param only string? The id of the one that is wanted.
---@return Ware[]
local function wares_of(keeper, customer, only)
  local wares, by_id = {}, {}
  ---@param id string
  ---@param sample Entity|string
  ---@return Ware
  local function line(id, sample)
    if not by_id[id] then
      by_id[id] = { id = id, keeper = keeper, price = shop.asking_price(keeper, customer, sample), things = {} }
      table.insert(wares, by_id[id])
    end
    return by_id[id]
  end
  for _, id in ipairs(keeper.shop.sells or {}) do
    if id == (only or id) and defined(id, "price") then line(id, id).template = id end
  end
  for _, thing in ipairs(keeper:contents()) do
    local id = thing.price and not (thing.worn or thing.wielded or thing.hidden) and ware_id(thing)
    if id and id == (only or id) and not is_used(thing) then table.insert(line(id, thing).things, thing) end
  end
  return wares
end

---@param ware Ware
---@return table
local function shown(ware)
  local sample = ware.template or ware.things[1]
  return {
    id = ware.id,
    name = common.property(sample, "name"),
    keeper = ware.keeper,
    price = ware.price,
    price_text = money.words(ware.price),
    stock = not ware.template and #ware.things or nil,
    blurb = common.property(sample, "blurb") or summary(sample),
  }
end

---@generic T
---@param sellers Entity[]
---@param customer Entity
---@param convert fun(ware: Ware): T
---@return T[]
local function each_ware(sellers, customer, convert)
  local all = {}
  for _, keeper in ipairs(sellers) do
    for _, ware in ipairs(wares_of(keeper, customer)) do
      table.insert(all, convert(ware))
    end
  end
  return all
end

views.add("wares", function(customer, keeper)
  local open = open_keepers(customer)
  if keeper then open = common.position(open, keeper) and { keeper } or {} end
  return each_ware(open, customer, shown)
end)

-- A view, so that the sample which it makes is taken back.
views.add("ware", function(customer, keeper, id)
  local ware = id and keeper and common.position(open_keepers(customer), keeper) and wares_of(keeper, customer, id)[1]
  if not ware then return nil end
  local details, sample = shown(ware), ware.things[1] or spawn(ware.template, customer.room)
  sample:move_to(customer.room)
  details.desc = sample.exists and views.read(customer, "thing", sample).desc or nil
  return details
end)

---@param ware Ware
---@return Candidate
local function candidate(ware)
  local named = common.candidate(ware.id, ware.template or ware.things[1])
  named.note, named.slots = money.words(ware.price), { to = ware.keeper }
  return named
end

command "list" {
  perform = function(act)
    for _, keeper in ipairs(keepers(act.actor)) do
      local rows = {}
      for _, ware in ipairs(each_ware({ keeper }, act.actor, shown)) do
        local name = ware.stock and ware.name .. " ×" .. ware.stock or ware.name
        table.insert(rows, { "  " .. name, ware.price_text, ware.blurb })
      end
      act:reply(wording(#rows > 0 and "list.heading" or "list.empty"), { to = keeper })
      if #rows > 0 then common.show(act.actor, rows) end
    end
    act.actor:must "money"
  end,
}

actions.add_candidates("examine.item", function(customer)
  return each_ware(open_keepers(customer), customer, function(ware)
    local named = candidate(ware)
    named.action = "examine_ware"
    return named
  end)
end)

command "examine_ware" {
  perform = function(act)
    local ware = views.read(act.actor, "ware", act.to, act.item) or refuse(wording "shop.none")
    if ware.desc then act:reply("{text}", { text = ware.desc }) end
    if ware.blurb ~= "" then act:reply("{text}", { text = ware.blurb }) end
    act:reply(wording "examine_ware.price", { name = ware.name, amount = ware.price_text })
  end,
}

command "buy" {
  candidates = {
    topic = function(customer)
      return each_ware(keepers(customer), customer, function(ware)
        local named = candidate(ware)
        named.stock = ware.template ~= nil or #ware.things
        return named
      end)
    end,
  },
  perform = function(act)
    local who, count, bought = act.actor, act.count, {}
    -- A hook may have taken it off the shelf.
    local ware = wares_of(act.to, who, act.topic)[1] or refuse(wording "buy.unknown")
    if not ware.template and #ware.things < count then refuse(wording "buy.too_few", { count = #ware.things }) end
    money.transfer(who, ware.keeper, ware.price * count)
    for index = 1, count do
      bought[index] = ware.things[index] or spawn(ware.template, ware.keeper)
    end
    act.things = bought
    act:tell(wording "buy.done", { things = bought, amount = money.words(ware.price * count) })
    for _, thing in ipairs(bought) do
      -- Livestock walks.
      if thing:is "npc" then
        thing:move_to(who.room)
        thing.following = who
      else
        check_room(thing, who)
        thing:move_to(who)
      end
    end
  end,
}

---The keeper here who would pay most for the action's item. It refuses if none would.
---@param act Act
---@return Entity
---@return integer
local function best_offer(act)
  local all = keepers(act.actor)
  if act.to and not common.position(all, act.to) then refuse(wording "shop.closed") end
  if act.to then all = { act.to } end
  local best, most = all[1], 0
  for _, keeper in ipairs(all) do
    local price = shop.offer(keeper, act.actor, act.item)
    if price > most then
      best, most = keeper, price
    end
  end
  if most == 0 then refuse(wording "sell.unwanted", { to = best }) end
  return best, most
end

command "sell" {
  perform = function(act)
    local keeper, price = best_offer(act)
    if #act.item:contents() > 0 then refuse(wording "sell.not_empty") end
    if keeper.money < price then refuse(wording "sell.too_poor", { to = keeper }) end
    -- As an action, so that whatever may not be given away may not be sold either.
    act.actor:must("give", { item = act.item, to = keeper })
    if act.item.exists and act.actor:holds(act.item) then refuse(wording "sell.unwanted", { to = keeper }) end
    money.transfer(keeper, act.actor, price)
    act.to = keeper
    act:tell(wording "sell.done", { amount = money.words(price) })
  end,
}

command "value" {
  perform = function(act)
    local keeper, price = best_offer(act)
    act:reply(wording "value.done", { to = keeper, amount = money.words(price) })
  end,
}
