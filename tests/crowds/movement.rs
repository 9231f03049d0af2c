//! How one agent moves, and how a few get along.

use wayglass::crowd::{AgentSpec, AgentState, Control, Event};
use wayglass::glam::Vec3;
use wayglass::{AgentSize, Algorithm, AreaType, Filter, Level, PathStatus};

use crate::watch::*;

const FLOOR: &str = "Ground(size: (40, 40))";

#[test]
fn speed_acceleration_and_turning_keep_to_their_limits_round_corners() {
    let mut spec = AgentSpec::default().with_speed(3.0);
    (spec.acceleration, spec.turn_speed) = (4.0, 3.0);
    let mut watch = Watch::new(&level(&format!("{FLOOR}, Box(at: (0, 0, -10), size: (1, 3, 30))")), 0);
    let id = watch.simulation.send(at(-3.0, -5.0), at(3.0, -5.0), spec);
    let mut facings = Vec::new();
    let mut trail = Vec::new();
    watch.until(30.0, |watch| {
        trail.push(watch.agent(id).position());
        facings.push(watch.agent(id).facing());
        watch.agent(id).state() == AgentState::Arrived
    });
    let velocities: Vec<Vec3> = trail.array_windows().map(|[from, to]| (to - from) * 30.0).collect();
    assert!((2.99..3.01).contains(&velocities.iter().map(|velocity| velocity.length()).fold(0.0, f32::max)));
    assert!(velocities.array_windows().all(|[a, b]| a.distance(*b) * 30.0 < 4.2), "{velocities:?}");
    assert!(facings.array_windows().all(|[a, b]| a.angle_between(*b) * 30.0 < 3.05));
    assert_eq!(trail.last(), Some(&at(3.0, -5.0)));
}

#[test]
fn at_thirty_metres_a_second_an_agent_never_turns_back_and_stops_on_the_goal() {
    let corridor = wide_level("Ground(at: (10, 0, 1), size: (20, 2)), Ground(at: (19, 0, 11), size: (2, 18))");
    let (start, goal) = (at(1.22, 1.22), at(19.03, 19.03));
    for (&algorithm, acceleration) in
        Algorithm::ALL.iter().flat_map(|algorithm| [10.0, 40.0, 120.0, 300.0, 900.0, 1e5].map(|most| (algorithm, most)))
    {
        let (mut watch, mut spec) = (Watch::new(&corridor, 0), AgentSpec::default().with_speed(30.0));
        (spec.algorithm, spec.acceleration) = (Some(algorithm), acceleration);
        let id = watch.simulation.send(start, goal, spec);
        let trail = watch.trail(id, 20.0);
        let backwards = trail.array_windows().find(|[from, to]| (to - from).dot(goal - start) < 0.0);
        assert_eq!(backwards, None, "{algorithm} at {acceleration}");
        assert_eq!(trail.last(), Some(&goal));
        assert!(acceleration < 1e5 || trail.len() < 70, "{algorithm} took {} steps", trail.len());
    }
}

#[test]
fn two_who_meet_exactly_head_on_pass_without_touching() {
    let mut watch = Watch::new(&wide_level(FLOOR), 0);
    let ids = [1.0, -1.0].map(|side| watch.send(at(-5.0 * side, 0.0), at(5.0 * side, 0.0)));
    assert!(watch.until(10.0, |watch| ids.iter().all(|&id| watch.agent(id).state() == AgentState::Arrived)).is_some());
    assert_eq!(watch.deepest_overlap, 0.0);
}

const TWO_DOORS: &str = "Ground(at: (0, 0, 4), size: (24, 16)),
    Wall(from: (0, 0, -4), to: (0, 0, 12), height: 3, thickness: 0.4, openings: [(at: 4, width: 1.2), (at: 12, width: 1.2)])";

#[test]
fn one_who_stands_in_a_door_steps_aside_and_then_goes_back() {
    let mut watch = Watch::new(&level(TWO_DOORS), 0);
    let (idler, walker) = (watch.send(at(0.0, 0.0), at(0.0, 0.0)), watch.send(at(-8.0, 0.0), at(8.0, 0.0)));
    assert!(watch.trail(walker, 12.0).iter().all(|point| point.z < 2.0));
    watch.run(8.0);
    assert!(watch.agent(idler).position().length() < 0.15 && watch.deepest_overlap <= 0.1);
    assert_eq!(watch.events_of(idler), [Event::Arrived]);
}

