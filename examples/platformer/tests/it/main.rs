//! The game without a window, played by scripted keys.

mod files;
mod movement;
mod playthrough;
mod rules;
mod support;
