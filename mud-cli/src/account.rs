//! `mud account`: makes an account, or changes its password or role, while the server is stopped.

use std::io::{BufRead, IsTerminal, Read, Write};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use mud_core::save::SaveFile;
use mud_core::text::fold;
use mud_host::Host;
use mud_server::Account;

use crate::log::inform;
use crate::world::{self, SERVE, default_save};
use crate::{AccountOptions, GameOptions};

/// Makes or changes an account in a hosted game's save, or lists the accounts.
pub fn account(options: &AccountOptions) -> Result<()> {
    let Some(name) = &options.name else { return list(options) };
    let game =
        GameOptions { world: options.world.clone(), save: options.save.clone(), ..GameOptions::default() };
    let files = world::read(game.world.as_deref(), SERVE)?;
    let (mut host, opened) = Host::open(files, &game.for_host(SERVE)?, Arc::new(|_| ()))?;
    let accounts = Account::from_rows(&opened.rows)?;
    let known = accounts.iter().find(|account| fold(&account.name) == fold(name));
    let mut account = known.cloned().map_or_else(|| Account::new(name, &accounts), Ok)?;
    if known.is_none() {
        inform(&format!("There is no account called {name}, so this makes one."));
    }
    if known.is_none() || options.password {
        account.set_password(read_password(name)?.trim_start_matches('\u{feff}').trim())?;
    }
    account.role = options.role.unwrap_or(account.role);
    host.save_row(account.to_row());
    host.save_now()?;
    inform(&format!("{} has the role {}.", account.name, account.role.word()));
    Ok(())
}

fn list(options: &AccountOptions) -> Result<()> {
    let path = options.save.clone().map_or_else(|| default_save(options.world.as_deref(), SERVE), Ok)?;
    let mut out = std::io::stdout().lock();
    for account in Account::from_rows(&SaveFile::read(&path)?.host_rows)? {
        writeln!(out, "{}\t{}", account.name, account.role.word())?;
    }
    Ok(())
}

/// From the terminal, twice and unseen, or else as one line of the input.
fn read_password(name: &str) -> Result<String> {
    if !std::io::stdin().is_terminal() {
        let start = std::io::stdin().lock().take(mud_core::input::MAX_LINE as u64);
        return Ok(start.lines().next().context("give the password as a line of the input")??);
    }
    let password = rpassword::prompt_password(format!("New password for {name}: "))?;
    ensure!(
        password == rpassword::prompt_password("Again: ")?,
        "those were not the same; nothing has changed"
    );
    Ok(password)
}
