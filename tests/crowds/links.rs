//! Agents on off-mesh links.

use wayglass::Level;
use wayglass::crowd::{AgentSpec, AgentState, Event};
use wayglass::glam::Vec3;

use crate::checked_run::*;

fn joined_by(kind: &str) -> Level {
    scene(&format!(
        "objects: [Ground(at: (-7, 0, 0), size: (12, 12)), Ground(at: (7, 3, 0), size: (12, 12))],
        links: [(kind: {kind}, from: (-1.6, 0, 0), to: (1.6, 3, 0), two_way: true)]"
    ))
}

#[test]
fn a_jump_arcs_a_ladder_is_climbed_straight_and_a_teleport_has_no_way_between() {
    // A jump is twice as fast as a walk on average. It keeps an even pace in plan, so it is fastest at its steep start.
    for (kind, max_speed, highest) in [
        ("Jump", Some(7.0), 3.05..4.0),
        ("Ladder", Some(2.0), 3.0..3.0 + ROUNDING),
        ("Teleport", None, 3.0..3.0 + ROUNDING),
    ] {
        let mut run = CheckedRun::new(&joined_by(kind), 0);
        let id = run.send(at(-5.0, 2.0), Vec3::new(5.0, 3.0, 2.0));
        let trail = run.trail(id, 12.0);
        assert_eq!(trail.iter().filter(|point| point.x.abs() < 1.0).count() > 10, max_speed.is_some(), "{kind}");
        assert!(highest.contains(&trail.iter().map(|point| point.y).fold(0.0, f32::max)), "{kind}");
        if let Some(max_speed) = max_speed {
            trail
                .array_windows()
                .for_each(|[from, to]| assert_at_most(from.distance(*to), max_speed / RATE + ROUNDING));
        }
        assert_eq!(run.events_of(id), [Event::TookOff, Event::Arrived]);
    }
}

#[test]
fn crowds_take_turns_on_one_link_and_an_agent_that_stands_on_its_end_makes_room() {
    for kind in ["Ladder", "Jump", "Teleport"] {
        let mut run = CheckedRun::new(&joined_by(kind), 0);
        run.send(Vec3::new(1.6, 3.0, 0.0), Vec3::new(1.6, 3.0, 0.0));
        for place in 0..12 {
            let [low, high] = [(-7.0, 0.0), (7.0, 3.0)]
                .map(|(x, y)| Vec3::new(x + (place % 2) as f32 * 2.0, y, (place / 2) as f32 * 1.5 - 4.0));
            if place % 2 == 0 {
                run.send(low, high)
            } else {
                run.send(high, low)
            };
        }
        let time = run.until(90.0, |run| run.ids().iter().all(|&id| run.agent(id).state() == AgentState::Arrived));
        assert!(time.is_some(), "{kind}");
    }
}

#[test]
fn a_game_can_take_over_a_crossing() {
    let (mut run, mut spec) = (CheckedRun::new(&joined_by("Ladder"), 0), AgentSpec::default());
    spec.hands_over_links = true;
    let id = run.simulation.send(at(-5.0, 0.0), Vec3::new(5.0, 3.0, 0.0), spec);
    run.until(5.0, |run| run.agent(id).crossing().is_some()).unwrap();
    let midway = Vec3::new(0.0, 9.0, 4.0);
    run.agent_mut(id).set_position(midway);
    run.run_for(5.0);
    assert_eq!(
        (run.agent(id).position(), run.agent(id).crossing().map(|link| link.to)),
        (midway, Some(Vec3::new(1.6, 3.0, 0.0)))
    );
    run.agent_mut(id).finish_crossing();
    assert!(run.trail(id, 5.0)[1..].iter().all(|point| point.y == 3.0 && point.z.abs() <= ROUNDING));
    assert_eq!((run.agent(id).state(), run.agent(id).searches()), (AgentState::Arrived, 1));
}
