local function note(text)
  return function(...)
    local act = select(select("#", ...), ...)
    act:reply(text)
  end
end

room "lab" {
  start = true,
  exits = { east = "cell" },
  before = {
    give = note "room before",
    go = function(_, act)
      if act.direction == "west" then act:stop "A painted door, no more." end
    end,
  },
  after = { give = note "room after" },
}
room "cell" {
  on = {
    enter = function(self, who, from) self:tell("{Who} {come|comes} from {bare from}.", { who = who, from = from }) end,
    leave = function(_, who) who:tell "The cell sighs." end,
    destroy = function(self) self:tell "The cell crumbles." end,
  },
  exits = { west = "lab" },
}

before("give", note "global before")
after("give", note "global after")
extend "player" { before = { ["give.actor"] = note "actor before" } }
item "token" { template = true, before = { give = note "parent before" } }
item "chit" { parent = "token", at = "lab", before = { give = note "item before" } }

npc "clerk" {
  name = "Clerk",
  pronouns = "he",
  at = "lab",
  before = { ["give.to"] = note "to before" },
  witness = { give = function(self, act) self:say("Thank you, " .. act.actor .. ".") end },
  topics = { name = function(self, act) self:ask(act.actor, "write") end },
  write = function(self, who, answer)
    self.ledger = answer
    who:tell("{Self} {write|writes} " .. #answer .. " letters in {their self} book: " .. self.ledger)
  end,
}
npc "broken" {
  at = "lab",
  witness = {
    drop = function(self)
      self:say "You never hear this."
      error "oops"
    end,
  },
}
npc "dreamer" { at = "lab", witness = {
  drop = function() table.move({}, 1, 2e9, 2) end,
} }
npc "echo" { at = "lab", witness = { drop = function(self) self:say "Clang." end } }

item "eel" { at = "lab", before = { take = function(self) self:move_to(the "cell") end } }
item "idol" {
  at = "lab",
  instead = {
    take = function(self, act)
      act:reply "You weigh it first."
      act:default()
      if not self.blessed then refuse "{Item} {are|is} too heavy." end
    end,
    examine = function(self, act)
      self.blessed = true
      act:stop "{Self} {glow|glows}."
    end,
  },
  after = { examine = note "never" },
}

command "hit" {
  "hit <target:near> [<times:number> times]",
  perform = function(act) act:tell("{Actor} {hit|hits} {target}, and {target} {reel|reels}. " .. (act.times or 1)) end,
}
command "attempt" {
  "attempt",
  perform = function(act)
    print(act.actor:try("take", { item = the "idol" }))
    print(pcall(function()
      act:tell "You never see this."
      state.touched = true
      error { code = 7 }
    end))
    print(state.touched, pcall(spawn, "tokn", act.actor))
    pcall(refuse, "A refusal gets through.")
  end,
}
command "botch" {
  "botch",
  perform = function(act)
    act.actor:say "Watch this."
    act.actor:must("give", { item = the "chit", too = the "clerk" })
  end,
}
command "collapse" { "collapse", perform = function(act) act.actor.room:destroy() end }
command "dig" {
  "dig <way:direction>",
  perform = function(act)
    local here, hole = act.actor.room, spawn "room"
    hole.name, hole.exits.up = "Hole", here
    here.exits[act.way] = hole
    here.exits.east = nil
  end,
}
command "look" {
  perform = function(act)
    local ways = {}
    for direction, room in pairs(act.actor.room.exits) do
      ways[#ways + 1] = direction .. "=" .. room
    end
    act:reply(act.actor.room.name .. ": " .. table.concat(ways, " "))
  end,
}
before("quit", function() refuse "Nobody leaves." end)
