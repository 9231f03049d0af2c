//! glTF and GLB files.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use wayglass::Level;
use wayglass::glam::Vec3;

use crate::support::*;
use crate::{triangle, upward_area};

/// Holds a 10 m quad. Accessor 0 has its corners in the order of a strip, 1 has indices, and 2 has six loose vertices.
fn gltf(primitives: &str, nodes: &str) -> String {
    let corners = [[0.0f32, 0.0, 0.0], [0.0, 0.0, 10.0], [10.0, 0.0, 0.0], [10.0, 0.0, 10.0]];
    let indices = [0u8, 1, 2, 2, 1, 3];
    let vertices = corners.into_iter().chain(indices.map(|index| corners[usize::from(index)]));
    let bytes: Vec<u8> = vertices.flatten().flat_map(f32::to_le_bytes).chain(indices).collect();
    let data = base64::prelude::BASE64_STANDARD.encode(bytes);
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{nodes}],
        "meshes": [{{"primitives": [{primitives}]}}],
        "buffers": [{{"byteLength": 126, "uri": "data:application/octet-stream;base64,{data}"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 126}}],
        "accessors": [
            {{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4}},
            {{"bufferView": 0, "byteOffset": 120, "componentType": 5121, "type": "SCALAR", "count": 6}},
            {{"bufferView": 0, "byteOffset": 48, "componentType": 5126, "type": "VEC3", "count": 6}}]}}"#
    )
}

const INDEXED: &str = r#"{"attributes": {"POSITION": 0}, "indices": 1}"#;
const PLAIN_NODE: &str = r#"{"mesh": 0}"#;

fn glb(json: &str) -> Vec<u8> {
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    [b"glTF", &length(2)[..], &length(20 + json.len()), &length(json.len()), b"JSON", json.as_bytes()].concat()
}

#[test]
fn a_quad_bakes_alike_as_a_list_loose_vertices_or_a_strip_and_lines_are_skipped() {
    let lines_and_points = r#"{"attributes": {"POSITION": 0}, "mode": 1}, {"attributes": {"POSITION": 0}, "mode": 0}"#;
    let forms = [
        INDEXED,
        r#"{"attributes": {"POSITION": 2.0}}"#,
        r#"{"attributes": {"POSITION": 2}}"#,
        r#"{"attributes": {"POSITION": 0}, "mode": 5}"#,
    ];
    let expected = format!("{:?}", baked(&objects("Ground(at: (5, 0, 5), size: (10, 10))"), wide_agent()).world());
    for form in forms {
        let json = gltf(&format!("{form}, {lines_and_points}"), PLAIN_NODE);
        for file in [scratch_file("quad.gltf", &json), scratch_file("quad.glb", glb(&json))] {
            let level = Level::load(file).unwrap();
            assert!(format!("{:?}", baked(&level.triangles(), wide_agent()).world()) == expected, "{form}");
            assert!(matches!(&level.warnings[..], [warning] if warning.contains("2 primitives of lines or points")));
        }
    }
}

#[test]
fn a_mirrored_gltf_node_or_parent_still_faces_up() {
    for nodes in [r#"{"mesh": 0, "scale": [-1, 1, 1]}"#, r#"{"children": [1], "scale": [-1, 1, 1]}, {"mesh": 0}"#] {
        let triangles = Level::load(scratch_file("mirrored.gltf", gltf(INDEXED, nodes))).unwrap().triangles();
        assert_eq!(upward_area(&triangles), 100.0);
        assert!(triangles.as_flattened().iter().all(|corner| corner.x <= 0.0));
    }
}

