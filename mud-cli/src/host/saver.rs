//! Writes the save on a thread of its own.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{Builder, JoinHandle};

use anyhow::{Context, Result};
use mud_core::save::{Account, Changes, SaveError, SaveFile};

use super::{Notice, Notify};

type Batch = (Changes, Vec<Account>);

pub struct Saver {
    work: Option<(Sender<Batch>, JoinHandle<()>)>,
    results: Receiver<Result<(), SaveError>>,
    busy: bool,
}

impl Saver {
    pub fn start(mut file: SaveFile, notify: Notify) -> std::io::Result<Self> {
        let ((work, batches), (done, results)) = (channel::<Batch>(), channel());
        let thread = Builder::new().name("save".into()).spawn(move || {
            for (changes, accounts) in batches {
                let _ = done.send(file.commit(changes, &accounts));
                notify(Notice::Saved);
            }
        })?;
        Ok(Self { work: Some((work, thread)), results, busy: false })
    }

    pub fn is_busy(&self) -> bool {
        self.busy
    }

    pub fn send(&mut self, changes: Changes, accounts: Vec<Account>) {
        self.busy = true;
        if let Some((work, _)) = &self.work {
            // If the thread has gone, `wait` says so.
            let _ = work.send((changes, accounts));
        }
    }

    pub fn wait(&mut self) -> Result<()> {
        if self.busy {
            self.results.recv().context("the saving thread has gone")??;
            self.busy = false;
        }
        Ok(())
    }
}

/// Waits for the file to be closed, which leaves it whole without its log.
impl Drop for Saver {
    fn drop(&mut self) {
        if let Some((work, thread)) = self.work.take() {
            drop(work);
            let _ = thread.join();
        }
    }
}
