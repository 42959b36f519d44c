-- Levers in order across rooms, a crank to turn many times, and a long wait, while something counts every action.
local ORDER = { 3, 1, 4, 2, 5 }
for n = 1, 5 do
  room("r" .. n) {
    start = n == 1,
    exits = { west = n > 1 and "r" .. n - 1 or nil, east = n < 5 and "r" .. n + 1 or nil },
  }
  item("lever" .. n) { at = "r" .. n, fixed = true, number = n }
end
extend "player" { after = { ["*.actor"] = function(self) self.turns = (self.turns or 0) + 1 end } }
command "yank" {
  "yank <item:near number>",
  perform = function(act)
    local done = state.done or 0
    if done < #ORDER then state.done = act.item.number == ORDER[done + 1] and done + 1 or 0 end
  end,
}
item "crank" { at = "r1", fixed = true, wound = 0, chime = function() error "found" end }
command "wind" {
  "wind crank",
  at = "crank",
  perform = function(act)
    if state.done ~= #ORDER then refuse "It is stuck." end
    act.owner.wound = act.owner.wound + 1
    if act.owner.wound == 25 then act.owner:once("2h", "chime") end
  end,
}
