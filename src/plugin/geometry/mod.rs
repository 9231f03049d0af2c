//! Gathers each map's level from its entities, and bakes it in the background whenever it changes.
//!
//! `changes` notices that something in a level was touched. `gathering` then takes a `snapshot` of each map, and `baking`
//! starts a `job` for the differences from the last one.

mod asset;
mod baking;
mod changes;
mod components;
mod doors;
mod gathering;
mod hierarchy;
mod job;
mod loading;
mod shape;
mod snapshot;
mod sources;
mod streaming;

use bevy::asset::AssetEventSystems;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

pub(super) use asset::register_asset;
#[cfg(feature = "avian3d")]
pub(super) use changes::NewGeometry;
pub use components::{
    NavAnchor, NavArea, NavBaked, NavCarve, NavDoor, NavGeometry, NavIgnore, NavLink, NavOpenWorld, NavReadyMade,
    NavWall,
};
pub use doors::{Openable, ReachedDoor};
pub use shape::NavShape;
pub use sources::{NavSource, NavSourcePlugin, ShapeUse};

use super::agents::StepCrowds;
use super::bake_state::{BakeTiming, Baked, Rebake};
use super::sets::NavSystems;
use super::timing::SetTimer;
use crate::common::obstacle::NavObstacle;
use changes::{Content, Marks};

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ReceiveBakes;

pub(super) fn plugin(app: &mut App) {
    let [receive, walk, gather] =
        [NavSystems::Receive, NavSystems::Move, NavSystems::Gather].map(|set| SetTimer::new(app, set));
    let gathering =
        (gather.time(streaming::choose_tiles), gather.time(changes::notice_edits), gather.time(baking::start_bakes));
    // Messages expire, so these are in no set that a game might pause.
    let listening = (loading::follow_assets, changes::notice_requests).chain().after(AssetEventSystems);
    app.init_resource::<BakeTiming>()
        .init_resource::<baking::Schedulers>()
        .init_resource::<changes::LevelWatch>()
        .init_resource::<loading::AssetCache>()
        .init_resource::<sources::Sources>()
        .add_message::<Baked>()
        .add_message::<Rebake>()
        .add_observer(changes::notice_content)
        .add_observer(changes::notice_parent)
        .add_observer(changes::notice_switch::<Add>)
        .add_observer(changes::notice_switch::<Remove>)
        .add_observer(changes::notice_despawn)
        .add_observer(changes::notice_touch::<Add, (Marks, Disabled)>)
        .add_observer(changes::notice_touch::<Remove, (Content, Marks, ChildOf, Disabled)>)
        .configure_sets(PostUpdate, NavSystems::Gather.after(TransformSystems::Propagate).after(AssetEventSystems))
        .add_systems(PreUpdate, receive.time(baking::receive_bakes).in_set(ReceiveBakes))
        .add_systems(FixedUpdate, walk.time(doors::open_doors).after(StepCrowds))
        .add_systems(PostUpdate, listening.before(NavSystems::Gather))
        .add_systems(PostUpdate, gathering.chain().after(sources::ReadSources));

    // Bevy registers types by itself only with a feature that a game may have left off. `NavObstacle` is defined outside
    // the plugin, so it does not declare how it reflects.
    app.register_type::<(NavGeometry, NavIgnore, NavShape, NavLink, NavDoor, NavArea, NavReadyMade, NavBaked)>()
        .register_type::<(NavAnchor, NavCarve, NavWall, Openable, BakeTiming, NavObstacle)>()
        .register_type_data::<NavObstacle, ReflectComponent>();
    register_asset(app);
}
