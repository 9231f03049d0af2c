//! Geometry as exporters really write it: wound the wrong way, not watertight, full of gaps, or short of headroom.

use base64::Engine;
use wayglass::glam::{Affine3A, Vec3};
use wayglass::{AgentSize, BakeSettings, Baker, Diagnosis, Level, NavWorld, PathRequest, Progress};

use crate::baking::{moved, placements};
use crate::support::clearance::assert_walkable;
use crate::support::*;

fn model(name: &str) -> Vec<Triangle> {
    Level::load(fixture(name)).unwrap().triangles()
}

fn reversed(triangles: &[Triangle]) -> Vec<Triangle> {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

fn two_sided() -> BakeSettings {
    BakeSettings::default().with_two_sided(true)
}

/// Asserts whether there is a way from `start` to `goal` at each placement.
#[track_caller]
fn assert_joined(is_joined: bool, level: &[Triangle], settings: BakeSettings, [start, goal]: [Vec3; 2]) {
    for placement in placements(24) {
        let [start, goal] = [start, goal].map(|point| placement.transform_point3(point));
        let path = baked(&moved(level, placement), settings.with_tile(3.0)).find(&PathRequest::new(start, goal));
        let arrives = path.is_complete() && end(&path).distance(goal) < 0.3;
        assert_eq!(arrives, is_joined, "{settings:?} at {placement}: {path:?}");
    }
}

fn has_floor_at(world: &NavWorld, point: Vec3) -> bool {
    world.nearest_point(point).is_some_and(|nearest| nearest.distance(point) < 0.15)
}

/// Asserts whether there is floor at a point at each placement.
#[track_caller]
fn assert_floor(is_floor: bool, level: &[Triangle], settings: BakeSettings, point: Vec3) {
    for placement in placements(12) {
        let world = wayglass::bake(&moved(level, placement), &settings.with_tile(3.0)).unwrap();
        assert_eq!(has_floor_at(&world, placement.transform_point3(point)), is_floor, "{point} at {placement}");
    }
}

/// Writes a glTF file with one primitive for each group of triangles, whose material may be `doubleSided`.
fn gltf_file(name: &str, groups: &[(&[Triangle], bool)]) -> std::path::PathBuf {
    let (mut bytes, mut accessors, mut primitives) = (Vec::new(), Vec::new(), Vec::new());
    for (index, &(triangles, is_double_sided)) in groups.iter().enumerate() {
        accessors.push(serde_json::json!({
            "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "type": "VEC3", "count": triangles.len() * 3,
        }));
        primitives.push(serde_json::json!({"attributes": {"POSITION": index}, "material": u8::from(is_double_sided)}));
        bytes.extend(triangles.as_flattened().iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
    }
    let uri = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&bytes));
    let document = serde_json::json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": primitives}], "materials": [{}, {"doubleSided": true}], "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}], "buffers": [{"uri": uri, "byteLength": bytes.len()}],
    });
    scratch_file(name, document.to_string())
}

const UP_THE_RAMP: [Vec3; 2] = [Vec3::new(-4.0, 0.0, 0.0), Vec3::new(9.0, 2.0, 0.0)];

#[test]
fn a_ramp_that_is_inside_out_is_climbed_only_when_two_sided() {
    assert_joined(false, &model("inside-out.obj"), BakeSettings::default(), UP_THE_RAMP);
    assert_joined(true, &model("inside-out.obj"), two_sided(), UP_THE_RAMP);
}

#[test]
fn a_two_sided_floor_has_the_same_ledges_whichever_way_it_is_wound() {
    for placement in placements(12) {
        let sheet = [[at(0.0, 0.0), at(0.0, 5.0), at(7.0, 5.0)], [at(0.0, 0.0), at(7.0, 5.0), at(7.0, 0.0)]];
        let sheet = moved(&sheet, placement);
        let [up, down] = [&sheet, &reversed(&sheet)].map(|sheet| wayglass::bake(sheet, &two_sided()).unwrap());
        assert!(up.area() > 20.0 && contents(&up) == contents(&down), "{placement}");
    }
}

