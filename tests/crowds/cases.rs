//! The places in `fixtures/crowds` where crowds are known to go wrong, and others of the same kinds.

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use wayglass::crowd::{AgentSpec, AgentState};
use wayglass::glam::{IVec2, Quat, Vec3, Vec3Swizzles};
use wayglass::{AgentSize, Level};

use crate::checked_run::*;

fn fixture(file: &str) -> (Level, Vec<[Vec3; 2]>) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/crowds").join(file);
    let level = Level::load(&path).unwrap();
    let trips = level.read_pairs(path.with_extension("txt")).unwrap().pairs;
    (level, trips)
}

fn set_off((level, trips): &(Level, Vec<[Vec3; 2]>), seed: u64) -> CheckedRun {
    let mut run = CheckedRun::new(level, seed);
    trips.iter().for_each(|&[start, goal]| _ = run.send(start, goal));
    run
}

/// Some objects and trips, all turned by a random angle.
fn turned(objects: &str, trips: &[[Vec3; 2]], random: &mut StdRng) -> (Level, Vec<[Vec3; 2]>) {
    let degrees = random.random_range(0.0..90.0f32);
    let trips = trips.iter().map(|trip| trip.map(|end| Quat::from_rotation_y(degrees.to_radians()) * end));
    (level(&format!("Group(turn: {degrees}, objects: [{objects}])")), trips.collect())
}

/// A floor that reaches from x = -6 to `end`, with a corridor along x from 0 to `length`.
fn corridor(width: f32, length: f32, end: f32) -> String {
    let wall =
        |side: f32| format!("Box(at: ({}, 0, {}), size: ({length}, 3, 4))", length / 2.0, side * (2.0 + width / 2.0));
    format!("Ground(at: ({}, 0, 0), size: ({}, 8)), {}, {}", end / 2.0 - 3.0, end + 6.0, wall(1.0), wall(-1.0))
}

/// A maze with one way between any two cells, and the middle of each cell.
fn maze(cells: i32, width: f32, random: &mut StdRng) -> (String, Vec<Vec3>) {
    let (mut visited, mut trail, mut openings) = (vec![IVec2::ZERO], vec![IVec2::ZERO], Vec::new());
    while let Some(&cell) = trail.last() {
        let is_new = |next: &IVec2| next.min_element() >= 0 && next.max_element() < cells && !visited.contains(next);
        let choices: Vec<_> =
            [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|side| cell + side).into_iter().filter(is_new).collect();
        match choices.choose(random) {
            Some(&next) => _ = (visited.push(next), trail.push(next), openings.push(cell + next)),
            None => _ = trail.pop(),
        }
    }
    // Walls and floors are placed in half cells, so the wall between two cells is at their sum.
    let (pitch, halves) = (width + 0.4, -1..2 * cells);
    let walls = halves.clone().flat_map(|x| halves.clone().map(move |z| IVec2::new(x, z)));
    let walls = walls.filter(|wall| wall.element_sum() % 2 != 0 && !openings.contains(wall)).map(|wall| {
        let [x, z] = wall
            .to_array()
            .map(|halves| (halves as f32 * pitch / 2.0, if halves % 2 == 0 { pitch + 0.4 } else { 0.4 }));
        format!("Box(at: ({}, 0, {}), size: ({}, 3, {}))", x.0, z.0, x.1, z.1)
    });
    let (side, middle) = (cells as f32 * pitch, (cells - 1) as f32 * pitch / 2.0);
    let objects =
        format!("Ground(at: ({middle}, 0, {middle}), size: ({side}, {side})), {}", walls.collect::<Vec<_>>().join(","));
    (objects, visited.iter().map(|cell| at(cell.x as f32, cell.y as f32) * pitch).collect())
}

#[test]
fn fifty_who_start_on_one_point_part_at_once_and_arrive_in_twelve_seconds() {
    for seed in seeds(4) {
        let mut run = set_off(&fixture("one-point.obj"), seed);
        run.allows_overlap = true;
        run.run_for(3.0);
        run.allows_overlap = false;
        run.assert_all_settle_at_goals(9.0);
    }
}

#[test]
fn all_get_through_the_maze_the_dead_end_the_corridor_and_the_spiral_and_come_to_rest() {
    for (file, seconds) in [("maze.obj", 60.0), ("dead-end.obj", 20.0), ("corridor.obj", 45.0), ("spiral.obj", 45.0)] {
        seeds(4).for_each(|seed| set_off(&fixture(file), seed).assert_all_settle_at_goals(seconds));
    }
}

