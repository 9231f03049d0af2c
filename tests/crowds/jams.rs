//! Crowds get through doors and corridors from both sides, and across each other in the open.
//!
//! Where the manual gives no time, the limit is about one and a half times what the scene takes, to catch a jam.

use std::f32::consts::TAU;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wayglass::Level;
use wayglass::glam::{Quat, Vec2, Vec3};

use crate::checked_run::*;

/// The four scenes in the manual's table may take up to this many times their usual seconds. The margin is there since
/// a crowd is chaotic, and the last bit of a sine differs between systems.
const MARGIN: f32 = 1.15;

/// Points at least 1 m apart in a rectangle.
fn scatter(count: usize, centre: Vec3, half: Vec2, random: &mut StdRng) -> Vec<Vec3> {
    let mut points: Vec<Vec3> = Vec::new();
    while points.len() < count {
        let point = centre + at(random.random_range(-half.x..half.x), random.random_range(-half.y..half.y));
        points.extend(points.iter().all(|other| other.distance(point) >= 1.0).then_some(point));
    }
    points
}

/// With each seed, every agent arrives within the time.
#[track_caller]
fn assert_all_arrive(
    name: &str,
    level: &Level,
    seconds: f32,
    seed_count: u64,
    trips: impl Fn(&mut StdRng) -> Vec<(Vec3, Vec3)>,
) {
    let (mut slowest, mut deepest, mut failures) = (0.0f32, 0.0f32, Vec::new());
    for seed in seeds(seed_count) {
        let (mut run, trips) = (CheckedRun::new(level, seed), trips(&mut StdRng::seed_from_u64(seed)));
        let mut late: Vec<_> = trips.into_iter().map(|(start, goal)| (run.send(start, goal), goal)).collect();
        let time = run.until(seconds, |run| {
            late.retain(|&(id, goal)| run.agent(id).position().distance(goal) > ARRIVAL_DISTANCE);
            late.is_empty()
        });
        failures.extend(
            late.iter().map(|&(id, goal)| format!("seed {seed}: {} to {goal}", run.agent(id).position())).take(2),
        );
        (slowest, deepest) = (slowest.max(time.unwrap_or(seconds)), deepest.max(run.deepest_overlap));
    }
    let percent = 100.0 * deepest;
    println!("{name}: the last arrives after {slowest:.1} of {seconds} s, and the deepest overlap is {percent:.1}%");
    assert!(failures.is_empty(), "{name}: these are late: {failures:#?}");
}

/// Two rooms of 10 by 10 m, joined by a passage of this width and length, and turned by `turn` degrees.
fn assert_rooms_swap(width: f32, length: f32, turn: f32, each_way: usize, seconds: f32, seed_count: u64) {
    let (side, middle) = ((10.0 - width) / 2.0, (10.0 + width) / 4.0);
    let level = level(&format!(
        "Group(turn: {turn}, objects: [Ground(size: ({}, 10)),
            Box(at: (0, 0, {middle}), size: ({length}, 3, {side})), Box(at: (0, 0, -{middle}), size: ({length}, 3, {side}))])",
        20.0 + length
    ));
    let name = format!("{each_way} each way through {width} by {length} m at {turn}°");
    assert_all_arrive(&name, &level, seconds, seed_count, |random| {
        let mut room = |side: f32| scatter(each_way, at(side * (5.0 + length / 2.0), 0.0), Vec2::splat(4.4), random);
        let (starts, goals) = ([room(-1.0), room(1.0)].concat(), [room(1.0), room(-1.0)].concat());
        let turned = |point: Vec3| Quat::from_rotation_y(turn.to_radians()) * point;
        starts.into_iter().zip(goals).map(|(start, goal)| (turned(start), turned(goal))).collect()
    });
}

#[test]
fn ten_each_way_get_through_a_narrow_door() {
    assert_rooms_swap(1.4, 0.4, 0.0, 10, 22.0 * MARGIN, 10);
}

