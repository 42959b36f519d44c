use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mud_core::{Entity, Value};
use platformer::{Body, Cue, Game, Keys, STEPS_PER_SECOND};
use tempfile::TempDir;

pub const STEP: Duration = Duration::from_nanos(1_000_000_000 / STEPS_PER_SECOND as u64);

/// A game in a copy of the world.
pub struct Trial {
    pub game: Game,
    pub folder: TempDir,
    pub cues: Vec<Cue>,
}

/// `"R30 RJ10 5"` holds right for 30 steps, right and jump for 10, and nothing for 5. L is left, and T talks.
pub fn script(text: &str) -> Vec<Keys> {
    let hold = |word: &str| {
        let [left, right, jump, talk] = ['L', 'R', 'J', 'T'].map(|key| word.contains(key));
        vec![Keys { left, right, jump, talk }; word.trim_start_matches(char::is_alphabetic).parse().unwrap()]
    };
    text.split_whitespace().flat_map(hold).collect()
}

impl Trial {
    pub fn shipped() -> Self {
        Self::start(None)
    }

    /// With this picture as the first level. Each character's place in `TILES` is its number.
    pub fn on(picture: &str) -> Self {
        const TILES: &str = ".__#_?F_o^T__bO@|";
        let number = |tile| TILES.find(tile).unwrap().to_string();
        let row = |row: &str| row.chars().map(number).collect::<Vec<_>>().join(",") + "\n";
        Self::start(Some(picture.split_whitespace().map(row).collect()))
    }

    fn start(meadow: Option<String>) -> Self {
        let folder = TempDir::new().unwrap();
        for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("world")).unwrap() {
            let file = file.unwrap();
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        if let Some(csv) = meadow {
            fs::write(folder.path().join("meadow.csv"), csv).unwrap();
        }
        Self { game: Game::new(folder.path()).unwrap(), folder, cues: Vec::new() }
    }

    pub fn play(&mut self, text: &str) {
        self.play_at(&script(text), &[STEP]);
        assert_eq!(self.notices(), [""; 0]);
    }

    /// Plays in frames of these lengths, over and over. The last is cut short, so as to end with the script.
    pub fn play_at(&mut self, script: &[Keys], frames: &[Duration]) {
        let (mut keys, mut frames) = (script.iter().copied(), frames.iter().cycle());
        while keys.len() > 0 {
            let frame = (STEP * keys.len() as u32).min(*frames.next().unwrap());
            self.game.run(frame, || keys.next().unwrap());
            self.cues.extend(self.game.cues());
        }
    }

    pub fn notices(&self) -> Vec<&str> {
        self.cues
            .iter()
            .filter_map(|cue| if let Cue::Notice(text) = cue { Some(&**text) } else { None })
            .collect()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.file(name)).unwrap();
        assert!(text.contains(old), "{name} has no {old}");
        fs::write(self.file(name), text.replace(old, new)).unwrap();
    }

    pub fn body(&self) -> Body {
        self.game.hero.body(self.game.world())
    }

    pub fn get(&self, property: &str) -> Value {
        self.game.world().get(self.game.hero.entity, property)
    }

    pub fn level(&self) -> Entity {
        self.game.hero.level(self.game.world()).unwrap()
    }

    pub fn tile(&self, x: u32, y: u32) -> &str {
        self.game.world().name(self.game.world().cell(self.level(), x, y).unwrap())
    }

    pub fn all(&self, id: &str) -> Vec<Body> {
        let world = self.game.world();
        world.query::<Body>().filter(|&(thing, _)| world.is(thing, id)).map(|(_, &body)| body).collect()
    }

    pub fn state(&self) -> Vec<u8> {
        self.game.engine.snapshot().to_bytes().unwrap()
    }
}
