//! Writes the save, on a thread of its own unless the game has nothing else to do. A second thread watches over it.

mod backups;
mod store;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Context;
use mud_core::Engine;
use mud_core::save::{Changes, HostRow, SaveError, SaveFile};

pub use store::Store;

use crate::{Error, Notice, Notify, Result};
use backups::{Backups, Reason};

const LOST: &str = "the game has stopped, because its save was lost and could not be written again";
/// How often the monitor looks at the save's files.
const CHECK_EVERY: Duration = Duration::from_millis(100);
const BACKUP_EVERY: Duration = Duration::from_mins(15);
const BACKUP_RETRY: Duration = Duration::from_mins(1);

pub type Batch = (Changes, Vec<HostRow>);

pub struct Saver {
    pub store: Arc<Store>,
    is_busy: bool,
    work: Sender<Batch>,
    results: Receiver<Result<(), SaveError>>,
    /// It ends when the sender is dropped.
    monitor: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Saver {
    pub fn start(store: Store, notify: Notify) -> anyhow::Result<Self> {
        let (store, (work, batches), (done, results)) = (Arc::new(store), channel(), channel());
        let (stop, stopped) = channel();
        let (shared, wake) = (Arc::clone(&store), Arc::clone(&notify));
        let monitor =
            Builder::new().name("monitor".into()).spawn(move || monitor(&shared, &stopped, &wake))?;
        let shared = Arc::downgrade(&store);
        Builder::new().name("save".into()).spawn(move || {
            for result in batches.iter().map_while(|batch| Some(shared.upgrade()?.commit(batch))) {
                let _ = done.send(result);
                notify(Notice::Saved);
            }
        })?;
        Ok(Self { store, is_busy: false, work, results, monitor: Some((stop, monitor)) })
    }

    #[inline]
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// Has the thread commit a batch. It must not be busy.
    pub fn send(&mut self, batch: Batch) {
        assert!(!std::mem::replace(&mut self.is_busy, true), "one commit is made at a time");
        // If the thread has gone, `wait` says so.
        let _ = self.work.send(batch);
    }

    /// Commits a batch on this thread, which saves waking another and being woken by it. It must not be busy.
    pub fn commit(&mut self, batch: Batch, engine: &mut Engine) -> Result<()> {
        self.store.commit(batch).map_err(Error::NotSaved)?;
        self.answer_alarm(engine)
    }

    /// Waits until the last batch is on the disk.
    pub fn wait(&mut self, engine: &mut Engine) -> Result<()> {
        if !std::mem::take(&mut self.is_busy) {
            return Ok(());
        }
        self.results.recv().context("the saving thread has gone")?.map_err(Error::NotSaved)?;
        self.answer_alarm(engine)
    }

    fn answer_alarm(&mut self, engine: &mut Engine) -> Result<()> {
        if self.store.is_alarmed() && self.store.rewrite(&engine.snapshot()).context(LOST)? {
            // They were in the snapshot.
            engine.take_changes();
        }
        Ok(())
    }

    /// Checks the save and backs it up for the last time. Everything must have been committed.
    pub fn close(mut self, engine: &mut Engine) -> Result<()> {
        self.stop_monitor();
        self.store.inspect();
        self.answer_alarm(engine)?;
        let mut backup = self.store.back_up(Reason::Routine);
        if self.store.is_alarmed() {
            self.answer_alarm(engine)?;
            backup = self.store.back_up(Reason::Routine);
        }
        backup.map_or_else(|error| self.store.warn_of_backup(&error), drop);
        Ok(())
    }

    fn stop_monitor(&mut self) {
        if let Some((stop, monitor)) = self.monitor.take() {
            drop(stop);
            let _ = monitor.join();
        }
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        self.stop_monitor();
        if self.is_busy {
            let _ = self.results.recv();
        }
        self.store.close();
    }
}

/// Looks after the save while the game is idle too. The first backup follows the first commit.
fn monitor(store: &Store, stopped: &Receiver<()>, notify: &Notify) {
    let mut due = Instant::now();
    while stopped.recv_timeout(CHECK_EVERY) == Err(RecvTimeoutError::Timeout) {
        store.inspect();
        if due <= Instant::now() && !store.is_backed_up() && !store.is_alarmed() {
            let backup = store.back_up(Reason::Routine).inspect_err(|error| store.warn_of_backup(error));
            due = Instant::now() + if backup.is_ok() { BACKUP_EVERY } else { BACKUP_RETRY };
        }
        if store.is_alarmed() {
            notify(Notice::Saved);
        }
    }
}

/// Like [`SaveFile::restore`], but also refuses while a game that has lost the save is running, and would put it back.
pub fn restore(backup: &Path, save: &Path) -> Result<Option<PathBuf>> {
    let _no_game = match Backups::open(save, None) {
        Err(error) if error.is::<SaveError>() => return Err(error.into()),
        other => other,
    };
    Ok(SaveFile::restore(backup, save)?)
}
