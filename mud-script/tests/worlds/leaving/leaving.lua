-- What players keep when they leave the game.

room "sea" { start = true, exits = { north = "port" } }
room "port" { exits = { south = "sea" } }
container "boat" { at = "sea", enterable = true, fixed = true }
container "satchel" { at = "sea", keep = false, stock = { "pouch" } }
container "pouch" {}
item "gem" { at = "sea" }
item "ring" { at = "sea" }

command "sail" { "sail", perform = function() the("boat"):move_to(the "port") end }
command "sink" { "sink", perform = function() the("boat"):destroy() end }

extend "player" {
  written = function(self, _, text) self:tell("You wrote: {text}", { text = text or "nothing" }) end,
}
command "write" { "write", perform = function(act) act.actor:ask_lines(act.actor, "written") end }
on("login", function(player)
  if player.name == "Scribe" then player:ask_lines(player, "written") end
end)
