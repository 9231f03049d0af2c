//! What the left button does on the NPCs tab: a click selects an NPC or gives an order, and a drag selects a box.

use super::orders::Order;
use crate::sandbox::prelude::*;
use crate::sandbox::view::Picker;

/// The box that is being dragged, in logical pixels.
#[derive(Resource, Default)]
pub struct SelectionBox(Option<Rect>);

pub fn hints(selection: &Selection) -> &'static [Hint] {
    const ADD_STOP: Hint = ("Shift-click", "add a patrol point");
    const WARP: Hint = ("Ctrl-click", "warp, or follow an NPC");
    const STEER: Hint = ("T", "steer");
    match selection.npcs.is_empty() {
        true => &[("Click or drag a box", "select"), ("Click the ground", "send the nearest"), ADD_STOP, STEER],
        false => &[("Click the ground", "send"), ADD_STOP, WARP, STEER, ("Esc", "deselect")],
    }
}

pub fn handle_gestures(
    mut gestures: MessageReader<Gesture>,
    picker: Picker,
    mut selection: ResMut<Selection>,
    mut selection_box: ResMut<SelectionBox>,
    mut orders: MessageWriter<Order>,
) {
    for gesture in gestures.read() {
        let area = Rect::from_corners(gesture.from, gesture.to);
        selection_box.0 = (gesture.kind == GestureKind::Drag).then_some(area);
        match gesture.kind {
            GestureKind::Drag => {}
            GestureKind::DragEnd => selection.npcs = picker.npcs_in(area),
            GestureKind::Click if gesture.with_control => {
                let warp = || picker.point_at(gesture.from).map(Order::Warp);
                orders.write_batch(picker.npc_at(gesture.from).map(Order::Follow).or_else(warp));
            }
            GestureKind::Click => match picker.npc_at(gesture.from).filter(|_| !gesture.with_shift) {
                Some(npc) => selection.npcs = vec![npc],
                None => {
                    let order = if gesture.with_shift { Order::AddPatrolStop } else { Order::Move };
                    orders.write_batch(picker.point_at(gesture.from).map(order));
                }
            },
        }
    }
}

pub fn draw_box(mut contexts: EguiContexts, selection_box: Res<SelectionBox>) {
    let (Ok(context), Some(Rect { min, max })) = (contexts.ctx_mut(), selection_box.0) else { return };
    let rect = egui::Rect::from_min_max(egui::pos2(min.x, min.y), egui::pos2(max.x, max.y));
    let painter = context.layer_painter(egui::LayerId::background());
    painter.rect(rect, 2, theme::ACCENT.gamma_multiply(0.15), (1.5, theme::ACCENT), egui::StrokeKind::Middle);
}
