//! Hashes and checks passwords on a thread of its own, one at a time: each takes 19 MiB and a while.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Weak};

use anyhow::{Result, anyhow, ensure};
use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use mud_core::text::fold;
use unicode_normalization::UnicodeNormalization;

use crate::net::ClientId;

/// In bytes. One that is made by a framed message or by `mud account` must still fit in a line.
pub const MAX_PASSWORD: usize = 1024;
/// In characters, for a new one.
pub const MIN_PASSWORD: usize = 8;

/// Why a password cannot be chosen.
pub enum Weakness {
    Short,
    IsName,
}

pub fn weakness(name: &str, password: &str) -> Option<Weakness> {
    if fold(password) == fold(name) {
        Some(Weakness::IsName)
    } else {
        (password.nfc().count() < MIN_PASSWORD).then_some(Weakness::Short)
    }
}

pub enum Purpose {
    Login,
    Create,
    Change,
    /// By an administrator, who is then shown the new password.
    Reset,
}

pub struct Job {
    pub client: ClientId,
    pub name: String,
    pub purpose: Purpose,
    /// A password, and the hash that it must match.
    pub verify: Option<(String, String)>,
    /// A password to hash, if that one matches.
    pub new: Option<String>,
}

pub struct JobResult {
    pub job: Job,
    pub is_right: bool,
    pub hash: Option<Result<String>>,
}

pub struct Passwords(Sender<(Job, Weak<()>)>);

impl Passwords {
    pub fn start(report: impl Fn(JobResult) + Send + 'static) -> std::io::Result<Self> {
        let (jobs, waiting) = channel::<(Job, Weak<()>)>();
        std::thread::Builder::new().name("passwords".into()).spawn(move || {
            // On Linux this lowers the one thread, so that a rush of logins yields to those who are playing.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(10);
            for (job, _) in waiting.into_iter().filter(|(_, ticket)| ticket.strong_count() > 0) {
                let is_right = job.verify.as_ref().is_none_or(|(password, hash)| matches(password, hash));
                let hash = job.new.as_deref().filter(|_| is_right).map(hash);
                report(JobResult { job, is_right, hash });
            }
        })?;
        Ok(Self(jobs))
    }

    /// The job is skipped if the result has been dropped by then, so those who hang up cannot lengthen the queue.
    pub fn submit(&self, job: Job) -> Arc<()> {
        let ticket = Arc::new(());
        let _ = self.0.send((job, Arc::downgrade(&ticket)));
        ticket
    }
}

/// A hash may be of the password as its owner's keyboard once sent it, so each Unicode form is tried.
fn matches(password: &str, hash: &str) -> bool {
    let forms: [String; 4] =
        [password.nfkc().collect(), password.into(), password.nfc().collect(), password.nfd().collect()];
    let mut distinct = forms.iter().enumerate().filter(|&(index, form)| !forms[..index].contains(form));
    distinct.any(|(_, form)| Argon2::default().verify_password(form.as_bytes(), hash).is_ok())
}

pub fn hash(password: &str) -> Result<String> {
    ensure!(password.len() <= MAX_PASSWORD, "a password may hold {MAX_PASSWORD} bytes");
    let hashed = Argon2::default().hash_password(password.nfkc().collect::<String>().as_bytes());
    Ok(hashed.map_err(|error| anyhow!("cannot hash a password: {error}"))?.to_string())
}

/// A password of 80 random bits, in letters that are not mistaken for each other.
pub fn invent() -> Result<String> {
    const LETTERS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot make a password: {error}"))?;
    Ok(bytes.iter().map(|byte| char::from(LETTERS[usize::from(byte % 32)])).collect())
}
