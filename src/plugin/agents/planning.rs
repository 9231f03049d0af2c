//! Runs the agents' path searches within one budget for each frame, and prepares their algorithms in the background.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::crowds::Crowds;
use crate::common::settings::AgentSize;
use crate::crowd::Crowd;
use crate::pathfinder::Pathfinder;
use crate::plugin::bake_state::BakeState;
use crate::plugin::maps::{MapKey, MapOutputs};
use crate::plugin::task::Task;
use crate::search::Algorithm;

/// How much searching all the agents of a map may do in one frame, in [expansions](crate::PendingPath::advance).
///
/// A search that needs more continues in the next frame. The default budget takes about a millisecond.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Resource, Default)]
#[type_path = "wayglass::plugin::planning"]
pub struct PathBudget(pub u64);

impl Default for PathBudget {
    fn default() -> Self {
        Self(5_000)
    }
}

pub(super) fn search_paths(budget: Res<PathBudget>, outputs: MapOutputs, mut crowds: ResMut<Crowds>) {
    for (&key, map) in crowds.maps.iter_mut().filter(|(_, map)| !map.is_paused) {
        // A bake that is still to come may connect an agent to its goal, so failures are not reported until then.
        map.crowd.hold_failures(!matches!(outputs.get(key), Some((_, BakeState::Ready | BakeState::Failed(_)))));
        map.crowd.plan(budget.0);
    }
}

#[derive(Default)]
pub(super) struct Preparation {
    /// The world and the options that are being prepared for.
    pathfinder: Pathfinder,
    /// The algorithms and agent sizes whose preparation has been started.
    started: Vec<(Algorithm, Option<AgentSize>)>,
    running: Option<Task<()>>,
}

/// Prepares the algorithms that the agents use. Only one job runs for a map at a time, because a world that changes constantly
/// would otherwise pile up jobs for outdated worlds.
pub(super) fn prepare_algorithms(crowds: Res<Crowds>, mut preparations: Local<BTreeMap<MapKey, Preparation>>) {
    preparations.retain(|key, _| crowds.maps.contains_key(key));
    crowds.maps.iter().for_each(|(&key, map)| prepare(&map.crowd, preparations.entry(key).or_default()));
}

fn prepare(crowd: &Crowd, preparation: &mut Preparation) {
    let pathfinder = crowd.pathfinder();
    if !preparation.pathfinder.shares_world_with(pathfinder) || preparation.pathfinder.options() != pathfinder.options()
    {
        preparation.pathfinder = pathfinder.clone();
        preparation.started.clear();
    }
    let specs = crowd.agents().map(|(_, agent)| agent.spec());
    let mut wanted = specs.map(|spec| (spec.algorithm.unwrap_or(pathfinder.algorithm()), spec.size));
    preparation.running.take_if(|task| task.poll().is_some());
    if preparation.running.is_none()
        && let Some((algorithm, size)) = wanted.find(|wanted| !preparation.started.contains(wanted))
    {
        let sized = pathfinder.for_agent(size);
        preparation.started.push((algorithm, size));
        preparation.running = sized.map(|own| Task::start(async move { own.prepare_in_slices(algorithm).await }));
    }
}
