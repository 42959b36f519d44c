-- Fields that have the names of built-in methods.

room "hall" {}
npc "parrot" { at = "hall", say = "Polly", tell = false }
extend "tower" { chime = function(self) self.room:tell "Dong." end }

command "probe" {
  "probe",
  perform = function(act)
    local tower, parrot = the "tower", the "parrot"
    act:reply(string.format("%d %s %s %s %s", tower.keys, tower.contents, tower.send.to, parrot.say, parrot.tell))
    tower.keys, act.actor.bell = tower.keys + 1, "brass"
    act:reply(string.format("%d %s", tower.keys, act.actor.bell))
  end,
}

command "work" {
  "work",
  perform = function(act)
    local tower, parrot = the "tower", the "parrot"
    act:reply(string.format("%d inside", #tower:contents()))
    tower:send("Tower", {})
    tower:once(1, "chime")
    parrot:tell "Unheard."
    parrot:say(parrot.say)
  end,
}

command "slip" {
  "slip",
  perform = function(act) act:reply("{text}", { text = tostring(pcall(the("tower").keys)) }) end,
}
