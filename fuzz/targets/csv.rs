//! A CSV map is the same when its tiles are written out plainly and read again.
#![no_main]

use mud_core::space::{Tile, TileMap};

fn written(tile: &Tile) -> String {
    let flips = tile.flips();
    let flips =
        u32::from(flips.horizontal) << 31 | u32::from(flips.vertical) << 30 | u32::from(flips.diagonal) << 29;
    tile.id().map_or("-1".into(), |id| (id | flips).to_string())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(map) = mud_fuzz::maps::check(text, |text| TileMap::from_csv("floor", text)) else { return };
    let rows = map.layers()[0].tiles.chunks(map.width() as usize);
    let plain = Vec::from_iter(rows.map(|row| Vec::from_iter(row.iter().map(written)).join(","))).join("\n");
    assert_eq!(TileMap::from_csv("floor", &plain).unwrap().layers(), map.layers());
});
