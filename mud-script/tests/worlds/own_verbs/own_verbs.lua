-- A world's own words and names keep their meaning beside the spare commands.
room "hall" { start = true, exits = { jump = "pit" } }
room "pit" { exits = { up = "hall" } }
container "box" {
  at = "hall",
  before = { push = function(_, act) act:reply "It creaks." end },
  instead = { examine = function(_, act) act:reply "Empty." end },
}
item "lamp" { at = "hall", switchable = true }
item "bell" { at = "pit" }

command "push" { "push <what:near> <way:direction>", perform = function(act) act:reply "{What} slides {way}." end }
command "use" { "use <tool:held> on <target:near>", perform = function(act) act:reply "Clank." end }
command "search" { "search", perform = function(act) act:reply "You rummage." end }
command "lever" { "pull lever", perform = function(act) act:reply "Clunk." end }
command "ring" { "ring", at = "pit", perform = function(act) act:reply "Dong." end }
command "grab" { "grab <to:near person>", perform = function(act) act:reply "Got {to}." end }
social "kiss" { alone = "{Actor} {blow|blows} a kiss." }
