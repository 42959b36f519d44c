//! How named styles look on a terminal.

use anstyle::{AnsiColor, Style};
use foldhash::HashMap;

use crate::base::Str;

/// The names of the styles that the engine uses.
pub mod style {
    /// Ordinary text.
    pub const PLAIN: &str = "plain";
    /// A room's name.
    pub const TITLE: &str = "title";
    /// The list of exits.
    pub const EXITS: &str = "exits";
    /// What the reader has just done.
    pub const OWN: &str = "own";
    /// Speech in the room.
    pub const SAY: &str = "say";
    /// Private speech.
    pub const WHISPER: &str = "whisper";
    /// Speech to everyone.
    pub const SHOUT: &str = "shout";
    /// Why something was not done.
    pub const REFUSAL: &str = "refusal";
    /// Something that must not be missed.
    pub const ALERT: &str = "alert";
    /// An aside.
    pub const HINT: &str = "hint";
    /// Something that stands out on a map.
    pub const MARK: &str = "mark";
    /// A picture or ornament, which players with a screen reader do not get.
    pub const ART: &str = "art";
    /// Words in place of art, which only they get.
    pub const ALT: &str = "alt";
}

/// The look of each named style.
#[derive(Debug, Clone)]
pub struct Theme(HashMap<Str, Style>);

impl Theme {
    /// The look of a style, if there is one of that name.
    pub fn get(&self, name: &str) -> Option<Style> {
        self.0.get(name).copied()
    }

    pub(crate) fn set(&mut self, name: &str, look: &str) -> Result<(), String> {
        let style = anstyle_git::parse(look).map_err(|_| {
            format!("\"{look}\" is not a look; write a colour, a background and effects, as in \"bold red\", \"208\" or \"#ff8800 black ul\"")
        })?;
        self.0.insert(name.into(), style);
        Ok(())
    }

    /// The name of every style, in no order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(Str::as_str)
    }
}

impl Default for Theme {
    fn default() -> Self {
        let styles = [
            (style::PLAIN, Style::new()),
            (style::TITLE, AnsiColor::Cyan.on_default().bold()),
            (style::EXITS, AnsiColor::Cyan.on_default()),
            (style::OWN, AnsiColor::Green.on_default()),
            (style::SAY, Style::new().bold()),
            (style::WHISPER, AnsiColor::Blue.on_default()),
            (style::SHOUT, AnsiColor::Red.on_default()),
            (style::REFUSAL, AnsiColor::Yellow.on_default()),
            (style::ALERT, AnsiColor::Red.on_default().bold()),
            (style::MARK, AnsiColor::Yellow.on_default().bold()),
            (style::ART, Style::new()),
            (style::ALT, Style::new()),
            (style::HINT, Style::new().dimmed()),
        ];
        Self(styles.into_iter().map(|(name, style)| (name.into(), style)).collect())
    }
}
