//! Small files that ask for too much. Were one not refused before it was built, it would take gigabytes.

use wayglass::glam::Vec3;
use wayglass::level::{LoadOptions, UpAxis};
use wayglass::{BakeError, BakeSettings, Level, NavWorld};

use crate::support::*;

#[track_caller]
fn assert_refused(name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    let error = Level::load(scratch_file(&format!("limits/{name}"), contents)).unwrap_err();
    assert!(error.to_string().contains(cause) && error.line().or(error.byte()).is_some(), "{error}");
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
    let hills = "(at: (0, 0), radius: 1, height: 1),".repeat(100);
    let stops = "(0, 0, 0),".repeat(1000);
    for (fields, cause) in [
        (rows_of("Ground(size: (1, 1))"), "200000 objects"),
        (rows_of("Cylinder(radius: 1, height: 1, sides: 10000)"), "20000000 triangles"),
        (rows_of(r#"Prefab(name: "b")"#), "use itself"),
        (format!("objects: [Terrain(size: (3000, 3000), hills: [{hills}])]"), "hills times points"),
        (format!(r#"objects: [], npcs: [(name: "Ant", count: 10000, route: Loop([{stops}]))]"#), "stops"),
        (r#"objects: [Model(path: "much.ron")]"#.to_owned(), "cannot be a model, in itself"),
    ] {
        assert_refused("much.ron", format!("(version: 1, {fields})"), cause);
    }
}

#[test]
fn models_and_maps_are_counted_before_they_are_built() {
    let gltf = String::from_utf8(read_fixture("quads.gltf")).unwrap();
    assert_refused("copies.gltf", gltf.replace(r#""count": 2}"#, r#""count": 20000000}"#), "20000000 triangles");
    assert_refused("face.obj", format!("v 0 0 0\nf{}", " 1".repeat(10_001)), "10000 corners");
    assert_refused(
        "wide.map",
        format!("type octile\nheight 9000\nwidth 9000\nmap\n{}", ".".repeat(9000)),
        "50000000 cells",
    );
    assert_refused("round.mesh", format!("mesh 2 1 1 0 0 0 1001{}", " 0".repeat(2002)), "1000 corners");
}

/// 1,280,000 triangles on 64 million cells.
const WIDE_TERRAIN: &str = "Terrain(size: (1600, 1600), spacing: 2)";

#[test]
fn a_heavy_level_is_refused_by_its_first_triangles_just_when_its_bake_would_be() {
    let (usual, terrain) = (LoadOptions::default(), format!("objects: [{WIDE_TERRAIN}]"));
    let [own, coarse, bounded]: [fn(BakeSettings) -> BakeSettings; 3] = [
        |settings| settings,
        |settings| settings.with_cell(0.25),
        |settings| settings.with_bounds(Vec3::splat(-9.0), Vec3::splat(9.0)),
    ];
    let cancelled = wayglass::Progress::default();
    cancelled.cancel();
    for (fields, options, adjust, is_refused) in [
        (terrain.clone(), usual, own, true),
        (terrain.clone(), usual, coarse, false),
        (terrain.clone(), usual, bounded, false),
        (terrain.clone(), usual.with_scale(0.5), own, false),
        (terrain.clone(), usual.with_up(UpAxis::Z), own, false),
        (format!("settings: (cell: 0.25), {terrain}"), usual, own, false),
        (format!("settings: (cell: 0.25), {terrain}"), usual.with_scale(2.0), own, true),
        (format!("objects: [Ground(size: (9, 9)), Decor([{WIDE_TERRAIN}])]"), usual, own, false),
    ] {
        let path = scratch_file("limits/heavy.ron", format!("(version: 1, {fields})"));
        let mut whole = Level::load_with(&path, &options).unwrap();
        whole.settings = adjust(whole.settings);
        match Level::load_to_bake(&path, &options, adjust) {
            Ok(level) => assert!(!is_refused && level == whole, "{fields}"),
            Err(error) => {
                assert!(is_refused && error.to_string().contains("heavy.ron: with only its first 1"), "{error}");
                assert!(matches!(whole.bake_with_progress(&cancelled), Err(BakeError::TooLarge { .. })));
            }
        }
    }
}

#[test]
fn a_file_that_is_too_large_is_not_read() {
    for (name, megabytes) in [("obj", 512), ("glb", 512), ("ron", 12), ("map", 64), ("nav", 32), ("wgnav", 1024)] {
        let path = scratch_file(&format!("limits/large.{name}"), "");
        std::fs::File::create(&path).unwrap().set_len((megabytes << 20) + 1).unwrap();
        let error = Level::load(&path).unwrap_err().to_string();
        std::fs::remove_file(path).unwrap();
        assert!(error.contains(&format!("the limit is {megabytes} MB")), "{error}");
    }
}

#[test]
fn a_saved_world_is_counted_before_it_is_built() {
    let mut file = baked(&[], wide_agent().with_tile(128.0)).world().to_bytes();
    // An empty world ends with its number of tiles. Each of these would take a megabyte.
    file.pop();
    file.extend([0x80, 0x10]);
    file.extend((0..2048u16).flat_map(|tile| [tile as u8 % 64 * 2, (tile / 64) as u8 * 2, 0]));
    exercise::seal(&mut file);
    assert!(NavWorld::from_bytes(&file).unwrap_err().to_string().contains("400000000 cells in its tiles"));
}
