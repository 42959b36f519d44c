room "hall" { start = true, exits = { east = "yard", up = "attic" } }
room "yard" { exits = { west = "hall", northeast = "pond" } }
room "pond" { exits = { southwest = "yard" } }
room "attic" { exits = { down = "hall" } }
room "vault" {}
door "gate" { between = { hall = "south", vault = "north" } }
item "coin" { weight = 1 }
item "coal" {
  at = "hall",
  before = { take = function() refuse "Too hot." end },
}
