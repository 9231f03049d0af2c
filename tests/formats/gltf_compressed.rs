//! glTF files that are compressed with Draco or meshoptimizer, and small files that expand hugely.
//!
//! `tests/fixtures/compressed/make.mjs` made the fixtures from our own geometry, with gltfpack and with Google's Draco
//! encoder. It has their versions and options.

use serde_json::{Value, json};
use wayglass::Level;

use crate::gltf::{quad, unpack_glb};
use crate::support::*;

/// The ground lies on the lattice that these are quantised to, so they have lost nothing.
const GROUNDS: [&str; 6] = [
    "compressed/ground-draco-standard.glb",
    "compressed/ground-draco-valence.glb",
    "compressed/ground-draco-sequential.glb",
    "compressed/ground-meshopt-ext.glb",
    "compressed/ground-meshopt-khr.glb",
    "compressed/ground-meshopt-float.glb",
];

fn triangles(name: &str) -> Vec<Triangle> {
    let level = Level::load(fixture(name)).unwrap();
    assert!(level.warnings.is_empty(), "{:?}", level.warnings);
    level.triangles()
}

/// Encoders reorder the triangles, and may start each at another corner.
#[track_caller]
fn assert_same_triangles(actual: &[Triangle], expected: &[Triangle], tolerance: f32) {
    assert_eq!(actual.len(), expected.len());
    for wanted in expected {
        let is_same =
            |own: &Triangle, turn: usize| (0..3).all(|n| own[(n + turn) % 3].distance(wanted[n]) <= tolerance);
        assert!(actual.iter().any(|own| (0..3).any(|turn| is_same(own, turn))), "{wanted:?} is missing");
    }
}

#[test]
fn a_compressed_level_bakes_as_the_uncompressed_one_does() {
    let plain = triangles("compressed/ground.glb");
    let bake = |triangles: &[Triangle]| baked(triangles, wide_agent()).world().to_bytes();
    let expected = bake(&plain);
    for name in GROUNDS {
        let decoded = triangles(name);
        assert_same_triangles(&decoded, &plain, 0.0);
        assert!(bake(&decoded) == expected, "{name}");
    }
}

#[test]
fn compressed_instances_and_skins_stand_where_the_uncompressed_ones_do() {
    for (name, tolerance) in [("copies", 0.005), ("skinned", 0.0)] {
        // The copies' translations, of up to 116 m, are rounded to 16 bits.
        let [packed, plain] = ["-meshopt", ""].map(|suffix| triangles(&format!("compressed/{name}{suffix}.glb")));
        assert_same_triangles(&packed, &plain, tolerance);
    }
}

#[cfg(feature = "sandbox")]
#[test]
fn a_compressed_level_keeps_its_texture_coordinates_and_colours() {
    use wayglass::glam::{Vec3, Vec3Swizzles};
    for name in GROUNDS {
        let triangles = triangles(name);
        let looks = wayglass::level::looks::Looks::load(&fixture(name), triangles.len()).unwrap();
        for (triangle, face) in triangles.iter().zip(looks.faces) {
            for ((corner, uv), colour) in triangle.iter().zip(face.uvs).zip(face.colours.unwrap()) {
                // Texture coordinates are rounded to 12 bits. Colours are rounded to 8, and again by the colour filter.
                assert!(uv.abs_diff_eq(corner.xz() / 16.0, 1.0 / 2048.0), "{name}: {uv} at {corner}");
                let expected = (corner / Vec3::new(16.0, 4.0, 16.0)).extend(1.0);
                assert!(colour.abs_diff_eq(expected, 2.0 / 255.0), "{name}: {colour} at {corner}");
            }
        }
    }
}

#[test]
fn a_plain_copy_is_read_in_place_of_the_compressed_data() {
    let mut document = quad();
    document["meshes"][0]["primitives"][0]["extensions"] = json!({"KHR_draco_mesh_compression": {}});
    document["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": {}});
    assert_eq!(Level::load(scratch_file("copy.gltf", document.to_string())).unwrap().triangles().len(), 2);
}

fn edited(name: &str, pointer: &str, value: impl Into<Value>) -> Value {
    let mut document = unpack_glb(name);
    *document.pointer_mut(pointer).unwrap() = value.into();
    document
}

