-- A locked door by the start. Its key is in a box 50 rooms away, past dead ends and other keys.
for n = 0, 50 do
  local exits = { west = n > 0 and "r" .. n - 1 or nil, east = n < 50 and "r" .. n + 1 or nil, south = "side" .. n }
  room("r" .. n) { start = n == 0, exits = exits }
  room("side" .. n) { exits = { north = "r" .. n } }
  if n % 3 == 0 then item("junk" .. n) { name = "key" .. n, at = "side" .. n } end
end
room "vault" {}
door "gate" { between = { r0 = "north", vault = "south" }, locked = true, key = "key" }
container "box" { at = "r50", open = false, fixed = true }
item "key" { name = "iron key", at = "box" }
item "idol" { at = "vault", after = { take = function() error "found" end } }
