-- Scenes with pauses. One under way is a timer that holds the number of its next step, so it outlives a restart.

local common = use "common"

---@class scenes: Module
local scenes = ...

registry("scene", { { "text", wait = "delay", text = "message", say = "message", by = "unique", run = "function" } })

---What to call each entity in the slots once it is no more, as a guest who has left is.
---@param slots Slots
---@return table<string, string>
local function names_in(slots)
  local names = {}
  for slot, value in pairs(slots) do
    if type(value) == "userdata" and slots[slot].exists then names[slot] = slots[slot].name end
  end
  return names
end

---@param stage Entity
---@param step table
---@param slots Slots
---@param names table<string, string>
local function perform(stage, step, slots, names)
  local audience, has_lost_any = stage:is "player" and stage or stage.room, false
  ---@type Slots
  local named = { self = stage }
  for slot, value in pairs(slots) do
    named[slot] = value
  end
  for slot, name in pairs(names) do
    if not (slots[slot] and slots[slot].exists) then
      named[slot], has_lost_any = name, true
    end
  end
  if step.text and audience then audience:tell(step.text, named) end
  local speaker = step.by and the(step.by) or not step.by and stage
  if step.say and audience and speaker then
    audience:tell("{#say}" .. wording "say.done" .. "{/}", { actor = speaker, text = render(step.say, named) })
  end
  if not step.run then return end
  if has_lost_any then
    pcall(with_self, stage, step.run, slots)
  else
    with_self(stage, step.run, slots)
  end
end

---Plays steps from `first`, whose pause is over unless `waits`, up to the next pause.
---@param stage Entity
---@param id string
---@param slots Slots
---@param names table<string, string>
---@param first integer
---@param waits boolean?
local function go_on(stage, id, slots, names, first, waits)
  local steps = declared("scene")[id]
  if not steps then
    -- An edit has taken it away, and another may bring it back.
    if not state.paused_scenes then state.paused_scenes = {} end
    state.paused_scenes[stage] = { id = id, slots = slots, names = names, first = first }
    return
  end
  for index = first, #steps do
    if not stage.exists then return end
    if steps[index].wait and (waits or index > first) then
      return stage:once(steps[index].wait, "resume_scene", id, slots, names, index)
    end
    perform(stage, steps[index], slots, names)
  end
end

---@param stage Entity
local function forget_pause(stage)
  if state.paused_scenes then state.paused_scenes[stage] = nil end
end

on("edit", function()
  for stage, paused in pairs(state.paused_scenes or {}) do
    if stage.exists and declared("scene")[paused.id] then
      stage:once("1ms", "resume_scene", paused.id, paused.slots, paused.names, paused.first)
      forget_pause(stage)
    end
  end
end)

---@param stage Entity
---@return boolean
function scenes.is_playing(stage) return stage:time_left "resume_scene" ~= nil end

---Plays a scene: to a player alone, or to the room of anything else. Each plays one at a time.
---@param id string
---@param stage Entity
---@param slots Slots? For its templates, beside `self`, which is the stage.
---@return boolean started
function scenes.play(id, stage, slots)
  common.entry("scene", id)
  if scenes.is_playing(stage) then return false end
  forget_pause(stage)
  go_on(stage, id, slots or {}, names_in(slots or {}), 1, true)
  return true
end

---@param stage Entity
---@return boolean was_playing
function scenes.stop(stage)
  forget_pause(stage)
  return stage:cancel "resume_scene"
end

for _, kind in ipairs { "room", "item", "door", "npc", "player" } do
  extend(kind) { resume_scene = go_on }
end