/// Agents with random starts and goals in a maze that is one agent wide.
fn trips_in_maze(cells: i32, agents: usize, random: &mut StdRng) -> (Level, Vec<[Vec3; 2]>) {
    let (objects, mut places) = maze(cells, random.random_range(1.15..1.5), random);
    let [starts, goals] = [(); 2].map(|()| {
        places.shuffle(random);
        places[..agents].to_vec()
    });
    turned(&objects, &starts.into_iter().zip(goals).map(<[Vec3; 2]>::from).collect::<Vec<_>>(), random)
}

#[test]
fn all_arrive_in_any_maze_that_is_one_agent_wide() {
    for seed in seeds(16) {
        let random = &mut StdRng::seed_from_u64(seed);
        let cells = random.random_range(5..8);
        set_off(&trips_in_maze(cells, cells as usize + 2, random), seed).assert_all_settle_at_goals(200.0);
    }
}

#[test]
fn all_arrive_in_a_maze_that_is_large_or_half_full() {
    for (seed, (cells, agents)) in seeds(2).flat_map(|seed| [(seed, (16, 36)), (seed, (9, 40))]) {
        set_off(&trips_in_maze(cells, agents, &mut StdRng::seed_from_u64(seed)), seed)
            .assert_all_settle_at_goals(600.0);
    }
}

#[test]
fn a_file_goes_up_the_spiral_without_anyone_backing_down() {
    for seed in seeds(4) {
        let (mut run, mut highest) = (set_off(&fixture("spiral.obj"), seed), [0.0f32; 15]);
        run.check_for(30.0, |run| {
            for (highest, at) in highest.iter_mut().zip(run.positions()) {
                *highest = highest.max(at.y);
                assert_at_most(*highest - at.y, 0.2);
            }
        });
        run.assert_all_settle_at_goals(0.0);
    }
}

#[test]
fn one_who_cannot_get_past_a_guard_stands_still_and_goes_on_when_it_leaves() {
    for width in [1.2, 1.5, 1.8] {
        let wall = format!("Wall(from: (0, 0, -5), to: (0, 0, 5), height: 3, openings: [(at: 5, width: {width})])");
        let mut run = CheckedRun::new(&level(&format!("Ground(size: (20, 10)), {wall}")), 0);
        let guard = run.simulation.send(Vec3::ZERO, Vec3::ZERO, AgentSpec::default().holding_ground());
        let (walker, mut still_steps) = (run.send(at(-5.0, 1.0), at(5.0, 0.0)), 0.0);
        run.run_for(10.0);
        run.check_for(60.0, |run| still_steps += f32::from(run.agent(walker).velocity() == Vec3::ZERO));
        assert!(still_steps == 60.0 * RATE && run.agent(walker).is_stuck(), "{still_steps}");
        run.agent_mut(guard).set_goal(Some(at(5.0, 4.0)));
        run.assert_all_settle_at_goals(8.0);
    }
}

#[test]
fn walkers_and_chasers_find_the_way_round_a_line_or_a_pocket_of_guards() {
    for seed in seeds(12) {
        let random = &mut StdRng::seed_from_u64(seed);
        // The line reaches one edge of the floor, and its other end may bend back towards the walkers.
        let (side, lane) = (*[1.0, -1.0].choose(random).unwrap(), random.random_range(-2.0..4.0));
        let line = (0..10).map(|place| at(0.0, side * (7.5 - place as f32)));
        let bend = (1..random.random_range(1..5)).map(|place| at(-place as f32, side * -1.5));
        let mut trips: Vec<_> = line.chain(bend).map(|post| [post; 2]).collect();
        let guards = trips.len();
        trips.extend((0..4).map(|place| [-1.0, 1.0].map(|end| at(end * (8.0 + place as f32), side * lane))));
        let (level, trips) = turned("Ground(size: (30, 16))", &trips, random);
        let mut run = CheckedRun::new(&level, seed);
        for &[post, _] in &trips[..guards] {
            run.simulation.send(post, post, AgentSpec::default().holding_ground());
        }
        let walkers = trips[guards..].iter().map(|&[start, goal]| (run.send(start, goal), goal)).collect::<Vec<_>>();
        // One is given its goal again and again, as a chaser is.
        let (chaser, goal) = walkers[0];
        for _ in 0..200 {
            run.agent_mut(chaser).set_goal(Some(goal));
            run.run_for(0.2);
        }
        run.assert_all_settle_at_goals(5.0);
    }
}

