//! Seeded random levels with several storeys, held against slow oracles and against their own triangles.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use wayglass::glam::{Quat, Vec3};
use wayglass::level::{Link, LinkKind};
use wayglass::{Algorithm, BakeSettings, PathStatus, Pathfinder};

use crate::support::clearance::assert_walkable;
use crate::support::oracles::{VisibilityGraph, costs_with_links, grid_distances};
use crate::support::*;

struct Sample {
    random: StdRng,
    triangles: Vec<Triangle>,
    settings: BakeSettings,
    pathfinder: Pathfinder,
}

/// Runs a check on each of some random levels.
fn for_random_levels(count: u64, check: impl Fn(&mut Sample)) {
    for seed in seeds(count) {
        println!("seed {seed}");
        let mut random = StdRng::seed_from_u64(seed);
        let triangles = objects(&layered_scene(&mut random));
        // The last two hardly erode, which leaves pinches and walls of no thickness in the mesh.
        let (radius, cell) =
            *[(0.4, 0.2), (0.5, 0.25), (0.3, 0.3), (0.1, 0.4), (0.0, 0.5)].choose(&mut random).unwrap();
        let settings =
            BakeSettings::default().with_radius(radius).with_cell(cell).with_tile(random.random_range(2.0..14.0));
        let pathfinder = baked(&triangles, settings);
        check(&mut Sample { random, triangles, settings, pathfinder });
    }
}

/// Ground, towers of slabs joined by ramps and stairs, and clutter on every storey.
fn layered_scene(random: &mut StdRng) -> String {
    let square = random.random_bool(0.4);
    let turn = |random: &mut StdRng| {
        if square { 90.0 * random.random_range(0..4) as f32 } else { random.random_range(0.0..360.0) }
    };
    let mut scene = vec!["Ground(size: (20, 20))".to_owned()];
    for _ in 0..random.random_range(1..=2) {
        let (x, z, turn) = (random.random_range(-3..=3), random.random_range(-3..=3), turn(random));
        let climb = |random: &mut StdRng| *["Ramp(thickness: 0.2, ", "Ramp(", "Stairs("].choose(random).unwrap();
        let (first, second, third) = (climb(random), climb(random), climb(random));
        scene.push(format!(
            "Group(at: ({x}, 0, {z}), turn: {turn}, objects: [
                Box(at: (0, 2.2, 0), size: (5, 0.2, 8)),
                {first}from: (-7.5, 0, -2.5), to: (-2.5, 2.4, -2.5), width: 2.2),
                {second}from: (7.5, 0, 2.5), to: (2.5, 2.4, 2.5), width: 2.2),
                {third}from: (1.4, 2.4, -3), to: (1.4, 4.8, 2), width: 2.2),
                Box(at: (0, 4.6, 3.5), size: (9, 0.2, 3)),
            ])"
        ));
    }
    for _ in 0..random.random_range(6..16) {
        let storey = *[0.0, 0.0, 0.0, 1.0, 2.4, 4.8].choose(random).unwrap();
        let spread: f32 = if storey > 2.0 { 5.0 } else { 9.0 };
        let mut place = || random.random_range(-spread..spread);
        let [x, z] = [place(), place()].map(|value| if square { value.round() } else { value });
        let height = *[0.3, 0.6, 1.5, 3.0].choose(random).unwrap();
        let (length, width) = (random.random_range(0.3..5.0), *[0.01, 0.2, 0.7, 2.0].choose(random).unwrap());
        scene.push(match random.random_bool(0.8) {
            true => {
                format!("Box(at: ({x}, {storey}, {z}), size: ({length}, {height}, {width}), turn: {})", turn(random))
            }
            false => {
                format!("Cylinder(at: ({x}, {storey}, {z}), radius: {}, height: {height}, sides: 9)", length / 4.0)
            }
        });
    }
    scene.join(",")
}

impl Sample {
    fn random_node(&mut self) -> (usize, Vec3) {
        let mut nodes = self.pathfinder.world().nodes();
        let index = self.random.random_range(0..nodes.len());
        (index, nodes.nth(index).unwrap().position())
    }