#[test]
fn two_sides_put_no_floor_in_a_solid_or_on_the_underside_of_a_slab() {
    let level = objects(
        "Ground(size: (16, 10)), Box(at: (-4, 0, 0), size: (4, 4, 4)), Box(at: (3, 3, 0), size: (4, 2.5, 4)),
         Box(at: (0, 9, 0), size: (5, 0.05, 5)), Box(at: (12, 3, 0), size: (5, 5, 5), tilt: (20, 10))",
    );
    for placement in placements(8) {
        let level = moved(&level, placement);
        let one_sided = wayglass::bake(&level, &BakeSettings::default()).unwrap();
        assert!(contents(&wayglass::bake(&level, &two_sided()).unwrap()) == contents(&one_sided));
        let exported = Level::load(gltf_file("all-double-sided.gltf", &[(&level, true)])).unwrap();
        assert_eq!(exported.triangles().len(), level.len());
        assert!(contents(&exported.bake().unwrap()) == contents(&one_sided));
    }
}

#[test]
fn a_room_keeps_its_floor_when_two_sided() {
    assert_floor(true, &reversed(&objects("Box(size: (6, 3, 6))")), two_sided(), Vec3::ZERO);
}

#[test]
fn only_a_double_sided_material_is_floor_on_its_back() {
    let face_down = |x: f32| [[at(x, 0.0), at(x + 9.0, 0.0), at(x, 9.0)]];
    let groups = [(0.0, true), (10.0, false), (20.0, true), (30.0, true), (40.0, false)];
    let faces = groups.map(|(x, _)| face_down(x));
    let primitives: Vec<_> = faces.iter().zip(groups).map(|(face, (_, is_double))| (&face[..], is_double)).collect();
    let file = gltf_file("some-double-sided.gltf", &primitives);
    let scene = r#"(version: 1, objects: [Model(path: "some-double-sided.gltf")])"#;
    for path in [file, scratch_file("some-double-sided.ron", scene)] {
        let world = Level::load(path).unwrap().bake().unwrap();
        for (x, is_double_sided) in groups {
            assert_eq!(has_floor_at(&world, at(x + 2.0, 2.0)), is_double_sided, "{x}");
        }
    }
}

fn diagnose(triangles: &[Triangle], settings: BakeSettings) -> Vec<Diagnosis> {
    let mut level = level("Ground(size: (1, 1))");
    (level.parts[0].triangles, level.settings) = (triangles.to_vec(), settings);
    level.diagnose(level.bake().ok().as_ref())
}

/// The triangles of a scene's objects, less those that face straight down at the height `base`.
fn bottomless(scene: &str, base: f32) -> Vec<Triangle> {
    objects(scene).into_iter().filter(|face| face.iter().any(|corner| (corner.y - base).abs() > 1e-4)).collect()
}

#[test]
fn a_ramp_or_staircase_that_is_inside_out_is_diagnosed_and_the_remedy_mends_it() {
    for (length, height, width) in [(6, 2.0, 3.0), (3, 0.8, 1.6), (12, 5.0, 4.0)] {
        let floors =
            objects(&format!("Ground(size: (40, 12)), Box(at: ({}, 0, 0), size: (4, {height}, 6))", length + 2));
        let way_up = |kind: &str| format!("{kind}(from: (0, 0, 0), to: ({length}, {height}, 0), width: {width})");
        let looks_up = |&[a, b, c]: &Triangle| (b - a).cross(c - a).y > 0.0;
        let sheet: Vec<Triangle> = objects(&way_up("Ramp")).into_iter().filter(looks_up).collect();
        for way_up in [objects(&way_up("Ramp")), objects(&way_up("Stairs")), sheet] {
            let [sound, wrong] = [way_up.clone(), reversed(&way_up)].map(|way_up| [floors.clone(), way_up].concat());
            for placement in placements(6) {
                let (mut settings, wrong) = (BakeSettings::default(), moved(&wrong, placement));
                assert_eq!(diagnose(&moved(&sound, placement), settings), []);
                let [diagnosis @ Diagnosis::InsideOut(near)] = diagnose(&wrong, settings)[..] else {
                    panic!("{length} m long, in {} triangles, at {placement}", way_up.len())
                };
                assert!(near.distance(placement.transform_point3(Vec3::new(length as f32, height, 0.0) / 2.0)) < 0.5);
                diagnosis.apply(&mut Default::default(), &mut settings);
                assert_eq!(diagnose(&wrong, settings), []);
            }
            assert_joined(true, &wrong, two_sided(), [at(-3.0, 0.0), Vec3::new(length as f32 + 2.0, height, 0.0)]);
        }
    }
}

