room "camp" { start = true, exits = { north = "moor", down = "mine@1,1", up = "tower" } }
room "vault" {}
door "grate" { between = { ["moor@4,0"] = "down", vault = "up" } }
item "coin" {}
item "boat" { at = "moor@1,2" }
item "lamp" { at = "camp", light = true }
npc "rat" { glyph = "r", squeak = "eek" }

grid "moor" {
  name = "The Moor",
  desc = "Heather, at {self.x}, {self.y}.",
  entrance = "G",
  sight = 2,
  map = [[
    ..#..~~..
    .$#..~~.$
    G....~~..
  ]],
  legend = {
    ["."] = {},
    G = { name = "The Gate", exits = { south = "camp" } },
    ["$"] = { name = "A Hollow", stock = { { "coin", count = 2, every = "1m" } } },
    ["~"] = {
      name = "The Mere",
      cost = 3,
      allow = function(_, act) return act.actor:holds "boat" or refuse "You need a boat." end,
      on = { enter = function(_, who) who:tell "Splash." end },
    },
    ["0,0"] = { name = "A Cairn" },
    pit = { name = "A Pit", glyph = "O" },
  },
}

grid "mine" { map = "mine.csv", walls = { 1 }, dark = true, diagonals = true }

grid "tower" {
  map = "tower.tmx",
  walls = { "stone" },
  legend = { floors = { name = "A Landing" }, shrine = { name = "The Shrine" } },
}

grid "field" { width = 3, height = 2, map = function(x, y) return x * y end, walls = { 1 } }

command "become" {
  "become <x:number> <y:number> <tile:word>",
  perform = function(act)
    local place = cell(act.actor.room.grid, act.x, act.y)
    place.tile = tonumber(act.tile) or act.tile ~= "nil" and act.tile or nil
    act:reply("It is {tile}.", { tile = place.tile })
  end,
}
command "fumble" {
  "fumble",
  perform = function(act)
    act.actor.room.tile = "pit"
    cell("moor", 1, 2).tile = "#"
    refuse "Nothing happens."
  end,
}
command "chalk" {
  "chalk <x:number> <y:number>",
  perform = function(act)
    state.chalked = cell("moor", act.x, act.y)
    state.chalked.desc = "Chalk marks."
  end,
}
command "recall" {
  "recall",
  perform = function(act)
    act.actor:move_to(state.chalked)
    act.actor:must "look"
  end,
}
command "route" {
  "route <x:number> <y:number>",
  perform = function(act)
    local goal = cell(act.actor.room.grid or "moor", act.x, act.y)
    act:reply(table.concat(path(act.actor, goal) or { "none" }, " "))
  end,
}
command "probe" {
  "probe",
  perform = function(act)
    local way, visits = path(cell("field", 0, 1), cell("field", 2, 1), { depth_first = true })
    for index, place in ipairs(visits) do
      visits[index] = place.x .. "," .. place.y .. "=" .. place.tile
    end
    act:reply(table.concat(way, " ") .. " by " .. table.concat(visits, " "))
    act:reply(tostring(cell("field", 3, 0)) .. " " .. tostring(cell("field", -1, 0)) .. " " .. the("field").width)
  end,
}
extend "rat" { desc = "It says {self.squeak}." }
