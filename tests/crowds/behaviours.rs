//! What NPCs do by themselves.

use wayglass::glam::{Vec3, Vec3Swizzles};

use crate::watch::*;

fn with_npcs(objects: &str, npcs: &str) -> Watch {
    Watch::new(&scene(&format!("objects: [Ground(size: (60, 30)), {objects}], npcs: [{npcs}]")), 0)
}

fn stops_made(watch: &mut Watch, count: usize) -> Vec<Vec3> {
    let id = watch.ids()[0];
    (0..count).map(|_| *watch.trail(id, 30.0).last().unwrap()).collect()
}

#[test]
fn a_patrol_turns_back_a_loop_goes_round_and_a_wanderer_keeps_to_its_ground() {
    let walk = |route: &str| stops_made(&mut with_npcs("", &format!(r#"(name: "A", route: {route})"#)), 6);
    let xs = |stops: Vec<Vec3>| stops.iter().map(|stop| stop.x).collect::<Vec<_>>();
    assert_eq!(xs(walk("Patrol([(0, 0, 0), (3, 0, 0), (6, 0, 0)])")), [0.0, 3.0, 6.0, 3.0, 0.0, 3.0]);
    assert_eq!(xs(walk("Loop([(0, 0, 0), (3, 0, 0), (6, 0, 0)])")), [0.0, 3.0, 6.0, 0.0, 3.0, 6.0]);
    let stops = walk("Wander(around: (9, 0, 0), radius: 5)");
    assert!(
        stops.iter().all(|stop| stop.distance(at(9.0, 0.0)) <= 5.0)
            && stops.iter().any(|stop| stop.distance(stops[0]) > 2.0)
    );
}

#[test]
fn a_schedule_follows_the_clock_past_midnight() {
    let mut watch = Watch::new(
        &scene(
            r#"objects: [Ground(size: (60, 30))], clock: (hour: 3, day_length: 240),
            places: {"home": (-20, 0, 0), "market": (0, 0, 8), "tavern": (20, 0, 0)},
            npcs: [(name: "A", route: Schedule([(22, "home"), (8, "market"), (17, "tavern")]))]"#,
        ),
        0,
    );
    for (hour, place) in [
        (7.9, at(-20.0, 0.0)),
        (11.0, at(0.0, 8.0)),
        (16.9, at(0.0, 8.0)),
        (21.0, at(20.0, 0.0)),
        (2.0, at(-20.0, 0.0)),
    ] {
        watch.until(240.0, |watch| (watch.simulation.director.clock.hour - hour).abs() < 0.01).unwrap();
        assert!(watch.positions()[0].distance(place) < 3.5, "at {hour}: {}", watch.positions()[0]);
    }
}

#[test]
fn a_chaser_catches_a_runner_round_a_wall_and_an_escort_keeps_at_its_side() {
    let mut watch = with_npcs(
        "Box(at: (0, 0, 5), size: (30, 3, 1))",
        r#"(name: "Runner", route: Patrol([(-25, 0, 0), (25, 0, 0)])),
        (name: "Chaser", speed: 3, at: (0, 0, 10), route: Chase("Runner")),
        (name: "Escort", speed: 2.6, at: (-25, 0, -3), route: Escort("Runner"))"#,
    );
    watch.run(14.0);
    watch.until(9.0, |watch| {
        let [runner, chaser, escort] = watch.positions()[..] else { unreachable!() };
        assert!(runner.distance(chaser) < 2.6, "{runner} {chaser}");
        assert!(
            (escort.x - runner.x).abs() < 1.0 && (0.8..1.8).contains(&(escort.z - runner.z).abs()),
            "{runner} {escort}"
        );
        false
    });
    assert!(watch.deepest_overlap <= 0.1);
}

#[test]
fn a_formation_squeezes_through_a_door_and_forms_again() {
    let slots = [(-1.2, 1.2), (1.2, 1.2), (-1.2, 2.4), (0.0, 2.4), (1.2, 2.4)];
    let followers = slots.map(|(right, back)| {
        format!(
            r#"(name: "F", at: ({}, 0, {right}), route: Formation(leader: "L", slot: ({right}, {back})))"#,
            -20.0 - back
        )
    });
    let mut watch = with_npcs(
        "Wall(from: (0, 0, -15), to: (0, 0, 15), height: 3, thickness: 0.4, openings: [(at: 15, width: 1.4)])",
        &format!(r#"(name: "L", at: (-20, 0, 0), route: Patrol([(28, 0, 0)])), {}"#, followers.join(",")),
    );
    for (x, tolerance) in [(-8.0, 0.7), (18.0, 0.7), (27.99, 0.7)] {
        watch.until(60.0, |watch| watch.positions()[0].x > x).unwrap();
        let positions = watch.positions();
        for (position, (right, back)) in positions[1..].iter().zip(slots) {
            assert!(position.distance(positions[0] + at(-back, right)) < tolerance, "at {x}: {positions:?}");
        }
    }
    assert!(watch.deepest_overlap <= 0.1);
}

#[test]
fn one_that_hides_keeps_a_tall_wall_between_itself_and_the_threat() {
    // The low wall is nearer, and hides nobody.
    let mut watch = with_npcs(
        "Box(at: (0, 0, 4), size: (4, 2, 4)), Box(at: (1, 0, -2), size: (1, 0.6, 4))",
        r#"(name: "Hider", speed: 3, at: (3, 0, -2), route: Cover(from: "Threat", radius: 25)), (name: "Threat", at: (-12, 0, 0), route: Stand)"#,
    );
    let threat = watch.ids()[1];
    for post in [at(-12.0, 0.0), at(2.0, -13.0), at(14.0, 6.0)] {
        watch.agent_mut(threat).set_goal(Some(post));
        watch.simulation.director.suspend(threat, true);
        watch.run(20.0);
        let hider = watch.positions()[0];
        let is_blocked =
            (0..=200).any(|step| (hider.lerp(post, step as f32 / 200.0) - at(0.0, 4.0)).xz().abs().max_element() < 2.0);
        assert!(is_blocked, "{post} sees {hider}");
    }
}
