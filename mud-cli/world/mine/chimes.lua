-- The chime lock. Each player's tries are their own, so two can ring at once without spoiling each other's.

local party, stats = use "party", use "stats"

-- It is still winter, so the year begins with holly.
local YEAR = { "holly", "lamb", "bee", "apple" }

---@param self Entity
---@param act Act
local function ring(self, act) act.actor:must("ring", { item = self }) end

item "chime" {
  scenery = true,
  desc = '{Self} hums to itself. You could "ring" it.',
  adjectives = { "bronze" },
  instead = { use = ring, push = ring, pull = ring, touch = ring, knock = ring, shake = ring },
}
for _, shape in ipairs(YEAR) do
  item(shape) { parent = "chime", name = shape .. " chime", at = "chime_hall", shape = shape }
end
extend "holly" { adjectives = { "bronze", "leaf" } }

extend "chime_hall" {
  exits = {
    down = {
      to = "ice_stair",
      allow = function(_, act)
        return act.actor.knows_the_year
          or refuse "The hatch is shut fast. It opens only for those who have rung the chimes."
      end,
    },
  },
}

extend "hatch" {
  instead = { open = function(_, act) act.actor:must("go", { direction = "down" }) end },
}

command "ring" {
  "ring|strike|hit|play|tap <item:near shape>",
  help = "Ring one of the chimes.",
  at = "chime_hall",
  perform = function(act)
    local player = act.actor
    if not act.item.shape then refuse "{Item} {don't|doesn't} ring." end
    act:tell "{Actor} {ring|rings} {item}."
    local count = (player.chimes or 0) + 1
    if act.item.shape ~= YEAR[count] then
      player.chimes = act.item.shape == YEAR[1] and 1 or nil
      return act:reply(
        count == 1 and "The note falls flat. That is not the season outside."
          or "The notes jar, and the year starts over."
      )
    end
    player.chimes = count < #YEAR and count or nil
    if count < #YEAR then return act:reply "The note hangs in the air, waiting for the next." end
    act:tell "The four notes close into a chord, and the hatch slides open. Steps lead down."
    for _, member in ipairs(party.of(player)) do
      if member.room == player.room then
        member.knows_the_year = true
        if award(member, 15, "chimes") then stats.gain_xp(member, 80) end
      end
    end
  end,
}
