-- Conversations as trees. Where a player is in one is data on that player, so any number can talk to one NPC at once.

local views = use "views"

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
---@param says string? What led up to the choices.
local function offer(speaker, player, name, says)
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
  player.talking = { to = speaker, node = name, offered = offered, says = says }
  speaker.busy_until = now() + seconds(dialogue.options.patience)
  speaker:ask(player, false)
  speaker:ask(player, answers, { anywhere = true })
end

---@param speaker Entity
---@param player Entity
---@param name string
---@param says string? What the speaker has just said, in the parts that led straight here.
local function reach(speaker, player, name, says)
  local node = speaker.dialogue and speaker.dialogue[name]
  if not node then error(string.format('"%s" has no dialogue "%s"', speaker.definition, name), 0) end
  player.talking = nil
  for _, way in ipairs(node.divert or {}) do
    if is_open(speaker, player, way) then return reach(speaker, player, way.to, says) end
  end
  local words = node.say
  if type(words) == "function" then words = with_self(speaker, words, player) end
  if words then
    local text = render(words, { self = speaker, actor = player })
    player:tell(wording "talk.says", { to = speaker, text = text })
    views.spoke(speaker, "talk", player, text)
    says = says and says .. "\n" .. text or text
  end
  if node.run then with_self(speaker, node.run, player) end
  if not speaker.exists or speaker.room ~= player.room then return end
  if node.next then return reach(speaker, player, node.next, says) end
  offer(speaker, player, name, says)
end

---Takes a player to a part of someone's dialogue.
---@param speaker Entity
---@param player Entity
---@param name string?
function dialogue.open(speaker, player, name) reach(speaker, player, name or "start") end

---@param player Entity
---@return table?
local function conversation(player)
  local talking = player.talking
  local speaker = talking and talking.to
  if not speaker or speaker.room ~= player.room then return nil end
  local choices = {}
  for number, text in ipairs(talking.offered) do
    choices[number] = { number = number, text = render(text, { self = speaker, actor = player }) }
  end
  return { speaker = speaker, name = views.name(speaker, player), says = talking.says, choices = choices }
end
views.add("conversation", conversation)

---@param player Entity
---@return Candidate[]?
local function answers(player)
  local talking, found = player.talking, {}
  if not (talking and talking.to) then refuse(wording "talk.passed") end
  local shown = conversation(player)
  if not shown then return refuse(wording "talk.gone", { to = talking.to }) end
  local slots = { to = talking.to, part = talking.node }
  for number, choice in ipairs(shown.choices) do
    local id, text = talking.offered[number], choice.text
    found[number] = { id = id, name = text, label = text, line = tostring(number), slots = slots }
  end
  return found
end

command "choose" {
  group = "answer",
  candidates = { text = answers },
  perform = function(act)
    local player, speaker = act.actor, act.to
    player.talking = nil
    speaker:ask(player, false)
    -- It is found by its words, since an edit may have moved it.
    local node = speaker.dialogue and speaker.dialogue[act.part]
    for _, choice in ipairs(node and node.choices or {}) do
      if choice.text == act.text and is_open(speaker, player, choice) then
        local text = render(choice.text, { self = speaker })
        act:reply(wording "talk.chosen", { text = text })
        views.spoke(player, "talk", speaker, text)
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
    offer(speaker, player, talking.node, talking.says)
  end
end

---Someone who has no topic for a question says what they do have to say.
---@param speaker Entity
---@param player Entity
---@return boolean
local function hear_question(speaker, player)
  if not (speaker.dialogue and player:is "player") then return false end
  local talking = player.talking
  if not (talking and talking.to == speaker and speaker.dialogue[talking.node]) then
    return (player:try("talk", { to = speaker }))
  end
  offer(speaker, player, talking.node, talking.says)
  return true
end

extend "npc" { hear_choice = hear_choice, hear_question = hear_question }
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

-- An answer may be typed by its words, or by some that no other answer has.
on("unknown", function(player, text)
  local talking, found = conversation(player), {}
  local typed = string.gsub(string.lower(text), "[?!.]+$", "")
  for _, choice in ipairs(talking and #typed > 2 and talking.choices or {}) do
    if string.find(string.lower(choice.text), typed, 1, true) then table.insert(found, choice.number) end
  end
  return #found == 1 and tostring(found[1]) or nil
end)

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
