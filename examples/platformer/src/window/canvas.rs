//! The camera, and drawing by it. Places are in tiles, from the top left of the window.

use macroquad::prelude::*;

use crate::sheet::{SIDE, Sheet};

/// How many rows of tiles the window shows, as nearly as whole pixels allow.
const ROWS: f32 = 14.0;
pub const INK: Color = Color::from_hex(0x2a1c30);

pub struct Canvas {
    /// The place in the level that is at the window's top left.
    pub camera: Vec2,
    sheet: Sheet,
}

impl Canvas {
    pub fn new() -> Self {
        Self { camera: Vec2::ZERO, sheet: Sheet::new() }
    }

    /// The window's pixels to a tile.
    fn scale(&self) -> f32 {
        (screen_height() / ROWS / SIDE as f32).round().max(1.0) * SIDE as f32
    }

    pub fn size(&self) -> Vec2 {
        vec2(screen_width(), screen_height()) / self.scale()
    }

    pub fn mouse(&self) -> Vec2 {
        Vec2::from(mouse_position()) / self.scale()
    }

    /// Moves the camera, but not past the level's sides or bottom.
    pub fn scroll_to(&mut self, camera: Vec2, (width, height): (u32, u32)) {
        let most = uvec2(width, height).as_vec2() - self.size();
        self.camera = (camera.max(Vec2::ZERO).min(most) * self.scale()).round() / self.scale();
    }

    /// The x and y of each tile in view, and where to draw it.
    pub fn squares(&self) -> impl Iterator<Item = (u32, u32, Vec2)> {
        let (first, last) = (self.camera.as_uvec2(), (self.camera + self.size()).as_uvec2());
        (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| (x, y, uvec2(x, y).as_vec2() - self.camera)))
    }

    pub fn sprite(&self, name: &str, at: Vec2, flip_x: bool) {
        let Some(frame) = self.sheet.frame(name, get_time()) else { return };
        let (at, dest_size) = ((at * self.scale()).round(), Some(Vec2::splat(self.scale())));
        let params = DrawTextureParams { source: Some(frame), dest_size, flip_x, ..Default::default() };
        draw_texture_ex(&self.sheet.texture, at.x, at.y, WHITE, params);
    }

    pub fn fill(&self, at: Vec2, size: Vec2, colour: Color) {
        let (from, to) = ((at * self.scale()).round(), ((at + size) * self.scale()).round());
        draw_rectangle(from.x, from.y, to.x - from.x, to.y - from.y, colour);
    }

    /// One line of text that is `height` tall.
    pub fn text(&self, text: &str, at: Vec2, height: f32, colour: Color) {
        let baseline = ((at + vec2(0.0, height * 0.72)) * self.scale()).round();
        draw_text(text, baseline.x, baseline.y, self.font_size(height), colour);
    }

    /// The font is made of pixels, and loses some at any size but a multiple of 16.
    fn font_size(&self, height: f32) -> f32 {
        (height * self.scale() / 16.0).round().max(1.0) * 16.0
    }

    fn text_width(&self, text: &str, height: f32) -> f32 {
        measure_text(text, None, self.font_size(height) as u16, 1.0).width / self.scale()
    }

    /// Lines of text on a card that stands on `foot`, and is kept inside the window.
    pub fn card(&self, text: &str, foot: Vec2, height: f32, ink: Color, paper: Color) {
        let margin = vec2(0.5, 0.2) * height;
        let width = text.lines().map(|line| self.text_width(line, height)).fold(0.0, f32::max);
        let size = vec2(width, text.lines().count() as f32 * height) + margin * 2.0;
        let corner = (foot - size * vec2(0.5, 1.0)).min(self.size() - size).max(Vec2::ZERO);
        self.fill(corner, size, paper);
        for (row, line) in text.lines().enumerate() {
            self.text(line, corner + margin + vec2(0.0, row as f32 * height), height, ink);
        }
    }
}
