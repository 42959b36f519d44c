room "lair" { start = true, exits = { north = "far" } }
room "far" { exits = { south = "lair", north = "trap" } }
room "trap" {
  exits = { north = "lair" },
  on = { enter = function(self, player) self:ask(player, { yes = "heard", no = "heard" }, { text = "Jump?" }) end },
}

local function heard(_, player, word)
  if word == "wrong" then refuse "Not that." end
  player:tell("{Self} heard {word}.", { word = word })
end
extend "room" { heard = heard }
extend "npc" {
  heard = heard,
  bored = function(_, player) player:tell "{Self} loses interest." end,
  hint = function(self, player) self:ask(player, { yes = "heard", no = "heard" }, { text = "A hint?" }) end,
  detain = function(self, player) self:ask(player, { right = "heard" }, { modal = true }) end,
  relent = function(self, player) self:ask(player, false) end,
}
npc "dragon" { at = "lair" }
npc "imp" { at = "lair" }
npc "oracle" { at = "far" }

local yes_or_no = { yes = "heard", no = "heard" }
local questions = {
  dare = { yes_or_no },
  colour = { { ["red|crimson|blood red"] = "heard", Blue = "heard" } },
  way = { { n = "heard", s = "heard" } },
  name = { "heard" },
  call = { yes_or_no, { anywhere = true } },
  linger = { yes_or_no, { lapse = "leave", lapsed = "bored" } },
  snap = { yes_or_no, { lapse = "line", lapsed = "bored" } },
  insist = { { right = "heard", wrong = "heard" }, { modal = true, text = "{Self} asks: well?" } },
  misspell = { yes_or_no, { model = true } },
}
for name, question in pairs(questions) do
  command(name) {
    name,
    name .. " <who:near>",
    perform = function(act) (act.who or the "dragon"):ask(act.actor, question[1], question[2]) end,
  }
end

command "later" {
  "later <id:word> <method:word>",
  hooks = false,
  perform = function(act) the(act.id):once("1s", act.method, act.actor) end,
}
command "okay" { "okay", perform = function(act) act:reply "All is well." end }
command "slay" { "slay", hooks = false, perform = function() the("dragon"):destroy() end }
command "banish" { "banish", hooks = false, perform = function(act) act.actor:move_to(the "far") end }
command "win" { "win", perform = function(act) ending(act.actor, "Won") end }
