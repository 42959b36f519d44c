//! What other threads tell the game's.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use mud_script::internal::{is_world_file, may_be_a_map};
use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
#[cfg(unix)]
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

/// An editor saves in several steps, so a reload waits for this much quiet.
const SETTLE: Duration = Duration::from_millis(100);

/// Why a host should wake.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notice {
    /// The saver has finished, well or not: call [`Host::finish_saving`](crate::Host::finish_saving).
    Saved,
    /// Someone has asked for the world to be read again.
    Reload,
    /// The world's files have changed.
    Edited,
    /// An edit has been loaded, well or not: call [`Host::finish_reload`](crate::Host::finish_reload).
    Loaded,
    /// Bots have finished jobs: call [`Host::take_verdicts`](crate::Host::take_verdicts).
    BotsAnswered,
    /// Someone has asked for the game to stop.
    Stop,
}

/// Wakes the game's thread. It is called from others.
pub type Notify = Arc<dyn Fn(Notice) + Send + Sync>;

/// Sends [`Notice::Edited`] when the world's files change, until the result is dropped. The path must be absolute.
pub fn watch(world: &Path, notify: Notify) -> Result<impl Sized + use<>> {
    let (world, (changed, changes)) = (world.components().collect::<PathBuf>(), mpsc::channel());
    let watcher = watch_as_it_is(&world, changed.clone())
        .with_context(|| format!("cannot watch {}", world.display()))?;
    let held = Arc::new((Mutex::new(watcher), changed));
    let shared = Arc::downgrade(&held);
    std::thread::Builder::new().name("watch".into()).spawn(move || {
        while let Ok(mut is_replaced) = changes.recv() {
            while let Ok(too) = changes.recv_timeout(SETTLE) {
                is_replaced |= too;
            }
            // While there is no world, the old watcher waits for one, and the reload says so.
            if let Some((watcher, changed)) = shared.upgrade().filter(|_| is_replaced).as_deref()
                && let (Ok(mut old), Ok(new)) = (watcher.lock(), watch_as_it_is(&world, changed.clone()))
            {
                *old = new;
            }
            notify(Notice::Edited);
        }
    })?;
    Ok(held)
}

/// Watches what the path now leads to. With each change it sends whether the path may lead elsewhere.
fn watch_as_it_is(world: &Path, changed: mpsc::Sender<bool>) -> Result<RecommendedWatcher> {
    let real = world.canonicalize()?;
    // An editor replaces a file instead of writing to it, and a deployment a folder or a link on the way to one. Only the
    // folder above sees that.
    let links = world.ancestors().filter(|path| path.is_symlink());
    let links = links.filter_map(|link| Some(link.parent()?.canonicalize().ok()?.join(link.file_name()?)));
    let replaceable: Vec<_> = links.chain([real.clone()]).collect();
    let (is_file, root, ways) = (real.is_file(), real.clone(), replaceable.clone());
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
        let moved = matches!(
            event.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        let ours = |path: &PathBuf| match is_file {
            true => *path == root || may_be_a_map(path),
            false if !path.starts_with(&root) => false,
            false => {
                is_world_file(path)
                    || may_be_a_map(path)
                    || moved && (path.is_dir() || path.extension().is_none())
            }
        };
        let is_replaced = moved && event.paths.iter().any(|path| ways.contains(path));
        if is_replaced || event.need_rescan() || event.paths.iter().any(ours) {
            let _ = changed.send(is_replaced);
        }
    })?;
    for above in replaceable.iter().filter_map(|path| path.parent()) {
        // A folder that may not be listed cannot be watched, and the world's own is what matters most.
        let _ = watcher.watch(above, RecursiveMode::NonRecursive);
    }
    match real.parent().filter(|_| is_file) {
        Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive)?,
        None => watcher.watch(&real, RecursiveMode::Recursive)?,
    }
    Ok(watcher)
}

/// Keeps the signals that must not end a game while it starts. SIGINT and SIGTERM still do, at once.
#[derive(Debug)]
pub struct HeldSignals(#[cfg(unix)] signal_hook::iterator::Signals);

/// Turns signals into notices until it is dropped. Elsewhere than Unix, being killed loses nothing either.
#[derive(Debug)]
pub struct Signals(#[cfg(unix)] signal_hook::iterator::Handle);

impl Signals {
    /// Call it before a slow start.
    pub fn hold() -> std::io::Result<HeldSignals> {
        // Caught, a file size limit is a failed write like any other.
        Ok(HeldSignals(
            #[cfg(unix)]
            signal_hook::iterator::Signals::new([SIGHUP, SIGXFSZ])?,
        ))
    }

    /// SIGINT and SIGTERM stop, and SIGHUP sends `hang_up`, even one that came while it was held.
    #[cfg(unix)]
    pub fn catch(
        HeldSignals(mut signals): HeldSignals,
        hang_up: Notice,
        notify: Notify,
    ) -> std::io::Result<Self> {
        [SIGINT, SIGTERM].into_iter().try_for_each(|signal| signals.add_signal(signal))?;
        let handle = signals.handle();
        std::thread::Builder::new().name("signals".into()).spawn(move || {
            for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
                notify(if signal == SIGHUP { hang_up } else { Notice::Stop });
            }
        })?;
        Ok(Self(handle))
    }

    /// There are no signals to catch.
    #[cfg(not(unix))]
    pub fn catch(_: HeldSignals, _: Notice, _: Notify) -> std::io::Result<Self> {
        Ok(Self())
    }
}

#[cfg(unix)]
impl Drop for Signals {
    fn drop(&mut self) {
        self.0.close();
    }
}
