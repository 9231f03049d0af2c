//! Kinds of wrong path that users of other navigation systems have reported. Lengths are exact for a disc.

use wayglass::glam::{Vec3, Vec3Swizzles};
use wayglass::{Algorithm, BakeSettings, Counters, PathRequest, PathStatus, Pathfinder};

use crate::support::clearance::assert_walkable;
use crate::support::*;

#[test]
fn tile_borders_put_no_bend_in_a_straight_path() {
    let level = objects(
        "Ground(size: (40, 40)), Box(at: (-10, 0, 8), size: (0.4, 3, 0.4)),
         Box(at: (5, 0, -8), size: (0.4, 3, 0.4)), Box(at: (12, 0, -2), size: (0.4, 3, 0.4))",
    );
    for tile in [1.0, 3.3, 8.0, 16.0, 100.0] {
        for path in by_every_algorithm(&baked(&level, wide_agent().with_tile(tile)), at(-18.0, -8.0), at(18.0, 9.0)) {
            assert!(path.is_complete());
            if EXACT_ON_MESH.contains(&path.algorithm) {
                assert_eq!(path.waypoints, [at(-18.0, -8.0), at(18.0, 9.0)]);
                assert_near(path.length, 36f32.hypot(17.0), ROUNDING);
            }
        }
    }
}

#[test]
fn ends_on_vertices_and_edges_neither_move_nor_fall_off() {
    for tile in [5.0, 100.0] {
        let square = ascii_map(&[".........."; 10], tile);
        assert_near(square.find_path(at(5.0, 5.0), at(8.0, 9.0)).length, 5.0, 1e-4);
        let points = [0.0, 5.0, 10.0].into_iter().flat_map(|x| [0.0, 5.0, 10.0].map(|z| at(x, z)));
        for (start, goal) in
            points.clone().flat_map(|start| points.clone().chain([at(8.0, 9.0)]).map(move |goal| (start, goal)))
        {
            for path in by_every_algorithm(&square, start, goal) {
                assert!(path.is_complete() && !path.start_moved && !path.goal_moved, "{path:?}");
                assert_eq!((path.waypoints[0], end(&path)), (start, goal));
            }
            assert_near(square.find_path(start, goal).length, start.distance(goal), ROUNDING);
        }
    }
}

