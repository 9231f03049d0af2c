//! Lets agents search from one budget for each frame, and prepares their algorithms off the frame.

use std::sync::{Arc, Weak};

use bevy::prelude::*;

use super::roster::{CrowdSeed, Roster};
use super::times::Stopwatch;
use super::{BakeState, NavSystems, PathFailed, roster};
use crate::{Algorithm, Pathfinder};

pub(super) fn plugin(app: &mut App) {
    let stopwatch = Stopwatch::new(app, NavSystems::Plan);
    let systems = (
        stopwatch.time(roster::enrol),
        stopwatch.time(roster::give_orders),
        stopwatch.time(prepare),
        stopwatch.time(plan),
        stopwatch.time(roster::report),
    );
    app.init_resource::<PathBudget>()
        .init_resource::<CrowdSeed>()
        .insert_resource(Roster::new(&Pathfinder::default(), 0))
        .add_message::<PathFailed>()
        .add_systems(RunFixedMainLoop, systems.chain());
}

/// How much searching all agents together may do in one frame, in [expansions](crate::PendingPath::advance).
///
/// A search that needs more goes on in the next frame. The default is worth about a millisecond.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Resource, Default)]
pub struct PathBudget(pub u64);

impl Default for PathBudget {
    fn default() -> Self {
        Self(5_000)
    }
}

fn plan(budget: Res<PathBudget>, bake: Res<BakeState>, mut roster: ResMut<Roster>) {
    roster.crowd.hold_failures(!matches!(*bake, BakeState::Ready | BakeState::Failed(_)));
    roster.crowd.plan(budget.0);
}

#[derive(Default)]
struct Preparation {
    /// What has been sent to be prepared for: the world and the options, and then each algorithm with a size.
    pathfinder: Pathfinder,
    sent: Vec<(Algorithm, Option<crate::AgentSize>)>,
    /// It is alive while one is running.
    running: Weak<()>,
}

/// One at a time, or a world that never rests would pile up work for worlds long gone.
fn prepare(roster: Res<Roster>, mut preparation: Local<Preparation>) {
    let pathfinder = roster.crowd.pathfinder();
    if !preparation.pathfinder.shares_world_with(pathfinder) || preparation.pathfinder.options() != pathfinder.options()
    {
        preparation.pathfinder = pathfinder.clone();
        preparation.sent.clear();
    }
    let mut wanted = roster
        .crowd
        .agents()
        .map(|(_, agent)| (agent.spec().algorithm.unwrap_or(pathfinder.algorithm()), agent.spec().size));
    if preparation.running.strong_count() == 0
        && let Some((algorithm, size)) = wanted.find(|wanted| !preparation.sent.contains(wanted))
    {
        let (token, sized) = (Arc::new(()), size.map_or(Some(pathfinder.clone()), |size| pathfinder.for_size(size)));
        preparation.running = Arc::downgrade(&token);
        preparation.sent.push((algorithm, size));
        // Bevy's own pool may have one thread only, and the bakes need that.
        rayon::spawn(move || {
            if let Some(pathfinder) = sized {
                pathfinder.prepare(algorithm);
            }
            drop(token);
        });
    }
}
