//! Writes a navmesh as a binary glTF file, with one primitive for each area type.

use glam::Vec3;
use serde_json::{Value, json};

use crate::common::area::AreaType;
use crate::world::{NavWorld, Polygon};

/// glTF's code for components that are 32-bit floats.
const FLOAT: u32 = 5126;

/// In linear RGB.
fn colour(area: AreaType) -> [f32; 4] {
    match area {
        AreaType::GROUND => [0.05, 0.45, 0.6, 1.0],
        AreaType::ROAD => [0.79, 0.64, 0.34, 1.0],
        AreaType::MUD => [0.13, 0.06, 0.02, 1.0],
        AreaType::WATER => [0.02, 0.1, 0.7, 1.0],
        _ => [0.5, 0.15, 0.5, 1.0],
    }
}

pub(super) fn write(world: &NavWorld) -> Vec<u8> {
    let (mut binary, [mut accessors, mut materials, mut primitives]): (Vec<u8>, [Vec<Value>; 3]) = Default::default();
    for area in AreaType::all() {
        let polygons = world.polygons().filter(|polygon| polygon.area_type() == area);
        let corners: Vec<Vec3> = polygons.flat_map(Polygon::surface).flatten().collect();
        let bounds = [Vec3::min, Vec3::max].map(|extreme| corners.iter().copied().reduce(extreme));
        let [Some(min), Some(max)] = bounds else { continue };
        primitives.push(json!({"attributes": {"POSITION": accessors.len()}, "material": materials.len()}));
        accessors.push(json!({
            "bufferView": 0, "byteOffset": binary.len(), "componentType": FLOAT, "type": "VEC3",
            "count": corners.len(), "min": min, "max": max,
        }));
        let surface = json!({"baseColorFactor": colour(area), "metallicFactor": 0});
        materials.push(json!({"name": area, "pbrMetallicRoughness": surface}));
        binary.extend(corners.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
    }
    let mut text = json!({
        "asset": {"version": "2.0", "generator": "wayglass"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "navmesh", "mesh": 0}],
        "meshes": [{"primitives": primitives}],
        "materials": materials,
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": binary.len(), "byteStride": size_of::<Vec3>()}],
        "buffers": [{"byteLength": binary.len()}],
    })
    .to_string()
    .into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let chunks = [&length(text.len())[..], b"JSON", &text, &length(binary.len()), b"BIN\0", &binary].concat();
    [b"glTF", &2u32.to_le_bytes(), &length(12 + chunks.len()), &chunks[..]].concat()
}