#[test]
fn a_player_who_blocks_a_door_is_never_moved_and_the_walker_takes_the_other() {
    let mut watch = Watch::new(&level(TWO_DOORS), 0);
    let player = watch.simulation.crowd.add(Vec3::ZERO, AgentSpec::default().with_control(Control::Free));
    let walker = watch.send(at(-8.0, 0.0), at(8.0, 0.0));
    assert!(watch.trail(walker, 45.0).iter().any(|point| point.z > 7.0));
    assert!(watch.agent(player).position() == Vec3::ZERO && watch.deepest_overlap <= 0.1);
}

#[test]
fn a_crowd_parts_for_a_player_who_walks_straight_through_it() {
    let mut watch = Watch::new(&level(FLOOR), 0);
    for place in 0..25 {
        let start = at((place % 5) as f32 * 1.5, (place / 5) as f32 * 1.5 - 3.0);
        watch.send(start, if place % 2 == 0 { start } else { start - at(15.0, 0.0) });
    }
    let player = watch.simulation.crowd.add(at(-6.0, 0.1), AgentSpec::default().with_control(Control::Free));
    for step in 0..400 {
        let position = at(-6.0 + 1.5 * step as f32 / 30.0, 0.1);
        watch.agent_mut(player).set_position(position);
        watch.step();
        assert_eq!(watch.agent(player).position(), position);
    }
    assert!(watch.deepest_overlap <= 0.1, "{}", watch.deepest_overlap);
}

#[test]
fn a_driven_agent_slides_along_walls_and_has_the_way() {
    let mut watch = Watch::new(&level(&format!("{FLOOR}, Box(at: (0, 0, 3), size: (40, 3, 2))")), 0);
    watch.send(at(4.0, 1.6), at(4.0, 1.6));
    let driven = watch.simulation.crowd.add(Vec3::ZERO, AgentSpec::default());
    watch.agent_mut(driven).drive(Some(at(9.0, 9.0)));
    watch.run(8.0);
    let end = watch.agent(driven).position();
    assert!(end.x > 8.0 && (end.z - 1.6).abs() < 1e-3 && watch.deepest_overlap <= 0.1, "{end}");
}

#[test]
fn fifty_sent_to_one_point_gather_round_it_and_come_to_rest() {
    for spread in [false, true] {
        let mut watch = Watch::new(&wide_level(FLOOR), 0);
        for place in 0..50 {
            let in_ranks = at(-15.0 + (place / 5) as f32, (place % 5) as f32 - 2.0) * 1.2;
            watch.send(
                if spread { wayglass::glam::Quat::from_rotation_y(place as f32) * in_ranks } else { in_ranks },
                Vec3::ZERO,
            );
        }
        watch.run(45.0);
        let settled = watch.positions();
        assert!(watch.ids().iter().all(|&id| watch.events_of(id) == [Event::Arrived]));
        assert!(
            settled.iter().all(|position| position.length() < 6.5)
                && settled.iter().any(|position| position.length() < 1.0),
            "{settled:?}"
        );
        assert!((settled.iter().sum::<Vec3>() / 50.0).length() < 1.5, "they are all on one side: {settled:?}");
        assert_eq!(watch.until(20.0, |watch| watch.positions() != settled), None, "someone fidgets");
        assert!(watch.deepest_overlap <= 0.1);
    }
}

#[test]
fn one_on_a_bridge_and_one_beneath_it_take_no_notice_of_each_other() {
    let bridge = wide_level(&format!("{FLOOR}, Box(at: (0, 2.2, 0), size: (20, 0.2, 3))"));
    let trips = [(at(-5.0, 0.0), at(5.0, 0.0)), (Vec3::new(5.0, 2.4, 0.0), Vec3::new(-5.0, 2.4, 0.0))];
    for (own, other) in [(trips[0], trips[1]), (trips[1], trips[0])] {
        let [alone, together] = [None, Some(other)].map(|other| {
            let mut watch = Watch::new(&bridge, 0);
            let id = watch.send(own.0, own.1);
            other.map(|(start, goal)| watch.send(start, goal));
            watch.trail(id, 10.0)
        });
        assert_eq!(alone, together);
    }
}

