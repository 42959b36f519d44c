//! The SQLite file.

use std::fs;
use std::path::Path;
use std::time::Duration;

use mud_core::save::{FORMAT, HostRow, SaveFile, Snapshot, Trouble};
use mud_core::{Definition, Engine, Entity, Rules, Table, Value};

use crate::{Fuel, rules};

fn open(path: &Path) -> Result<(SaveFile, Engine), Trouble> {
    let (file, saved) = SaveFile::open(path, &Snapshot::blank(&rules(), 7)).map_err(|error| {
        assert!(error.to_string().contains(&*path.to_string_lossy()));
        error.trouble
    })?;
    Ok((file, Engine::restore_saving(rules(), saved.snapshot).unwrap()))
}

fn every_kind_of_value(entity: Entity) -> Value {
    Table::list([
        true.into(),
        (-5).into(),
        0.1.into(),
        "东".into(),
        entity.into(),
        Value::from(Table::from_iter([(entity, 1)])),
    ])
    .into()
}

/// A little of everything that a save can hold, both folded and in the journal.
fn play(path: &Path) -> (SaveFile, Engine) {
    let (mut file, mut engine) = open(path).unwrap();
    let alice = engine.connect("Alice").unwrap();
    let chest = engine.world().the("chest").unwrap().unwrap();
    for filler in ["x".repeat(300_000), String::new()] {
        engine
            .transact(|game| {
                Ok(game.set(alice, "filler", filler).and(game.set(alice, "filler", Value::Nil))?)
            })
            .unwrap();
        file.commit(engine.take_changes().unwrap(), &[]).unwrap();
    }
    engine.input(alice, "take chest").unwrap();
    engine
        .transact(|game| {
            game.set(alice, "all", every_kind_of_value(chest))?;
            game.set_at(chest, "stats", &["wounds".into(), "arm".into()], 2)?;
            game.set_component(chest, Some(Fuel(9)))?;
            game.every(chest, Duration::from_secs(60), "tick", &[1.into()])?;
            let gone = game.the("crate")?.unwrap();
            game.destroy(gone)
        })
        .unwrap();
    file.commit(
        engine.take_changes().unwrap(),
        &[HostRow { key: "Alice".into(), data: b"\x04hash\x02".into() }],
    )
    .unwrap();
    for _ in 0..2 {
        engine.advance(Duration::from_secs(10));
        file.commit(engine.take_changes().unwrap(), &[]).unwrap();
    }
    (file, engine)
}

fn assert_whole(path: &Path) {
    let host_rows = SaveFile::read(path).unwrap().host_rows;
    assert!(host_rows == [HostRow { key: "Alice".into(), data: b"\x04hash\x02".into() }]);
    let (_, engine) = open(path).unwrap();
    let world = engine.world();
    let (alice, chest) = (engine.player_named("alice").unwrap(), world.the("chest").unwrap().unwrap());
    assert_eq!(
        (world.holder(chest), world.contents(chest).count(), world.the("crate")),
        (Some(alice), 1, Ok(None))
    );
    assert_eq!(world.get(alice, "all"), every_kind_of_value(chest));
    assert_eq!(
        ["head", "arm"].map(|part| world.get_at(chest, "stats", &["wounds".into(), part.into()])),
        [1.into(), 2.into()]
    );
    assert_eq!(
        (world.component(chest), world.time_left(chest, "tick")),
        (Some(&Fuel(9)), Some(Duration::from_secs(40)))
    );
}

/// With WRITE_SAVE=1, first writes the file of the present format, if there is none.
#[test]
fn a_save_of_every_format_opens_whole() {
    let kept = |format| Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/saves/format-{format}.db"));
    let folder = tempfile::tempdir().unwrap();
    let new = folder.path().join("new.save");
    drop(play(&new));
    assert_whole(&new);
    if std::env::var_os("WRITE_SAVE").is_some() && !kept(FORMAT).exists() {
        SaveFile::backup(&new, &kept(FORMAT)).unwrap();
    }
    for format in 1..=FORMAT {
        let copy = folder.path().join(format!("{format}.save"));
        fs::copy(kept(format), &copy).unwrap();
        assert_whole(&copy);
    }
}

