room "stair" { exits = { up = "gate" } }
room "tomb" { exits = { down = { to = "deep:pit", private = true } } }
door "slab" { between = { stair = "east", tomb = "west" }, locked = true }
item "crown" { at = "tomb" }
npc "ghoul" { at = "tomb" }
item "lever" { at = "stair", fixed = true }

command "pull" {
  "pull <lever:near>",
  perform = function(act)
    the("slab").locked = false
    act:tell "Something clicks."
  end,
}
command "collapse" { "collapse", perform = function() the("stair"):destroy() end }
command "pilfer" { "pilfer <item:near>", perform = function(act) act.item:move_to(the "ghoul") end }
