-- How this world plays: its modules, its players, and what they can learn.
--
-- All progress is kept on the player, and whatever a player needs comes back once it is taken. So any number can
-- play at once, and a newcomer can still win after someone else has.

for _, name in ipairs { "combat", "craft", "daylight", "npc", "quest", "scenes", "shop", "trade" } do
  use(name)
end
local dialogue = use "dialogue"
use "death" { keep_belongings = true, respawn_at = "town:chapel", rot_after = "90s" }
use "resets" { every = "4m" }
area "town" { every = "1m" }

extend "player" {
  max_hp = 30,
  per_level = { max_hp = 8, max_mp = 3 },
  regeneration = 8,
  money = 15,
  max_score = 100,
  prompt = "{actor.hp}/{actor.max_hp} hp> ",
}

extend "npc" {
  topics = {
    ["*"] = function(self, act)
      if act.actor.has_won and self.last_words then return act.actor:must("talk", { to = self }) end
      if not self.dialogue then return act:reply "{Self} {pay|pays} you no attention." end
      -- Asking about anything starts a conversation: at the part that its last word leads to, if they have `parts`.
      local word = string.match(string.lower(act.topic), "%a*$")
      dialogue.open(self, act.actor, self.parts and self.parts[word])
    end,
  },
  before = {
    -- Nothing is lost by offering it to the wrong person, or too soon.
    ["give.to"] = function(self, act)
      local is_wanted = self.shop and act.item.price or self.wants and self:wants(act.item, act.actor)
      if not is_wanted then refuse "{Self} {have|has} no use for {item}." end
    end,
  },
  instead = {
    ["use.to"] = function(self, act)
      if not act.item.wieldable then return act.actor:must("give", { item = act.item, to = self }) end
      act.actor:must("attack", { to = self, with = act.item })
    end,
  },
}

extend "bell" { instead = { standard_ring = function(_, act) act:tell "{Actor} {shake|shakes} {item}. Clonk." end } }
for _, id in ipairs { "lantern", "candle" } do
  extend(id) {
    instead = {
      use = function(_, act)
        if act.to then return act:default() end
        act:reply "{Item} {are|is} lit, and {need|needs} only to be carried."
      end,
    },
  }
end

before("switch_on", function(act)
  if act.item.light then refuse "{Item} {are|is} already lit." end
end)

skill "ember" {
  desc = "Throws a live coal at your foe.",
  level = 2,
  spell = true,
  cost = { mp = 4 },
  cooldown = "4s",
  damage = "2d6",
  message = "{Actor} {flick|flicks} a live coal at {to}.",
}
skill "mend" {
  desc = "Closes your wounds, or a friend's.",
  spell = true,
  cost = { mp = 5 },
  cooldown = "8s",
  heal = "2d6+4",
}
skill "hoarfrost" { target = "foe", cooldown = "12s", effect = "chill", message = "{Actor} {breathe|breathes} on {to}." }

effect "chill" {
  duration = "8s",
  modifiers = { accuracy = -2 },
  start = "Frost stiffens {actor's} fingers.",
  finish = "The feeling comes back to {actor's} fingers.",
}
effect "warmth" {
  duration = "3m",
  modifiers = { strength = 4 },
  start = "Warmth spreads right down to {actor's} boots.",
  finish = "{Actor} {feel|feels} the cold again.",
}

messages {
  ["die.done"] = "{#alert}{Actor} {fall|falls}.{/}",
  ["look.dark"] = "It is too dark to see. Go back the way you came, and find a lantern or a candle.",
  ["rephrase.own"] = [[
slide|ride [down] [the] chute|trough = down
slide = down
warm [my] [up|hands|myself] = wait
heal [me|myself|self] = cast mend
mix|prepare|cook|boil = make
fix|repair|mend|start [the] clock|clockwork = fit spring
set|turn [the] dial|lock to <a> = dial <a>
open|unlock [the] locker|lock with <a> = dial <a>
type|input|code|combination = dial]],
}

-- Any other question is for whoever is here.
on("unknown", function(_, text, why)
  if why == "verb" and string.find(text, "^%a.*%?$") then return "ask about " .. text end
end)

social "dance" { alone = "{Actor} {dance|dances}, which is one way to keep warm." }

help {
  basics = [[
{#title}Getting about{/}  north (or n), south, east, west, up, down, back, look, map
{#title}Things{/}  examine sign, take stick, wield stick, wear cloak, eat pie, inventory
{#title}People{/}  talk to carter, then the number of your answer; give bell to shepherd
{#title}Shops{/}  list, buy lantern, sell pelt
{#title}Fights{/}  consider rat, attack rat, flee, loot, stats, skills
{#title}Company{/}  who, say hello, invite NAME, follow NAME, trade with NAME
{#title}Lost?{/}  journal says what to do next. The game saves itself.]],
  ["dying|death|healing"] = "Health comes back by itself between fights, and fastest in the chapel. If you fall, you "
    .. "wake there with all that you carried.",
}