#[test]
fn a_running_save_can_be_copied_but_not_opened_twice_or_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let (path, copy) = (folder.path().join("a.save"), folder.path().join("b.save"));
    let running = play(&path);
    assert!(matches!(open(&path), Err(Trouble::InUse)));
    assert!(SaveFile::set_aside(&path).is_err());
    SaveFile::backup(&path, &copy).unwrap();
    assert!(SaveFile::backup(&path, &copy).is_err());
    assert_whole(&copy);
    assert_eq!(SaveFile::read(&path).unwrap().snapshot, SaveFile::read(&copy).unwrap().snapshot);
    drop(running);
    assert_whole(&SaveFile::set_aside(&path).unwrap().unwrap());
    assert_eq!(open(&path).unwrap().1.player_named("Alice"), None);
}

#[test]
fn a_save_that_is_not_as_it_was_written_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.save");
    drop(play(&path));
    let good = fs::read(&path).unwrap();
    let refusal = |bytes: &[u8], sql: &str| {
        fs::write(&path, bytes).unwrap();
        if !sql.is_empty() {
            rusqlite::Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        }
        let before = fs::read(&path).unwrap();
        let trouble = open(&path).err();
        assert!(trouble.is_none() || fs::read(&path).unwrap() == before);
        trouble
    };
    for sql in [
        "DELETE FROM records",
        "DELETE FROM journal WHERE id = (SELECT max(id) FROM journal)",
        "DELETE FROM journal WHERE id = (SELECT min(id) FROM journal)",
        "DELETE FROM accounts",
        "DELETE FROM summary",
        "UPDATE records SET id = 99",
        "UPDATE accounts SET data = replace(data, 'Alice', 'Admin')",
        "DROP TABLE journal",
    ] {
        assert!(matches!(refusal(&good, sql), Some(Trouble::Damaged(_))), "{sql}");
    }
    for length in [0, 3, 100, 4096, good.len() - 4096, good.len() - 512, good.len() - 1] {
        assert!(matches!(refusal(&good[..length], ""), Some(Trouble::Damaged(_))), "cut to {length}");
    }
    assert!(matches!(refusal(&good, "PRAGMA user_version = 99"), Some(Trouble::NewerFormat(99))));
    assert!(matches!(refusal(b"my notes", ""), Some(Trouble::NotASave)));

    // A flipped bit is noticed, unless it is in space that holds nothing.
    let mut noticed = 0;
    for at in (0..good.len()).filter(|&at| good[at] != 0).step_by(23) {
        let mut bytes = good.clone();
        bytes[at] ^= 1 << (at % 8);
        refusal(&bytes, "").map_or_else(|| assert_whole(&path), |_| noticed += 1);
    }
    assert!(noticed > 10);

    fs::write(&path, &good).unwrap();
    let other = Rules::builder().id("other").define(Definition::room("hall")).build().unwrap();
    let error = SaveFile::open(&path, &Snapshot::blank(&other, 0)).err().unwrap();
    assert!(matches!(error.trouble, Trouble::OtherWorld(..)) && fs::read(&path).unwrap() == good);
}

#[test]
fn the_file_does_not_grow_under_steady_play() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.save");
    let sizes = [(); 4].map(|()| {
        let (mut file, mut engine) = open(&path).unwrap();
        let hall = engine.world().start();
        for _ in 0..40 {
            let churn = |game: &mut mud_core::Game| {
                let thing = game.spawn("box", hall)?;
                game.set(thing, "label", "x".repeat(2000))?;
                game.destroy(thing)
            };
            (0..10).for_each(|_| engine.transact(churn).unwrap());
            file.commit(engine.take_changes().unwrap(), &[]).unwrap();
        }
        drop(file);
        path.metadata().unwrap().len()
    });
    assert!(sizes.iter().all(|&size| size < 400_000), "{sizes:?}");
}

/// The files of a game, as a kill would leave them.
fn copy_files(from: &Path, to: &Path) {
    for suffix in ["", "-wal", "-shm", "-lock"] {
        let [from, to] = [from, to].map(|path| format!("{}{suffix}", path.display()));
        fs::copy(from, to).unwrap();
    }
}

fn rename_alice((file, engine): &mut (SaveFile, Engine)) -> Result<(), Trouble> {
    let alice = engine.player_named("Alice").unwrap();
    engine.transact(|game| Ok(game.set(alice, "all", "later")?)).unwrap();
    file.commit(engine.take_changes().unwrap(), &[]).map_err(|error| error.trouble)
}

