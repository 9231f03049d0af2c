//! Agents on off-mesh links.

use wayglass::Level;
use wayglass::crowd::{AgentSpec, AgentState, Event};
use wayglass::glam::Vec3;

use crate::watch::*;

fn joined_by(kind: &str) -> Level {
    scene(&format!(
        "objects: [Ground(at: (-7, 0, 0), size: (12, 12)), Ground(at: (7, 3, 0), size: (12, 12))],
        links: [(kind: {kind}, from: (-1.6, 0, 0), to: (1.6, 3, 0), two_way: true)]"
    ))
}

#[test]
fn a_jump_arcs_a_ladder_is_climbed_straight_and_a_teleport_has_no_way_between() {
    for (kind, is_seen_between, highest) in
        [("Jump", true, 3.05..4.0), ("Ladder", true, 3.0..3.001), ("Teleport", false, 3.0..3.001)]
    {
        let mut watch = Watch::new(&joined_by(kind), 0);
        let id = watch.send(at(-5.0, 2.0), Vec3::new(5.0, 3.0, 2.0));
        let trail = watch.trail(id, 12.0);
        assert_eq!(trail.iter().filter(|point| point.x.abs() < 1.0).count() > 10, is_seen_between, "{kind}");
        assert!(highest.contains(&trail.iter().map(|point| point.y).fold(0.0, f32::max)), "{kind}");
        assert!(!is_seen_between || trail.array_windows().all(|[from, to]| from.distance(*to) < 0.3));
        assert_eq!(watch.events_of(id), [Event::TookOff, Event::Arrived]);
    }
}

#[test]
fn crowds_take_turns_on_one_link_and_one_who_stands_on_its_end_makes_room() {
    for kind in ["Ladder", "Jump", "Teleport"] {
        let mut watch = Watch::new(&joined_by(kind), 0);
        watch.send(Vec3::new(1.6, 3.0, 0.0), Vec3::new(1.6, 3.0, 0.0));
        for place in 0..12 {
            let [low, high] = [(-7.0, 0.0), (7.0, 3.0)]
                .map(|(x, y)| Vec3::new(x + (place % 2) as f32 * 2.0, y, (place / 2) as f32 * 1.5 - 4.0));
            if place % 2 == 0 {
                watch.send(low, high)
            } else {
                watch.send(high, low)
            };
        }
        let time =
            watch.until(90.0, |watch| watch.ids().iter().all(|&id| watch.agent(id).state() == AgentState::Arrived));
        assert!(time.is_some() && watch.deepest_overlap <= 0.1, "{kind}: {time:?}, {}", watch.deepest_overlap);
    }
}

#[test]
fn a_game_can_take_over_a_crossing() {
    let (mut watch, mut spec) = (Watch::new(&joined_by("Ladder"), 0), AgentSpec::default());
    spec.hands_over_links = true;
    let id = watch.simulation.send(at(-5.0, 0.0), Vec3::new(5.0, 3.0, 0.0), spec);
    watch.until(5.0, |watch| watch.agent(id).crossing().is_some()).unwrap();
    let midway = Vec3::new(0.0, 9.0, 4.0);
    watch.agent_mut(id).set_position(midway);
    watch.run(5.0);
    assert_eq!(
        (watch.agent(id).position(), watch.agent(id).crossing().map(|link| link.to)),
        (midway, Some(Vec3::new(1.6, 3.0, 0.0)))
    );
    watch.agent_mut(id).finish_crossing();
    assert!(watch.trail(id, 5.0)[1..].iter().all(|point| point.y == 3.0 && point.z.abs() < 0.01));
    assert_eq!((watch.agent(id).state(), watch.agent(id).searches()), (AgentState::Arrived, 1));
}
