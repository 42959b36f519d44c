-- An RPG with no text at all: its clients send framed messages. See docs/frames.md.
--
--   cargo run -- serve examples/minirpg --frame-port 4100
--   cargo run -p mud-examples --example minirpg_client -- 127.0.0.1:4100 Alice

local LEVEL_COST, MOST_EXP, LONGEST_NAME = 100, 1000000000, 24
local MOST_STRAYS, KEPT_STRAYS = 5000, 4500 -- Heroes that no account owns. A server allows 10,000.
local LEVEL_UP = 100 -- The id of a push.

room "lobby" { name = "Lobby", desc = "This game is played through a client of its own.", start = true }
room "hall" { name = "Hall of Heroes" }

-- A hero is made by a request; a player is someone who has logged in. The protocol calls both players.
npc "hero" { exp = 0, level = 1 }
extend "player" { exp = 0, level = 1 }

---@param who Entity
---@return Entity
local function known(who)
  if not (who:is "hero" or who:is "player") then refuse "There is no such player." end
  return who
end

---@param who Entity
---@param client integer
---@param player Entity?
---@return Entity
local function own(who, client, player)
  local is_theirs = who.maker == client or player and (who == player or who.account == player)
  if not is_theirs then refuse("{Who} is not yours to change.", { who = known(who) }) end
  return who
end

request(1, {
  response = 2,
  login = false,
  fields = { playerName = "text" },
  perform = function(fields, client, player)
    local name = fields.playerName
    if not name:find "%S" or utf8.len(name) > LONGEST_NAME then
      refuse("A name has 1 to " .. LONGEST_NAME .. " letters.")
    end
    local hero = spawn("hero", the "hall")
    hero.name, hero.proper, hero.maker, hero.account = name, true, client, player
    return { playerId = hero }
  end,
})

request(3, {
  response = 4,
  login = false,
  fields = { playerId = "entity", exp = "integer" },
  perform = function(fields, client, player)
    local who = own(fields.playerId, client, player)
    local exp = who.exp + fields.exp
    if fields.exp < 0 then refuse "Experience cannot be taken away." end
    if exp > MOST_EXP then refuse("Nobody can hold more than " .. MOST_EXP .. " experience.") end
    who.exp = exp
    return { exp = exp }
  end,
})

request(5, {
  response = 6,
  login = false,
  fields = { playerId = "entity" },
  perform = function(fields, client, player)
    local who = own(fields.playerId, client, player)
    if who.exp > LEVEL_COST then
      who.exp, who.level = who.exp - LEVEL_COST, who.level + 1
      for follower in pairs(who.followers or {}) do
        push(follower, LEVEL_UP, { playerId = who, level = who.level })
      end
    end
    return { level = who.level }
  end,
})

request(7, {
  response = 8,
  login = false,
  fields = { playerId = "entity" },
  perform = function(fields)
    local who = known(fields.playerId)
    return { playerInfo = { id = who, name = who.name, exp = who.exp, level = who.level } }
  end,
})

-- A client may follow one player, and is then told of their new levels.

---@param client integer
local function unfollow(client)
  local who = state.followed[client]
  if who then who.followers[client] = nil end
  state.followed[client] = nil
end

on("start", function() state.followed = {} end)
on("close", unfollow)

request(9, {
  response = 10,
  login = false,
  fields = { playerId = "entity" },
  perform = function(fields, client)
    local who = known(fields.playerId)
    unfollow(client)
    if not who.followers then who.followers = {} end
    state.followed[client], who.followers[client] = who, true
  end,
})

-- Nobody can come back to a hero that was made with no account, so the oldest make room for new ones.

on("close", function(closed)
  local count = count_instances "hero"
  if count - (state.owned or 0) <= MOST_STRAYS then return end
  local is_open, strays = {}, {}
  for _, client in ipairs(clients()) do
    is_open[client] = client ~= closed
  end
  for _, hero in ipairs(instances "hero") do
    if not hero.account or is_guest(hero.account) then table.insert(strays, hero) end
  end
  state.owned = count - #strays
  local excess = #strays - KEPT_STRAYS
  for _, hero in ipairs(strays) do
    if excess > 0 and not is_open[hero.maker] then
      for follower in pairs(hero.followers or {}) do
        state.followed[follower] = nil
      end
      hero:destroy()
      excess = excess - 1
    end
  end
end)
