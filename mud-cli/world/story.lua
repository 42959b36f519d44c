-- The main quest, from the first words to the ending.

local quest, scenes = use "quest", use "scenes"

quest "spring" {
  name = "The Missing Spring",
  desc = "The Year Clock has stopped at the last minute of winter, because Old Rime has stolen its spring.",
  steps = {
    { "Find the old mine: east over the bridge, then north through the pines.", visit = "hills:minehead" },
    { "Take a light into the mine, and find the way to its very bottom.", visit = "mine:hoard" },
    { "Get the spring from Old Rime.", collect = "spring" },
    { 'Carry the spring to the top of the clock tower, and "fit" it.', event = "fitted" },
  },
  rewards = { score = 25 },
}

-- One who has hurried past the clockmaker, or followed a friend, still needs to know where to go.
extend "hills:fork" {
  on = {
    enter = function(_, who)
      if who:is "player" then quest.start(who, "spring") end
    end,
  },
}

extend "spring" {
  before = {
    give = function(_, act)
      if act.to:is "town:odile" then refuse '"Not with my knees," says Odile. "Take it up the tower, and fit it."' end
    end,
  },
  instead = {
    use = function(self, act)
      if act.to then return act:default() end
      if not act.actor.room:is "town:loft" then refuse "It belongs in the Year Clock, at the top of the tower." end
      act.actor:must("fit", { item = self })
    end,
  },
}

command "fit" {
  "fit|install|replace|wind <item:held spring> [in|into|to|on <to:near>]",
  help = "Put the spring back into the Year Clock.",
  at = "town:works",
  perform = function(act)
    local player = act.actor
    if not act.item:is "spring" then refuse "Only its own spring will fit the clock." end
    if scenes.is_playing(player) or player.has_won then refuse "One spring a year is plenty." end
    act.item:destroy()
    act:tell "{Actor} {ease|eases} the great spring into its cradle."
    quest.signal(player, "fitted")
    scenes.play("thaw", player)
  end,
}

scene "thaw" {
  { wait = "2s", text = "For a moment, nothing. Then, somewhere under your feet: tick." },
  { wait = "3s", text = "The wheels take up the strain, and the long hand shudders over the last minute of winter." },
  {
    wait = "3s",
    text = "The clock strikes. Snow slides from every roof in Tarnwick at once, and the river clears its throat.",
  },
  {
    wait = "4s",
    text = "Down in the square, people are standing about with their coats undone. Odile cups her hands and shouts up: "
      .. '"He will have it out again by next year, you know! He always does!" But she is laughing, and behind her the '
      .. "orchard has turned white all over again, with blossom.",
  },
  {
    wait = "3s",
    run = function(player)
      for _, other in ipairs(players()) do
        if other ~= player then
          other:tell("{#title}Far off a clock strikes, and for a moment the air smells of rain: {winner} has won.{/}", {
            winner = player,
          })
        end
      end
      player.has_won = true
      ending(player, "You have brought back the spring", { play_on = true })
      player:tell '{#hint}Go "down", and see what you have done to Tarnwick.{/}'
    end,
  },
}

on("login", function(player)
  if player.welcomed then return end
  player.welcomed = true
  player:tell "{#title}THE MISSING SPRING{/}"
  player:tell "It is the ninth of June, and it is snowing. The carter will take you no further."
end)

on("restart", function(player)
  player.knows_the_year, player.chimes, player.opened_locker, player.has_won = nil, nil, nil, nil
end)
