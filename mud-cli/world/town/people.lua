-- The townsfolk, and what they want done.

local craft, party, quest, skills = use "craft", use "party", use "quest", use "skills"

---A condition for a dialogue: that the player stands like this with a quest.
---@param id string
---@param status "active"|"done"|nil
---@return fun(self: Entity, player: Entity): boolean
local function when_quest(id, status)
  return function(_, player) return quest.status(player, id) == status end
end

---@param id string
---@return fun(self: Entity, player: Entity)
local function start_quest(id)
  return function(_, player) quest.start(player, id) end
end

---@param winter string
---@param spring string For those who have won.
---@return fun(self: Entity, viewer: Entity): string
local function by_season(winter, spring)
  return function(_, viewer) return viewer.has_won and spring or winter end
end

npc "carter" {
  at = "milestone",
  pronouns = "he",
  here = by_season(
    "The carter sits hunched on his cart, waiting to be talked to.",
    "The carter is unwinding his muffler."
  ),
  desc = "He is mostly muffler.",
  dialogue = {
    start = {
      say = "Tarnwick, this is. June everywhere else.",
      run = function(_, player) player:tell "{#hint}Type the number of your answer.{/}" end,
      next = "menu",
    },
    menu = {
      choices = {
        { "Why is it snowing?", to = "why" },
        { "Any advice?", to = "advice" },
        { "Goodbye.", to = "bye" },
      },
    },
    why = { say = "Their clock's stopped. Ask the clockmaker: north, north, and north again.", next = "menu" },
    advice = {
      say = "Take that stick. Talk to everyone. And if you forget what you're about, look in your journal.",
      next = "menu",
    },
    bye = "Mind how you go.",
  },
}

npc "odile" {
  name = "Odile",
  aliases = { "clockmaker" },
  at = "workshop",
  pronouns = "she",
  here = by_season(
    "Odile the clockmaker is glaring at the ceiling.",
    "Odile the clockmaker is beaming at the ceiling."
  ),
  parts = { rime = "rime", winter = "rime", mine = "mine", chimes = "mine" },
  desc = "She is small and old, and wears three pairs of spectacles, none of them over her eyes.",
  dialogue = {
    start = {
      divert = { { holds = "spring", to = "found" }, { when = when_quest("spring", "active"), to = "again" } },
      say = "You've come about the sign? Good. Old Rime has been up my tower and stolen the spring out of the Year Clock. "
        .. "No spring in the clock, no spring anywhere else.",
      choices = { { "I'll get it back.", to = "accept" }, { "Who is Old Rime?", to = "rime" } },
    },
    accept = {
      say = "He lairs at the bottom of the old mine. Buy a lantern in High Street, and a proper weapon when you can. "
        .. "Hettie at the inn has work, if you're short.",
      run = start_quest "spring",
    },
    rime = {
      say = "Winter, more or less. He isn't wicked. He just hates to be the first to leave a party.",
      choices = { { "I'll get it back.", to = "accept" }, "Let me warm up first." },
    },
    again = {
      say = "Still snowing, I notice.",
      choices = { { "Where do I go?", to = "accept" }, { "What is down the mine?", to = "mine" }, "I'm working on it." },
    },
    mine = "My grandmother's chime lock, for one. Look at the chapel windows before you go, and remember where the clock stopped.",
    found = "That's it! That's the very one! Up the stairs with you, and fit it.",
  },
}

---@param act Act
local function fit(_, act) act.actor:must("fit", { item = act.item }) end

item "works" {
  name = "clockwork",
  aliases = { "works", "clock", "wheels", "cradle", "mechanism" },
  at = "loft",
  scenery = true,
  desc = by_season(
    'At the heart of it is an empty cradle, where you could "fit" a spring as wide as a loaf.',
    "At the heart of it the great spring is unwinding, a day at a time."
  ),
  instead = { ["put.to"] = fit, ["use.to"] = fit },
}

npc "chandler" {
  at = "chandlery",
  pronouns = "he",
  here = "The chandler is counting his candles again.",
  desc = "He wears fingerless gloves, the better to count with.",
  money = 5000,
  shop = { sells = { "lantern", "pie", "lozenge" } },
  dialogue = {
    start = {
      say = "I buy tails, pelts and curiosities. Here is what I sell.",
      run = function(_, player) player:must "list" end,
    },
  },
}

npc "smith" {
  at = "smithy",
  pronouns = "she",
  here = "The smith leans on her anvil.",
  desc = "She is the only person in Tarnwick with her sleeves rolled up.",
  money = 5000,
  shop = { sells = { "sword", "jerkin", "buckler" }, buys = { "arms" } },
  dialogue = {
    start = {
      say = "Going up the mine? Not with a stick, you're not.",
      run = function(_, player) player:must "list" end,
    },
  },
}

npc "sister" {
  name = "Sister Anwen",
  aliases = { "nun", "priest" },
  at = "chapel",
  pronouns = "she",
  here = by_season("Sister Anwen is breaking the ice on the font.", "Sister Anwen is putting snowdrops in a jar."),
  parts = { windows = "windows", chimes = "windows" },
  desc = "She has the calm of someone wearing a great many vests.",
  dialogue = {
    start = {
      say = "Rest as long as you like. Whoever falls in the hills is carried here, and I have never lost one yet.",
      choices = {
        {
          "Can you teach me to heal?",
          to = "teach",
          when = function(_, player) return not skills.knows(player, "mend") end,
        },
        { "Tell me about the windows.", to = "windows" },
        "Thank you.",
      },
    },
    teach = {
      say = "Hold the edges together, and mean it.",
      run = function(_, player) skills.teach(player, "mend") end,
    },
    windows = "Lamb, bee, apple, holly, and round again. A year is a wheel. You may start it from wherever you happen to be.",
  },
}

