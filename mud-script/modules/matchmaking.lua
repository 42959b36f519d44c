-- Pairs players and their bots by rating, for a game of two sides that another module or the world supplies.
-- See docs/arena.md.

---@alias Side "a"|"b"

---@class Entrant
---@field label string What others see.
---@field player? Entity Who plays, or whose bot does.
---@field source? string A bot's.
---@field owner? Entity Whose share of the workers a bot that is nobody's uses.

---A match is an entity, with a seat as `a` and as `b`. A seat has `side`, `label`, `player` and `is_bot`.
---@class Game
---@field start fun(match: Entity)
---@field record fun(match: Entity): table, integer What `picture` needs, and the turns so far.
---@field picture fun(record: table, turn: integer): string A template for how things stood after that turn.
---@field keys? fun(): table<string, string> For one who plays by hand.

---@class matchmaking: Module
local matchmaking = ...
local bots = use "bots"

matchmaking.options = { rating = 1500, k = 32, window = 50, widening = 10, kept = 200, listed = 10, pace = "200ms" }
matchmaking.shapes = { rating = "whole", kept = "count", listed = "count", pace = "delay" }

local SIDES, OTHER = { "a", "b" }, { a = "b", b = "a" }
---@type Game
local game = {} ---@diagnostic disable-line: missing-fields

room "match" { template = true }
item "match_seat" {}

---Says what is played. A world has one game.
---@param rules Game
function matchmaking.play(rules)
  if game.start then error("this world's matches already have a game", 0) end
  game.start, game.record, game.picture, game.keys = rules.start, rules.record, rules.picture, rules.keys
end

---@return table
local function books()
  -- Assigning a stored table to itself would copy it, stored matches and all.
  if not state.matchmaking then
    state.matchmaking = { queue = {}, live = {}, played = {}, ratings = {}, begun = 0, kept = 0 }
  end
  return state.matchmaking
end

---Unrated matches are stored apart, since anyone can play any number of them.
---@param rated boolean
---@return { played: table<integer, table>, kept: integer }
local function archive(rated)
  local book = books()
  if rated then return book end
  if not book.unrated then book.unrated = { played = {}, kept = 0 } end
  return book.unrated
end

-- Ratings

---@param player Entity
---@return integer
function matchmaking.rating(player) return books().ratings[player] or matchmaking.options.rating end

---Elo's rule. What one side gains the other loses, exactly.
---@param match Entity
---@param winner Side|"draw"
local function rate(match, winner)
  local expected = 1 / (1 + 10 ^ ((match.b.rating - match.a.rating) / 400))
  local gain = matchmaking.options.k * (({ a = 1, b = 0, draw = 0.5 })[winner] - expected)
  gain = gain < 0 and -math.floor(0.5 - gain) or math.floor(0.5 + gain)
  for _, side in ipairs(SIDES) do
    local player, change = match[side].player, side == "a" and gain or 0 - gain
    local rating = matchmaking.rating(player) + change
    local tally = winner == side and "match_wins" or winner == "draw" and "match_draws" or "match_losses"
    books().ratings[player], player[tally] = rating, player[tally] + 1
    player:tell(wording "match.rated", { rating = rating, change = string.format("%+d", change) })
  end
end

-- Watching

---@param viewer Entity
local function stop_watching(viewer)
  if viewer.match_watched then viewer.match_watched.watchers[viewer] = nil end
  viewer.match_watched, viewer.match_rerun = nil, nil
  viewer:cancel "show_rerun"
  viewer:keys(nil)
end

---@param player Entity
---@return boolean
local function plays_by_hand(player) return player.match_seat ~= nil and not player.match_seat.is_bot end

---@param viewers Entity[]
---@param match { number: integer, a: string, b: string }
---@param record table
---@param turn integer
local function draw(viewers, match, record, turn)
  local template = wording "match.heading" .. "\n" .. game.picture(record, turn)
  for _, viewer in ipairs(viewers) do
    viewer:draw(template, { number = match.number, a = match.a, b = match.b, turn = turn })
  end
end

