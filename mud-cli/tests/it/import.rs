//! `mud import`, on small areas that have the quirks of real ones.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rand::{RngExt, SeedableRng};
use walkdir::WalkDir;

use crate::support::{Folder, assert_has};

const AREAS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/areas");
/// Each set's folder, and the source within it.
const SETS: [(&str, &str); 3] = [("circle", "circle/world"), ("tba", "tba"), ("rom", "rom")];

/// By their paths within it.
fn files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let entry =
        |path: PathBuf| (path.strip_prefix(folder).unwrap().into(), fs::read_to_string(&path).unwrap());
    paths.filter(|path| path.is_file()).map(entry).collect()
}

/// A folder with a copy of each set, in which `edit` has been given each file's name and text.
fn copied(mut edit: impl FnMut(&str, String) -> Vec<u8>) -> Folder {
    let folder = Folder::new("");
    for (name, text) in files(Path::new(AREAS)) {
        let path = folder.path(name.to_str().unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, edit(name.to_str().unwrap(), text)).unwrap();
    }
    folder
}

fn unchanged() -> Folder {
    copied(|_, text| text.into())
}

fn replaced(file: &str, old: &str, new: &str) -> Folder {
    copied(|name, text| {
        assert!(name != file || text.contains(old), "{old}");
        if name == file { text.replacen(old, new, 1) } else { text }.into()
    })
}

/// The summary, and every file of the new world in one text.
fn import(folder: &Folder, args: &str) -> (String, String) {
    let _ = fs::remove_dir_all(folder.path("new"));
    let ran = folder.run(&format!("import {args} new"), "");
    assert!(ran.ok, "{}", ran.err);
    (ran.out, files(&folder.path("new")).into_values().collect())
}

#[track_caller]
fn refusal(folder: &Folder, args: &str) -> String {
    let before = fs::read_dir(folder.path("")).unwrap().count();
    let ran = folder.run(&format!("import {args} new"), "");
    assert!(!ran.ok && fs::read_dir(folder.path("")).unwrap().count() == before, "{}", ran.out);
    ran.err
}

#[test]
fn each_set_becomes_a_clean_world_that_plays_as_its_transcript_says() {
    for (name, source) in SETS {
        let folder = unchanged();
        import(&folder, source);
        assert_has(&folder.run("check new", "").out, "0 errors, 0 warnings");
        fs::create_dir(folder.path("new/tests")).unwrap();
        let (ours, theirs) = (format!("{AREAS}/{name}.txt"), folder.path("new/tests/play.txt"));
        fs::copy(&ours, &theirs).unwrap();
        if std::env::var_os("UPDATE_TRANSCRIPTS").is_some() {
            folder.run("test new --update", "");
            fs::copy(&theirs, &ours).unwrap();
        }
        let ran = folder.run("test new", "");
        assert!(ran.ok, "{}{}", ran.out, ran.err);
        assert_has(&folder.run("test new --explore --games 2", "").out, "No faults");
    }
}

#[test]
fn what_has_no_counterpart_is_counted_and_kept() {
    let folder = unchanged();
    let expected: [(&[&str], &[&str]); 3] = [
        (
            &[
                "CircleMUD: 5 rooms, 9 exits, 2 mobs, 11 objects, 1 shop, 17 resets, 2 helps, 2 socials",
                "1 to nowhere, 1 to rooms that are not in these files",
                "3 warnings",
            ],
            &[
                "zon/10.zon:15: mob 4242 is not in these files",
                "{ direction = \"west\", to = 9900 }",
                "extra_fields = [\"77\"]",
                "flags = [\"bit_25\"]",
                "save_spell -1",
                "Saltmarsh was made for these tests",
                // Its file is zone 10's.
                "east = \"zone11:room_1100\"",
            ],
        ),
        (
            &["tbaMUD: 2 rooms", "1 DG trigger, 3 trigger attachments"],
            &[
                "* Only ~%actor.name% hears it.\nsay Mind the oil.",
                "bit_97",
                "V 1 0 0 2000 mood glum",
                "Works: Wren",
            ],
        ),
        (
            &["ROM: 2 rooms", "3 mob programs", "1 special procedure, 1 unknown section"],
            &[
                "spec_thief",
                "snore",
                "mutter",
                "Mind your head",
                "rain 3",
                "R 0 4000 4",
                "The foreman cheats",
                "Moss",
            ],
        ),
    ];
    for ((_, source), (said, kept)) in SETS.into_iter().zip(expected) {
        let (summary, world) = import(&folder, source);
        said.iter().for_each(|part| assert_has(&summary, part));
        kept.iter().for_each(|part| assert_has(&world, part));
    }
}

