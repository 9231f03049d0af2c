//! How the bake grows with the storeys of a building. Ideally, its time grows as the triangles do.

use wayglass::glam::Vec3;
use wayglass::{BakeSettings, Level, NavWorld, PathRequest, Pathfinder};

use crate::measure::*;

/// The storeys of the low building and of the tall one.
const STOREYS: [usize; 2] = [4, 28];

/// From one floor to the next, in metres. The stairs in `PREFABS` rise as far.
const STOREY_HEIGHT: f32 = 3.0;

/// A storey is 30 by 20 m, with four rooms on each side of a corridor. Each is turned by half a turn from the one below,
/// which puts the notch in its floor over that one's stairs.
const PREFABS: &str = r#"{
    "floor": [Prism(at: (0, -0.2, 0), height: 0.2,
        outline: [(-15, -10), (-10, -10), (-10, -8), (-4, -8), (-4, -10), (15, -10), (15, 10), (-15, 10)])],
    "partition": [Wall(from: (0, 0, 1.5), to: (0, 0, 10), height: 2.8)],
    "rooms": [
        Wall(from: (-15, 0, 10), to: (15, 0, 10), height: 2.8),
        Wall(from: (15, 0, -10), to: (15, 0, 10), height: 2.8),
        Wall(from: (-15, 0, 1.5), to: (15, 0, 1.5), height: 2.8, openings: [
            (at: 2.5, width: 1.6, height: 2.2), (at: 7.5, width: 1.6, height: 2.2),
            (at: 12.5, width: 1.6, height: 2.2), (at: 22.5, width: 1.6, height: 2.2),
        ]),
        Row(prefab: "partition", from: (-12.5, 0, 0), to: (2.5, 0, 0), count: 3),
    ],
    "storey": [
        Prefab(name: "floor"),
        Prefab(name: "rooms"),
        Prefab(name: "rooms", turn: 180),
        Stairs(from: (4, 0, 9), to: (10, 3, 9), width: 2),
    ],
}"#;

/// A building with a flat roof, which the last stairs lead to.
fn building(storeys: usize) -> Vec<[Vec3; 3]> {
    let place = |storey: usize| {
        let name = if storey < storeys { "storey" } else { "floor" };
        format!(r#"Prefab(name: "{name}", at: (0, {}, 0), turn: {})"#, storey as f32 * STOREY_HEIGHT, storey % 2 * 180)
    };
    let objects = (0..=storeys).map(place).collect::<Vec<_>>().join(",");
    Level::from_scene(&format!("(version: 1, prefabs: {PREFABS}, objects: [{objects}])")).unwrap().triangles()
}

/// Makes sure that every storey was really baked.
fn check_roof_is_reached(world: NavWorld, storeys: usize) {
    let roof = Vec3::Y * storeys as f32 * STOREY_HEIGHT;
    let path = Pathfinder::new(world).find(&PathRequest::new(Vec3::ZERO, roof));
    assert!(path.is_complete() && path.length > roof.y, "no path climbs all {storeys} storeys");
}

pub fn growth() {
    let [low, tall] = STOREYS;
    let buildings = STOREYS.map(building);
    let [few, many] = buildings.each_ref().map(Vec::len);
    let triangle_ratio = many as f64 / few as f64;
    println!("\n### Many storeys\n\n{low} storeys have {few} triangles, and {tall} have {many}.\n");
    println!("| bake | {low} storeys | {tall} storeys | triangles | time | time per triangle | memory |");
    println!("|---|{}", "--:|".repeat(6));
    for (name, mesh_only) in [("mesh only", true), ("grid and mesh", false)] {
        let settings = BakeSettings::default().with_mesh_only(mesh_only);
        let (mut least, mut bytes) = ([f64::INFINITY; 2], [0; 2]);
        for _ in 0..ROUNDS {
            for (index, triangles) in buildings.iter().enumerate() {
                let (world, seconds) = timed(|| wayglass::bake(triangles, &settings).unwrap());
                least[index] = least[index].min(seconds);
                bytes[index] = world.mesh_bytes() + world.grid_bytes();
                check_roof_is_reached(world, STOREYS[index]);
            }
        }
        let time_ratio = least[1] / least[0];
        let ratios = [triangle_ratio, time_ratio, time_ratio / triangle_ratio, bytes[1] as f64 / bytes[0] as f64];
        println!("| {name} | {} | {} |", least.map(duration).join(" | "), ratios.map(times).join(" | "));
    }
}
