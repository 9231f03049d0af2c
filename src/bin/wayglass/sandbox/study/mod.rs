//! The Study tab: measures the chosen algorithms on many random pairs of points, and plots and exports the results.

mod panel;
mod plots;
mod runner;

pub use panel::{results_page, study_section};
pub use runner::StudyRunner;

use super::prelude::*;
use super::shared::Phase::*;

pub fn plugin(app: &mut App) {
    app.init_resource::<StudyRunner>();
    app.add_systems(Update, (runner::set_up.in_set(SetUpLevel), runner::update.in_set(Act)));
}
