-- Scenes with pauses. One under way is a timer that holds the number of its next step, so it outlives a restart.

local common = use "common"

---@class scenes: Module
local scenes = ...

registry("scene", { { "text", wait = "delay", text = "message", say = "message", by = "unique", run = "function" } })

---@param stage Entity
---@param step table
---@param slots Slots
local function perform(stage, step, slots)
  local audience, named = stage:is "player" and stage or stage.room, { self = stage }
  for name, value in pairs(slots) do
    named[name] = value
  end
  if step.text and audience then audience:tell(step.text, named) end
  local speaker = step.by and the(step.by) or not step.by and stage
  if step.say and audience and speaker then
    audience:tell("{#say}" .. wording "say.done" .. "{/}", { actor = speaker, text = render(step.say, named) })
  end
  if step.run then with_self(stage, step.run, slots) end
end

---Plays steps from `first`, whose pause is over unless `waits`, up to the next pause.
---@param stage Entity
---@param id string
---@param slots Slots
---@param first integer
---@param waits boolean?
local function go_on(stage, id, slots, first, waits)
  local steps = declared("scene")[id] or {}
  for index = first, #steps do
    if not stage.exists then return end
    if steps[index].wait and (waits or index > first) then
      return stage:once(steps[index].wait, "resume_scene", id, slots, index)
    end
    perform(stage, steps[index], slots)
  end
end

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
  go_on(stage, id, slots or {}, 1, true)
  return true
end

---@param stage Entity
---@return boolean was_playing
function scenes.stop(stage) return stage:cancel "resume_scene" end

for _, kind in ipairs { "room", "item", "door", "npc", "player" } do
  extend(kind) { resume_scene = go_on }
end