    /// A point at a pinch, or on a wall of no thickness, is on both sides of it. A query could mean either.
    fn is_unambiguous(&self, point: Vec3) -> bool {
        let reach = Vec3::splat(self.settings.cell_size() * 0.51).with_y(2.0);
        let nodes = self.pathfinder.world().nodes();
        let touching: Vec<_> = nodes.filter(|node| (node.position() - point).abs().cmple(reach).all()).collect();
        let links = touching.iter().flat_map(|node| node.neighbours());
        let links = links.filter(|to| touching.iter().any(|node| node.index() == to.index())).count();
        [(1, 0), (2, 2), (3, 4), (4, 12)].contains(&(touching.len(), links))
    }

    /// Anywhere in a node's cell.
    fn random_point(&mut self) -> Vec3 {
        let offset =
            Quat::from_rotation_y(self.random.random_range(0.0..6.3)) * Vec3::X * self.random.random_range(0.0..0.49);
        self.random_node().1 + offset * self.settings.cell_size()
    }
}

#[test]
fn exact_grid_searches_match_a_slow_oracle() {
    for_random_levels(24, |sample| {
        for _ in 0..2 {
            let (start_node, start) = sample.random_node();
            let distances = grid_distances(sample.pathfinder.world(), start_node);
            for _ in 0..12 {
                let (goal_node, goal) = sample.random_node();
                for algorithm in EXACT_ON_GRID {
                    let path = find(&sample.pathfinder, algorithm, start, goal);
                    assert_eq!(
                        path.is_complete(),
                        distances[goal_node].is_finite(),
                        "{algorithm} from {start} to {goal}"
                    );
                    if path.is_complete() {
                        assert_near(path.length, distances[goal_node], 1e-4);
                    }
                }
            }
        }
    });
}

#[test]
fn exact_mesh_searches_match_a_visibility_graph_even_from_vertices_and_edges() {
    for_random_levels(16, |sample| {
        let graph = VisibilityGraph::new(sample.pathfinder.world(), || sample.random.random_bool(0.05));
        let positions = graph.positions();
        let is_alone = |point: Vec3| positions.iter().filter(|other| other.distance(point) < 1e-3).count() == 1;
        let usable: Vec<usize> = (0..positions.len())
            .filter(|&index| is_alone(positions[index]) && sample.is_unambiguous(positions[index]))
            .collect();
        for &start in usable.sample(&mut sample.random, 10).collect::<Vec<_>>() {
            let distances = graph.distances_from(start);
            for &goal in usable.sample(&mut sample.random, 60) {
                let (from, to) = (positions[start], positions[goal]);
                let shortest = find(&sample.pathfinder, Algorithm::MeshPolyanya, from, to);
                let others = [Algorithm::MeshJps, Algorithm::MeshAStar, Algorithm::MeshTheta]
                    .map(|algorithm| find(&sample.pathfinder, algorithm, from, to));
                assert_eq!(shortest.is_complete(), distances[goal].is_finite(), "from {from} to {to}");
                assert_exact_searches_agree(&[&others[..], std::slice::from_ref(&shortest)].concat());
                if shortest.is_complete() {
                    assert_near(shortest.length, distances[goal], ROUNDING);
                }
            }
        }
    });
}

#[test]
fn every_path_keeps_clear_of_the_triangles_and_follows_the_floor() {
    for_random_levels(24, |sample| {
        if sample.settings.agent.radius < sample.settings.cell_size() {
            return;
        }
        for _ in 0..12 {
            let (start, goal) = (sample.random_point(), sample.random_point());
            for path in by_every_algorithm(&sample.pathfinder, start, goal) {
                assert_walkable(&path, &sample.triangles, &sample.settings, sample.settings.agent.step);
            }
        }
    });
}

#[test]
fn the_grid_and_the_mesh_agree_on_what_is_connected_except_within_a_cell_of_the_limit() {
    for_random_levels(24, |sample| {
        let world = sample.pathfinder.world();
        let mesh_islands: std::collections::BTreeSet<_> = world.polygons().map(|polygon| polygon.island()).collect();
        assert_eq!(mesh_islands.len(), world.island_count());
        for polygon in world.polygons() {
            assert_eq!(world.island_at(polygon.centre()), Some(polygon.island()));
        }
        for _ in 0..20 {
            let (start, goal) = (sample.random_point(), sample.random_point());
            let paths = by_every_algorithm(&sample.pathfinder, start, goal);
            let status_on = |is_mesh: bool| {
                let mut own =
                    paths.iter().filter(|path| path.algorithm.is_on_mesh() == is_mesh).map(|path| path.status);
                own.next().filter(|&first| own.all(|status| status == first)).unwrap()
            };
            if status_on(true) != status_on(false) {
                let connects = |cells: f32| {
                    let radius = sample.settings.agent.radius + cells * sample.settings.cell_size();
                    let path =
                        baked(&sample.triangles, sample.settings.with_radius(radius.max(0.0))).find_path(start, goal);
                    path.is_complete() && (cells < 0.0 || !(path.start_moved || path.goal_moved))
                };
                assert!(connects(-0.5) && !connects(0.5), "from {start} to {goal}");
            }
            assert!(paths.iter().all(|path| path.status != PathStatus::Unreachable || path.counters.expanded == 0));
        }
    });
}

