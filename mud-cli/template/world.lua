-- Every .lua file in this folder is part of the world. While `mud play` runs, your edits show as you save them.

-- Players begin in the room with `start`. An exit goes one way, so each room lists its own.
room "garden" {
  name = "Garden",
  desc = "Beans climb the wall of a cottage, whose kitchen lies to the north.",
  start = true,
  exits = { north = "kitchen" },
}

room "kitchen" {
  name = "Kitchen",
  desc = "A low room, warm from the stove.",
  exits = { south = "garden" },
}

-- `at` says where a thing starts. A field of your own, such as `hot`, is saved with the game.
item "kettle" {
  name = "copper kettle",
  at = "kitchen",
  hot = false,
  -- A hook runs before or after an action. `refuse` undoes the action and says why.
  before = {
    take = function(self)
      if self.hot then refuse "{Self} is too hot to touch." end
    end,
  },
  -- Any other function is a method, which a timer can call.
  cool = function(self)
    self.hot = false
    self.room:tell("{Kettle} stops singing.", { kettle = self })
  end,
}

-- A command's patterns say what players may type. One message serves them and those who watch.
command "boil" {
  "boil|heat <pot:near>",
  help = "Put the kettle on.",
  perform = function(act)
    if not act.pot:is "kettle" then refuse "You can't boil {pot}." end
    act.pot.hot = true
    act.pot:once("1m", "cool")
    act:tell "{Actor} {boil|boils} {pot}, and it sings."
  end,
}