#[test]
fn rooms_and_sloping_ceilings_are_not_diagnosed_as_inside_out() {
    let ground = objects("Ground(at: (0, -0.1, 0), size: (30, 30))");
    for room in ["Box(size: (8, 3, 8))", "Roof(size: (10, 4, 10))", "Cylinder(radius: 6, height: 4, top_radius: 1)"] {
        let level = [ground.clone(), reversed(&objects(room))].concat();
        for placement in placements(6) {
            assert_eq!(diagnose(&moved(&level, placement), BakeSettings::default()), [], "{room}");
        }
    }
    assert_eq!(diagnose(&model("low-stairs.obj"), BakeSettings::default()), []);
}

#[test]
fn a_solid_with_no_bottom_has_no_floor_inside_it() {
    assert_floor(false, &model("no-bottom.obj"), BakeSettings::default(), Vec3::ZERO);
    assert_floor(true, &model("no-bottom.obj"), BakeSettings::default(), Vec3::Y * 3.0);
    let shapes = [
        "Box(at: (0, BASE, 0), size: (2, 3, 7))",
        "Box(at: (0, BASE, 0), size: (9, 12, 9))",
        "Cylinder(at: (0, BASE, 0), radius: 3, height: 4)",
        "Cylinder(at: (0, BASE, 0), radius: 5, height: 5, top_radius: 0)",
        "Ramp(from: (-5, BASE, 0), to: (3, 5, 0), width: 4)",
        "Box(at: (0, BASE, 0), size: (4, 3, 4)), Box(at: (4, BASE, 0), size: (4, 3, 4))",
        "Box(at: (0, BASE, 0), size: (4, 3, 4)), Box(at: (1, BASE, 1), size: (4, 5, 4))",
    ];
    for (shape, base) in shapes.into_iter().flat_map(|shape| [0.0, -0.5, 0.05].map(|base| (shape, base))) {
        let level = [objects("Ground(size: (16, 16))"), bottomless(&shape.replace("BASE", &base.to_string()), base)];
        for settings in [BakeSettings::default(), two_sided().with_cell(0.1)] {
            assert_floor(false, &level.concat(), settings, Vec3::ZERO);
        }
    }
}

#[test]
fn a_box_with_no_bottom_is_solid_on_a_slope_on_an_upper_storey_and_on_seams_in_the_floor() {
    let (settings, box_) = (BakeSettings::default(), bottomless("Box(size: (4, 3, 4))", 0.0));
    assert_floor(false, &moved(&model("no-bottom.obj"), Affine3A::from_rotation_z(0.3)), settings, Vec3::ZERO);

    let storeys =
        [objects("Ground(at: (0, -3, 0), size: (9, 9)), Box(at: (0, -0.2, 0), size: (9, 0.2, 9))"), box_.clone()];
    assert_floor(false, &storeys.concat(), settings, Vec3::ZERO);
    assert_floor(true, &storeys.concat(), settings, Vec3::Y * -3.0);

    let tiled = objects("Terrain(size: (12, 12), spacing: 4, hills: [(at: (6, 6), radius: 3, height: 1)])");
    assert_floor(false, &[tiled, box_.clone()].concat(), settings, Vec3::ZERO);

    let stacked =
        [objects("Ground(at: (0, -3, 0), size: (9, 9)), Box(at: (0, -3, 0), size: (4, 3, 4))"), box_].concat();
    assert_floor(false, &stacked, settings, Vec3::ZERO);
    assert_floor(false, &stacked, settings, Vec3::Y * -3.0);
}

