//! glTF and GLB files.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use wayglass::Level;
use wayglass::glam::{Mat4, Quat, Vec3};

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
        (r#""POSITION": 0"#, r#""POSITION": -1"#, "mesh 0 is not valid"),
        (r#""POSITION": 0"#, r#""POSITION": 4294967296"#, "is used, but there are only 3"),
        (r#""indices": 1"#, r#""mode": 7"#, "mesh 0 has a primitive of an unknown mode"),
        (r#""VEC3""#, r#""MAT4""#, "accessor 0 does not hold numbers of the type VEC3"),
        (r#""buffer": 0"#, r#""buffer": 1"#, "buffer view 0 uses buffer 1"),
        (PLAIN_NODE, r#"{"mesh": 0, "scale": [3e38, 1, 1]}"#, "node 0 moves a vertex"),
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
fn instances_and_sparse_positions_read_alike_from_gltf_and_glb() {
    let [text, binary] = ["quads.gltf", "quads.glb"].map(|name| Level::load(fixture(name)).unwrap().triangles());
    assert!(text == binary && upward_area(&text) == 108.0);
    assert!([at(13.0, 6.0), Vec3::new(-5.0, 1.0, 6.0)].iter().all(|corner| text.as_flattened().contains(corner)));
}

#[test]
fn an_interleaved_buffer_reads_alike_by_index_and_in_order() {
    const COUNT: usize = 500;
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
    assert!(load("long.bin", 40).unwrap_err().to_string().contains("accessor 0 has 1500 elements, which do not fit"));
}

pub fn data_uri(bytes: &[u8]) -> String {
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

/// The indexed quad, to be edited.
pub fn quad() -> Value {
    serde_json::from_str(&gltf(INDEXED, PLAIN_NODE)).unwrap()
}

fn push(list: &mut Value, item: Value) -> usize {
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

/// Adds an accessor that has a buffer of its own, and returns its index.
pub fn add_accessor(document: &mut Value, mut accessor: Value, bytes: impl IntoIterator<Item = u8>) -> usize {
    let bytes = Vec::from_iter(bytes);
    let buffer = push(&mut document["buffers"], json!({"uri": data_uri(&bytes), "byteLength": bytes.len()}));
    accessor["bufferView"] =
        push(&mut document["bufferViews"], json!({"buffer": buffer, "byteLength": bytes.len()})).into();
    push(&mut document["accessors"], accessor)
}

#[track_caller]
fn load(name: &str, document: &Value) -> Level {
    Level::load(scratch_file(name, document.to_string())).unwrap()
}

#[track_caller]
fn assert_is_quad_at(triangles: &[Triangle], transform: impl Fn(Vec3) -> Vec3, tolerance: f32) {
    let corners = [(0.0, 0.0), (0.0, 10.0), (10.0, 0.0), (10.0, 0.0), (0.0, 10.0), (10.0, 10.0)];
    let expected = corners.map(|(x, z)| transform(at(x, z)));
    let is_near =
        triangles.as_flattened().iter().zip(expected).all(|(corner, expected)| corner.distance(expected) <= tolerance);
    assert!(triangles.len() == 2 && is_near, "{triangles:?} is not {expected:?}");
}

#[test]
fn what_exporters_get_wrong_outside_the_geometry_does_not_matter() {
    for (good, odd) in [
        (r#""count": 4"#, r#""count": 4e0, "name": "\ud800", "max": [1e999], "sparse": null"#),
        (PLAIN_NODE, r#"{"mesh": 0, "children": [1]}, []"#),
        (r#""buffer": 0, "#, r#""target": "none", "byteStride": 0, "#),
        (r#""nodes": [0]}"#, r#""nodes": [0.0]}, {}"#),
        (r#""mesh": 0"#, r#""mesh": 0, "camera": -1, "skin": -1, "extensions": {"KHR_lights_punctual": 1}"#),
        (r#""POSITION": 0"#, r#""POSITION": 0, "NORMAL": -1, "COLOR_x": null, "é": 1, "": 2"#),
        (r#""indices": 1"#, r#""indices": 1, "mode": null, "material": -1, "targets": 7}, {"#),
        (r#""count": 6}]"#, r#""count": 6}, {}], "skins": 7"#),
        (r#"{"asset": "#, "\u{feff}{\"asset\":\u{a0}"),
    ] {
        let json = gltf(INDEXED, PLAIN_NODE);
        assert!(json.contains(good));
        let level = Level::load(scratch_file("odd.gltf", json.replacen(good, odd, 1) + "\0")).unwrap();
        assert_is_quad_at(&level.triangles(), |corner| corner, 0.0);
    }
}

#[test]
fn a_glb_may_have_a_chunk_of_an_unknown_kind() {
    let mut file = [&glb(&quad().to_string())[..], b"\x04\0\0\0ACMEdata"].concat();
    let length = (file.len() as u32).to_le_bytes();
    file[8..12].copy_from_slice(&length);
    assert_is_quad_at(&Level::load(scratch_file("chunks.glb", file)).unwrap().triangles(), |corner| corner, 0.0);
}

#[test]
fn only_the_default_scene_is_read() {
    let mut document = quad();
    document["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "translation": [0, 3, 0]}]);
    (document["scenes"], document["scene"]) = (json!([{"nodes": [0]}, {"nodes": [1]}]), json!(1));
    assert_is_quad_at(&load("scenes.gltf", &document).triangles(), |corner| corner.with_y(3.0), 0.0);
}

#[test]
fn a_hidden_node_is_left_out_with_all_that_is_under_it() {
    let visibility = |is_visible: bool| json!({"KHR_node_visibility": {"visible": is_visible}});
    let mut document = quad();
    document["extensionsRequired"] = json!(["KHR_node_visibility"]);
    document["nodes"] = json!([
        {"mesh": 0, "children": [1], "extensions": visibility(true)},
        {"mesh": 0, "children": [2], "extensions": visibility(false)},
        {"mesh": 0, "extensions": visibility(true)},
    ]);
    let level = load("hidden.gltf", &document);
    assert_is_quad_at(&level.triangles(), |corner| corner, 0.0);
    assert_eq!(level.warnings, ["left out 2 meshes that KHR_node_visibility hides"]);
}

#[test]
fn only_its_joints_move_a_skinned_mesh() {
    let mut document = quad();
    let fours = json!({"componentType": 5121, "type": "VEC4", "count": 4});
    let joints = add_accessor(&mut document, fours.clone(), [0, 1, 0, 0].repeat(4));
    let weights = add_accessor(&mut document, fours, [51, 204, 0, 0].repeat(4));
    document["accessors"][weights]["normalized"] = true.into();
    document["meshes"][0]["primitives"][0]["attributes"] =
        json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    let inverse_binds = [Mat4::IDENTITY, Mat4::from_translation(-Vec3::Y)].map(|matrix| matrix.to_cols_array());
    let bytes = inverse_binds.into_iter().flatten().flat_map(f32::to_le_bytes);
    let inverse_binds = add_accessor(&mut document, json!({"componentType": 5126, "type": "MAT4", "count": 2}), bytes);
    document["skins"] = json!([{"joints": [2, 3], "inverseBindMatrices": inverse_binds}]);
    document["scenes"][0]["nodes"] = json!([0, 2, 3]);
    document["nodes"] = json!([
        {"children": [1], "translation": [50, 0, 0]},
        {"mesh": 0, "skin": 0, "scale": [-2, 2, 2]},
        {},
        {"translation": [0, 1, 0]},
    ]);
    assert_is_quad_at(&load("skinned.gltf", &document).triangles(), |corner| corner, 1e-5);

    // This joint has four fifths of the weight.
    document["nodes"][3]["translation"][1] = 6.into();
    assert_is_quad_at(&load("skinned.gltf", &document).triangles(), |corner| corner.with_y(4.0), 1e-5);

    document["skins"][0]["joints"][0] = 9.into();
    let level = load("skinned.gltf", &document);
    assert_is_quad_at(&level.triangles(), |corner| corner, 0.0);
    assert!(level.warnings[0].contains("skin 0 has a joint that is not in the scene"));
}

#[test]
fn quantised_rotations_do_not_distort_instances() {
    // Each is a quarter turn about Y.
    let shorts = [0i16, 23170, 0, 23170].map(i16::to_le_bytes).concat();
    for (component, bytes) in [(5120, vec![0, 90, 0, 90]), (5122, shorts)] {
        for is_normalised in [true, false] {
            let mut document = quad();
            let accessor = json!({"componentType": component, "normalized": is_normalised, "type": "VEC4", "count": 1});
            let rotations = add_accessor(&mut document, accessor, bytes.clone());
            document["nodes"][0]["extensions"] =
                json!({"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": rotations}}});
            let turn = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
            assert_is_quad_at(&load("turned.gltf", &document).triangles(), |corner| turn * corner, 1e-5);
        }
    }
}

#[test]
fn every_way_to_write_a_uri_opens() {
    let expected = [triangle(1), triangle(63)];
    let bytes = [bytes_of(&expected), vec![255]].concat();
    let base64 = BASE64_STANDARD.encode(&bytes);
    let escaped = |bytes: &[u8]| bytes.iter().map(|byte| format!("%{byte:02X}")).collect::<String>();
    scratch_file("uris/sub/a\u{a0}é b.bin", &bytes);
    for uri in [
        "sub/a\u{a0}é b.bin".to_owned(),
        "./sub\\a%C2%A0%c3%a9%20b.bin".to_owned(),
        format!("DATA:application/gltf-buffer;BASE64,{base64}"),
        format!("data:;base64,{}", escaped(base64.as_bytes())),
        format!("data:application/octet-stream,{}", escaped(&bytes)),
    ] {
        let json = gltf_of(&[(uri, 2)]).to_string();
        for file in [format!("\u{feff}{json}").into_bytes(), glb(&json)] {
            assert_eq!(Level::load(scratch_file("uris/model.gltf", file)).unwrap().triangles(), expected.repeat(2));
        }
    }
}

/// Sets each value in a document, in turn, to things that it should not be.
#[test]
fn no_wrong_value_anywhere_in_the_json_causes_a_panic() {
    fn pointers(value: &Value, pointer: String) -> Vec<String> {
        let children: Vec<(String, &Value)> = match value {
            Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
            Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
            _ => Vec::new(),
        };
        let mut all: Vec<_> =
            children.into_iter().flat_map(|(key, child)| pointers(child, format!("{pointer}/{key}"))).collect();
        all.push(pointer);
        all
    }
    let wrong = json!([null, "", "MAT3", [], {}, -1, 0, 1, 3, 5120, u32::MAX, 1e300]);
    let compressed =
        ["ground-draco-standard", "copies-meshopt", "skinned-meshopt"].map(|name| format!("compressed/{name}.glb"));
    for name in compressed.iter().map(String::as_str).chain(["quads.glb"]) {
        let (original, mut refused) = (unpack_glb(name), 0);
        for pointer in pointers(&original, String::new()) {
            for value in wrong.as_array().unwrap() {
                let mut document = original.clone();
                *document.pointer_mut(&pointer).unwrap() = value.clone();
                match Level::load(scratch_file("wrong.gltf", document.to_string())) {
                    Ok(level) => assert!(level.triangles().as_flattened().iter().all(|corner| corner.is_finite())),
                    Err(_) => refused += 1,
                }
            }
        }
        assert!(refused > 0 && !load("wrong.gltf", &original).triangles().is_empty());
    }
}

/// A GLB fixture's JSON, with its binary chunk embedded.
pub fn unpack_glb(name: &str) -> Value {
    let file = read_fixture(name);
    let (json, rest) = file[20..].split_at(u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize);
    let mut document: Value = serde_json::from_slice(json).unwrap();
    document["buffers"][0]["uri"] = data_uri(&rest[8..]).into();
    document
}
