language "zh"
use "shop"
use "craft"

extend "player" { money = 200 }
room "stall" { name = "集市" }
item "pill" { name = "九转丹", price = 9, desc = "一粒金色的丹药。" }
item "tin_ring" { name = "戒指", price = 5 }
item "gold_ring" { name = "戒指", price = 50 }
item "bun" { name = "包子", price = 2 }
item "tea" { name = "三七茶" }
recipe "tea" { makes = "tea", needs = { bun = 1 } }
npc "smith" { name = "铁匠", at = "stall", shop = { sells = { "pill", "tin_ring", "gold_ring", "bun" } } }
npc "cook" { name = "厨子", at = "stall", shop = { sells = { "bun" }, markup = 1.5 } }
container "chest" { name = "箱子", at = "stall", fixed = true }
item "stick" { name = "木棍", at = "stall" }
