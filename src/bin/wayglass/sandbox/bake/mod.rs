//! The Bake tab: the bake's settings and bounds, a picture of each stage, and the diagnosis of a level that bakes badly.

mod bounds;
mod diagnosis;
mod settings;
mod stage_view;
mod stages;

use bevy::prelude::*;
use wayglass::BakeSettings;

pub use diagnosis::{LevelDiagnosis, diagnosis_banner};
pub use settings::settings_section;
pub use stages::{BakeStages, stages_section};

use super::levels::is_level_replaced;
use super::shared::{Phase, Tab, reset};

pub fn plugin(app: &mut App) {
    let bake_inputs_changed = is_level_replaced.or_eager(resource_changed::<BakeSettings>);
    app.init_resource::<settings::SettingsPanel>()
        .init_resource::<BakeStages>()
        .init_resource::<LevelDiagnosis>()
        .add_message::<diagnosis::ApplyFixes>()
        .add_systems(
            Update,
            (
                reset::<BakeStages>.in_set(Phase::SetUpLevel),
                (stages::record, diagnosis::apply_fixes.run_if(on_message::<diagnosis::ApplyFixes>)).in_set(Phase::Act),
                (
                    (settings::track_bakes, settings::draw_bounds.run_if(resource_equals(Tab::Bake))).chain(),
                    stage_view::draw,
                    // The reset comes last, so that the plugin has a frame in which to start its bake.
                    (diagnosis::update, reset::<LevelDiagnosis>.run_if(bake_inputs_changed)).chain(),
                )
                    .in_set(Phase::Draw),
            ),
        );
}
