room "square" { start = true, exits = { east = "hall" } }
room "hall" { exits = { west = "square" } }
item "slate" { at = "hall", fixed = true, board = true }
