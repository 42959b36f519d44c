-- Added to an imported world, so that the endurance run can spread its players out and keep account of them.

local stats = use "stats"

local EDITION = 0
local TOKENS_EACH = 2

item "token" { desc = "It is of edition " .. EDITION .. ".", price = 10, wearable = "neck" }

on("start", function()
  local rooms, shops = {}, {}
  for _, room in ipairs(instances "room") do
    if #ways_out(room) > 0 then table.insert(rooms, room) end
    for _, keeper in ipairs(people(room, "npc")) do
      if keeper.shop then table.insert(shops, room) end
    end
  end
  state.places = { anywhere = rooms, shopping = #shops > 0 and shops or rooms }
end)

---@param self Entity
local function count_move(self) self.moves = self.moves + 1 end

extend "player" {
  moves = 0,
  ledgers = 0,
  on = {
    enter = count_move,
    leave = count_move,
    spawn = function(self)
      self.level = math.random(30)
      self.xp, self.damage = stats.options.xp_for(self.level), self.level .. "d4"
      stats.restore(self)
      for _ = 1, TOKENS_EACH do
        state.tokens = (state.tokens or 0) + 1
        spawn("token", self).serial = state.tokens
      end
    end,
  },
}

command "roam" {
  "roam <text:word>",
  perform = function(act)
    if act.actor.fighting then refuse "Not in the middle of a fight!" end
    local places = state.places[act.text]
    act.actor:move_to(places[math.random(#places)])
    act.actor:must "look"
  end,
}

---@param list any[]
---@param but any
---@return string
local function name_one(list, but)
  local one = #list > 0 and list[math.random(#list)]
  if not one or one == but then return "" end
  return type(one) == "string" and (defined(one, "name") or "") or one.name
end

-- The first half is for the checks. The second is what a person would have read off the screen.
command "ledger" {
  "ledger",
  hooks = false,
  perform = function(act)
    local who, room, carried, wares = act.actor, act.actor.room, {}, {}
    who.ledgers = who.ledgers + 1
    for _, thing in ipairs(who:contents()) do
      table.insert(carried, thing.serial or thing.definition)
    end
    for _, keeper in ipairs(people(room, "npc")) do
      wares = keeper.shop and keeper.shop.sells or wares
    end
    local ways = ways_out(room)
    local fields = {
      EDITION,
      who.ledgers,
      who.moves,
      table.concat(carried, ","),
      tostring(who.fighting == true),
      #ways > 0 and ways[math.random(#ways)] or "",
      name_one(who:contents()),
      name_one(room:contents "item"),
      name_one(people(room, "npc")),
      name_one(people(room, "player"), who),
      name_one(wares),
    }
    act:reply("@ledger {text}", { text = table.concat(fields, "~") })
  end,
}
