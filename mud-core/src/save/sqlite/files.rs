//! Replacing and copying, so that a crash at any moment leaves a whole save.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tempfile::TempPath;

use super::{Trouble, log};

/// SQLite follows links, so all that belongs to a save is beside the file that its path leads to.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = resolved(path).into_os_string();
    name.push(suffix);
    name.into()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Takes a missing file for no error.
pub fn if_there<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// A save that is written in full before it takes its place. Only its owner can read it.
pub struct Draft {
    file: TempPath,
    to: PathBuf,
}

impl Draft {
    pub fn of(path: &Path) -> Result<Self, Trouble> {
        let to = resolved(path);
        let file = tempfile::Builder::new().prefix(".mud").suffix(".tmp").tempfile_in(folder_of(&to))?;
        Ok(Self { file: file.into_temp_path(), to })
    }

    pub fn path(&self) -> &Path {
        &self.file
    }

    /// Fills it with one moment of a database.
    pub fn copy(self, connection: &Connection) -> Result<Self, Trouble> {
        connection.execute("VACUUM INTO ?1", [std::path::absolute(&self.file)?.to_string_lossy()])?;
        Ok(self)
    }

    /// Puts it where there is no file yet.
    pub fn keep_new(self) -> Result<(), Trouble> {
        self.durably(|new, to| new.persist_noclobber(to))
    }

    /// Puts it in place of whatever is there.
    pub fn replace(self) -> Result<(), Trouble> {
        if let Ok(old) = self.to.metadata() {
            // Root may be acting for the user whose game it is.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, chown};
                let _ = chown(&self.file, Some(old.uid()), Some(old.gid()));
            }
            let _ =
                (!old.permissions().readonly()).then(|| fs::set_permissions(&self.file, old.permissions()));
        }
        let to = self.to.clone();
        self.durably(|new, to| new.persist(to))?;
        // No log belongs to a new file, so a crash before this does no harm.
        Ok(log::remove(&to)?)
    }

    fn durably(
        self,
        rename: impl FnOnce(TempPath, &Path) -> Result<(), tempfile::PathPersistError>,
    ) -> Result<(), Trouble> {
        File::options().write(true).open(&self.file)?.sync_all()?;
        rename(self.file, &self.to).map_err(|error| match error.error.kind() {
            ErrorKind::AlreadyExists => Trouble::Exists,
            _ => error.error.into(),
        })?;
        if cfg!(unix) {
            File::open(folder_of(&self.to))?.sync_all()?;
        }
        Ok(())
    }
}

/// Gives a save and its log a second name, if there is a save, so that it can be replaced in one step.
pub fn keep_aside(path: &Path) -> Result<Option<PathBuf>, Trouble> {
    if !path.try_exists()? {
        return Ok(None);
    }
    // Not every file system has links.
    let keep = |from: &Path, to: &Path| fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop));
    let aside = unused_name(path);
    if log::belongs_to(path)? {
        keep(&log::path_of(path), &log::path_of(&aside))?;
    }
    keep(&resolved(path), &aside)?;
    Ok(Some(aside))
}

pub fn remove(path: &Path) -> io::Result<()> {
    let path = resolved(path);
    if_there(fs::remove_file(&path))?;
    log::remove(&path)
}

/// `FILE.1.bak`, or else the first after it that is free.
pub fn unused_name(path: &Path) -> PathBuf {
    (1..)
        .map(|number| with_suffix(path, &format!(".{number}.bak")))
        .find(|name| !name.exists() && !log::path_of(name).exists())
        .unwrap_or_default()
}
