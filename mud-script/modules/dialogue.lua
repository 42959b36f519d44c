-- Conversations as trees. Where a player is in one is data on that player, so any number can talk to one NPC at once.

---@class dialogue: Module
local dialogue = ...

dialogue.options = { patience = "30s" }
dialogue.shapes = { patience = "delay" }

local choice_shape =
  { "text", ["text!"] = "message", to = "key", when = "function", holds = "id", once = "boolean", run = "function" }
local node_shape = {
  "say",
  divert = { { ["to!"] = "key", when = "function", holds = "id" } },
  say = "message|function",
  run = "function",
  choices = { choice_shape },
  next = "key",
}
fields { dialogue = { ["start!"] = node_shape, ["*"] = node_shape } }

---@param speaker Entity
---@param choice table
---@return string
local function memory_of(speaker, choice) return speaker.definition .. " " .. choice.text end

---@param speaker Entity
---@param player Entity
---@param way table A choice or a diversion.
---@return boolean
local function is_open(speaker, player, way)
  if way.once and player.said and player.said[memory_of(speaker, way)] then return false end
  return (not way.holds or player:holds(way.holds)) and (not way.when or with_self(speaker, way.when, player))
end

---@param speaker Entity
---@param player Entity
---@param name string
local function offer(speaker, player, name)
  local offered, answers = {}, {}
  for _, choice in ipairs(speaker.dialogue[name].choices or {}) do
    if is_open(speaker, player, choice) then
      table.insert(offered, choice.text)
      answers[#offered] = "hear_choice"
      local text = render(choice.text, { self = speaker, actor = player })
      player:tell(wording "talk.choice", { number = #offered, text = text })
    end
  end
  if #offered == 0 then return end
  player.talking = { to = speaker, node = name, offered = offered }
  speaker.busy_until = now() + seconds(dialogue.options.patience)
  speaker:ask(player, false)
  speaker:ask(player, answers, { anywhere = true })
end

---Takes a player to a part of someone's dialogue.
---@param speaker Entity
---@param player Entity
---@param name string?
function dialogue.open(speaker, player, name)
  name = name or "start"
  local node = speaker.dialogue and speaker.dialogue[name]
  if not node then error(string.format('"%s" has no dialogue "%s"', speaker.definition, name), 0) end
  player.talking = nil
  for _, way in ipairs(node.divert or {}) do
    if is_open(speaker, player, way) then return dialogue.open(speaker, player, way.to) end
  end
  local words = node.say
  if type(words) == "function" then words = with_self(speaker, words, player) end
  if words then
    player:tell(wording "talk.says", { to = speaker, text = render(words, { self = speaker, actor = player }) })
  end
  if node.run then with_self(speaker, node.run, player) end
  if not speaker.exists or speaker.room ~= player.room then return end
  if node.next then return dialogue.open(speaker, player, node.next) end
  offer(speaker, player, name)
end

---Whether the player's conversation stands at this choice.
---@param act Act
---@return boolean
local function is_offered(act)
  local talking = act.actor.talking
  if not talking or talking.to ~= act.to or talking.node ~= act.part then return false end
  for _, text in ipairs(talking.offered) do
    if text == act.text then return true end
  end
  return false
end

command "choose" {
  perform = function(act)
    local player, speaker = act.actor, act.to
    if not (speaker and is_offered(act)) then refuse(wording "talk.passed") end
    if speaker.room ~= player.room then refuse(wording "talk.gone") end
    player.talking = nil
    -- It is found by its words, since an edit may have moved it.
    local node = speaker.dialogue and speaker.dialogue[act.part]
    for _, choice in ipairs(node and node.choices or {}) do
      if choice.text == act.text and is_open(speaker, player, choice) then
        act:reply(wording "talk.chosen", { text = render(choice.text, { self = speaker }) })
        if choice.once then
          if not player.said then player.said = {} end
          player.said[memory_of(speaker, choice)] = true
        end
        if choice.run then with_self(speaker, choice.run, player) end
        if choice.to and speaker.exists then dialogue.open(speaker, player, choice.to) end
        return
      end
    end
    refuse(wording "talk.passed")
  end,
}

---@param speaker Entity
---@param player Entity
---@param answer string
local function hear_choice(speaker, player, answer)
  local talking = player.talking or refuse(wording "talk.passed")
  -- A save may hold a conversation that does not say whom it is with.
  talking.to = talking.to or speaker
  local _, why = player:try("choose", { to = speaker, part = talking.node, text = talking.offered[tonumber(answer)] })
  if player.talking == talking then player.talking = nil end
  if not why then return end
  player:tell("{#refusal}{text}{/}", { text = why })
  if speaker.room == player.room and speaker.dialogue and speaker.dialogue[talking.node] then
    offer(speaker, player, talking.node)
  end
end

extend "npc" { hear_choice = hear_choice }
extend "item" { hear_choice = hear_choice }

---The one in sight who has anything to say.
---@param player Entity
---@return Entity
local function only_speaker(player)
  local speakers = {}
  for _, other in ipairs(in_the_dark(player) and {} or people(player.room, "npc")) do
    if other.dialogue then table.insert(speakers, other) end
  end
  if #speakers ~= 1 then refuse(wording(#speakers == 0 and "talk.nobody" or "talk.several"), { things = speakers }) end
  return speakers[1]
end

command "talk" {
  perform = function(act)
    if not act.to then return act.actor:must("talk", { to = only_speaker(act.actor) }) end
    if not act.to.dialogue or act.to.fighting then refuse(wording "talk.silent") end
    for _, other in ipairs(people(act.actor.room, "player")) do
      if other ~= act.actor then other:tell(wording "talk.seen") end
    end
    dialogue.open(act.to, act.actor)
  end,
}

on("edit", function(renamed)
  for _, player in ipairs(next(renamed) and instances "player" or {}) do
    local said = {}
    for memory in pairs(player.said or {}) do
      said[string.gsub(memory, "^%S+", renamed)] = true
    end
    player.said = player.said and said
  end
end)

on("restart", function(player)
  player.said, player.talking = nil, nil
end)