#[test]
fn agents_that_start_on_one_point_part() {
    let mut watch = Watch::new(&level(FLOOR), 0);
    (0..12).for_each(|_| _ = watch.simulation.crowd.add(Vec3::ZERO, AgentSpec::default()));
    watch.run(5.0);
    watch.deepest_overlap = 0.0;
    watch.run(0.1);
    assert!(watch.deepest_overlap < 0.02, "{}", watch.deepest_overlap);
}

#[test]
fn each_size_takes_a_door_that_fits_and_one_too_large_says_so() {
    let gaps = scene(
        r#"settings: (radius: 0.3, other_sizes: {"large": (radius: 0.9)}), objects: [Ground(at: (0, 0, 4), size: (24, 16)),
        Wall(from: (0, 0, -4), to: (0, 0, 12), height: 3, openings: [(at: 4, width: 1.2), (at: 12, width: 2.6)])]"#,
    );
    let mut watch = Watch::new(&gaps, 0);
    for (radius, door) in [(0.25, 0.0), (0.6, 8.0)] {
        let id = watch.simulation.send(
            at(-8.0, 0.0),
            at(8.0, 0.0),
            AgentSpec::default().with_size(AgentSize::new(radius, 1.8)),
        );
        assert_eq!(watch.trail(id, 20.0).iter().find(|point| point.x >= 0.0).map(|point| point.z.round()), Some(door));
        watch.simulation.crowd.remove(id);
    }
    let giant =
        watch.simulation.send(at(-8.0, 0.0), at(8.0, 0.0), AgentSpec::default().with_size(AgentSize::new(1.0, 1.8)));
    watch.step();
    assert_eq!(watch.events_of(giant), [Event::Failed(PathStatus::SizeNotBaked)]);
}

#[test]
fn nobody_is_jostled_into_an_area_that_they_forbid() {
    let banks =
        [1, -1].map(|side| format!(r#"(kind: "water", width: 6, points: [(-5, 0, {0}), (5, 0, {0})])"#, side * 4));
    let mut watch = Watch::new(&scene(&format!("objects: [Ground(size: (40, 10))], areas: [{}]", banks.join(","))), 0);
    let dry = AgentSpec::default().with_filter(Filter::default().forbidding(AreaType::WATER));
    for place in 0..16 {
        let start =
            at((12.0 + (place / 4) as f32) * if place % 2 == 0 { 1.0 } else { -1.0 }, (place % 4) as f32 * 2.0 - 3.0);
        watch.simulation.send(start, start * Vec3::new(-1.0, 1.0, 1.0), dry);
    }
    let time = watch.until(90.0, |watch| {
        // An area is as exact as the cells are.
        assert!(watch.positions().iter().all(|point| point.x.abs() > 5.0 || point.z.abs() < 1.2));
        watch.events.len() == 16
    });
    assert!(time.is_some());
}

#[test]
fn the_same_seed_gives_the_same_run_on_any_number_of_threads() {
    let run = |seed: u64, threads: usize| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut watch = Watch::new(&Level::load("harbour").unwrap(), seed);
            watch.expects_floor = false;
            watch.run(12.0);
            watch.positions()
        })
    };
    let first = run(1, 1);
    assert!(first == run(1, 3) && first != run(2, 1));
}

#[test]
fn senseless_numbers_do_no_harm() {
    let mut watch = Watch::new(&level(FLOOR), 0);
    let sound = watch.send(at(-5.0, 9.0), at(5.0, 9.0));
    let crowd = &mut watch.simulation.crowd;
    let odd = [f32::NAN, f32::INFINITY, f32::MAX, -1.0, 0.0];
    for (number, other) in odd.into_iter().flat_map(|number| odd.map(|other| (number, other))) {
        for control in
            [Control::Crowd, Control::Free, Control::Steered { arrival_tolerance: other, braking_time: number }]
        {
            let mut spec = AgentSpec::default().with_speed(number).with_control(control);
            (spec.acceleration, spec.turn_speed) = (other, number);
            for (start, goal) in
                [(Vec3::splat(other), Vec3::ZERO), (Vec3::ZERO, Vec3::splat(other)), (at(1.0, 0.0), at(0.0, -9.0))]
            {
                let id = crowd.add(start, spec);
                crowd.agent_mut(id).unwrap().set_goal(Some(goal));
            }
        }
    }
    for seconds in odd.into_iter().chain([1.0 / 30.0; 300]) {
        crowd.plan(100_000);
        crowd.step(seconds);
    }
    assert_eq!(crowd.agent(sound).unwrap().state(), AgentState::Arrived);
}
