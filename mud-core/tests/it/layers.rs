//! Keeps the layers of `docs/architecture.md` in their order.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may use only those before it.
const LAYERS: [&str; 11] =
    ["base", "maps", "text", "rules", "world", "perception", "parse", "game", "save", "engine", "features"];

/// Functions take the game, and rules hold functions.
const BACK_EDGE: (&str, &str) = ("base/function.rs", "game");

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Each line of code, with its layer and its path within `src`.
fn code() -> Vec<(&'static str, String, String)> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut lines = Vec::new();
    for path in files(&source).iter().filter(|path| path.extension().is_some_and(|ending| ending == "rs")) {
        let name = path.strip_prefix(&source).unwrap().to_str().unwrap().replace('\\', "/");
        let Some(layer) = LAYERS.into_iter().find(|layer| name.starts_with(&format!("{layer}/"))) else {
            assert!(["lib.rs", "internal.rs"].contains(&&*name), "{name} is in no layer");
            continue;
        };
        let text = fs::read_to_string(path).unwrap();
        let code = text.lines().map(str::trim).filter(|line| !line.starts_with("//"));
        lines.extend(code.map(|line| (layer, name.clone(), line.to_owned())));
    }
    lines
}

fn assert_none(what: &str, is_wrong: impl Fn(&str, &str, &str) -> bool) {
    let wrong = code().into_iter().filter(|(layer, file, line)| is_wrong(layer, file, line));
    let wrong: Vec<_> = wrong.map(|(_, file, line)| format!("{file}: {line}")).collect();
    assert!(wrong.is_empty(), "{what}:\n{}", wrong.join("\n"));
}

#[test]
fn a_layer_uses_only_those_before_it() {
    let rank = |layer: &str| LAYERS.iter().position(|&known| known == layer);
    assert_none("these use a later layer, or do not say which layer they use", |layer, file, line| {
        let mut used = line.split("crate::").skip(1).map(|rest| rest.split("::").next().unwrap());
        let climbs_out = "super::".repeat(file.matches('/').count() + usize::from(!file.ends_with("mod.rs")));
        let is_later =
            |used| rank(used).is_none_or(|used| Some(used) > rank(layer)) && (file, used) != BACK_EDGE;
        // The last layer may use anything, and so it may use the public names.
        layer != "features" && (used.any(is_later) || line.contains(&climbs_out))
    });
    assert_none("only rules may name the game through functions", |layer, _, line| {
        layer != "rules" && line.contains("base::function::")
    });
}

#[test]
fn the_world_the_game_and_the_rules_each_have_their_methods_in_one_layer() {
    for (name, home) in [("World", "world"), ("Game", "game"), ("Rules", "rules")] {
        assert_none("these add methods from outside", |layer, _, line| {
            layer != home && line.starts_with("impl") && line.ends_with(&format!(" {name} {{"))
        });
    }
}

#[test]
fn the_core_names_nothing_of_the_game_modules() {
    assert_none("these know a module's words", |_, _, line| {
        ["party", "shop", "outfit_guests", "dice"].iter().any(|word| line.contains(&format!("\"{word}\"")))
    });
}
