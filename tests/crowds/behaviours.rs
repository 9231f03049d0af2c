//! What NPCs do by themselves.

use wayglass::glam::{Vec3, Vec3Swizzles};

use crate::checked_run::*;

/// An escort walks 1.6 times the sum of the two radii to the side.
const ESCORT_SPACING: f32 = 1.6 * 2.0 * RADIUS;

fn with_npcs(objects: &str, npcs: &str) -> CheckedRun {
    CheckedRun::new(&scene(&format!("objects: [Ground(size: (60, 30)), {objects}], npcs: [{npcs}]")), 0)
}

fn stops_made(run: &mut CheckedRun, count: usize) -> Vec<Vec3> {
    let id = run.ids()[0];
    (0..count).map(|_| *run.trail(id, 30.0).last().unwrap()).collect()
}

#[test]
fn a_patrol_turns_back_a_loop_goes_round_and_a_wanderer_stays_within_its_radius() {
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
    let mut run = CheckedRun::new(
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
        run.until(240.0, |run| (run.simulation.director.clock.hour - hour).abs() < 0.01).unwrap();
        assert_at_most(run.positions()[0].distance(place), SCHEDULE_RADII * RADIUS + ROUNDING);
    }
}

#[test]
fn a_chaser_catches_a_runner_round_a_wall_and_an_escort_keeps_at_its_side() {
    let mut run = with_npcs(
        "Box(at: (0, 0, 5), size: (30, 3, 1))",
        r#"(name: "Runner", route: Patrol([(-25, 0, 0), (25, 0, 0)])),
        (name: "Chaser", speed: 3, at: (0, 0, 10), route: Chase("Runner")),
        (name: "Escort", speed: 2.6, at: (-25, 0, -3), route: Escort("Runner"))"#,
    );
    run.run_for(14.0);
    run.check_for(9.0, |run| {
        let [runner, chaser, escort] = run.positions()[..] else { unreachable!() };
        assert_at_most(runner.distance(chaser), ARMS_LENGTH * 2.0 * RADIUS + MAX_LAG);
        assert_near(escort.x, runner.x, MAX_LAG);
        assert_near((escort.z - runner.z).abs(), ESCORT_SPACING, RADIUS / 2.0);
    });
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
    let mut run = with_npcs(
        "Wall(from: (0, 0, -15), to: (0, 0, 15), height: 3, thickness: 0.4, openings: [(at: 15, width: 1.4)])",
        &format!(r#"(name: "L", at: (-20, 0, 0), route: Patrol([(28, 0, 0)])), {}"#, followers.join(",")),
    );
    // Before the door, well past it, and at the end of the march.
    for x in [-8.0, 18.0, 27.99] {
        run.until(60.0, |run| run.positions()[0].x > x).unwrap();
        let positions = run.positions();
        for (position, (right, back)) in positions[1..].iter().zip(slots) {
            // The leader slows to three quarters of its followers' speed, which cuts their lag by as much.
            assert_at_most(position.distance(positions[0] + at(-back, right)), 0.75 * MAX_LAG);
        }
    }
}

#[test]
fn an_agent_in_cover_keeps_a_tall_wall_between_itself_and_the_threat() {
    // The low wall is nearer, and hides nobody.
    let mut run = with_npcs(
        "Box(at: (0, 0, 4), size: (4, 2, 4)), Box(at: (1, 0, -2), size: (1, 0.6, 4))",
        r#"(name: "Hider", speed: 3, at: (3, 0, -2), route: Cover(from: "Threat", radius: 25)), (name: "Threat", at: (-12, 0, 0), route: Stand)"#,
    );
    let threat = run.ids()[1];
    for post in [at(-12.0, 0.0), at(2.0, -13.0), at(14.0, 6.0)] {
        run.agent_mut(threat).set_goal(Some(post));
        run.simulation.director.suspend(threat, true);
        run.run_for(20.0);
        let hider = run.positions()[0];
        let is_blocked =
            (0..=200).any(|step| (hider.lerp(post, step as f32 / 200.0) - at(0.0, 4.0)).xz().abs().max_element() < 2.0);
        assert!(is_blocked, "{post} sees {hider}");
    }
}
