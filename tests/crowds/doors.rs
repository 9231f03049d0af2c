//! Doors that agents plan through and open.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wayglass::crowd::{AgentSpec, AgentState};
use wayglass::glam::{Quat, Vec3};
use wayglass::level::LinkKind;
use wayglass::{AgentSize, Algorithm, Filter, Key, Level, NavWorld, PathRequest, PathStatus, Pathfinder};

use crate::checked_run::*;

const KEY: Key = Key::new(32).unwrap();

/// Two rooms that one door joins, turned about the middle of the door.
fn rooms(door: &str, width: f32, degrees: f32) -> (Level, impl Fn(f32, f32) -> Vec3 + use<>) {
    let place = move |x, z| Quat::from_rotation_y(degrees.to_radians()) * at(x, z);
    let [from, to] = [-0.5, 0.5].map(|side| <(f32, f32, f32)>::from(place(0.0, side * width)));
    let wall = format!("Wall(from: (0, 0, -6), to: (0, 0, 6), height: 3, openings: [(at: 6, width: {width})])");
    let objects = format!("Group(turn: {degrees}, objects: [Ground(size: (20, 12)), {wall}])");
    (scene(&format!("objects: [{objects}], doors: [(from: {from:?}, to: {to:?}, {door})]")), place)
}

#[test]
fn every_algorithm_goes_through_a_locked_door_only_with_its_key() {
    let (level, _) = rooms("key: 32", 1.4, 0.0);
    let pathfinder = Pathfinder::new(level.bake().unwrap());
    let (other, none) = (Filter::default().with_key(Key::new(1).unwrap()), Filter::default());
    let refusing = none.with_key(KEY).without_links(LinkKind::Door);
    for &algorithm in Algorithm::ALL {
        pathfinder.prepare(algorithm);
        let request = PathRequest::new(at(-5.0, 3.0), at(5.0, 3.0)).with_algorithm(algorithm);
        let path = pathfinder.find(&request.with_filter(other.with_key(KEY)));
        assert!(path.is_complete() && path.links[0].kind == LinkKind::Door, "{algorithm}");
        for filter in [none, other, refusing] {
            assert_eq!(pathfinder.find(&request.with_filter(filter)).status, PathStatus::Unreachable, "{algorithm}");
        }
    }
}

#[test]
fn agents_from_both_sides_open_a_door_at_any_angle_and_never_walk_through_it_shut() {
    for seed in seeds(8) {
        let mut random = StdRng::seed_from_u64(seed);
        let (level, place) = rooms("openable: true", random.random_range(1.1..2.5), random.random_range(0.0..180.0));
        let mut run = CheckedRun::new(&level, seed);
        // The door may shut on someone.
        run.allows_stepping_out = true;
        for (side, z) in [(-1.0, -3.0), (-1.0, 0.0), (1.0, 2.0), (1.0, 4.0)] {
            run.send(place(6.0 * side, z), place(-6.0 * side, z + 1.0));
        }
        let (mut sides, mut crossings): (Vec<bool>, usize) = Default::default();
        run.check_for(30.0, |run| {
            let now: Vec<bool> = run.positions().iter().map(|point| point.dot(place(1.0, 0.0)) > 0.0).collect();
            crossings += sides.iter().zip(&now).filter(|(before, now)| before != now).count();
            assert!(run.ids().iter().all(|&id| run.agent(id).crossing().is_none()));
            sides = now;
        });
        run.assert_all_settle_at_goals(5.0);
        assert!(crossings >= 4 && run.simulation.crowd.pathfinder().world().obstacles().len() == 1, "seed {seed}");
    }
}

#[test]
fn a_door_stays_shut_to_an_agent_that_has_no_key_or_is_too_wide() {
    let (level, _) = rooms("key: 32", 1.4, 0.0);
    let mut run = CheckedRun::new(&level, 0);
    let wide = AgentSpec::default().with_filter(Filter::default().with_key(KEY)).with_size(AgentSize::new(0.8, 1.8));
    let ids =
        [(-3.0, AgentSpec::default()), (3.0, wide)].map(|(z, spec)| run.simulation.send(at(-5.0, z), at(5.0, z), spec));
    run.run_for(5.0);
    assert_eq!(ids.map(|id| run.agent(id).state()), [AgentState::Failed(PathStatus::Unreachable); 2]);
}

#[test]
fn a_saved_world_has_no_way_through_a_door_that_nobody_can_open_any_more() {
    let world = rooms("openable: true", 1.4, 0.0).0.bake().unwrap();
    let saved = NavWorld::from_bytes(&world.to_bytes()).unwrap();
    assert_eq!([world, saved].map(|world| world.is_reachable(at(-5.0, 0.0), at(5.0, 0.0))), [true, false]);
}

#[test]
fn a_scene_is_told_what_is_wrong_with_its_key_or_its_door_link() {
    for (fields, cause) in [
        ("doors: [(from: (0, 0, 0), to: (1, 0, 0), key: 33)]", "from 1 to 32, but it is 33"),
        ("npcs: [(at: (0, 0, 0), keys: [0])]", "from 1 to 32, but it is 0"),
        ("links: [(kind: Door, from: (0, 0, 0), to: (1, 0, 0))]", "openable: true"),
    ] {
        let error = Level::from_scene(&format!("(version: 1, objects: [], {fields})")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
