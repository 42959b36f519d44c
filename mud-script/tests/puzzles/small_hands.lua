-- Only two things can be carried, and the key comes after many.
for n = 0, 12 do
  local exits = { west = n > 0 and "r" .. n - 1 or nil, east = n < 12 and "r" .. n + 1 or nil }
  room("r" .. n) { start = n == 0, exits = exits }
  item("stone" .. n) { at = "r" .. n }
end
before("take", function(act)
  if #act.actor:contents() >= 2 then refuse "Your hands are full." end
end)
room "vault" { on = { enter = function() error "found" end } }
door "gate" { between = { r0 = "north", vault = "south" }, locked = true, key = "key" }
item "key" { at = "r12" }
