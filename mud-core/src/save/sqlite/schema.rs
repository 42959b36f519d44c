//! The database's layout and version, and the migrations between versions.

use std::fs::File;
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::files::{self, Draft};
use super::rows::Rows;
use super::{Trouble, log};
use crate::save::FORMAT;

/// "mud!"
const APPLICATION_ID: u32 = 0x6d75_6421;

const WITHOUT_LOCKS: &str = "vfs=unix-none&mode=ro";

type Migration = fn(&Connection) -> Result<(), Trouble>;

/// The first takes a save from format 1 to 2, and so on. Each must leave the rows' checksums and tallies right.
const MIGRATIONS: [Migration; FORMAT as usize - 1] = [];

fn layout() -> [String; 4] {
    Rows::ALL.map(|rows| format!("CREATE TABLE {} (id INTEGER PRIMARY KEY, data BLOB NOT NULL)", rows.name))
}

pub fn create(path: &Path) -> Result<Connection, Trouble> {
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // Nobody sees this file until it is whole and synced.
    connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    connection.pragma_update(None, "user_version", FORMAT)?;
    connection.execute_batch(&layout().join(";"))?;
    // So that no two saves' logs are taken for each other's.
    let generation: i32 = connection.query_row("SELECT random() >> 33", [], |row| row.get(0))?;
    connection.pragma_update(None, "schema_version", generation)?;
    Ok(connection)
}

/// Opens a save for a game to write, without changing a byte of it yet. Any log must belong to it.
pub fn connect(path: &Path) -> Result<Connection, Trouble> {
    connect_with(path, "")
}

/// Opens a save that may be in use, in a folder that may be read-only, with its log if that belongs to it.
pub fn connect_to_read(path: &Path) -> Result<Connection, Trouble> {
    if !log::belongs_to(path)? {
        return connect_with(path, "immutable=1");
    }
    match connect(path) {
        // Without locks, SQLite needs no file for the log's index.
        Err(Trouble::Sqlite(_)) if cfg!(unix) && !log::is_in_use(path) => connect_with(path, WITHOUT_LOCKS),
        other => other,
    }
}

fn connect_with(path: &Path, query: &str) -> Result<Connection, Trouble> {
    let (length, has_log) = (path.metadata()?.len(), log::path_of(path).exists());
    let is_a_database = |start: Vec<u8>| start.iter().zip(b"SQLite").all(|(byte, expected)| byte == expected);
    if length == 0 || length % 512 != 0 && is_a_database(log::start_of(&File::open(path)?)?) {
        return Err(Trouble::Damaged(format!("it is {length} bytes long, which no whole save is")));
    }
    let path = std::path::absolute(path)?;
    let escaped: String =
        path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    let flags =
        OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(format!("file:{escaped}?{query}"), flags)?;
    connection.busy_timeout(log::BUSY_TIMEOUT)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)?;
    if query == WITHOUT_LOCKS {
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    }
    match connection.pragma_query_value(None, "application_id", |row| row.get::<_, i64>(0))? {
        id if id == i64::from(APPLICATION_ID) => Ok(connection),
        _ => Err(Trouble::NotASave),
    }
}

/// Checks what the rows' checksums do not cover.
pub fn check(connection: &Connection) -> Result<(), Trouble> {
    let mut tables = connection.prepare("SELECT sql FROM sqlite_schema ORDER BY rowid")?;
    let tables: Vec<_> = tables
        .query_map([], |row| Ok(row.get::<_, String>(0).unwrap_or_default()))?
        .collect::<Result<_, _>>()?;
    if tables != layout() {
        return Err(Trouble::Damaged("its tables have been changed".into()));
    }
    check_pages(connection)
}

pub fn check_pages(connection: &Connection) -> Result<(), Trouble> {
    match connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => Ok(()),
        verdict => Err(Trouble::Damaged(verdict.replace('\n', " "))),
    }
}

/// Brings a save to the present format, and keeps a copy of it as it was.
pub fn upgrade(connection: &mut Connection, path: &Path) -> Result<(), Trouble> {
    migrate(connection, &MIGRATIONS, |connection| keep_copy(connection, path))
}

fn keep_copy(connection: &Connection, path: &Path) -> Result<(), Trouble> {
    Draft::of(&files::unused_name(path))?.copy(connection)?.keep_new()
}

/// Likewise, but swaps the connection for one to a copy in memory and leaves the file alone.
pub fn upgrade_in_memory(connection: &mut Connection) -> Result<(), Trouble> {
    migrate(connection, &MIGRATIONS, move_to_memory)
}

fn move_to_memory(connection: &mut Connection) -> Result<(), Trouble> {
    let mut copy = Connection::open_in_memory()?;
    rusqlite::backup::Backup::new(connection, &mut copy)?.step(-1)?;
    *connection = copy;
    Ok(())
}

fn migrate(
    connection: &mut Connection,
    migrations: &[Migration],
    first: impl FnOnce(&mut Connection) -> Result<(), Trouble>,
) -> Result<(), Trouble> {
    let format = connection.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0))?;
    let done =
        usize::try_from(format - 1).map_err(|_| Trouble::Damaged("it has no format version".into()))?;
    let due = migrations.get(done..).ok_or(Trouble::NewerFormat(format as u32))?;
    if due.is_empty() {
        return Ok(());
    }
    first(connection)?;
    let transaction = connection.transaction()?;
    due.iter().try_for_each(|migration| migration(&transaction))?;
    transaction.pragma_update(None, "user_version", migrations.len() as u32 + 1)?;
    Ok(transaction.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARK: Migration =
        |connection| Ok(connection.execute_batch("INSERT INTO accounts (data) VALUES (x'00')")?);
    const FAIL: Migration = |_| Err(Trouble::NotASave);

    /// The format, and how many migrations have left their mark.
    fn state(connection: &Connection) -> (u32, u32) {
        let query = "SELECT user_version, (SELECT count(*) FROM accounts) FROM pragma_user_version";
        connection.query_row(query, [], |row| Ok((row.get(0)?, row.get(1)?))).unwrap()
    }

    #[test]
    fn migrations_run_once_each_and_all_or_none_and_a_copy_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("old.save");
        std::fs::write(&path, "").unwrap();
        create(&path).unwrap().pragma_update(None, "user_version", 1).unwrap();
        let mut connection = connect(&path).unwrap();

        assert!(migrate(&mut connection, &[MARK, FAIL], |_| Ok(())).is_err());
        assert_eq!(state(&connection), (1, 0));

        let mut reader = connect(&path).unwrap();
        migrate(&mut reader, &[MARK], move_to_memory).unwrap();
        assert_eq!((state(&reader), state(&connection)), ((2, 1), (1, 0)));

        migrate(&mut connection, &[MARK], |connection| keep_copy(connection, &path)).unwrap();
        migrate(&mut connection, &[FAIL, MARK, MARK], |_| Ok(())).unwrap();
        assert_eq!(state(&connection), (4, 3));
        assert_eq!(state(&connect(&folder.path().join("old.save.1.bak")).unwrap()), (1, 0));
        assert!(matches!(migrate(&mut connection, &[MARK], |_| Ok(())), Err(Trouble::NewerFormat(4))));
    }
}
