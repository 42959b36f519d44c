-- Cloak of Darkness, after the specification by Roger Firth.

extend "player" { max_score = 2, stock = { "cloak" } }
on("login", function(player) player:tell "The rain has chased you into the opera house. Nobody seems to be about." end)

room "foyer" {
  start = true,
  desc = "Gilt cherubs hold up a ceiling that nobody dusts. A bar lies south, a cloakroom west, and the street north.",
  exits = { south = "bar", west = "cloakroom", north = { message = "Back into that downpour? Not yet." } },
}

room "cloakroom" { desc = "Of a hundred hooks, one has outlived the scrap men.", exits = { east = "foyer" } }

item "hook" {
  name = "brass hook",
  aliases = "peg",
  at = "cloakroom",
  scenery = true,
  supporter = true,
  after = { ["put.to"] = function(_, act) award(act.actor, 1, "hung") end },
}

local function only_in_cloakroom(_, act)
  if not act.actor.room:is "cloakroom" then refuse "Velvet like this belongs in a cloakroom." end
end

item "cloak" {
  name = "velvet cloak",
  desc = "It is the black of a shut eye, and drinks whatever light comes near.",
  wearable = true,
  worn = true,
  before = { drop = only_in_cloakroom, put = only_in_cloakroom, give = only_in_cloakroom },
}

room "bar" {
  desc = "Chairs stand upended on the tables. Someone has traced a message in the sawdust.",
  exits = { north = "foyer" },
  dark = true,
  disturbed = 0,
  before = {
    ["*"] = function(self, act)
      if not self.dark or act.direction == "north" then return end
      self.disturbed = self.disturbed + (act.action == "go" and 2 or 1)
      act:stop "Something scuffs underfoot. Best not to blunder about in the dark."
    end,
  },
}
before("go", function(act) the("bar").dark = act.actor:holds "cloak" end)

local function read(self, act)
  local legible = self.room.disturbed < 2
  act:reply(legible and "Every letter is crisp. It says:" or "Boots have been through it. You can just make out:")
  if legible then award(act.actor, 1) end
  ending(act.actor, legible and "You have won" or "You have lost")
end

item "message" { aliases = "sawdust", at = "bar", scenery = true, instead = { read = read, examine = read } }
