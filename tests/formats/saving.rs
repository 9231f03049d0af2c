//! Replacing a file safely. The command line's tests cover a save that is killed.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use wayglass::NavWorld;

fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("replacing").join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<String> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn a_new_file_gets_the_usual_mode_and_an_old_one_keeps_its_own() {
    let folder = empty_folder("modes");
    let [saved, usual] = ["saved.wgnav", "usual"].map(|name| folder.join(name));
    NavWorld::default().save(&saved).unwrap();
    fs::write(&usual, "").unwrap();
    assert_eq!(mode(&saved), mode(&usual));
    for kept in [0o600, 0o666, 0o440] {
        fs::set_permissions(&saved, Permissions::from_mode(kept)).unwrap();
        NavWorld::default().save(&saved).unwrap();
        assert_eq!(mode(&saved), kept);
    }
}

#[test]
fn a_save_removes_what_killed_saves_left_and_nothing_else() {
    let folder = empty_folder("leftovers");
    let [killed, running, users] =
        ["a.wgnav.wayglass-killed.partial", "a.wgnav.wayglass-active.partial", "a.wgnav.backup.partial"];
    [killed, running, users].iter().for_each(|name| fs::write(folder.join(name), "half").unwrap());
    let lock = File::open(folder.join(running)).unwrap();
    lock.lock().unwrap();
    NavWorld::default().save(folder.join("a.wgnav")).unwrap();
    assert_eq!(names_in(&folder), ["a.wgnav", users, running]);
}

#[test]
fn saves_to_one_file_at_the_same_time_all_succeed() {
    let folder = empty_folder("racing");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..20).for_each(|_| NavWorld::default().save(folder.join("a.wgnav")).unwrap()));
        }
    });
    assert!(names_in(&folder) == ["a.wgnav"] && NavWorld::load(folder.join("a.wgnav")).is_ok());
}

#[test]
fn a_link_and_a_pipe_are_written_through() {
    let folder = empty_folder("through");
    let [target, link, pipe] = ["target", "link", "pipe"].map(|name| folder.join(name));
    let world = NavWorld::default();
    fs::write(&target, "old").unwrap();
    symlink(&target, &link).unwrap();
    world.save(&link).unwrap();
    assert!(link.is_symlink() && fs::read(&target).unwrap() == world.to_bytes());

    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        scope.spawn(|| world.save(&pipe).unwrap());
        assert_eq!(fs::read(&pipe).unwrap(), world.to_bytes());
    });
    assert!(!pipe.is_file());
}
