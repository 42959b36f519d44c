//! Everyday file operations lose no game.

use std::fs;
use std::path::PathBuf;

use crate::support::{Client, Folder, Server, assert_has};

const TALLY: &str = r#"
room "hall" {}
command "add" { "add", perform = function(act)
  state.tally = (state.tally or 0) + 1
  act:reply(("Tally %d."):format(state.tally))
end }
"#;

fn start(folder: &Folder) -> (Server, Client) {
    let server = folder.serve("");
    let mut ann = server.enter("create Ann top-secret");
    ann.ask("add", "Tally 1.");
    (server, ann)
}

#[track_caller]
fn assert_next(folder: &Folder, tally: u32) {
    let server = folder.serve("");
    assert_has(&server.enter("login Ann top-secret").ask("add", "Tally"), &format!("Tally {tally}."));
}

/// The oldest comes first.
fn backups(folder: &Folder) -> Vec<PathBuf> {
    let files = |folder: PathBuf| folder.read_dir().unwrap().map(|file| file.unwrap().path());
    let all = files(folder.path(".local/share/mud/backups")).flat_map(files);
    let mut all: Vec<_> = all.filter(|file| file.extension().is_some_and(|end| end == "save")).collect();
    all.sort();
    all
}

#[test]
fn a_deploy_keeps_later_play_and_sets_the_stale_copy_aside() {
    let folder = Folder::new(TALLY);
    let (server, mut ann) = start(&folder);
    folder.shell("cp -a world new");
    ann.ask("add", "Tally 2.");
    folder.shell("mv world old");
    ann.ask("add", "Tally 3.");
    folder.shell("test ! -e world && mv new world");
    ann.ask("add", "Tally 4.");
    assert_has(&server.process.err.expect("is in "), "serve.save.1.bak");
    drop(server);
    assert_next(&folder, 5);
    assert_has(&folder.run("account world --save world/serve.save.1.bak", "").out, "Ann");
}

#[test]
fn an_idle_game_writes_its_save_again_and_keeps_a_second_server_out() {
    for mishap in ["rm world/serve.save*", "rm world/serve.save-*", "echo notes > world/serve.save"] {
        let folder = Folder::new(TALLY);
        let (server, _ann) = start(&folder);
        folder.shell(mishap);
        assert_has(&folder.run("serve world --port 0", "").err, "in use by another process");
        server.process.err.expect("The whole game is in ");
        drop(server);
        assert_next(&folder, 2);
    }
}

#[test]
fn a_game_whose_folder_is_deleted_goes_on_and_comes_back_to_it() {
    for stops_meanwhile in [false, true] {
        let folder = Folder::new(TALLY);
        folder.shell("cp -a world new");
        let (server, mut ann) = start(&folder);
        folder.shell("rm -r world");
        ann.ask("add", "Tally 2.");
        let server = Some(server).filter(|_| !stops_meanwhile);
        folder.shell("test ! -e world && mv new world");
        server.inspect(|server| drop(server.process.err.expect("The whole game is in ")));
        assert_next(&folder, 3);
        assert!(backups(&folder).iter().all(|backup| !backup.ends_with("refuge.save")));
    }
}

#[test]
fn a_renamed_folder_takes_its_running_game_along() {
    let folder = Folder::new(TALLY);
    let (server, mut ann) = start(&folder);
    folder.shell("mkdir moved && mv world moved && rm moved/world/serve.save-lock");
    ann.ask("add", "Tally 2.");
    assert_has(&folder.run("serve moved/world --port 0 --no-backups", "").err, "in use by another process");
    let ran = server.stop();
    assert!(ran.ok && !ran.err.contains("WARN"), "{}", ran.err);
    folder.shell("mv moved/world . && test ! -e world/serve.save-wal && test ! -e world/serve.save-shm");
    let latest = backups(&folder).pop().unwrap();
    assert_next(&folder, 3);
    assert!(folder.run(&format!("restore {} world", latest.display()), "").ok);
    assert_next(&folder, 3);
}

#[test]
fn releases_behind_one_link_share_their_backups() {
    let folder = Folder::new(TALLY);
    folder.write("world/world.toml", "id = 'tally'");
    folder.shell("cp -a world two && mv world one && ln -s one world");
    assert!(start(&folder).0.stop().ok);
    folder.shell("ln -sfn two world");
    let warning = folder.run("play one/../world --save one/../world/serve.save", "").err;
    assert!(folder.run(warning.lines().find_map(|line| line.strip_prefix("  mud ")).unwrap(), "").ok);
    assert_next(&folder, 2);
}

