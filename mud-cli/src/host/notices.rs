//! What other threads tell the game's.

use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use mud_script::Source;
use notify::event::ModifyKind;
use notify::{EventKind, RecursiveMode, Watcher};
#[cfg(unix)]
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

/// An editor saves in several steps, so a reload waits for this much quiet.
const SETTLE: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notice {
    /// The saver has finished, well or not.
    Saved,
    /// Someone has asked for the world to be read again.
    Reload,
    /// The world's files have changed.
    Edited,
    /// An edit has been loaded, well or not.
    Loaded,
    /// Bots have finished jobs.
    Judged,
    Stop,
}

pub type Notify = Arc<dyn Fn(Notice) + Send + Sync>;

/// Sends [`Notice::Edited`] when the world's files change, until the result is dropped.
pub fn watch(world: &Path, notify: Notify) -> Result<impl Sized + use<>> {
    let world = world.canonicalize()?;
    let only = world.is_file().then(|| world.clone());
    let ((changed, changes), root) = (mpsc::channel(), world.clone());
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let matters = |event: &notify::Event| {
            let moved = matches!(
                event.kind,
                EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            );
            let ours = |path: &std::path::PathBuf| match &only {
                Some(file) => path == file || Source::may_be_a_map(path),
                None if !path.starts_with(&root) => false,
                None => {
                    Source::reads(path)
                        || Source::may_be_a_map(path)
                        || moved && (path.is_dir() || path.extension().is_none())
                }
            };
            !event.kind.is_access() && (event.need_rescan() || event.paths.iter().any(ours))
        };
        if let Some(event) = event.ok().filter(matters) {
            let _ = changed.send(only.is_none() && event.paths.contains(&root));
        }
    })?;
    let cannot = || format!("cannot watch {}", world.display());
    // An editor replaces a file instead of writing to it, and a deployment a folder, which only the folder above sees.
    let above = world.parent().map_or(Ok(()), |above| watcher.watch(above, RecursiveMode::NonRecursive));
    if world.is_file() { above } else { watcher.watch(&world, RecursiveMode::Recursive) }
        .with_context(cannot)?;
    let watcher = Arc::new(Mutex::new(watcher));
    let shared = Arc::downgrade(&watcher);
    std::thread::Builder::new().name("watch".into()).spawn(move || {
        while let Ok(mut is_replaced) = changes.recv() {
            while let Ok(too) = changes.recv_timeout(SETTLE) {
                is_replaced |= too;
            }
            if let Some(watcher) = shared.upgrade().filter(|_| is_replaced)
                && let Ok(mut watcher) = watcher.lock()
            {
                // Either fails while there is no folder, and then the reload says so.
                let _ = (watcher.unwatch(&world), watcher.watch(&world, RecursiveMode::Recursive));
            }
            notify(Notice::Edited);
        }
    })?;
    Ok(watcher)
}

/// Keeps the signals that must not end a game while it starts. SIGINT and SIGTERM still do, at once.
pub struct HeldSignals(#[cfg(unix)] signal_hook::iterator::Signals);

/// Turns signals into notices until it is dropped. Elsewhere than Unix, being killed loses nothing either.
pub struct Signals(#[cfg(unix)] signal_hook::iterator::Handle);

impl Signals {
    pub fn hold() -> Result<HeldSignals> {
        // Caught, a file size limit is a failed write like any other.
        Ok(HeldSignals(
            #[cfg(unix)]
            signal_hook::iterator::Signals::new([SIGHUP, SIGXFSZ])?,
        ))
    }

    /// SIGINT and SIGTERM stop, and SIGHUP sends `hang_up`, even one that came while it was held.
    #[cfg(unix)]
    pub fn catch(HeldSignals(mut signals): HeldSignals, hang_up: Notice, notify: Notify) -> Result<Self> {
        [SIGINT, SIGTERM].into_iter().try_for_each(|signal| signals.add_signal(signal))?;
        let handle = signals.handle();
        std::thread::Builder::new().name("signals".into()).spawn(move || {
            for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
                notify(if signal == SIGHUP { hang_up } else { Notice::Stop });
            }
        })?;
        Ok(Self(handle))
    }

    #[cfg(not(unix))]
    pub fn catch(_: HeldSignals, _: Notice, _: Notify) -> Result<Self> {
        Ok(Self())
    }
}

#[cfg(unix)]
impl Drop for Signals {
    fn drop(&mut self) {
        self.0.close();
    }
}
