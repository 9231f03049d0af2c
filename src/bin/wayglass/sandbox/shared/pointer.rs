//! Decides whether the panels or the world get the pointer and the keys, and turns the left button into gestures.
//!
//! egui's own test misses panels that are laid out in our own root `Ui`, and is a frame late. So the pointer's current
//! position is tested here, against the space that the panels left free.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

/// How far the pointer may move before a click becomes a drag, in logical pixels.
const DRAG_THRESHOLD: f32 = 6.0;

#[derive(Resource, Default)]
pub struct InputOwner {
    /// The part of the window that no panel covers, in egui's points.
    pub free_area: Option<egui::Rect>,
    /// The file dialog sets this, since it takes all input without being one of egui's modals.
    pub is_dialog_open: bool,
    pub world_has_pointer: bool,
    pub world_has_keys: bool,
}

/// A click or a drag of the left button on the world. Positions are in logical pixels.
#[derive(Message, Clone, Copy)]
pub struct Gesture {
    /// Where the button went down.
    pub from: Vec2,
    pub to: Vec2,
    pub with_shift: bool,
    pub with_control: bool,
    pub kind: GestureKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GestureKind {
    Click,
    /// Sent each time that the pointer moves with the button down.
    Drag,
    DragEnd,
}

/// A control and its effect, for the help text at the bottom of the window.
pub type Hint = (&'static str, &'static str);

pub fn world_has_keys(owner: Res<InputOwner>) -> bool {
    owner.world_has_keys
}

pub fn is_shift_down(keys: &ButtonInput<KeyCode>) -> bool {
    is_modifier_down(keys, &[KeyCode::ShiftLeft, KeyCode::ShiftRight])
}

/// The Command key counts as Control.
pub fn is_control_down(keys: &ButtonInput<KeyCode>) -> bool {
    is_modifier_down(keys, &[KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight])
}

/// A key that was just released counts, since a whole shift-click can fit into one slow frame.
fn is_modifier_down(keys: &ButtonInput<KeyCode>, modifiers: &[KeyCode]) -> bool {
    modifiers.iter().any(|&key| keys.pressed(key) || keys.just_released(key))
}

pub fn assign_input(
    mut contexts: EguiContexts,
    window: Single<&Window>,
    buttons: Res<ButtonInput<MouseButton>>,
    mut owner: ResMut<InputOwner>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let has_modal = owner.is_dialog_open || context.memory(|memory| memory.top_modal_layer().is_some());
    owner.world_has_keys = !context.egui_wants_keyboard_input() && !has_modal;
    // The pointer keeps its owner until a drag ends.
    if buttons.get_pressed().chain(buttons.get_just_released()).any(|&button| !buttons.just_pressed(button)) {
        return;
    }
    let is_free = |point: egui::Pos2| {
        owner.free_area.is_some_and(|area| area.contains(point))
            && context.layer_id_at(point).is_none_or(|layer| layer.order == egui::Order::Background)
    };
    let point = window.cursor_position().map(|cursor| egui::pos2(cursor.x, cursor.y) / context.zoom_factor());
    owner.world_has_pointer = point.is_some_and(is_free) && !context.any_popup_open() && !has_modal;
}

pub fn track_gestures(
    window: Single<&Window>,
    buttons: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    owner: Res<InputOwner>,
    mut active: Local<Option<Gesture>>,
    mut gestures: MessageWriter<Gesture>,
) {
    if buttons.just_pressed(MouseButton::Left) && active.is_none() {
        let cursor = window.cursor_position().filter(|_| owner.world_has_pointer);
        *active = cursor.map(|from| Gesture {
            from,
            to: from,
            with_shift: false,
            with_control: false,
            kind: GestureKind::Click,
        });
    }
    let Some(gesture) = &mut *active else { return };
    let to = window.cursor_position().unwrap_or(gesture.to);
    let has_moved = std::mem::replace(&mut gesture.to, to) != to;
    (gesture.with_shift, gesture.with_control) = (is_shift_down(&keys), is_control_down(&keys));
    let is_drag = gesture.kind == GestureKind::Drag || to.distance(gesture.from) > DRAG_THRESHOLD;
    if is_drag && has_moved {
        gesture.kind = GestureKind::Drag;
        gestures.write(*gesture);
    }
    if !buttons.pressed(MouseButton::Left) {
        gestures.write(Gesture { kind: if is_drag { GestureKind::DragEnd } else { GestureKind::Click }, ..*gesture });
        *active = None;
    }
}
