-- The world in which `mud duel` plays.

local matchmaking, bots = use "matchmaking", use "bots"
use "snake" { log = true }

room "pit" {
  ---@param name string
  ---@return string?
  shipped = function(_, name) return bots.examples[name] end,

  ---@param a Entrant
  ---@param b Entrant
  ---@return integer
  begin = function(_, a, b) return matchmaking.begin(a, b).number end,

  ---@param number integer
  result = function(_, number)
    local played = matchmaking.played(number)
    return { winner = played.winner, reason = played.reason, turns = played.turns }
  end,
}
