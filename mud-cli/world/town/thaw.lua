-- The town after the thaw. It is spring only for those who have won, so newcomers still have their winter.

local ALL_OVER_TOWN = {
  ["snow|drifts"] = "What is left of it is going down the gutters.",
  ["sky|clouds"] = "Blue. You had forgotten.",
}

---What a detail looks like in spring, if that is any different.
---@param details table<string, string>?
---@param topic string
---@return string?
local function thawed_detail(details, topic)
  local noun = string.match(string.lower(topic), "(%a-)s?$")
  for names, text in pairs(details or {}) do
    if string.find(names, "%f[%a]" .. noun .. "s?%f[%A]") then return text end
  end
  return nil
end

for _, id in ipairs { "street", "indoors" } do
  extend(id) {
    desc = function(self, viewer) return viewer.has_won and self.spring_desc or self.winter_desc end,
    instead = {
      examine_detail = function(self, act)
        local text = act.actor.has_won
          and (thawed_detail(self.spring_details, act.topic) or thawed_detail(ALL_OVER_TOWN, act.topic))
        if text then return act:reply(text) end
        act:default()
      end,
    },
  }
end

local LAST_WORDS = {
  carter = "Road's open. No hurry, though. First time I've had my ears out since March.",
  odile = "Four seconds slow, and I don't care. Go and look at the orchard.",
  chandler = "Sun hats! I always said that they would come good.",
  smith = "Bring that sword back when you've done with it. People are asking for ploughshares.",
  sister = "I have taken off two vests. Thank you.",
  hettie = "Leave that door open! And sit down, while there's something to sit on.",
  bram = "I can feel my feet. I had forgotten how much they hurt.",
}
for id, words in pairs(LAST_WORDS) do
  extend(id) {
    last_words = words,
    instead = {
      talk = function(_, act)
        if not act.actor.has_won then return act:default() end
        act:reply('{#say}{Self} {say|says}, "{self.last_words}"{/}')
      end,
    },
  }
end
