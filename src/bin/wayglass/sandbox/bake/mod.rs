//! The Bake tab: the bake's settings and bounds, its export, a picture of each stage, and the diagnosis of a level
//! that bakes badly.

mod bounds;
mod diagnosis;
mod export;
mod pending;
mod pruning;
mod settings;
mod stage_view;
mod stages;

pub use diagnosis::{LevelDiagnosis, diagnosis_banner};
pub use export::{export_section, quoted};
pub use settings::settings_section;
pub use stages::{BakeStages, stages_section};

use super::levels::is_level_replaced;
use super::prelude::*;
use super::shared::Phase::*;

pub fn plugin(app: &mut App) {
    let draw_bounds = bounds::draw.run_if(resource_equals(Tab::Bake));
    app.init_resource::<pending::PendingSettings>().init_resource::<pruning::PruningPreview>();
    app.add_systems(Update, (pending::follow_settings, draw_bounds, pruning::preview).chain().in_set(Draw));

    app.init_level_resource::<BakeStages>();
    app.add_systems(Update, (stages::record.in_set(Act), stage_view::draw.in_set(Draw)));

    let forget = reset::<LevelDiagnosis>.run_if(is_level_replaced.or_eager(resource_changed::<BakeSettings>));
    app.init_resource::<LevelDiagnosis>();
    // A diagnosis is forgotten last, so that the plugin has a frame in which to start its bake.
    app.add_systems(Update, (diagnosis::update, forget).chain().in_set(Draw));
}
