room "den" { exits = { east = "cellar" } }
npc "wolf" { at = "den", max_hp = 100, damage = 0, wimpy = 100, wander = "10s" }
