-- Things whose hooks must hold however a command is worded, and names that are easy to mistake.
local function never(reason)
  return function() refuse(reason) end
end

room "hall" { name = "Hall", start = true, details = { sky = "Grey." }, exits = { out = "yard", down = "cellar" } }
room "yard" {
  name = "Yard",
  exits = { ["in"] = "hall" },
  stock = { { "red", count = 2 }, "green", { "coin", count = 5 } },
}
room "cellar" { name = "Cellar", dark = true, exits = { up = "hall" } }
room "vault" { name = "Vault" }
door "gate" { open = true, allow = "builder", between = { hall = "north", vault = "south" } }

item "stocks" { at = "hall", many = true, supporter = true, enterable = true, before = { exit = never "You are stuck." } }
item "stool" { at = "hall", supporter = true, enterable = true }
container "wardrobe" { at = "hall", enterable = true }
item "blade" { at = "hall", wieldable = true, before = { remove = never "It clings to your hand." } }
item "idol" { at = "hall", before = { drop = never "It will not leave you." } }
item "tray" { at = "hall", supporter = true }
item "relic" { at = "tray", before = { take = never "It burns." } }
container "pie" { at = "hall", edible = true, openable = false }
item "ring" { at = "pie" }
container "bag" { at = "hall" }
item "lamp" { at = "bag" }
item "torch" { at = "vault", light = true }

item "red" { name = "red apple", edible = true }
item "green" { name = "green apple", edible = true }
item "coin" {}
item "brass" { name = "brass key", at = "yard" }
item "iron" { name = "iron key", at = "yard" }
container "chest" { at = "yard", open = false, locked = true, key = "iron" }
container "box1" { name = "box", at = "yard" }
container "box2" { name = "box", at = "yard" }
item "pin" { at = "box1" }
item "rock" { at = "box2" }
npc "knight" { at = "yard" }
container "pouch" { at = "knight", wearable = true, worn = true }
item "pearl" { at = "pouch" }
