-- A word to say, a number to dial, a code that differs in each game, and a question.
room "hall" {
  start = true,
  after = {
    say = function(_, act)
      if act.text == "open sesame" then act.actor:move_to(the "safe") end
    end,
  },
}
room "safe" {}
command "dial" {
  "dial <code:number>",
  at = "safe",
  perform = function(act)
    if act.code ~= 4711 then refuse "Click." end
    state.code = math.random(1000, 9999)
    act.actor:move_to(the "study")
  end,
}
room "study" {}
item "note" { at = "study", instead = { read = function(_, act) act:reply("It says " .. state.code .. ".") end } }
npc "sphinx" {
  at = "study",
  instead = { hug = function(self, act) self:ask(act.actor, "hear") end },
  hear = function(_, _, answer)
    if tonumber(answer) == state.code then error "found" end
  end,
}
