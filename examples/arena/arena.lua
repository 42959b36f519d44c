-- Snake duels between players and the bots that they write. See docs/arena.md.
--
--   cargo run -- play examples/arena
--   cargo run -- serve examples/arena --guests

use "snake"

room "arena" {
  name = "The Snake Pit",
  start = true,
  desc = [[
Benches rise in rings around a walled pit. A notice is nailed to the rail:

  practise first_safe    steer with the arrows, against a simple bot
  duel                   wait for a rated match
  bots                   list the bots; "bot write NAME" makes your own
  duel with NAME         send one in your place
  matches, leaderboard   see who is playing, and who is winning

"help rules" and "help writing" say more.]],
}

help {
  rules = [[
Two snakes move at once, and each must move within five seconds. A snake grows on each of its first ten steps, and then
on every third. It loses if it hits a wall, a body or the other head; a square that a tail is leaving is free. If both
lose, it is a draw.]],

  writing = [[
A bot is Lua that defines next_move(view), and returns 0 for up, 1 for right, 2 for down or 3 for left.

  view.walls[row][col]   true for a wall; both count from 0, at the top left
  view.me, view.them     lists of {{ row = ..., col = ... }}, head first
  view.step              the step that is about to be made, from 1
  view.input             map#myRow#myCol#(myMoves)#theirRow#theirCol#(theirMoves)#
  memory                 a table that is kept from move to move; nothing else is

Start with "bot show first_safe". Then "bot write mine", and "practise searcher with mine".]],
}
