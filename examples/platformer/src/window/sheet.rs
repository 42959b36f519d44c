//! The sprite sheet, which is drawn as text in `sprites.art`.

use std::collections::HashMap;

use macroquad::prelude::*;

/// The pixels along each side of a frame, and of a tile.
pub const SIDE: usize = 16;
const MOST_FRAMES: usize = 4;

/// One texture, with a row for each animation.
pub struct Sheet {
    pub texture: Texture2D,
    animations: HashMap<&'static str, Animation>,
}

struct Animation {
    row: usize,
    frames: usize,
    per_second: f64,
}

impl Sheet {
    pub fn new() -> Self {
        let lines: Vec<_> = include_str!("sprites.art").lines().collect();
        let paragraphs: Vec<_> = lines.split(|line| line.is_empty()).collect();
        let [_explanation, colours, strips @ ..] = &paragraphs[..] else {
            panic!("the sheet has no colours")
        };
        let colours: HashMap<_, _> = colours.iter().map(|line| colour(line).expect("a bad colour")).collect();

        let mut image =
            Image::gen_image_color((MOST_FRAMES * SIDE) as u16, (strips.len() * SIDE) as u16, BLANK);
        let mut animations = HashMap::new();
        for (row, strip) in strips.iter().enumerate() {
            let (name, rate) = strip[0].split_once(' ').unwrap_or((strip[0], "0"));
            let per_second = rate.parse().expect("a bad frame rate");
            animations.insert(name, Animation { row, frames: strip[1].split(' ').count(), per_second });
            for (y, line) in (row * SIDE..).zip(&strip[1..]) {
                for (x, letter) in (0..).zip(line.replace(' ', "").chars()) {
                    image.set_pixel(x, y as u32, colours.get(&letter).copied().unwrap_or(BLANK));
                }
            }
        }
        let texture = Texture2D::from_image(&image);
        texture.set_filter(FilterMode::Nearest);
        Self { texture, animations }
    }

    /// Where in the texture an animation's frame for this time is. `fox.run` is `fox` if the sheet has no such pose.
    pub fn frame(&self, name: &str, time: f64) -> Option<Rect> {
        let animation = self.animations.get(name).or_else(|| self.animations.get(name.split_once('.')?.0))?;
        let (frame, side) = ((time * animation.per_second) as usize % animation.frames, SIDE as f32);
        Some(Rect::new(frame as f32 * side, animation.row as f32 * side, side, side))
    }
}

fn colour(line: &str) -> Option<(char, Color)> {
    let (letter, hex) = line.split_once(' ')?;
    Some((letter.parse().ok()?, Color::from_hex(u32::from_str_radix(hex, 16).ok()?)))
}
