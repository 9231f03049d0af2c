//! The navmesh by itself: its walls, its heights, snapping to it, and worlds that have no grid.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wayglass::glam::{Affine3A, Vec3, Vec3Swizzles};
use wayglass::{Algorithm, BakeSettings, Handover, Level, NavWorld, Pathfinder, Polygon};

use crate::baking::{moved, placements};
use crate::support::*;

fn mesh_only() -> BakeSettings {
    BakeSettings::default().with_mesh_only(true)
}

/// The height of the highest triangle over a point.
fn true_height(triangles: &[Triangle], point: Vec3) -> f32 {
    let over = |&[a, b, c]: &Triangle| {
        let [p, q, r] = [a, b, c].map(|corner| (corner - point).xz());
        let weights = Vec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
        let weights = weights / weights.element_sum();
        (weights.min_element() >= -1e-5).then(|| weights.dot(Vec3::new(a.y, b.y, c.y)))
    };
    triangles.iter().filter_map(over).fold(f32::MIN, f32::max)
}

/// Square terrain with a vertex every `spacing` metres.
fn terrain(squares: i32, spacing: f32, height: impl Fn(f32, f32) -> f32) -> Vec<Triangle> {
    let corner = |x: i32, z: i32| {
        let (x, z) = (x as f32 * spacing, z as f32 * spacing);
        Vec3::new(x, height(x, z), z)
    };
    let square = |(x, z)| {
        [[corner(x, z), corner(x, z + 1), corner(x + 1, z + 1)], [corner(x, z), corner(x + 1, z + 1), corner(x + 1, z)]]
    };
    (0..squares * squares).map(|index| (index % squares, index / squares)).flat_map(square).collect()
}

#[test]
fn the_mesh_is_within_a_quarter_of_a_step_of_rolling_ground() {
    let hill = Level::load(fixture("hill.obj")).unwrap().triangles();
    let waves = terrain(24, 0.7, |x, z| (x * 0.6).sin() * (z * 0.45).cos());
    let mut random = StdRng::seed_from_u64(0);
    for (index, placement) in placements(8).enumerate() {
        let level = moved([&hill, &waves][index % 2], placement);
        let settings = mesh_only().with_step([0.4, 0.3][index / 4]).with_tile([12.8, 3.0, 60.0][index % 3]);
        let world = wayglass::bake(&level, &settings).unwrap();
        let surface: Vec<Triangle> = world.polygons().flat_map(Polygon::surface).collect();
        for _ in 0..300 {
            let [a, b, c] = surface[random.random_range(0..surface.len())];
            let point = a.lerp(b, random.random()).lerp(c, random.random());
            assert_near(point.y, true_height(&level, point), settings.agent.step / 4.0);
            assert_near(world.nearest_point(point).unwrap().y, point.y, 0.03);
        }
        let plan_area: f32 = surface.iter().map(|&[a, b, c]| (c - a).xz().perp_dot((b - a).xz()) / 2.0).sum();
        assert_near(plan_area, world.area(), 1e-3 * world.area());
    }
}

#[test]
fn a_polygon_on_a_plane_needs_no_triangles_of_its_own() {
    let ramp = terrain(10, 1.0, |x, z| 0.3 * x + 0.2 * z);
    for placement in placements(6) {
        let world = wayglass::bake(&moved(&ramp, placement), &mesh_only()).unwrap();
        assert!(world.polygons().all(|polygon| polygon.surface().len() <= polygon.sides().len() - 2));
    }
}

#[test]
fn a_straight_wall_is_one_edge_in_each_tile_and_a_radius_from_the_triangles() {
    let level = objects("Ground(size: (60, 60)), Box(at: (0, 0, 1), size: (50, 3, 2))");
    for placement in placements(16) {
        let world = wayglass::bake(&moved(&level, placement), &mesh_only()).unwrap();
        let borders = world.polygons().flat_map(Polygon::sides).filter(|side| side.neighbour().is_none());
        let is_on_wall = |ends: &[Vec3; 2]| {
            let local = ends.map(|end| placement.inverse().transform_point3(end));
            local.iter().all(|end| end.y < 1.0 && end.x.abs() < 24.0 && (-1.0..0.0).contains(&end.z))
        };
        let on_wall: Vec<[Vec3; 2]> = borders.map(|side| side.ends()).filter(is_on_wall).collect();
        let tiles = on_wall
            .iter()
            .map(|[a, b]| (a.midpoint(*b).xz() / world.settings().tile_size()).floor().as_ivec2().to_array());
        assert!(on_wall.len() >= 2 && tiles.collect::<std::collections::BTreeSet<_>>().len() == on_wall.len());
        on_wall
            .iter()
            .flatten()
            .for_each(|&end| assert_near(placement.inverse().transform_point3(end).z, -RADIUS, 0.005));
    }
}

