//! Hashes and checks passwords on a thread of its own, one at a time: each takes 19 MiB and a while.

use std::sync::mpsc::{Sender, channel};

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

use super::clients::ClientId;

pub enum Task {
    Create,
    /// Against this hash, if the account exists.
    Check(Option<String>),
}

pub enum Outcome {
    Hashed(String),
    Right,
    Wrong,
}

pub struct Verdict {
    pub client: ClientId,
    pub name: String,
    pub outcome: Outcome,
}

pub struct Passwords(Sender<(ClientId, String, String, Task)>);

impl Passwords {
    pub fn start(report: impl Fn(Verdict) + Send + 'static) -> std::io::Result<Self> {
        let (tasks, waiting) = channel::<(ClientId, String, String, Task)>();
        std::thread::Builder::new().name("passwords".into()).spawn(move || {
            for (client, name, password, task) in waiting {
                report(Verdict {
                    client,
                    name,
                    outcome: work(password.as_bytes(), task).unwrap_or(Outcome::Wrong),
                });
            }
        })?;
        Ok(Self(tasks))
    }

    pub fn submit(&self, client: ClientId, name: &str, password: &str, task: Task) {
        let _ = self.0.send((client, name.into(), password.into(), task));
    }
}

fn work(password: &[u8], task: Task) -> Option<Outcome> {
    let argon2 = Argon2::default();
    match task {
        Task::Create => Some(Outcome::Hashed(argon2.hash_password(password).ok()?.to_string())),
        Task::Check(hash) => {
            argon2.verify_password(password, &PasswordHash::new(&hash?).ok()?).ok().map(|()| Outcome::Right)
        }
    }
}
