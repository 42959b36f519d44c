-- A fault at the far end.
for n = 1, 30 do
  room("r" .. n) {
    start = n == 1,
    exits = { west = n > 1 and "r" .. n - 1 or nil, east = n < 30 and "r" .. n + 1 or nil },
  }
end
extend "r30" { on = { enter = function() error "found" end } }
