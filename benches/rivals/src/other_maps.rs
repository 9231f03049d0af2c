//! Maps that are in no published set, and that nothing was tuned on.

use std::path::Path;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wayglass::Level;
use wayglass::glam::Vec3;

use crate::measure::header;
use crate::recast::Detour;
use crate::searches::{Map, Queries, against_detour, against_pathfinding};

pub const SCENES: [&str; 2] = ["village", "dust"];

/// A map of caves, grown from noise by a majority rule.
fn caves(side: usize, random: &mut StdRng) -> String {
    const GRAIN: usize = 6;
    let noise: Vec<bool> = (0..side * side).map(|_| random.random_bool(0.38)).collect();
    let mut is_rock: Vec<bool> =
        (0..side * side).map(|cell| noise[cell / side / GRAIN * side + cell % side / GRAIN]).collect();
    for _ in 0..6 {
        let rock_near = |cell: usize| {
            let near = (0..49).map(|step| (cell + step / 7 * side + step % 7).wrapping_sub(3 * side + 3));
            near.filter(|&near| is_rock.get(near).is_none_or(|&is_rock| is_rock)).count()
        };
        is_rock = (0..side * side).map(|cell| rock_near(cell) > 24).collect();
    }
    let rows = is_rock.chunks(side).map(|row| row.iter().map(|&is_rock| if is_rock { '@' } else { '.' }).collect());
    format!("type octile\nheight {side}\nwidth {side}\nmap\n{}\n", rows.collect::<Vec<String>>().join("\n"))
}

/// Random pairs of points that the rival joins, each with its length.
fn pairs_joined_by(level: &Level, rival: impl Fn([Vec3; 2]) -> Option<f32>) -> Queries {
    let (world, mut random) = (level.bake().unwrap(), StdRng::seed_from_u64(1));
    let home = world.main_point().and_then(|point| world.island_at(point));
    let points: Vec<Vec3> =
        world.nodes().map(|node| node.position()).filter(|&point| world.island_at(point) == home).collect();
    let pairs = (0..10_000).map(|_| [(); 2].map(|()| points[random.random_range(0..points.len())]));
    pairs.filter_map(|pair| Some((pair, rival(pair)?))).take(200).unzip()
}

/// A built-in scene's bare geometry, with the agent that Recast is set up for.
pub fn load_scene(name: &str) -> Level {
    let mut level = Level::load(name).unwrap();
    (level.settings, level.zones, level.links) = Default::default();
    level.doors.clear();
    level.movers.clear();
    level
}

pub fn race(_: &Path) {
    header("Other maps", "rival");
    let path = std::env::temp_dir().join(format!("wayglass-caves-{}.map", std::process::id()));
    std::fs::write(&path, caves(600, &mut StdRng::seed_from_u64(0))).unwrap();
    let (level, map) = (Level::load(&path).unwrap(), Map::read(&path));
    std::fs::remove_file(path).unwrap();
    against_pathfinding("caves", &level, &map, pairs_joined_by(&level, |pair| map.astar(pair)));
    for name in SCENES {
        let level = load_scene(name);
        let detour = Detour::bake(&level.triangles());
        against_detour(name, &level, &detour, pairs_joined_by(&level, |pair| detour.path_length(pair)));
        crate::baking::race_recast(name, &level);
    }
}
