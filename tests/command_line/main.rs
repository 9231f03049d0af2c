//! The sub-commands' names, JSON keys and exit codes, which scripts depend on.

mod bake;
mod changes;
mod check;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod failures;
mod open_worlds;
mod path;
mod simulate;

use std::process::Command;

use serde_json::Value;

struct Outcome {
    code: i32,
    out: String,
    error: String,
}

impl Outcome {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {} {}", self.out, self.error))
    }
}

/// Runs the program in the scratch folder, with no display.
fn wayglass(arguments: &str) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wayglass"));
    command.args(arguments.split(' ')).current_dir(env!("CARGO_TARGET_TMPDIR"));
    let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { code: output.status.code().unwrap(), out: text(output.stdout), error: text(output.stderr) }
}

fn write(name: &str, contents: &str) {
    std::fs::write(format!("{}/{name}", env!("CARGO_TARGET_TMPDIR")), contents).unwrap();
}

const ISLANDS: &str =
    "(version: 1, settings: (radius: 0.5), objects: [Ground(size: (10, 10)), Ground(at: (13, 0, 0), size: (10, 10))])";

const DOOR: &str = "(version: 1, objects: [Ground(size: (20, 10)), Wall(from: (0, 0, -5), to: (0, 0, 5), height: 3, openings: [(at: 5, width: 1.4)])])";