#[test]
fn paths_over_stairs_are_symmetric_and_have_no_shorter_detour() {
    let level = objects(
        "Ground(at: (5, 0, 5), size: (10, 10)), Ground(at: (18, 2, 5), size: (10, 10)),
         Stairs(from: (10, 0, 5), to: (13, 2, 5), width: 2, steps: 10)",
    );
    let pathfinder = baked(&level, wide_agent().with_tile(4.0));
    let mut points: Vec<Vec3> =
        pathfinder.world().polygons().flat_map(|polygon| polygon.sides().map(|side| side.ends()[0])).collect();
    points.sort_by_key(|point| point.to_array().map(f32::to_bits));
    points.dedup_by_key(|point| point.xz());
    let inner =
        (points.len()..200).map(|seed| pathfinder.random_reachable_point(at(5.0, 5.0), 30.0, seed as u64).unwrap());
    points.extend(inner);

    for &algorithm in Algorithm::ALL {
        // The searches on the grid take a hundred times as long, so they get every fifth point.
        let on_mesh = algorithm.is_on_mesh();
        let points: Vec<Vec3> = points.iter().copied().step_by(if on_mesh { 1 } else { 5 }).collect();
        let length = |start: Vec3, goal: Vec3| {
            let path = find(&pathfinder, algorithm, start, goal);
            assert!(path.is_complete(), "{algorithm} from {start} to {goal}");
            path.length
        };
        let lengths: Vec<Vec<f32>> =
            points.iter().map(|&start| points.iter().map(|&goal| length(start, goal)).collect()).collect();
        let pairs = (0..points.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .filter(|_| EXACT_ON_GRID.contains(&algorithm) || EXACT_ON_MESH.contains(&algorithm));
        for (a, b) in pairs {
            assert_near(lengths[a][b], lengths[b][a], 1e-4);
            assert!(
                (0..points.len()).all(|c| lengths[a][b] <= lengths[a][c] + lengths[c][b] + ROUNDING),
                "{algorithm}"
            );
        }
    }
}

#[test]
fn no_grid_path_touches_a_blocked_corner() {
    let grid = ascii_map(&[".#.", "...", "..."], 8.0);
    let smoothed = with_options(&grid, |options| options.smooth = true);
    for (&algorithm, grid) in Algorithm::ALL
        .iter()
        .filter(|algorithm| !algorithm.is_on_mesh())
        .flat_map(|algorithm| [(algorithm, &grid), (algorithm, &smoothed)])
    {
        let path = find(grid, algorithm, at(0.5, 0.5), at(1.5, 1.5));
        assert_eq!(path.waypoints, [at(0.5, 0.5), at(0.5, 1.5), at(1.5, 1.5)], "{algorithm}");
    }
}

#[test]
fn no_path_slips_between_cells_that_touch_at_a_corner() {
    for path in by_every_algorithm(&ascii_map(&["..##", "..##", "##..", "##.."], 8.0), at(0.5, 0.5), at(3.5, 3.5)) {
        assert_eq!(path.status, PathStatus::Unreachable);
    }
    let pinched = ascii_map(&["....", ".#..", "..#.", "...."], 8.0);
    for path in by_every_algorithm(&pinched, at(2.5, 1.5), at(1.5, 2.5)) {
        // The shortest way is round three corners of a blocked cell.
        assert!(path.is_complete() && path.length >= 2.0 + 2f32.sqrt() - ROUNDING, "{path:?}");
    }
}

#[test]
fn cells_past_the_last_whole_tile_are_reachable() {
    for path in by_every_algorithm(&ascii_map(&vec![".".repeat(64); 36], 8.0), at(32.5, 35.5), at(32.5, 18.5)) {
        assert_near(path.length, 17.0, 1e-5);
    }
}

fn two_islands() -> Pathfinder {
    baked(&objects("Ground(at: (5, 0, 5), size: (10, 10)), Ground(at: (18, 0, 5), size: (10, 10))"), wide_agent())
}

#[test]
fn another_island_is_unreachable_and_a_partial_path_ends_at_the_nearest_edge() {
    let islands = two_islands();
    for &algorithm in Algorithm::ALL {
        let request = PathRequest::new(at(2.0, 5.0), at(20.0, 5.0)).with_algorithm(algorithm);
        let refused = islands.find(&request);
        assert_eq!((refused.status, refused.waypoints.len()), (PathStatus::Unreachable, 0));
        for _ in 0..2 {
            let partial = islands.find(&request.with_partial(true));
            assert_eq!((partial.status, end(&partial)), (PathStatus::Partial, at(9.5, 5.0)));
        }
    }
}

#[test]
fn ends_far_from_any_floor_say_which_end_is_off() {
    let islands = two_islands();
    for far in [at(-30.0, 5.0), Vec3::new(5.0, 30.0, 5.0), Vec3::NAN, Vec3::INFINITY, Vec3::MAX, Vec3::MIN] {
        assert_eq!(islands.find_path(far, at(2.0, 5.0)).status, PathStatus::StartOffMesh);
        assert_eq!(islands.find_path(at(2.0, 5.0), far).status, PathStatus::GoalOffMesh);
        let partial = islands.find(&PathRequest::new(at(2.0, 5.0), far).with_partial(true));
        assert_eq!(
            partial.status,
            if far.is_finite() { PathStatus::Partial } else { PathStatus::GoalOffMesh },
            "{far}"
        );
    }
    for (range, snaps) in [(31.0, true), (f32::INFINITY, true), (30.0, false), (-1.0, false), (f32::NAN, false)] {
        assert_eq!(
            islands.find(&PathRequest::new(at(-30.0, 5.0), at(2.0, 5.0)).with_snap_range(range)).is_complete(),
            snaps
        );
    }
}

#[test]
fn a_goal_against_a_wall_stays_on_its_own_side_and_says_that_it_moved() {
    for thickness in [0.01, 0.2, 2.0] {
        let level = objects(&format!(
            "Ground(size: (20, 20)), Box(at: ({}, 0, 0), size: ({thickness}, 3, 12))",
            5.0 + thickness / 2.0
        ));
        for path in by_every_algorithm(&baked(&level, wide_agent()), at(0.0, 0.0), at(4.8, 0.0)) {
            assert!(path.is_complete() && path.goal_moved && !path.start_moved);
            assert_eq!(end(&path), at(4.5, 0.0));
        }
    }
}

#[test]
fn a_sealed_room_is_unreachable_with_no_node_expanded() {
    let room = "Ground(at: (256, 0, 256), size: (512, 512)), Group(at: (300, 0, 300), objects: [
        Box(at: (2.5, 0, 0.5), size: (5, 3, 1)), Box(at: (2.5, 0, 4.5), size: (5, 3, 1)),
        Box(at: (0.5, 0, 2.5), size: (1, 3, 3)), Box(at: (4.5, 0, 2.5), size: (1, 3, 3))])";
    for path in by_every_algorithm(&baked(&objects(room), wide_agent().with_cell(1.0)), at(1.5, 1.5), at(302.5, 302.5))
    {
        assert_eq!((path.status, path.counters), (PathStatus::Unreachable, Counters::default()));
    }
}

