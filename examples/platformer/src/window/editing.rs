//! The editor's screen: the draft, with a palette along the top.

use macroquad::prelude::*;
use platformer::{Editor, Game};

use crate::canvas::Canvas;
use crate::hud::{SHADE, SMALL};
use crate::scene::draw_backdrop;

/// The side of a tile's place in the palette.
const SLOT: f32 = 1.25;
const SCROLL_SPEED: f32 = 30.0;
const HELP: &str = "Click places   Right click erases   Arrows scroll   Ctrl+S saves   Tab plays";

pub fn update(canvas: &mut Canvas, editor: &mut Editor, game: &Game) {
    let Some(level) = game.hero.level(game.world()) else { return };
    let axis = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
    let heading = vec2(axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Up, KeyCode::Down));
    let camera = canvas.camera + heading * SCROLL_SPEED * get_frame_time();
    canvas.scroll_to(camera, game.world().grid_size(level).unwrap_or_default());

    draw_backdrop(canvas, game.world(), level);
    for (x, y, at) in canvas.squares() {
        if let Some(icon) = editor.tile(x as usize, y as usize).and_then(|tile| tile.icon.as_ref()) {
            canvas.sprite(icon, at, false);
        }
    }
    point(canvas, editor);
    draw_palette(canvas, editor);
    canvas.card(HELP, canvas.size() * vec2(0.5, 1.0), SMALL, WHITE, SHADE);
}

fn point(canvas: &Canvas, editor: &mut Editor) {
    let is_held = |button| is_mouse_button_down(button) || is_mouse_button_pressed(button);
    let mouse = canvas.mouse();
    if mouse.y < SLOT {
        let slot = (mouse.x / SLOT) as usize;
        if is_mouse_button_pressed(MouseButton::Left) && slot < editor.palette.len() {
            editor.brush = slot;
        }
        return;
    }
    let square = (mouse + canvas.camera).floor();
    canvas.fill(square - canvas.camera, Vec2::ONE, WHITE.with_alpha(0.4));
    for (button, tile) in [(MouseButton::Left, editor.brush), (MouseButton::Right, 0)] {
        if is_held(button) && square.min_element() >= 0.0 {
            editor.paint(square.x as usize, square.y as usize, tile);
        }
    }
}

fn draw_palette(canvas: &Canvas, editor: &Editor) {
    canvas.fill(Vec2::ZERO, vec2(canvas.size().x, SLOT), SHADE);
    for (slot, brush) in editor.palette.iter().enumerate() {
        let corner = vec2(slot as f32 * SLOT, 0.0);
        if slot == editor.brush {
            canvas.fill(corner, Vec2::splat(SLOT), WHITE);
            canvas.card(&brush.name, corner + vec2(SLOT / 2.0, SLOT + 0.9), SMALL, WHITE, SHADE);
        }
        if let Some(icon) = &brush.icon {
            canvas.sprite(icon, corner + (SLOT - 1.0) / 2.0, false);
        }
    }
    if !editor.is_saved() {
        canvas.text("unsaved", vec2(canvas.size().x - 2.3, 0.3), SMALL, YELLOW);
    }
}
