-- Fights and parties at their awkward moments. Each transcript summons what it needs.

local combat, stats = use "combat", use "stats"
use "npc"
use "shop"
use "party" { size = 3 }
use "stats" { pools = { "hp", "mp", "zeal" } }
use "death" { return_after = "1m" }

-- Every blow lands and every flight succeeds, so that the transcripts show the rules and not the dice.
combat { flee_chance = 100, hit_chance = function() return 100 end }

extend "player" { damage = 2, money = 20, capacity = 2, regeneration = 0 }

room "camp" { start = true, exits = { north = "field" } }
room "field" { exits = { south = "camp", north = "shrine" } }
room "shrine" { safe = true, exits = { south = "field" } }

item "stone" {}
item "torc" { wearable = true, modifiers = { max_hp = 10, max_zeal = 6 } }

npc "rat" { max_hp = 4, damage = 1 }
npc "boar" { max_hp = 40, damage = 1 }
npc "piglet" { at = "shrine", damage = 1, assists = { "boar" } }
npc "giant" { max_hp = 40, damage = 20, inflicts = "venom" }
npc "bear" { at = "shrine", damage = 1, aggressive = true }
npc "wasp" { max_hp = 2, damage = 1, aggressive = true, respawn = "10s" }
npc "stray" { at = "shrine", max_hp = 2, damage = 1, respawn = "10s" }
npc "hound" { price = 5, max_hp = 4, damage = 1, assists = true }
npc "breeder" { shop = { sells = { "hound" } } }
npc "bouncer" { shop = {}, damage = 1, assists = { "rat" } }

effect "venom" { duration = "10s", every = "2s", damage = 1 }
effect "doom" { duration = "2s", every = "2s", damage = 3, tick = function(who) stats.hurt(who, 99) end }

skill "spark" { level = 1, spell = true, damage = 1 }
skill "rally" { level = 1, cost = { zeal = 6 } }

command "summon" { "summon <id:word>", perform = function(act) spawn(act.id, act.actor.room) end }
command "fetch" { "fetch <id:word>", perform = function(act) the(act.id):move_to(act.actor.room) end }
command "shoo" { "shoo", perform = function() the("stray"):must("go", { direction = "north" }) end }
command "bleed" { "bleed <count:number>", perform = function(act) stats.hurt(act.actor, act.count) end }
command "retire" { "retire", perform = function(act) ending(act.actor, "You retire.") end }
command "doom" { "doom", perform = function(act) use("effects").apply(act.actor, "doom") end }
