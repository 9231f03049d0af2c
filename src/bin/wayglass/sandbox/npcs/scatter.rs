//! Gives every NPC a new goal in the same frame, to show what that costs. The goals are picked in the background.

use wayglass::slices::pause;

use super::move_orders::{InFormation, MoveOrder};
use super::npc::Npc;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

/// Sends every NPC to a random point of its own.
#[derive(Message)]
pub struct Scatter;

/// Sent in the frame in which the NPCs get their goals.
#[derive(Message)]
pub struct Scattered;

#[derive(Resource, Default)]
pub struct ScatterGoals {
    job: Job<Vec<(Entity, Vec3)>>,
    /// How many goals have been picked so far. Each goal gets a seed of its own from this.
    count: u64,
}

pub fn pick_goals(
    npcs: Query<(Entity, &Transform), With<Npc>>,
    pathfinder: Res<Pathfinder>,
    current: Res<CurrentLevel>,
    mut goals: ResMut<ScatterGoals>,
) {
    let npcs: Vec<(Entity, Vec3)> = npcs.iter().map(|(npc, transform)| (npc, transform.translation)).collect();
    let (pathfinder, radius) = (pathfinder.clone(), 2.0 * current.radius());
    let seed = current.seed.wrapping_add(goals.count);
    goals.count += npcs.len() as u64;
    goals.job = Job::start_in_slices(|_| async move {
        let mut goals = Vec::new();
        for (number, (npc, from)) in (0..).zip(npcs) {
            let goal = pathfinder.random_reachable_point(from, radius, seed.wrapping_add(number));
            goals.extend(goal.map(|goal| (npc, goal)));
            pause().await;
        }
        Some(goals)
    });
}

pub fn give_goals(
    mut goals: ResMut<ScatterGoals>,
    npcs: Query<Has<InFormation>, With<Npc>>,
    mut scattered: MessageWriter<Scattered>,
    mut commands: Commands,
) {
    let Some(mut goals) = goals.job.take() else { return };
    goals.retain(|&(npc, _)| npcs.contains(npc));
    for &(follower, _) in goals.iter().filter(|&&(npc, _)| npcs.get(npc) == Ok(true)) {
        commands.entity(follower).try_remove::<InFormation>();
    }
    commands.try_insert_batch(goals.into_iter().map(|(npc, goal)| (npc, (Goal(goal), MoveOrder::SINGLE))));
    scattered.write(Scattered);
}
