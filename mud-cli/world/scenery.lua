-- What is to be seen all over an area, and how to get out of doors.

---@param area string
---@param rooms string
---@param details table<string, string>
local function add_details(area, rooms, details)
  for id in string.gmatch(rooms, "%S+") do
    extend(area .. ":" .. id) { details = details }
  end
end

add_details("town", "milestone gate square high_street bridge well_lane churchyard orchard hives", {
  ["snow|drifts"] = "It is old snow, with new snow on it.",
  ["sky|clouds"] = "Low, grey, and not finished yet.",
})
add_details("hills", "fork fold tarn wood_edge pinewood switchback minehead", {
  ["snow|drifts"] = "Up here it squeaks.",
  ["sky|clouds"] = "The clouds all seem to be coming from the mine.",
})
add_details("mine", "adit lamp_room stable incline junction flood grotto gallery chime_hall", {
  ["rock|walls|roof|frost"] = "The frost on it is as thick as fur.",
})

for id, way in pairs {
  ["town:workshop"] = "south",
  ["town:chandlery"] = "south",
  ["town:smithy"] = "north",
  ["town:chapel"] = "south",
  ["town:inn"] = "north",
  ["town:cellar"] = "up",
  ["hills:den"] = "east",
  ["hills:office"] = "west",
  ["mine:adit"] = "south",
} do
  extend(id) {
    instead = { leave = function(_, act) act.actor:must("go", { direction = way }) end },
    before = {
      go = function(_, act)
        if act.direction == "out" then act.direction = way end
      end,
    },
  }
end
