room "hall" { start = true, exits = { north = "mist", east = "cave", west = "void" } }
room "mist" {
  exits = { south = "hall" },
  after = { show_room = function(_, act) act:reply "Mist hangs here." end },
}
room "cave" { dark = true, exits = { west = "hall" } }
room "void" { exits = { east = "hall" }, before = { show_room = function() refuse "There is nothing to see." end } }
item "lamp" { at = "hall", light = true, switchable = true }

instead("show_room", function(act)
  act:reply("[{moves}]", { moves = act.actor.moves or 0 })
  act:default()
end)
-- Neither of these runs for the room that is shown on entering.
before("*", function(act) act.actor.moves = (act.actor.moves or 0) + 1 end)
after("look", function(act) act:reply "You have looked." end)
extend "room" { after = { ["*"] = function(_, act) assert(act.action ~= "show_room", "ran for a display") end } }