npc "dog" {
  name = "shaggy dog",
  at = "square",
  wander = "40s",
  desc = "It is the only one in town who is enjoying this.",
  instead = { pet = function(_, act) act:tell "{Actor} {pat|pats} {item}, and a small avalanche comes off it." end },
}

-- The cellar

quest "rats" {
  name = "Rats in the Cellar",
  steps = {
    { "Go down from the inn, and kill the rats.", event = "rat_killed", count = 3 },
    {
      "Go up and talk to Hettie.",
      talk = "hettie",
      run = function(player)
        player:tell 'Hettie counts on her fingers. "All three? Bless you. The chandler will buy the tails."'
      end,
    },
  },
  rewards = { money = 25, xp = 40, score = 10 },
}

npc "rat" {
  desc = "Thin, bold, and sick of turnips.",
  max_hp = 7,
  damage = "1d2",
  blow = "bite",
  loot = { "tail" },
  after = {
    -- It counts for all who are there, or one who is quick could leave none for the rest.
    ["die.actor"] = function(_, act)
      for _, player in ipairs(people(act.place, "player")) do
        quest.signal(player, "rat_killed")
      end
    end,
  },
}
npc "fat_rat" {
  parent = "rat",
  name = "enormous rat",
  desc = "It has been living on frozen cider, and wants to fight everybody.",
  max_hp = 12,
  damage = "1d3",
  money = 4,
  xp_reward = 30,
  aggressive = true,
}

npc "hettie" {
  name = "Hettie",
  aliases = { "innkeeper", "landlady" },
  at = "inn",
  pronouns = "she",
  here = by_season(
    "Hettie the innkeeper stands by, holding an axe.",
    "Hettie the innkeeper is opening all the windows."
  ),
  parts = { toddy = "toddy", recipe = "toddy" },
  desc = "She is sizing up the furniture.",
  dialogue = {
    start = {
      say = "Shut that door! Now, what can I do for you?",
      choices = {
        { "Have you any work?", to = "work", when = when_quest("rats", nil) },
        { "How do I make a hot toddy?", to = "toddy" },
        "Nothing, thanks.",
      },
    },
    work = {
      say = "Three rats, down those steps, eating the last turnips in town. Twenty-five coins.",
      run = start_quest "rats",
    },
    toddy = {
      say = "Honey from the hives past the orchard, and juniper from behind the chapel. Bring them here, and use my kettle.",
      run = function(_, player) craft.teach(player, "toddy") end,
    },
  },
}

-- The bridge

---@param act Act
local function make_toddy(_, act)
  if not craft.knows(act.actor, "toddy") then refuse 'It is Hettie\'s kettle. You could "ask Hettie about toddy".' end
  act.actor:must("craft", { topic = "toddy" })
end

recipe "toddy" {
  makes = "toddy",
  needs = { honeycomb = 1, juniper = 1 },
  near = "hearth",
  secret = true,
  message = "{Actor} {stir|stirs} honey and juniper into the kettle, and {pour|pours} out {a things}.",
}

extend "hearth" {
  instead = { use = make_toddy, ["use.to"] = make_toddy, ["put.to"] = make_toddy },
}

extend "toddy" { after = { drink = function(self) self:destroy() end } }

quest "toddy" {
  name = "Something Hot",
  desc = "Bram is frozen to the spot, and the spot is in your way.",
  steps = {
    {
      "Ask Hettie, at the inn, how to make a hot toddy.",
      when = function(player) return craft.knows(player, "toddy") end,
    },
    { 'Get honey from the hives and juniper from the churchyard, then "make toddy" at the inn.', collect = "toddy" },
    {
      "Give the toddy to Bram, at the bridge.",
      give = "toddy",
      to = "bram",
      run = function(player)
        player:tell 'Bram drinks it in one. There is a crackling noise, and he lifts first one boot and then the other. "Pass, friend!"'
      end,
    },
  },
  rewards = { xp = 60, score = 10 },
}

npc "bram" {
  name = "Bram",
  aliases = { "sentry", "guard" },
  at = "bridge",
  pronouns = "he",
  here = by_season(
    "Bram the sentry stands in the exact middle of the way.",
    "Bram the sentry is marching up and down, because he can."
  ),
  desc = by_season("There is an icicle on the end of his nose, and he is trying not to look at it.", "He drips."),
  guards = { "east" },
  lets_pass = function(_, player)
    for _, member in ipairs(party.of(player)) do
      if quest.status(member, "toddy") == "done" then return true end
    end
    refuse 'Bram is in the way, and does not seem able to get out of it. You could "talk to Bram".'
  end,
  -- Someone may have been handed a toddy, or made one, without ever being asked.
  wants = function(_, thing, player)
    if not thing:is "toddy" or thing.drinkable == 0 or quest.status(player, "toddy") == "done" then return false end
    craft.teach(player, "toddy")
    quest.start(player, "toddy")
    quest.check(player)
    return true
  end,
  dialogue = {
    start = {
      divert = { { when = when_quest("toddy", "done"), to = "thawed" } },
      say = "I'd g-gladly let you by, only my b-boots have frozen to the bridge. One of Hettie's hot toddies would shift me.",
      run = start_quest "toddy",
    },
    thawed = "North at the fork for the mine, and watch for wolves. I'll be stuck again by supper, I expect.",
  },
}
