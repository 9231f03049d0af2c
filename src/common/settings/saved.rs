//! The bake's settings as they are serialised, with lists in place of their fixed arrays.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{AgentSize, BakeSettings};

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "BakeSettings", default, deny_unknown_fields)]
pub(super) struct SavedSettings {
    agent: AgentSize,
    other_sizes: Vec<AgentSize>,
    cell: Option<f32>,
    tile: Option<f32>,
    drop: f32,
    jump: f32,
    jump_up: f32,
    bounds: Option<[Vec3; 2]>,
    two_sided: bool,
    mesh_only: bool,
    min_island: f32,
    keep_from: Vec<Vec3>,
}

/// Makes one of the two types from the other's plain fields, and from the rest as given.
macro_rules! convert {
    ($from:ident, $($rest:tt)*) => {
        Self {
            agent: $from.agent,
            cell: $from.cell,
            tile: $from.tile,
            drop: $from.drop,
            jump: $from.jump,
            jump_up: $from.jump_up,
            bounds: $from.bounds,
            two_sided: $from.two_sided,
            mesh_only: $from.mesh_only,
            min_island: $from.min_island,
            $($rest)*
        }
    };
}

impl From<BakeSettings> for SavedSettings {
    fn from(settings: BakeSettings) -> Self {
        convert!(settings, other_sizes: settings.sizes().skip(1).collect(), keep_from: settings.keep_from().to_vec())
    }
}

impl From<SavedSettings> for BakeSettings {
    fn from(saved: SavedSettings) -> Self {
        let settings = convert!(saved, ..Self::default());
        let settings = saved.other_sizes.into_iter().fold(settings, Self::with_other_size);
        saved.keep_from.into_iter().fold(settings, Self::with_keep_from)
    }
}