#[test]
fn one_who_has_been_pushed_into_a_corner_is_let_out() {
    for seed in seeds(12) {
        let random = &mut StdRng::seed_from_u64(seed);
        // The first rests in a wedge, on the way to the second's goal in its tip.
        let half_angle = random.random_range(0.5..0.9f32);
        let half_width = 12.0 * half_angle.tan();
        let floor = format!("Prism(outline: [(0, 0), (12, {half_width}), (12, -{half_width})], height: 0.1)");
        let goal = Vec3::X * (RADIUS / half_angle.sin() + 0.2);
        let home = goal + Vec3::X * random.random_range(1.2..2.0);
        let mut run = set_off(&turned(&floor, &[[home; 2], [at(9.0, 0.0), goal]], random), seed);
        run.assert_all_settle_at_goals(30.0);
    }
}

#[test]
fn those_who_rest_in_a_dead_end_or_a_corridor_let_others_by_and_go_back() {
    for seed in seeds(16) {
        let random = &mut StdRng::seed_from_u64(seed);
        let (length, is_blind) = (random.random_range(7.0..14.0), seed % 2 == 0);
        let mut trips: Vec<_> = (1..=random.random_range(1..4)).map(|place| [at(1.5 * place as f32, 0.0); 2]).collect();
        trips.extend((0..random.random_range(1..3)).map(|walker| {
            let goal =
                if is_blind { at(length - 0.5 - walker as f32, 0.0) } else { at(length + 4.0, walker as f32 * 2.0) };
            [at(-4.0, walker as f32 * 2.0 - 1.0), goal]
        }));
        let objects = corridor(random.random_range(1.15..1.5), length, if is_blind { length } else { length + 6.0 });
        set_off(&turned(&objects, &trips, random), seed).assert_all_settle_at_goals(60.0);
    }
}

#[test]
fn a_large_agent_and_a_small_one_change_places_in_a_dead_end() {
    for radii in [[0.4, 0.6], [0.6, 0.4]] {
        let mut run = CheckedRun::new(&level(&corridor(1.6, 8.0, 8.0)), 0);
        for (radius, [start, goal]) in radii.into_iter().zip([[at(3.0, 0.0); 2], [at(-4.0, 0.0), at(7.0, 0.0)]]) {
            run.simulation.send(start, goal, AgentSpec::default().with_size(AgentSize::new(radius, 1.8)));
        }
        run.assert_all_settle_at_goals(30.0);
    }
}

#[test]
fn a_file_follows_closely_through_a_corridor() {
    let mut run = CheckedRun::new(&level(&corridor(1.3, 12.0, 22.0)), 0);
    for place in 0..12 {
        let offset = at((place / 4) as f32, (place % 4) as f32 * 1.5 - 2.25);
        run.send(at(-5.0, 0.0) + offset, at(18.0, 0.0) + offset);
    }
    // Eight in twelve metres are less than two of their widths apart.
    assert!(
        run.until(20.0, |run| run.positions().iter().filter(|at| (0.0..12.0).contains(&at.x)).count() >= 8).is_some()
    );
}

#[test]
fn at_a_door_the_two_sides_take_turns_of_a_few() {
    for seed in seeds(4) {
        let mut run = set_off(&fixture("narrow-door.ron"), seed);
        let (starts, mut order) = (run.positions(), Vec::new());
        run.check_for(25.0, |run| {
            let through = (0..starts.len()).filter(|&agent| run.positions()[agent].x * starts[agent].x < 0.0);
            order.extend(through.filter(|agent| !order.contains(agent)).collect::<Vec<_>>());
        });
        let turns: Vec<usize> = order.chunk_by(|&a, &b| starts[a].x * starts[b].x > 0.0).map(<[_]>::len).collect();
        assert!(order.len() == 20 && turns.len() >= 4 && turns.iter().all(|&turn| turn <= 6), "{turns:?}");
    }
}

#[test]
fn a_hundred_who_fill_a_formation_are_still_soon_after_the_last_arrives() {
    for seed in seeds(10) {
        let mut run = set_off(&fixture("block.obj"), seed);
        assert!(run.until(40.0, |run| run.events.len() == 100).is_some());
        run.assert_all_settle_at_goals(7.0);
    }
}

#[test]
fn groups_that_jump_one_gap_from_both_sides_keep_to_the_bounds() {
    let mut case = fixture("both-jump.obj");
    case.0.settings.jump = 2.0;
    seeds(6).for_each(|seed| set_off(&case, seed).assert_all_settle_at_goals(25.0));
}

