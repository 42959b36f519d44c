-- Matchmaking for a game that is not the snake duel: whoever shouts first wins.
local matchmaking = use "matchmaking" { k = 400, kept = 2, listed = 2 }

room "yard" {}

matchmaking.play {
  start = function() end,
  record = function() return {}, 0 end,
  picture = function() return "Ready." end,
}

command "win" {
  "win",
  perform = function(act) matchmaking.finish(act.actor.match_seat.holder, act.actor.match_seat.side, "it was loud") end,
}

command "spar" {
  "spar",
  perform = function(act)
    local match = matchmaking.begin({ player = act.actor, label = act.actor.name }, { label = "a shadow" })
    matchmaking.finish(match, "a", "it was loud")
  end,
}
