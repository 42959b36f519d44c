//! The window: `cargo run [WORLD_FOLDER [SAVE_FILE]]`.

mod canvas;
mod editing;
mod hud;
mod scene;
mod sheet;
mod sound;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use macroquad::prelude::*;
use platformer::{Cue, Editor, Game, Keys, Result};

use crate::canvas::Canvas;
use crate::hud::Hud;
use crate::sound::Speaker;

/// The seconds between looks at the world's files.
const RELOAD_EVERY: f64 = 0.5;

fn main() -> ExitCode {
    let here = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    let mut args = std::env::args_os().skip(1).map(PathBuf::from);
    let folder = args.next().unwrap_or_else(|| here.join("world"));
    let save = args.next().unwrap_or_else(|| here.join("platformer.save"));
    match Game::new(&folder) {
        Ok(game) => {
            let window_title = "Featherfox".into();
            let conf = Conf { window_title, window_width: 1200, window_height: 672, ..Conf::default() };
            macroquad::Window::from_config(conf, async { App::new(game, save).run().await });
            ExitCode::SUCCESS
        }
        Err(why) => {
            eprintln!("{why}");
            ExitCode::FAILURE
        }
    }
}

struct App {
    game: Game,
    save: PathBuf,
    /// While there is one, the game stands still.
    editor: Option<Editor>,
    canvas: Canvas,
    hud: Hud,
    speaker: Speaker,
    /// Kept until a step has seen them, since a tap may come and go between two steps.
    taps: Vec<KeyCode>,
    next_reload: f64,
}

impl App {
    fn new(game: Game, save: PathBuf) -> Self {
        let (canvas, hud, speaker) = (Canvas::new(), Hud::default(), Speaker::open());
        Self { game, save, editor: None, canvas, hud, speaker, taps: Vec::new(), next_reload: 0.0 }
    }

    async fn run(mut self) {
        prevent_quit();
        if self.save.exists() {
            self.hud.report(self.game.resume(&self.save), "Resumed");
        }
        while !self.quits() {
            self.reload();
            if self.editor.is_some() {
                self.edit()
            } else {
                self.play()
            }
            self.hud.draw_notice(&self.canvas);
            next_frame().await;
        }
        self.hud.report(self.game.save(&self.save), "Saved");
    }

    fn quits(&mut self) -> bool {
        is_quit_requested() && self.may_leave_editor()
    }

    fn may_leave_editor(&mut self) -> bool {
        let is_saved = self.editor.as_ref().is_none_or(Editor::is_saved);
        if !is_saved {
            self.hud.notify("The level has changes: Ctrl+S saves them, and Esc drops them".into());
        }
        is_saved
    }

    fn reload(&mut self) {
        if get_time() > self.next_reload {
            self.next_reload = get_time() + RELOAD_EVERY;
            let reloaded = self.game.reload();
            if !matches!(reloaded, Ok(false)) {
                self.hud.report(reloaded.map(drop), "Reloaded");
            }
        }
    }

    fn play(&mut self) {
        self.taps.extend(get_keys_pressed());
        self.game
            .run(Duration::from_secs_f32(get_frame_time()), || read_keys(&std::mem::take(&mut self.taps)));
        for cue in self.game.cues() {
            match cue {
                Cue::Sound(tune) => self.speaker.play(&tune),
                Cue::Speech(speaker, words) => self.hud.quote(speaker, words),
                Cue::Notice(text) => self.hud.notify(text),
            }
        }
        scene::draw(&mut self.canvas, &self.game);
        self.hud.draw(&self.canvas, &self.game);

        if is_key_pressed(KeyCode::F5) {
            self.hud.report(self.game.save(&self.save), "Saved");
        } else if is_key_pressed(KeyCode::F9) {
            self.hud.report(self.game.resume(&self.save), "Resumed");
        } else if is_key_pressed(KeyCode::Tab) {
            let opened: Result = Editor::open(&self.game).map(|editor| self.editor = Some(editor));
            self.hud.report(opened, "Editing");
        }
    }

    fn edit(&mut self) {
        let Some(editor) = &mut self.editor else { return };
        editing::update(&mut self.canvas, editor, &self.game);
        let control = [KeyCode::LeftControl, KeyCode::RightControl];
        if is_key_pressed(KeyCode::S)
            && control.into_iter().any(|key| is_key_down(key) || is_key_pressed(key))
        {
            self.hud.report(editor.save(&mut self.game), "Level saved");
        } else if is_key_pressed(KeyCode::Escape) || is_key_pressed(KeyCode::Tab) && self.may_leave_editor() {
            self.editor = None;
        }
    }
}

fn read_keys(taps: &[KeyCode]) -> Keys {
    let any = |keys: [KeyCode; 2]| keys.iter().any(|key| is_key_down(*key) || taps.contains(key));
    Keys {
        left: any([KeyCode::Left, KeyCode::A]),
        right: any([KeyCode::Right, KeyCode::D]),
        jump: any([KeyCode::Space, KeyCode::Z]),
        talk: any([KeyCode::Up, KeyCode::W]),
    }
}
