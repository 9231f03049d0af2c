//! The Compare tab: several algorithms' paths and statistics, between a start and a goal that the user drags.

mod algorithms;
mod comparison;
mod pins;
mod radius;
mod reach;
mod table;

use bevy::prelude::*;
use wayglass::plugin::Baked;

pub use algorithms::{ChosenAlgorithms, algorithm_colour, algorithms_section};
pub use comparison::{COMPARE_HINTS, Comparison, results_panel};
pub use pins::{OtherGoals, PIN_HINTS, Pins};
pub use radius::radius_section;
pub use reach::{ReachView, reach_section};
pub use table::{row_name, statistics_table};

use radius::WideAgent;

use super::shared::Phase::*;
use super::shared::{Tab, reset};

pub fn plugin(app: &mut App) {
    let shows_pins = |tab: Res<Tab>| matches!(*tab, Tab::Compare | Tab::Replay | Tab::Why);
    app.init_resource::<Pins>().init_resource::<OtherGoals>();
    app.add_systems(Update, (reset::<Pins>, reset::<OtherGoals>).in_set(SetUpLevel));
    app.add_systems(Update, (pins::place.run_if(on_message::<Baked>), pins::drag.run_if(shows_pins)).in_set(Input));
    app.add_systems(Update, pins::toggle_other_goal.run_if(resource_equals(Tab::Compare)).in_set(Input));
    app.add_systems(Update, pins::draw.run_if(shows_pins).in_set(Draw));

    app.init_resource::<ChosenAlgorithms>().init_resource::<Comparison>();
    app.add_systems(Update, (reset::<Comparison>.in_set(SetUpLevel), comparison::refresh.in_set(Act)));

    app.init_resource::<WideAgent>();
    app.add_systems(Update, (reset::<WideAgent>.in_set(SetUpLevel), radius::refresh.in_set(Act)));

    app.init_resource::<ReachView>().insert_gizmo_config(reach::ContourGizmos, reach::config());
    app.add_systems(Update, (reset::<ReachView>.in_set(SetUpLevel), reach::refresh.in_set(Act)));
    app.add_systems(
        Update,
        (radius::draw, reach::draw, comparison::draw).chain().run_if(resource_equals(Tab::Compare)).in_set(Draw),
    );
}