---@param match Entity
---@return { number: integer, a: string, b: string }
local function title_of(match) return { number = match.number, a = match.a.label, b = match.b.label } end

---@param match Entity
---@return Entity[]
local function watchers_of(match)
  local watchers = {}
  for viewer in pairs(match.watchers) do
    watchers[#watchers + 1] = viewer
  end
  return watchers
end

---Draws a match as it stands for all who watch it, and says whether anyone does.
---@param match Entity
---@return boolean
function matchmaking.show(match)
  if next(match.watchers) == nil then return false end
  draw(watchers_of(match), title_of(match), game.record(match))
  return true
end

---@param viewer Entity
---@param match Entity?
local function start_watching(viewer, match)
  stop_watching(viewer)
  if match then
    viewer.match_watched, match.watchers[viewer] = match, true
  end
  viewer:keys(plays_by_hand(viewer) and game.keys and game.keys() or { q = wording "unwatch_match.line" })
end

-- Matches

---@param player Entity
local function leave_queue(player)
  books().queue[player] = nil
  player:cancel "seek_match"
end

---Starts a match. Only one between two players who are not guests can be rated.
---@param a Entrant
---@param b Entrant
---@param rated? boolean
---@return Entity match
function matchmaking.begin(a, b, rated)
  if not game.start then error('there is no game; add use "snake", or call matchmaking.play', 0) end
  local match, book = spawn "match", books()
  book.begun = book.begun + 1
  match.number, match.watchers = book.begun, {}
  local is_contest = rated and a.player ~= nil and b.player ~= nil
  -- A guest has no rating to lose, so could feed another's for ever.
  match.rated = is_contest and not (is_guest(a.player) or is_guest(b.player))
  book.live[match.number] = match
  for index, entrant in ipairs { a, b } do
    local seat, player, side = spawn("match_seat", match), entrant.player, SIDES[index]
    match[side], seat.side, seat.label, seat.player = seat, side, entrant.label, player
    seat.is_bot = entrant.source ~= nil
    seat:give_bot(entrant.source, player or entrant.owner)
    if player then
      if player.match_seat then refuse(wording "match.busy") end
      player.match_seat, seat.rating = seat, matchmaking.rating(player)
      leave_queue(player)
      local slots = { number = match.number, side = string.upper(side), other = (index == 1 and b or a).label }
      player:tell(wording(seat.is_bot and "match.begun_by_bot" or "match.begun"), slots)
      if is_contest and not match.rated then player:tell(wording "match.has_guest") end
      if not seat.is_bot then player:bell() end
      -- The board would get in the way of one who is writing.
      if player.holder and not (seat.is_bot and player.bot_draft) then start_watching(player, match) end
    end
  end
  game.start(match)
  return match
end

---@param played table
---@return string
local function outcome_of(played)
  local slots = { number = played.number, a = played.a, b = played.b, reason = played.reason }
  if not played.winner then return render(wording "match.called_off", slots) end
  slots.winner, slots.loser = played[played.winner], played[OTHER[played.winner] or ""]
  return render(wording(slots.winner and "match.won" or "match.drawn"), slots)
end

---Tells all whom a match concerns how it ended, and lets them go.
---@param match Entity
---@param words string
local function announce(match, words)
  for _, side in ipairs(SIDES) do
    local player = match[side].player
    if player and not match.watchers[player] then player:tell(words) end
  end
  for _, viewer in ipairs(watchers_of(match)) do
    stop_watching(viewer)
    viewer:tell(words)
  end
  books().live[match.number] = nil
end

---Stores a match that is over, and takes it away.
---@param match Entity
---@param played table Its title, and how it ended.
local function store(match, played)
  local book = archive(match.rated)
  played.record, played.turns = game.record(match)
  book.played[match.number], book.kept = played, book.kept + 1
  while book.kept > matchmaking.options.kept do
    book.played[next(book.played)], book.kept = nil, book.kept - 1
  end
  match:destroy()
end

---@param match Entity
local function call_off(match)
  announce(match, render(wording "match.void", { number = match.number }))
  -- After a crash nobody is there to read that.
  for _, side in ipairs(SIDES) do
    local player = match[side].player
    if player then player.match_called_off = outcome_of(title_of(match)) end
  end
  store(match, title_of(match))
end

---Ends a match, rates it and stores it.
---@param match Entity
---@param winner Side|"draw"
---@param reason string
function matchmaking.finish(match, winner, reason)
  ---@type table
  local played = title_of(match)
  played.winner, played.reason = winner, reason
  announce(match, outcome_of(played))
  if match.rated then rate(match, winner) end
  store(match, played)
end

---A stored match: `number`, the labels `a` and `b`, `winner`, `reason`, `turns` and the game's `record`.
---One that was called off has no winner or reason.
---@param number integer
---@return table
function matchmaking.played(number) return archive(true).played[number] or archive(false).played[number] end

---@param seat Entity
---@param key string
local function forfeit(seat, key)
  matchmaking.finish(seat.holder --[[@as Entity]], OTHER[seat.side], render(wording(key), { who = seat.label }))
end

-- The queue

---@param player Entity
---@param bot string? The name of one of theirs.
---@return Entrant
local function entrant_of(player, bot)
  if player.match_seat then refuse(wording "match.busy") end
  if not bot then return { player = player, label = player.name } end
  local source, name = bots.find(player, bot)
  return { player = player, source = source, label = render(wording "match.bot", { owner = player.name, name = name }) }
end

---@param entry table
---@return number
local function window_of(entry) return matchmaking.options.window + matchmaking.options.widening * (now() - entry.since) end

---Pairs a player with the nearest in rating, among those who are in each other's windows.
---@param player Entity
local function seek(player)
  local queue = books().queue
  local own, best, least = queue[player], nil, math.huge
  local window = window_of(own)
  for other, entry in pairs(queue) do
    local gap = math.abs(entry.rating - own.rating)
    local is_nearer = gap < least or best and gap == least and entry.since < best.since
    if other ~= player and is_nearer and gap <= math.min(window, window_of(entry)) then
      best, least = entry, gap
    end
  end
  if best then matchmaking.begin(best.entrant, own.entrant, true) end
end

extend "player" {
  match_wins = 0,
  match_draws = 0,
  match_losses = 0,
  seek_match = seek,

  ---@param self Entity
  show_rerun = function(self)
    local rerun = self.match_rerun
    draw({ self }, rerun, rerun.record, rerun.turn)
    rerun.turn = rerun.turn + 1
    if rerun.turn > rerun.turns then
      stop_watching(self)
      self:tell(outcome_of(rerun))
    end
  end,
}

command "join_match" {
  perform = function(act)
    local player, queue = act.actor, books().queue
    if queue[player] then refuse(wording "join_match.already") end
    queue[player] = { entrant = entrant_of(player, act.bot), rating = matchmaking.rating(player), since = now() }
    act:reply(wording "join_match.done", { rating = queue[player].rating })
    player:every(1, "seek_match")
    seek(player)
  end,
}

command "cancel_match" {
  perform = function(act)
    if not books().queue[act.actor] then refuse(wording "cancel_match.not_waiting") end
    leave_queue(act.actor)
    act:reply(wording "cancel_match.done")
  end,
}

command "practise_match" {
  perform = function(act)
    local source, name = bots.find(act.actor, act.opponent)
    if books().queue[act.actor] then act:reply(wording "cancel_match.done") end
    matchmaking.begin(entrant_of(act.actor, act.bot), { label = name, source = source, owner = act.actor })
  end,
}

command "resign_match" {
  perform = function(act)
    if not act.actor.match_seat then refuse(wording "match.not_playing") end
    forfeit(act.actor.match_seat, "match.resigned")
  end,
}

before("write_bot", function(act)
  local entry = books().queue[act.actor]
  if plays_by_hand(act.actor) or entry and not entry.entrant.source then refuse(wording "match.hands_full") end
  stop_watching(act.actor)
end)

on("link_lost", leave_queue)

on("login", function(player)
  if player.match_called_off then player:tell("{text}", { text = player.match_called_off }) end
  player.match_called_off = nil
end)

on("logout", function(player, why)
  local seat = player.match_seat
  leave_queue(player)
  stop_watching(player)
  -- A bot plays on without its owner, unless the owner is not kept.
  if seat and (not seat.is_bot or is_guest(player)) then
    if why == "stopping" then
      call_off(seat.holder)
    else
      forfeit(seat, "match.left")
    end
  end
end)

-- Looking on

---@param ... table<integer, any> Matches by number.
---@return integer[] numbers The newest few of each, newest first.
local function newest(...)
  local shown = {}
  for _, matches in ipairs { ... } do
    local numbers = {}
    for number in pairs(matches) do
      numbers[#numbers + 1] = number
    end
    table.sort(numbers)
    table.move(numbers, math.max(1, #numbers + 1 - matchmaking.options.listed), #numbers, #shown + 1, shown)
  end
  table.sort(shown, function(a, b) return a > b end)
  return shown
end

---@return integer[]
local function newest_live()
  local rated, unrated = {}, {}
  for number, match in pairs(books().live) do
    local alike = match.rated and rated or unrated
    alike[number] = match
  end
  return newest(rated, unrated)
end

---@return integer[]
local function newest_played() return newest(archive(true).played, archive(false).played) end

command "list_matches" {
  perform = function(act)
    local live, played = newest_live(), newest_played()
    for _, number in ipairs(live) do
      act:reply(wording "list_matches.live", title_of(books().live[number]))
    end
    for _, number in ipairs(played) do
      act:reply(outcome_of(matchmaking.played(number)))
    end
    act:reply(wording((live[1] or played[1]) and "list_matches.hint" or "list_matches.none"))
  end,
}

command "watch_match" {
  perform = function(act)
    local viewer, book = act.actor, books()
    if plays_by_hand(viewer) then refuse(wording "match.hands_full") end
    local number = act.number or viewer.match_seat and viewer.match_seat.holder.number
    number = number or newest_live()[1] or newest_played()[1] or refuse(wording "list_matches.none")
    local live, played = book.live[number], matchmaking.played(number)
    if not (live or played) then refuse(wording "watch_match.unknown", { number = number }) end
    start_watching(viewer, live)
    act:reply(wording(live and "watch_match.live" or "watch_match.again"), { number = number })
    if live then return draw({ viewer }, title_of(live), game.record(live)) end
    viewer.match_rerun = { turn = 0 }
    for key, value in pairs(played) do
      viewer.match_rerun[key] = value
    end
    viewer:every(seconds(matchmaking.options.pace), "show_rerun")
    viewer:show_rerun()
  end,
}

command "unwatch_match" {
  perform = function(act)
    if plays_by_hand(act.actor) then refuse(wording "match.hands_full") end
    if not (act.actor.match_watched or act.actor.match_rerun) then refuse(wording "unwatch_match.not_watching") end
    stop_watching(act.actor)
    act:reply(wording "unwatch_match.done")
  end,
}

command "leaderboard" {
  perform = function(act)
    local best, own, place = {}, books().ratings[act.actor], 1
    for player, rating in pairs(books().ratings) do
      if own and rating > own then place = place + 1 end
      local index = #best + 1
      while index > 1 and best[index - 1].rating < rating do
        index = index - 1
      end
      table.insert(best, index, { player = player, rating = rating })
      best[matchmaking.options.listed + 1] = nil
    end
    local rows = { { "" } }
    for heading in string.gmatch(wording "leaderboard.headings", "[^|]+") do
      table.insert(rows[1], heading)
    end
    for index, entry in ipairs(best) do
      local player, is_tied = entry.player, index > 1 and best[index - 1].rating == entry.rating
      local rank = is_tied and rows[index][1] or index
      rows[index + 1] = { rank, player.name, entry.rating, player.match_wins, player.match_draws, player.match_losses }
    end
    if best[1] then act:reply("{table}", { table = columns(rows) }) end
    local slots = { rating = matchmaking.rating(act.actor), place = place }
    act:reply(wording(own and "leaderboard.own" or "leaderboard.unrated"), slots)
  end,
}
