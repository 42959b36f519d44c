language "zh"
use "provisions"

room "road" {
  name = "路口",
  start = true,
  desc = "墙上挂着冰柱。东边是一间小屋，石阶通往下面。",
  details = { ["冰柱"] = "正在滴水。" },
  exits = { east = "lodge", north = "inn", down = "cellar" },
}
room "lodge" { name = "门房", exits = { west = "road" } }
room "inn" { name = "悦来客栈", desc = "很暖和。", exits = { south = "road" } }
room "cellar" { name = "地窖", exits = { up = "road" } }

item "key" { name = "钥匙", at = "road", here = "雪里有一把生锈的钥匙。" }
container "bag" { name = "布袋", at = "road" }
item "hat" { name = "帽子", at = "bag", wearable = true }
item "torch" { name = "火把", at = "road", switchable = true, light = true }
item "flask" { name = "葫芦", at = "road", draughts = 3 }
item "well" { name = "古井", at = "road", fixed = true, drinkable = true }
item "chair" { name = "椅子", at = "road", supporter = true, enterable = true, fixed = true }
npc "wang" {
  name = "老王",
  at = "road",
  pronouns = "he",
  topics = { ["钥匙"] = "那是开门的。", ["你好"] = "客官好。" },
}
