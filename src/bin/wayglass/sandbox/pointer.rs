//! Decides whether the panels or the world get the pointer and the keys.
//!
//! egui's own test misses panels that are laid out in a root `Ui` of ours, and is a frame late besides. So the pointer
//! is tested here, where it is now, against the space that the panels left free.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::{EguiContexts, egui};

use super::Phase;
use super::panels::Dialog;

pub fn plugin(app: &mut App) {
    app.init_resource::<InputOwner>()
        .add_message::<Gesture>()
        .add_systems(Update, (share, track_gestures).chain().in_set(Phase::Share));
}

#[derive(Resource, Default)]
pub struct InputOwner {
    /// The part of the window that no panel covers, in egui's points.
    pub free_area: Option<egui::Rect>,
    pub world_has_pointer: bool,
    pub world_has_keys: bool,
}

/// What the left button does on the world. Positions are in logical pixels.
#[derive(Message, Clone, Copy)]
pub struct Gesture {
    /// Where the button went down.
    pub from: Vec2,
    pub to: Vec2,
    pub with_shift: bool,
    pub stage: GestureStage,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GestureStage {
    /// It went down and up again, without a drag.
    Click,
    /// The pointer has moved, with the button down.
    Drag,
    /// A drag has ended.
    Drop,
}

pub fn world_has_keys(owner: Res<InputOwner>) -> bool {
    owner.world_has_keys
}

pub fn is_shift_down(keys: &ButtonInput<KeyCode>) -> bool {
    const SHIFT: [KeyCode; 2] = [KeyCode::ShiftLeft, KeyCode::ShiftRight];
    // In a slow frame, a whole shift-click may have come and gone.
    keys.any_pressed(SHIFT) || keys.any_just_released(SHIFT)
}

pub fn is_control_down(keys: &ButtonInput<KeyCode>) -> bool {
    const CONTROL: [KeyCode; 4] =
        [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
    keys.any_pressed(CONTROL) || keys.any_just_released(CONTROL)
}

fn share(
    mut contexts: EguiContexts,
    window: Single<&Window, With<PrimaryWindow>>,
    buttons: Res<ButtonInput<MouseButton>>,
    dialog: Res<Dialog>,
    mut owner: ResMut<InputOwner>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let is_asking = dialog.0.is_some() || context.memory(|memory| memory.top_modal_layer().is_some());
    owner.world_has_keys = !context.egui_wants_keyboard_input() && !is_asking;
    // A drag belongs to whoever had the pointer when it began.
    if buttons.get_pressed().chain(buttons.get_just_released()).any(|&button| !buttons.just_pressed(button)) {
        return;
    }
    let is_free = |point: egui::Pos2| {
        owner.free_area.is_some_and(|area| area.contains(point))
            && context.layer_id_at(point).is_none_or(|layer| layer.order == egui::Order::Background)
    };
    let point = window.cursor_position().map(|cursor| egui::pos2(cursor.x, cursor.y) / context.zoom_factor());
    owner.world_has_pointer = point.is_some_and(is_free) && !context.any_popup_open() && !is_asking;
}

fn track_gestures(
    window: Single<&Window, With<PrimaryWindow>>,
    buttons: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    owner: Res<InputOwner>,
    mut held: Local<Option<Gesture>>,
    mut gestures: MessageWriter<Gesture>,
) {
    /// How far the pointer may slip during a click, in logical pixels.
    const SLIP: f32 = 6.0;

    if buttons.just_pressed(MouseButton::Left) && held.is_none() {
        let cursor = window.cursor_position().filter(|_| owner.world_has_pointer);
        *held = cursor.map(|from| Gesture { from, to: from, with_shift: false, stage: GestureStage::Click });
    }
    let Some(gesture) = &mut *held else { return };
    let to = window.cursor_position().unwrap_or(gesture.to);
    let has_moved = std::mem::replace(&mut gesture.to, to) != to;
    gesture.with_shift = is_shift_down(&keys);
    let is_drag = gesture.stage == GestureStage::Drag || to.distance(gesture.from) > SLIP;
    if is_drag && has_moved {
        gesture.stage = GestureStage::Drag;
        gestures.write(*gesture);
    }
    if !buttons.pressed(MouseButton::Left) {
        gestures.write(Gesture { stage: if is_drag { GestureStage::Drop } else { GestureStage::Click }, ..*gesture });
        *held = None;
    }
}
