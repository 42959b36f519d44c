//! A cursor over a file's text, with the kinds of field that the whole family has.

use std::sync::Arc;

use crate::model::{Detail, Dice, Names, Place};

/// The loaders keep numbers in 32 bits, so sums of ours cannot overflow.
const MAX_NUMBER: i64 = u32::MAX as i64;

#[derive(Debug, Default, thiserror::Error)]
#[error("{place}: {why}")]
pub struct Unreadable {
    pub place: Place,
    pub why: String,
}

pub type Read<T = ()> = Result<T, Unreadable>;

/// Which tilde ends a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tilde {
    /// The last character of a line, as in tbaMUD.
    EndsLine,
    /// The last but for spaces.
    BeforeSpaces,
    /// The first. CircleMUD then skips the rest of the line.
    First,
    /// The first, with the next field straight after it, as in Merc.
    Inline,
}

#[derive(Clone)]
pub struct Scanner<'a> {
    rest: &'a str,
    line: usize,
    file: Arc<str>,
    tilde: Tilde,
    /// The line on which the latest strings in a row began, and that of the field after them.
    strings: Option<(usize, usize)>,
}

impl<'a> Scanner<'a> {
    pub fn new(file: &Arc<str>, text: &'a str, tilde: Tilde) -> Self {
        Self { rest: text, line: 1, file: file.clone(), tilde, strings: None }
    }

    pub fn place(&self) -> Place {
        Place { file: self.file.clone(), line: self.line }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    pub fn fail<T>(&self, why: impl Into<String>) -> Read<T> {
        Err(Unreadable { place: self.place(), why: why.into() })
    }

    pub fn expected<T>(&self, what: &str) -> Read<T> {
        match self.rest.lines().next().map(str::trim) {
            Some(found) if !found.is_empty() => {
                // A string without its tilde runs on to the next one, so the mistake shows only after them all.
                let hint = match self.strings {
                    Some((first, next)) if first < next && self.line <= next + 1 => {
                        format!("; a ~ may be missing from the text that begins at line {first}")
                    }
                    _ => String::new(),
                };
                self.fail(format!("expected {what}, but found \"{found:.40}\"{hint}"))
            }
            _ => self.fail(format!("expected {what}, but there is no more")),
        }
    }

    /// The next character that is neither space nor in a line of comment.
    pub fn peek(&mut self) -> Option<char> {
        loop {
            self.advance(self.rest.len() - self.rest.trim_start().len());
            if !self.rest.starts_with('*') {
                return self.rest.chars().next();
            }
            self.raw_line();
        }
    }

    /// Takes this letter if it is next.
    pub fn eat(&mut self, letter: char) -> bool {
        self.peek() == Some(letter) && !self.advance(letter.len_utf8()).is_empty()
    }

    pub fn letter(&mut self, what: &str) -> Read<char> {
        let letter = self.peek().filter(|&letter| letter.is_ascii_alphabetic() && self.eat(letter));
        letter.map_or_else(|| self.expected(what), Ok)
    }

    /// The rest of this line, even if it is blank.
    pub fn raw_line(&mut self) -> &'a str {
        let length = self.rest.find('\n').map_or(self.rest.len(), |end| end + 1);
        self.advance(length).trim_end()
    }

