room "square" { start = true, exits = { east = "hall" } }
room "hall" { exits = { west = "square" } }
item "slate" { at = "hall", fixed = true, board = true }

command "announce" {
  "announce <text:text>",
  perform = function(act) act:tell("{Actor} {announce|announces}: " .. act.text) end,
}
command "note" {
  "note <to:player> <text:text>",
  "<to:player> psst <text:text>",
  perform = function(act) act.to:tell("A note: " .. act.text) end,
}

extend "player" {
  ask_riddle = function(self) self:ask(self, "guess") end,
  guess = function(self, _, text) self:tell("You guess " .. text .. ".") end,
}
command "riddle" { "riddle", perform = function(act) act.actor:once("1s", "ask_riddle") end }
