room "shop" {
  start = true,
  exits = { north = "lane1" },
  stock = { { "coin", count = 5 }, { "block", count = 2 }, "silver" },
}
room "lane1" { exits = { north = "lane2", south = "shop" } }
room "lane2" { exits = { east = "dock", south = "lane1" } }
room "dock" { exits = { west = "lane2" } }
room "left" {}
room "right" {}
door "port" { name = "oak door", between = { dock = "north", left = "south" } }
door "starboard" { name = "oak door", between = { dock = "south", right = "north" } }

item "coin" { name = "gold coin" }
item "silver" { name = "silver coin" }
item "block" { name = "red block" }
container "box" { name = "red box", adjectives = "small", at = "shop" }
container "chest" { at = "shop", fixed = true, open = false, stock = { "gem" } }
item "gem" {}
npc "clerk" { at = "shop", pronouns = "she", topics = { price = "Cheap." } }

container "bottle" { at = "lane1" }
item "ship" { at = "bottle" }
container "crate" { at = "lane1", fixed = true }
item "cruet" { name = "salt and pepper", at = "lane1", many = true }
item "hand" { name = "second hand", at = "lane1" }
item "cafe" { name = "Café Straße", at = "lane1" }
item "bell" { at = "lane2" }

help { ["money|gold"] = "Coins are for {#own}spending{/}." }

command "toss" {
  "toss <it:held> [<count:number> times]",
  help = "Flip something for luck.",
  perform = function(act) act:tell("{Actor} {toss|tosses} {it}. " .. (act.count or "")) end,
}
command "pray" { "pray", at = "lane2", perform = function(act) act:reply "{Bare owner} is silent." end }
command "ring" { "ring", at = "bell", perform = function(act) act:tell "{Owner} {ring|rings}." end }
command "count" { "count <them:near coin>", perform = function(act) act:reply "One {bare them}." end }
