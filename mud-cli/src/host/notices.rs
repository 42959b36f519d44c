//! What other threads tell the game's.

use std::path::Path;
use std::sync::{Arc, mpsc};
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
    // Editors replace a file instead of writing to it, so it is its folder that must be watched.
    let (folder, mode, only) = match world.parent().filter(|_| world.is_file()) {
        Some(folder) => (folder, RecursiveMode::NonRecursive, Some(world.clone())),
        None => (&*world, RecursiveMode::Recursive, None),
    };
    let (changed, changes) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let matters = |event: notify::Event| {
            let moved = matches!(
                event.kind,
                EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            );
            let ours = |path: &std::path::PathBuf| match &only {
                _ if Source::may_be_a_map(path) => true,
                Some(file) => path == file,
                None => Source::reads(path) || moved && (path.is_dir() || path.extension().is_none()),
            };
            !event.kind.is_access() && (event.need_rescan() || event.paths.iter().any(ours))
        };
        if event.is_ok_and(matters) {
            let _ = changed.send(());
        }
    })?;
    watcher.watch(folder, mode).with_context(|| format!("cannot watch {}", folder.display()))?;
    std::thread::Builder::new().name("watch".into()).spawn(move || {
        while changes.recv().is_ok() {
            while changes.recv_timeout(SETTLE).is_ok() {}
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
