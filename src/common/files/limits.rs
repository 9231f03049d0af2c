//! How much a file may ask for. `docs/scenes.md` lists them.

use super::Fault;

pub(crate) const MAX_TRIANGLES: usize = 10_000_000;

/// The most in an OBJ file or in one glTF accessor. They are all held at once, at 12 bytes each.
pub(crate) const MAX_VERTICES: usize = 8_000_000;

/// The most corners of one face or outline. Splitting a concave one can take the square of this.
pub(crate) const MAX_CORNERS: usize = 10_000;

/// The most corners or neighbours of a ready-made polygon, and the most polygons round one of its corners.
pub(crate) const MAX_NEIGHBOURS: usize = 1000;

/// Over all of a file's walkable polygons. With its share of the walls that are drawn, each takes some 250 bytes.
pub(crate) const MAX_READY_MADE_CORNERS: usize = 500_000;

/// The longest name of which a file can ask for many copies, in bytes.
pub(crate) const MAX_NAME: usize = 256;

pub(crate) const MEGABYTE: u64 = 1 << 20;

/// Also the most that any glTF file's buffers may come to.
pub(crate) const MAX_GLB_BYTES: u64 = 512 * MEGABYTE;

pub(crate) const MAX_BAKED_BYTES: u64 = 1024 * MEGABYTE;

/// The largest file with this extension. Any that is not a level's is a file of points.
///
/// Text must be read to its end before it can be refused, so each kind has what takes about half a second.
pub(crate) fn max_bytes(extension: &str) -> u64 {
    match extension {
        "wgnav" => MAX_BAKED_BYTES,
        "glb" => MAX_GLB_BYTES,
        "gltf" => 256 * MEGABYTE,
        "obj" => 128 * MEGABYTE,
        "map" => 64 * MEGABYTE,
        "mesh" => 16 * MEGABYTE,
        "ron" => 6 * MEGABYTE,
        _ => 32 * MEGABYTE,
    }
}

pub(crate) fn check_bytes(bytes: u64, limit: u64) -> Result<(), Fault> {
    let [size, most] = [bytes, limit].map(|bytes| bytes.div_ceil(MEGABYTE));
    if bytes <= limit { Ok(()) } else { Err(Fault::new(format!("it takes {size} MB, and the limit is {most} MB"))) }
}

#[inline]
pub(crate) fn check(count: usize, limit: usize, what: &str) -> Result<(), Fault> {
    if count <= limit { Ok(()) } else { Err(too_many(limit, what)) }
}

#[cold]
fn too_many(limit: usize, what: &str) -> Fault {
    Fault::new(format!("there are more than {limit} {what}, which is the limit"))
}

#[inline]
pub(crate) fn check_triangles(count: usize) -> Result<(), Fault> {
    check(count, MAX_TRIANGLES, "triangles")
}
