//! An account, and its row in the save.

use anyhow::{Context, anyhow};
use mud_core::Role;
use mud_core::save::HostRow;

use super::names::{Names, has_invisible_letters};
use super::passwords::{self, MIN_PASSWORD, Weakness};
use crate::Result;

/// What a player logs in with. The server keeps each as a [`HostRow`] of the save.
#[derive(Clone, derive_more::Debug)]
pub struct Account {
    /// The player's name.
    pub name: String,
    /// What the player is given when they log in.
    pub role: Role,
    #[debug(skip)]
    pub(crate) hash: String,
}

impl Account {
    /// A player's account with no password yet, unless the name is not allowed or looks like one of the others'.
    pub fn new(name: &str, others: &[Self]) -> Result<Self> {
        mud_core::input::check_name(name).map_err(anyhow::Error::from)?;
        match Names::of(others).lookalike(name, |_| true) {
            _ if has_invisible_letters(name) => Err(anyhow!("a name cannot hold invisible letters"))?,
            Some(other) => Err(anyhow!("that name looks too much like {other}"))?,
            None => Ok(Self { name: name.into(), role: Role::Player, hash: String::new() }),
        }
    }

    /// Hashes a new password, unless it is too weak.
    pub fn set_password(&mut self, password: &str) -> Result<()> {
        self.hash = match passwords::weakness(&self.name, password) {
            Some(Weakness::Short) => Err(anyhow!("a password needs at least {MIN_PASSWORD} characters")),
            Some(Weakness::IsName) => Err(anyhow!("a password cannot be the account's name")),
            None => passwords::hash(password),
        }?;
        Ok(())
    }

    /// The accounts in a save's rows.
    pub fn from_rows(rows: &[HostRow]) -> Result<Vec<Self>> {
        let read = |HostRow { key, data }: &HostRow| {
            let (hash, role) =
                postcard::from_bytes(data).with_context(|| format!("the account {key} is damaged"))?;
            Ok(Self { name: key.clone(), role, hash })
        };
        rows.iter().map(read).collect()
    }

    /// Its row, for [`Host::save_row`](mud_host::Host::save_row).
    pub fn to_row(&self) -> HostRow {
        let data = postcard::to_stdvec(&(&self.hash, self.role)).expect("text and a role can be encoded");
        HostRow { key: self.name.clone(), data }
    }
}
