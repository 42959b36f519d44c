language "zh"

room "hall" { name = "大厅", start = true, exits = { north = "yard" } }
room "yard" { name = "院子", exits = { south = "hall" } }
npc "monk" {
  name = "和尚",
  at = "hall",
  heard = function(_, player, word) player:tell("和尚听见了“{word}”。", { word = word }) end,
}
container "boat" { name = "小船", at = "hall", enterable = "ride" }
item "bell" { name = "钟", at = "hall", hum = function(self) self.room:tell "钟声停了。" end }

command "dare" {
  "请教",
  perform = function(act) the("monk"):ask(act.actor, { ["是"] = "heard", ["否"] = "heard" }) end,
}
command "insist" {
  "参禅",
  perform = function(act)
    the("monk"):ask(
      act.actor,
      { ["风动|风"] = "heard", ["心动"] = "heard" },
      { modal = true, text = "什么在动？" }
    )
  end,
}
command "ring" {
  "敲|撞击 <item:near>",
  perform = function(act)
    act:reply("你{verb}了{item}。", { verb = act.verb })
    act.item:once("2回合", "hum")
  end,
}
on("unknown", function(_, text) return text == "院子" and "北" or nil end)