#[test]
fn a_closed_box_with_one_side_wound_inwards_is_still_solid() {
    let box_ = objects("Box(at: (0, -0.5, 0), size: (4, 4, 4))");
    for side in 0..6 {
        let wrong = 2 * side..2 * side + 2;
        let level = [
            &objects("Ground(size: (9, 9))"),
            &box_[..wrong.start],
            &reversed(&box_[wrong.clone()]),
            &box_[wrong.end..],
        ];
        assert_floor(false, &level.concat(), two_sided(), Vec3::ZERO);
        assert_floor(true, &level.concat(), two_sided(), Vec3::Y * 3.5);
    }
}

#[test]
fn rooms_tables_tunnels_sheds_and_lofts_keep_their_floor() {
    let box_ = bottomless("Box(size: (6, 3, 6))", 0.0);
    // One sheet of wall round a doorway, in place of the box's wall at x = 3.
    let on_wall = |z: f32, y: f32| Vec3::new(3.0, y, z);
    let [outer, inner] =
        [(3.0, 3.0), (0.8, 2.2)].map(|(z, y)| [on_wall(-z, 0.0), on_wall(-z, y), on_wall(z, y), on_wall(z, 0.0)]);
    let frame = (0..3).flat_map(|i| [[outer[i], outer[i + 1], inner[i + 1]], [outer[i], inner[i + 1], inner[i]]]);
    let shed = box_.iter().filter(|face| face.iter().any(|corner| corner.x < 0.0)).copied().chain(frame).collect();
    let tunnel = box_.iter().filter(|[a, b, c]| a.x != b.x || b.x != c.x).copied().collect();
    let legs =
        [(2, 2), (2, -2), (-2, 2), (-2, -2)].map(|(x, z)| format!("Box(at: ({x}, 0, {z}), size: (0.2, 2.2, 0.2))"));
    let table = [bottomless(&legs.join(","), 0.0), bottomless("Box(at: (0, 2.2, 0), size: (5, 0.5, 5))", 2.2)].concat();
    let roof = bottomless("Cylinder(at: (0, -0.5, 0), radius: 6, height: 5, top_radius: 0, sides: 4)", -0.5);
    let shelters = [
        reversed(&box_),
        table,
        tunnel,
        shed,
        bottomless("Cylinder(at: (0, 1, 0), radius: 5, height: 3, top_radius: 0)", 1.0),
        [roof, objects("Ground(at: (0, -3, 0), size: (16, 16))")].concat(),
        [bottomless("Box(size: (10, 6, 10))", 0.0), reversed(&box_)].concat(),
    ];
    for shelter in shelters {
        for settings in [BakeSettings::default(), two_sided()] {
            assert_floor(true, &[objects("Ground(size: (16, 16))"), shelter.clone()].concat(), settings, Vec3::ZERO);
        }
    }
}

/// A flight of stairs from x = 0, with a landing at its top, under a sloping slab that is `headroom` above the nosings.
fn low_stairs(rise: f32, run: f32, headroom: f32) -> (Vec<Triangle>, [Vec3; 2]) {
    let (length, height) = (10.0 * run, 10.0 * rise);
    let scene = format!(
        "Ground(size: (14, 6)), Stairs(from: (0, 0, 0), to: ({length}, {height}, 0), width: 1.8, steps: 10),
         Box(at: ({}, 0, 0), size: (3, {height}, 1.8))",
        length + 1.5
    );
    let slope = |corner: Vec3| corner + Vec3::Y * (rise + headroom + corner.x * rise / run);
    let slab = objects(&format!("Box(at: ({}, 0, 0), size: ({length}, 0.2, 1.8))", length / 2.0));
    let level = objects(&scene).into_iter().chain(slab.into_iter().map(|face| face.map(slope)));
    (level.collect(), [at(-2.0, 0.0), Vec3::new(length + 1.5, height, 0.0)])
}

#[test]
fn stairs_are_climbed_if_there_is_headroom_over_their_nosings() {
    let ends = [at(-2.0, 0.0), Vec3::new(6.0, 2.7, 0.0)];
    assert_joined(true, &model("low-stairs.obj"), BakeSettings::default(), ends);
    for (rise, run, cell) in [(0.18, 0.28, 0.2), (0.18, 0.28, 0.05), (0.2, 0.24, 0.2), (0.12, 0.4, 0.3)] {
        for (headroom, is_enough) in [(2.0, true), (1.82, true), (1.75, false)] {
            let (level, ends) = low_stairs(rise, run, headroom);
            assert_joined(is_enough, &level, BakeSettings::default().with_cell(cell), ends);
        }
    }
}

