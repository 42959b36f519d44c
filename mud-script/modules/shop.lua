-- Shopkeepers, who sell what they make to order or happen to carry, and pay from their own purse.

local common, money = use "common", use "money"

---One line of a price list.
---@class Ware: Named
---@field keeper Entity
---@field price integer
---@field things Entity[] Those in stock.
---@field id? string What to make when they run out.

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

---Those here who are open for business. It refuses if there are none.
---@param customer Entity
---@return Entity[]
local function keepers(customer)
  local open, closed = {}, nil
  for _, other in ipairs(in_the_dark(customer) and {} or people(customer.room, "npc")) do
    if other.shop and other.foe ~= customer and (not other.shop.hours or is_open(other.shop.hours)) then
      table.insert(open, other)
    elseif other.shop then
      closed = other
    end
  end
  if #open == 0 then refuse(wording(closed and "shop.closed" or "shop.none"), { to = closed }) end
  return open
end

---@param keeper Entity
---@param customer Entity
---@param wares Ware[] What it adds to.
---@return Ware[]
local function add_wares(keeper, customer, wares)
  local by_label = {}
  ---@param thing Entity|string
  ---@return Ware
  local function line(thing)
    local ware = common.names(thing) --[[@as Ware]]
    ware.keeper, ware.price, ware.things = keeper, shop.asking_price(keeper, customer, thing), {}
    local label = ware.price .. " " .. ware.name
    if not by_label[label] then table.insert(wares, ware) end
    by_label[label] = by_label[label] or ware
    return by_label[label]
  end
  for _, id in ipairs(keeper.shop.sells or {}) do
    if defined(id, "price") then line(id).id = id end
  end
  for _, thing in ipairs(keeper:contents()) do
    if thing.price and not (thing.worn or thing.wielded or thing.hidden or is_used(thing)) then
      table.insert(line(thing).things, thing)
    end
  end
  return wares
end

command "list" {
  perform = function(act)
    for _, keeper in ipairs(keepers(act.actor)) do
      local rows = {}
      for _, ware in ipairs(add_wares(keeper, act.actor, {})) do
        local sample = ware.id or ware.things[1]
        local name = ware.id and ware.name or ware.name .. " ×" .. #ware.things
        table.insert(
          rows,
          { "  " .. name, money.words(ware.price), common.property(sample, "blurb") or summary(sample) }
        )
      end
      act:reply(wording(#rows > 0 and "list.heading" or "list.empty"), { to = keeper })
      if #rows > 0 then common.show(act.actor, rows) end
    end
    act.actor:must "money"
  end,
}

command "buy" {
  perform = function(act)
    local who, count, wares, bought = act.actor, common.how_many(act.count), {}, {}
    for _, keeper in ipairs(keepers(who)) do
      add_wares(keeper, who, wares)
    end
    local ware = common.pick(act.topic, wares)
    if not ware then return refuse(wording "buy.unknown") end
    if not ware.id and #ware.things < count then
      refuse(wording "buy.too_few", { to = ware.keeper, count = #ware.things })
    end
    money.transfer(who, ware.keeper, ware.price * count)
    for index = 1, count do
      bought[index] = ware.things[index] or spawn(ware.id, ware.keeper)
    end
    act.to, act.things = ware.keeper, bought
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