#[test]
fn the_file_that_is_put_in_place_after_a_crash_is_what_opens() {
    let folder = tempfile::tempdir().unwrap();
    let [path, killed, stopped, backup] =
        ["a", "killed", "stopped", "backup"].map(|name| folder.path().join(name));
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saves/format-1.db");
    drop(play(&path));
    fs::copy(&path, &stopped).unwrap();
    SaveFile::backup(&path, &backup).unwrap();
    // Other programs' copies, and the first release's saves, stay in write-ahead mode.
    let logged = folder.path().join("logged");
    fs::copy(&path, &logged).unwrap();
    rusqlite::Connection::open(&logged).unwrap().execute_batch("PRAGMA journal_mode = WAL").unwrap();

    for (put, lost) in [&stopped, &backup, &released, &logged]
        .iter()
        .flat_map(|put| ["", "-lock", "-wal"].map(|lost| (put, lost)))
    {
        fs::copy(put, &path).unwrap();
        let mut game = open(&path).unwrap();
        rename_alice(&mut game).unwrap();
        copy_files(&path, &killed);
        drop(game);
        assert!(SaveFile::read(&killed).unwrap().snapshot == SaveFile::read(&path).unwrap().snapshot);
        fs::remove_file(format!("{}{lost}", killed.display())).unwrap();
        fs::copy(put, &killed).unwrap();
        assert!(SaveFile::read(&killed).unwrap().snapshot == SaveFile::read(put).unwrap().snapshot);
        assert_whole(&killed);
    }
}

#[test]
fn a_kill_at_any_commit_keeps_it_while_logs_come_and_go() {
    let folder = tempfile::tempdir().unwrap();
    let [path, killed] = ["a", "killed"].map(|name| folder.path().join(name));
    let (mut file, mut engine) = play(&path);
    let alice = engine.player_named("Alice").unwrap();
    for number in 0..520 {
        let text = "x".repeat(if number % 100 == 0 { 300_000 } else { number });
        engine.transact(|game| Ok(game.set(alice, "text", text)?)).unwrap();
        file.commit(engine.take_changes().unwrap(), &[]).unwrap();
        if number % 100 < 2 || number > 500 {
            copy_files(&path, &killed);
            assert_eq!(
                open(&killed).unwrap().1.world().get(alice, "text"),
                engine.world().get(alice, "text")
            );
        }
    }
}

#[test]
fn a_save_that_is_disturbed_refuses_commits_and_can_be_written_again() {
    let flip = |path: &Path| {
        let mut bytes = fs::read(path).unwrap();
        bytes[5000] ^= 1;
        // Files' times move in steps.
        std::thread::sleep(Duration::from_millis(20));
        fs::write(path, bytes).unwrap();
    };
    let mishaps: [&dyn Fn(&Path); 5] = [
        &|path| fs::remove_file(path).unwrap(),
        &|path| fs::remove_file(path.with_extension("save-wal")).unwrap(),
        &|path| {
            fs::copy(path, path.with_extension("copy")).unwrap();
            fs::rename(path.with_extension("copy"), path).unwrap();
        },
        &flip,
        &|path| flip(&path.with_extension("save-wal")),
    ];
    for mishap in mishaps {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.save");
        let mut game = play(&path);
        let (snapshot, host_rows) = (game.1.snapshot(), SaveFile::read(&path).unwrap().host_rows);
        game.0.check().unwrap();
        mishap(&path);
        assert!(game.0.check().is_err() && rename_alice(&mut game).unwrap_err().needs_new_file());
        drop(game);
        let there = fs::read(&path).ok();
        let (file, aside) = SaveFile::create(&path, &snapshot, &host_rows).unwrap();
        assert!(aside.map(|aside| fs::read(aside).unwrap()) == there);
        drop(file);
        assert_whole(&path);
    }
}

#[test]
fn deleting_the_lock_lets_no_second_game_in() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.save");
    let mut game = play(&path);
    for _ in 0..2 {
        fs::remove_file(path.with_extension("save-lock")).unwrap();
        assert!(matches!(open(&path), Err(Trouble::InUse)));
        game.0.check().unwrap();
    }
    rename_alice(&mut game).unwrap();
}

