//! The Compare tab: several algorithms' paths and statistics, between a start and a goal that the user drags.

mod algorithms;
mod comparison;
mod pins;
mod radius;
mod reach;
mod table;

use wayglass::plugin::Baked;

pub use algorithms::{ChosenAlgorithms, algorithm_colour, algorithms_section};
pub use comparison::{COMPARE_HINTS, Comparison, results_panel};
pub use pins::{OtherGoals, PIN_HINTS, Pins};
pub use radius::radius_section;
pub use reach::{ReachView, reach_section};
pub use table::{row_name, statistics_table};

use super::prelude::*;
use super::shared::Phase::*;
use radius::WideAgent;

pub fn plugin(app: &mut App) {
    let shows_pins = |tab: Res<Tab>| matches!(*tab, Tab::Compare | Tab::Replay | Tab::Why);
    app.init_level_resource::<Pins>().init_level_resource::<OtherGoals>();
    app.add_systems(Update, (pins::place.run_if(on_message::<Baked>), pins::drag.run_if(shows_pins)).in_set(Input));
    app.add_systems(Update, pins::toggle_other_goal.run_if(resource_equals(Tab::Compare)).in_set(Input));
    app.add_systems(Update, pins::draw.run_if(shows_pins).in_set(Draw));

    let draw = (radius::draw, reach::draw, comparison::draw).chain();
    app.init_resource::<ChosenAlgorithms>().insert_gizmo_config(radius::ContourGizmos, line_style(3.0, -0.0005));
    app.init_level_resource::<Comparison>().init_level_resource::<WideAgent>().init_level_resource::<ReachView>();
    app.add_systems(Update, (comparison::refresh, radius::refresh, reach::refresh).in_set(Act));
    app.add_systems(Update, draw.run_if(resource_equals(Tab::Compare)).in_set(Draw));
}
