//! Files that are long enough to be read in several pieces.

use serde_json::json;
use wayglass::Level;
use wayglass::glam::Vec3;

use crate::support::*;

fn triangle(number: usize) -> Triangle {
    let corner = Vec3::new((number % 200) as f32, (number % 7) as f32, (number / 200) as f32);
    [corner, corner + Vec3::Z, corner + Vec3::X]
}

#[test]
fn a_long_obj_reads_alike_wherever_it_is_cut_and_a_fault_keeps_its_line() {
    let triangles: Vec<Triangle> = (0..80_000).map(triangle).collect();
    let statements = |(number, corners): (usize, &Triangle)| {
        let vertices = corners.map(|Vec3 { x, y, z }| format!("v {x} \\\n{y} {z} \\\n\n")).concat();
        format!("{vertices}f -3 \\\n{}/1 \\\n-1\n", 3 * number + 2)
    };
    let text: String = triangles.iter().enumerate().map(statements).collect();
    let utf16 =
        |text: &str| ("\u{feff}".encode_utf16().chain(text.encode_utf16())).flat_map(u16::to_le_bytes).collect();
    let encodings: [fn(&str) -> Vec<u8>; 4] =
        [|text| text.into(), |text| text.replace('\n', "\r\n").into(), |text| text.replace('\n', "\r").into(), utf16];
    for encode in encodings {
        let load = |ending: &str| Level::load(scratch_file("long.obj", encode(&(text.clone() + ending))));
        assert!(load("").unwrap().triangles() == triangles);
        // The first fault in the file is the one to report, though the second shows sooner.
        let error = load("f 1 2 240001\nv 0 0 nan").unwrap_err();
        assert!(error.line() == Some(12 * 80_000 + 1) && error.to_string().contains("only 240000 come"), "{error}");
    }
}

#[test]
fn a_long_gltf_buffer_reads_alike_by_index_and_in_order() {
    const COUNT: usize = 50_000;
    let triangles: Vec<Triangle> = (0..COUNT).map(triangle).collect();
    // The positions are interleaved with something else, the indices run backwards, and the last is mended by a sparse one.
    let vertex = |corner: &Vec3| [corner.to_array(), [f32::NAN; 3], [f32::NAN; 3]].concat();
    let mut bytes: Vec<u8> = triangles.as_flattened().iter().flat_map(vertex).flat_map(f32::to_le_bytes).collect();
    let (length, last) = (3 * COUNT, 3 * COUNT as u32 - 1);
    bytes.extend((1..=last).rev().chain([u32::MAX, last, 0]).flat_map(u32::to_le_bytes));
    scratch_file("long.bin", &bytes);
    let load = |stride: usize| {
        let sparse = json!({
            "count": 1,
            "indices": {"bufferView": 1, "byteOffset": 4 * length, "componentType": 5125},
            "values": {"bufferView": 1, "byteOffset": 4 * length + 4},
        });
        let document = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}, {"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": length, "type": "VEC3"},
                {"bufferView": 1, "componentType": 5125, "count": length, "type": "SCALAR", "sparse": sparse},
            ],
            "bufferViews": [
                {"buffer": 0, "byteLength": 36 * length, "byteStride": stride},
                {"buffer": 0, "byteOffset": 36 * length, "byteLength": 4 * length + 8},
            ],
            "buffers": [{"uri": "long.bin", "byteLength": bytes.len()}],
        });
        Level::load(scratch_file("long.gltf", document.to_string()))
    };
    let backwards = triangles.iter().rev().map(|&[a, b, c]| [c, b, a]);
    assert!(load(36).unwrap().triangles().into_iter().eq(triangles.iter().copied().chain(backwards)));
    assert!(load(256).unwrap_err().to_string().contains("a stride of 256"));
}
