//! Decides which agents need a path, and serves them in turn from one budget for each frame.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;

use super::{AgentProgress, AgentState, BakeState, Goal, NavAgent, NavSystems, PathFailed};
use crate::crowd::Follower;
use crate::{Algorithm, PathRequest, Pathfinder, PendingPath};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PathBudget>().init_resource::<Planner>().add_message::<PathFailed>().add_systems(
        RunFixedMainLoop,
        (super::movement::read_transforms, queue_requests, serve_requests).chain().in_set(NavSystems::Plan),
    );
}

/// How much searching all agents together may do in one frame, in [expansions](PendingPath::advance).
///
/// A search that needs more goes on in the next frame. The default is worth about a millisecond.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathBudget(pub u64);

impl Default for PathBudget {
    fn default() -> Self {
        Self(5_000)
    }
}

#[derive(Resource, Default)]
pub(super) struct Planner {
    queue: VecDeque<Entity>,
    running: Option<Running>,
    /// Agents that are using their head start.
    postponed: Vec<Entity>,
    /// Agents that failed while a bake was under way. The new world may have a path for them.
    awaiting_bake: Vec<Entity>,
    /// The pathfinder as it was last frame.
    known: Pathfinder,
    /// The algorithms that have been sent to be prepared for it.
    preparing: Vec<Algorithm>,
}

struct Running {
    agent: Entity,
    search: PendingPath,
    /// How many frames the agent has stood waiting for it.
    frames: u32,
}

/// Frames of walking for each frame of waiting. Without them, an agent whose goal never rests would never move.
const HEAD_START_PER_FRAME: u32 = 8;

impl Planner {
    pub(super) fn is_searching_for(&self, agent: Entity) -> bool {
        self.running.as_ref().is_some_and(|running| running.agent == agent)
    }

    fn prepare_off_the_frame(&mut self, algorithm: Algorithm) {
        if !self.preparing.contains(&algorithm) {
            self.preparing.push(algorithm);
            let pathfinder = self.known.clone();
            AsyncComputeTaskPool::get().spawn(async move { pathfinder.prepare(algorithm) }).detach();
        }
    }

    pub(super) fn cancel_search_for(&mut self, agent: Entity) {
        self.running.take_if(|running| running.agent == agent);
    }
}

fn queue_requests(
    mut agents: Query<(Entity, &NavAgent, Option<Ref<Goal>>, &mut AgentProgress)>,
    pathfinder: Res<Pathfinder>,
    mut planner: ResMut<Planner>,
) {
    let is_new_world = !planner.known.shares_world_with(&pathfinder);
    let has_new_options = planner.known.options() != pathfinder.options();
    if is_new_world || has_new_options {
        (planner.known, planner.running) = (pathfinder.clone(), None);
        planner.preparing.clear();
    }
    for (entity, agent, goal, mut progress) in &mut agents {
        let Some(goal) = goal else {
            if progress.state != AgentState::Idle {
                (progress.state, progress.follower) = (AgentState::Idle, None);
            }
            continue;
        };
        let options = (agent.algorithm.unwrap_or(pathfinder.algorithm()), agent.partial);
        planner.prepare_off_the_frame(options.0);
        if is_new_world && progress.state != AgentState::Arrived {
            progress.lose_path();
        }
        let wants_path = match progress.state {
            _ if goal.is_changed() => true,
            AgentState::Idle => true,
            AgentState::Planning => !planner.is_searching_for(entity) || progress.asked_with != options,
            AgentState::Moving => progress.asked_with != options || has_new_options,
            AgentState::Failed(_) => progress.asked_with.1 != agent.partial,
            AgentState::Arrived => false,
        };
        if wants_path && !progress.is_queued {
            (progress.state, progress.is_queued) = (AgentState::Planning, true);
            planner.queue.push_back(entity);
        }
    }
}

fn serve_requests(
    mut agents: Query<(&NavAgent, Option<&Goal>, &mut AgentProgress)>,
    pathfinder: Res<Pathfinder>,
    budget: Res<PathBudget>,
    bake: Res<BakeState>,
    mut planner: ResMut<Planner>,
    mut failures: MessageWriter<PathFailed>,
) {
    let planner = &mut *planner;
    let is_settled = matches!(*bake, BakeState::Ready | BakeState::Failed(_));
    if is_settled {
        planner.queue.extend(planner.awaiting_bake.drain(..));
    }
    planner.queue.extend(planner.postponed.drain(..));
    let mut budget = budget.0;
    while budget > 0 {
        let Some(Running { agent: entity, mut search, frames }) = planner.running.take() else {
            let Some(entity) = planner.queue.pop_front() else { return };
            let Ok((agent, goal, mut progress)) = agents.get_mut(entity) else { continue };
            let is_airborne = progress.follower.as_ref().is_some_and(Follower::is_airborne);
            if is_airborne || (progress.head_start > 0 && progress.remaining_distance() > 0.0) {
                progress.head_start = progress.head_start.saturating_sub(1);
                planner.postponed.push(entity);
            } else {
                (progress.is_queued, progress.head_start) = (false, 0);
                let search = goal.map(|goal| begin(agent, goal, &mut progress, &pathfinder));
                planner.running = search.map(|search| Running { agent: entity, search, frames: 0 });
            }
            continue;
        };
        let Ok((_, Some(_), mut progress)) = agents.get_mut(entity) else { continue };
        match search.advance(&mut budget) {
            None => planner.running = Some(Running { agent: entity, search, frames: frames + 1 }),
            // It has a newer goal or algorithm by now. This answer is only good to be going on with.
            Some(path) if progress.is_queued => {
                (progress.follower, progress.head_start) =
                    (Follower::new(path, &pathfinder), frames * HEAD_START_PER_FRAME);
            }
            Some(path) if !path.is_complete() && !is_settled => {
                (progress.follower, progress.is_queued) = (None, true);
                planner.awaiting_bake.push(entity);
            }
            Some(path) if path.waypoints.is_empty() => {
                (progress.state, progress.follower) = (AgentState::Failed(path.status), None);
                failures.write(PathFailed { entity, status: path.status });
            }
            Some(path) => (progress.state, progress.follower) = (AgentState::Moving, Follower::new(path, &pathfinder)),
        }
    }
}

fn begin(agent: &NavAgent, goal: &Goal, progress: &mut AgentProgress, pathfinder: &Pathfinder) -> PendingPath {
    let algorithm = agent.algorithm.unwrap_or(pathfinder.algorithm());
    progress.asked_with = (algorithm, agent.partial);
    pathfinder.begin(&PathRequest::new(progress.steps[1], goal.0).with_algorithm(algorithm).with_partial(agent.partial))
}
