room "inn" { exits = { north = "inn" } }

extend "player" {
  choose = function(self, _, calling)
    self.calling = calling
    self:ask(self, "christen", { modal = true, text = "And your ship?" })
  end,
  christen = function(self, _, name)
    if #name < 3 then refuse "That is too short." end
    self.ship = name
  end,
  offer = function(self)
    self:tell "Would you like a hint?"
    self:ask(self, { yes = "advise", no = "advise" })
  end,
  advise = function(self, _, answer) self:tell("Hint: {answer}.", { answer = answer }) end,
}

local function create(player)
  if player.ship then return end
  player:ask(player, { pilgrim = "choose", pedlar = "choose" }, { modal = true, text = "Who are you?" })
  player:once("1m", "offer")
end
on("login", create)
on("restart", function(player)
  player.ship = nil
  create(player)
end)

command "win" { "win", perform = function(act) ending(act.actor, "Won") end }
