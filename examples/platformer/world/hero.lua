-- The fox: jumping, harm, lives, and the way from level to level. Lengths are in tiles, and times in seconds.

local FIRST_LEVEL = "meadow"
local LIVES = 3
local COINS_FOR_A_LIFE = 50
local JUMP_SPEED = 23
local FLAP_SPEED = 19
-- A jump still works this many steps after running off a ledge.
local GRACE = 5

room "backstage" { start = true }

on("login", function(hero) hero:new_game() end)

extend "player" {
  sprite = "fox",
  body = { width = 0.6, height = 0.9 },
  gait = { speed = 8, acceleration = 45, friction = 40 },

  new_game = function(self)
    self.lives, self.coins, self.wearing, self.finished = LIVES, 0, nil, nil
    self:begin(FIRST_LEVEL)
  end,

  -- Each try at a level is a new grid, with all its coins and beetles.
  begin = function(self, id)
    local old, level = self.room.grid, spawn(id)
    self:move_to(level)
    if old then old:destroy() end
    self:stand_here()
    self.frozen, self.hurt, self.shielded = nil, nil, nil
    self.banked = { coins = self.coins, lives = self.lives }
    for _, timer in ipairs { "begin", "win", "lose_life" } do
      self:cancel(timer)
    end
    self.banner = level.name
    self:once(2, "clear_banner")
  end,

  clear_banner = function(self)
    if not self.frozen then self.banner = nil end
  end,

  -- The level's coins come back, so what they earned is taken away.
  retry = function(self)
    self.coins, self.lives, self.finished = self.banked.coins, self.banked.lives, nil
    if self.lives == 0 then self.lives = LIVES end
    self:begin(self.room.grid.definition)
  end,

  -- Returns whether the key was used. If not, the host asks again for a few steps, so an early press is not lost.
  jump = function(self)
    if self.finished then
      self:new_game()
    elseif self.frozen then
      return false
    elseif self.body.airborne <= GRACE then
      self:launch(JUMP_SPEED, "jump")
    elseif self.wearing == "wings" and not self.flapped then
      self:launch(FLAP_SPEED, "flap")
      self.flapped = true
    else
      return false
    end
    return true
  end,

  launch = function(self, speed, sound)
    self.body.vy, self.body.airborne, self.flapped = -speed, GRACE + 1, nil
    self:play(sound)
  end,

  landed = function(self) self.flapped = nil end,

  earn_coin = function(self)
    self.coins = self.coins + 1
    local is_life = self.coins % COINS_FOR_A_LIFE == 0
    if is_life then self.lives = self.lives + 1 end
    self:play(is_life and "power" or "coin")
  end,

  -- Wings take one blow.
  harm = function(self)
    if self.shielded then return end
    if not self.wearing then return self:die() end
    self.wearing, self.hurt, self.shielded = nil, true, true
    self:launch(16, "hurt")
    self:once(0.4, "recover")
    self:once(1.5, "lower_shield")
  end,

  recover = function(self) self.hurt = self.frozen and self.hurt end,
  lower_shield = function(self) self.shielded = nil end,

  fell = function(self)
    if not self.frozen then self:die() end
  end,

  die = function(self)
    self.frozen, self.hurt, self.wearing = true, true, nil
    self.body.vx, self.body.ghost = 0, true
    self:launch(24, "die")
    self:once(1.5, "lose_life")
  end,

  lose_life = function(self)
    self.banked.lives = self.banked.lives - 1
    if self.banked.lives > 0 then return self:retry() end
    self.lives, self.finished, self.banner = 0, "lost", "Game over\nJump to try again"
  end,

  reach_flag = function(self)
    local level = self.room.grid
    self.frozen = true
    self:play "flag"
    if level.leads_to then
      self.banner = "Level clear!"
      self:once(2, "begin", level.leads_to)
    else
      self.banner = string.format("Home at last, with %d coins!", self.coins)
      self:once(2, "win")
    end
  end,

  win = function(self)
    self.finished, self.banner = "won", self.banner .. "\nJump to play again"
  end,
}
