-- What every player needs is always there. If it only grew back in time, one who waited beside it could take each.

-- How many seconds a player waits between two of a kind, or they could litter the world with them.
local WAIT = 10

for place, id in pairs {
  ["town:milestone"] = "stick",
  ["town:churchyard"] = "juniper",
  ["town:hives"] = "honeycomb",
  ["hills:den"] = "bell",
  ["hills:office"] = "candle",
} do
  extend(place) {
    after = {
      ["*"] = function(self, act)
        if #self:contents(id) > 0 then return end
        local player = act.actor
        if not player.supplied_at then player.supplied_at = {} end
        if now() < (player.supplied_at[id] or -WAIT) + WAIT then
          refuse "You have only just had one. Leave that for someone else, or give it a moment."
        end
        player.supplied_at[id] = now()
        spawn(id, self)
      end,
    },
  }
end
