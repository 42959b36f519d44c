//! Draws a level: the backdrop behind it, its tiles, and the bodies in it.

use macroquad::prelude::*;
use mud_core::{Entity, World};
use platformer::{Body, Game};
use serde::Deserialize;

use crate::canvas::Canvas;

/// How far the hero strays from the middle of the window before the camera follows.
const SLACK: Vec2 = vec2(1.5, 3.0);

/// A level's `backdrop`.
#[derive(Default, Deserialize)]
struct Backdrop {
    /// The colours at the top and the bottom.
    sky: [u32; 2],
    /// The colours of the far hills and the near ones.
    hills: [u32; 2],
    /// The sprite that is strewn over the sky.
    aloft: String,
}

pub fn draw(canvas: &mut Canvas, game: &Game) {
    let world = game.world();
    let Some(level) = game.hero.level(world) else { return };
    let hero = game.hero.body(world);
    let centred = vec2(hero.x, hero.y) - canvas.size() / 2.0;
    let camera = canvas.camera.clamp(centred - SLACK, centred + SLACK);
    canvas.scroll_to(camera, world.grid_size(level).unwrap_or_default());

    draw_backdrop(canvas, world, level);
    for (x, y, at) in canvas.squares() {
        if let Some(cell) = world.cell(level, x, y)
            && let Some(sprite) = world.get(cell, "sprite").as_str()
        {
            canvas.sprite(sprite, at, false);
        }
    }
    for (entity, body) in world.query::<Body>().filter(|&(entity, _)| entity != game.hero.entity) {
        draw_body(canvas, world, entity, body);
    }
    draw_body(canvas, world, game.hero.entity, &hero);
}

fn draw_body(canvas: &Canvas, world: &World, entity: Entity, body: &Body) {
    let pose = match body {
        _ if world.flag(entity, "hurt") => "hurt",
        _ if world.flag(entity, "shielded") && (get_time() * 10.0).fract() < 0.4 => return,
        Body { airborne: 1.., .. } => "jump",
        Body { vx, .. } if vx.abs() > 0.5 => "run",
        _ => "stand",
    };
    let at = vec2(body.x - 0.5, body.y - 1.0) - canvas.camera;
    for property in ["sprite", "wearing"] {
        if let Some(sprite) = world.get(entity, property).as_str() {
            canvas.sprite(&format!("{sprite}.{pose}"), at, body.faces_left);
        }
    }
}

/// What is further away scrolls more slowly.
pub fn draw_backdrop(canvas: &Canvas, world: &World, level: Entity) {
    const BANDS: u8 = 28;
    const STRIP: f32 = 0.125;
    let backdrop: Backdrop = world.get(level, "backdrop").to_serde().unwrap_or_default();
    let size = canvas.size();

    let [top, bottom] = backdrop.sky.map(|hex| Color::from_hex(hex).to_vec());
    for band in 0..BANDS {
        let share = f32::from(band) / f32::from(BANDS);
        let colour = Color::from_vec(top.lerp(bottom, (share * 1.4).min(1.0)));
        canvas.fill(vec2(0.0, share * size.y), vec2(size.x, size.y / f32::from(BANDS)), colour);
    }
    for n in (0..9u8).map(f32::from) {
        let x = (n * 7.3 - canvas.camera.x * 0.1).rem_euclid(size.x + 2.0) - 1.0;
        canvas.sprite(&backdrop.aloft, vec2(x, 1.2 + n * 1.7 % 4.0), n % 2.0 == 0.0);
    }
    for (hex, pace, height) in [(backdrop.hills[0], 0.2, 6.0), (backdrop.hills[1], 0.45, 3.8)] {
        let scrolled = canvas.camera.x * pace;
        for strip in 0..=(size.x / STRIP) as u32 + 1 {
            let x = ((scrolled / STRIP).floor() + strip as f32) * STRIP;
            let rise = height + (x * 0.33 + height).sin() * 1.1 + (x * 0.87).sin() * 0.45;
            let rise = (rise / STRIP).round() * STRIP;
            canvas.fill(vec2(x - scrolled, size.y - rise), vec2(STRIP, rise), Color::from_hex(hex));
        }
    }
}