#[test]
fn each_radius_takes_the_nearest_gap_that_fits() {
    let level = objects(
        "Ground(at: (0, 0, 6), size: (20, 20)), Wall(from: (0, 0, -4), to: (0, 0, 16), height: 3,
         openings: [(at: 4, width: 0.8), (at: 9, width: 1.6), (at: 16, width: 3)])",
    );
    for (radius, gap) in [(0.3, Some(0.0)), (0.6, Some(5.0)), (1.2, Some(12.0)), (1.6, None)] {
        let settings = BakeSettings::default().with_radius(radius).with_cell(0.05);
        for path in by_every_algorithm(&baked(&level, settings), at(-8.0, 0.0), at(8.0, 0.0)) {
            let crossing = path.waypoints.windows(2).find(|pair| pair[0].x < 0.0 && pair[1].x >= 0.0);
            let crossing = crossing.map(|pair| pair[0].lerp(pair[1], pair[0].x / (pair[0].x - pair[1].x)).z);
            assert_eq!(crossing.map(f32::round), gap, "radius {radius}: {path:?}");
            assert_eq!(path.status == PathStatus::Unreachable, gap.is_none());
            assert_walkable(&path, &level, &settings, 0.0);
        }
    }
}

#[test]
fn every_search_reports_its_counters() {
    let pathfinder = baked(&objects("Ground(size: (20, 20)), Box(size: (4, 3, 8))"), wide_agent());
    let counters: Vec<Counters> =
        by_every_algorithm(&pathfinder, at(-8.0, 0.0), at(8.0, 1.0)).iter().map(|path| path.counters).collect();
    for counters in &counters {
        assert!(counters.expanded > 0 && counters.closed > 0, "{counters:?}");
        assert!((1..=counters.generated).contains(&counters.open_peak) && counters.closed <= counters.generated);
    }
    let [dijkstra, astar, theta, jps, ..] = counters[..] else { panic!("an algorithm is missing") };
    assert!(dijkstra.expanded > astar.expanded && astar.expanded > 10 * jps.expanded);
    assert!(theta.scanned > 0 && jps.scanned > 0 && astar.scanned == 0);
}

#[test]
fn random_points_are_reachable_near_enough_and_repeatable() {
    let islands = two_islands();
    let points: Vec<Vec3> =
        (0..50).map(|seed| islands.random_reachable_point(at(9.0, 5.0), 6.0, seed).unwrap()).collect();
    assert!(points.iter().all(|point| point.x < 10.0 && point.distance(at(9.0, 5.0)) <= 6.0));
    assert!(points.iter().any(|point| point.distance(points[0]) > 4.0));
    assert_eq!(islands.random_reachable_point(at(9.0, 5.0), 6.0, 7), Some(points[7]));
    assert_eq!(islands.random_reachable_point(at(9.0, 5.0), f32::NAN, 7), None);
    assert_eq!(islands.random_reachable_point(at(90.0, 5.0), 6.0, 7), None);
}
