-- The rules of this world: the modules that it uses, and a little that its areas expect beside them.

local stats = use("stats", {
  ---About twelve kills of one's own level to the next.
  ---@type fun(level: integer): integer
  xp_for = function(level) return 400 * level * level * (level - 1) end,
})
use "combat"
use "npc"
use "shop"
use "resets"
use "provisions"

extend "player" {
  max_hp = 30,
  per_level = { max_hp = 12 },
  damage = "1d4",
  money = 200,
  wear_limits = { finger = 2, neck = 2, wrist = 2 },
}

fields { leads_to = "room", pickproof = "boolean", views = { ["*id"] = "message" } }

-- Rooms describe their own doors, which look different from each side.
extend "door" {
  scenery = true,
  desc = function(self, viewer) return self.views and self.views[viewer.room.definition] end,
}

---@param who Entity
---@param room Entity
local function transport(who, room)
  who:move_to(room)
  who:must "look"
end

command "recall" {
  "recall",
  help = "Return to where you began.",
  perform = function(act)
    if act.actor.fighting then refuse "Not in the middle of a fight!" end
    act:tell "{Actor} {vanish|vanishes} in a shimmer of light."
    transport(act.actor, start_room())
  end,
}

command "pick" {
  "pick [the lock of|on] <item:near locked>",
  help = "Try to open a lock without its key.",
  perform = function(act)
    if not act.item.locked then refuse "{Item} {aren't|isn't} locked." end
    if act.item.pickproof then refuse "The lock of {item} is beyond anyone's skill." end
    if math.random(3) > 1 then act:stop "The lock resists, this time." end
    act.item.locked = false
    act:tell "{Actor} {pick|picks} the lock of {item}."
  end,
}

command "hold" {
  "hold <item:near>",
  help = "Take something in hand. A light shines for as long as you carry it.",
  perform = function(act)
    local item = act.item
    if item.wieldable then return act.actor:must("wield", { item = item }) end
    if item.wearable == "held" then return act.actor:must("wear", { item = item }) end
    if item.holder ~= act.actor then act.actor:must("take", { item = item }) end
    act:tell "{Actor} {hold|holds} {item}."
  end,
}

instead("enter", function(act)
  if not act.item.leads_to then return act:default() end
  act:tell "{Actor} {step|steps} into {item}."
  transport(act.actor, the(act.item.leads_to) or start_room())
end)

-- Nobody could fetch a corpse from one of these, so its victims keep what they carry.
room "death_trap" {
  template = true,
  no_npcs = true,
  on = {
    enter = function(self, who)
      if who:is "player" then self:once("1s", "spring") end
    end,
  },
  ---@param self Entity
  spring = function(self)
    for _, player in ipairs(self:contents "player") do
      player:tell "{#alert}Everything goes black. You wake far away, barely alive.{/}"
      stats.hurt(player, player.hp - 1)
      transport(player, start_room())
    end
  end,
}
