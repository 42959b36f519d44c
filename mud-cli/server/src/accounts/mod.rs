//! Who may log in. What is typed here never reaches the engine, so no script, log or recording sees a password.

mod account;
mod anonymous;
mod dialogue;
mod echo;
mod login;
mod names;
mod passwords;
mod reserved;
mod screening;
mod verification;

use std::net::IpAddr;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use mud_core::save::HostRow;
use mud_core::text::fold;

pub use account::Account;
pub use dialogue::Dialogue;
pub use echo::MASK;
pub use passwords::JobResult;
pub use reserved::Reserved;
pub use screening::{Fingerprint, PasswordFilter, PasswordWords};

use super::Server;
use super::net::network_of;
use super::settings::Settings;
use super::throttle::Throttle;
use anonymous::Anonymous;
use names::Names;
use passwords::Passwords;

/// One wrong password is forgotten in this time.
const FORGETTING: Duration = Duration::from_secs(30);

pub struct Accounts {
    /// By folded name.
    all: HashMap<String, Account>,
    names: Names,
    passwords: Passwords,
    wrong_from: Throttle<IpAddr>,
    wrong_for: Throttle<String>,
    /// Where each account last logged in from. Others' guesses cannot lock its owner out there.
    homes: HashMap<String, IpAddr>,
    made_from: Throttle<IpAddr>,
    /// By name, for those who come back by a token.
    fingerprints: HashMap<String, Option<Fingerprint>>,
    pub anonymous: Anonymous,
}

impl Accounts {
    pub fn start(rows: &[HostRow], report: impl Fn(JobResult) + Send + 'static) -> crate::Result<Self> {
        let accounts = Account::from_rows(rows)?;
        Ok(Self {
            names: Names::of(&accounts),
            all: accounts.into_iter().map(|account| (fold(&account.name).into_owned(), account)).collect(),
            passwords: Passwords::start(report)?,
            wrong_from: Throttle::default(),
            wrong_for: Throttle::default(),
            homes: HashMap::default(),
            made_from: Throttle::default(),
            fingerprints: HashMap::default(),
            anonymous: Anonymous::default(),
        })
    }

    pub fn get(&self, name: &str) -> Option<&Account> {
        self.all.get(&*fold(name))
    }

    fn may_try(&self, name: &str, address: IpAddr, settings: &Settings, now: Instant) -> bool {
        let Some(allowed) = settings.wrong_passwords.get() else { return true };
        let (name, network) = (fold(name).into_owned(), network_of(address));
        self.wrong_from.allows(&network, FORGETTING, allowed, now)
            && (self.homes.get(&name) == Some(&network)
                || self.wrong_for.allows(&name, FORGETTING, allowed, now))
    }

    fn record_attempt(&mut self, name: &str, address: IpAddr, was_right: bool, now: Instant) {
        let (name, network) = (fold(name).into_owned(), network_of(address));
        if was_right {
            self.homes.insert(name, network);
            return;
        }
        self.wrong_from.charge(network, FORGETTING, now);
        if self.all.contains_key(&name) {
            self.wrong_for.charge(name, FORGETTING, now);
        }
    }

    /// Counts a new account against its address, if that may make one.
    fn count_new(&mut self, address: IpAddr, settings: &Settings, now: Instant) -> bool {
        let Some(hourly) = settings.accounts_per_hour.get().filter(|_| !address.is_loopback()) else {
            return true;
        };
        let (network, cost) = (network_of(address), Duration::from_secs(3600) / hourly);
        let allowed = self.made_from.allows(&network, cost, hourly, now);
        if allowed {
            self.made_from.charge(network, cost, now);
        }
        allowed
    }
}

impl Server {
    /// Keeps a new or changed account. Like a change to the game, it is saved before anyone hears of it.
    pub(super) fn keep_account(&mut self, account: Account) {
        self.host.save_row(account.to_row());
        self.accounts.all.insert(fold(&account.name).into_owned(), account);
    }
}
