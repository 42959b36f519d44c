-- A small world in Chinese: fetch the tea from the cellar.

extend "player" { max_score = 1 }
help { ["茶馆"] = "掌柜在等地窖里的茶叶。地窖很黑，记得点灯。" }

room "hall" {
  name = "茶馆大堂",
  start = true,
  desc = "几张方桌擦得发亮，墙上挂着一幅山水画。东边是后院。",
  details = { ["山水画|墙"] = "远山淡得几乎看不见，近处只有一叶小舟。" },
  exits = { east = "yard" },
}
room "yard" { name = "后院", desc = "青石缝里长着薄荷。", exits = { west = "hall" } }
room "cellar" { name = "地窖", desc = "阴凉干燥，满是陈茶的香气。", dark = true }

door "hatch" { name = "木门", locked = true, key = "key", between = { yard = "down", cellar = "up" } }
item "bench" { name = "长凳", at = "hall", fixed = true, supporter = true, enterable = true }
item "sword" { name = "青铜剑", counter = "把", at = "hall", wieldable = true }
item "lantern" { name = "灯笼", at = "yard", light = true, switchable = true }
item "coin" { name = "铜钱", counter = "枚" }
item "key" { name = "钥匙", at = "red_box" }
item "tea" { name = "茶叶", at = "cellar" }
container "red_box" { name = "红木箱", aliases = "箱子", at = "yard", open = false }
container "black_box" { name = "黑漆箱", aliases = "箱子", at = "yard", stock = { { "coin", count = 5 } } }

npc "keeper" {
  name = "掌柜",
  pronouns = "she",
  at = "hall",
  topics = { ["茶|地窖"] = "好茶都在地窖里，钥匙在后院的箱子里。" },
  after = {
    ["give.to"] = function(self, act)
      if not act.item:is "tea" then return end
      self:say "多谢！这第一壶请你喝。"
      award(act.actor, 1)
      ending(act.actor, "茶香满堂")
    end,
  },
}