#[test]
fn damage_is_answered_with_commands_that_work() {
    let folder = Folder::new(TALLY);
    assert!(start(&folder).0.stop().ok);
    let good = fs::read(folder.path("world/serve.save")).unwrap();
    let row = good.windows(5).rposition(|bytes| bytes == b"tally").unwrap();
    // The last two are in SQLite's number for its format, and in ours.
    let (backup, salvage) = ("latest backup:\n", "still sound:\n");
    for (at, advice) in [(row, backup), (row, salvage), (47, salvage), (61, salvage)] {
        let mut bytes = good.clone();
        bytes[at] ^= 1;
        folder.shell("rm world/serve.save*");
        fs::write(folder.path("world/serve.save"), bytes).unwrap();
        let refusal = folder.run("serve world --port 0", "").err;
        let commands =
            refusal.split_once(advice).unwrap().1.lines().map_while(|line| line.strip_prefix("  mud "));
        commands.for_each(|command| assert!(folder.run(command, "").ok, "{command}"));
        assert_next(&folder, 2);
    }
}

#[test]
fn damage_that_leaves_no_trace_is_found_by_the_backup() {
    let folder = Folder::new(TALLY);
    assert!(start(&folder).0.stop().ok);
    let server = folder.serve("");
    folder.shell(
        "cd world && touch -r serve.save ../time
         dd if=/dev/zero of=serve.save bs=4096 seek=4 count=1 conv=notrunc && touch -r ../time serve.save",
    );
    let ran = server.stop();
    assert!(ran.ok);
    assert_has(&ran.err, "Writing the game out again");
    assert_next(&folder, 2);
}

#[test]
fn backups_are_bounded_and_outlast_a_new_game() {
    let folder = Folder::new(TALLY);
    (0..8).for_each(|_| assert!(folder.run("play world", "add").ok));
    assert!((3..=4).contains(&backups(&folder).len()));
    folder.shell("rm world/play.save*");
    let warning = folder.run("play world", "add").err;
    (0..5).for_each(|_| assert!(folder.run("play world", "add").ok));
    let restore = warning.lines().find_map(|line| line.strip_prefix("  mud ")).unwrap();
    assert_has(&folder.run(restore, "").err, "What was there is now");
    assert_has(&folder.run("play world", "add").out, "Tally 9.");

    let before = backups(&folder);
    assert!(
        folder.run("play world --no-backups", "add").ok && folder.run("play world --backups here", "").ok
    );
    assert!(backups(&folder) == before && folder.path("here").read_dir().unwrap().count() == 1);
}

#[test]
fn a_migration_is_preceded_by_a_backup() {
    let folder = Folder::new(TALLY);
    let migrated = |count: u32| {
        let migration =
            |number| format!("migration({number}, function() state.tally = state.tally * 10 end)");
        folder.write("world/migrations.lua", &(1..=count).map(migration).collect::<String>());
    };
    assert!(start(&folder).0.stop().ok);
    migrated(1);
    let server = folder.serve("");
    migrated(2);
    server.reload();
    // Those that fail do not push out the backups of those that took place.
    folder.write("world/failing.lua", "migration(3, function() error 'no good' end)");
    for _ in 0..3 {
        server.process.signal("HUP");
        server.process.err.expect("was not taken");
    }
    folder.shell("rm world/failing.lua");
    assert_has(&folder.run(&format!("restore {} world", backups(&folder)[0].display()), "").err, "in use");
    assert!(server.stop().ok);

    let before: Vec<_> =
        backups(&folder).into_iter().filter(|name| name.to_str().unwrap().contains("migration")).collect();
    assert_eq!(before.len(), 2);
    for (count, backup, next) in [(0, &before[0], 2), (1, &before[1], 11)] {
        migrated(count);
        assert!(folder.run(&format!("restore {} world", backup.display()), "").ok);
        assert_next(&folder, next);
    }
}

#[test]
fn a_backup_can_be_made_from_a_read_only_folder() {
    for (killed, lost) in [(false, ""), (true, ""), (true, "world/serve.save-shm")] {
        let folder = Folder::new(TALLY);
        let (server, _ann) = start(&folder);
        assert!(Some(server).filter(|_| !killed).is_none_or(|server| server.stop().ok));
        // Root may write anywhere, until it gives up the right to.
        folder.shell(&format!(
            "rm -f {lost} && chmod -R a-w world
             [ $(id -u) = 0 ] && limited='setpriv --bounding-set -dac_override --inh-caps -dac_override'
             ! $limited touch world/probe && $limited '{}' backup world copy && chmod -R u+w world",
            env!("CARGO_BIN_EXE_mud")
        ));
        assert!(folder.run("restore copy world", "").ok);
        assert_next(&folder, 2);
    }
}
