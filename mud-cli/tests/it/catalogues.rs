//! The words of the host, the server and local play, which the engine does not know.

use std::collections::BTreeMap;
use std::fs;

use mud_script::Source;

use crate::support::*;

const CATALOGUES: [&str; 3] = ["host/src/catalogue", "server/src/catalogue", "src/play/catalogue"];

fn entries(language: &str) -> BTreeMap<String, String> {
    let mut entries = BTreeMap::new();
    for folder in CATALOGUES {
        let text = fs::read_to_string(format!("{folder}/{language}.toml")).unwrap();
        for (section, texts) in toml::from_str::<BTreeMap<String, BTreeMap<String, String>>>(&text).unwrap() {
            entries.extend(texts.into_iter().map(|(name, text)| (format!("{section}.{name}"), text)));
        }
    }
    entries
}

/// Lua that rewords every entry in Chinese.
fn rewording() -> String {
    entries("zh").iter().map(|(key, text)| format!("messages {{ [\"{key}\"] = [==[{text}]==] }}\n")).collect()
}

#[test]
fn chinese_has_every_entry_with_the_same_slots_and_no_english() {
    let (english, chinese) = (entries("en"), entries("zh"));
    assert!(english.keys().eq(chinese.keys()));
    // Rewording is refused if it uses a slot that the English lacks.
    let checked = Folder::new(&format!("room 'yard' {{}}\n{}", rewording())).run("check world", "");
    assert!(checked.ok, "{}", checked.out);
    for (key, text) in &chinese {
        let shown: String = text.split(['{', '}']).step_by(2).collect();
        let has_words = shown.split(' ').any(|word| word.bytes().filter(u8::is_ascii_lowercase).count() > 2);
        let is_typed = key.ends_with(".patterns") || text.contains('|') || english[key].contains('|');
        assert!(!has_words || is_typed || text.contains("--"), "{key}");
    }
}

#[test]
fn a_world_that_rewords_hosts_messages_loads_under_every_host_and_under_none() {
    let source = mud_cli::built_in_world().with("words.lua", &rewording());
    source.load().unwrap();
    let problems = mud_script::check(&source, &mut mud_core::Rules::builder()).problems;
    assert_eq!(problems.to_string(), "");
    mud_host::WorldFiles::new(source, mud_server::PROFILE).load().unwrap();

    let folder = Folder::new(&format!("room 'yard' {{}}\n{}", rewording()));
    let play = "play world --record game.log --transcript world/tests/look.txt";
    for command in [play, "replay world game.log", "test world", "test world --hosted", "map world"] {
        let ran = folder.run(command, "look\n");
        assert!(ran.ok, "{command}: {}", ran.err);
    }
    mud_script::test(folder.path("world")).unwrap();
}

#[test]
fn a_misspelt_key_is_reported() {
    let world = |key: &str| format!("room 'yard' {{}} messages {{ ['{key}'] = 'Hello.' }}");
    for key in ["login.welcom", "lgin.welcome", "undo.don", "play.savnig", "no.such"] {
        let checked = Folder::new(&world(key)).run("check world", "");
        assert_has(&checked.out, &format!("there is no message \"{key}\""));
    }
    // With no host, those of the engine still are.
    for key in ["take.don", "tkae.done", "take.other", "done"] {
        let problems = Source::new("yard").with("yard.lua", &world(key)).load().unwrap_err();
        assert_has(&problems.to_string(), "there is no message");
    }
}