#[test]
fn a_broken_gltf_names_its_cause() {
    let edits = [
        (r#""POSITION": 0"#, r#""POSITION": 9"#, "accessor 9 is used, but there are only 3"),
        (r#""count": 4"#, r#""count": 3"#, "uses vertex 3"),
        (r#""count": 4"#, r#""count": 18446744073709551615"#, "do not fit"),
        (PLAIN_NODE, r#"{"children": [0]}"#, "its own ancestor"),
        (r#""buffer": 0, "byteLength": 126"#, r#""buffer": 0, "byteLength": 999"#, "past the end"),
        (
            "data:application/octet-stream;base64,",
            "absent%20file.bin\", \"name\": \"",
            "absent file.bin: cannot be read",
        ),
        (
            r#""scenes""#,
            r#""extensionsRequired": ["KHR_draco_mesh_compression"], "scenes""#,
            "compressed with KHR_draco",
        ),
        (r#""2.0""#, r#""1.0""#, "only version 2"),
        ("]}", "", "not valid glTF"),
    ];
    for (good, bad, cause) in edits {
        let error =
            Level::load(scratch_file("broken.gltf", gltf(INDEXED, PLAIN_NODE).replacen(good, bad, 1))).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn nothing_about_looks_can_stop_a_gltf_from_loading() {
    let looks = r#""extensionsRequired": ["KHR_texture_basisu", "KHR_materials_unlit", "ACME_bends"], "extras": 5,
        "images": [{"uri": "absent.ktx2"}], "textures": [{"extensions": {"KHR_texture_basisu": {"source": 7}}}],
        "materials": [{"alphaMode": 3, "normalTexture": {}}], "cameras": [{}], "animations": [{}], "scenes""#;
    let primitive =
        r#"{"attributes": {"POSITION": 0, "NORMAL": 99, "ODD": 1}, "indices": 1, "material": 4, "extras": "x"}"#;
    let level =
        Level::load(scratch_file("looks.gltf", gltf(primitive, PLAIN_NODE).replace(r#""scenes""#, looks))).unwrap();
    assert_eq!(
        (upward_area(&level.triangles()), level.warnings),
        (100.0, vec!["ignored the required extensions ACME_bends".into()])
    );
}

#[test]
fn compressed_geometry_is_refused_by_name_unless_it_has_a_plain_copy() {
    let draco = r#"{"attributes": {"POSITION": 0}, "indices": 1, "extensions": {"KHR_draco_mesh_compression": {}}}"#;
    let load =
        |json: String| Level::load(scratch_file("compressed.glb", glb(&json))).map_err(|error| error.to_string());
    assert!(load(gltf(draco, PLAIN_NODE)).is_ok());
    let error = load(gltf(draco, PLAIN_NODE).replace(r#""bufferView": 0,"#, "")).unwrap_err();
    assert!(error.contains("KHR_draco_mesh_compression") && error.contains("export it again"), "{error}");
    let meshopt = gltf(INDEXED, PLAIN_NODE)
        .replace("uri", "name")
        .replace(r#""buffer": 0"#, r#""buffer": 0, "extensions": {"EXT_meshopt_compression": {}}"#);
    assert!(load(meshopt).unwrap_err().contains("compressed with EXT_meshopt_compression"));
}

#[test]
fn instances_and_sparse_positions_read_alike_from_gltf_and_glb() {
    let [text, binary] = ["quads.gltf", "quads.glb"].map(|name| Level::load(fixture(name)).unwrap().triangles());
    assert!(text == binary && upward_area(&text) == 108.0);
    assert!([at(13.0, 6.0), Vec3::new(-5.0, 1.0, 6.0)].iter().all(|corner| text.as_flattened().contains(corner)));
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
    let load = |uri: &str, stride: usize| {
        let sparse = json!({
            "count": 1,
            "indices": {"bufferView": 1, "byteOffset": 4 * length, "componentType": 5125},
            "values": {"bufferView": 1, "byteOffset": 4 * length + 4},
        });
        let indexed = |accessor: usize| json!({"attributes": {"POSITION": 0}, "indices": accessor});
        let document = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}, indexed(1), indexed(2)]}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": length, "type": "VEC3"},
                {"bufferView": 1, "componentType": 5125, "count": length, "type": "SCALAR", "sparse": sparse},
                {"bufferView": 1, "componentType": 5125, "count": length - 3, "type": "SCALAR"},
            ],
            "bufferViews": [
                {"buffer": 0, "byteLength": 36 * length, "byteStride": stride},
                {"buffer": 0, "byteOffset": 36 * length, "byteLength": 4 * length + 8},
            ],
            "buffers": [{"uri": uri, "byteLength": bytes.len()}],
        });
        Level::load(scratch_file("long.gltf", document.to_string()))
    };
    let backwards = triangles.iter().rev().map(|&[a, b, c]| [c, b, a]);
    let expected = triangles.iter().copied().chain(backwards.clone()).chain(backwards.take(COUNT - 1));
    let embedded = data_uri(&bytes);
    for uri in ["long.bin", &embedded] {
        assert!(load(uri, 36).unwrap().triangles().into_iter().eq(expected.clone()));
    }
    assert!(load(&embedded.replacen("AAAA", "AA?A", 1), 36).unwrap_err().to_string().contains("not valid base64"));
    assert!(load("long.bin", 256).unwrap_err().to_string().contains("a stride of 256"));
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

fn bytes_of(triangles: &[Triangle]) -> Vec<u8> {
    triangles.as_flattened().iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect()
}

/// A mesh for each buffer, which is given with its number of triangles. Each mesh is placed in turn, and then again.
fn gltf_of(buffers: &[(String, usize)]) -> Value {
    let each = |item: &dyn Fn(usize, usize) -> Value| -> Vec<Value> {
        buffers.iter().enumerate().map(|(index, &(_, count))| item(index, count)).collect()
    };
    let nodes = each(&|index, _| json!({"mesh": index}));
    json!({
        "asset": {"version": "2.0"},
        "nodes": ([&nodes[..], &nodes].concat()),
        "meshes": each(&|index, _| json!({"primitives": [{"attributes": {"POSITION": index}}]})),
        "accessors": each(&|view, count| json!({"bufferView": view, "componentType": 5126, "count": 3 * count, "type": "VEC3"})),
        "bufferViews": each(&|index, count| json!({"buffer": index, "byteLength": 36 * count})),
        "buffers": each(&|index, _| json!({"uri": buffers[index].0})),
    })
}

#[test]
fn many_embedded_buffers_read_alike_whatever_their_lengths_and_escapes() {
    let meshes: Vec<Vec<Triangle>> = (1..90).map(|count| (count..2 * count).map(triangle).collect()).collect();
    // The extra bytes give the base64 each kind of padding.
    let buffer = |own: &Vec<Triangle>| (data_uri(&[bytes_of(own), vec![0; own.len() % 3]].concat()), own.len());
    let text = gltf_of(&meshes.iter().map(buffer).collect::<Vec<_>>()).to_string();
    for text in [text.clone(), text.replace('/', "\\/"), text.replace('=', "\\u003d"), text.replace('=', "")] {
        for bytes in [utf16(&text), text.into_bytes()] {
            assert!(Level::load(scratch_file("many.gltf", bytes)).unwrap().triangles() == meshes.concat().repeat(2));
        }
    }
}

#[test]
fn damage_to_base64_is_found_where_no_accessor_reads() {
    let uri = data_uri(&[0; 3600]);
    for damage in ["!", "    ", "=", "\0"] {
        let damaged = format!("{}{damage}{}", &uri[..2037], &uri[2037..]);
        let error = Level::load(scratch_file("damaged.gltf", gltf_of(&[(damaged, 1)]).to_string())).unwrap_err();
        assert!(error.to_string().contains("buffer 0 is not valid base64"), "{error}");
    }
}

#[test]
fn a_fault_after_an_embedded_buffer_keeps_its_place() {
    let text = gltf_of(&[(data_uri(&[0; 3600]), 100)]).to_string().replace(r#""nodes":["#, r#""nodes":[?"#);
    let offset = text.find('?').unwrap();
    assert!(offset > 4800);
    let error = Level::load(scratch_file("place.gltf", format!("\n{text}"))).unwrap_err();
    assert!(error.line() == Some(2) && error.to_string().ends_with(&format!("column {}", offset + 1)), "{error}");
    for (text, offset) in [(&text[..], offset), (&text[..3000], 2999)] {
        let [version, whole, own] = [2, 20 + text.len(), text.len()].map(|number| (number as u32).to_le_bytes());
        let glb = [b"glTF", &version, &whole, &own, b"JSON", text.as_bytes()].concat();
        assert_eq!(Level::load(scratch_file("place.glb", glb)).unwrap_err().byte(), Some(20 + offset));
    }
}
