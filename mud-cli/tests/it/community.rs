//! Channels, mail, boards and keeping the peace. With UPDATE_TRANSCRIPTS=1, rewrites the transcripts that differ.

use std::fs;
use std::path::Path;

use mud_core::{Rules, community, transcript};
use mud_script::{Loader, Source};

pub fn forum() -> Rules {
    hosted(Path::new("tests/worlds/forum"))
}

fn hosted(world: &Path) -> Rules {
    let mut rules = Rules::builder();
    community::add_to(&mut rules);
    Loader::default().load(&Source::read(world).unwrap(), &mut rules).unwrap()
}

#[test]
fn transcripts() {
    for world in ["tests/worlds/forum", "tests/worlds/manners"].map(Path::new) {
        for file in world.join("tests").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if std::env::var_os("UPDATE_TRANSCRIPTS").is_some() {
                fs::write(&file, transcript::update(&fs::read_to_string(&file).unwrap(), || hosted(world)))
                    .unwrap();
            }
            transcript::check(&fs::read_to_string(&file).unwrap(), || hosted(world))
                .unwrap_or_else(|why| panic!("{}, {why}", file.display()));
        }
    }
}

#[test]
fn history_rolls_on_and_one_player_cannot_fill_a_mailbox_or_a_board() {
    let repeat =
        |count, command| (1..=count).map(|number| format!("> {command} {number}\n...\n")).collect::<String>();
    let history: String = (3..=52).map(|number| format!("[chat] Bob: {number}\n")).collect();
    let text = [
        "@connect Alice\n...\n@connect Bob\n...\n",
        &repeat(52, "chat"),
        &format!("> chat\n{history}"),
        &repeat(20, "mail alice"),
        "> mail alice more\nAlice can take no more letters from you.\n",
        &repeat(20, "board post"),
        "> board post more\nThere is no room for another notice of yours.\n",
        "Alice> board post mine\nYou post notice 21.\n",
    ];
    let rules = std::sync::Arc::new(forum());
    transcript::check(&text.concat(), || rules.clone()).unwrap();
}
