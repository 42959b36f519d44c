//! Writes the save, on a thread of its own unless the game has nothing else to do.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::Builder;

use anyhow::{Context, Result};
use mud_core::save::{Account, Changes, SaveError, SaveFile};

use super::{Notice, Notify};

pub type Batch = (Changes, Vec<Account>);

pub struct Saver {
    /// `None` while the thread has it.
    file: Option<Box<SaveFile>>,
    work: Sender<(Box<SaveFile>, Batch)>,
    results: Receiver<(Box<SaveFile>, Result<(), SaveError>)>,
}

impl Saver {
    pub fn start(file: SaveFile, notify: Notify) -> std::io::Result<Self> {
        let ((work, batches), (done, results)) = (channel::<(Box<SaveFile>, Batch)>(), channel());
        Builder::new().name("save".into()).spawn(move || {
            for (mut file, (changes, accounts)) in batches {
                let result = file.commit(changes, &accounts);
                let _ = done.send((file, result));
                notify(Notice::Saved);
            }
        })?;
        Ok(Self { file: Some(file.into()), work, results })
    }

    pub fn is_busy(&self) -> bool {
        self.file.is_none()
    }

    /// Has the thread commit a batch. It must not be busy.
    pub fn send(&mut self, batch: Batch) {
        let file = self.file.take().expect("one commit is made at a time");
        // If the thread has gone, `wait` says so.
        let _ = self.work.send((file, batch));
    }

    /// Commits a batch on this thread, which saves waking another and being woken by it.
    pub fn commit(&mut self, (changes, accounts): Batch) -> Result<()> {
        Ok(self.wait()?.commit(changes, &accounts)?)
    }

    pub fn wait(&mut self) -> Result<&mut SaveFile> {
        let (file, result) = match self.file.take() {
            Some(file) => (file, Ok(())),
            None => self.results.recv().context("the saving thread has gone")?,
        };
        let file = self.file.insert(file);
        Ok(result.map(|()| file)?)
    }
}

/// Gets the file back to close it, which leaves it whole without its log.
impl Drop for Saver {
    fn drop(&mut self) {
        let _ = self.wait();
    }
}
