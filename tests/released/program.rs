//! Runs the `wayglass` program, and checks the JSON that it writes.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const ALGORITHMS: [&str; 11] = [
    "grid-dijkstra",
    "grid-astar",
    "grid-theta",
    "grid-jps",
    "grid-jps-plus",
    "grid-hpa",
    "hybrid",
    "mesh-astar",
    "mesh-theta",
    "mesh-polyanya",
    "mesh-jps",
];

/// A yard with a door, a strip of mud, a ladder to a deck, an island and one NPC.
const YARD: &str = r#"(
    version: 1,
    objects: [
        Ground(size: (12, 8)),
        Wall(from: (-2, 0, -4), to: (-2, 0, 4), height: 3, openings: [(at: 4, width: 2)]),
        Box(at: (4, 0, -2), size: (3, 2, 3)),
        Ground(at: (12, 0, 0), size: (3, 3)),
    ],
    doors: [(name: "Gate", from: (-2, 0, -1), to: (-2, 0, 1), height: 2, open: true)],
    areas: [(kind: "mud", width: 1, points: [(0, 0, -9), (0, 0, 9)])],
    links: [(kind: Ladder, from: (1.5, 0, -2), to: (3.5, 2, -2))],
    places: {"west": (-4, 0, 2), "east": (4, 0, 2), "deck": (4, 2, -2), "island": (12, 0, 0)},
    npcs: [(name: "Guard", route: Patrol(["west", "east"]))],
)"#;

/// A temporary folder to run in. It holds `yard.ron`, and `pairs.txt` with one pair that has a path and one without.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        std::fs::write(folder.path("yard.ron"), YARD).unwrap();
        std::fs::write(folder.path("pairs.txt"), "-4 0 2 4 0 2\n-4 0 -2 12 0 0\n").unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the program with no display and with none of the user's saved choices.
    pub fn run(&self, arguments: &str) -> Output {
        Command::new(env!("CARGO_BIN_EXE_wayglass"))
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("WAYGLASS_STATE_FILE", self.path("state.json"))
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .output()
            .unwrap()
    }

    /// The standard output of a run that must end with this exit code.
    pub fn output_with_code(&self, arguments: &str, code: i32) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status.code(), Some(code), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn output(&self, arguments: &str) -> String {
        self.output_with_code(arguments, 0)
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"))).unwrap()
    }
}

/// Asserts that each key is there, with a value of the right type. A `/` in a key goes into an object or an array.
#[track_caller]
pub fn assert_keys(json: &Value, has_type: impl Fn(&Value) -> bool, keys: &[&str]) {
    for key in keys {
        assert!(
            json.pointer(&format!("/{key}")).is_some_and(&has_type),
            "{key} is missing or has changed type: {json}"
        );
    }
}

/// The type of an array that is not empty.
pub fn array_of(has_type: impl Fn(&Value) -> bool) -> impl Fn(&Value) -> bool {
    move |value| value.as_array().is_some_and(|items| !items.is_empty() && items.iter().all(&has_type))
}

/// The type of a point.
pub fn is_xyz(value: &Value) -> bool {
    serde_json::from_value::<[f64; 3]>(value.clone()).is_ok()
}
