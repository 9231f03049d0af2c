//! Loads exported worlds into the real Detour, and checks its answers against wayglass's. A wrong answer is a panic.

use std::path::Path;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wayglass::glam::{Vec3, Vec3Swizzles};
use wayglass::{AreaType, ExportFormat, Filter, Level, NavWorld, Pathfinder, Polygon};

use crate::recast::Detour;

const PAIRS: usize = 300;

/// A field of pillars with too many polygons for one of Detour's tiles, and a ditch across it to jump.
fn pillars() -> Level {
    let pillar = |index: i32| {
        format!(
            "Cylinder(at: ({}, 0, {}), radius: 0.4, height: 3, sides: 7)",
            index % 110 * 3 - 163,
            index / 110 * 3 - 164
        )
    };
    let pillars: Vec<String> = (0..110 * 110).map(pillar).collect();
    let ground = "Ground(at: (0, 0, -83), size: (334, 166)), Ground(at: (0, 0, 84), size: (334, 166.5))";
    Level::from_scene(&format!("(version: 1, settings: (jump: 1), objects: [{ground}, {}])", pillars.join(", ")))
        .unwrap()
}

pub fn into_detour(data: &Path) {
    println!(
        "\n### Exported to Detour\n\n| level | polygons | tiles | links | paths | mean length | worst height |\n|---|---|---|---|---|---|---|"
    );
    let mut files: Vec<_> =
        std::fs::read_dir(data.join("levels")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "obj"));
    files.sort();
    for source in files.into_iter().chain(["village", "tower", "harbour"].map(Into::into)) {
        let mut level = Level::load(&source).unwrap();
        level.settings = level.settings.with_mesh_only(true).with_drop(2.0);
        check(&source.file_stem().unwrap().to_string_lossy(), level.bake().unwrap());
    }
    check("pillars", pillars().bake().unwrap());
}

fn check(name: &str, world: NavWorld) {
    // Detour's default filter prices all areas alike.
    let world = world.with_costs(AreaType::all().fold(Filter::default(), |costs, area| costs.with_cost(area, 1.0)));
    let (detour, mut random) = (Detour::load(&world), StdRng::seed_from_u64(0));
    let triangles = world.polygons().flat_map(Polygon::surface).filter(|[a, b, c]| (b - a).cross(c - a).y > 0.01);
    let points: Vec<Vec3> = triangles.map(|[a, b, c]| (a + b + c) / 3.0).collect();
    let height_error = |&point: &Vec3| {
        let floor = detour.nearest_point(point).unwrap_or_else(|| panic!("{name}: no floor at {point}"));
        assert!(floor.xz().distance(point.xz()) < 0.01, "{name}: {point} snaps to {floor}");
        (floor.y - point.y).abs()
    };
    let worst_height = points.iter().map(height_error).fold(0.0, f32::max);
    assert!(worst_height < 0.02, "{name}: a height is wrong by {worst_height} m");

    let (pathfinder, mut ratios) = (Pathfinder::new(world.clone()), Vec::new());
    for _ in 0..PAIRS {
        let pair = [(); 2].map(|()| points[random.random_range(0..points.len())]);
        let (own, theirs) = (pathfinder.find_path(pair[0], pair[1]), detour.path_length(pair));
        assert_eq!(own.is_complete(), theirs.is_some(), "{name}: from {} to {}", pair[0], pair[1]);
        // A wide link is several narrow ones in Detour, and wayglass goes by a link's cost and not its length.
        if let Some(length) = theirs.filter(|_| own.length > 1.0) {
            assert!(
                !own.links.is_empty()
                    || world.links().iter().any(|link| link.cost.is_some())
                    || length > 0.995 * own.length,
                "{name}: {length} m through a wall, from {} to {}",
                pair[0],
                pair[1]
            );
            ratios.push(length / own.length);
        }
    }
    let tiles = world.export(ExportFormat::Detour).unwrap().bytes[8];
    let (polygons, links, mean) =
        (world.polygons().len(), world.links().len(), ratios.iter().sum::<f32>() / ratios.len() as f32);
    println!(
        "| {name} | {polygons} | {tiles} | {links} | {} | {mean:.3}× | {:.0} mm |",
        ratios.len(),
        worst_height * 1e3
    );
}
