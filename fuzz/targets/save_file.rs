//! A damaged save is refused, or reads just as it did. Either way it is left as it is.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use mud_core::save::{HostRow, SaveFile, Saved};
use mud_fuzz::game::played;

/// A save with records, a journal and an account, and what it holds.
static WHOLE: LazyLock<(Vec<u8>, Saved)> = LazyLock::new(|| {
    let (folder, mut play) = (tempfile::tempdir().unwrap(), played());
    let path = folder.path().join("whole.save");
    SaveFile::write(&path, play.save()).unwrap();
    let (mut file, _) = SaveFile::open(&path, play.save()).unwrap();
    for line in ["take all", "drop all"] {
        play.type_lines(line, |_| {});
        let row = HostRow { key: "Alice".into(), data: line.into() };
        file.commit(play.engine.take_changes().unwrap(), &[row]).unwrap();
    }
    drop(file);
    (fs::read(&path).unwrap(), SaveFile::read(&path).unwrap())
});

/// A page, how far from its start, and what is written there. The middle of a page is mostly unused.
type Write<'a> = (u8, i16, &'a [u8]);

// The first is how many sectors are cut off.
libfuzzer_sys::fuzz_target!(|damage: (Option<u8>, Vec<Write<'_>>)| {
    let ((whole, held), (cut, writes)) = (&*WHOLE, damage);
    let mut bytes = whole.clone();
    for (page, offset, new) in writes {
        let at =
            (isize::from(page) * 4096 + isize::from(offset) % 2048).rem_euclid(bytes.len() as isize) as usize;
        bytes[at..].iter_mut().zip(new).for_each(|(byte, new)| *byte = *new);
    }
    bytes.truncate(bytes.len().saturating_sub(cut.map_or(0, usize::from) * 512));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("damaged.save");
    fs::write(&path, &bytes).unwrap();
    if let Ok(read) = SaveFile::read(&path) {
        assert!(read.snapshot == held.snapshot && read.host_rows == held.host_rows);
    }
    assert!(fs::read(&path).unwrap() == bytes);
});
