//! Finds the passwords in lines that are typed in the game, before a script, the recording or the save can.

use std::hash::{BuildHasher, RandomState};

use mud_core::internal::{Typed, find_command};
use mud_core::text::{fold, nearest};
use mud_core::{Entity, World};

use super::passwords::MIN_PASSWORD;
use crate::commands::{PASSWORD, RESET_PASSWORD};
use crate::words::{Keyword, Keywords, choices, first_word};

/// What is kept, in memory only, to know a player's password again when they type it in the wrong place.
#[derive(Clone)]
pub struct Fingerprint {
    key: RandomState,
    length: usize,
    hash: u64,
}

impl Fingerprint {
    /// None for one so short that it is likelier to be typed as an ordinary word.
    pub fn of(password: &str) -> Option<Self> {
        let key = RandomState::new();
        (password.len() >= 6).then(|| Self { length: password.len(), hash: key.hash_one(password), key })
    }

    #[inline]
    pub fn is(&self, text: &str) -> bool {
        text.len() == self.length && self.key.hash_one(text) == self.hash
    }

    fn starts(&self, text: &str) -> bool {
        text.split_at_checked(self.length)
            .is_some_and(|(start, rest)| !rest.starts_with(char::is_alphanumeric) && self.is(start))
    }

    /// A short one that has a meaning where it is typed is likelier to be meant so.
    fn is_unmistakably(&self, text: &str) -> bool {
        text.len() >= MIN_PASSWORD && self.is(text)
    }

    fn ends(&self, text: &str) -> bool {
        text.len()
            .checked_sub(self.length)
            .and_then(|start| text.get(start..))
            .is_some_and(|end| self.is(end))
    }
}

/// The ways in which people try to change a password.
#[derive(Default)]
pub struct PasswordWords {
    /// Those of the real command.
    pub own: Vec<String>,
    pub others: Vec<String>,
    pub leading: Vec<String>,
    ands: Vec<String>,
}

impl PasswordWords {
    pub fn of(world: &World) -> Self {
        let commands = world.rules().commands().filter(|command| command.name() == PASSWORD);
        let list = |key| choices(world, key).into_iter().filter(|word| !word.is_empty()).collect();
        Self {
            own: commands.flat_map(|command| command.words()).map(String::from).collect(),
            others: list("change_password.other_words"),
            leading: list("change_password.leading_words"),
            ands: list("words.and"),
        }
    }

    /// Whether the text is the real command and nothing more.
    pub fn is_own(&self, text: &str) -> bool {
        self.own.iter().any(|word| *word == fold(text.trim()))
    }

    /// Whether folded text has one of the words, and then more.
    fn start(&self, text: &str) -> bool {
        // Chinese needs no space after a word.
        let is_before_more = |word: &String| {
            text.strip_prefix(word).is_some_and(|more| {
                !more.is_empty() && (!word.is_ascii() || !more.starts_with(char::is_alphanumeric))
            })
        };
        self.own.iter().chain(&self.others).any(is_before_more)
    }

    /// Whether a command goes on as in "look and password X", which the parser does not take for a chain.
    fn follow_and(&self, command: &str) -> bool {
        let rest = command.trim().trim_start_matches(char::is_alphanumeric).trim_start();
        self.ands.iter().filter_map(|and| rest.strip_prefix(and)).any(|more| self.start(&fold(more.trim())))
    }

    /// Like [`Self::start`], but shortened, misspelt or after words such as "change my".
    fn nearly_start(&self, text: &str) -> bool {
        let starts = std::iter::successors(Some(text), |text| {
            let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
            self.leading.iter().find_map(|word| text.strip_prefix(word))
        });
        starts.take(4).map(|text| text.trim_start_matches(|c: char| !c.is_alphanumeric())).any(|text| {
            let word = text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
            let long_words =
                self.own.iter().chain(&self.others).filter(|known| known.is_ascii() && known.len() >= 6);
            let is_short_form = word.len() >= 3 && self.own.iter().any(|known| known.starts_with(word));
            self.start(text)
                || self.own.iter().any(|known| word.contains(known) && text.len() > known.len())
                || word.len() < text.len()
                    && (is_short_form && word.is_ascii()
                        || nearest(word, long_words.map(String::as_str)).is_some())
        })
    }
}

/// Looks for passwords in what one player types.
pub struct PasswordFilter<'a> {
    pub world: &'a World,
    pub keywords: &'a Keywords,
    pub player: Entity,
    pub name: &'a str,
    pub password: Option<&'a Fingerprint>,
}

