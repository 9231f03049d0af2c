//! Search options, the cache, traces and the public graph trait.

use std::collections::HashMap;
use std::sync::Arc;

use wayglass::glam::{Vec3, Vec3Swizzles};
use wayglass::graph::{Graph, GraphError, astar, dijkstra};
use wayglass::level::{Link, LinkKind};
use wayglass::{
    Algorithm, Caveat, Heuristic, Level, Neighbours, Path, PathRequest, Pathfinder, SearchOptions, TraceEvent,
};

use crate::support::*;

/// Twice the default cell, in metres, so that the slow grid searches finish soon.
const COARSE_CELL: f32 = 0.4;

/// A built-in scene on coarse cells, and its start and goal.
fn coarse_scene(name: &str) -> (Pathfinder, Vec3, Vec3) {
    let mut level = Level::load(name).unwrap();
    level.settings.cell = level.settings.cell.or(Some(COARSE_CELL));
    (Pathfinder::new(level.bake().unwrap()), level.places["start"], level.places["goal"])
}

#[test]
fn four_neighbours_walk_the_manhattan_distance() {
    let four = with_options(&ascii_map(&["......"; 5], 8.0), |options| options.neighbours = Neighbours::Four);
    for algorithm in [Algorithm::GridDijkstra, Algorithm::GridAStar] {
        assert_eq!(find(&four, algorithm, at(0.5, 0.5), at(5.5, 3.5)).length, 8.0);
    }
}

#[test]
fn a_sharper_heuristic_expands_less_and_only_one_that_overestimates_costs_length() {
    let (pathfinder, start, goal) = coarse_scene("barnyard");
    let run = |heuristic: Heuristic, weight: f32| {
        let path = find(
            &with_options(&pathfinder, |options| (options.heuristic, options.weight) = (heuristic, weight)),
            Algorithm::GridAStar,
            start,
            goal,
        );
        (path.counters.expanded, path.length)
    };
    let [none, euclidean, octile] =
        [Heuristic::None, Heuristic::Euclidean, Heuristic::Octile].map(|heuristic| run(heuristic, 1.0));
    assert!(none.0 > euclidean.0 && euclidean.0 > octile.0 && none.1 == octile.1 && euclidean.1 == octile.1);
    let weighted = run(Heuristic::Octile, 2.0);
    assert!(weighted.0 < octile.0 / 2 && weighted.1 > octile.1 && weighted.1 < 2.0 * octile.1);

    let own = run(Heuristic::Custom(Arc::new(|from, goal| from.distance(goal))), 1.0);
    // It is the Euclidean one again, but for ties that single precision breaks differently.
    assert!(own.0.abs_diff(euclidean.0) < euclidean.0 / 50 && own.1 == octile.1, "{own:?} {euclidean:?}");
    assert_eq!(run(Heuristic::Custom(Arc::new(|_, _| f32::NAN)), 1.0), none);
}

fn climb(path: &Path) -> f32 {
    path.waypoints.windows(2).map(|pair| (pair[1].y - pair[0].y).abs()).sum()
}

#[test]
fn a_cost_on_climbing_goes_round_a_steep_hill_and_stays_exact() {
    let hill = baked(&objects("Terrain(size: (30, 24), hills: [(at: (0, 0), radius: 8, height: 4.5)])"), wide_agent());
    let (start, goal) = (at(-12.0, 0.0), at(12.0, 0.0));
    let flat = with_options(&hill, |options| options.climb_cost = 3.0);
    let [over, round, oracle] =
        [(&hill, Algorithm::GridAStar), (&flat, Algorithm::GridAStar), (&flat, Algorithm::GridDijkstra)]
            .map(|(pathfinder, algorithm)| find(pathfinder, algorithm, start, goal));
    assert!(climb(&over) > 8.0 && climb(&round) < 0.5 && round.length > over.length + 3.0);
    assert_near(round.cost, oracle.cost, ROUNDING);
    // The waypoints leave out bumps that the search paid for, which are small on the nearly level way round.
    assert_near(round.cost, round.length + 3.0 * climb(&round), 0.1);
}

