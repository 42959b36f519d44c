//! Keeps one player from passing for another, by Unicode's table of letters that look alike (UTS 39).

use foldhash::HashMap;
use mud_core::Str;
use mud_core::text::fold;
use unicode_security::general_security_profile::IdentifierType;
use unicode_security::{GeneralSecurityProfile, skeleton};

use crate::Account;

/// Names by how they look. An entry may be for a guest who has gone.
#[derive(Default)]
pub struct Names(HashMap<Str, Str>);

/// Case is taken off both before and after, since "I" is like "l" and also the capital of "i".
pub fn looks(name: &str) -> [Str; 2] {
    let shape = |name: &str| -> Str { skeleton(&fold(name)).flat_map(char::to_lowercase).collect() };
    [shape(name), shape(&skeleton(name).collect::<String>())]
}

pub fn has_invisible_letters(name: &str) -> bool {
    name.chars().any(|c| c.identifier_type() == Some(IdentifierType::Default_Ignorable))
}

impl Names {
    pub fn of(accounts: &[Account]) -> Self {
        let mut names = Self::default();
        accounts.iter().for_each(|account| names.add(&account.name, |_| true));
        names
    }

    /// A name in use that this one could be taken for.
    pub fn lookalike(&self, name: &str, is_in_use: impl Fn(&str) -> bool) -> Option<&str> {
        looks(name).iter().filter_map(|look| self.0.get(look)).map(Str::as_str).find(|other| is_in_use(other))
    }

    pub fn add(&mut self, name: &str, is_in_use: impl Fn(&str) -> bool) {
        crate::throttle::sweep(&mut self.0, |name| is_in_use(name));
        self.0.extend(looks(name).map(|look| (look, name.into())));
    }
}