#[test]
fn a_save_is_whole_after_a_stop_and_opens_though_another_program_is_reading_it() {
    let folder = tempfile::tempdir().unwrap();
    let [path, copy] = ["a.save", "copy"].map(|name| folder.path().join(name));
    let reader = |sql: &str| {
        let reader = rusqlite::Connection::open(&path).unwrap();
        reader.execute_batch(sql).unwrap();
        reader.query_row("SELECT count(*) FROM records", [], |row| row.get::<_, i64>(0)).unwrap();
        reader
    };
    drop(play(&path));
    for (number, sql) in ["", "BEGIN"].into_iter().enumerate() {
        let _before = reader(sql);
        let (mut file, mut engine) = open(&path).unwrap();
        let _during = reader(sql);
        engine.connect(&format!("Bob{number}")).unwrap();
        file.commit(engine.take_changes().unwrap(), &[]).unwrap();
        drop(file);
        fs::copy(&path, &copy).unwrap();
        assert!(open(&copy).unwrap().1.player_named(&format!("Bob{number}")).is_some());
        assert!(!path.with_extension("save-wal").exists());
    }
}

/// Many pages of records, rows longer than a page, free pages, and a journal.
fn large_game(path: &Path) -> (SaveFile, Engine) {
    let (mut file, mut engine) = play(path);
    let hall = engine.world().start();
    for (count, length) in [(2000, 150), (20, 20_000), (10, 10)] {
        let fill = |game: &mut mud_core::Game| {
            let old: Vec<_> = game.contents(hall).skip(1).step_by(2).collect();
            old.into_iter().try_for_each(|thing| game.destroy(thing))?;
            (0..count).try_for_each(|_| {
                let thing = game.spawn("box", hall)?;
                Ok(game.set(thing, "label", "x".repeat(length))?)
            })
        };
        engine.transact(fill).unwrap();
        file.commit(engine.take_changes().unwrap(), &[]).unwrap();
    }
    (file, engine)
}

#[test]
fn salvage_keeps_what_is_sound_and_owns_up_to_any_loss() {
    let folder = tempfile::tempdir().unwrap();
    let [path, to] = ["a.save", "to"].map(|name| folder.path().join(name));
    drop(large_game(&path));
    let (good, whole) = (fs::read(&path).unwrap(), SaveFile::read(&path).unwrap());
    let salvage = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let report = SaveFile::salvage(&path, &to).unwrap();
        let saved = SaveFile::read(&to).unwrap();
        assert!(
            !report.lost.is_empty() || saved.snapshot == whole.snapshot && saved.host_rows == whole.host_rows
        );
        assert!(saved.host_rows.iter().all(|row| whole.host_rows.contains(row)), "a row was made up");
        if !report.lost.is_empty() {
            open(&to).unwrap().1.connect("Alice").unwrap();
        }
        assert!(fs::read(&path).unwrap() == bytes && SaveFile::salvage(&path, &to).is_err());
        fs::remove_file(&to).unwrap();
        report
    };
    let all = salvage(&good);
    assert_eq!((all.lost.len(), all.mended, all.host_rows), (0, 0, 1));

    let mut mended = 0;
    for at in (0..100).step_by(16).chain((100..good.len()).step_by(good.len() / 20)) {
        let mut bytes = good.clone();
        bytes[at] ^= 1 << (at % 8);
        let report = salvage(&bytes);
        assert!(report.lost.is_empty(), "{at}: {report:?}");
        mended += report.mended;
    }
    assert!(mended > 5);

    // The first pages are the header, the summary and each table's root.
    let pages = good.len() / 4096;
    for page in (0..5).chain((5..pages).step_by(pages / 10)) {
        let mut bytes = good.clone();
        bytes[page * 4096..][..4096].fill(0);
        let report = salvage(&bytes);
        assert!(report.entities > all.entities * 9 / 10, "{page}: {report:?}");
    }
    let cut = salvage(&good[..good.len() / 2]);
    assert!(!cut.lost.is_empty() && (1..all.entities).contains(&cut.entities));
}

#[test]
fn salvage_reads_the_log_past_damage_that_sqlite_stops_at() {
    let folder = tempfile::tempdir().unwrap();
    let [path, killed, to] = ["a", "killed", "to"].map(|name| folder.path().join(name));
    let _game = play(&path);
    copy_files(&path, &killed);
    let log = folder.path().join("killed-wal");
    let mut bytes = fs::read(&log).unwrap();
    bytes[2000] ^= 4;
    fs::write(&log, bytes).unwrap();
    assert!(matches!(open(&killed), Err(Trouble::Behind(_))));
    assert!(SaveFile::salvage(&killed, &to).unwrap().lost.is_empty());
    assert!(SaveFile::restore(&to, &killed).unwrap().is_some());
    assert_whole(&killed);
}
