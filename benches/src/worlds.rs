//! The worlds that the benchmarks run.

use mud_script::Source;

/// A typical scripted command: it reads slots and properties, checks, writes, and tells the room.
pub const POLISH: &str = r#"
extend "pebble" { shine = 0 }
command "polish" {
  "polish <item:near>",
  perform = function(act)
    local item = act.item
    if not item:is "pebble" then refuse "{Item} won't shine." end
    item.shine = item.shine + 1
    act.actor.polished = item
    act:tell "{Actor} {polish|polishes} {item}."
  end,
}
"#;

/// A square of rooms, each with a description, four exits and a pebble.
pub fn grid(side: usize) -> Source {
    let lua = include_str!("../worlds/grid/grid.lua").replace("SIDE = 32", &format!("SIDE = {side}"));
    Source::new("grid").with("grid.lua", &lua)
}

/// A world as an author writes it, room by room: 100 rooms a file, each with an item, and every tenth with a hook.
pub fn written(rooms: usize) -> Source {
    let room = |index: usize| {
        let (next, previous) = ((index + 1) % rooms, (index + rooms - 1) % rooms);
        let hook = match index % 10 {
            0 => {
                "before = { take = function(self, act)\n    if self.cursed then refuse \"No.\" end\n  end },"
            }
            _ => "",
        };
        format!(
            "room \"r{index}\" {{\n  name = \"Room {index}\", start = {},\n  desc = \"{}\",\n  \
             exits = {{ east = \"r{next}\", west = \"r{previous}\" }},\n}}\n\
             item \"i{index}\" {{\n  name = \"trinket {index}\", at = \"r{index}\",\n  {hook}\n}}\n",
            index == 0,
            format!("This is room {index}, and it has a wall. ").repeat(5),
        )
    };
    (0..rooms / 100).fold(Source::new("written"), |source, file| {
        source.with(&format!("part{file}.lua"), &(file * 100..(file + 1) * 100).map(room).collect::<String>())
    })
}