#[test]
fn a_cost_on_walls_avoids_or_hugs_them() {
    let hall = baked(&objects("Ground(size: (40, 8))"), wide_agent());
    let farthest_from_start = |cost: f32, z: f32| {
        let path = find(
            &with_options(&hall, |options| options.wall_cost = cost),
            Algorithm::GridAStar,
            at(-16.0, z),
            at(16.0, z),
        );
        path.waypoints.iter().map(|point| point.z).max_by(|a, b| (a - z).abs().total_cmp(&(b - z).abs())).unwrap()
    };
    // The floor ends at z = 3.5, and the cost of a wall fades "to none 2 m away".
    for (cost, start, expected) in [(0.0, 3.0, 3.0), (2.0, 3.0, 1.5), (-2.0, 1.0, 3.5)] {
        assert_near(farthest_from_start(cost, start), expected, WIDE_CELL);
    }
}

#[test]
fn smoothing_shortens_a_path_and_never_lengthens_one() {
    let (pathfinder, start, goal) = coarse_scene("barnyard");
    let raw = by_every_algorithm(&with_options(&pathfinder, |options| options.funnel = false), start, goal);
    let smooth = by_every_algorithm(
        &with_options(&pathfinder, |options| (options.funnel, options.smooth) = (false, true)),
        start,
        goal,
    );
    let shortest = pathfinder.find_path(start, goal).length;
    for (raw, smooth) in raw.iter().zip(&smooth) {
        assert!((shortest - ROUNDING..=raw.length + ROUNDING).contains(&smooth.length));
        assert!(raw.length < 1.03 * shortest || smooth.length < 0.98 * raw.length, "{raw:?} {smooth:?}");
    }
}

#[test]
fn without_its_funnel_mesh_astar_goes_through_polygon_centres() {
    let (pathfinder, start, goal) = coarse_scene("enclosure");
    let path = find(&with_options(&pathfinder, |options| options.funnel = false), Algorithm::MeshAStar, start, goal);
    let is_centre =
        |point: &&Vec3| pathfinder.world().polygons().any(|polygon| polygon.centre().distance(**point) < ROUNDING);
    assert!(path.waypoints.iter().filter(is_centre).count() > path.waypoints.len() / 2);
}

#[test]
fn cautious_theta_squares_up_to_a_door() {
    let room = ascii_map(
        &["...........", "...........", "...........", "#####.#####", "...........", "...........", "..........."],
        16.0,
    );
    let crossing = |pathfinder: &Pathfinder| {
        let path = find(pathfinder, Algorithm::GridTheta, at(3.5, 0.5), at(7.5, 6.5));
        let pair = path.waypoints.windows(2).find(|pair| pair[0].z < 3.1 && pair[1].z > 3.1).unwrap();
        (pair[1].x - pair[0].x, pair[1].z)
    };
    assert!(crossing(&room).0 > 0.0);
    let (drift, exit) = crossing(&with_options(&room, |options| options.cautious = true));
    assert!(drift == 0.0 && exit > 4.0);
}

/// An option that is said to be ignored changes nothing, and one with no caveat leaves an exact search exact.
#[test]
fn caveats_match_what_each_option_does() {
    let changes: [fn(&mut SearchOptions); 9] = [
        |options| options.neighbours = Neighbours::Four,
        |options| options.heuristic = Heuristic::Manhattan,
        |options| options.heuristic = Heuristic::None,
        |options| options.weight = 3.0,
        |options| options.weight = 0.5,
        |options| options.climb_cost = 5.0,
        |options| options.wall_cost = 5.0,
        |options| options.funnel = false,
        |options| options.cautious = true,
    ];
    let (pathfinder, start, goal) = coarse_scene("field");
    pathfinder.prepare(Algorithm::GridHpa);
    pathfinder.prepare(Algorithm::MeshJps);
    let usual = by_every_algorithm(&pathfinder, start, goal);
    for change in changes {
        let changed = with_options(&pathfinder, change);
        let paths = by_every_algorithm(&changed, start, goal);
        for (path, usual) in paths.iter().zip(&usual) {
            let (caveats, is_same) = (
                changed.options().caveats(path.algorithm),
                (&path.waypoints, path.counters) == (&usual.waypoints, usual.counters),
            );
            assert_eq!(
                matches!(caveats[..], [Caveat::Ignored(_)]),
                is_same,
                "{}: {:?}",
                path.algorithm,
                changed.options()
            );
            if caveats.is_empty() && [Algorithm::GridAStar, Algorithm::GridJps].contains(&path.algorithm) {
                assert_near(path.cost, paths[0].cost, ROUNDING);
            }
        }
    }
}

