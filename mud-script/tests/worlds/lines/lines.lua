room "hall" { start = true, exits = { north = "cave" } }
room "cave" { exits = { south = "hall" } }
item "bell" { at = "hall", heard = function(_, player, word) player:tell("Heard {word}.", { word = word }) end }

on("line", function(player, text)
  if text == "crash" then error "crashed" end
  if text == "shh" then
    player.spoilt = true
    refuse "Not here."
  end
  if player.is_dreaming then
    player.is_dreaming = text ~= "wake"
    player:tell("You dream of {text}.", { text = text })
    return true
  end
  return text:match "^kindly (.*)"
end)
on("line", function(_, text) return text == "home" and "south; ring bell" or nil end)

on("unknown", function(player, text, why)
  if text == "cave" then return "north" end
  if text == "echo" then return "echo" end
  if not player.is_told then return end
  player:tell("No {why} in {text}.", { why = why, text = text })
  return true
end)

on("turn", function(player) player.turns = (player.turns or 0) + 1 end)

command "dream" { "dream", perform = function(act) act.actor.is_dreaming = true end }
command "explain" { "explain", perform = function(act) act.actor.is_told = true end }
command "report" { "report", perform = function(act) act:reply("{it}", { it = tostring(act.actor.spoilt) }) end }
command "dare" { "dare", perform = function(act) the("bell"):ask(act.actor, { shh = "heard" }) end }
command "xyzzy" { "xyzzy", hidden = true, help = "A magic word.", perform = function(act) act:reply "Poof." end }
command "ring" {
  "ring|toll <item:near>",
  perform = function(act) act:reply("You {verb} {item}.", { verb = act.verb or "sound" }) end,
}
command "nudge" { "nudge", perform = function(act) act.actor:must("ring", { item = the "bell" }) end }
command "conjugate" {
  "conjugate [<verb:word>]",
  perform = function(act) act:reply("{verb}", { verb = act.verb or "nothing" }) end,
}
command "mutter" { "<text:text>", at = "cave", perform = function(act) act:reply "The cave echoes {text}." end }
before("go", function(act)
  if act.actor.is_told then act:reply("By {verb}.", { verb = act.verb }) end
end)