#[test]
fn every_baked_world_opens_again_once_it_is_saved() {
    for_random_levels(48, |sample| {
        let world = sample.pathfinder.world();
        assert!(contents(&wayglass::NavWorld::from_bytes(&world.to_bytes()).unwrap()) == contents(world));
    });
}

#[test]
fn tile_size_does_not_change_the_grid_and_moves_a_shortest_path_by_under_half_a_cell_at_each_turn() {
    for_random_levels(24, |sample| {
        let other = baked(&sample.triangles, sample.settings.with_tile(sample.random.random_range(1.0..40.0)));
        let describe = |pathfinder: &Pathfinder| {
            let nodes = pathfinder
                .world()
                .nodes()
                .map(|node| (node.position().to_array().map(f32::to_bits), node.neighbours().count()));
            nodes.collect::<std::collections::BTreeSet<_>>()
        };
        assert!(describe(&sample.pathfinder) == describe(&other));
        for _ in 0..30 {
            let (start, goal) = (sample.random_point(), sample.random_point());
            let paths = [&sample.pathfinder, &other].map(|pathfinder| pathfinder.find_path(start, goal));
            if paths.iter().all(|path| !path.start_moved && !path.goal_moved) {
                let turns = paths.iter().map(|path| path.waypoints.len().saturating_sub(2)).max().unwrap();
                assert_eq!(paths[0].status, paths[1].status);
                assert_near(paths[0].length, paths[1].length, 1e-4 + turns as f32 * sample.settings.cell_size() / 2.0);
            }
        }
    });
}

#[test]
fn a_search_on_a_budget_gives_the_same_path_as_one_in_a_single_go() {
    for_random_levels(4, |sample| {
        let start = sample.random_point();
        let goal = sample.pathfinder.random_reachable_point(start, 30.0, 1).unwrap();
        Algorithm::ALL.iter().for_each(|&algorithm| sample.pathfinder.prepare(algorithm));
        for whole in by_every_algorithm(&sample.pathfinder, start, goal) {
            let mut pending =
                sample.pathfinder.begin(&wayglass::PathRequest::new(start, goal).with_algorithm(whole.algorithm));
            let (pauses, sliced) = (0..).find_map(|pauses| Some((pauses, pending.advance(&mut 3)?))).unwrap();
            assert_eq!((&sliced.waypoints, sliced.counters), (&whole.waypoints, whole.counters));
            assert!(pauses > 0 || whole.counters.expanded < 30, "{} never paused", whole.algorithm);
        }
    });
}

#[test]
fn shortest_paths_stay_shortest_with_links() {
    for_random_levels(16, |sample| {
        let ends: Vec<Vec3> = (0..12).map(|_| sample.random_node().1).collect();
        let links: Vec<Link> =
            ends[..8].chunks(2).map(|pair| Link::one_way(LinkKind::Jump, pair[0], pair[1])).collect();
        let linked = Pathfinder::new(sample.pathfinder.world().clone().with_links(&links));
        for algorithm in [Algorithm::GridJps, Algorithm::MeshPolyanya] {
            let costs = costs_with_links(&sample.pathfinder, algorithm, &links, &ends[8..]);
            for (from, to) in [(8, 9), (9, 8), (10, 11), (11, 8), (0, 10), (9, 1)] {
                let paths = by_every_algorithm(&linked, ends[from], ends[to]);
                assert_exact_searches_agree(&paths);
                let path = paths.iter().find(|path| path.algorithm == algorithm).unwrap();
                assert_eq!(path.is_complete(), costs[from][to].is_finite(), "{path:?}");
                if path.is_complete() {
                    assert_near(path.length, costs[from][to], ROUNDING);
                }
            }
        }
    });
}
