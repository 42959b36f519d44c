//! Hands passwords to the thread that works on them, and acts on what comes back.

use mud_core::Role;
use mud_host::Step;

use super::Fingerprint;
use super::passwords::{self, Job, JobResult, MIN_PASSWORD, Purpose, Weakness};
use crate::net::{ClientId, State};
use crate::{Account, Result, Server};

/// Wrong passwords on one connection.
const TRIES: u8 = 3;

impl Server {
    pub(crate) fn reset_password(&mut self, admin: ClientId, name: &str) -> Result<()> {
        let new = Some(passwords::invent()?);
        self.submit(Job { client: admin, name: name.into(), purpose: Purpose::Reset, verify: None, new });
        Ok(())
    }

    /// Whether this password may be chosen. If not, says why.
    pub(super) fn is_strong(&mut self, id: ClientId, name: &str, password: &str) -> bool {
        match passwords::weakness(name, password) {
            Some(Weakness::Short) => self.refuse(id, "login.too_short", &MIN_PASSWORD.to_string()),
            Some(Weakness::IsName) => self.refuse(id, "login.is_name", ""),
            None => return true,
        }
        false
    }

    /// Logs in if the password is right, or with `new` changes it.
    pub(crate) fn verify_password(&mut self, id: ClientId, name: &str, password: &str, new: Option<String>) {
        let Some(address) = self.clients.get(id).map(|client| client.address) else { return };
        match self.accounts.get(name).cloned() {
            _ if !self.accounts.may_try(name, address, &self.settings, self.now) => {
                self.refuse(id, "login.throttled", "")
            }
            Some(Account { name, hash, .. }) => {
                let purpose = if new.is_some() { Purpose::Change } else { Purpose::Login };
                self.submit(Job { client: id, name, purpose, verify: Some((password.into(), hash)), new });
            }
            None => self.fail(id, name),
        }
    }

    pub(super) fn submit(&mut self, job: Job) {
        let id = job.client;
        if let Some(client) = self.clients.get(id) {
            client.session.ticket = Some(self.accounts.passwords.submit(job));
            // After a restart the queue can be long, which is no fault of theirs.
            client.session.was_timed = client.has_deadline();
            if client.state() == State::LoggingIn {
                self.clients.set_deadline(id, None);
            }
        }
    }

    pub(crate) fn handle_password_result(&mut self, result: JobResult) -> Result<()> {
        let JobResult { job: Job { client: id, name, purpose, verify, new }, is_right, hash } = result;
        let Some(client) = self.clients.get(id) else { return Ok(()) };
        client.session.ticket = None;
        let (address, account) = (client.address, self.accounts.get(&name).cloned());
        if client.session.was_timed && client.state() == State::LoggingIn {
            self.clients
                .set_deadline(id, self.settings.login_seconds.seconds().map(|limit| self.now + limit));
        }
        // The password may have been changed while this one waited.
        let is_current = verify
            .as_ref()
            .is_none_or(|(_, hash)| account.as_ref().is_some_and(|account| account.hash == *hash));
        let fingerprint = new.as_ref().or(verify.as_ref().map(|(password, _)| password));
        let fingerprint = fingerprint.and_then(|password| Fingerprint::of(password));
        match (purpose, hash, account) {
            // Guesses on many connections at once are all let into the queue before any is counted.
            _ if verify.is_some() && !self.accounts.may_try(&name, address, &self.settings, self.now) => {
                self.refuse(id, "login.throttled", "")
            }
            _ if !is_right || !is_current => self.fail(id, &name),
            (_, Some(Err(error)), _) => self.refuse(id, "login.failed", &error.to_string()),
            (Purpose::Login, ..) => {
                self.accounts.record_attempt(&name, address, true, self.now);
                self.accounts.fingerprints.insert(name.clone(), fingerprint);
                if !self.is_banned(id, &name) {
                    self.enter(id, &name, Step::Connect(name.as_str().into()))?;
                }
            }
            // Someone may have been quicker to the name.
            (Purpose::Create, Some(Ok(hash)), _) if self.is_free(id, &name) => {
                tracing::info!(client = id.serial, %address, %name, "Made an account");
                self.keep_account(Account { name: name.clone(), hash, role: Role::Player });
                self.claim(&name);
                self.accounts.fingerprints.insert(name.clone(), fingerprint);
                self.accounts.record_attempt(&name, address, true, self.now);
                self.enter(id, &name, Step::Connect(name.as_str().into()))?;
            }
            (Purpose::Change, Some(Ok(hash)), Some(account)) => {
                tracing::info!(%name, "Changed their password");
                self.keep_account(Account { hash, ..account });
                if let Some(client) = self.clients.get(id) {
                    (client.session.dialogue, client.session.password) = (None, fingerprint.clone());
                }
                self.accounts.fingerprints.insert(name, fingerprint);
                self.say(id, "change_password.done", "");
            }
            (Purpose::Reset, Some(Ok(hash)), Some(account)) => {
                self.keep_account(Account { hash, ..account });
                // Whoever had the old password may be using it.
                if let Some(player) = self.host.engine().player_named(&name) {
                    self.presence.revoke_token(player);
                    let other = self.clients.of(player).filter(|&other| other != id);
                    other.into_iter().for_each(|other| self.dismiss(other, "reset_password.notice", ""));
                }
                self.say(id, "reset_password.done", &new.unwrap_or_default());
            }
            _ => {}
        }
        self.follow_input(id);
        self.clients.queue(id);
        Ok(())
    }

    fn fail(&mut self, id: ClientId, name: &str) {
        let Some(client) = self.clients.get(id) else { return };
        client.session.wrong_passwords += 1;
        let (address, is_last) = (client.address, client.session.wrong_passwords >= TRIES);
        self.accounts.record_attempt(name, address, false, self.now);
        // What was typed as a name may have been a password.
        let name = self.accounts.get(name).map(|account| &*account.name);
        tracing::warn!(client = id.serial, %address, name, "Wrong password");
        #[cfg(feature = "metrics")]
        self.metrics.iter_mut().for_each(|metrics| metrics.wrong_passwords += 1);
        self.refuse(id, "login.wrong", "");
        if is_last {
            self.dismiss(id, "login.too_many", "");
        }
    }
}