#[test]
fn chasers_stop_round_one_who_stands_and_do_not_shove_it() {
    let mut level = Level::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/crowds/chase.ron")).unwrap();
    for seed in seeds(6) {
        level.npcs[1..].iter_mut().for_each(|npc| npc.speed = 2.0 + seed as f32 % 3.0);
        let mut run = CheckedRun::new(&level, seed);
        run.check_for(20.0, |run| assert_at_most(run.positions()[0].length(), MAX_DISPLACEMENT * RADIUS));
        run.assert_all_settle(0.0);
        // That is the chasers' distance, and a second rank behind it.
        run.positions().iter().for_each(|at| assert_at_most(at.length(), (ARMS_LENGTH + 2.0) * 2.0 * RADIUS));
    }
}

#[test]
fn groups_that_meet_at_the_end_of_a_strip_of_mud_keep_out_of_it() {
    for seed in seeds(4) {
        let mut run = set_off(&fixture("mud.ron"), seed);
        let depth = |at: &Vec3| (2.0 - at.x.abs()).min(8.0 - at.z.abs());
        // The manual places an area "to within a cell".
        run.check_for(30.0, |run| run.positions().iter().for_each(|at| assert_at_most(depth(at), CELL)));
        run.assert_all_settle_at_goals(0.0);
    }
}

#[test]
fn a_door_that_shuts_on_a_crowd_flings_nobody() {
    for seed in seeds(3) {
        let mut run = set_off(&fixture("shutting-door.ron"), seed);
        run.allows_stepping_out = true;
        run.check_for(45.0, |run| {
            assert_near(run.simulation.crowd.deepest_overlap(), run.overlap() * 2.0 * RADIUS, 1e-5)
        });
        assert!(run.ids().iter().all(|&id| run.agent(id).state() == AgentState::Arrived));
    }
}

#[test]
fn people_get_out_of_the_way_of_a_cart_and_are_not_driven_along_before_it() {
    let case = fixture("cart.ron");
    for seed in seeds(3) {
        let mut run = set_off(&case, seed);
        run.allows_stepping_out = true;
        run.check_for(27.0, |run| {
            let cart = Vec3::from(case.0.movers[0].transform_at(run.simulation.seconds()).translation);
            for (at, [home, _]) in run.positions().iter().zip(&case.1) {
                // The cart is 2 m wide. One who has to push through others may still be at its edge.
                assert!((at - cart).xz().abs().max_element() > 1.0 - RADIUS, "{at} is run over");
                assert_at_most(at.distance(*home), 4.0);
            }
        });
    }
}

#[test]
fn agents_of_mixed_sizes_speeds_and_priorities_cross_a_cluttered_floor() {
    for seed in seeds(6) {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut crate_anywhere = |_| {
            let [x, z, turn] = [-9.0..9.0, -9.0..9.0, 0.0..90.0].map(|range| random.random_range(range));
            format!("Box(at: ({x}, 0, {z}), size: (2.5, 2, 1), turn: {turn})")
        };
        let crates = (0..16).map(&mut crate_anywhere).collect::<Vec<_>>().join(",");
        let mut run = CheckedRun::new(&level(&format!("Ground(size: (40, 26)), {crates}")), seed);
        for place in 0..24 {
            let start = at(12.0 + 2.5 * (place / 8) as f32, 2.5 * (place % 8) as f32 - 9.0);
            let start = if place % 2 == 0 { start } else { -start };
            let spec =
                AgentSpec::default().with_size(AgentSize::new(*[0.4, 0.4, 0.6, 0.9].choose(random).unwrap(), 1.8));
            let spec = spec.with_speed(random.random_range(1.0..5.0)).with_priority(random.random_range(0..3));
            run.simulation.send(start, at(-start.x, start.z), spec);
        }
        run.assert_all_settle_at_goals(120.0);
    }
}

#[test]
fn those_who_share_a_goal_in_a_maze_come_to_rest_round_it() {
    for seed in seeds(8) {
        let random = &mut StdRng::seed_from_u64(seed);
        let (objects, mut places) = maze(6, 1.2, random);
        places.shuffle(random);
        let trips: Vec<_> = places[1..11].iter().map(|&start| [start, places[0]]).collect();
        let mut run = set_off(&turned(&objects, &trips, random), seed);
        run.assert_all_settle(60.0);
        // In single file, each is within a quarter of its width of the next.
        let goal = run.agent(run.ids()[0]).goal().unwrap();
        let distance = |&at: &Vec3| run.simulation.crowd.pathfinder().find_path(at, goal).length;
        assert_at_most(run.positions().iter().map(distance).fold(0.0, f32::max), 9.0 * 1.25 * 2.0 * RADIUS);
    }
}