#[test]
fn invalid_options_are_refused_and_the_old_ones_kept() {
    let (mut pathfinder, mut options) = (Pathfinder::default(), SearchOptions::default());
    options.climb_cost = -1.0;
    assert_eq!(pathfinder.set_options(options).unwrap_err().name, "climb cost");
    assert_eq!(pathfinder.options(), &SearchOptions::default());
}

#[test]
fn the_cache_serves_repeats_and_returns_and_keeps_to_its_bound() {
    let (mut pathfinder, start, goal) = coarse_scene("tower");
    pathfinder.set_cache_capacity(5);
    let [there, again, back] =
        [(start, goal), (start, goal), (goal, start)].map(|(from, to)| pathfinder.find_path(from, to));
    assert!(!there.is_cached && again.is_cached && back.is_cached && again.waypoints == there.waypoints);
    assert!(back.waypoints.iter().rev().eq(&there.waypoints) && back.counters.expanded == 0);
    assert!(!find(&pathfinder, Algorithm::GridJps, start, goal).is_cached);
    assert_eq!(pathfinder.cache_stats().hit_rate(), 0.5);

    for step in 1..30 {
        pathfinder.find_path(start, start - Vec3::Z * step as f32 / 10.0);
        assert!(pathfinder.find_path(start, goal).is_cached && pathfinder.cache_stats().paths <= 5);
    }
    assert!(!pathfinder.find_path(start, start - Vec3::Z / 10.0).is_cached);
    assert!(!with_options(&pathfinder, |options| options.smooth = true).find_path(start, goal).is_cached);
}

#[test]
fn a_return_trip_comes_from_the_cache_only_if_every_link_is_two_way() {
    let wall = ascii_map(&["..#..", "..#..", "..#..", "....."], 8.0);
    let (west, east) = (at(0.5, 0.5), at(4.5, 0.5));
    for link in [Link::one_way, Link::two_way].map(|link| link(LinkKind::Jump, at(3.5, 0.5), at(1.5, 0.5))) {
        let mut pathfinder = Pathfinder::new(wall.world().clone().with_links(&[link]));
        pathfinder.set_cache_capacity(8);
        pathfinder.find_path(west, east);
        let back = pathfinder.find_path(east, west);
        assert_eq!(
            (back.is_cached, back.length, back.waypoints[back.links[0].takeoff]),
            (link.two_way, 4.0, link.from)
        );
    }
}

#[test]
fn jps_answers_for_jps_plus_until_that_is_prepared() {
    let (pathfinder, start, goal) = coarse_scene("maze");
    let request = PathRequest::new(start, goal).with_algorithm(Algorithm::GridJpsPlus);
    let cold = pathfinder.begin(&request).finish();
    pathfinder.clone().prepare(Algorithm::GridJpsPlus);
    let prepared = pathfinder.begin(&request).finish();
    assert_eq!((cold.algorithm, prepared.algorithm), (Algorithm::GridJps, Algorithm::GridJpsPlus));
    assert!(
        prepared.counters.expanded < cold.counters.expanded / 2
            && prepared.counters.scanned < cold.counters.scanned / 10
    );
}

#[test]
fn mesh_jps_remembers_its_jumps() {
    let (pathfinder, start, goal) = coarse_scene("field");
    let [first, second] = [(); 2].map(|()| find(&pathfinder, Algorithm::MeshJps, start, goal));
    assert!(
        second.waypoints == first.waypoints && second.counters.scanned < first.counters.scanned / 2,
        "{first:?} {second:?}"
    );
}