impl PasswordFilter<'_> {
    /// Where the first command that may hold a password starts.
    #[inline]
    pub fn find_password(&self, line: &str) -> Option<usize> {
        let (whole, mut is_first, mut is_first_unknown, mut is_asked) = (line.trim(), true, true, false);
        find_command(self.world, self.player, line, |command, typed| {
            // Few comparisons a line, so that an unattended session is no fast way to guess it.
            let is_theirs = |password: &Fingerprint| match typed {
                Typed::Unknown | Typed::Answer => {
                    std::mem::take(&mut is_first_unknown)
                        && (password.starts(command.trim())
                            || password.ends(command.trim())
                            || password.ends(whole))
                }
                _ => std::mem::take(&mut is_first) && password.is_unmistakably(whole),
            };
            self.password.is_some_and(is_theirs)
                || std::mem::replace(&mut is_asked, typed == Typed::Action(PASSWORD))
                || self.holds_password(command, typed)
                || typed == Typed::Action("alias") && self.alias_holds_password(command)
        })
    }

    /// A draft may hold any text, so only what is plainly a secret is kept from it. Someone who has just come back may
    /// not know that they are in one, and so the first line may be a try at changing their password.
    pub fn is_secret_in_draft(&self, line: &str, is_first: bool) -> bool {
        let (word, rest) = first_word(line);
        self.password.is_some_and(|password| password.is_unmistakably(line.trim()))
            || match self.keywords.find(word) {
                Some(Keyword::Login | Keyword::Create) => {
                    // A guest has no password to give away.
                    (is_first || self.password.is_some()) && fold(first_word(rest).0) == fold(self.name)
                }
                _ if !is_first || rest.starts_with('=') => false,
                Some(Keyword::Password) => true,
                _ => self.keywords.passwords.others.iter().any(|other| *other == fold(word)),
            }
    }

    /// Whether the game would make something of the line, and it is not their password.
    pub fn is_command(&self, line: &str) -> bool {
        let mut first = None;
        find_command(self.world, self.player, line, |_, typed| {
            first = Some(matches!(typed, Typed::Action(_) | Typed::Choice));
            true
        });
        first == Some(true) && !self.password.is_some_and(|password| password.is(line.trim()))
    }

    /// Whether a command that starts with a word of the login prompt is meant for that, and not for the world.
    pub fn is_login(&self, command: &str) -> bool {
        let (word, rest) = first_word(command);
        let (name, password) = first_word(rest);
        let is_the_worlds = |word: &str| {
            self.world.rules().commands().any(|command| command.words().any(|known| known == word))
        };
        matches!(self.keywords.find(word), Some(Keyword::Login | Keyword::Create))
            && (fold(name) == fold(self.name) || !password.is_empty() && !is_the_worlds(&fold(word)))
    }

    #[inline]
    fn holds_password(&self, command: &str, typed: Typed<'_>) -> bool {
        let words = &self.keywords.passwords;
        match typed {
            Typed::Action(PASSWORD) => !words.is_own(command),
            Typed::Action(RESET_PASSWORD) => command.split_whitespace().count() > 2,
            Typed::Action("build_set" | "option") if words.start(&fold(first_word(command).1)) => true,
            Typed::Action(_) if words.follow_and(command) => true,
            // Speech takes the rest of its line, which those who chain commands forget.
            Typed::Action(_) => command.split([';', '；']).skip(1).map(str::trim).any(|part| {
                part.split_whitespace().count() <= 3 && (words.start(&fold(part)) || self.is_login(part))
            }),
            Typed::Choice => false,
            Typed::Answer => words.start(&fold(command)) || self.is_login(command),
            Typed::Unknown => {
                words.nearly_start(&fold(command))
                    || words.start(&fold(first_word(command).1))
                    || words.follow_and(command)
                    || self.is_login(command)
            }
        }
    }

    fn alias_holds_password(&self, command: &str) -> bool {
        // The verb may run on into the alias's name, in Chinese.
        let after_one = first_word(command).1;
        [after_one, first_word(after_one).1].into_iter().any(|text| {
            let text = text.trim_start_matches(['=', ' ']);
            let is_secret = |command: &str, typed: Typed<'_>| self.holds_password(command, typed);
            self.password.is_some_and(|password| password.ends(text))
                || (text != after_one || !command.is_ascii())
                    && find_command(self.world, self.player, text, is_secret).is_some()
        })
    }
}
