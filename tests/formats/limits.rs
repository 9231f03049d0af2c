//! Small files that ask for too much. Each would take gigabytes or minutes unless it were refused first.

use std::path::PathBuf;

use wayglass::{Level, NavWorld};

use crate::support::*;

#[track_caller]
fn assert_refused(name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    let error = Level::load(scratch_file(&format!("limits/{name}"), contents)).unwrap_err();
    assert!(error.to_string().contains(cause) && error.line().or(error.byte()).is_some(), "{error}");
}

/// A sparse file, which takes no room on the disk.
fn zeros(name: &str, length: u64) -> PathBuf {
    let path = scratch_file(&format!("limits/{name}"), "");
    std::fs::File::create(&path).unwrap().set_len(length).unwrap();
    path
}

fn nested(depth: usize) -> String {
    format!("(version: 1, objects: [{}Ground(size: (1, 1)){}])", "Group(objects: [".repeat(depth), "])".repeat(depth))
}

#[test]
fn groups_nest_32_deep_and_no_deeper() {
    assert_eq!(Level::from_scene(&nested(32)).unwrap().triangles().len(), 2);
    for depth in [33, 100_000] {
        assert_refused("deep.ron", nested(depth), "nest more than 32 deep");
    }
    let chain: String = (0..5000).map(|link| format!(r#""{link}": [Prefab(name: "{}")],"#, link + 1)).collect();
    assert_refused(
        "chain.ron",
        format!(r#"(version: 1, prefabs: {{{chain}}}, objects: [Prefab(name: "0")])"#),
        "32 deep",
    );
}

#[test]
fn a_scene_is_counted_before_it_is_built() {
    let row = |prefab: &str| format!(r#"Row(prefab: "{prefab}", from: (0, 0, 0), to: (9, 0, 0), count: 10000)"#);
    let rows_of =
        |object: &str| format!(r#"prefabs: {{"a": [{object}], "b": [{}]}}, objects: [{}]"#, row("a"), row("b"));
    let hills = "(at: (0, 0), radius: 3000, height: 1),".repeat(300);
    let stops = "(0, 0, 0),".repeat(1001);
    for (fields, cause) in [
        (rows_of("Ground(size: (1, 1))"), "5000000 objects"),
        (rows_of("Cylinder(radius: 1, height: 1, sides: 10000)"), "50000000 triangles"),
        (rows_of(r#"Prefab(name: "b")"#), "use itself"),
        (format!("objects: [Terrain(size: (2000, 2000), hills: [{hills}])]"), "terrain under hills"),
        (format!(r#"objects: [], npcs: [(name: "Ant", count: 10000, route: Loop([{stops}]))]"#), "stops"),
        (r#"objects: [Model(path: "much.ron")]"#.to_owned(), "cannot be a model, in itself"),
    ] {
        assert_refused("much.ron", format!("(version: 1, {fields})"), cause);
    }
}

#[test]
fn maps_are_counted_before_they_are_built() {
    assert_refused(
        "wide.map",
        format!("type octile\nheight 9000\nwidth 9000\nmap\n{}", ".".repeat(9000)),
        "50000000 cells",
    );
    assert_refused("round.mesh", format!("mesh 2 1 1 0 0 0 1001{}", " 0".repeat(2002)), "1000 corners");
}

#[test]
fn copies_of_a_model_are_counted_before_they_are_placed() {
    scratch_file("limits/copied.obj", format!("v 0 0 0\nv 0 0 1\nv 1 0 0\n{}", "f 1 2 3\n".repeat(5001)));
    let row = r#"Row(prefab: "a", from: (0, 0, 0), to: (9, 0, 0), count: 10000)"#;
    let scene = format!(r#"(version: 1, prefabs: {{"a": [Model(path: "copied.obj")]}}, objects: [{row}])"#);
    assert_refused("copied.ron", scene, "50000000 triangles");
}

#[test]
fn a_long_ready_made_mesh_opens() {
    const COUNT: u32 = 130_000;
    let points: String = (0..=COUNT).map(|x| format!("{x} 0\n{x} 1\n")).collect();
    let square = |x: u32| format!("1 4 {} {} {} {} 0 0 0 0\n", 2 * x + 1, 2 * x + 3, 2 * x + 4, 2 * x + 2);
    let squares: String = (0..COUNT).map(square).collect();
    let path = scratch_file("limits/long.mesh", format!("mesh 3 {} {COUNT}\n{points}{squares}", 2 * COUNT + 2));
    assert_eq!(Level::load(path).unwrap().triangles().len(), 2 * COUNT as usize);
}

#[test]
fn a_file_that_is_too_large_is_not_read() {
    let others = ["obj", "gltf", "glb", "map", "mesh", "nav"].map(|extension| (extension, 2048));
    for (extension, megabytes) in [("ron", 64), ("wgnav", 1024)].into_iter().chain(others) {
        let path = zeros(&format!("large.{extension}"), (megabytes << 20) + 1);
        let error = Level::load(&path).unwrap_err().to_string();
        std::fs::remove_file(path).unwrap();
        assert!(error.contains(&format!("the limit is {megabytes} MB")), "{error}");
    }
}

#[test]
fn a_saved_world_is_counted_before_it_is_built() {
    let mut file = baked(&[], wide_agent().with_tile(128.0)).world().to_bytes();
    // Each of these tiles of the grid would take a megabyte.
    let entries = (0..2048u32).flat_map(|tile| [1, tile % 64, tile / 64, 0, 0]).flat_map(u32::to_le_bytes);
    file.splice(32..32, entries);
    file[24..28].copy_from_slice(&2048u32.to_le_bytes());
    exercise::seal(&mut file);
    assert!(NavWorld::from_bytes(&file).unwrap_err().to_string().contains("400000000 cells in its tiles"));
}
