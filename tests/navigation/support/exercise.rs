//! Puts whatever a damaged file loaded as to every use. The mutation tests and the fuzzer share it.

use wayglass::crowd::{AgentSpec, Crowd};
use wayglass::glam::Vec3;
use wayglass::{Algorithm, Level, NavWorld, PathRequest, Pathfinder};

/// Larger worlds are no likelier to go wrong, and would leave time for fewer files.
const MOST_NODES: usize = 5000;

/// A tile of a `.wgnav`, found as `docs/wgnav.md` describes.
pub struct IndexEntry {
    /// The byte offset of the entry itself.
    pub at: usize,
    pub part: usize,
    pub bytes: std::ops::Range<usize>,
}

/// The end of the index and the shared part, and the entries. Returns `None` if the file is too short for them.
pub fn index(file: &[u8]) -> Option<(usize, Vec<IndexEntry>)> {
    let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let (count, shared) = (word(24)?, word(28)?);
    let first_tile = Some(32 + 20 * count + shared).filter(|&end| end <= file.len())?;
    let entries = (0..count).map(|entry| 32 + 20 * entry).scan(first_tile, |next, at| {
        let start = std::mem::replace(next, *next + word(at + 12)?);
        Some(IndexEntry { at, part: word(at)?, bytes: start..*next })
    });
    Some((first_tile, entries.collect()))
}

/// Gives a `.wgnav` the checksums and the length that its contents call for.
pub fn seal(file: &mut [u8]) {
    if file.len() < 24 {
        return;
    }
    let (covered, entries) = index(file).filter(|_| file[8] >= 3).unwrap_or((file.len(), Vec::new()));
    for IndexEntry { at, bytes, .. } in entries {
        let checksum = crc32fast::hash(file.get(bytes).unwrap_or_default());
        file[at + 16..at + 20].copy_from_slice(&checksum.to_le_bytes());
    }
    let (checksum, length) = (crc32fast::hash(&file[24..covered]), file.len() as u64 - 24);
    file[12..16].copy_from_slice(&checksum.to_le_bytes());
    file[16..24].copy_from_slice(&length.to_le_bytes());
}

/// Bakes it coarsely, if it is small. Whatever is baked must load again once it is saved.
pub fn level(mut level: Level) {
    let corners = level.triangles().into_flattened();
    let size = corners.iter().copied().fold(Vec3::MIN, Vec3::max) - corners.iter().copied().fold(Vec3::MAX, Vec3::min);
    let cell = level.settings.cell_size().max(size.max_element() / 30.0);
    (level.settings.cell, level.settings.tile) = (Some(cell), Some(12.0 * cell));
    if let Some(Ok(baked)) = (corners.len() < 3000).then(|| level.bake()) {
        world(NavWorld::from_bytes(&baked.to_bytes()).expect("a saved world loads"));
    }
}

pub fn world(world: NavWorld) {
    if world.nodes().len() > MOST_NODES {
        return;
    }
    let polygons: Vec<_> = world.polygons().collect();
    let mut points: Vec<Vec3> =
        world.nodes().step_by(world.nodes().len() / 2 + 1).map(|node| node.position()).collect();
    for polygon in polygons.iter().step_by(polygons.len() / 2 + 1).chain(polygons.last()) {
        points.extend(polygon.sides().map(|side| side.ends()[0]).take(1).chain([polygon.centre()]));
    }
    for polygon in &polygons {
        polygon.sides().for_each(|side| _ = side.ends());
    }
    let pathfinder = Pathfinder::new(world);
    let (world, mut crowd) = (pathfinder.world(), Crowd::new(&pathfinder, 0));
    for (&start, &goal) in points.iter().zip(points.iter().rev()) {
        for &algorithm in Algorithm::ALL {
            pathfinder.find(&PathRequest::new(start, goal).with_algorithm(algorithm).with_partial(true));
        }
        _ = (world.cast_ray(start, goal), world.nearest_wall(start, 5.0), world.cover_from(goal, start, 1.0));
        _ = (
            world.move_along_surface(start, start.move_towards(goal, 2.0)),
            pathfinder.random_reachable_point(start, 5.0, 0),
        );
        let agent = crowd.add(start, AgentSpec::default());
        crowd.agent_mut(agent).into_iter().for_each(|agent| agent.set_goal(Some(goal)));
    }
    for _ in 0..3 {
        crowd.plan(10_000);
        crowd.step(0.1);
    }
}
