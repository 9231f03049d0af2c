//! Files that are long enough to be read in several pieces.

use base64::prelude::{BASE64_STANDARD, Engine};
use rand::prelude::*;
use serde_json::{Value, json};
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

#[test]
fn any_spelling_of_an_objs_numbers_reads_as_the_standard_library_reads_it() {
    let mut random = StdRng::seed_from_u64(1);
    let (mut text, mut expected) = (String::new(), Vec::new());
    for number in 0..20_000 {
        let mut pick = |choices: &[&'static str]| *choices.choose(&mut random).unwrap();
        let gaps = [(); 4].map(|()| pick(&[" ", "\t", "  ", "\u{a0}", "\\\n", " \\ # why\r\n"]));
        let end = pick(&["\n", "\r\n", "\r", " \n", "#C:\\\n", " 1 0 0\n\no Tür\\1\n", "\nvt 0 \\\n0\n"]);
        let value = f64::from_bits(random.random::<u64>() >> 12 | 1 << 62) * 10f64.powi(random.random_range(-46..37));
        let words =
            [format!("{value:.0$}", number % 30), format!("{:e}", -value), format!("{value:+.0$E}", number % 12)];
        text += &format!("v{}{}{}{}{}{}{end}", gaps[0], words[0], gaps[1], words[1], gaps[2], words[2]);
        text += &format!("f -1//1{}+{1} {1:022}/1/1{end}", gaps[3], number + 1).replace(" 1 0 0", "");
        expected.push([Vec3::from(words.map(|word| word.parse().unwrap())); 3]);
    }
    assert!(Level::load(scratch_file("spellings.obj", text)).unwrap().triangles() == expected);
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

#[test]
fn any_kind_of_space_parts_the_words_of_an_obj() {
    let text = "o\u{3000}floor\nv 0 0 0\u{2009}\n\u{b}\nv 0\u{b}0 1\nv 1 0 0\nf 1 2 3";
    assert_eq!(Level::load(scratch_file("spaces.obj", text)).unwrap().triangles(), [triangle(0)]);
}

#[test]
fn a_stray_mark_does_not_cut_an_objs_number_in_two() {
    let load =
        |mark: char| Level::load(scratch_file("marks.obj", format!("v 0 0 0\nv 0 0 0{mark}1\nv 1 0 0\nf 1 2 3")));
    assert_eq!(load('\u{feff}').unwrap().triangles(), [triangle(0)]);
    assert_eq!(load('\u{1a}').unwrap_err().line(), Some(2));
    let joined = "v 0 0 0\u{feff}# more\n\u{feff}v 0 0 1\nv 1 0 0\nf 1 2 3\u{1a}\u{1a}";
    assert_eq!(Level::load(scratch_file("marks.obj", joined)).unwrap().triangles(), [triangle(0)]);
}

#[test]
fn a_heavy_model_keeps_its_warning_and_is_not_blamed_for_the_ground_under_it() {
    let text = format!("v 0 0 0\nv 0 0 0.01\nv 0.01 0 0\nl 1 2\n{}", "f 0000001 0000002 0000003\n".repeat(200_000));
    scratch_file("heavy/wide.obj", utf16(&text));
    scratch_file("heavy/many.obj", text + &"f 1 2 3\n".repeat(900_000));
    let load = |objects: &str| {
        let path = scratch_file("heavy/scene.ron", format!("(version: 1, objects: [{objects}])"));
        Level::load_to_bake(path, &Default::default(), |settings| settings)
    };
    let level = load(&format!(r#"Model(path: "many.obj"), {}"#, r#"Model(path: "wide.obj"),"#.repeat(6))).unwrap();
    assert_eq!((level.triangles().len(), level.warnings.len()), (2_300_000, 2));
    let error = load(r#"Ground(size: (9000, 9000)), Model(path: "many.obj")"#).unwrap_err().to_string();
    assert!(error.contains("9000 by 9000 m") && !error.contains("many.obj"), "{error}");
}
