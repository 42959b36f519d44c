//! A map in Tiled's JSON.
#![no_main]

use mud_core::space::TileMap;

libfuzzer_sys::fuzz_target!(|text: &str| {
    mud_fuzz::maps::check_tiled(text, |text, beside| TileMap::from_tmj(text, beside));
});

mud_fuzz::mutate_by_words!();
