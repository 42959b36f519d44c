-- Day and night. The hour follows from the game's clock, so the only timer is for the next change of phase.

local common = use "common"

---@class daylight: Module
local daylight = ...

daylight.options = { length = "24m", starts_at = 8, dawn = 5, day = 7, dusk = 19, night = 21, dark_nights = false }
daylight.shapes = { length = "delay", starts_at = "hour", dawn = "hour", day = "hour", dusk = "hour", night = "hour" }

fields { outdoors = "boolean", lit = "boolean" }

local PHASES = { "dawn", "day", "dusk", "night" }
-- So that a timer which is due on the hour is not a hair before it.
local SLACK = 1e-7

---@return number
local function hours_passed() return daylight.options.starts_at + now() / seconds(daylight.options.length) * 24 + SLACK end

---From 0 up to 24, with a fraction.
---@return number
function daylight.hour() return hours_passed() % 24 end

---From 1.
---@return integer
function daylight.day() return math.floor(hours_passed() / 24) + 1 end

---@return "dawn"|"day"|"dusk"|"night" phase
---@return number hours_left
function daylight.phase()
  local hour, latest, since, left = daylight.hour(), "night", 24, 24
  for _, phase in ipairs(PHASES) do
    local age = (hour - daylight.options[phase]) % 24
    if age <= since then
      latest, since = phase, age
    end
    left = math.min(left, 24 - age)
  end
  return latest, left
end

---Whether the hour is in any of these spans, such as { { 6, 12 }, { 22, 2 } }.
---@param spans number[][]
---@return boolean
function daylight.is_within(spans)
  for _, span in ipairs(spans) do
    local from, to = span[1] or 0, span[2] or 24
    if to - from >= 24 or (daylight.hour() - from) % 24 < (to - from) % 24 then return true end
  end
  return false
end

---@param timekeeper Entity
---@param is_dark boolean
local function shade(timekeeper, is_dark)
  timekeeper.darkened = is_dark
  for _, id in ipairs(definitions "outdoors") do
    for _, place in ipairs(instances(id)) do
      if place.outdoors and not place.lit then place.dark = is_dark or defined(place.definition, "dark") end
    end
  end
end

---Makes the world agree with the hour, and waits for the next change.
---@param timekeeper Entity
---@param is_edited boolean?
local function keep_time(timekeeper, is_edited)
  local phase, left = daylight.phase()
  local is_dark, was = daylight.options.dark_nights and phase == "night", timekeeper.phase
  timekeeper:once((left + SLACK) / 24 * seconds(daylight.options.length), "keep_time")
  timekeeper.phase = phase
  if is_dark ~= (timekeeper.darkened or false) or is_dark and is_edited then shade(timekeeper, is_dark) end
  -- The next timer must be set even if a hook fails.
  local done, why = pcall(
    function() return was and was ~= phase and timekeeper:try("change_phase", { phase = phase }) end
  )
  if not done then print(why) end
end

extend "timekeeper" { keep_time = keep_time }

command "change_phase" {
  perform = function(act)
    for _, player in ipairs(players()) do
      if player.room.outdoors then player:tell(wording("daylight." .. act.phase)) end
    end
  end,
}

command "time" {
  hooks = false,
  perform = function(act)
    local hour = daylight.hour()
    local clock = string.format("%02d:%02d", math.floor(hour), math.floor(hour % 1 * 60))
    act:reply(
      wording "time.done",
      { clock = clock, day = daylight.day(), phase = wording("time." .. daylight.phase()) }
    )
  end,
}

local function set_up()
  local backstage = common.backstage()
  backstage.sundial = backstage.sundial or spawn("timekeeper", backstage)
  keep_time(backstage.sundial, true)
end
on("start", set_up)
on("edit", set_up)
