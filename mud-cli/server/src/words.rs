//! The words that the server itself says and understands, from the world's catalogue.

use std::cell::OnceCell;

use mud_core::World;
use mud_core::text::fold;
use mud_host::message_text;

use crate::accounts::{PasswordWords, Reserved};
use crate::commands::PASSWORD;

/// The choices in an entry such as `"login|connect"`.
pub fn choices(world: &World, key: &str) -> Vec<String> {
    fold(&message_text(world, key, "")).split('|').map(String::from).collect()
}

/// Whether the text is one of those.
pub fn is_choice(world: &World, key: &str, text: &str) -> bool {
    choices(world, key).contains(&fold(text).into_owned())
}

#[inline]
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// A word that the server acts on before the engine can see the line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Login,
    Create,
    Quit,
    Help,
    Encoding,
    Password,
}

#[derive(Default)]
pub struct Keywords {
    all: Vec<(String, Keyword)>,
    pub passwords: PasswordWords,
    /// Made when a name is first asked for, since a large world has many NPCs.
    pub reserved: OnceCell<Reserved>,
}

impl Keywords {
    pub fn of(world: &World) -> Self {
        let commands = || world.rules().commands();
        let mut all = Vec::new();
        for (key, keyword) in [("login.login_words", Keyword::Login), ("login.create_words", Keyword::Create)]
        {
            all.extend(choices(world, key).into_iter().map(|word| (word, keyword)));
        }
        for (name, keyword) in [
            ("quit", Keyword::Quit),
            ("help", Keyword::Help),
            ("encoding", Keyword::Encoding),
            (PASSWORD, Keyword::Password),
        ] {
            let words =
                commands().filter(|command| command.name() == name).flat_map(|command| command.words());
            all.extend(words.map(|word| (word.to_owned(), keyword)));
        }
        // A world may have a use of its own for the word, such as a riddle at a gate.
        let is_shared = |word: &str| {
            commands().any(|command| command.name() != PASSWORD && command.words().any(|other| other == word))
        };
        all.retain(|(word, keyword)| *keyword != Keyword::Password || !is_shared(word));
        Self { all, passwords: PasswordWords::of(world), reserved: OnceCell::new() }
    }

    #[inline]
    pub fn find(&self, word: &str) -> Option<Keyword> {
        let word = fold(word);
        // Chinese needs no space between the command and a password that is wrongly typed after it.
        let runs_on = |known: &String| !known.is_ascii() && word.starts_with(known);
        self.all
            .iter()
            .find(|(known, keyword)| *known == word || *keyword == Keyword::Password && runs_on(known))
            .map(|&(_, keyword)| keyword)
    }
}
