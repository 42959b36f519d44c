room "square" { start = true, exits = { north = "gate" } }
room "gate" { exits = { south = "square", down = { to = "crypt:stair", private = true } } }
item "sword" { at = "gate" }
item "bread" {}
container "bag" { at = "gate", stock = { "bread" } }
npc "dog" { at = "gate" }

command "team" { "team <name:word>", perform = function(act) act.actor.party = act.name end }
command "whistle" { "whistle", perform = function(act) the("dog").following = act.actor end }
command "census" {
  "census",
  perform = function(act) act:reply(#instances "crypt:tomb" .. " tombs, " .. #instances "deep:pit" .. " pits") end,
}
command "waste" { "waste", perform = function() copy "crypt:tomb" end }
