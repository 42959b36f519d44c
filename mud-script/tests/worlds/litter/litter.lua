local stats = use "stats"
use "combat"
use "money"
use "death" { most_alike = 2 }

room "yard" {}
item "club" {}
npc "orc" { at = "yard", gear = { "club" }, money = 3, respawn = "4m", xp_reward = 0 }
extend "player" { money = 7, stock = { "club" } }

command "smite" { "smite <to:near>", perform = function(act) stats.hurt(act.to, 1000) end }
