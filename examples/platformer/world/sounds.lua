-- Each sound is a run of MIDI notes, which the host plays for `beat` seconds each.

local SOUNDS = {
  jump = { beat = 0.025, notes = { 60, 63, 66, 69, 72 } },
  flap = { beat = 0.025, notes = { 72, 76, 74, 79, 83 } },
  spring = { beat = 0.03, notes = { 48, 60, 53, 65, 58, 70, 75 } },
  coin = { beat = 0.06, notes = { 84, 91, 96 } },
  stomp = { beat = 0.03, notes = { 55, 48, 41, 60 } },
  power = { beat = 0.06, notes = { 67, 71, 74, 79, 74, 79, 86 } },
  hoot = { beat = 0.14, notes = { 62, 58 } },
  hurt = { beat = 0.04, notes = { 70, 58, 66, 54, 62, 50 } },
  die = { beat = 0.12, notes = { 69, 68, 65, 62, 57, 50 } },
  flag = { beat = 0.11, notes = { 67, 72, 76, 74, 77, 81, 79, 84, 84 } },
}

-- It goes out as data, so a rule that fails and is undone makes no sound.
extend "player" { play = function(self, name) self:send("sound", SOUNDS[name]) end }
