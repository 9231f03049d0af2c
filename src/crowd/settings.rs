//! The settings that a whole crowd shares.

use serde::{Deserialize, Serialize};

/// How the agents of a crowd avoid one another. They may be changed at any time.
///
/// With the `bevy` feature this is also a resource, which applies to every map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bevy", derive(bevy::ecs::resource::Resource, bevy::reflect::Reflect))]
#[cfg_attr(feature = "bevy", type_path = "wayglass::crowd")]
#[non_exhaustive]
pub struct CrowdSettings {
    /// How many seconds ahead two walkers keep clear of each other, from 0.2 to 5. Too long, and a dense crowd hardly
    /// moves.
    pub horizon: f64,
    /// The gap that agents try to leave, as a share of the sum of their radii, from 0 to 1. Too wide, and doors jam.
    pub personal_space: f64,
    /// How firmly agents pass on the right, from -2 to 2. Below 0 they keep left, and at 0 no lanes form.
    pub keep_right: f64,
}

impl Default for CrowdSettings {
    fn default() -> Self {
        Self { horizon: 1.5, personal_space: 0.04, keep_right: 1.0 }
    }
}

impl CrowdSettings {
    /// NaN becomes the least value.
    pub(super) fn clamped(self) -> Self {
        let clamp = |value: f64, least: f64, most: f64| if value > least { value.min(most) } else { least };
        Self {
            horizon: clamp(self.horizon, 0.2, 5.0),
            personal_space: clamp(self.personal_space, 0.0, 1.0),
            keep_right: clamp(self.keep_right, -2.0, 2.0),
        }
    }
}
