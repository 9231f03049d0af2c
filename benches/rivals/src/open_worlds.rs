//! Open worlds from 1 km to 4: the bake beside a tiled bake by Recast, and routes beside the shortest paths.

use wayglass::streaming::{BakeCache, OpenWorld};
use wayglass::study::random_pairs;
use wayglass::{Level, PathRequest, Pathfinder, Progress};

use crate::measure::*;
use crate::recast::bake_tiles;

/// The side of wayglass's default tile, in cells.
const TILE_CELLS: i32 = 64;
const ROUTES: usize = 20;

pub fn against_recast() {
    println!("\n### Open worlds\n");
    println!("| across | bake | Recast | polygons | Recast | file | Recast | a route | longest path ÷ shortest |");
    println!("|---|---|---|---|---|---|---|---|---|");
    for kilometres in [1, 2, 4] {
        let objects = format!("objects: [Continent(size: {kilometres}000, seed: 1)]");
        let level = Level::from_scene(&format!("(version: 1, settings: (mesh_only: true), {objects})")).unwrap();
        let (baked, ours) = timed(|| level.bake_file(&BakeCache::default(), &Progress::default()).unwrap());
        let triangles = level.triangles();
        let (size, theirs) = timed(|| bake_tiles(&triangles, TILE_CELLS));

        let (polygons, bytes) = (baked.world.polygons().len(), baked.bytes.len());
        let (open, whole) = (OpenWorld::from_bytes(baked.bytes).unwrap(), Pathfinder::new(baked.world));
        let (mut planning, mut worst) = (0.0, 0.0_f32);
        for [start, goal] in random_pairs(&whole, ROUTES, 1) {
            let request = PathRequest::new(start, goal).with_corners(true);
            planning += timed(|| open.route(&request)).1 / ROUTES as f64;
            let path = Pathfinder::new(open.load_route(&request).1).find(&request);
            assert!(path.is_complete(), "no path from {start} to {goal}");
            worst = worst.max(path.cost / whole.find(&request).cost);
        }
        let [ours, theirs, planning] = [ours, theirs, planning].map(duration);
        let [bytes, their_bytes] = [bytes, size.bytes].map(|own| format!("{:.1} MB", own as f64 / 1e6));
        let counts = format!("{polygons} | {}", size.polygons);
        println!(
            "| {kilometres} km | {ours} | {theirs} | {counts} | {bytes} | {their_bytes} | {planning} | {worst:.3} |"
        );
    }
}