#[test]
fn a_ramp_under_a_parallel_ceiling_needs_only_the_height_of_the_agent() {
    for (headroom, is_enough) in [(1.81, true), (1.78, false)] {
        let ramp = "Ground(size: (16, 6)), Ramp(from: (0, 0, 0), to: (4, 3, 0), width: 2), Box(at: (5.5, 0, 0), size: (3, 3, 2))";
        let slab = objects("Box(at: (2, 0, 0), size: (4, 0.2, 2))");
        let slab = slab.into_iter().map(|face| face.map(|corner| corner + Vec3::Y * (headroom + 0.75 * corner.x)));
        let level: Vec<Triangle> = objects(ramp).into_iter().chain(slab).collect();
        assert_joined(is_enough, &level, BakeSettings::default(), [at(-2.0, 0.0), Vec3::new(5.5, 3.0, 0.0)]);
    }
}

#[test]
fn a_ceiling_that_slopes_down_to_a_flat_floor_is_still_a_wall() {
    let level = objects("Ground(size: (12, 8)), Ramp(from: (4, 0.2, 0), to: (-2, 4, 0), width: 4, thickness: 0.2)");
    for placement in placements(12) {
        let (level, settings) = (moved(&level, placement), BakeSettings::default());
        let [start, goal] = [at(-1.0, 0.0), at(5.0, 0.0)].map(|point| placement.transform_point3(point));
        for path in by_every_algorithm(&baked(&level, settings), start, goal) {
            assert!(path.is_complete());
            assert_walkable(&path, &level, &settings, 0.3);
        }
    }
}

/// Two platforms `height` above the ground, joined by a deck of bars that is about 2 m wide and 3 m long.
fn grating(bar: f32, gap: f32, height: f32, is_lengthwise: bool) -> (Vec<Triangle>, [Vec3; 2]) {
    let pitch = bar + gap;
    let count = (if is_lengthwise { 2.0 } else { 3.0 } / pitch).round();
    let length = if is_lengthwise { 3.0 } else { count * pitch + gap };
    let mut scene = format!("Ground(at: (2, {}, 0), size: (12, 6)),", -height);
    for x in [-1.0, length + 1.0] {
        scene += &format!("Box(at: ({x}, -0.1, 0), size: (2, 0.1, 2)),");
    }
    for place in (0..count as u32).map(|index| index as f32 * pitch + gap + bar / 2.0) {
        scene += &match is_lengthwise {
            true => format!("Box(at: (1.5, -0.03, {}), size: (3, 0.03, {bar})),", place - 1.0),
            false => format!("Box(at: ({place}, -0.03, 0), size: ({bar}, 0.03, 2)),"),
        };
    }
    (objects(&scene), [at(-1.0, 0.0), at(length + 1.0, 0.0)])
}

#[test]
fn stairs_of_grating_are_climbed() {
    for cell in [0.2, 0.1, 0.04] {
        let settings = BakeSettings::default().with_cell(cell);
        assert_joined(true, &model("grating.obj"), settings, [at(-3.0, 0.0), Vec3::new(5.0, 2.0, 0.0)]);
    }
}

#[test]
fn a_gap_that_a_foot_bridges_is_floor_at_any_height_and_a_wider_one_is_not() {
    for cell in [0.2, 0.06] {
        let settings = BakeSettings::default().with_cell(cell);
        for (bar, gap, height) in [(0.02, 0.05, 0.6), (0.01, 0.14, 1.5), (0.1, 0.12, 5.0), (0.03, 0.1, 0.41)] {
            for is_lengthwise in [false, true] {
                let (level, ends) = grating(bar, gap, height, is_lengthwise);
                assert_joined(true, &level, settings, ends);
            }
        }
        let (level, ends) = grating(0.1, if cell < 0.1 { 0.18 } else { 0.45 }, 3.0, false);
        assert_joined(false, &level, settings, ends);
    }
}

