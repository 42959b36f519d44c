//! Colour codes, of which each server has its own.

use std::borrow::Cow;
use std::ops::Deref;

/// Stands on both sides of a style's name. Reading a file drops this character, so no text holds one.
const MARK: char = '\u{3}';
/// In the order of their numbers on a terminal.
const COLOURS: [(char, &str); 8] = [
    ('d', "grey"),
    ('r', "red"),
    ('g', "green"),
    ('y', "yellow"),
    ('b', "blue"),
    ('m', "magenta"),
    ('c', "cyan"),
    ('w', "white"),
];

/// The stock servers of CircleMUD, Merc and ROM have none, so there these characters are text. A file that was
/// written with one of the common patches gives itself away by the code that ends a colour.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Codes {
    #[default]
    None,
    /// `@r`, `@n`: tbaMUD.
    At,
    /// `&r`, `&n`.
    Ampersand,
    /// `/cr`, `/c0`.
    Slash,
    /// `{r`, `{x`.
    Brace,
}

/// Text with a mark at each change of style.
pub struct Marked(pub String);

pub enum Piece<'a> {
    Text(&'a str),
    /// With no name, the plain one.
    Style(&'a str),
}

impl Deref for Marked {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Marked {
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        let pieces = self.split(MARK).enumerate();
        pieces.map(|(index, piece)| if index % 2 == 0 { Piece::Text(piece) } else { Piece::Style(piece) })
    }
}

/// Marked text without its marks.
pub fn visible(marked: &str) -> Cow<'_, str> {
    if marked.contains(MARK) { marked.split(MARK).step_by(2).collect() } else { marked.into() }
}

/// What a code stands for.
enum Meaning {
    Style(String),
    Text(&'static str),
}

impl Codes {
    pub fn of_circle(file: &str) -> Self {
        let ends = |code: &str| {
            let mut after = file.match_indices(code).map(|(at, _)| &file[at + code.len()..]);
            after.any(|after| !after.starts_with(char::is_alphanumeric))
        };
        let ways = [(Self::Slash, "/c0"), (Self::Ampersand, "&n"), (Self::At, "@n")];
        ways.into_iter().find(|(_, code)| ends(code)).map_or(Self::None, |(codes, _)| codes)
    }

    pub fn of_merc(file: &str) -> Self {
        let count = |letters: &str| {
            let starts_colour = |after: &&str| after.starts_with(|c: char| letters.contains(c));
            file.split('{').skip(1).filter(starts_colour).count()
        };
        if count("xX") > 0 || count("rgybmcwRGYBMCWD") > 2 { Self::Brace } else { Self::None }
    }

    pub fn mark(self, text: &str) -> Marked {
        let prefix = ["\x1b", "@", "&", "/c", "{"][self as usize];
        let (mut out, mut rest) = (String::with_capacity(text.len()), text);
        while let Some(at) = rest.bytes().position(|byte| byte == 0x1b || byte == prefix.as_bytes()[0]) {
            out.push_str(&rest[..at]);
            rest = &rest[at..];
            let code = match rest.strip_prefix('\x1b') {
                Some(after) => Some(escape(after)).map(|(meaning, length)| (meaning, length + 1)),
                None if is_address(&out, rest) => None,
                None => {
                    let code = rest.strip_prefix(prefix).and_then(|after| self.code(after));
                    code.map(|(meaning, length)| (meaning, length + prefix.len()))
                }
            };
            match &code {
                Some((Meaning::Style(name), _)) => {
                    out.extend([MARK].into_iter().chain(name.chars()).chain([MARK]))
                }
                Some((Meaning::Text(text), _)) => out.push_str(text),
                None => out.push_str(&rest[..1]),
            }
            rest = &rest[code.map_or(1, |(_, length)| length)..];
        }
        Marked(out + rest)
    }

