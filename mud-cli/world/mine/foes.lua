-- Old Rime, and what he has made to keep him company.

local quest = use "quest"

npc "frozen" {
  aggressive = true,
  after = {
    ["die.actor"] = function(_, act)
      act.corpse.name, act.corpse.article = "heap of slush", nil
    end,
  },
}

npc "imp" {
  parent = "frozen",
  name = "frost imp",
  desc = "It is all elbows, like a dropped icicle that has got up again.",
  level = 2,
  max_hp = 11,
  damage = "1d4",
  blow = "claw",
  money = 3,
}

npc "snowman" {
  parent = "frozen",
  desc = "Some child gave it a smile, long ago. The pick was its own idea.",
  level = 3,
  max_hp = 24,
  accuracy = -3,
  xp_reward = 80,
}

npc "rime" {
  parent = "frozen",
  name = "Old Rime",
  aliases = { "winter" },
  at = "throne",
  pronouns = "he",
  desc = "He is long, blue and barefoot, and is using the great spring to warm his hands.",
  level = 4,
  max_hp = 75,
  damage = "1d6+2",
  blow = "claw",
  skills = { "hoarfrost" },
  xp_reward = 200,
  respawn = "1m",
  aggressive = false,
  states = {
    start = { on = { arrival = "wary", attacked = "furious" } },
    wary = {
      enter = function(self) self:say "Go away. I am not finished. I have hardly started on the icicles." end,
      after = "20s",
      on = { attacked = "furious" },
    },
    furious = {
      set = { aggressive = true },
      enter = function(self) self:say "Five more minutes! That is all I ask! Five more minutes, for ever!" end,
      every = "10s",
      tick = function(self) return not self.fighting and "start" or nil end,
    },
  },
  dialogue = {
    start = {
      say = "Everyone is so pleased when I go. Have you any idea what that is like? Well, this year I am staying.",
      choices = {
        { "Give back the spring.", run = function(self, player) self:try("attack", { to = player }) end },
        { "You can come back next year.", to = "next_year" },
      },
    },
    next_year = { say = "That is what they always say. No. You will have to take it from me.", next = "last" },
    last = {
      choices = { { "Very well.", run = function(self, player) player:must("attack", { to = self }) end }, "Not yet." },
    },
  },
  instead = {
    ["die.actor"] = function(_, act)
      act:tell '"Oh, very well," says {self}. "Until November."'
      act:default()
    end,
  },
  after = {
    -- There is a spring for each who had a hand in it.
    ["die.actor"] = function(_, act)
      for _, player in ipairs(act.credited) do
        if not player:holds "spring" then
          player:tell "The great spring bounces once, and you catch it."
          award(player, 20, "rime")
          spawn("spring", player)
          quest.check(player)
        end
      end
    end,
  },
}
