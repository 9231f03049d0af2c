//! Decides whether the panels or the world get the pointer and the keys.
//!
//! egui's own test misses panels that are laid out in a root `Ui` of ours, and is a frame late besides. So the pointer
//! is tested here, where it is now, against the space that the panels left free.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::{EguiContexts, egui};

use super::Phase;
use super::lab::Tab;

pub fn plugin(app: &mut App) {
    app.init_resource::<InputOwner>()
        .add_message::<WorldClick>()
        .add_systems(Update, (share, detect_clicks.run_if(resource_equals(Tab::Npcs))).chain().in_set(Phase::Share));
}

#[derive(Resource, Default)]
pub struct InputOwner {
    /// The part of the window that no panel covers, in egui's points.
    pub free_area: Option<egui::Rect>,
    pub world_has_pointer: bool,
    world_has_keys: bool,
}

/// The left button went down and up again on the world, without a drag.
#[derive(Message)]
pub struct WorldClick {
    pub cursor: Vec2,
    pub with_shift: bool,
}

pub fn world_has_keys(owner: Res<InputOwner>) -> bool {
    owner.world_has_keys
}

pub fn is_shift_down(keys: &ButtonInput<KeyCode>) -> bool {
    const SHIFT: [KeyCode; 2] = [KeyCode::ShiftLeft, KeyCode::ShiftRight];
    // In a slow frame, a whole shift-click may have come and gone.
    keys.any_pressed(SHIFT) || keys.any_just_released(SHIFT)
}

fn share(
    mut contexts: EguiContexts,
    window: Single<&Window, With<PrimaryWindow>>,
    buttons: Res<ButtonInput<MouseButton>>,
    mut owner: ResMut<InputOwner>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    owner.world_has_keys = !context.egui_wants_keyboard_input();
    // A drag belongs to whoever had the pointer when it began.
    if buttons.get_pressed().chain(buttons.get_just_released()).any(|&button| !buttons.just_pressed(button)) {
        return;
    }
    let is_free = |point: egui::Pos2| {
        owner.free_area.is_some_and(|area| area.contains(point))
            && context.layer_id_at(point).is_none_or(|layer| layer.order == egui::Order::Background)
    };
    let point = window.cursor_position().map(|cursor| egui::pos2(cursor.x, cursor.y) / context.zoom_factor());
    owner.world_has_pointer = point.is_some_and(is_free) && !context.any_popup_open();
}

fn detect_clicks(
    window: Single<&Window, With<PrimaryWindow>>,
    buttons: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    owner: Res<InputOwner>,
    mut pressed_at: Local<Option<Vec2>>,
    mut clicks: MessageWriter<WorldClick>,
) {
    /// How far the pointer may slip during a click, in logical pixels.
    const SLIP: f32 = 6.0;

    if buttons.just_pressed(MouseButton::Left) {
        *pressed_at = window.cursor_position().filter(|_| owner.world_has_pointer);
    }
    if buttons.just_released(MouseButton::Left)
        && let Some(cursor) = pressed_at.take()
        && window.cursor_position().is_some_and(|now| now.distance(cursor) <= SLIP)
    {
        clicks.write(WorldClick { cursor, with_shift: is_shift_down(&keys) });
    }
}
