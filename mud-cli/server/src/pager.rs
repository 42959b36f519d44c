//! Shows a long reply a page at a time. What others say meanwhile is never held back.

use std::collections::VecDeque;

/// The height of a window that has not given its own.
const USUAL_HEIGHT: usize = 24;

pub struct Pager {
    /// Lines to a page, or 0 for as many as the window has.
    lines: usize,
    /// While the player's own command runs, how many more lines fit.
    room: Option<usize>,
    /// What that was when their last command ended.
    room_left: Option<usize>,
    rest: VecDeque<String>,
}

impl Pager {
    pub fn new(lines: usize) -> Self {
        Self { lines, room: None, room_left: None, rest: VecDeque::new() }
    }

    pub fn waiting(&self) -> usize {
        self.rest.len()
    }

    /// Starts a reply, in place of what was left of the last.
    pub fn begin(&mut self, height: u16) {
        (self.room, self.rest) = (Some(self.page(height)), VecDeque::new());
    }

    pub fn end(&mut self) {
        self.room_left = self.room.take();
    }

    /// Goes on with the reply, for the next command of the same line.
    pub fn resume(&mut self) {
        self.room = self.room_left;
    }

    /// Returns as much of the text as fits, and keeps the rest.
    pub fn admit<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let Some(room) = &mut self.room else { return Some(text) };
        let mut lines = text.split('\n');
        let shown: usize =
            lines.by_ref().take(*room).map(|line| line.len() + 1).inspect(|_| *room -= 1).sum();
        self.rest.extend(lines.map(String::from));
        shown.checked_sub(1).map(|end| &text[..end])
    }

    pub fn next_page(&mut self, height: u16) -> String {
        let count = self.page(height).min(self.rest.len());
        self.rest.drain(..count).collect::<Vec<_>>().join("\n")
    }

    fn page(&self, height: u16) -> usize {
        match (self.lines, usize::from(height)) {
            // One row is for the prompt.
            (0, ..=2) => USUAL_HEIGHT - 1,
            (0, height) => height - 1,
            (lines, _) => lines,
        }
    }
}
