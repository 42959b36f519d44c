language "zh"
local quest = use "quest"
for _, name in ipairs { "shop", "trade", "craft", "dialogue", "daylight" } do
  use(name)
end
use "combat" { hit_chance = function() return 100 end }

extend "player" { money = 30, damage = 1 }
room "inn" { name = "客栈" }
item "bun" { name = "包子", price = 2 }
item "sword" { name = "剑", counter = "把", price = 10, wieldable = true, damage = 4, blow = "slash" }
item "tooth" { name = "虎牙" }
item "charm" { name = "护符" }
npc "bandit" { name = "山贼", at = "inn", max_hp = 14, damage = 2, money = 6, loot = "tooth" }
npc "keeper" {
  name = "掌柜",
  at = "inn",
  shop = { sells = { "bun", "sword" } },
  dialogue = {
    start = {
      say = "客官有何吩咐？",
      choices = { { "可有差事？", run = function(_, who) quest.start(who, "bandit") end } },
    },
  },
}
skill "thunder" { name = "掌心雷", level = 1, spell = true, damage = 4, cost = { mp = 2 } }
recipe "charm" { makes = "charm", needs = { tooth = 1 } }
quest "bandit" { name = "除害", steps = { { "赶走山贼。", kill = "bandit" } }, rewards = { money = 5 } }
