-- Players write, keep and try bots of their own. See docs/bots.md.

local common = use "common"

---How `bot try` calls a bot.
---@class Trial
---@field call? string The function; without one, only the top level runs.
---@field input? fun(player: Entity): any
---@field describe? fun(answer: any): string? Text for what it answered.

---@class bots: Module
---@field examples table<string, string> Sources by name, which anyone may read, copy and play with.
---@field trial Trial
local bots = ...

bots.options = { most = 10 }
bots.shapes = { most = "count" }
bots.examples, bots.trial = {}, {}

local LONGEST_NAME = 24
local LABELS = { "title", "name", "source", "new", "save", "try", "delete", "close", "examples", "sure", "discard" }

---The source of a player's own bot, or else of an example, and its name. If there is neither, it refuses.
---@param player Entity
---@param name string
---@return string source
---@return string name
function bots.find(player, name)
  name = string.lower(name)
  local source = player.bots and player.bots[name] or bots.examples[name]
  if not source then refuse(wording "bots.unknown", { name = name }) end
  return source, name
end

---What went wrong with a bot, in words for its owner.
---@param trouble Trouble
---@return string
function bots.explain(trouble)
  local key = trouble.line and "bots.at_line" or "bots.trouble"
  if trouble.cause == "busy" or trouble.cause == "interrupted" then key = "bots." .. trouble.cause end
  return render(wording(key), { line = trouble.line, why = trouble.message })
end

---@param player Entity
local function send_list(player)
  local labels = {}
  for _, label in ipairs(LABELS) do
    labels[label] = wording("bots_web." .. label)
  end
  player:send(
    "Bots.List",
    { names = common.sorted_keys(player.bots), examples = common.sorted_keys(bots.examples), labels = labels }
  )
end

---The name under which a player may keep a bot.
---@param player Entity
---@param name string
---@return string
local function free_name(player, name)
  name = string.lower(name)
  if not string.match(name, "^[%w_\128-\255]+$") or utf8.len(name) > LONGEST_NAME then
    refuse(wording "bots.bad_name", { most = LONGEST_NAME })
  end
  if bots.examples[name] then refuse(wording "bots.is_example", { name = name }) end
  if not (player.bots and player.bots[name]) and #common.sorted_keys(player.bots) >= bots.options.most then
    refuse(wording "bots.too_many", { most = bots.options.most })
  end
  return name
end

---@param player Entity
---@param name string
---@param source string?
local function keep(player, name, source)
  if not player.bots then player.bots = {} end
  player.bots[name] = source
  player:tell(wording(source and "bots.saved" or "bots.deleted"), { name = name })
  send_list(player)
end

---@param player Entity
---@param name string
local function try(player, name)
  local source
  source, player.bot_on_trial = bots.find(player, name)
  player:give_bot(source, player)
  player:ask_bot(bots.trial.call, bots.trial.input and bots.trial.input(player), "bot_tried")
end

---@param source string
---@param number integer
---@return string?
local function line_of(source, number)
  for line in string.gmatch(source, "([^\n]*)\n?") do
    number = number - 1
    if number == 0 then return line end
  end
  return nil
end

extend "player" {
  ---@param self Entity
  ---@param source string?
  bot_written = function(self, _, source)
    local name = self.bot_draft
    self.bot_draft = nil
    if not source then return self:send("Bots.Report", { text = wording "bots.not_saved" }) end
    if not string.find(source, "%S") then
      self:send("Bots.Report", { text = wording "bots.empty" })
      return self:tell(wording "bots.empty")
    end
    -- Even one that does not compile is kept, so that no work is lost.
    keep(self, name, source)
    self:send("Bots.Saved", { name = name })
    try(self, name)
  end,

  ---@param self Entity
  ---@param answer any
  ---@param trouble Trouble?
  ---@param printed string?
  bot_tried = function(self, answer, trouble, printed)
    local name, lines = self.bot_on_trial, {}
    self.bot_on_trial = nil
    self:give_bot(nil)
    if printed then lines[1] = string.gsub(printed, "\n$", "") end
    if trouble then
      lines[#lines + 1] = render(wording "bots.failed", { name = name, why = bots.explain(trouble) })
      local source = self.bots and self.bots[name]
      local written = source and trouble.line and line_of(source, trouble.line)
      if written then lines[#lines + 1] = string.format("%4d | %s", trouble.line, written) end
    else
      local words = bots.trial.describe and bots.trial.describe(answer) or tostring(answer)
      lines[#lines + 1] =
        render(wording(bots.trial.call and "bots.answered" or "bots.ran"), { name = name, answer = words })
    end
    local text = table.concat(lines, "\n")
    self:tell("{text}", { text = text })
    self:send("Bots.Report", { name = name, text = text, line = trouble and trouble.line })
  end,
}

command "list_bots" {
  perform = function(act)
    local own, examples = common.sorted_keys(act.actor.bots), common.sorted_keys(bots.examples)
    act:reply(wording(own[1] and "list_bots.own" or "list_bots.none"), { names = table.concat(own, ", ") })
    if examples[1] then act:reply(wording "list_bots.examples", { names = table.concat(examples, ", ") }) end
  end,
}

command "write_bot" {
  perform = function(act)
    act.actor.bot_draft = free_name(act.actor, act.name)
    act.actor:ask_lines(act.actor, "bot_written")
  end,
}

command "show_bot" {
  perform = function(act)
    local source = bots.find(act.actor, act.name)
    act:reply("{source}", { source = (string.gsub(source, "\n$", "")) })
  end,
}

command "copy_bot" {
  perform = function(act)
    local player, name = act.actor, free_name(act.actor, act.copy)
    if player.bots and player.bots[name] then refuse(wording "copy_bot.taken", { name = name }) end
    keep(player, name, (bots.find(player, act.name)))
  end,
}

command "try_bot" { perform = function(act) try(act.actor, act.name) end }

command "delete_bot" {
  perform = function(act)
    local _, name = bots.find(act.actor, act.name)
    if not (act.actor.bots and act.actor.bots[name]) then refuse(wording "bots.is_example", { name = name }) end
    keep(act.actor, name, nil)
  end,
}

-- The web client's editor does all this by packages, and types a source as a player would.

local ACTIONS = { ["Bots.Write"] = "write_bot", ["Bots.Try"] = "try_bot", ["Bots.Delete"] = "delete_bot" }

on("data", function(player, package, data)
  local name = type(data) == "table" and data.name
  if package == "Bots.List" then return send_list(player) end
  if type(name) ~= "string" then return end
  if package == "Bots.Open" then
    player:send("Bots.Source", { name = name, source = (bots.find(player, name)) })
  elseif ACTIONS[package] then
    local done, why = player:try(ACTIONS[package], { name = name })
    if not done then return player:send("Bots.Report", { text = why }) end
    if package == "Bots.Write" then
      player:send("Bots.Ready", { ends = wording "draft.end_words", cancels = wording "draft.cancel_words" })
    end
  end
end)
