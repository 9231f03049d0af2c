//! The settings that the user is choosing for the next bake.

use crate::sandbox::prelude::*;

/// The sliders' values, which take effect at the next rebake.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct PendingSettings(BakeSettings);

/// This is a system of its own, since the section does not run while it is out of sight.
pub fn follow_settings(settings: Res<BakeSettings>, mut pending: ResMut<PendingSettings>) {
    if settings.is_changed() {
        pending.0 = *settings;
    }
}
