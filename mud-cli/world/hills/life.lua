-- The shepherd, the wolves, and the foreman's locker.

local quest = use "quest"

npc "wolf" {
  desc = "It has had a long winter too.",
  level = 2,
  max_hp = 14,
  damage = "1d4",
  blow = "bite",
  aggressive = true,
  loot = { "pelt" },
}
npc "grey_wolf" { parent = "wolf", name = "old grey wolf", level = 3, max_hp = 22, damage = "1d4+1" }

quest "bell" {
  name = "The Ram's Bell",
  steps = {
    { "Find the bell in the wolves' den, west of the pinewood.", collect = "bell" },
    { "Give the bell to the shepherd.", give = "bell", to = "shepherd" },
  },
  rewards = { xp = 80, items = { "cloak" }, score = 10 },
}

npc "shepherd" {
  at = "fold",
  pronouns = "she",
  here = "A small shepherd sits on the wall, scowling.",
  desc = "She is about twelve, and has the look of someone who is in charge.",
  wants = function(_, thing, player)
    if not thing:is "bell" then return false end
    quest.start(player, "bell")
    return quest.status(player, "bell") == "active"
  end,
  dialogue = {
    start = {
      divert = { { when = function(_, player) return quest.status(player, "bell") == "done" end, to = "thanks" } },
      say = "The wolves took my ram. He got away, but they kept his bell, and the flock won't follow him without it.",
      choices = { { "I'll fetch it.", to = "accept" }, "Wolves? No, thank you." },
    },
    accept = { say = "There's a warm cloak in it for you.", run = function(_, player) quest.start(player, "bell") end },
    thanks = "He's unbearable now. Thank you.",
  },
}

item "locker" {
  name = "iron locker",
  aliases = { "dial", "lock" },
  at = "office",
  scenery = true,
  desc = 'Its lock takes three figures: you could "dial 123", say.',
  instead = {
    open = function(self, act) act:reply(self.desc) end,
    unlock = function(self, act) act:reply(self.desc) end,
    use = function(self, act) act:reply(self.desc) end,
    turn = function(self, act) act:reply(self.desc) end,
  },
}

command "dial" {
  "[dial|enter|try] <code:number>",
  help = "Try a number on the locker.",
  at = "locker",
  perform = function(act)
    local player = act.actor
    if act.code ~= 873 then refuse "The lock spins, and stays shut." end
    if player.opened_locker then refuse "You have had all that was in there." end
    player.opened_locker = true
    act:tell("{Actor} {open|opens} the locker, and {find|finds} {a prize}.", { prize = spawn("helmet", player) })
    award(player, 10)
  end,
}
