-- Quests in steps, with a journal and rewards. Progress is each player's own.

local common, goods, views = use "common", use "goods", use "views"

---A player's `quests` has one for each that is under way. All that they do is tried against those, so the ones that
---they have finished are kept apart, in `quests_done`.
---@class Progress
---@field step integer
---@field count? integer

---@class quest: Module
local quests, mud = ...

local shape = {
  name = "text",
  desc = "message",
  requires = { "quest" },
  repeatable = "boolean",
  ["steps!"] = {
    {
      "text",
      ["text!"] = "message",
      count = "count",
      kill = '!needs use "combat"',
      collect = "id",
      visit = "room",
      talk = "id",
      give = "id",
      to = "id",
      keep = "boolean",
      event = "text",
      when = "function",
      run = "function",
    },
  },
  rewards = {
    xp = '!needs use "stats"',
    money = '!needs use "money"',
    items = "@gear",
    score = "whole",
    run = "function",
  },
}
registry("quest", shape)

common.check(function(complain)
  local all, ids = declared "quest"
  for _, id in ipairs(ids) do
    for index, step in ipairs(all[id].steps) do
      if not (step.kill or step.collect or step.visit or step.talk or step.give or step.event or step.when) then
        complain('quest "%s": step %d has no goal; if a script ends it, give it an `event`', id, index)
      elseif step.give and not step.to then
        complain('quest "%s": step %d has `give` without `to`, so any npc will do', id, index)
      end
    end
  end
end)

---@param player Entity
---@param id string
---@return boolean?
local function has_finished(player, id) return player.quests_done and player.quests_done[id] end

---Where a player stands with a quest.
---@param player Entity
---@param id string
---@return "active"|"done"|nil status
---@return integer? step
function quests.status(player, id)
  common.entry("quest", id)
  local progress = player.quests and player.quests[id]
  return progress and "active" or has_finished(player, id) and "done" or nil, progress and progress.step
end

---@param player Entity
---@param id string
---@return boolean
function quests.can_start(player, id)
  local quest, status = common.entry("quest", id), quests.status(player, id)
  for _, earlier in ipairs(quest.requires or {}) do
    if not has_finished(player, earlier) then return false end
  end
  return status == nil or status == "done" and quest.repeatable == true
end

