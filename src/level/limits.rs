//! How much a file may ask for. Each limit is checked before the memory is taken. `docs/scenes.md` lists them.

use super::error::Fault;

pub(super) const MAX_TRIANGLES: usize = 20_000_000;

/// The most corners of one face or outline. Splitting a concave one can take the square of this.
pub(super) const MAX_CORNERS: usize = 10_000;

/// The most corners or neighbours of a ready-made polygon, and the most polygons round one of its corners.
pub(super) const MAX_NEIGHBOURS: usize = 1000;

/// The longest name of which a file can ask for many copies, in bytes.
pub(super) const MAX_NAME: usize = 256;

const MEGABYTE: u64 = 1 << 20;

/// Also the most that a glTF file's buffers may come to.
pub(super) const MAX_MODEL_BYTES: u64 = 512 * MEGABYTE;

pub(crate) const MAX_BAKED_BYTES: u64 = 1024 * MEGABYTE;

/// The largest file with this extension. Any that is not a level's is a file of points.
pub(super) fn max_bytes(extension: &str) -> u64 {
    match extension {
        "wgnav" => MAX_BAKED_BYTES,
        "obj" | "gltf" | "glb" => MAX_MODEL_BYTES,
        "map" => 64 * MEGABYTE,
        "ron" => 12 * MEGABYTE,
        _ => 32 * MEGABYTE,
    }
}

pub(crate) fn check_bytes(bytes: u64, limit: u64) -> Result<(), Fault> {
    let [size, most] = [bytes, limit].map(|bytes| bytes.div_ceil(MEGABYTE));
    if bytes <= limit { Ok(()) } else { Err(Fault::new(format!("it takes {size} MB, and the limit is {most} MB"))) }
}

pub(super) fn check(count: usize, limit: usize, what: &str) -> Result<(), Fault> {
    if count <= limit {
        Ok(())
    } else {
        Err(Fault::new(format!("there are more than {limit} {what}, which is the limit")))
    }
}

pub(super) fn check_triangles(count: usize) -> Result<(), Fault> {
    check(count, MAX_TRIANGLES, "triangles")
}