    /// The code that `after` starts with, and its length. One that is not known stays as text.
    fn code(self, after: &str) -> Option<(Meaning, usize)> {
        let letter = after.chars().next()?;
        let style = |name: &str| Meaning::Style(name.into());
        let meaning = match (self, letter) {
            (Self::At | Self::Ampersand, 'n' | 'N' | '0')
            | (Self::Slash, '0')
            | (Self::Brace, 'x' | 'X' | '0') => style(""),
            (Self::At, '@' | '*') => Meaning::Text("@"),
            (Self::Ampersand, '&') => Meaning::Text("&"),
            (Self::Brace, '{') => Meaning::Text("{"),
            (Self::Brace, '-') => Meaning::Text("~"),
            (Self::Brace, '/') => Meaning::Text("\n"),
            // A beep, blinking, and the two ends of a link.
            (Self::Brace, '*') | (Self::At, '-' | '(' | ')') => Meaning::Text(""),
            (Self::At, '_' | 'u') => style("underline"),
            (Self::At, '+') => style("bold"),
            (Self::At, '=') => style("reverse"),
            (Self::At, '1') => style("cyan"),
            (Self::At, '2') => style("bright_cyan"),
            (Self::At, '3') => style("bright_white"),
            (Self::At, 'a' | 'A') => style("rgb_053"),
            (Self::At, 'o' | 'O') => style("rgb_520"),
            (Self::At, 'p' | 'P') => style("rgb_501"),
            (Self::At | Self::Ampersand, 'k' | 'K') | (Self::Brace, '8') => style("grey"),
            (Self::At, '[') => {
                let &[_, layer, red @ b'0'..=b'5', green @ b'0'..=b'5', blue @ b'0'..=b'5', b']', ..] =
                    after.as_bytes()
                else {
                    return None;
                };
                let name = "rgb_".chars().chain([red, green, blue].map(char::from)).collect();
                return Some((if layer | 32 == b'f' { Meaning::Style(name) } else { Meaning::Text("") }, 6));
            }
            (Self::Brace, '1'..='7') => colour(letter as usize - '0' as usize, false),
            (Self::Brace, '!' | '@' | '#' | '$' | '%' | '^' | '&') => {
                colour("!@#$%^&".find(letter)? + 1, true)
            }
            _ => {
                let number = COLOURS.iter().position(|(known, _)| known.eq_ignore_ascii_case(&letter))?;
                colour(number, letter.is_ascii_uppercase())
            }
        };
        Some((meaning, 1))
    }
}

fn colour(number: usize, is_bright: bool) -> Meaning {
    Meaning::Style([if is_bright && number > 0 { "bright_" } else { "" }, COLOURS[number].1].concat())
}

/// A terminal's own sequence, which some builders typed straight in. All but colours are dropped.
fn escape(after: &str) -> (Meaning, usize) {
    let numbers = after.strip_prefix('[').and_then(|rest| {
        let end = rest.find(|c: char| !c.is_ascii_digit() && c != ';')?;
        Some(&rest[..end]).filter(|_| rest.as_bytes()[end].is_ascii_alphabetic())
    });
    let Some(numbers) = numbers else { return (Meaning::Text(""), 0) };
    let length = numbers.len() + 2;
    let numbers = Vec::from_iter(numbers.split(';').map(|number| number.parse().unwrap_or(0)));
    match numbers.iter().rfind(|number| (30..38).contains(*number)) {
        _ if !after[..length].ends_with('m') => (Meaning::Text(""), length),
        Some(number) => (colour(number - 30, numbers.contains(&1)), length),
        None => (Meaning::Style(String::new()), length),
    }
}

/// Whether this `@` is in the middle of something like `name@example.org`.
fn is_address(before: &str, rest: &str) -> bool {
    let host = rest.strip_prefix('@').unwrap_or_default().bytes().take(64);
    let host =
        Vec::from_iter(host.take_while(|byte| byte.is_ascii_lowercase() || b"0123456789-.".contains(byte)));
    before.ends_with(char::is_alphanumeric)
        && host.windows(3).skip(2).any(|part| part[0] == b'.' && part[1..].iter().all(u8::is_ascii_lowercase))
}

/// How a style looks, as `world.toml` writes it.
pub fn look(style: &str) -> String {
    match (style, style.split_once('_')) {
        ("underline", _) => "ul".into(),
        ("grey", _) => "8".into(),
        (_, Some(("bright", colour))) => format!("bold {colour}"),
        // The cube in the middle of the 256 colours.
        (_, Some((_, digits))) => (16 + u8::from_str_radix(digits, 6).unwrap_or(0)).to_string(),
        _ => style.into(),
    }
}
