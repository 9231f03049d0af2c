//! The sub-commands' flags, the values that they take, and the exit codes.

use serde_json::Value;

use crate::program::{ALGORITHMS, Folder};

const SUB_COMMANDS: [&str; 4] = [
    "bake yard.ron",
    "path yard.ron --from west --to east",
    "compare yard.ron --random 2 --algorithms grid-astar",
    "simulate yard.ron --seconds 0.1",
];

/// Every option that the window and the sub-commands share.
pub const SHARED_OPTIONS: &str = "--radius 0.3 --height 1.7 --step 0.3 --slope 40 --cell 0.25 --tile 8 --drop 1 \
    --jump 1 --bounds -9,-1,-9,20,9,9 --cost mud=5,road=0.5 --cost ground=1 --forbid water,road --scale 1 --up y \
    --seed 7 --threads 1 --neighbours 8 --heuristic octile --weight 1.5 --climb-cost 1 --wall-cost -0.2 --smooth \
    --no-funnel --cautious";

#[test]
fn the_shared_options_go_before_or_after_any_sub_command() {
    let folder = Folder::new();
    for call in SUB_COMMANDS {
        folder.output(&format!("{call} {SHARED_OPTIONS}"));
        folder.output(&format!("{SHARED_OPTIONS} {call}"));
    }
}

#[test]
fn the_shared_options_take_every_named_value() {
    let folder = Folder::new();
    for option in ["--up z", "--up Y", "--up Z", "--flip", "--bounds -9,-9,9,9", "--neighbours 4", "--neighbors 8"] {
        folder.output(&format!("bake yard.ron {option}"));
    }
    for heuristic in ["auto", "octile", "euclidean", "manhattan", "none"] {
        folder.output(&format!("path yard.ron --from west --to east --heuristic {heuristic}"));
    }
}

#[test]
fn every_built_in_scene_keeps_its_name() {
    let folder = Folder::new();
    let scenes = "barnyard classic crowd doorway dust enclosure field harbour maze open tower village";
    for scene in scenes.split(' ') {
        folder.output(&format!("bake {scene} --bounds 0,0,2,2"));
    }
}

#[test]
fn every_algorithm_keeps_its_name() {
    let folder = Folder::new();
    for name in ALGORITHMS {
        let path = folder.json(&format!("path yard.ron --from west --to east --cost mud=1 --algorithm {name}"));
        assert_eq!(path["algorithm"], name);
    }
    let report = folder.json(&format!("compare yard.ron --random 1 --algorithms {}", ALGORITHMS.join(",")));
    let names: Vec<&Value> = report["algorithms"].as_array().unwrap().iter().map(|row| &row["name"]).collect();
    assert_eq!(names, ALGORITHMS);
}

#[test]
fn help_and_version_have_long_and_short_forms() {
    let folder = Folder::new();
    for call in ["--help", "-h", "help", "help bake", "bake --help", "path -h", "compare -h", "simulate -h"] {
        assert!(folder.output(call).contains("Usage:"), "{call}");
    }
    for call in ["--version", "-V"] {
        assert!(folder.output(call).starts_with("wayglass "), "{call}");
    }
}

#[test]
fn bake_saves_a_world_or_exports_a_mesh() {
    let folder = Folder::new();
    folder.output("bake yard.ron -o yard.wgnav");
    folder.output("bake yard.wgnav --output yard.obj");
    assert!(folder.read("yard.obj").contains("\nf "));
}

#[test]
fn path_takes_points_or_places_and_exits_with_1_unless_complete() {
    let folder = Folder::new();
    for (flags, code, status) in [
        ("--from -4,0,-2 --to east", 0, "complete"),
        ("--from WEST --to island --partial", 1, "partial"),
        ("--from west --to island", 1, "unreachable"),
        ("--from -90,0,0 --to east", 1, "start-off-mesh"),
        ("--from west --to -90,0,0", 1, "goal-off-mesh"),
    ] {
        let output = folder.output_with_code(&format!("path yard.ron {flags} --json"), code);
        assert_eq!(serde_json::from_str::<Value>(&output).unwrap()["status"], status);
    }
}

#[test]
fn compare_takes_its_own_flags() {
    let folder = Folder::new();
    for (flags, queries) in [("", 100), ("--random 3 --cold --each", 3), ("--queries pairs.txt --return-trips", 2)] {
        let report = folder.json(&format!("compare yard.ron --algorithms mesh-astar {flags}"));
        assert_eq!(report["algorithms"][0]["queries"], queries);
    }
}

#[test]
fn simulate_takes_its_own_flags() {
    let report = Folder::new().json("simulate yard.ron --seconds 1 --agents pairs.txt --speed 3 --algorithm grid-jps");
    assert_eq!(report["agents"], 2);
}

#[test]
fn a_wrong_call_or_an_unusable_file_exits_with_2() {
    let folder = Folder::new();
    for call in ["bake yard.ron --no-such-flag", "bake absent.obj"] {
        assert_eq!(folder.output_with_code(call, 2), "");
    }
}
