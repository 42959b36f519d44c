-- Three things from three ends of a field must lie on an altar. One can be eaten, and there are pits and a trap.
for x = 1, 6 do
  for y = 1, 6 do
    local function at(a, b) return a >= 1 and a <= 6 and b >= 1 and b <= 6 and "f" .. a .. b or nil end
    local exits = { west = at(x - 1, y), east = at(x + 1, y), north = at(x, y - 1), south = at(x, y + 1) }
    if x == y then exits.down = "pit" end
    room(at(x, y)) { start = x + y == 2, exits = exits }
    if (x + y) % 5 == 0 then item("weed" .. x .. y) { at = at(x, y) } end
  end
end
room "pit" {}
extend "f34" { on = { enter = function(_, who) ending(who, "You have drowned") end } }
item "apple" { at = "f16", edible = true }
item "coin" { at = "f61" }
item "feather" { at = "f66" }
item "altar" {
  at = "f22",
  supporter = true,
  fixed = true,
  after = {
    ["put.to"] = function(self)
      if self:holds "apple" and self:holds "coin" and self:holds "feather" then error "found" end
    end,
  },
}
