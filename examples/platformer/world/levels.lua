-- The tiles, and the levels that are made of them. The host calls a tile's `touch` while the hero is in it, and its
-- `bump` when they hit it from below.

---Uses up a question block, and throws a thing out of its top.
---@param block Entity
---@param id string
---@return Entity
local function pop(block, id)
  block.tile = 7
  local thing = spawn(id, block)
  thing.body.y, thing.body.vy = block.y, -14
  return thing
end

-- By their numbers in the CSV files. `icon` is what the editor shows, if that is not the `sprite`.
local TILES = {
  [0] = { name = "sky" },
  [1] = { name = "grass", sprite = "grass", wall = true },
  [2] = { name = "earth", sprite = "earth", wall = true },
  [3] = { name = "stone", sprite = "stone", wall = true },
  [4] = { name = "crate", sprite = "crate", wall = true },
  [5] = {
    name = "coin block",
    sprite = "question",
    wall = true,
    bump = function(self, hero)
      pop(self, "tossed_coin"):once(0.4, "vanish")
      hero:earn_coin()
    end,
  },
  [6] = {
    name = "feather block",
    sprite = "question",
    icon = "feather",
    wall = true,
    bump = function(self, hero)
      pop(self, "feather")
      hero:play "spring"
    end,
  },
  [7] = { name = "used block", sprite = "used", wall = true },
  [8] = {
    name = "coin",
    sprite = "coin",
    touch = function(self, hero)
      self.tile = 0
      spawn("sparkle", self):once(0.25, "vanish")
      hero:earn_coin()
    end,
  },
  [9] = {
    name = "thorns",
    sprite = "thorns",
    touch = function(self, hero)
      if hero.body.y > self.y + 0.6 and math.abs(hero.body.x - self.x - 0.5) < 0.6 then hero:harm() end
    end,
  },
  [10] = {
    name = "toadstool",
    sprite = "toadstool",
    touch = function(_, hero)
      if hero.body.vy > 0 then hero:launch(32, "spring") end
    end,
  },
  [11] = { name = "bush", sprite = "bush" },
  [12] = { name = "flowers", sprite = "flowers" },
  [13] = { name = "beetle", icon = "beetle", stock = { "beetle" } },
  [14] = { name = "owl", icon = "owl", stock = { "owl" } },
  [15] = { name = "start", icon = "fox" },
  [16] = { name = "pole", sprite = "pole", touch = function(_, hero) hero:reach_flag() end },
  [17] = { name = "flag", sprite = "flag", touch = function(_, hero) hero:reach_flag() end },
}
local START = 15

local PALETTE = {}
for number = 0, #TILES do
  local tile = TILES[number]
  PALETTE[number + 1] = { name = tile.name, icon = tile.icon or tile.sprite, unique = number == START }
end

---@param id string Its map is the CSV file of this name.
---@param fields table
local function level(id, fields)
  fields.template, fields.map, fields.legend, fields.entrance = true, id .. ".csv", TILES, START
  fields.palette = PALETTE
  grid(id)(fields)
end

level("meadow", {
  name = "Clover Meadow",
  leads_to = "ruins",
  backdrop = { sky = { 0x58a8f0, 0xd2f0fa }, hills = { 0x9cd2d2, 0x6ab896 }, aloft = "cloud" },
  advice = {
    "Hoo! Your den is east, past the old ruins.",
    "Hold jump to go higher, and land on beetles.",
    "One of those blocks hides a feather. Knock!",
  },
})

level("ruins", {
  name = "The Ruins at Dusk",
  backdrop = { sky = { 0x241c50, 0xf0906c }, hills = { 0x8a5080, 0x503868 }, aloft = "star" },
  advice = {
    "With wings, you can jump again in the air.",
    "Hold jump on a toadstool, and up you go.",
    "Mind the thorns. Nearly home now. Hoo!",
  },
})
