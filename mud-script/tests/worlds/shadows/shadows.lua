-- What players perceive, and changes of light.

use "npc"
use "party"

room "porch" {
  start = true,
  exits = { north = "cave", swordfish = { to = "club", hidden = true } },
  after = { go = function() the("porch"):tell "{Actor} went {direction}." end },
}
room "club" { exits = { out = "porch" } }
room "cave" { dark = true, exits = { south = "porch", rope = "porch" } }

item "torch" { at = "porch", light = true }
item "lamp" { at = "cave", light = true, switchable = true }
item "key" { at = "porch", hidden = true }
item "coin" {}
container "niche" { at = "porch", hidden = true, stock = { "coin" } }
container "trunk" { at = "porch", enterable = true }
container "purse" { at = "cave", stock = { { "coin", count = 2 } } }
npc "ghost" { at = "club", hidden = true }
npc "imp" { at = "cave", flick = function(self, verb) self:must(verb, { item = the "lamp" }) end }

local function trick(name, perform) command(name) { name, perform = perform } end

trick("haunt", function()
  local ghost = the "ghost"
  ghost:must("go", { direction = "out" })
  ghost:say "Boo."
  ghost:must("emote", { text = "moans." })
  ghost.room:tell("{Ghost}, {bare ghost}, {ghost.name}, {ghost's} chain.", { ghost = ghost })
  ghost:must("go", { direction = "swordfish" })
end)
trick("list", function(act)
  local coin = the("niche"):contents()[1]
  act:tell("{A things}.", { things = { the "torch", the "key", coin } })
  act:tell("{A things}.", { things = { the "key", coin } })
  act:tell("{A things}.", { things = the("purse"):contents() })
end)
trick("dig", function(act)
  act:tell("{Actor} {find|finds} {a key}.", { key = the "key" })
  the("key").hidden = false
end)
trick("tease", function(act)
  pcall(function()
    the("key").hidden = false
    error "undone"
  end)
  act:tell("{Actor} nearly {find|finds} {a key}.", { key = the "key" })
end)
trick("fade", function(act) act.actor.hidden = not act.actor.hidden end)
trick("flick", function() the("imp"):once(1, "flick", the("lamp").active and "switch_off" or "switch_on") end)
trick("snuff", function() the("torch"):destroy() end)
trick("dawn", function() the("cave").dark = false end)
trick("sink", function(act) act.actor:move_to(the "cave") end)
trick("plunge", function(act)
  act.actor:move_to(the "cave")
  act.actor:must "look"
end)
trick("seen", function(act) act:reply(has_seen(act.actor, the "cave") and "Seen." or "Not seen.") end)
