room "road" {
  start = true,
  desc = "Icicles hang from a mossy wall. A small brick building stands here, and a hut lies to the east. "
    .. 'Steps go down. {#hint}Try "take unicorn".{/}',
  details = { icicles = "They drip.", ["sky|cloud"] = "Grey." },
  exits = {
    ["in"] = "hall",
    east = "lodge",
    north = "inn",
    down = "cellar",
    crawl = { to = "vault", hidden = true },
    west = { to = "vault", hidden = true },
  },
}
room "hall" { exits = { out = "road" } }
room "lodge" {
  desc = function() return "A cobweb trembles." end,
  exits = { west = "road" },
}
room "inn" { name = "The Cuckoo Inn", desc = "It is warm.", exits = { south = "road" } }
room "cellar" { desc = "It is damp.", exits = { up = "road" } }
room "vault" { name = "Secret Vault", exits = { east = "road" } }
room "yard" {}
door "gate" { between = { road = "south", yard = "north" }, locked = true, key = "key" }

item "key" { at = "road", here = "A rusty key lies in the snow." }
item "note" { at = "road", text = "Beware." }
container "bag" { at = "road" }
item "hat" { at = "bag", wearable = true }
container "chest" { at = "road", fixed = true, open = false }
item "gem" { at = "chest" }
item "torch" { at = "road", switchable = true, light = true }
item "sword" { at = "road", wieldable = true }
item "chair" { at = "road", supporter = true, enterable = true, fixed = true }
item "fountain" { at = "road", fixed = true, drinkable = true }
npc "bob" { name = "Bob", at = "road", pronouns = "he", topics = { key = "It fits the gate.", hello = "Good day." } }

item "button" {
  at = "lodge",
  fixed = true,
  after = { push = function(_, act) act:reply "A bell rings." end },
}
item "rug" {
  at = "lodge",
  instead = {
    look_under = function(_, act) act:reply "Dust." end,
    search = function(_, act) act:reply "Moths." end,
    ["use.to"] = function(_, act) act:reply "You wipe {item}." end,
  },
}
npc "robot" {
  at = "lodge",
  instead = {
    order = function(_, act) act:reply "It prints: {text}" end,
    ["show.to"] = function(_, act) act:reply "It scans {item}." end,
  },
  witness = { say = function(self, act) act:reply("It hums at: {text}", { self = self }) end },
}
item "keg" { at = "inn", fixed = true, drinkable = 2, liquid = "brown ale" }
item "berries" { at = "inn", many = true }
npc "cat" { at = "inn" }
command "dial" { "dial <code:number>", at = "cellar", perform = function(act) act:reply "Click." end }
command "sacrifice" { "sacrifice <item:held>", perform = function(act) act.item:destroy() end }

container "cart" { at = "hall", fixed = true, enterable = true }
item "rope" { at = "hall" }

for _, name in ipairs { "mouse", "8-ball", "npc", "sheep", "x-ray", "ukulele", "child", "18th edition" } do
  local id = "odd_" .. string.gsub(name, "%W", "_")
  item(id) { name = name }
end
extend "cellar" {
  stock = {
    { "odd_mouse", count = 2 },
    { "odd_sheep", count = 2 },
    { "odd_child", count = 2 },
    "odd_8_ball",
    "odd_npc",
    "odd_x_ray",
    "odd_ukulele",
    "odd_18th_edition",
  },
}
extend "lodge" { stock = { { "red_pen", count = 2 }, "blue_pen" } }
item "red_pen" {}
item "blue_pen" {}
