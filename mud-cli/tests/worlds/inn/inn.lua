-- Uses all that a hosted world can: a banner, character creation, a prompt, vitals, packages and a board.
messages { ["login.welcome"] = "~~~ {text} ~~~\nA bed, a fire, and no questions but one." }

extend "player" {
  hp = 17,
  max_hp = 20,
  mp = 5,
  max_mp = 12,
  prompt = "{self.hp}hp> ",
  choose = function(self, _, calling)
    self.calling = calling
    self:tell("The landlady writes " .. calling .. " in her book.")
  end,
  mend = function(self) self.hp = self.max_hp end,
}

on("login", function(player)
  if player.calling then return end
  player:tell "Are you a pilgrim or a pedlar?"
  player:ask(player, { pilgrim = "choose", pedlar = "choose" })
end)

on("data", function(player, package, data)
  if package == "Inn.Order" then player:send("Inn.Bill", { dish = data.dish, coins = { 1, 2 } }) end
end)

room "taproom" {
  name = "The Taproom",
  start = true,
  desc = "Peat smoke hangs under the beams. Stairs climb past the hearth, and the yard door rattles in the wind.",
  exits = { north = "kitchen", east = "yard", down = "cellar", up = "loft" },
}
room "kitchen" {
  name = "The Kitchen",
  desc = "Eels smoke over a slow fire.",
  exits = { south = "taproom", east = "garden" },
}
room "garden" {
  name = "Herb Garden",
  desc = "Sorrel has overrun the path.",
  exits = { west = "kitchen", south = "yard", northeast = "weir" },
}
room "yard" {
  name = "Stable Yard",
  desc = "Rain drips from the thatch into a stone trough. A lane runs east towards the river.",
  exits = { north = "garden", west = "taproom", east = "lane", south = "stable" },
}
room "lane" { name = "Ferry Lane", desc = "Ruts lead down through the reeds.", exits = { west = "yard", east = "ferry" } }
room "stable" { name = "The Stable", exits = { north = "yard" } }
room "ferry" { name = "The Ferry", exits = { west = "lane" } }
room "weir" { name = "The Weir", exits = { southwest = "garden" } }
room "loft" { name = "The Loft", desc = ("东方不败 "):rep(12), exits = { down = "taproom" } }
room "cellar" { name = "The Cellar", dark = true, exits = { up = "taproom" } }

npc "landlady" { at = "taproom", topics = { ferry = "Not before dawn, and not for free." } }
item "board" { name = "notice board", at = "taproom", fixed = true, board = true }
item "tankard" { name = "pewter tankard", at = "taproom", desc = "Dented, but it holds a pint." }
item "knife" { name = "eel knife", at = "kitchen" }
item "horseshoe" { at = "yard", desc = "Worn thin, with two nails left in it." }
item "cask" { at = "cellar" }
npc "mule" { name = "grey mule", at = "yard" }

command "stumble" {
  "stumble",
  perform = function(act)
    act.actor.hp = act.actor.hp - 5
    act.actor:once("200ms", "mend")
    act:tell "{Actor} {stumble|stumbles}."
  end,
}

command "count" {
  "count",
  perform = function(act)
    for sheep = 1, 10 do
      act.actor:tell("sheep " .. sheep)
    end
  end,
}
