//! How much a file may ask for. The manual has a table of these limits.
//!
//! The limits on size are far above any real level. The others stop a small file from taking all the memory or time.

use glam::Vec3;

use super::Fault;

pub(crate) const MEGABYTE: u64 = 1 << 20;

/// The largest file of any kind, in bytes. A file is read into memory whole.
pub(crate) const MAX_FILE_BYTES: u64 = 2048 * MEGABYTE;

/// The largest scene, in bytes. Once parsed, a scene takes several times the memory of its text.
pub(crate) const MAX_SCENE_BYTES: u64 = 64 * MEGABYTE;

/// The largest `.wgnav` file, in bytes.
pub(crate) const MAX_BAKED_BYTES: u64 = 1024 * MEGABYTE;

/// The most triangles in a level, with every copy counted. They take 1.8 GB.
pub(crate) const MAX_TRIANGLES: usize = 50_000_000;

/// The most points in one face, outline, route or track. The time to triangulate grows with their square.
pub(crate) const MAX_CORNERS: usize = 10_000;

/// The most corners or neighbours of a ready-made polygon, and the most polygons round one point. The time to join
/// polygons grows with the square of each.
pub(crate) const MAX_NEIGHBOURS: usize = 1000;

/// The most steps through a `.nav` file's areas of no width, summed over the areas that lead into them. Each step can
/// add a link, so their number can be the square of the file's size.
pub(crate) const MAX_DEGENERATE_STEPS: usize = 1_000_000;

/// The longest name of an NPC or of a `.nav` place, in bytes. Each NPC of a group, and each area, holds a copy.
pub(crate) const MAX_NAME_BYTES: usize = 256;

/// The most objects in a scene, with every copy counted. Rows of empty prefabs take time but add no triangles.
pub(crate) const MAX_OBJECTS: usize = 5_000_000;

/// How deep a scene's groups and prefabs may nest. They are parsed and built by recursion, on the stack.
pub(crate) const MAX_NESTING: usize = 32;

/// The most terrain vertices under hills in a scene, counted once for each hill. They take about ten seconds.
pub(crate) const MAX_HILL_SAMPLES: usize = 1_000_000_000;

/// The most NPCs in a scene. One line can ask for 10,000.
pub(crate) const MAX_NPCS: usize = 100_000;

/// The most stops on all of a scene's routes. Each NPC of a group holds a copy of the route.
pub(crate) const MAX_STOPS: usize = 10_000_000;

/// The largest file with this extension, in bytes.
pub(crate) fn max_bytes(extension: &str) -> u64 {
    match extension {
        "ron" => MAX_SCENE_BYTES,
        "wgnav" => MAX_BAKED_BYTES,
        _ => MAX_FILE_BYTES,
    }
}

pub(crate) fn check_bytes(bytes: u64, limit: u64) -> Result<(), Fault> {
    let [size, most] = [bytes, limit].map(|bytes| bytes.div_ceil(MEGABYTE));
    if bytes <= limit { Ok(()) } else { Err(Fault::new(format!("it takes {size} MB, and the limit is {most} MB"))) }
}

/// Refuses a count above its limit. `what` names the things counted, in the plural.
pub(crate) fn check(count: usize, limit: usize, what: &str) -> Result<(), Fault> {
    if count > limit {
        return Err(Fault::new(format!("there are more than {limit} {what}, which is the limit")));
    }
    Ok(())
}

pub(crate) fn check_triangles(count: usize) -> Result<(), Fault> {
    check(count, MAX_TRIANGLES, "triangles")
}

/// Refuses triangles that the process has no memory for, since a failed allocation would otherwise abort it.
pub(crate) fn check_memory(triangles: usize) -> Result<(), Fault> {
    let mut probe = Vec::<[Vec3; 3]>::new();
    // A bake makes its own copy of every triangle.
    let reserved = probe.try_reserve_exact(2 * triangles);
    // The compiler may remove an allocation that nothing uses.
    std::hint::black_box(&probe);
    reserved.map_err(|_| Fault::new(format!("there is not enough memory for {triangles} triangles")))
}
