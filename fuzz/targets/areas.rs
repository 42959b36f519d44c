//! An import writes nothing, or a world that loads and starts. A form feed and a name begin each of the source's files.
#![no_main]

use std::cell::RefCell;
use std::fs;

use mud_cli::ImportOptions;
use mud_core::{Engine, Rules};
use mud_script::{Loader, Source};

/// The only files that are written, each by how a name ends.
const FILES: [(&str, &str); 14] = [
    ("zon", "world/zon/1.zon"),
    ("wld", "world/wld/1.wld"),
    ("mob", "world/mob/1.mob"),
    ("obj", "world/obj/1.obj"),
    ("shp", "world/shp/1.shp"),
    ("trg", "world/trg/1.trg"),
    ("qst", "world/qst/1.qst"),
    ("index", "world/wld/index"),
    ("hlp", "text/help/1.hlp"),
    ("socials", "misc/socials"),
    ("hut.are", "world/hut.are"),
    ("are", "world/quarry.are"),
    ("lst", "world/area.lst"),
    ("prg", "world/mobprogs/dream.prg"),
];

// It keeps the modules compiled.
thread_local!(static LOADER: RefCell<Loader> = RefCell::default());

libfuzzer_sys::fuzz_target!(|files: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    for file in files.split(|&byte| byte == b'\x0c') {
        let (name, text) =
            file.split_at(file.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        let name = String::from_utf8_lossy(name).trim().to_lowercase();
        if let Some((_, path)) = FILES.into_iter().find(|(ending, _)| name.ends_with(ending)) {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
        }
    }
    let (source, dest) = (folder.path().join("world"), folder.path().join("new"));
    let imported = mud_cli::import(&ImportOptions { source, dest: dest.clone(), ..ImportOptions::default() });
    assert_eq!(imported.is_ok(), dest.exists());
    if imported.is_ok() {
        let source = Source::read(&dest).unwrap();
        let rules = LOADER.with_borrow_mut(|loader| loader.load(&source, &mut Rules::builder()));
        let mut engine = Engine::new(rules.unwrap_or_else(|problems| panic!("{problems}")), 0).unwrap();
        let player = engine.connect("Alice").unwrap();
        for line in ["take all", "wear all", "list", "north", "help builders"] {
            engine.input(player, line).unwrap();
        }
        mud_fuzz::game::read(&mut engine);
    }
});

mud_fuzz::mutate_by_words!();
