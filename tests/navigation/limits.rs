//! Small files that ask for too much. Were one not refused before it was built, it would take gigabytes.

use std::path::PathBuf;

use serde_json::{Value, json};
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
fn models_and_maps_are_counted_before_they_are_built() {
    let gltf = String::from_utf8(read_fixture("quads.gltf")).unwrap();
    assert_refused("copies.gltf", gltf.replace(r#""count": 2}"#, r#""count": 20000000}"#), "10000000 triangles");
    assert_refused("face.obj", format!("v 0 0 0\nf{}", " 1".repeat(10_001)), "10000 corners");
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

#[test]
fn an_obj_has_limits_on_its_triangles_its_vertices_and_its_lines() {
    let faces = |count| format!("v 0 0 0\n{}", format!("f{}\n", " 1".repeat(10_000)).repeat(count));
    assert_refused("faces.obj", faces(1001), "line 1002: there are more than 10000000 triangles");
    assert_refused("cloud.obj", "v 0 0 0\n".repeat(8_100_000), "line 8000001: there are more than 8000000 vertices");
    for long in [" ".repeat(2 << 20), "\\\n".repeat(1 << 20)] {
        assert_refused("line.obj", faces(1) + &long, "line 3: the statement that begins here takes more than 1 MB");
    }
    let zigzag: String = (0..100).map(|x| format!("v {x} 0 {}\n", x % 2 * 9 + x % 99 * 99)).collect();
    let concave = format!("f{}\n", (1..=100).map(|number| format!(" {number}")).collect::<String>());
    assert_refused("concave.obj", zigzag + &concave.repeat(2001), "line 2101: the concave faces");
    scratch_file("limits/copied.obj", faces(101));
    let copies = r#"Model(path: "copied.obj"),"#.repeat(10);
    assert_refused("copied.ron", format!("(version: 1, objects: [{copies}])"), "10000000 triangles");
}

#[test]
fn a_scenes_obj_files_share_the_limit_on_size() {
    zeros("first.obj", 100 << 20);
    zeros("second.obj", 50 << 20);
    let scene =
        r#"(version: 1, objects: [Model(path: "first.obj"), Model(path: "./first.obj"), Model(path: "second.obj")])"#;
    assert_refused("shared.ron", scene, "second.obj: with the scene's other .obj files, it takes 150 MB");
}

#[test]
fn a_scenes_gltf_files_share_a_limit_on_their_json() {
    let padded = |megabytes: usize| [read_fixture("quads.gltf"), vec![b' '; megabytes << 20]].concat();
    scratch_file("limits/wordy.gltf", padded(17));
    scratch_file("limits/terse.gltf", padded(0));
    let scene = |other: &str| format!(r#"(version: 1, objects: [Model(path: "wordy.gltf"), Model(path: "{other}")])"#);
    assert!(Level::load(scratch_file("limits/json.ron", scene("wordy.gltf"))).is_ok());
    assert_refused("json.ron", scene("terse.gltf"), "its JSON is too long: it takes 18 MB, and the limit is 16 MB");
}

#[test]
fn a_gltf_has_limits_on_its_json_its_primitives_and_its_copies() {
    zeros("much.bin", 100 << 20);
    let accessor = |count: usize| json!({"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": count});
    let document = |vertices, copies, extras: Value| {
        let copied = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}});
        json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0, "extensions": copied}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [accessor(vertices), accessor(copies)],
            "bufferViews": [{"buffer": 0, "byteLength": 100 << 20}],
            "buffers": [{"uri": "much.bin"}],
            "extras": extras,
        })
    };
    for (document, cause) in [
        (document(8_000_001, 1, Value::Null), "accessor 0 has more than 8000000 elements"),
        (document(3, 1_000_001, Value::Null), "node 0 has more than 1000000 copies"),
        (document(3, 1, vec![json!({}); 300_000].into()), "300000 objects"),
        (document(3, 1, vec![json!([]); 300_000].into()), "300000 objects"),
        (document(3, 1, "x".repeat(48 << 20).into()), "the limit is 48 MB"),
    ] {
        let error = Level::load(scratch_file("limits/much.gltf", document.to_string())).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let textured = document(3, 1, format!("data:image/png;base64,{}", "A".repeat(48 << 20)).into());
    assert!(Level::load(scratch_file("limits/much.gltf", textured.to_string())).is_ok());
}

#[test]
fn a_gltfs_vertices_count_only_from_their_first_use_to_their_last() {
    zeros("pools.bin", 100 << 20);
    let load = |meshes: &[usize]| {
        let pool = |count: usize| json!({"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": count});
        let indices = json!({"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 3});
        let document = json!({
            "asset": {"version": "2.0"},
            "nodes": Vec::from_iter(meshes.iter().map(|mesh| json!({"mesh": mesh}))),
            "meshes": ([0, 1, 2].map(|pool| json!({"primitives": [{"attributes": {"POSITION": pool}, "indices": 3}]}))),
            "accessors": [pool(5_000_000), pool(5_000_000), pool(4), indices],
            "bufferViews": [{"buffer": 0, "byteLength": 100 << 20}],
            "buffers": [{"uri": "pools.bin"}],
        });
        Level::load(scratch_file("limits/pools.gltf", document.to_string()))
    };
    assert_eq!(load(&[[0, 2].repeat(50), [1, 2].repeat(50)].concat()).unwrap().triangles().len(), 200);
    assert!(load(&[0, 1, 0]).unwrap_err().to_string().contains("in use at once past 8000000"));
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
