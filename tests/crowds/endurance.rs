//! Long runs, in which memory must not grow.

#![cfg(target_os = "linux")]

use wayglass::crowd::{AgentState, Event};
use wayglass::glam::Vec3;
use wayglass::{Baker, Level, Pathfinder};

use crate::checked_run::*;

/// The memory of the whole process, in pages.
fn resident_memory() -> usize {
    std::fs::read_to_string("/proc/self/statm").unwrap().split(' ').nth(1).unwrap().parse().unwrap()
}

#[test]
#[ignore = "it measures the memory of the whole process, so it must run alone"]
fn after_an_hour_in_the_village_nobody_is_stuck_or_off_the_mesh_and_memory_has_not_grown() {
    let village = Level::load("village").unwrap();
    let (mut run, mut memory_after_warm_up) = (CheckedRun::new(&village, 0), 0);
    let ids = run.ids();
    // Where each agent last made progress or was at rest, and in which second.
    let mut last_seen = vec![(Vec3::ZERO, 0); ids.len()];
    for second in 0..3_600 {
        run.run_for(1.0);
        for ((&id, seen), npc) in ids.iter().zip(&mut last_seen).zip(&village.npcs) {
            let agent = run.agent(id);
            if matches!(agent.state(), AgentState::Idle | AgentState::Arrived)
                || agent.position().distance(seen.0) > 2.0
            {
                *seen = (agent.position(), second);
            }
            assert!(second - seen.1 < 60, "{} is stuck at {} after {second} s", npc.name, agent.position());
        }
        assert!(run.events.drain(..).all(|(_, event)| !matches!(event, Event::Failed(_))), "after {second} s");
        memory_after_warm_up = if second == 720 { resident_memory() } else { memory_after_warm_up };
    }

    assert!(
        resident_memory() <= memory_after_warm_up + 64,
        "from {memory_after_warm_up} pages to {}",
        resident_memory()
    );
}

#[test]
#[ignore = "it measures the memory of the whole process, so it must run alone"]
fn a_level_that_streams_past_frees_what_it_leaves_behind() {
    let (mut baker, mut pathfinder, mut memory_after_warm_up) =
        (Baker::new(&Default::default()).unwrap(), Pathfinder::default(), 0);
    for piece in 0..300 {
        let x = piece as f32 * 40.0;
        baker.set_piece(piece, level(&format!("Ground(at: ({x}, 0, 0), size: (40, 40))")).triangles());
        baker.remove_piece(piece.wrapping_sub(3));
        pathfinder.set_world(baker.bake(&Default::default()).unwrap());
        assert!(pathfinder.find_path(at((x - 40.0).max(0.0), 0.0), at(x, 9.0)).is_complete());
        memory_after_warm_up = if piece == 50 { resident_memory() } else { memory_after_warm_up };
    }
    // Each piece takes about 400 pages.
    assert!(
        resident_memory() <= memory_after_warm_up + 2_000,
        "from {memory_after_warm_up} pages to {}",
        resident_memory()
    );
}
