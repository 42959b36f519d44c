//! What must hold of any map.

use mud_core::space::{MapError, TileMap};
use mud_core::{Definition, Rules, Table};

/// Larger ones are only read, since they are slow by right.
const MOST_PLAYED: u32 = 4096;

/// A Tiled map, whose objects must be on it. After a form feed comes the text of any file that it names.
pub fn check_tiled(
    text: &str,
    read: impl Fn(&str, &dyn Fn(&str) -> Option<String>) -> Result<TileMap, MapError>,
) {
    let (text, beside) = text.split_once('\x0c').unwrap_or((text, ""));
    let Some(map) = check(text, |text| read(text, &|_| Some(beside.into()))) else { return };
    let mut cells = map.objects().iter().filter_map(|object| object.cell);
    assert!(cells.all(|(x, y)| x < map.width() && y < map.height()));
}

/// Reads a map, which must come out the same with Windows' line ends and mark, and plays on it.
pub fn check(text: &str, read: impl Fn(&str) -> Result<TileMap, MapError>) -> Option<TileMap> {
    let map = read(text);
    if !text.contains(['\r', '\u{feff}']) {
        let windows = read(&format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let [one, other] =
            [&map, &windows].map(|map| map.as_ref().map(TileMap::layers).map_err(|error| error.line));
        assert_eq!(one, other);
    }
    let map =
        map.inspect_err(|error| assert!(error.line as usize <= text.split(['\n', '\r']).count())).ok()?;
    let cells = map.width() * map.height();
    assert!(cells > 0 && map.layers().iter().all(|layer| layer.tiles.len() == cells as usize));
    if cells <= MOST_PLAYED {
        let legend = Table::from_iter(["default", "shrine", "1"].map(|key| (key, Table::new())));
        let grid = Definition::grid("moor").set("start", true).set("legend", legend).map(map.clone());
        if let Ok(rules) = Rules::builder().define(grid).define(Definition::npc("rat")).build() {
            crate::game::try_out(rules);
        }
    }
    Some(map)
}
