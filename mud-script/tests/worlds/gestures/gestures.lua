room "yard" { start = true, exits = { down = "pit" }, stock = { { "hen", count = 3 }, "pail", "well" } }
room "pit" { exits = { up = "yard" } }
door "lid" { between = { yard = "down" } }
npc "hen" { here = "A hen scratches about." }
item "pail" {}
item "well" {
  fixed = true,
  here = function(_, viewer) return viewer:holds "pail" and "{Self} waits for your pail." end,
}

social "shiver" { alone = "{Actor} {shiver|shivers}." }
social "wave" { alone = "{Actor} {flap|flaps}." }
social "poke" {
  at = { actor = "You poke {to}.", to = "{Actor} pokes you. Ow!", others = "{Actor} pokes {to}." },
  at_self = { actor = "Still awake." },
}
