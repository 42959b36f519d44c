//! A Tiled map, whose objects are on it. After a form feed comes the text of any file that it names.
#![no_main]

use mud_core::space::TileMap;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (text, beside) = text.split_once('\x0c').unwrap_or((text, ""));
    let Some(map) = mud_fuzz::maps::check(text, |text| TileMap::from_tmx(text, |_| Some(beside.into())))
    else {
        return;
    };
    let mut cells = map.objects().iter().filter_map(|object| object.cell);
    assert!(cells.all(|(x, y)| x < map.width() && y < map.height()));
});

mud_fuzz::mutate_by_words!();
