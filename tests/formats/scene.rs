//! Scene files, good and bad.

use wayglass::glam::Vec3;
use wayglass::level::{LoadOptions, Route, UpAxis};
use wayglass::{BakeSettings, Level, PathStatus};

use crate::support::clearance::assert_walkable;
use crate::support::*;
use crate::upward_area;

fn volume(triangles: &[Triangle]) -> f32 {
    triangles.iter().map(|&[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn every_solid_is_closed_faces_outwards_and_has_its_volume() {
    let solids = [
        ("Box(size: (2, 3, 4), turn: 30, tilt: (10, 20))", 24.0),
        ("Roof(size: (2, 3, 4))", 12.0),
        ("Cylinder(radius: 1, height: 3, sides: 4)", 6.0),
        ("Cylinder(radius: 1, top_radius: 0, height: 3, sides: 4)", 2.0),
        ("Ramp(from: (0, 2, 0), to: (3, 0, 4), width: 2)", 10.0),
        ("Ramp(from: (0, 0, 0), to: (3, 2, 4), width: 2, thickness: 0.5)", 5.0),
        ("Stairs(from: (0, 0, 0), to: (4, 2, 0), width: 1, steps: 4)", 5.0),
        ("Prism(outline: [(0, 0), (3, 0), (3, 1), (1, 1), (1, 3), (0, 3)], height: 2)", 10.0),
        ("Prism(outline: [(3, 0), (0, 0), (0, 3), (1, 3), (1, 1), (3, 1), (3, 0)], height: 2)", 10.0),
        (
            "Wall(from: (0, 0, 0), to: (0, 1, 5), height: 3, thickness: 1, openings: [(at: 2, width: 1, sill: 1, height: 1)])",
            14.0,
        ),
        ("Terrain(size: (2, 2), heights: [[1, 1], [1, 3]], depth: 1)", 32.0 / 3.0),
    ];
    for (solid, expected) in solids {
        // Only a closed surface has the same volume wherever it stands.
        for place in ["", "at: (3, 5, -7), scale: (-1, 1, 1),"] {
            assert_near(volume(&objects(&format!("Group({place} objects: [{solid}])"))), expected, 1e-3);
        }
    }
}

#[test]
fn every_point_of_a_wide_terrain_has_the_height_of_all_its_hills() {
    let hills = [(-600.0, 0.0, 90.0, 0.0), (-88.0, 3.0, 7.5, 2.0), (420.0, -30.0, 25.0, 40.0), (0.0, 0.0, 2e3, 0.0)];
    let list =
        hills.map(|(x, z, radius, top)| format!("(at: ({x}, {z}), radius: {radius}, plateau: {top}, height: 2)"));
    for corner in objects(&format!("Terrain(size: (1200, 30), hills: [{}])", list.join(","))).into_flattened() {
        let rises = hills.map(|(x, z, radius, top): (f32, f32, f32, f32)| match (corner.x - x).hypot(corner.z - z) {
            distance if distance <= top => 2.0,
            distance if distance < radius => 1.0 + ((distance - top) / (radius - top) * std::f32::consts::PI).cos(),
            _ => 0.0,
        });
        assert_near(corner.y, rises.iter().sum::<f32>(), 1e-4);
    }
}

const SCENE: &str = r##"Scene(
    version: 1,
    name: "Yard",
    settings: (radius: 0.3, tile: 5),
    palette: {"moss": "#336633"},
    prefabs: {"post": [Box(size: (1, 2, 1))]},
    objects: [
        Terrain(size: (20, 20), colour: "moss", hills: [(at: (5, 5), radius: 4, plateau: 1, height: 1)]),
        Row(prefab: "post", from: (0, 0, -8), to: (8, 0, -8), count: 2, color: "#ff0000"),
        Decor([Prefab(name: "post", scale: 2)]),
    ],
    places: {"top": (5, 1, 5)},
    npcs: [(name: "Guard", speed: 3, route: Loop(["top", (-5, 0, 0)])), (name: "Cat", route: Wander(around: "top", radius: 4))],
)"##;

#[test]
fn a_scene_gives_its_colours_places_npcs_and_settings() {
    let level = Level::from_scene(SCENE).unwrap();
    let top = Vec3::new(5.0, 1.0, 5.0);
    assert_eq!((level.name.as_str(), level.places["top"]), ("Yard", top));
    assert_eq!(level.settings, BakeSettings::default().with_radius(0.3).with_tile(5.0));
    let looks: Vec<_> = level.parts.iter().map(|part| (part.colour, part.solid)).collect();
    assert_eq!(
        looks,
        [(Some([0x33, 0x66, 0x33]), true), (Some([255, 0, 0]), true), (Some([255, 0, 0]), true), (None, false)]
    );
    assert_eq!((level.npcs[0].speed, &level.npcs[0].route), (3.0, &Route::Loop(vec![top, at(-5.0, 0.0)])));
    assert_eq!(level.npcs[1].route, Route::Wander { around: top, radius: 4.0 });

    let pathfinder = baked(&level.triangles(), level.settings);
    let is_open =
        |point: Vec3| pathfinder.world().nearest_point(point).is_some_and(|floor| floor.distance(point) < 0.01);
    assert!(
        is_open(top)
            && is_open(at(0.0, 0.0))
            && is_open(at(4.0, -8.0))
            && !is_open(at(2.0, -8.0))
            && !is_open(at(6.0, -8.0))
    );
}

#[test]
fn a_broken_scene_names_its_line_or_its_cause() {
    let edits = [
        ("version: 1", "version: 2, weather: Rain", "version 2"),
        ("version: 1,", "", "version"),
        ("plateau", "plato", "line 8: Unexpected field named `plato`"),
        ("(1, 2, 1)", "(1, -2, 1)", "line 6: -2 must be more than 0"),
        ("(5, 1, 5)", "(5, NaN, 5)", "line 12: NaN must be a finite number"),
        ("Row(", "Rows(", "line 9"),
        ("count: 2", "count: 0", "from 1 to 10000"),
        ("radius: 0.3", "radius: -1", "radius is -1"),
        ("colour: \"moss\"", "colour: \"mos\"", "no colour named \"mos\"; the scene has [\"moss\"]"),
        ("#ff0000", "#f00", "#rrggbb"),
        ("[\"top\", ", "[\"summit\", ", "no place named \"summit\""),
        ("[\"top\", (-5, 0, 0)]", "[]", "\"Guard\" has no stops"),
        ("[Box(size: (1, 2, 1))]", "[Prefab(name: \"post\")]", "use itself"),
        ("to: (8, 0, -8)", "to: (0, 3, -8)", "no length"),
        ("size: (20, 20)", "size: (1e30, 20)", "limit"),
        ("scale: 2", "scale: 3e38", "not a finite number"),
        ("Prefab(name: \"post\", scale: 2)", "Model(path: \"absent.obj\")", "its model absent.obj: cannot be read"),
    ];
    for (good, bad, expected) in edits {
        let error = Level::from_scene(&SCENE.replacen(good, bad, 1)).unwrap_err().to_string();
        assert!(error.contains(expected) && !error.contains('\n'), "{error}");
    }
}

#[test]
fn a_scene_places_a_model_from_its_own_folder() {
    scratch_file("deck.obj", "v 0 0 0\nv 10 0 0\nv 10 10 0\nv 0 10 0\nf 1 2 3 4\n");
    let scene = scratch_file(
        "deck.ron",
        r#"(version: 1, objects: [Model(path: "deck.obj", up: Z, at: (0, 3, 0), scale: 0.5)])"#,
    );
    let triangles = Level::load(scene).unwrap().triangles();
    assert_near(upward_area(&triangles), 25.0, 1e-4);
    assert!(triangles.as_flattened().contains(&Vec3::new(5.0, 3.0, -5.0)));
}

#[test]
fn a_model_that_is_placed_many_times_gives_its_warnings_once() {
    scratch_file("warned/wire.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nl 1 2\nf 1 2 3\n");
    let copies = r#"Model(path: "wire.obj"),"#.repeat(6);
    let level = Level::load(scratch_file("warned/scene.ron", format!("(version: 1, objects: [{copies}])"))).unwrap();
    assert_eq!(level.triangles().len(), 6);
    assert!(matches!(&level.warnings[..], [warning] if warning.starts_with("wire.obj: skipped 1")));
}

#[test]
fn scale_and_up_apply_to_places_as_well_as_geometry() {
    let options = LoadOptions::default().with_scale(2.0).with_up(UpAxis::Z);
    let level = Level::load_with(scratch_file("scaled.ron", SCENE), &options).unwrap();
    assert_eq!(level.places["top"], Vec3::new(10.0, 10.0, -2.0));
    assert!(level.triangles().as_flattened().contains(&level.places["top"]));
    assert!(Level::load_with("village", &options.with_scale(0.0)).unwrap_err().to_string().contains("scale is 0"));
}

#[test]
fn a_fault_that_shows_only_after_parsing_still_has_its_line_or_byte() {
    let edits = [
        ("version-1.ron", "version: 1", "version: 3", 3),
        ("version-1.ron", "slope: 40", "slope: 140", 5),
        ("version-1.ron", r#"colour: "grass""#, r#"colour: "gras""#, 13),
        ("version-1.ron", "to: (-2, 2.2, -1)", "to: (-6, 2.2, -1)", 18),
        ("version-1.ron", r#"Chase("Hen 1")"#, r#"Chase("Fox")"#, 44),
        ("quads.gltf", r#"{"mesh": 1"#, r#"{"mesh": 2"#, 10),
        ("quads.gltf", r#""count": 6"#, r#""count": 600"#, 18),
        ("quads.gltf", r#""byteLength": 52"#, r#""byteLength": "52""#, 24),
        ("ell.mesh", "-1 1 -1 -1", "-1 -1 -1 -1", 13),
        ("deck.obj", "v 4 8 0", "v 4 8 -1.#IND00", 5),
        ("deck.obj", "v 4 8 0", "\0\0\0 8 0", 5),
    ];
    scratch_file("placed/deck.obj", read_fixture("deck.obj"));
    for (name, good, bad, line) in edits {
        let text = String::from_utf8(read_fixture(name)).unwrap().replace(good, bad);
        let error = Level::load(scratch_file(&format!("placed/bad-{name}"), text)).unwrap_err();
        assert_eq!(error.line(), Some(line), "{error}");
    }
    let cut_short = Level::load(scratch_file("placed/short.glb", &read_fixture("quads.glb")[..200])).unwrap_err();
    assert_eq!(cut_short.byte(), Some(8), "{cut_short}");
}

#[test]
fn every_kind_of_text_reads_alike_however_it_was_saved() {
    scratch_file("as saved é/deck.obj", read_fixture("deck.obj"));
    for name in ["version-1.ron", "deck.obj", "quads.gltf", "rooms.map", "ell.mesh"] {
        let (text, expected) = (String::from_utf8(read_fixture(name)).unwrap(), Level::load(fixture(name)).unwrap());
        let loose = text.replace(", ", ",\t").replace('\n', " \t\r\n").replace("0 \t\r\n", "0\r\n\r\n");
        let latin: Vec<u8> =
            text.replace(['A', 'E'], "\u{1}").bytes().map(|byte| if byte == 1 { 0xC9 } else { byte }).collect();
        let has_prose = name.ends_with("obj");
        for bytes in
            [format!("\u{feff}{}", loose.trim_end()).into_bytes()].into_iter().chain(has_prose.then_some(latin))
        {
            let level =
                Level::load(scratch_file(&format!("as saved é/{}", name.to_uppercase().replace('.', " 2.")), bytes))
                    .unwrap();
            assert_eq!((level.triangles(), level.npcs), (expected.triangles(), expected.npcs.clone()), "{name}");
        }
    }
    let named =
        Level::load(scratch_file("latin.ron", b"// \xe9\n(version: 1, name: \"Caf\xe9\", objects: [])")).unwrap();
    assert_eq!(named.name, "Café");
}

#[test]
fn a_scenes_names_are_read_in_the_encoding_that_they_were_saved_in() {
    use encoding_rs::{GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
    for (encoding, name) in [
        (UTF_8, "Größe"),
        (WINDOWS_1252, "L’église du village – entrée"),
        (WINDOWS_1251, "Деревня у большой реки"),
        (SHIFT_JIS, "川のそばにある小さな村"),
        (GBK, "大河旁边的一个小村庄"),
    ] {
        let text = format!("(\nversion: 1,\nname: \"{name}\",\nobjects: [])");
        let big_endian = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [encoding.encode(&text).0.into_owned(), utf16(&text), big_endian] {
            assert_eq!(Level::load(scratch_file("encoded.ron", bytes)).unwrap().name, name);
        }
    }
}

#[test]
fn a_git_lfs_pointer_is_named_for_what_it_is() {
    let pointer = scratch_file("pointer.glb", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
    assert!(Level::load(pointer).unwrap_err().to_string().contains("git lfs pull"));
}

#[test]
fn every_villager_can_walk_its_route_and_nobody_can_reach_the_yard() {
    let village = Level::load("village").unwrap();
    let triangles = village.triangles();
    let pathfinder = baked(&triangles, village.settings);
    let market = village.places["market"];
    assert_eq!(village.npcs.len(), 20);
    let stops = village.npcs.iter().flat_map(|npc| npc.route.points().into_iter().chain([npc.start]));
    for stop in stops.chain(village.places.values().copied()) {
        let path = pathfinder.find_path(market, stop);
        let expected = if stop == village.places["yard"] { PathStatus::Unreachable } else { PathStatus::Complete };
        assert!(path.status == expected && !path.goal_moved, "{stop}: {path:?}");
        assert_walkable(&path, &triangles, &village.settings, 0.2);
    }
}