#[test]
fn a_trace_shows_the_same_search_that_runs_untraced() {
    let (pathfinder, start, goal) = coarse_scene("dust");
    // A search on the grid counts from one cell's centre to another's.
    let [start, goal] = [start, goal].map(|point| {
        let centres = pathfinder.world().nodes().map(|node| node.position());
        centres.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap()
    });
    let mut counters = Vec::new();
    for &algorithm in Algorithm::ALL {
        pathfinder.prepare(algorithm);
        let plain = find(&pathfinder, algorithm, start, goal);
        let (traced, events) = pathfinder.trace(&PathRequest::new(start, goal).with_algorithm(algorithm));
        assert_eq!((&traced.waypoints, traced.counters), (&plain.waypoints, plain.counters));
        assert!(!counters.contains(&plain.counters), "{algorithm} is another one renamed");
        counters.push(plain.counters);

        let (mut opened, mut last_closed, mut closed) = (HashMap::new(), TracedNode::default(), 0);
        for event in &events {
            match *event {
                TraceEvent::Opened { node, position, parent, g, h, .. } => {
                    let walked = last_closed.walked + parent.xz().distance(position.xz());
                    opened.insert(node, TracedNode { position, f: g + h, walked });
                }
                TraceEvent::Closed { node, .. } => (last_closed, closed) = (opened[&node], closed + 1),
                _ => {}
            }
        }
        assert!(
            closed >= plain.counters.closed
                && (algorithm == Algorithm::MeshPolyanya || closed == plain.counters.closed)
        );
        assert_at_most(last_closed.position.distance(goal), ROUNDING);

        match algorithm {
            // These two shorten the route after the search, by skipping gates or with the funnel.
            Algorithm::GridHpa | Algorithm::MeshAStar => assert_at_most(plain.length, last_closed.f + ROUNDING),
            // These two pull the path taut after the search, which gains less than a cell.
            Algorithm::GridTheta | Algorithm::Hybrid => assert_near(last_closed.f, plain.length, COARSE_CELL),
            _ => assert_near(last_closed.f, plain.length, ROUNDING),
        }
        if algorithm == Algorithm::MeshAStar {
            assert_near(last_closed.f, last_closed.walked, ROUNDING);
        }
    }
}

#[derive(Clone, Copy, Default)]
struct TracedNode {
    position: Vec3,
    f: f32,
    /// The length of the chain of straight lines from the start, through each node that was being expanded.
    walked: f32,
}

struct Roads(Vec<Vec<(usize, f32)>>);

impl Graph for Roads {
    fn node_count(&self) -> usize {
        self.0.len()
    }

    fn edges(&self, from: usize) -> impl Iterator<Item = (usize, f32)> {
        self.0[from].iter().copied()
    }

    fn estimate(&self, from: usize, goal: usize) -> f32 {
        from.abs_diff(goal) as f32
    }
}

#[test]
fn a_games_own_graph_gets_its_cheapest_path_or_a_reason() {
    let roads =
        Roads(vec![vec![], vec![(0, 1.0)], vec![(1, 1.0), (5, 9.0), (3, 1.0)], vec![(4, 1.0)], vec![(5, 1.5)], vec![]]);
    let (guided, blind) = (astar(&roads, 2, 5).unwrap(), dijkstra(&roads, 2, 5).unwrap());
    assert_eq!((&guided.nodes, guided.cost, &blind.nodes), (&vec![2, 3, 4, 5], 3.5, &vec![2, 3, 4, 5]));
    assert!(guided.counters.expanded < blind.counters.expanded);
    assert_eq!(astar(&roads, 5, 2), Err(GraphError::Unreachable));
    assert_eq!(astar(&roads, 0, 6), Err(GraphError::NoSuchNode(6)));
    assert_eq!(astar(&Roads(vec![vec![(7, 1.0)], vec![]]), 0, 1), Err(GraphError::NoSuchNode(7)));
    assert_eq!(astar(&Roads(vec![vec![(1, -1.0)], vec![]]), 0, 1), Err(GraphError::BadCost(0)));
}
