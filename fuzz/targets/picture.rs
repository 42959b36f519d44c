//! A drawn map has all the characters that can be seen in its text, in order.
#![no_main]

use mud_core::space::TileMap;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(map) = mud_fuzz::maps::check(text, TileMap::from_picture) else { return };
    let cells: String =
        map.layers()[0].tiles.iter().map(|&tile| map.value(tile).as_str().unwrap().to_owned()).collect();
    let visible = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(visible(&cells), visible(text.trim_start_matches('\u{feff}')));
});
