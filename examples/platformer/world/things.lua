-- What moves about in a level. The host moves whatever has a `body`, and walks it along its `heading` if it has a
-- `gait`. It calls the methods `touch`, `talk`, `blocked`, `brink`, `landed` and `fell`, of those that have them.

---A function of the host's: puts a body at rest on the floor of the cell that it is in.
---@type fun(thing: Entity)
-- selene: allow(undefined_variable)
local stand_here = stand ---@diagnostic disable-line: undefined-global

---@param self Entity
local function turn(self) self.heading = -self.heading end

---@param self Entity
local function vanish(self) self:destroy() end

extend "player" { stand_here = function(self) stand_here(self) end }

for _, kind in ipairs { "item", "npc" } do
  extend(kind) { on = { spawn = function(self) stand_here(self) end }, fell = vanish, vanish = vanish }
end

npc "beetle" {
  sprite = "beetle",
  body = { width = 0.8, height = 0.7 },
  gait = { speed = 2, acceleration = 30, friction = 60 },
  heading = -1,
  blocked = turn,
  brink = turn,
  touch = function(self, hero)
    if self.hurt then return end
    local is_stomp = hero.body.vy > 0 and hero.body.y < self.body.y - 0.2
    if not is_stomp then return hero:harm() end
    self.hurt, self.heading = true, 0
    self:once(0.5, "vanish")
    hero:launch(19, "stomp")
  end,
}

item "feather" {
  sprite = "feather",
  body = { width = 0.8, height = 0.8 },
  gait = { speed = 2.5, acceleration = 30, friction = 0 },
  heading = -1,
  blocked = turn,
  touch = function(self, hero)
    hero.wearing = "wings"
    hero:play "power"
    self:destroy()
  end,
}

-- These two are only for show.
item "tossed_coin" { sprite = "coin", body = { width = 0.5, height = 0.5 } }
item "sparkle" { sprite = "sparkle", body = { width = 0.5, height = 0.5, floats = true } }

npc "owl" {
  sprite = "owl",
  body = { width = 0.9, height = 1 },
  lines_said = 0,
  talk = function(self, hero)
    local lines = self.room.grid.advice
    self:say(lines[self.lines_said % #lines + 1])
    self.lines_said = self.lines_said + 1
    hero:play "hoot"
  end,
}
