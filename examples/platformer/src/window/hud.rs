//! The words on the screen: lives and coins, speech, banners and notices.

use macroquad::prelude::*;
use mud_core::Entity;
use platformer::{Body, Game, Result};

use crate::canvas::{Canvas, INK};

pub const SMALL: f32 = 2.0 / 3.0;
pub const SHADE: Color = Color { a: 0.8, ..INK };
const HELP: &str = "Arrows run   Space jumps   Up talks   F5 saves   F9 resumes   Tab edits";

/// Each of these is shown until the time that is beside it.
#[derive(Default)]
pub struct Hud {
    speech: Option<(Entity, String, f64)>,
    notice: (String, f64),
}

impl Hud {
    pub fn quote(&mut self, speaker: Entity, words: String) {
        self.speech = Some((speaker, words, get_time() + 4.0));
    }

    pub fn notify(&mut self, text: String) {
        // A rule that fails at every step would flood the terminal.
        if text != self.notice.0 {
            eprintln!("{text}");
        }
        let until = get_time() + 1.5 + text.len() as f64 / 20.0;
        self.notice = (text, until);
    }

    pub fn report(&mut self, result: Result, success: &str) {
        self.notify(result.map_or_else(|why| why.to_string(), |()| success.into()));
    }

    pub fn draw(&self, canvas: &Canvas, game: &Game) {
        let (world, hero, size) = (game.world(), game.hero.entity, canvas.size());
        for (x, sprite, property) in [(0.4, "heart", "lives"), (3.0, "coin.still", "coins")] {
            let count = world.get(hero, property).to_string();
            canvas.sprite(sprite, vec2(x, 0.3), false);
            canvas.text(&count, vec2(x + 1.16, 0.36), 1.0, INK);
            canvas.text(&count, vec2(x + 1.1, 0.3), 1.0, WHITE);
        }
        canvas.card(HELP, vec2(size.x / 2.0, size.y), SMALL, WHITE, SHADE);

        let speech = self.speech.as_ref().filter(|(.., until)| get_time() < *until);
        let bubble = speech.map(|(speaker, words, _)| (*speaker, words.as_str()));
        if let Some((speaker, words)) = bubble.or_else(|| Some((game.hero.listener(world)?, "Up: talk")))
            && let Some(body) = world.component::<Body>(speaker)
            && let foot = vec2(body.x, body.y - 1.4) - canvas.camera
            && (0.0..size.x).contains(&foot.x)
        {
            canvas.card(words, foot, SMALL, INK, WHITE);
            canvas.fill(foot - vec2(0.2, 0.0), vec2(0.4, 0.12), WHITE);
            canvas.fill(foot - vec2(0.07, 0.0), vec2(0.14, 0.25), WHITE);
        }
        if let Some(banner) = world.get(hero, "banner").as_str() {
            canvas.card(banner, size * vec2(0.5, 0.35), 4.0 / 3.0, WHITE, SHADE);
        }
    }

    pub fn draw_notice(&self, canvas: &Canvas) {
        if get_time() < self.notice.1 {
            canvas.card(&self.notice.0, canvas.size() * vec2(0.5, 1.0) - Vec2::Y, SMALL, YELLOW, SHADE);
        }
    }
}
