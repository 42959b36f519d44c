//! A save's backups, in a folder that deploying or cleaning the world does not touch.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use mud_core::save::{SaveError, Trouble};
use xxhash_rust::xxh3::xxh3_64;

/// A backup's name starts with its time, as in `2027-01-02T174346.123Z`.
const TIME: usize = 22;
/// How many are kept: the latest of all, and the latest of each of the last hours, days and months that have any. Each
/// period is given by how much of a name is the same within it.
const KEPT: [(usize, usize); 4] = [(TIME, 3), (13, 3), (10, 7), (7, 3)];
/// How many are kept of those that were made for each reason.
const KEPT_FOR_A_REASON: usize = 3;
/// A backup must leave this much of the disk free, or it could be what stops the game from saving.
const SPARE_BYTES: u64 = 16 << 20;

/// Why a backup is made. Later routine ones do not push out the others.
#[derive(Clone, Copy)]
pub enum Reason {
    Routine,
    Migration,
    /// It is the last of a game that a new one has followed.
    EarlierGame,
}

impl Reason {
    const ALL: [Self; 3] = [Self::Routine, Self::Migration, Self::EarlierGame];

    fn ending(self) -> &'static str {
        match self {
            Self::Routine => ".save",
            Self::Migration => ".before-migration.save",
            Self::EarlierGame => ".earlier-game.save",
        }
    }
}

pub struct Backups {
    pub folder: PathBuf,
    /// Keeps a second game out even while the save and all that was beside it are missing.
    _lock: File,
}

impl Backups {
    /// The save's own folder inside `parent`, or else among the user's data, or failing that beside the save.
    pub fn open(save: &Path, parent: Option<&Path>) -> Result<Self> {
        let absolute = std::path::absolute(save)?;
        absolute.with_file_name("").metadata()?;
        // Links are not followed, so that each release that a link is turned to has the same backups.
        let whole = without_dots(&absolute);
        let holder = whole.with_file_name("");
        let short = |path: &Path| -> String {
            path.file_name().unwrap_or_default().to_string_lossy().chars().take(24).collect()
        };
        let hash = xxh3_64(whole.as_os_str().as_encoded_bytes());
        let name = format!("{}-{}-{hash:016x}", short(&holder), short(&whole));
        let (folder, lock) = match parent {
            Some(parent) => make_folder(&parent.join(name))
                .with_context(|| format!("cannot keep backups in {}", parent.display()))?,
            None => dirs::data_local_dir()
                .and_then(|data| make_folder(&data.join("mud/backups").join(name)).ok())
                .map_or_else(|| make_folder(&absolute.with_added_extension("backups")), Ok)?,
        };
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(SaveError { path: save.into(), trouble: Trouble::InUse })?,
            other => other?,
        }
        let backups = Self { folder, _lock: lock };
        // What a kill left half written.
        for name in backups.names().into_iter().filter(|name| name.starts_with(".mud")) {
            fs::remove_file(backups.folder.join(name))?;
        }
        Ok(backups)
    }

    /// Where the game is saved while its own place cannot be used.
    pub fn fallback(&self) -> PathBuf {
        self.folder.join("refuge.save")
    }

    /// In case it has been deleted.
    pub fn make_folder(&self) -> io::Result<()> {
        make_folder(&self.folder).map(drop)
    }

    /// Has `copy` make a checked backup of the save at the path that it is given, and deletes those that are no longer
    /// kept. For a migration, which may yet fail, that is left to [`Self::prune`].
    pub fn make(
        &self,
        save: &Path,
        reason: Reason,
        copy: impl FnOnce(&Path) -> Result<(), SaveError>,
    ) -> Result<PathBuf> {
        self.make_folder()?;
        let alike = save.metadata().ok().or_else(|| self.latest()?.metadata().ok());
        let needed = alike.map_or(0, |file| 2 * file.len()) + SPARE_BYTES;
        ensure!(
            free_bytes(&self.folder)? > needed,
            "the disk that holds {} is nearly full",
            self.folder.display()
        );
        let name = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(':', "")
            + reason.ending();
        let backup = self.folder.join(name);
        copy(&backup)?;
        if !matches!(reason, Reason::Migration) {
            self.prune(reason, &backup)?;
        }
        Ok(backup)
    }

    pub fn latest(&self) -> Option<PathBuf> {
        Some(self.folder.join(Reason::ALL.into_iter().flat_map(|reason| self.made_for(reason)).max()?))
    }

    /// Keeps the latest backup out of the way of a new game's, and returns it.
    pub fn end_game(&self) -> Result<Option<PathBuf>> {
        let Some(latest) = self.made_for(Reason::Routine).into_iter().next() else { return Ok(None) };
        let kept = self.folder.join([&latest[..TIME], Reason::EarlierGame.ending()].concat());
        fs::rename(self.folder.join(latest), &kept)?;
        self.prune(Reason::EarlierGame, &kept)?;
        Ok(Some(kept))
    }

    /// `newest` is kept even if the clock has been put back.
    pub fn prune(&self, reason: Reason, newest: &Path) -> io::Result<()> {
        let names = self.made_for(reason);
        let rules = if matches!(reason, Reason::Routine) { &KEPT[..] } else { &[(TIME, KEPT_FOR_A_REASON)] };
        let mut kept = Vec::new();
        for &(period, count) in rules {
            let periods = names.chunk_by(|one, other| one[..period] == other[..period]);
            kept.extend(periods.take(count).map(|names| &names[0]));
        }
        let mut old = names.iter().filter(|name| !kept.contains(name) && !newest.ends_with(name));
        old.try_for_each(|name| fs::remove_file(self.folder.join(name)))
    }

    /// The latest comes first. Files that someone else has put here are not among them.
    fn made_for(&self, reason: Reason) -> Vec<String> {
        let is_time = |time: &str| {
            time.len() == TIME
                && time.ends_with('Z')
                && time.bytes().all(|byte| b"0123456789-T.Z".contains(&byte))
        };
        let mut names = self.names();
        names.retain(|name| name.strip_suffix(reason.ending()).is_some_and(is_time));
        names.sort_by(|one, other| other.cmp(one));
        names
    }

    fn names(&self) -> Vec<String> {
        let files = self.folder.read_dir().into_iter().flatten().flatten();
        files.filter_map(|file| file.file_name().into_string().ok()).collect()
    }
}

/// Takes out each `..`, with the name before it.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            name => plain.push(name),
        }
    }
    plain
}

/// Also opens its lock file.
fn make_folder(folder: &Path) -> io::Result<(PathBuf, File)> {
    let mut builder = fs::DirBuilder::new();
    // Saves hold players' mail and the hashes of their passwords.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    Ok((std::path::absolute(folder)?, File::create(folder.join("lock"))?))
}

#[cfg(unix)]
fn free_bytes(folder: &Path) -> io::Result<u64> {
    let disk = rustix::fs::statvfs(folder)?;
    // Some file systems do not say.
    Ok(if disk.f_blocks == 0 { u64::MAX } else { disk.f_bavail.saturating_mul(disk.f_frsize) })
}

#[cfg(not(unix))]
fn free_bytes(_: &Path) -> io::Result<u64> {
    Ok(u64::MAX)
}
