//! The NPCs tab: the level's NPCs and their models, selecting them, ordering them about, and the speed of time.

mod algorithm_panel;
mod card;
mod character_animation;
mod character_model;
mod default_npcs;
mod manual_control;
mod markers;
mod move_orders;
mod npc;
mod orders;
mod scatter;
mod selecting;
mod time_controls;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

pub use algorithm_panel::algorithm_section;
pub use manual_control::STEERING_HINTS;
pub use npc::{Npc, with_stop};
pub use scatter::{Scatter, Scattered};
pub use selecting::hints;
pub use time_controls::{clock_banner, time_section};

use super::shared::{Phase, Tab, UiPhase, is_simulating, world_has_keys};

pub fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(time_controls::FIXED_RATE))
        .init_resource::<selecting::SelectionBox>()
        .init_resource::<scatter::ScatterGoals>()
        .add_message::<orders::Order>()
        .add_message::<manual_control::ToggleSteering>()
        .add_message::<time_controls::StepTime>()
        .add_message::<Scatter>()
        .add_message::<Scattered>()
        .add_systems(PreUpdate, time_controls::step)
        .add_systems(
            Update,
            (
                (
                    npc::rescue_stranded,
                    default_npcs::spawn.run_if(default_npcs::are_due),
                    move_orders::expire,
                    selecting::handle_gestures.run_if(resource_equals(Tab::Npcs)),
                    (manual_control::handle_key, time_controls::handle_keys.run_if(is_simulating))
                        .run_if(world_has_keys),
                )
                    .in_set(Phase::Input),
                (
                    orders::carry_out,
                    (manual_control::toggle, manual_control::steer).chain(),
                    (scatter::pick_goals.run_if(on_message::<Scatter>), scatter::give_goals).chain(),
                )
                    .in_set(Phase::Act),
                npc::sync.in_set(Phase::SyncLevel),
                (
                    move_orders::choose_behaviours,
                    (character_animation::attach_models, character_animation::animate).chain(),
                    markers::draw.run_if(is_simulating),
                )
                    .in_set(Phase::Draw),
            ),
        )
        .add_systems(EguiPrimaryContextPass, (card::show, selecting::draw_box).in_set(UiPhase::Cards));
}
