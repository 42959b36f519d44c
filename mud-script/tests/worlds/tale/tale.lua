local quest, scenes = use "quest", use "scenes"
use "dialogue"
use "money"
use "combat" { hit_chance = function() return 100 end }

room "hut" { start = true, exits = { north = "shore" } }
room "shore" { exits = { south = "hut" }, stock = { { "reed", count = 2 }, { "crab", count = 2 } } }
item "reed" {}
item "flute" {}
item "shell" { at = "hut" }
npc "crab" { max_hp = 1, damage = 1, xp_reward = 0 }

npc "hermit" {
  at = "hut",
  dialogue = {
    start = { divert = { { holds = "flute", to = "proud" } }, say = "Well, {bare actor}?", next = "menu" },
    menu = {
      choices = {
        { "Who are you?", to = "name", once = true },
        { "Any work?", when = function(_, who) return quest.can_start(who, "reeds") end, to = "work" },
        { "I found a shell.", holds = "shell", to = "shell" },
        "Goodbye.",
      },
    },
    name = { say = function(self) return "Just a " .. self.name .. "." end, next = "menu" },
    work = { say = "Reeds.", run = function(_, who) quest.start(who, "reeds") end },
    shell = "Keep it.",
    proud = "Play on.",
  },
}

quest "reeds" {
  name = "Reeds",
  desc = "The hermit wants to make a flute.",
  steps = {
    { "Go to the shore.", visit = "shore" },
    { "Pick reeds.", collect = "reed", count = 2 },
    { "Kill the crabs.", kill = "crab", count = 2 },
    { "Give the hermit a reed.", give = "reed", to = "hermit" },
    { "Ring the bell.", event = "rang" },
    { "Be home.", when = function(player) return player.room:is "hut" end },
  },
  rewards = { xp = 10, money = 4, items = "flute", score = 5, run = function(player) player:tell "Bravo." end },
}
quest "chores" { requires = "reeds", repeatable = true, steps = { { "See the hermit.", talk = "hermit" } } }

scene "peal" {
  "{Actor} {ring|rings} the bell.",
  { wait = "2s", text = "It echoes." },
  { say = "Enough, {bare actor}!", by = "hermit" },
  { wait = "3s", run = function(stage, slots) stage:tell("{Actor} {stop|stops}.", slots) end },
}
scene "dream" { "You doze.", { wait = "2s", text = "You wake." } }

command "ring" {
  "ring",
  perform = function(act)
    if not scenes.play("peal", act.actor.room, { actor = act.actor }) then refuse "It is still ringing." end
    quest.signal(act.actor, "rang")
  end,
}
command "dream" { "dream", perform = function(act) scenes.play("dream", act.actor) end }
command "volunteer" {
  "volunteer",
  perform = function(act)
    if not quest.start(act.actor, "chores") then refuse "Not yet." end
  end,
}
