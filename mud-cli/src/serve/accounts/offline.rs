//! `mud account`: makes an account, or changes its password or role, while the server is stopped.

use std::io::{BufRead, IsTerminal, Read, Write};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use mud_core::check_name;
use mud_core::save::{Account, SaveFile};
use mud_core::text::fold;

use super::names::{Names, has_invisible_letters};
use super::passwords::{self, MAX_PASSWORD, MIN_PASSWORD, Weakness};
use crate::host::{Host, Purpose, default_save, note};
use crate::{AccountOptions, GameOptions};

/// Makes or changes an account in a hosted game's save, or lists the accounts.
pub fn account(options: &AccountOptions) -> Result<()> {
    let Some(name) = &options.name else { return list(options) };
    let game =
        GameOptions { world: options.world.clone(), save: options.save.clone(), ..GameOptions::default() };
    let (mut host, opened) = Host::open(&game, Purpose::Serve, Arc::new(|_| ()))?;
    let known = opened.accounts.iter().find(|account| fold(&account.name) == fold(name));
    let mut account = match known {
        Some(account) if options.password => Account { hash: read_password(name)?, ..account.clone() },
        Some(account) => account.clone(),
        None => {
            check_name(name)?;
            ensure!(!has_invisible_letters(name), "a name cannot hold invisible letters");
            if let Some(other) = Names::of(&opened.accounts).lookalike(name, |_| true) {
                bail!("that name looks too much like {other}");
            }
            note(&format!("There is no account called {name}, so this makes one."));
            Account { name: name.clone(), hash: read_password(name)?, role: Default::default() }
        }
    };
    account.role = options.role.unwrap_or(account.role);
    host.save_account(account.clone());
    host.save_now()?;
    note(&format!("{} has the role {}.", account.name, account.role.word()));
    Ok(())
}

fn list(options: &AccountOptions) -> Result<()> {
    let path =
        options.save.clone().map_or_else(|| default_save(options.world.as_deref(), Purpose::Serve), Ok)?;
    let mut out = std::io::stdout().lock();
    for account in SaveFile::read(&path)?.accounts {
        writeln!(out, "{}\t{}", account.name, account.role.word())?;
    }
    Ok(())
}

/// From the terminal, twice and unseen, or else as one line of the input. Returns its hash.
fn read_password(name: &str) -> Result<String> {
    let password = if std::io::stdin().is_terminal() {
        let password = rpassword::prompt_password(format!("New password for {name}: "))?;
        ensure!(
            password == rpassword::prompt_password("Again: ")?,
            "those were not the same; nothing has changed"
        );
        password
    } else {
        let start = std::io::stdin().lock().take(2 * MAX_PASSWORD as u64);
        start.lines().next().context("give the password as a line of the input")??
    };
    let password = password.trim_start_matches('\u{feff}').trim();
    match passwords::weakness(name, password) {
        Some(Weakness::Short) => bail!("a password needs at least {MIN_PASSWORD} characters"),
        Some(Weakness::IsName) => bail!("a password cannot be the account's name"),
        None => passwords::hash(password),
    }
}
