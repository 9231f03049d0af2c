//! Priorities, holding ground and stopping short.

use wayglass::crowd::{AgentSpec, AgentState, Event};
use wayglass::glam::Vec3;

use crate::checked_run::*;

const FLOOR: &str = "Ground(size: (40, 40))";

#[test]
fn the_one_with_the_lower_priority_does_the_avoiding() {
    for priorities in [[1, 0], [0, 200]] {
        let mut run = CheckedRun::new(&level(FLOOR), 0);
        for (side, priority) in [1.0, -1.0].into_iter().zip(priorities) {
            run.simulation.send(
                at(5.0 * side, 0.0),
                at(-5.0 * side, 0.0),
                AgentSpec::default().with_priority(priority),
            );
        }
        let higher = usize::from(priorities[1] > priorities[0]);
        run.check_for(8.0, |run| assert_at_most(run.positions()[higher].z.abs(), ROUNDING));
        run.assert_all_settle_at_goals(0.0);
    }
}

#[test]
fn the_one_with_the_higher_priority_goes_through_a_door_first() {
    for higher in [0, 1] {
        let mut run = CheckedRun::new(&level(&two_doors(1.2)), 0);
        let ids = [(0, 1.0), (1, -1.0)].map(|(index, side)| {
            let spec = AgentSpec::default().with_priority((index == higher).into());
            run.simulation.send(at(4.0 * side, 0.0), at(-4.0 * side, 0.0), spec)
        });
        run.assert_all_settle_at_goals(12.0);
        assert_eq!(run.events[0], (ids[higher], Event::Arrived));
    }
}

#[test]
fn a_line_of_guards_holds_its_ground_and_walkers_go_round_its_open_end() {
    // The line reaches one edge of the floor, so one way round is shut.
    for side in [1.0, -1.0] {
        let mut run = CheckedRun::new(&level("Ground(size: (30, 12))"), 0);
        let posts: Vec<Vec3> = (0..10).map(|place| at(0.0, side * (5.5 - place as f32))).collect();
        posts.iter().for_each(|&post| _ = run.simulation.send(post, post, AgentSpec::default().holding_ground()));
        (0..4).for_each(|place| _ = run.send(at(-8.0 - place as f32, side), at(8.0 + place as f32, side)));
        run.check_for(60.0, |run| assert_eq!(run.positions()[..10], posts));
        run.assert_all_settle_at_goals(0.0);
    }
}

#[test]
fn an_agent_stops_at_its_distance_along_the_path_and_goes_on_when_that_shrinks() {
    let mut run = CheckedRun::new(&level(&format!("{FLOOR}, Box(at: (0, 0, -15), size: (0.2, 3, 40))")), 0);
    // The goal is within the distance from the start, but only through the wall.
    let (spec, goal) = (AgentSpec::default().with_stop_distance(3.0), at(1.0, 0.0));
    let id = run.simulation.send(at(-1.0, 0.0), goal, spec);
    run.assert_all_settle(10.0);
    assert!(run.agent(id).position().x > 0.0 && run.agent(id).state() == AgentState::Arrived);
    assert_near(run.agent(id).position().distance(goal), 3.0, 0.02);
    run.agent_mut(id).set_spec(spec.with_stop_distance(0.0));
    run.assert_all_settle_at_goals(3.0);
}

#[test]
fn a_scene_gives_its_npcs_these_manners() {
    let npc = r#"(name: "A", at: (0, 0, 0), route: Stand, priority: 3, holds_ground: true, stop_distance: 2)"#;
    let run = CheckedRun::new(&scene(&format!("objects: [{FLOOR}], npcs: [{npc}]")), 0);
    assert_eq!(
        *run.agent(run.ids()[0]).spec(),
        AgentSpec::default().with_priority(3).holding_ground().with_stop_distance(2.0)
    );
}