#[test]
fn the_edge_of_a_grating_is_a_ledge() {
    for (cell, is_lengthwise) in [(0.2, false), (0.2, true), (0.05, false), (0.05, true)] {
        let (level, _) = grating(0.02, 0.08, 3.0, is_lengthwise);
        for placement in placements(12) {
            let world = wayglass::bake(&moved(&level, placement), &BakeSettings::default().with_cell(cell)).unwrap();
            let nearest = world.nearest_point(placement.transform_point3(at(1.5, 0.9))).unwrap();
            let from_edge = 1.0 - placement.inverse().transform_point3(nearest).z;
            assert!((0.39 - cell / 2.0..0.41 + 1.5 * cell).contains(&from_edge), "{from_edge} at {placement}");
        }
    }
}

#[test]
fn imperfect_geometry_bakes_the_same_in_any_tiles_and_after_any_edit() {
    let box_ = bottomless("Box(at: (-4, 0, 0), size: (3, 3, 3))", 0.0);
    let pieces = [
        box_[..5].to_vec(),
        low_stairs(0.18, 0.28, 1.9).0,
        moved(&grating(0.02, 0.12, 1.0, false).0, Affine3A::from_translation(at(0.0, 6.0))),
        box_[5..].to_vec(),
        objects("Box(at: (1, 0, 6.8), size: (0.3, 1, 0.3))"),
    ];
    let small = AgentSize::new(0.2, 1.0);
    for (placement, cell) in placements(4).zip([0.2, 0.05, 0.07, 0.1]) {
        let settings = BakeSettings::default().with_cell(cell).with_other_size(small);
        let (mut baker, mut all) = (Baker::new(&settings.with_tile(5.0)).unwrap(), Vec::new());
        for (key, piece) in (0..).zip(&pieces) {
            baker.set_piece(key, moved(piece, placement));
            all.extend(moved(piece, placement).into_iter().rev());
            let edited = baker.bake(&Progress::default()).unwrap();
            assert!(contents(&edited) == contents(&wayglass::bake(&all, &settings.with_tile(5.0)).unwrap()), "{key}");
        }
        let nodes = |tile: f32| {
            let world = wayglass::bake(&all, &settings.with_tile(tile)).unwrap();
            let mut nodes: Vec<_> = world.nodes().map(|node| node.position().to_array().map(f32::to_bits)).collect();
            nodes.sort_unstable();
            nodes
        };
        assert!(nodes(0.8) == nodes(25.0), "{placement}");
    }
}

#[test]
fn a_coarse_terrain_is_not_taken_for_centimetres_but_a_level_with_walls_is() {
    let diagnose_size = |triangles: &[Triangle]| {
        let mut level = level("Ground(size: (1, 1))");
        level.parts[0].triangles = triangles.to_vec();
        level.diagnose(None)
    };
    for placement in placements(4) {
        for (size, spacing, extra) in [(500, 10, ""), (500, 25, ", depth: 30"), (300, 20, ""), (900, 50, "")] {
            let hills = "hills: [(at: (40, 0), radius: 120, height: 60), (at: (-90, 50), radius: 50, height: 45)]";
            let terrain = format!("Terrain(size: ({size}, {size}), spacing: {spacing}, {hills}{extra})");
            let terrain = objects(&format!("{terrain}, Box(at: (-100, 0, -100), size: (6, 20, 6))"));
            assert_eq!(diagnose_size(&moved(&terrain, placement)), [], "{size} m{extra}");
        }
        let room = reversed(&objects("Box(size: (5, 2.5, 4))"));
        let yard = objects("Ground(size: (6, 6)), Box(at: (1, 0, 1), size: (0.6, 0.6, 0.6))");
        let steps = objects("Ground(size: (5, 5)), Stairs(from: (0, 0, 0), to: (2, 1, 0), width: 2)");
        for level in [room, yard, steps] {
            let in_centimetres = moved(&level, placement * Affine3A::from_scale(Vec3::splat(100.0)));
            assert_eq!(diagnose_size(&in_centimetres), [Diagnosis::Units(0.01)]);
        }
    }
}
