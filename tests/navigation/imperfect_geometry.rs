//! Geometry as exporters really write it: wound the wrong way, not watertight, full of gaps, or short of headroom.

use base64::Engine;
use wayglass::glam::Vec3;
use wayglass::{BakeSettings, Level, NavWorld, PathRequest};

use crate::baking::{moved, placements};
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