#[test]
fn thirty_each_way_get_through_a_wide_door() {
    assert_rooms_swap(2.4, 0.4, 0.0, 30, 38.0 * MARGIN, 10);
}

#[test]
fn other_doors_and_angles_are_no_different() {
    for (width, turn) in [(1.2, 0.0), (1.4, 45.0), (1.5, 17.0), (1.7, 0.0), (1.8, 71.0), (2.0, 30.0)] {
        assert_rooms_swap(width, 0.4, turn, 10, 30.0, 2);
    }
    for (width, turn) in [(1.4, 0.0), (2.0, 0.0), (2.4, 33.0), (2.8, 45.0), (3.5, 10.0)] {
        assert_rooms_swap(width, 0.2, turn, 30, 65.0, 2);
    }
}

#[test]
fn corridors_are_taken_one_way_at_a_time() {
    for (width, length, turn) in
        [(1.4, 6.0, 0.0), (1.5, 20.0, 25.0), (2.0, 10.0, 45.0), (2.4, 8.0, 0.0), (3.0, 15.0, 60.0)]
    {
        assert_rooms_swap(width, length, turn, 15, 70.0, 2);
    }
}

#[test]
fn four_streams_get_through_a_crossing_of_narrow_corridors() {
    let blocks = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
        .map(|(x, z)| format!("Box(at: ({}, 0, {}), size: (14, 3, 14))", x as f32 * 7.7, z as f32 * 7.7));
    let yards = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, z)| at(x as f32, z as f32) * 18.7);
    let floors = yards.map(|yard| format!("Ground(at: ({}, 0, {}), size: (8, 8))", yard.x, yard.z));
    let level = level(&format!("Ground(size: (29.4, 29.4)), {}, {}", blocks.join(","), floors.join(",")));
    assert_all_arrive("a crossing", &level, 150.0, 4, |random| {
        let [starts, goals] = [(); 2].map(|()| yards.map(|yard| scatter(6, yard, Vec2::splat(3.4), random)));
        let trips = (0..4).flat_map(|yard| (0..6).map(move |agent| (yard, (yard + 1 + agent % 3) % 4, agent)));
        trips.map(|(from, to, agent)| (starts[from][agent], goals[to][agent])).collect()
    });
}

#[test]
fn crowds_cross_the_built_in_scenes() {
    for (name, count, seconds) in [("village", 60, 60.0), ("tower", 30, 70.0), ("maze", 30, 160.0), ("dust", 60, 70.0)]
    {
        let mut level = Level::load(name).unwrap();
        level.npcs.clear();
        let pathfinder = wayglass::Pathfinder::new(level.bake().unwrap());
        assert_all_arrive(name, &level, seconds, 1, |random| {
            let mut trips: Vec<(Vec3, Vec3)> = Vec::new();
            for [start, goal] in wayglass::study::random_pairs(&pathfinder, 4 * count, random.random()) {
                trips.extend(
                    trips
                        .iter()
                        .all(|other| other.0.distance(start).min(other.1.distance(goal)) >= 1.0)
                        .then_some((start, goal)),
                );
            }
            trips.into_iter().take(count).collect()
        });
    }
}

#[test]
fn a_hundred_cross_a_circle() {
    assert_all_arrive("the circle", &level("Ground(size: (50, 50))"), 30.0 * MARGIN, 10, |random| {
        let first = random.random_range(0.0..TAU);
        let points = (0..100).map(|place| Quat::from_rotation_y(first + TAU * place as f32 / 100.0) * at(20.0, 0.0));
        points.map(|point| (point, -point)).collect()
    });
}

#[test]
fn a_thousand_cross_an_open_floor() {
    assert_all_arrive("the open floor", &level("Ground(size: (100, 100))"), 68.0 * MARGIN, 10, |random| {
        let [starts, goals] = [(); 2].map(|()| scatter(1_000, Vec3::ZERO, Vec2::splat(49.4), random));
        starts.into_iter().zip(goals).collect()
    });
}
