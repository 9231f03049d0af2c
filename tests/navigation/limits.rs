//! Small files that ask for too much. Were one not refused before it was built, it would take gigabytes.

use std::path::PathBuf;

use wayglass::glam::Vec3;
use wayglass::level::{LoadOptions, UpAxis};
use wayglass::{BakeError, BakeSettings, Level, NavWorld};

use crate::support::*;

#[track_caller]
fn assert_refused(name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    let error = Level::load(scratch_file(&format!("limits/{name}"), contents)).unwrap_err();
    assert!(error.to_string().contains(cause) && error.line().or(error.byte()).is_some(), "{error}");
}

/// It takes no room on the disk.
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
    let hills = "(at: (0, 0), radius: 300, height: 1),".repeat(100);
    let stops = "(0, 0, 0),".repeat(1000);
    for (fields, cause) in [
        (rows_of("Ground(size: (1, 1))"), "200000 objects"),
        (rows_of("Cylinder(radius: 1, height: 1, sides: 10000)"), "10000000 triangles"),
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
fn ready_made_meshes_have_a_limit_on_their_corners() {
    const COUNT: u32 = 125_001;
    let points: String = (0..=COUNT).map(|x| format!("{x} 0\n{x} 1\n")).collect();
    let square = |x: u32| format!("1 4 {} {} {} {} 0 0 0 0\n", 2 * x + 1, 2 * x + 3, 2 * x + 4, 2 * x + 2);
    let squares: String = (0..COUNT).map(square).collect();
    assert_refused("long.mesh", format!("mesh 3 {} {COUNT}\n{points}{squares}", 2 * COUNT + 2), "500000 corners");
    // In version 1, an area with nothing in it takes 59 bytes.
    let header = [0xFEED_FACE, 1, COUNT].map(u32::to_le_bytes).concat();
    assert_refused("long.nav", [header, vec![0; 59 * COUNT as usize]].concat(), "125000 areas");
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
    let moving =
        |size| format!("{terrain}, movers: [(track: [(0, 0, 0), (9, 0, 0)], speed: 1, objects: [Box(size: {size})])]");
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
        (moving("(9, 1, 9)"), usual, coarse, false),
        (moving("(900, 1, 900)"), usual, coarse, true),
        (format!("{terrain}, doors: [(name: \"gate\", from: (0, 0, 0), to: (9e4, 0, 0))]"), usual, coarse, true),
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
    for (name, megabytes) in
        [("obj", 128), ("gltf", 256), ("glb", 512), ("ron", 6), ("map", 64), ("mesh", 16), ("nav", 32), ("wgnav", 1024)]
    {
        let error = Level::load(zeros(&format!("large.{name}"), (megabytes << 20) + 1)).unwrap_err().to_string();
        assert!(error.contains(&format!("the limit is {megabytes} MB")), "{error}");
        assert_eq!(error.contains("export it as .glb"), ["obj", "gltf"].contains(&name), "{error}");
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