#[test]
fn a_straight_border_between_areas_is_one_edge_in_each_tile() {
    for turn in (0..24).map(|step| step as f32 * 7.3) {
        let (sin, cos) = turn.to_radians().sin_cos();
        let corners = [(-90.0, 0.37), (90.0, 0.37), (90.0, 90.0), (-90.0, 90.0)]
            .map(|(x, z)| Vec3::new(x * cos - z * sin, 0.0, x * sin + z * cos));
        let mut level = wayglass::Level::from_scene("(version: 1, objects: [Ground(size: (50, 50))])").unwrap();
        level.zones.push(wayglass::level::Zone::outline(wayglass::AreaType::MUD, corners));
        let world = level.bake().unwrap();
        let mut borders = std::collections::BTreeMap::<_, usize>::new();
        for polygon in world.polygons().filter(|polygon| polygon.area_type() == wayglass::AreaType::MUD) {
            let is_border = |other: Polygon| other.area_type() != wayglass::AreaType::MUD;
            for [a, b] in polygon.sides().filter(|side| side.neighbour().is_some_and(is_border)).map(|side| side.ends())
            {
                let tile = a.midpoint(b).xz() / world.settings().tile_size();
                // A border may follow a tile's side for a cell or so, where it crosses at a glancing angle.
                if (tile - tile.round()).abs().min_element() > 1e-4 {
                    *borders.entry(tile.floor().as_ivec2().to_array()).or_default() += 1;
                }
            }
        }
        assert!(borders.len() >= 4 && borders.values().all(|&edges| edges == 1), "at {turn} degrees: {borders:?}");
    }
}

/// Asserts where every algorithm's path to a goal ends, with and without a grid, at many placements.
#[track_caller]
fn assert_ends(level: &[Triangle], [start, goal]: [Vec3; 2], is_right: impl Fn(Vec3) -> bool) {
    for (index, placement) in placements(16).enumerate() {
        let settings = BakeSettings::default().with_mesh_only(index % 4 == 3);
        let world = wayglass::bake(&moved(level, placement), &settings).unwrap();
        let pathfinder = Pathfinder::new(NavWorld::from_bytes(&world.to_bytes()).unwrap());
        for path in by_every_algorithm(&pathfinder, placement.transform_point3(start), placement.transform_point3(goal))
        {
            let end = placement.inverse().transform_point3(end(&path));
            assert!(is_right(end), "{} ends at {end}, at {placement}", path.algorithm);
        }
    }
}

#[test]
fn a_goal_in_a_niche_goes_to_its_mouth_and_not_through_its_back_wall() {
    let alcove = Level::load(fixture("alcove.obj")).unwrap().triangles();
    assert_ends(&alcove, [at(-4.0, 0.0), at(0.9, 0.0)], |end| end.distance(at(-0.3, 0.0)) < 0.4);
    for (width, depth, back) in [(0.7, 1.5, 0.02), (0.55, 0.6, 0.1), (0.6, 1.6, 0.4)] {
        let block =
            |side: f32| format!("Box(at: ({}, 0, {}), size: ({depth}, 3, 3))", depth / 2.0, side * (1.5 + width / 2.0));
        let wall = format!("Box(at: ({}, 0, 0), size: ({back}, 3, 6))", depth + back / 2.0);
        let level = objects(&format!("Ground(size: (12, 12)), {}, {}, {wall}", block(1.0), block(-1.0)));
        assert_ends(&level, [at(-4.0, 0.0), at(depth - 0.05, 0.0)], |end| end.x < 0.1 && end.z.abs() < 0.5);
    }
}

#[test]
fn a_mesh_only_world_has_the_same_mesh_and_hands_grid_algorithms_over() {
    for name in ["village", "harbour"] {
        let mut level = Level::load(name).unwrap();
        let both = level.bake().unwrap();
        level.settings.mesh_only = true;
        let alone = level.bake().unwrap();
        assert!(contents(&alone) == contents(&both.clone().without_grid()));
        assert!(alone.grid_bytes() == 0 && alone.nodes().len() == 0 && !alone.has_grid());
        assert!(both.grid_bytes() > 5 * both.mesh_bytes());

        let loaded = NavWorld::from_bytes(&alone.to_bytes()).unwrap();
        assert!(!loaded.has_grid() && contents(&loaded) == contents(&alone));
        let (start, goal) = (level.places["start"], level.places["goal"]);
        let (shortest, pathfinder) = (Pathfinder::new(both).find_path(start, goal), Pathfinder::new(loaded));
        for &algorithm in Algorithm::ALL {
            pathfinder.prepare(algorithm);
            let path = find(&pathfinder, algorithm, start, goal);
            assert!(path.is_complete() && path.algorithm.is_on_mesh());
            if !algorithm.is_on_mesh() {
                assert_eq!((path.handover, &path.waypoints), (Some(Handover::NoGrid(algorithm)), &shortest.waypoints));
            }
        }
        let point = pathfinder.random_reachable_point(start, 5.0, 1).unwrap();
        assert!(point.xz().distance(start.xz()) <= 5.0 && pathfinder.find_path(start, point).is_complete());
    }
}

#[test]
fn a_mesh_only_world_finds_cover_behind_a_wall_but_not_behind_a_low_one_or_a_pit() {
    let cover = |obstacle: &str, placement: Affine3A| {
        let level = moved(
            &objects(&format!(
                "Ground(at: (-6, 0, 0), size: (11, 20)), Ground(at: (6, 0, 0), size: (11, 20)), {obstacle}"
            )),
            placement,
        );
        let world = wayglass::bake(&level, &mesh_only()).unwrap();
        let places =
            world.cover_from(placement.transform_point3(at(-8.0, 0.0)), placement.transform_point3(at(3.0, 0.0)), 4.0);
        places.into_iter().map(|place| placement.inverse().transform_point3(place)).collect::<Vec<_>>()
    };
    for placement in placements(8) {
        let places = cover("Box(at: (0, 0, 0), size: (2, 2, 6))", placement);
        assert!(
            !places.is_empty() && places.iter().all(|place| (1.0..1.7).contains(&place.x) && place.z.abs() < 3.5),
            "{places:?}"
        );
        assert_eq!([cover("Box(at: (0, 0, 0), size: (2, 0.6, 6))", placement), cover("", placement)], [[], []]);
    }
}
