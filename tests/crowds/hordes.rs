//! Flow fields, and crowds of thousands.

use wayglass::crowd::AgentState;
use wayglass::glam::Vec3;
use wayglass::{AreaType, Filter, Handover, Level, PathStatus, Pathfinder, Simulation};

use crate::checked_run::*;

#[test]
fn a_flow_fields_paths_cost_about_what_a_search_finds() {
    // These have storeys, links that lead one way, and areas of several costs.
    for name in ["village", "tower", "dust", "harbour", "field"] {
        let pathfinder = Pathfinder::new(Level::load(name).unwrap().bake().unwrap());
        let pairs = wayglass::study::random_pairs(&pathfinder, 60, 0);
        let (mut field_total, mut search_total) = (0.0, 0.0);
        for [_, goal] in &pairs[..3] {
            let field = pathfinder.flow_field(*goal, Filter::default());
            for [start, _] in &pairs {
                let (read, searched) = (field.path_from(*start), pathfinder.find_path(*start, *goal));
                assert_eq!((read.status, read.waypoints.last()), (searched.status, searched.waypoints.last()));
                assert_eq!(field.flow_at(*start).is_some(), read.is_complete());
                assert_eq!(matches!(read.handover, Some(Handover::FlowField(_))), read.is_complete());
                assert!(!searched.is_cheapest || read.cost >= searched.cost - ROUNDING, "{name}: {start} to {goal}");
                // A corridor is judged by points six cells apart, so the way out of mud may be three cells off.
                assert_at_most(read.cost, 1.05 * searched.cost + 3.0 * CELL * pathfinder.world().cost(AreaType::MUD));
                (field_total, search_total) = (field_total + read.cost, search_total + searched.cost);
            }
        }
        assert_at_most(field_total, 1.005 * search_total);
    }
}

#[test]
fn walking_the_way_that_a_field_points_leads_to_its_goal() {
    let pathfinder = Pathfinder::new(level(&two_doors(2.0)).bake().unwrap());
    let (mut position, goal) = (at(-9.0, 10.0), at(9.0, 3.0));
    let field = pathfinder.flow_field(goal, Filter::default());
    for _ in 0..(field.flow_at(position).unwrap().cost / 0.1).round() as u32 {
        let ahead = position + field.flow_at(position).unwrap().direction * 0.1;
        position = pathfinder.world().move_along_surface(position, ahead).unwrap();
    }
    assert_at_most(position.distance(goal), CELL);
    assert_eq!(pathfinder.flow_field(Vec3::NAN, Filter::default()).path_from(goal).status, PathStatus::GoalOffMesh);
}

#[test]
fn a_horde_shares_one_search_and_the_field_goes_when_nobody_needs_it() {
    let mut run = CheckedRun::new(&level(&two_doors(3.0)), 0);
    (0..100).for_each(|place| _ = run.send(at(-11.0 + (place % 10) as f32, (place / 10) as f32), at(6.0, 4.0)));
    run.run_for(0.5);
    assert!(run.ids().iter().all(|&id| (run.agent(id).searches(), run.agent(id).state()) == (0, AgentState::Moving)));
    assert_eq!(run.simulation.crowd.flow_fields().map(|(_, agents)| agents).collect::<Vec<_>>(), [100]);
    run.assert_all_settle(60.0);
    run.ids().into_iter().for_each(|id| run.agent_mut(id).set_goal(None));
    run.step();
    assert_eq!(run.simulation.crowd.flow_fields().count(), 0);
}

#[test]
fn ten_thousand_given_goals_at_once_are_all_walking_within_a_second() {
    let mut floor = level("Ground(size: (210, 210)), Box(at: (1, 0, 1), size: (1, 3, 150))");
    floor.settings.mesh_only = true;
    let place = |index: u32| at((index % 100) as f32, (index / 100) as f32) * 2.0 - at(100.0, 100.0);
    for is_goal_shared in [true, false] {
        let mut simulation = Simulation::new(&floor, 0).unwrap();
        for index in 0..10_000 {
            let goal = if is_goal_shared { at(103.0, 3.0) } else { place((index * 37 + 1) % 10_000) + at(0.0, 1.0) };
            simulation.send(place(index), goal, Default::default());
        }
        (0..Simulation::RATE).for_each(|_| _ = simulation.step().unwrap());
        let waiting =
            simulation.crowd.agents().zip(0..).filter(|((_, agent), index)| agent.position() == place(*index));
        assert_eq!(waiting.count(), 0);
    }
}

#[test]
fn a_horde_takes_the_same_steps_on_any_number_of_threads() {
    let horde = Level::load("horde").unwrap();
    let positions = |threads: usize| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut run = CheckedRun::new(&horde, 0);
            run.run_for(2.0);
            run.positions()
        })
    };
    let first = positions(1);
    assert!(first.len() == 10_000 && first == positions(3));
}
