room "square" { start = true, exits = { east = "inn:door" } }
item "mug" { name = "tin mug" }
item "bell" { name = "town bell", at = "square" }
