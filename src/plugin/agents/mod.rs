//! Runs each map's [`NavAgent`]s as one crowd.
//!
//! A crowd knows nothing of Bevy. `members` and `order_sync` copy the agents' components into it, `planning` lets it
//! search once a frame, `movement` advances it in each fixed step, and `reporting` copies its state back out.

mod agent;
mod commands;
mod crowds;
mod events;
mod journeys;
mod members;
mod movement;
mod order_sync;
mod orders;
mod planning;
mod platforms;
mod reporting;
mod saving;
mod status;
mod transforms;

use bevy::prelude::*;

pub use agent::NavAgent;
pub use commands::NavCommands;
pub use crowds::{CrowdPaused, CrowdSeed};
pub(super) use crowds::{Crowds, MapCrowd};
pub use events::{Arrived, Caught, LinkEnded, LinkStarted, PathFailed, Stuck, Trip};
pub(super) use journeys::TileNeed;
pub use orders::{Avoided, Drive, Follow, Goal, NavBehaviour, NavPaused, NavStopped, SteerOnly};
pub use planning::PathBudget;
pub use platforms::NavPlatform;
pub use saving::SavedAgents;
pub use status::{AgentProgress, DesiredVelocity, OnLink};

use super::sets::NavSystems;
use super::timing::SetTimer;
use crate::behaviour::{Clock, Waits};
use crate::crowd::CrowdSettings;

/// The systems of [`NavSystems::Move`] that step the crowds and report on them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct StepCrowds;

pub(super) fn plugin(app: &mut App) {
    let [plan, walk, interpolate] =
        [NavSystems::Plan, NavSystems::Move, NavSystems::Interpolate].map(|set| SetTimer::new(app, set));
    let before_fixed_steps = (
        plan.time(crowds::sync_crowds),
        plan.time(saving::finish_restoring),
        plan.time(members::sync_members),
        plan.time(order_sync::sync_orders),
        plan.time(journeys::follow_routes),
        plan.time(planning::prepare_algorithms),
        plan.time(planning::search_paths),
        plan.time(reporting::report_status),
    );
    let fixed_step = (
        walk.time(movement::read_game_moved_agents),
        walk.time(order_sync::move_stand_ins),
        walk.time(platforms::move_platforms),
        walk.time(movement::step_crowds),
        walk.time(reporting::report_status),
    );
    let holding = interpolate.time(movement::hold_against_parents).before(TransformSystems::Propagate);
    app.init_resource::<PathBudget>()
        .init_resource::<CrowdSeed>()
        .init_resource::<CrowdPaused>()
        .init_resource::<CrowdSettings>()
        .init_resource::<Clock>()
        .init_resource::<Crowds>()
        .add_message::<Arrived>()
        .add_message::<PathFailed>()
        .add_observer(members::remove_agent)
        .add_observer(reporting::notice_new_order)
        .configure_sets(
            RunFixedMainLoop,
            (
                NavSystems::Plan.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                NavSystems::Interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            ),
        )
        .add_systems(RunFixedMainLoop, before_fixed_steps.chain())
        .add_systems(FixedUpdate, fixed_step.chain().in_set(StepCrowds))
        .add_systems(RunFixedMainLoop, interpolate.time(movement::interpolate_transforms))
        .add_systems(PostUpdate, holding);

    // Bevy registers types by itself only with a feature that a game may have left off. The types that are defined
    // outside the plugin do not declare how they reflect.
    app.register_type::<(NavAgent, Goal, Follow, NavBehaviour, Drive, Avoided, SteerOnly, NavPlatform, Waits)>()
        .register_type::<(NavStopped, NavPaused, CrowdPaused, CrowdSettings)>()
        .register_type_data::<CrowdSettings, ReflectComponent>()
        .register_type_data::<CrowdSettings, ReflectResource>()
        .register_type::<(OnLink, DesiredVelocity, AgentProgress, PathBudget, CrowdSeed, Clock)>()
        .register_type_data::<Waits, ReflectComponent>()
        .register_type_data::<Clock, ReflectComponent>()
        .register_type_data::<Clock, ReflectResource>();
}