---Makes a reward's things. What a player cannot carry is put at their feet, unless they are away.
---@param player Entity
---@param entries Goods[]
local function present(player, entries)
  local held, dropped, to_use = {}, {}, {}
  for _, entry in ipairs(entries) do
    for _ = 1, entry.count or 1 do
      local thing = goods.make_one(entry, player)
      local is_loose = thing and thing.exists and player.room and thing.holder == player
      if thing and is_loose and (entry.worn or entry.wielded) then
        thing.worn, thing.wielded = nil, nil
        table.insert(to_use, { action = entry.worn and "wear" or "wield", item = thing })
      end
      if thing and is_loose and not mud.has_room(thing, player) then
        thing:move_to(player.holder)
        table.insert(dropped, thing)
      else
        held[#held + 1] = thing
      end
    end
  end
  if #held > 0 then player:tell(wording "quest.given", { things = held }) end
  if #dropped > 0 then player:tell(wording "quest.at_feet", { things = dropped }) end
  -- As actions, so that nobody ends up in two hats.
  for _, each in ipairs(to_use) do
    if each.item.exists and each.item.holder == player then player:try(each.action, { item = each.item }) end
  end
end

---@param player Entity
---@param id string
local function reward(player, id)
  local rewards = common.entry("quest", id).rewards or {}
  player:tell(wording "quest.done", { name = common.title("quest", id) })
  if rewards.money then
    use("money").grant(player, rewards.money)
    player:tell(wording "quest.paid", { amount = use("money").words(rewards.money) })
  end
  present(player, rewards.items or {})
  if rewards.xp then use("stats").gain_xp(player, rewards.xp) end
  if rewards.score then award(player, rewards.score, "quest " .. id) end
  if rewards.run then rewards.run(player) end
end

command "finish_quest" {
  perform = function(act)
    local owed = act.actor.quests_owed
    if not (owed and owed[act.quest]) then refuse(wording "quest.unearned") end
    owed[act.quest] = nil
    reward(act.actor, act.quest)
  end,
}

---Performs the action, which pays only while the reward is owed, and so only once.
---@param player Entity
---@param id string
local function finish(player, id)
  if not player.quests_owed then player.quests_owed = {} end
  player.quests_owed[id] = true
  player:try("finish_quest", { quest = id })
  local owed = player.quests_owed or {}
  owed[id] = nil
  if next(owed) == nil then player.quests_owed = nil end
end

---What a player must do next, with how far they have got.
---@param player Entity
---@param step table
---@param count integer?
---@return string
local function task(player, step, count)
  local text = render(step.text, { actor = player })
  if (step.count or 1) == 1 then return text end
  return render(wording "quest.counted", { text = text, count = math.min(count or 0, step.count), most = step.count })
end

---Each quest that a player has under way, and its present step.
---@param player Entity
---@return { id: string, step: table }[]
local function under_way(player)
  local found = {}
  for id, progress in pairs(player.quests or {}) do
    -- An edit may have removed the quest, or some of its steps.
    local steps = (declared("quest")[id] or {}).steps
    if steps then table.insert(found, { id = id, step = steps[math.min(progress.step, #steps)] }) end
  end
  return found
end

---Moves a player on to a quest's next step, or finishes it.
---@param player Entity
---@param id string
function quests.advance(player, id)
  local steps, _, index = common.entry("quest", id).steps, quests.status(player, id)
  if not index then return end
  local following = steps[index + 1]
  player.quests[id] = following and { step = index + 1 }
  if not following then
    if not player.quests_done then player.quests_done = {} end
    player.quests_done[id] = true
  end
  if steps[index] and steps[index].run then steps[index].run(player) end
  if following then
    player:tell(wording "quest.step", { name = common.title("quest", id), text = task(player, following) })
  elseif player.room then
    finish(player, id)
  else
    reward(player, id)
  end
  quests.check(player)
end

---@param player Entity
---@param id string
---@param step table
---@param count integer
local function set_count(player, id, step, count)
  if count >= (step.count or 1) then return quests.advance(player, id) end
  if count > (player.quests[id].count or 0) then
    player:tell(wording "quest.step", { name = common.title("quest", id), text = task(player, step, count) })
  end
  player.quests[id].count = count > 0 and count or nil
end

---Calls a function for each step under way, unless an earlier call has moved that quest on.
---@param player Entity
---@param each fun(id: string, step: table)
local function for_steps(player, each)
  if not player.quests then return end
  for _, active in ipairs(under_way(player)) do
    local steps, _, index = common.entry("quest", active.id).steps, quests.status(player, active.id)
    if index and steps[math.min(index, #steps)] == active.step then each(active.id, active.step) end
  end
end

---Uses up a thing that has been handed over, unless the step keeps it.
---@param player Entity
---@param item Entity
---@param step table
local function hand_in(player, item, step)
  item.given_by = nil
  if step.keep then return end
  for _, inside in ipairs(item:contents()) do
    inside:move_to(player)
  end
  item:destroy()
end

---Counts what a player gave someone here before the step asked for it.
---@param player Entity
---@param id string
---@param step table
local function count_early_gifts(player, id, step)
  local before = player.quests[id].count or 0
  local count = before
  for _, other in ipairs(people(player.room, step.to)) do
    for _, item in ipairs(other:contents(step.give)) do
      if item.given_by == player and count < (step.count or 1) then
        count = count + 1
        hand_in(player, item, step)
      end
    end
  end
  if count > before then set_count(player, id, step, count) end
end

---Looks again at the steps that depend on how things stand. It is called after all that a player does.
---@param player Entity
function quests.check(player)
  for_steps(player, function(id, step)
    if step.collect then
      set_count(player, id, step, #common.within(player, step.collect))
    elseif step.visit and player.room and player.room:is(step.visit) or step.when and step.when(player) then
      quests.advance(player, id)
    elseif step.give and step.to and player.room then
      count_early_gifts(player, id, step)
    end
  end)
end

---Counts one towards each step that a test picks out.
---@param player Entity
---@param counts fun(step: table): any
local function count_towards(player, counts)
  for_steps(player, function(id, step)
    if counts(step) then set_count(player, id, step, (player.quests[id].count or 0) + 1) end
  end)
end

---Tells a player's quests that something has happened.
---@param player Entity
---@param event string
function quests.signal(player, event)
  count_towards(player, function(step) return step.event == event end)
end

---@param player Entity
---@param id string
---@return boolean started
function quests.start(player, id)
  if not quests.can_start(player, id) then return false end
  if not player.quests then player.quests = {} end
  player.quests[id] = { step = 1 }
  local first = common.entry("quest", id).steps[1]
  player:tell(wording "quest.started", { name = common.title("quest", id), text = task(player, first) })
  quests.check(player)
  return true
end

---@param act Act
local function talked(act)
  local to = act.to
  count_towards(act.actor, function(step) return step.talk and to and to:is(step.talk) end)
end
after("ask", function(act)
  -- One that was passed on to a dialogue has counted as talking.
  if not (act.passed_on and act.to.dialogue) then talked(act) end
end)
-- Before, so that the dialogue already sees the step as done.
along_with("dialogue", function() before("talk", talked) end)

---@param step table
---@param act Act
---@return boolean
local function asks_for(step, act) return step.give and act.item:is(step.give) and act.to:is(step.to or "npc") end

-- "give all" stops when a step has had its fill. A gift at any later moment is meant.
before("give", function(act)
  local last = act.actor.handed_in
  if not (last and last.at == now() and last.to == act.to and act.item:is(last.id)) then return end
  for _, active in ipairs(under_way(act.actor)) do
    if asks_for(active.step, act) then return end
  end
  refuse(wording "quest.enough")
end)
along_with("shop", function()
  before("sell", function(act) act.actor.handed_in = nil end)
  after("sell", function(act)
    if act.item.exists then act.item.given_by = nil end
  end)
end)

after("give", function(act)
  local item, to, is_spent = act.item, act.to, false
  count_towards(act.actor, function(step)
    -- One thing is handed in for one quest, and never to another player.
    if is_spent or not step.give or item.holder ~= to or not asks_for(step, act) then return false end
    is_spent, act.actor.handed_in = true, { id = step.give, to = to, at = now() }
    hand_in(act.actor, item, step)
    return true
  end)
  if not is_spent and item.exists then item.given_by = to.exists and to:is "npc" and act.actor or nil end
end)

extend "player" {
  after = { ["*.actor"] = function(self) quests.check(self) end },
  on = { enter = function(self) quests.check(self) end },
}
common.on_arrival(quests.check)

along_with("combat", function()
  shape["steps!"][1].kill = "id"
  registry("quest", shape)
  after("die", function(act)
    local victim = act.actor
    for _, player in ipairs(act.credited or {}) do
      count_towards(player, function(step) return step.kill and victim:is(step.kill) end)
    end
  end)
end)
for module, kind in pairs { stats = "xp", money = "money" } do
  along_with(module, function()
    shape.rewards[kind] = "whole"
    registry("quest", shape)
  end)
end

---@param player Entity
---@return { active: table[], finished: table[] }
local function journal(player)
  local active, finished = {}, {}
  for index, each in ipairs(under_way(player)) do
    local quest, progress = common.entry("quest", each.id), player.quests[each.id]
    active[index] = {
      id = each.id,
      name = common.title("quest", each.id),
      desc = quest.desc and render(quest.desc, { actor = player }),
      step = progress.step,
      task = task(player, each.step, progress.count),
      count = progress.count or 0,
      needed = each.step.count or 1,
    }
  end
  for id in pairs(player.quests_done or {}) do
    if not (player.quests and player.quests[id]) and declared("quest")[id] then
      table.insert(finished, { id = id, name = common.title("quest", id) })
    end
  end
  return { active = active, finished = finished }
end
views.add("journal", journal)

command "journal" {
  hooks = false,
  perform = function(act)
    local entries, names = journal(act.actor), {}
    for _, quest in ipairs(entries.active) do
      act:reply(wording "journal.title", { name = quest.name })
      if quest.desc then act:reply(wording "journal.desc", { text = quest.desc }) end
      act:reply(wording "journal.task", { text = quest.task })
    end
    for index, quest in ipairs(entries.finished) do
      names[index] = quest.name
    end
    if #names > 0 then
      act:reply(wording "journal.finished", { text = table.concat(names, wording "grammar.comma") })
    end
    if #entries.active + #names == 0 then act:reply(wording "journal.empty") end
  end,
}

command "abandon" {
  candidates = {
    topic = function(player)
      local choices = {}
      for index, active in ipairs(under_way(player)) do
        choices[index] = { id = active.id, name = common.title("quest", active.id) }
      end
      return choices
    end,
  },
  perform = function(act)
    act.actor.quests[act.topic] = nil
    act:reply(wording "abandon.done", { name = common.title("quest", act.topic) })
  end,
}

on("restart", function(player)
  player.quests, player.quests_done = nil, nil
end)
