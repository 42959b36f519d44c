-- Commands that know nothing of muting and ignoring.

use "combat" { pvp = true, hit_chance = function() return 100 end }
use "trade"

room "hall" { start = true, exits = { north = "loft" } }
room "loft" { exits = { south = "hall" } }
item "rose" { at = "hall" }
extend "player" { money = 10, damage = 1 }
skill "kick" { level = 1, damage = 1 }

npc "parrot" {
  at = "hall",
  witness = {
    say = function(self, act)
      if act.text == "polly" then self:say "polly! polly!" end
      if act.text == "sesame" then self.room:tell "A panel slides back." end
    end,
  },
  repeat_it = function(self, _, line) self.room:tell("{Self} squawks: {line}", { line = line }) end,
}

command "say" { perform = function(act) act:tell "{Actor} {say|says}: {text}" end }
command "ooc" {
  "ooc <text:text>",
  hooks = false,
  perform = function(act)
    for _, player in ipairs(players()) do
      player:tell("[ooc] " .. string.upper(act.text))
    end
  end,
}
command "scrawl" { "scrawl <text:text>", perform = function(act) state.wall = act.text end }
command "hail" {
  "hail <name:word>",
  perform = function(act) act:tell "{Actor} {hail|hails} {name}, and a trapdoor opens." end,
}
command "knock" { "knock on <what:topic>", perform = function(act) act:tell "A trapdoor opens." end }
command "guess" { "guess <text:text>", perform = function(act) act:reply "Not {text}." end }
command "teach" { "teach", perform = function(act) the("parrot"):ask(act.actor, "repeat_it") end }
command "poke" { "poke <to:near person>", perform = function(act) act:tell "{Actor} {poke|pokes} {to}." end }
command "curse" { "curse <to:player>", perform = function(act) act.to.cursed = true end }
command "kick" {
  "boot <to:near person>",
  perform = function(act) act.actor:must("use_skill", { skill = "kick", to = act.to }) end,
}
command "steal" {
  "steal <to:near person>",
  consent = false,
  perform = function(act)
    use("money").transfer(act.to, act.actor, 1)
    act:tell "{Actor} {rob|robs} {to}."
  end,
}
