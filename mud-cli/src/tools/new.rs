//! `mud new`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::log::inform;

pub fn new(folder: &Path) -> Result<()> {
    let cannot = || format!("cannot make a world in {}", folder.display());
    fs::create_dir_all(folder).with_context(cannot)?;
    let is_empty = fs::read_dir(folder)
        .with_context(cannot)?
        .flatten()
        .all(|entry| entry.file_name() == ".git" || entry.file_name() == ".DS_Store");
    ensure!(is_empty, "{} is not empty; choose a new folder", folder.display());
    let name = toml::Value::from(&*folder.canonicalize()?.file_name().unwrap_or_default().to_string_lossy());
    let files = [
        ("world.toml", &*include_str!("../../template/world.toml").replace("\"cottage\"", &name.to_string())),
        ("world.lua", include_str!("../../template/world.lua")),
        ("tests/kettle.txt", include_str!("../../template/tests/kettle.txt")),
        (".gitignore", "*.save\n*.save-*\n*.save.*\n"),
        (".luarc.json", include_str!("../../template/luarc.json")),
        (".types/mud.lua", mud_script::internal::TYPES),
    ];
    let modules = mud_script::internal::MODULES
        .iter()
        .map(|module| (format!(".types/{}.lua", module.name), module.code));
    for (name, text) in files.map(|(name, text)| (name.to_owned(), text)).into_iter().chain(modules) {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text))
            .with_context(cannot)?;
    }
    inform(&format!(
        "Made a world in {}. In that folder, try `mud play .`, `mud check` and `mud test`.",
        folder.display()
    ));
    Ok(())
}
