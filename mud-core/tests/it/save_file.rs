//! The SQLite file.

use std::fs;
use std::path::Path;
use std::time::Duration;

use mud_core::save::{Account, FORMAT, SaveFile, Snapshot, Trouble};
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
        &[Account { name: "Alice".into(), hash: "hash".into(), role: mud_core::Role::Admin }],
    )
    .unwrap();
    for _ in 0..2 {
        engine.advance(Duration::from_secs(10));
        file.commit(engine.take_changes().unwrap(), &[]).unwrap();
    }
    (file, engine)
}

fn assert_whole(path: &Path) {
    let accounts = SaveFile::read(path).unwrap().accounts;
    assert!(accounts == [Account { name: "Alice".into(), hash: "hash".into(), role: mud_core::Role::Admin }]);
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