    /// The next line with something on it, which is not taken.
    pub fn peek_line(&mut self) -> &'a str {
        self.peek();
        self.rest.lines().next().unwrap_or_default().trim_end()
    }

    /// Takes the next line with something on it, to be read by itself.
    pub fn line(&mut self) -> Self {
        let line = Self { rest: self.peek_line(), ..self.clone() };
        self.raw_line();
        line
    }

    /// Takes whole lines, up to one that `ends`.
    pub fn up_to(&mut self, ends: impl Fn(&str) -> bool) -> &'a str {
        let lines = self.rest.split_inclusive('\n').take_while(|line| !ends(line));
        self.advance(lines.map(str::len).sum()).trim_end()
    }

    /// The words that are left, up to any comment.
    pub fn words(&self) -> Vec<&'a str> {
        let is_comment = |word: &&str| word.starts_with(['*', ';', '(']) || word.starts_with("//");
        self.rest.split_whitespace().take_while(|word| !is_comment(word)).collect()
    }

    /// The line of the next character that is not space.
    fn coming_line(&self) -> usize {
        self.line
            + self.rest.bytes().take_while(u8::is_ascii_whitespace).filter(|&byte| byte == b'\n').count()
    }

    pub fn string(&mut self, what: &str) -> Read<String> {
        let line = self.coming_line();
        let first = self.strings.filter(|&(_, next)| next == line).map_or(line, |(first, _)| first);
        if self.tilde == Tilde::Inline {
            self.advance(self.rest.len() - self.rest.trim_start_matches([' ', '\t']).len());
        }
        let ends = |&at: &usize| {
            let after = &self.rest[at + 1..];
            let after = match self.tilde {
                Tilde::EndsLine => after,
                Tilde::BeforeSpaces => after.trim_start_matches([' ', '\t']),
                Tilde::First | Tilde::Inline => "",
            };
            after.is_empty() || after.starts_with('\n')
        };
        let Some(end) = self.rest.match_indices('~').map(|(at, _)| at).find(ends) else {
            return self.fail(format!("expected {what}, ending with a ~, but the file ends first"));
        };
        let text = self.advance(end).trim_start_matches('\n').trim_end();
        self.advance(1);
        if self.tilde != Tilde::Inline {
            self.raw_line();
        }
        self.strings = Some((first, self.coming_line()));
        Ok(text.into())
    }

    pub fn names(&mut self) -> Read<Names> {
        Ok(Names {
            keywords: self.string("the keywords")?,
            short: self.string("the short description")?,
            long: self.string("the long description")?,
        })
    }

    pub fn detail(&mut self) -> Read<Detail> {
        Ok(Detail {
            keywords: self.string("the keywords of an extra description")?,
            text: self.string("an extra description")?,
        })
    }

    /// A word, or several in quotes.
    pub fn word(&mut self, what: &str) -> Read<&'a str> {
        let Some(first) = self.peek() else { return self.expected(what) };
        if let '\'' | '"' = first
            && let Some(end) = self.rest[1..].find([first, '\n'])
        {
            return Ok(self.advance(end + 2)[1..].trim_end_matches([first, '\n']));
        }
        Ok(self.advance(self.rest.find(char::is_whitespace).unwrap_or(self.rest.len())))
    }

    /// A whole number, or a sum such as `1|64`.
    pub fn number(&mut self, what: &str) -> Read<i64> {
        self.peek();
        let (mut sum, mut length) = (0, 0);
        loop {
            let term = &self.rest[length..];
            let sign = usize::from(term.starts_with(['+', '-']));
            let end = sign + term[sign..].bytes().take_while(u8::is_ascii_digit).count();
            match term[..end].parse::<i64>().ok().and_then(|term| term.checked_add(sum)) {
                Some(total) if (-MAX_NUMBER..=MAX_NUMBER).contains(&total) => sum = total,
                _ if end > sign => return self.expected(&format!("{what}, a number that fits in 32 bits")),
                _ => return self.expected(&format!("{what}, a number")),
            }
            length += end;
            if !self.rest[length..].starts_with('|') {
                self.advance(length);
                return Ok(sum);
            }
            length += 1;
        }
    }

    pub fn numbers<const N: usize>(&mut self, what: [&str; N]) -> Read<[i64; N]> {
        let mut numbers = [0; N];
        for (number, what) in numbers.iter_mut().zip(what) {
            *number = self.number(what)?;
        }
        Ok(numbers)
    }

    pub fn dice(&mut self, what: &str) -> Read<Dice> {
        self.peek();
        let mut ahead = self.clone();
        let dice = (|| {
            let count = ahead.number("").ok()?;
            if !ahead.rest.starts_with(['d', 'D']) {
                return Some(Dice { bonus: count, ..Dice::default() });
            }
            ahead.advance(1);
            let sides = ahead.number("").ok()?;
            let has_bonus = ahead.rest.trim_start_matches(' ').starts_with('+') && ahead.eat('+')
                || ahead.rest.starts_with('-');
            Some(Dice { count, sides, bonus: if has_bonus { ahead.number("").ok()? } else { 0 } })
        })();
        let Some(dice) = dice else { return self.expected(&format!("{what}, dice such as 2d6+1")) };
        *self = ahead;
        Ok(dice)
    }

    /// A set of bits: numbers and letters, with `|` between them. `first` is the letter for bit 0, and the letters
    /// of the other case start at bit 26.
    pub fn bits(&mut self, first: char, what: &str) -> Read<u128> {
        self.peek();
        let start = self.clone();
        bits(self.word(what)?, first)
            .map_or_else(|| start.expected(&format!("{what}, a number or letters")), Ok)
    }
}

pub fn bits(word: &str, first: char) -> Option<u128> {
    let term = |term: &str| {
        let digits = term.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let bit = |letter: u8| {
            let shift = if letter.is_ascii_lowercase() == first.is_ascii_lowercase() { 0 } else { 26 };
            1 << (letter.to_ascii_lowercase() - b'a' + shift)
        };
        let letters = term.bytes().take(term.len() - digits.len()).fold(0, |all, letter| all | bit(letter));
        let number = match digits {
            "" => 0,
            // A set with its top bit on was saved as a negative number.
            _ if digits.starts_with('-') => u64::from(digits.parse::<i32>().ok()?.cast_unsigned()),
            _ => digits.parse().ok()?,
        };
        Some(letters | u128::from(number))
    };
    word.split('|').try_fold(0, |all, part| Some(all | term(part)?))
}
