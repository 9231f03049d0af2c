//! Feeds one reader, and uses whatever it accepts. `WAYGLASS_FUZZ` names the reader by its files' extension.

#![no_main]

#[path = "../../tests/navigation/support/exercise.rs"]
mod exercise;

use std::path::PathBuf;
use std::sync::LazyLock;

use wayglass::{Level, NavWorld};

/// In the working directory, where a scene finds its models.
static FILE: LazyLock<PathBuf> = LazyLock::new(|| {
    // The fuzzer follows coverage best on one thread.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("nothing has used rayon");
    PathBuf::from("input").with_extension(std::env::var("WAYGLASS_FUZZ").expect("WAYGLASS_FUZZ names an extension"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (path, mut bytes) = (&*FILE, bytes.to_vec());
    let extension = path.extension().unwrap_or_default();
    if extension == "wgnav" {
        exercise::seal(&mut bytes);
        return drop(NavWorld::from_bytes(&bytes).map(exercise::world));
    }
    std::fs::write(path, bytes).expect("the working directory can be written");
    if extension == "csv" {
        drop(Level::default().read_pairs(path));
    } else {
        drop(Level::load(path).map(exercise::level));
    }
});
