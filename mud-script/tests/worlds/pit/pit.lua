local combat, stats, effects = use "combat", use "stats", use "effects"
local skills = use "skills"
use "money"
use "death" { respawn_at = "chapel", rot_after = "1m" }

-- Every blow lands unless its target is a ghost, so that the transcripts show the rules and not the dice.
combat { flee_chance = 100, hit_chance = function(_, target) return target:is "ghost" and 0 or 100 end }

extend "player" { damage = 2, money = 5, wear_limits = { finger = 2 }, stock = { "sword" } }

room "gate" {
  start = true,
  exits = { north = "pit", east = "chapel", west = "ring", south = "den", up = "store", down = "barracks" },
  stock = { "rat" },
}
room "pit" { exits = { south = "gate" }, stock = { { "goblin", count = 2 }, "ghost" } }
room "chapel" {
  safe = true,
  healing = 4,
  exits = { west = "gate", dream = { to = "dream", private = true, hidden = true } },
  stock = { "rat" },
}
room "ring" { pvp = true, exits = { east = "gate" } }
room "den" { exits = { north = "gate" } }
room "dream" { exits = { out = "chapel" } }
room "store" {
  exits = { down = "gate" },
  stock = {
    "mail",
    "axe",
    "buckler",
    { "band", count = 3 },
    "shackle",
    "crown",
    { "tonic", count = 3 },
    "toadstool",
    "bun",
  },
}
room "barracks" { exits = { up = "gate" }, stock = { { "guard", count = 2 }, "coward", "squire", "adder" } }

item "sword" { name = "rusty sword", wieldable = true, damage = 4, blow = "slash" }
item "axe" { wieldable = true, damage = "1d1+9", two_handed = true }
item "buckler" { wearable = "shield", armour = 5 }
item "mail" { name = "mail shirt", wearable = "body", armour = 20, modifiers = { dexterity = -2, max_hp = 10 } }
item "band" { name = "iron band", wearable = "finger", modifiers = { strength = 2 } }
item "shackle" { wearable = true, cursed = true }
item "crown" { wearable = "head", min_level = 2 }
item "tonic" { drinkable = 1, effect = "might" }
item "toadstool" { edible = true, effect = "poison" }
item "bun" { edible = true, heals = 5 }
item "tooth" {}
item "club" { wieldable = true, damage = 3, blow = "crush" }
item "relic" { at = "den", keep = false }
item "stool" { at = "den", supporter = true, enterable = true, fixed = true }

npc "rat" { max_hp = 4, damage = 1, blow = "bite", xp_reward = 100 }
npc "ghost" { damage = 0, level = 9 }
npc "goblin" { hit_dice = "2d1+6", money = 7, gear = { { "club", wielded = true } }, loot = { { "tooth", count = 2 } } }
npc "ogre" { at = "den", aggressive = true, max_hp = 12, damage = 11, level = 2, respawn = "30s", money = 3 }
npc "priest" { at = "gate", peaceful = true }
npc "guard" { assists = { "guard" }, damage = 1, max_hp = 50 }
npc "coward" { wimpy = 90, damage = 1 }
npc "adder" { damage = 1, blow = "bite", inflicts = "poison", skills = { "hiss" } }
npc "squire" {
  max_hp = 2,
  damage = 1,
  instead = {
    ["die.actor"] = function(self, act)
      act:tell "{Self} {yield|yields}."
      self.peaceful = true
    end,
  },
}

effect "might" { duration = "10s", stacks = 2, modifiers = { strength = 4 } }
effect "poison" { duration = "6s", every = "2s", damage = 2, start = "{Actor} {turn|turns} green." }

skill "fire_bolt" { level = 1, spell = true, cost = { mp = 6 }, damage = 5, desc = "Burns." }
skill "fire_ward" { level = 2, target = "self", effect = "might" }
skill "hex" { effect = "poison" }
effect "wasting" { modifiers = { max_hp = -99 } }
skill "mend" { heal = 6, cooldown = "20s" }
skill "hiss" { target = "foe", message = "{Actor} {hiss|hisses} at {to}.", cooldown = "1h" }

command "study" { "study", perform = function(act) skills.teach(act.actor, "mend") end }
command "bleed" { "bleed <count:number>", perform = function(act) stats.hurt(act.actor, act.count) end }
command "waste" { "waste", perform = function(act) effects.apply(act.actor, "wasting", nil, "1s") end }
command "cure" { "cure", perform = function(act) effects.remove(act.actor, "poison") end }
command "cheat" {
  "cheat <deed:word>",
  perform = function(act) act.actor:must(act.deed, { effect = "poison" }) end,
}
command "melt" { "melt <item:carried>", perform = function(act) act.item:destroy() end }
command "lose" { "lose <item:carried>", perform = function(act) act.item:move_to(act.actor.room) end }
command "train" { "train", perform = function(act) act.actor.strength = act.actor.strength + 1 end }
command "smite" {
  "smite",
  perform = function(act)
    the("ogre"):move_to(act.actor.room)
    stats.hurt(the "ogre", 99)
  end,
}
command "hex" {
  "hex <to:near person>",
  perform = function(act)
    skills.teach(act.actor, "hex")
    act.actor:must("use_skill", { skill = "hex", to = act.to })
  end,
}
