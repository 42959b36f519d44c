-- Vessels that can be filled and emptied, and food and drink that has gone bad. The library does the eating and drinking.

local dice, stats = use "dice", use "stats"

---@class provisions: Module
local provisions, mud = ...

provisions.options = { poison = "2d6" }
provisions.shapes = { poison = "dice" }

fields { liquid = "text", draughts = "whole", poisoned = "boolean" }

---@param thing Entity
---@return number
local function draughts_in(thing) return thing.drinkable == true and math.huge or tonumber(thing.drinkable) or 0 end

---@param thing Entity
---@return string
local function liquid_in(thing) return thing.liquid or wording "provisions.water" end

---@param act Act
---@return Entity?
local function nearest_source(act)
  for _, thing in ipairs(act.actor.room:contents()) do
    if thing ~= act.item and thing.fixed and draughts_in(thing) > 0 and mud.can_see(act.actor, thing) then
      return thing
    end
  end
  return nil
end

command "fill_vessel" {
  perform = function(act)
    local vessel, source = act.item, act.from or nearest_source(act)
    if not vessel.draughts then refuse(wording "provisions.no_vessel") end
    if not source or source == vessel or draughts_in(source) < 1 then return refuse(wording "fill_vessel.dry") end
    local held = draughts_in(vessel)
    local amount = math.min(vessel.draughts - held, draughts_in(source))
    if amount <= 0 then refuse(wording "fill_vessel.full") end
    if held > 0 and liquid_in(vessel) ~= liquid_in(source) then refuse(wording "fill_vessel.mixed") end
    vessel.drinkable, vessel.liquid = held + amount, liquid_in(source)
    vessel.poisoned = source.poisoned or held > 0 and vessel.poisoned or false
    if source.drinkable ~= true then source.drinkable = source.drinkable - amount end
    act:tell(wording "fill_vessel.done", { from = source, liquid = vessel.liquid })
  end,
}

command "empty_vessel" {
  perform = function(act)
    if not act.item.draughts then refuse(wording "provisions.no_vessel") end
    if draughts_in(act.item) < 1 then refuse(wording "drink.empty") end
    act.item.drinkable = 0
    act:tell(wording "empty_vessel.done", { liquid = liquid_in(act.item) })
  end,
}

instead("examine", function(act)
  local thing = act.item
  if not thing.liquid and not thing.draughts then return act:default() end
  act.has_more = true
  act:default()
  act:reply(wording(draughts_in(thing) > 0 and "provisions.holds" or "drink.empty"), { liquid = liquid_in(thing) })
end)

---It never kills.
---@param act Act
local function sicken(act)
  if not act.item.poisoned then return end
  act:tell(wording "provisions.sick")
  stats.hurt(act.actor, math.max(0, math.min(dice.roll(provisions.options.poison), act.actor.hp - 1)))
end
after("eat", sicken)
after("drink", sicken)
