//! Gives every NPC a new goal in one frame, to show what that costs. The goals are drawn off the frame.

use bevy::prelude::*;
use wayglass::Pathfinder;
use wayglass::plugin::Goal;

use super::errands::{Errand, Marching};
use super::job::Job;
use super::npcs::Npc;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    let systems = (draw_goals.run_if(on_message::<Scatter>), give_goals).chain();
    app.add_message::<Scatter>()
        .add_message::<Scattered>()
        .init_resource::<Draw>()
        .add_systems(Update, systems.in_set(Phase::Act));
}

/// Sends every NPC to a random point of its own.
#[derive(Message)]
pub struct Scatter;

/// Sent in the frame in which they get their goals.
#[derive(Message)]
pub struct Scattered;

#[derive(Resource, Default)]
struct Draw {
    job: Job<Vec<(Entity, Vec3)>>,
    goals_drawn: u64,
}

fn draw_goals(
    npcs: Query<(Entity, &Transform), With<Npc>>,
    pathfinder: Res<Pathfinder>,
    stage: Res<Stage>,
    mut draw: ResMut<Draw>,
) {
    let npcs: Vec<(Entity, Vec3)> = npcs.iter().map(|(npc, transform)| (npc, transform.translation)).collect();
    let (pathfinder, radius, seed) =
        (pathfinder.clone(), 2.0 * stage.radius(), stage.seed.wrapping_add(draw.goals_drawn));
    draw.goals_drawn += npcs.len() as u64;
    let goal = move |(number, (npc, from))| {
        Some((npc, pathfinder.random_reachable_point(from, radius, seed.wrapping_add(number))?))
    };
    draw.job = Job::start(move |_| Some((0..).zip(npcs).filter_map(goal).collect()));
}

fn give_goals(
    mut draw: ResMut<Draw>,
    npcs: Query<Has<Marching>, With<Npc>>,
    mut scatterings: MessageWriter<Scattered>,
    mut commands: Commands,
) {
    let Some(mut goals) = draw.job.take() else { return };
    goals.retain(|&(npc, _)| npcs.contains(npc));
    for &(marcher, _) in goals.iter().filter(|&&(npc, _)| npcs.get(npc) == Ok(true)) {
        commands.entity(marcher).try_remove::<Marching>();
    }
    commands.try_insert_batch(goals.into_iter().map(|(npc, goal)| (npc, (Goal(goal), Errand::ALONE))));
    scatterings.write(Scattered);
}
