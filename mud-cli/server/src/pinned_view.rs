//! Keeps a game's view at the foot of a terminal, while other text scrolls by above it.
//!
//! It moves the cursor up and clears below it, and sets no mode, so a link that drops leaves nothing to restore.

use std::borrow::Cow;
use std::fmt::Write;

use mud_core::text::{Look, Text, Theme};

/// A game's view, pinned at the foot of a terminal.
#[derive(Debug, Default)]
pub struct PinnedView {
    view: String,
    /// The rows of it that are on the screen, just above the cursor.
    rows: usize,
    /// What is written under it, while it is pinned.
    hint: Option<String>,
}

impl PinnedView {
    /// Renders text for a window of this many rows, or 0 if that is not known. A view must fit, or it could not be erased.
    #[inline]
    pub fn render<'a>(text: Text<'a>, theme: &Theme, look: Look, height: u16) -> Cow<'a, str> {
        /// For the hint and the cursor.
        const SPARE: u16 = 2;
        match text.is_view() && look.width > 0 {
            true => text.render_view(theme, look, height.saturating_sub(SPARE)).into(),
            false => text.render(theme, look),
        }
    }

    /// Adds a message or a view to `out`. A pinned view is drawn by [`PinnedView::pin`], once for a batch.
    pub fn show(&mut self, text: &str, is_view: bool, out: &mut String) {
        if is_view {
            text.clone_into(&mut self.view);
        }
        if self.hint.is_some() {
            self.erase(out);
        } else {
            self.rows = if is_view { rows(text) } else { 0 };
        }
        if self.hint.is_none() || !is_view {
            out.extend([text, "\n"]);
        }
    }

    /// Draws the view with a hint under it, unless it is there already.
    pub fn pin(&mut self, hint: &str, out: &mut String) {
        if self.hint.as_deref() != Some(hint) || self.rows == 0 {
            self.hint = Some(hint.into());
            self.erase(out);
            self.draw(out);
            out.extend([hint, "\n"]);
            self.rows = rows(&self.view) + rows(hint);
        }
    }

    /// Leaves the view where it is, as ordinary text.
    pub fn unpin(&mut self, out: &mut String) {
        if self.hint.take().is_some() {
            self.erase(out);
            self.draw(out);
        }
    }

    /// The same, for good.
    pub fn close(&mut self, out: &mut String) {
        self.unpin(out);
        *self = Self::default();
    }

    /// Records that something else has moved the cursor, such as a line that the player typed.
    pub fn lose_place(&mut self) {
        self.rows = 0;
    }

    fn draw(&self, out: &mut String) {
        if !self.view.is_empty() {
            out.extend([&self.view, "\n"]);
        }
    }

    fn erase(&mut self, out: &mut String) {
        if let rows @ 1.. = std::mem::take(&mut self.rows) {
            let _ = write!(out, "\x1b[{rows}A\x1b[J");
        }
    }
}

fn rows(text: &str) -> usize {
    if text.is_empty() { 0 } else { text.split('\n').count() }
}
