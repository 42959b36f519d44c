-- Added to the grid, this makes five of each eight commands run Lua.
extend "pebble" {
  lifted = 0,
  before = {
    take = function(self)
      if self.cursed then refuse "{Item} will not be moved." end
      self.lifted = self.lifted + 1
    end,
  },
  after = {
    drop = function(self, act) self.dropped_by = act.actor end,
  },
}

extend "player" { steps = 0 }

after("go", function(act) act.actor.steps = act.actor.steps + 1 end)

command "say" {
  "say <text:text>",
  perform = function(act)
    if act.actor.silenced then refuse "You cannot speak." end
    act:tell '{Actor} {say|says}, "{text}"'
  end,
}