#[test]
fn a_value_that_must_change_gets_a_warning_and_is_kept() {
    for (file, old, new, warning, kept) in [
        ("rom/hut.are", "4100 0 16", "4100 0 99", "position 99, so it is carried", "E 1 4100 0 99"),
        ("rom/hut.are", "3 0 0\n", "-5 0 0\n", "weight -5 becomes 0", "weight = -5"),
        ("rom/hut.are", "3 0 0\n", "3 -7 0\n", "cost -7 becomes 0", "cost = -7"),
        ("rom/hut.are", "8 0 0 0d0", "-3 0 0 0d0", "level -3 becomes 1", "level = -3"),
        (
            "rom/hut.are",
            "4000\nS",
            "4000\nE\na|b~\nHm.~\nS",
            "\"a|b\" becomes \"ab\"",
            "keywords = [\"a|b\"]",
        ),
        ("rom/quarry.are", "4003 2", "4003 999", "count 999 becomes 100", "P 1 4000 -1 4003 999"),
        ("circle/world/shp/10.shp", "1.5", "-1.5", "markup -1.5 becomes 0", "markup = -1.5"),
    ] {
        let source = if file.starts_with("rom") { "rom" } else { "circle/world" };
        let (_, world) = import(&replaced(file, old, new), source);
        assert_has(&world, warning);
        assert_has(&world, kept);
    }
}

#[test]
fn rooms_out_of_reach_are_counted_and_many_get_one_warning() {
    let cells: String = (4101..4107).map(|vnum| format!("#{vnum}\nCell~\n~\n41 0 0\nS\n")).collect();
    let folder = replaced("rom/hut.are", "4000\nS\n", &format!("4000\nS\n{cells}"));
    assert_has(&import(&folder, "rom").0, "cannot be walked to from the start: 6.");
    let ran = folder.run("check new", "");
    assert_has(&ran.out, "0 errors, 1 warning");
    assert_has(&(ran.out + &ran.err), "nor to 5 other rooms in this file");
}

#[test]
fn hold_wields_a_weapon_and_takes_up_anything_else() {
    for (object, expected) in [("5 0 1|8192", "You wield the crook"), ("1 0 1", "You hold the crook")] {
        let folder = copied(|_, text| {
            text.replace("5 0 1|8192", object).replace("E 1 4100 0 16", "O 0 4100 0 4100").into()
        });
        import(&folder, "rom/hut.are");
        assert_has(&folder.run("play new --no-save", "hold crook\n").out, expected);
    }
}

#[test]
fn colour_codes_become_styles_only_where_the_dialect_has_them() {
    let folder = unchanged();
    let (_, world) = import(&folder, "tba");
    assert_has(
        &world,
        "Rows of {#bright_red}red{/} and {#rgb_520}amber{/} lamps hang here, at 2@ the dozen.",
    );
    assert_has(&world, "rgb_520 = \"208\"");
    assert_has(&import(&folder, "rom").1, "A {#grey}slate{/} pick");
    let folder =
        replaced("circle/world/wld/10.wld", "It drips.", "It \x1b[1;34mdrips\x1b[0m\x1b[2J @rain {x.");
    assert_has(&import(&folder, "circle/world").1, "It {#bright_blue}drips{/} @rain {{x.");
}

#[test]
fn text_from_the_files_stays_text() {
    let text = "{actor} {#alert}a|b{/} \\\"\"\" ''' ]] $n %s";
    let folder = copied(|_, old| {
        old.replace("a smoked eel", text).replace("It drips.", text).replace("The Cellar", text).into()
    });
    import(&folder, "circle/world --start 1002");
    let out = folder
        .run(
            "play new --no-save --build",
            "set here dark = false\nup\ngoto zone10:room_1000\nlist\nbuy smoked\ni\n",
        )
        .out;
    // The room's name and description, then the list, the sale and the inventory.
    assert_eq!(out.matches(text).count(), 5, "{out}");
}

