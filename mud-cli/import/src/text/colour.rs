//! Colour codes, of which each server has its own.

use std::borrow::Cow;

/// Stands on both sides of a style's name. Reading a file drops this character, so no text holds one.
pub const MARK: char = '\u{3}';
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

/// Each stretch of marked text, after the name of its style. The plain style has no name.
pub fn stretches(marked: &str) -> impl Iterator<Item = (&str, &str)> {
    let styles = marked.split(MARK).skip(1).step_by(2);
    std::iter::once("").chain(styles).zip(marked.split(MARK).step_by(2))
}

/// Marked text without its marks.
pub fn visible(marked: &str) -> Cow<'_, str> {
    if marked.contains(MARK) { marked.split(MARK).step_by(2).collect() } else { marked.into() }
}

fn style(name: &str) -> String {
    format!("{MARK}{name}{MARK}")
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

    /// The text with a mark at each change of style, in place of its codes.
    pub fn mark(self, text: &str) -> String {
        let prefix = ["\x1b", "@", "&", "/c", "{"][self as usize];
        let (mut out, mut rest) = (String::with_capacity(text.len()), text);
        while let Some(at) = rest.bytes().position(|byte| byte == 0x1b || byte == prefix.as_bytes()[0]) {
            out.push_str(&rest[..at]);
            rest = &rest[at..];
            let code = match rest.strip_prefix('\x1b') {
                Some(after) => Some(escape(after)),
                None if is_address(&out, rest) => None,
                None => rest.strip_prefix(prefix).and_then(|after| self.code(after)),
            };
            let (meaning, after) = code.unwrap_or_else(|| (rest[..1].into(), &rest[1..]));
            out.push_str(&meaning);
            rest = after;
        }
        out + rest
    }

    /// The marked text for the code that `after` starts with, and what follows it. One that is not known stays as text.
    fn code(self, after: &str) -> Option<(String, &str)> {
        let letter = after.chars().next()?;
        let meaning = match (self, letter) {
            (Self::At | Self::Ampersand, 'n' | 'N' | '0')
            | (Self::Slash, '0')
            | (Self::Brace, 'x' | 'X' | '0') => style(""),
            (Self::At, '@' | '*') => "@".into(),
            (Self::Ampersand, '&') => "&".into(),
            (Self::Brace, '{') => "{".into(),
            (Self::Brace, '-') => "~".into(),
            (Self::Brace, '/') => "\n".into(),
            // A beep, blinking, and the two ends of a link.
            (Self::Brace, '*') | (Self::At, '-' | '(' | ')') => String::new(),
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
                let &[_, layer, b'0'..=b'5', b'0'..=b'5', b'0'..=b'5', b']', ..] = after.as_bytes() else {
                    return None;
                };
                let meaning =
                    if layer | 32 == b'f' { style(&format!("rgb_{}", &after[2..5])) } else { String::new() };
                return Some((meaning, &after[6..]));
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
        Some((meaning, &after[1..]))
    }
}

fn colour(number: usize, is_bright: bool) -> String {
    style(&[if is_bright && number > 0 { "bright_" } else { "" }, COLOURS[number].1].concat())
}

/// A terminal's own sequence, which some builders typed straight in. All but colours are dropped.
fn escape(after: &str) -> (String, &str) {
    let numbers = after.strip_prefix('[').and_then(|rest| {
        let end = rest.find(|c: char| !c.is_ascii_digit() && c != ';')?;
        Some(&rest[..end]).filter(|_| rest.as_bytes()[end].is_ascii_alphabetic())
    });
    let Some(numbers) = numbers else { return (String::new(), after) };
    let (sequence, rest) = after.split_at(numbers.len() + 2);
    let numbers = Vec::from_iter(numbers.split(';').map(|number| number.parse().unwrap_or(0)));
    match numbers.iter().rfind(|number| (30..38).contains(*number)) {
        _ if !sequence.ends_with('m') => (String::new(), rest),
        Some(number) => (colour(number - 30, numbers.contains(&1)), rest),
        None => (style(""), rest),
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
