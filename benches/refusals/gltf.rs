//! glTF files of a square of tiles, each a mesh with bytes of its own.

use std::io::{self, Write};
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::grid::{Grid, SIDE};
use crate::save;

/// `tiles` is how many there are along a side, and `quads` how many along a tile's.
fn contents(tiles: usize, quads: u32) -> (Value, Vec<u8>) {
    let grid = Grid { quads, side: SIDE / tiles as f32 };
    let positions: Vec<u8> = grid.vertices().flatten().flat_map(f32::to_le_bytes).collect();
    let indices: Vec<u8> = grid.triangles().flatten().flat_map(u32::to_le_bytes).collect();
    let (mut buffer, [mut nodes, mut meshes, mut accessors, mut views]) = (Vec::new(), [const { Vec::new() }; 4]);
    for tile in 0..tiles * tiles {
        let [x, z] = [tile % tiles, tile / tiles].map(|place| place as f32 * grid.side);
        nodes.push(json!({"name": format!("tile {tile}"), "mesh": tile, "translation": [x, 0, z]}));
        meshes.push(json!({"primitives": [{"attributes": {"POSITION": 2 * tile}, "indices": 2 * tile + 1}]}));
        for (bytes, component, shape, size) in [(&positions, 5126, "VEC3", 12), (&indices, 5125, "SCALAR", 4)] {
            let count = bytes.len() / size;
            accessors
                .push(json!({"bufferView": views.len(), "componentType": component, "type": shape, "count": count}));
            views.push(json!({"buffer": 0, "byteOffset": buffer.len(), "byteLength": bytes.len()}));
            buffer.extend(bytes);
        }
    }
    let document = json!({
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "meshes": meshes,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": buffer.len()}],
    });
    (document, buffer)
}

pub fn binary(tiles: usize, quads: u32) -> io::Result<PathBuf> {
    let (document, buffer) = contents(tiles, quads);
    let mut json = serde_json::to_vec_pretty(&document)?;
    json.resize(json.len().next_multiple_of(4), b' ');
    let [version, whole, first, second] =
        [2, 28 + json.len() + buffer.len(), json.len(), buffer.len()].map(|number| (number as u32).to_le_bytes());
    let parts: [&[u8]; _] = [b"glTF", &version, &whole, &first, b"JSON", &json, &second, b"BIN\0", &buffer];
    save("tiles.glb", |file| parts.into_iter().try_for_each(|part| file.write_all(part)))
}

/// The buffer is filled up, as if with textures.
pub fn embedded(tiles: usize, quads: u32) -> io::Result<PathBuf> {
    let (mut document, mut buffer) = contents(tiles, quads);
    buffer.resize(191 << 20, 0);
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&buffer));
    document["buffers"][0] = json!({"uri": uri, "byteLength": buffer.len()});
    save("tiles.gltf", |file| write!(file, "{document}"))
}
