//! Decides whether the panels or the world get the pointer and the keys, and turns the left button into gestures.
//!
//! egui's own test misses panels that are laid out in our own root `Ui`, and is a frame late. So the pointer's current
//! position is tested here, against the space that the panels left free.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use super::theme::PANEL_WIDTH;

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

impl InputOwner {
    /// How much of the window's left side the side panel covers, in logical pixels.
    pub fn panel_width(&self) -> f32 {
        self.free_area.map_or(PANEL_WIDTH, |area| area.left())
    }

    /// The free area, unless a phone's open panel leaves too little of it for cards.
    pub fn view_for_cards(&self) -> Option<egui::Rect> {
        self.free_area.filter(|area| area.width() >= PANEL_WIDTH)
    }
}

/// The mouse and its left button, or a lone finger. Positions are in logical pixels.
#[derive(Resource, Default)]
pub struct Pointer {
    pub position: Option<Vec2>,
    /// Where it went down, if that happened in this frame.
    pub pressed_at: Option<Vec2>,
    pub is_down: bool,
    /// Whether a second finger has joined this touch, which then moves only the camera.
    is_multi_touch: bool,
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

pub type Keys<'w> = Res<'w, ButtonInput<KeyCode>>;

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

/// A finger presses only once it moves or lifts, since until then a second one may follow.
pub fn read(
    window: Single<&Window>,
    (buttons, touches): (Res<ButtonInput<MouseButton>>, Res<Touches>),
    mut pointer: ResMut<Pointer>,
) {
    let mut fingers = touches.iter().chain(touches.iter_just_released());
    let Some(finger) = fingers.next() else {
        let (position, is_down) = (window.cursor_position(), buttons.pressed(MouseButton::Left));
        let pressed_at = position.filter(|_| buttons.just_pressed(MouseButton::Left));
        *pointer = Pointer { position, pressed_at, is_down, is_multi_touch: false };
        return;
    };
    let is_multi_touch = pointer.is_multi_touch || fingers.next().is_some();
    let is_lifted = touches.just_released(finger.id());
    let presses = !is_multi_touch && (pointer.is_down || is_lifted || finger.distance().length() > DRAG_THRESHOLD);
    *pointer = Pointer {
        position: Some(finger.position()),
        pressed_at: (presses && !pointer.is_down).then_some(finger.start_position()),
        is_down: presses && !is_lifted,
        is_multi_touch,
    };
}

pub fn assign_input(
    mut contexts: EguiContexts,
    pointer: Res<Pointer>,
    (buttons, touches): (Res<ButtonInput<MouseButton>>, Res<Touches>),
    mut owner: ResMut<InputOwner>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let has_modal = owner.is_dialog_open || context.memory(|memory| memory.top_modal_layer().is_some());
    owner.world_has_keys = !context.egui_wants_keyboard_input() && !has_modal;
    // The pointer keeps its owner until a drag ends.
    if buttons.get_pressed().chain(buttons.get_just_released()).any(|&button| !buttons.just_pressed(button))
        || touches.iter().chain(touches.iter_just_released()).any(|finger| !touches.just_pressed(finger.id()))
    {
        return;
    }
    let is_free = |point: egui::Pos2| {
        owner.free_area.is_some_and(|area| area.contains(point))
            && context.layer_id_at(point).is_none_or(|layer| layer.order == egui::Order::Background)
    };
    let point = pointer.position.map(|cursor| egui::pos2(cursor.x, cursor.y) / context.zoom_factor());
    owner.world_has_pointer = point.is_some_and(is_free) && !context.any_popup_open() && !has_modal;
}

pub fn track_gestures(
    pointer: Res<Pointer>,
    keys: Keys,
    owner: Res<InputOwner>,
    mut active: Local<Option<Gesture>>,
    mut gestures: MessageWriter<Gesture>,
) {
    if active.is_none() {
        let click = |from| Gesture { from, to: from, with_shift: false, with_control: false, kind: GestureKind::Click };
        *active = pointer.pressed_at.filter(|_| owner.world_has_pointer).map(click);
    }
    let Some(gesture) = &mut *active else { return };
    let to = pointer.position.unwrap_or(gesture.to);
    let has_moved = std::mem::replace(&mut gesture.to, to) != to;
    (gesture.with_shift, gesture.with_control) = (is_shift_down(&keys), is_control_down(&keys));
    let is_drag = gesture.kind == GestureKind::Drag || to.distance(gesture.from) > DRAG_THRESHOLD;
    if is_drag && has_moved {
        gesture.kind = GestureKind::Drag;
        gestures.write(*gesture);
    }
    if !pointer.is_down {
        gestures.write(Gesture { kind: if is_drag { GestureKind::DragEnd } else { GestureKind::Click }, ..*gesture });
        *active = None;
    }
}
