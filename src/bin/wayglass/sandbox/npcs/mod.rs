//! The NPCs tab: the level's NPCs and their models, selecting them, ordering them about, and the speed of time.

mod algorithm_panel;
mod card;
mod character_animation;
mod character_model;
mod crowd_panel;
mod default_npcs;
mod manual_control;
mod markers;
mod move_orders;
mod npc;
mod orders;
mod quick_save;
mod scatter;
mod selecting;
mod time_controls;
mod travellers;

use bevy::input::common_conditions::input_just_pressed;

pub use algorithm_panel::algorithm_section;
pub use crowd_panel::crowd_section;
pub use manual_control::STEERING_HINTS;
pub use move_orders::MoveOrder;
pub use npc::{Npc, with_stop};
pub use scatter::{Scatter, Scattered};
pub use selecting::hints;
pub use time_controls::{clock_banner, time_section};

use super::prelude::*;
use super::shared::Phase::*;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (npc::sync, npc::scale_path_budget).in_set(SyncLevel));
    app.add_systems(Update, (npc::rescue_stranded, default_npcs::spawn.run_if(default_npcs::are_due)).in_set(Input));
    app.add_observer(travellers::spawn).add_systems(Update, travellers::send_on.in_set(Act));
    app.add_systems(Update, (character_animation::attach_models, character_animation::animate).chain().in_set(Draw));
    app.add_systems(Update, markers::draw.run_if(is_simulating).in_set(Draw));

    app.init_resource::<selecting::SelectionBox>().add_message::<orders::Order>();
    app.add_systems(Update, selecting::handle_gestures.run_if(resource_equals(Tab::Npcs)).in_set(Input));
    app.add_systems(Update, (orders::move_or_add_stop, orders::follow_or_warp).in_set(Act));
    app.add_systems(Update, (move_orders::expire.in_set(Input), move_orders::choose_behaviours.in_set(Draw)));
    app.add_systems(EguiPrimaryContextPass, (card::show, selecting::draw_box).in_set(UiPhase::Cards));

    app.add_message::<manual_control::ToggleSteering>();
    app.add_systems(Update, manual_control::handle_key.run_if(world_has_keys).in_set(Input));
    app.add_systems(Update, (manual_control::toggle, manual_control::steer).chain().in_set(Act));

    let save = quick_save::save.run_if(input_just_pressed(KeyCode::F5));
    let load = quick_save::load.run_if(input_just_pressed(KeyCode::F9));
    app.init_level_resource::<quick_save::QuickSave>();
    app.add_systems(Update, (save, load).run_if(is_simulating).in_set(Input));

    let pick_goals = scatter::pick_goals.run_if(on_message::<Scatter>);
    app.init_resource::<scatter::ScatterGoals>().add_message::<Scatter>().add_message::<Scattered>();
    app.add_systems(Update, (pick_goals, scatter::give_goals).chain().in_set(Act));

    app.insert_resource(Time::<Fixed>::from_hz(time_controls::FIXED_RATE));
    app.add_message::<time_controls::StepTime>().add_systems(PreUpdate, time_controls::step);
    app.add_systems(Update, time_controls::handle_keys.run_if(world_has_keys).run_if(is_simulating).in_set(Input));
}
