//! The navigation maps of an app. The main map lives in resources, and each other one on an entity of its own.

mod access;
mod costs;
mod space;
mod status;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(super) use access::{MapInputs, MapOutputs, MapOutputsMut, Membership};
pub use costs::{AreaCosts, LinkCosts};
pub use space::NavSpace;
pub(super) use status::{MapStatus, MapStatuses, NO_FLOOR, Streamed};

use super::bake_state::BakeState;
use crate::common::settings::BakeSettings;
use crate::pathfinder::Pathfinder;

/// A [`NavMap`]'s entity, or `None` for the main map.
pub(super) type MapKey = Option<Entity>;

/// Another navigation world beside the main one, with its own geometry, bake and crowd.
///
/// This entity's descendants belong to the map, and so does anything with [`InNavMap`]. Maps may overlap, and agents in
/// different maps do not meet. Each field does for this map what the resource of the same type does for the main one.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::maps"]
#[require(NavMapState, Transform)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NavMap {
    /// How the map is baked.
    pub settings: BakeSettings,
    /// Whether it is 3D or 2D.
    pub space: NavSpace,
    /// What its areas cost.
    pub area_costs: AreaCosts,
    /// What its links cost.
    pub link_costs: LinkCosts,
}

impl NavMap {
    /// A 3D map with these settings.
    pub fn new(settings: BakeSettings) -> Self {
        Self { settings, ..default() }
    }

    /// Sets [`space`](Self::space).
    pub fn with_space(self, space: NavSpace) -> Self {
        Self { space, ..self }
    }
}

/// What the plugin has made of a [`NavMap`].
#[derive(Component, Clone, Debug, Default)]
#[non_exhaustive]
pub struct NavMapState {
    /// The map's world, with the default algorithm and the search options, which you may change.
    pub pathfinder: Pathfinder,
    /// The state of the map's latest bake.
    pub bake: BakeState,
}

/// Puts this entity and its descendants into the [`NavMap`] of another entity. Change it to move an agent between maps.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[type_path = "wayglass::plugin::maps"]
pub struct InNavMap(#[entities] pub Entity);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BakeSettings>()
        .init_resource::<NavSpace>()
        .init_resource::<AreaCosts>()
        .init_resource::<LinkCosts>()
        .init_resource::<Pathfinder>()
        .init_resource::<BakeState>()
        .init_resource::<MapStatuses>();

    // Bevy registers types by itself only with a feature that a game may have left off. `BakeSettings` is defined
    // outside the plugin, so it does not declare how it reflects.
    app.register_type::<(NavMap, InNavMap, NavSpace, AreaCosts, LinkCosts, BakeSettings)>()
        .register_type_data::<BakeSettings, ReflectComponent>()
        .register_type_data::<BakeSettings, ReflectResource>();
}