const MESHOPT_VIEW: &str = "/bufferViews/0/extensions/KHR_meshopt_compression";

#[test]
fn broken_compression_names_its_mesh_accessor_or_view() {
    let ([draco, .., meshopt, _], ids) =
        (GROUNDS, "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes");
    for (document, cause) in [
        (edited(draco, "/bufferViews/0/byteLength", 100), "mesh 0 has Draco data that cannot be decoded"),
        (edited(GROUNDS[2], "/accessors/0/count", 3), "1058 faces"),
        (edited(draco, ids, json!({"POSITION": 9})), "accessor 1 has no data, and the Draco mesh has no POSITION"),
        (edited(draco, ids, json!({})), "accessor 1 has no data, and the Draco mesh has no POSITION"),
        (edited(meshopt, &format!("{MESHOPT_VIEW}/byteLength"), 100), "buffer view 0 has meshopt data that cannot"),
        (edited(meshopt, &format!("{MESHOPT_VIEW}/mode"), "ZIP"), "unknown variant `ZIP`"),
    ] {
        let error = Level::load(scratch_file("broken-compression.gltf", document.to_string())).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[cfg(all(feature = "cli", target_os = "linux"))]
#[test]
fn a_small_file_that_expands_hugely_is_refused_within_a_gigabyte() {
    use crate::gltf::{add_accessor, data_uri};

    // Each node places 100,000 instances of the quad.
    let instanced = |nodes: usize| {
        let mut document = quad();
        let accessor = json!({"componentType": 5120, "type": "VEC3", "count": 100_000});
        let attributes = json!({"TRANSLATION": add_accessor(&mut document, accessor, vec![1; 300_000])});
        let node = json!({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
        (document["nodes"], document["scenes"]) = (vec![node; nodes].into(), json!([]));
        document
    };
    let mut doubling = quad();
    doubling["nodes"] = (1..60).map(|next| json!({"children": [next, next]})).chain([json!({"mesh": 0})]).collect();
    let mut zeros = quad();
    zeros["accessors"][1] = json!({"componentType": 5121, "type": "SCALAR", "count": 30_000_000});
    // A Draco stream has a header, then its method and counts, which are varints, and here one attribute of positions.
    let draco = |method_and_counts: &[u8]| {
        let attribute = [1, 1, 0, 9, 3, 0, 0, 0];
        let stream = [b"DRACO\x02\x02\x01", method_and_counts, &[1], &[0; 12], &attribute, &[0; 64]].concat();
        let mut document = edited(GROUNDS[0], "/buffers/0/uri", data_uri(&stream));
        document["bufferViews"][0]["byteLength"] = stream.len().into();
        document
    };
    let huge: &[u8] = &[0xFF, 0xFF, 0xFF, 0x7F];
    // The first has that many vertices, faces and symbols. The second has one face, and that many vertices.
    let (edgebreaker, sequential) =
        ([&[1, 0, 0, 0], huge, huge, &[0], huge, &[0]].concat(), [&[0, 0, 0, 1], huge].concat());
    let meshopt = |count: u32| edited(GROUNDS[4], &format!("{MESHOPT_VIEW}/count"), count);
    for (document, cause) in [
        (instanced(10_000), "triangles, which is the limit"),
        (instanced(240), "not enough memory for 48000000 triangles"),
        (doubling, "has two parents"),
        (zeros, "accessor 1 claims 30000000 elements but has no data"),
        (edited(GROUNDS[0], "/accessors/0/count", u32::MAX), "triangles, which is the limit"),
        (draco(&edgebreaker), "268435455 faces"),
        (draco(&sequential), "decoded attribute bytes"),
        (meshopt(u32::MAX), "buffer view 0 expands the file past 4096 MB"),
        (meshopt(400_000_000), "buffer view 0 has meshopt data that cannot be decoded"),
    ] {
        let output = std::process::Command::new("sh")
            .args(["-c", r#"ulimit -v 1048576 && exec "$0" bake "$1""#, env!("CARGO_BIN_EXE_wayglass")])
            .arg(scratch_file("expanding.gltf", document.to_string()))
            // Each thread takes address space, and a machine may have any number of cores.
            .env("RAYON_NUM_THREADS", "1")
            .output()
            .unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code().is_some_and(|code| code != 0) && error.contains(cause), "{cause}: {error}");
    }
}
