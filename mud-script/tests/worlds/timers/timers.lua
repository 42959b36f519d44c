room "shop" { stock = { { "tart", count = 2, every = "1h" } } }
item "tart" { on = { spawn = function(self) self.size = math.random(1000) end } }

item "clock" {
  at = "shop",
  ring = function(self, what, extra) self.room:tell(("%s at %g %s"):format(what, now(), extra and extra.note or "")) end,
  tick = function(self)
    self.ticks = (self.ticks or 0) + 1
    self.room:tell("tick " .. self.ticks)
    if self.ticks == 3 then self:cancel "tick" end
  end,
  jam = function() error("jammed on " .. math.random(1000)) end,
}

on("start", function() state.starts = (state.starts or 0) + 1 end)
on("login", function(player) player:tell("Started " .. state.starts .. " time; " .. #players() .. " playing.") end)
on("logout", function(player) player:say "Bye." end)

command "set" {
  "set <delay:word> <what:word>",
  perform = function(act) the("clock"):once(act.delay, "ring", act.what, { note = "sharp" }) end,
}
command "repeat" { "repeat <method:word>", perform = function(act) the("clock"):every(10, act.method) end }
command "weigh" { "weigh <item:near>", perform = function(act) act:reply "{item.size} grains" end }
