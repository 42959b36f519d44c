room "hall" { start = true, exits = { north = "yard" }, stock = { { "fig", every = "3 turns" } } }
room "yard" { exits = { south = "hall" } }
item "fig" { edible = true }
item "hat" { at = "yard", wearable = true }
item "anvil" { at = "yard", before = { take = function() refuse "Too heavy." end } }
item "bell" {
  at = "hall",
  fixed = true,
  ring = function(self, word) self.room:tell("Ding {word}.", { word = word or "dong" }) end,
  crack = function() error "cracked" end,
}
item "candle" {
  at = "yard",
  gutter = function(self) self.room:tell "The candle gutters." end,
}

on("turn", function(player)
  player.turns = (player.turns or 0) + 1
  if player.is_counting then player:tell("Turn {count}.", { count = player.turns }) end
end)

local function meta(name, perform) command(name) { name, hooks = false, perform = perform } end
meta("count", function(act)
  act.actor.is_counting, act.actor.turns = true, 0
end)
meta("left", function(act) act:reply("{left}", { left = the("bell"):time_left "ring" or "none" }) end)
meta("hush", function(act) act:reply("{done}", { done = tostring(the("bell"):cancel "ring") }) end)

command "pause" { "pause", perform = function(act) act:stop "Stopped." end }
command "slip" { "slip", perform = function() error "slipped" end }
command "win" { "win", perform = function(act) ending(act.actor, "Won") end }
command "once" {
  "once <name:word> <delay:text>",
  perform = function(act) the("bell"):once(act.delay, act.name, act.delay) end,
}
command "every" { "every <name:word> <delay:text>", perform = function(act) the("bell"):every(act.delay, act.name) end }
command "cancel" { "cancel <name:word>", perform = function(act) the("bell"):cancel(act.name) end }
command "kindle" { "kindle", perform = function() the("candle"):once("2 turns", "gutter") end }
command "fumble" {
  "fumble",
  perform = function()
    the("bell"):once("1 turn", "ring")
    refuse "No."
  end,
}