#[test]
fn files_import_alike_however_they_were_saved() {
    let clean = SETS.map(|(_, source)| import(&unchanged(), source));
    let ways: [fn(String) -> Vec<u8>; 7] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\n\r").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', "\r\r\n").into(),
        |text| format!("\u{feff}{}", text.trim_end()).into(),
        |text| format!("{}\x1a", text.replace(' ', " \0\x07")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for way in ways {
        let folder = copied(|name, text| if name.ends_with("README") { text.into() } else { way(text) });
        assert_eq!(SETS.map(|(_, source)| import(&folder, source)), clean);
    }
    let folder = copied(|_, text| text.replace("~\n", "~ \t\n").into());
    assert_eq!(import(&folder, "circle/world"), clean[0]);
}

#[test]
fn one_zone_or_area_imports_by_itself() {
    let folder = unchanged();
    assert_has(
        &import(&folder, "circle/world/mob/10.mob").0,
        "5 rooms, 9 exits, 2 mobs, 11 objects, 1 shop, 14 resets",
    );
    assert_has(&import(&folder, "tba/20.WLD").0, "2 rooms, 2 exits, 1 mob");
    assert_has(&import(&folder, "rom/hut.are").0, "Merc: 1 room");
    assert_has(&import(&folder, "rom/blank.are").1, "have no rooms");
    assert_has(&folder.run("check new", "").out, "0 errors");
    let folder = copied(|_, text| text.replace("410", "QQ0").into());
    assert_has(&import(&folder, "rom/hut.are").1, "[npc.mob_143200]");
}

#[test]
fn another_encoding_must_be_named() {
    let folder = copied(|_, text| {
        text.replace("The Hut", "La Caba\x7fa")
            .bytes()
            .map(|byte| if byte == 0x7f { 0xf1 } else { byte })
            .collect()
    });
    assert_has(&refusal(&folder, "rom"), "hut.are:35: this is not UTF-8 text; pass --encoding");
    assert_has(&refusal(&folder, "rom --encoding klingon"), "no encoding \"klingon\"");
    assert_has(&import(&folder, "rom --encoding latin1").1, "La Cabaña");
}

#[test]
fn a_file_that_cannot_be_read_is_explained_and_a_dialect_is_named() {
    for (file, old, new, expected) in [
        ("circle/world/wld/10.wld", "Toll House~", "Toll House", "wld/10.wld:41: expected the room's zone"),
        ("rom/hut.are", "The Hut~", "The Hut", "a ~ may be missing from the text that begins at line 35"),
        ("circle/world/mob/10.mob", "2d4+1", "lots", "mob/10.mob:9: expected its damage, dice such as 2d6+1"),
        ("circle/world/obj/10.obj", "1 10 0", "1 99999999999 0", "obj/10.obj:8: expected its cost"),
        ("circle/world/zon/10.zon", "#10", "@Version: 2\n#10", "CircleMUD with Goodies"),
        ("rom/quarry.are", "H 110", "Z 110", "expected D for an exit"),
        ("rom/quarry.are", "ABF DJ 0 0", "ABF DJ AH 0 0", "for ROT, a dialect that is not supported"),
        ("rom/hut.are", "#MOBILES", "#AUTHOR Moss~\n#MOBILES", "hut.are:5: this area is for SMAUG"),
        ("rom/hut.are", "0 0 0 7", "0~ 0~ 0~ 7~", "for Envy"),
        ("rom/hut.are", "0 0 1\n", "0 human~ 1\n", "for Envy"),
        ("rom/hut.are", "4000\nS", "4000\nT\n", "for GodWars"),
    ] {
        let source = if file.starts_with("rom") { "rom" } else { "circle/world" };
        assert_has(&refusal(&replaced(file, old, new), source), expected);
    }
    let folder = unchanged();
    for (args, expected) in [
        (".", "holds both"),
        ("world", "holds no areas"),
        ("rom.txt", "this is not an area"),
        ("gone", "no such file"),
        ("rom --start 5", "no room 5"),
    ] {
        assert_has(&refusal(&folder, args), expected);
    }
}

#[test]
fn the_destination_is_never_overwritten() {
    let folder = unchanged();
    let before = files(&folder.path(""));
    for dest in ["world", "rom.txt", "rom.txt/below"] {
        assert!(!folder.run(&format!("import rom {dest}"), "").ok);
    }
    // The limit on a file's size stops it part of the way through.
    let ran = folder.spawn("trap '' XFSZ; ulimit -f 1", "import rom new").finish();
    assert_has(&ran.err, "cannot write new");
    assert_eq!(files(&folder.path("")), before);
    assert!(!folder.path("new").exists());
    fs::create_dir(folder.path("empty")).unwrap();
    assert!(folder.run("import rom empty", "").ok);
    fs::create_dir(folder.path("linked")).unwrap();
    std::os::unix::fs::symlink("linked", folder.path("link")).unwrap();
    assert!(folder.run("import rom link", "").ok && folder.path("linked/world.lua").exists());
}

#[test]
fn damaged_files_are_refused_or_make_a_world_that_loads() {
    const WORDS: [&str; 10] = ["", "-1", "0", "4000", "1000", "4294967295", "~", "#", "é{", "0d0+0"];
    let (mut rng, mut loaded) = (rand_pcg::Pcg64Mcg::seed_from_u64(1), 0);
    for (_, source) in SETS.into_iter().cycle().take(60) {
        let folder = copied(|_, text| {
            let mut damage = |word: &str| {
                let odds = if word.trim().parse::<i64>().is_ok() { 100 } else { 1000 };
                let new = rng.random_ratio(1, odds).then(|| WORDS[rng.random_range(0..WORDS.len())]);
                new.map_or_else(|| word.into(), |new| word.replace(word.trim(), new))
            };
            text.split_inclusive([' ', '\n']).map(&mut damage).collect::<String>().into()
        });
        let ran = folder.run(&format!("import {source} new"), "");
        assert!(!ran.err.contains("panicked"), "{}", ran.err);
        if ran.ok {
            mud_script::Source::read(folder.path("new"))
                .unwrap()
                .load()
                .unwrap_or_else(|problems| panic!("{problems}"));
            loaded += 1;
        }
    }
    assert!(loaded > 10, "{loaded}");
}
