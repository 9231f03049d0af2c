//! Turns gestures and keys into requests for edits.

use wayglass::level::{Edit, Item};

use super::clicks::click;
use super::drags::{ActiveDrag, Drag};
use super::item_picker::ItemPicker;
use super::measurement::Measurement;
use super::tools::Toolbox;
use crate::sandbox::levels::{CurrentLevel, EditRequest, LevelReloaded};
use crate::sandbox::prelude::*;

/// How far Q and E turn an item, in degrees.
const TURN_STEP: f32 = 15.0;

/// An item is an index into one of the level's lists, so it is dropped when those may be renumbered, and on Escape.
pub fn drop_stale_selection(
    mut requests: MessageReader<EditRequest>,
    mut reloads: MessageReader<LevelReloaded>,
    current: Res<CurrentLevel>,
    keys: Keys,
    mut toolbox: ResMut<Toolbox>,
    mut drag: ResMut<ActiveDrag>,
) {
    let renumbers = |request: &&EditRequest| {
        matches!(request, EditRequest::Undo | EditRequest::Redo | EditRequest::Apply(Edit::Remove(_)))
    };
    let is_renumbered = requests.read().filter(renumbers).count() + reloads.read().count() > 0;
    if is_renumbered || current.is_changed() || keys.just_pressed(KeyCode::Escape) {
        toolbox.selected_item = None;
        drag.0.iter_mut().for_each(Drag::cancel);
    }
}

pub fn handle_gestures(
    mut gestures: MessageReader<Gesture>,
    items: ItemPicker,
    mut toolbox: ResMut<Toolbox>,
    mut drag: ResMut<ActiveDrag>,
    mut selection: ResMut<Selection>,
    mut notice: ResMut<Notice>,
    mut requests: MessageWriter<EditRequest>,
) {
    for &gesture in gestures.read() {
        let outcome = match gesture.kind {
            GestureKind::Click => {
                click(&mut toolbox, gesture, &items, &mut selection).map(|edit| edit.map(EditRequest::Apply))
            }
            GestureKind::Drag => {
                let drag = drag.0.get_or_insert_with(|| Drag::begin(&mut toolbox, gesture, &items, &selection));
                Ok(drag.update(&toolbox, gesture.to, &items).map(EditRequest::Preview))
            }
            GestureKind::DragEnd => {
                let ended = drag.0.take();
                let advice = ended.as_ref().and_then(|drag| drag.advice(toolbox.tool));
                if let Some(Measurement { size, warning: Some(warning) }) = ended.and_then(|drag| drag.measurement) {
                    notice.error(format!("The link is {size}. {warning} Ctrl+Z takes it back."));
                }
                advice.map_or(Ok(Some(EditRequest::Commit)), Err)
            }
        };
        match outcome {
            Ok(request) => _ = requests.write_batch(request),
            Err(advice) => notice.info(advice),
        }
    }
}

pub fn handle_item_keys(
    keys: Keys,
    items: ItemPicker,
    toolbox: Res<Toolbox>,
    drag: Res<ActiveDrag>,
    mut requests: MessageWriter<EditRequest>,
) {
    let Some(item) = toolbox.selected_item.filter(|_| drag.0.is_none()) else { return };
    let Some(pivot) = items.base(item) else { return };
    for (key, turn) in [(KeyCode::KeyQ, TURN_STEP), (KeyCode::KeyE, -TURN_STEP)] {
        if keys.just_pressed(key) && !matches!(item, Item::Npc(_)) {
            requests.write(EditRequest::Apply(Edit::Move { item, pivot, turn, shift: Vec3::ZERO }));
        }
    }
    if keys.any_just_pressed([KeyCode::Delete, KeyCode::Backspace]) {
        requests.write(EditRequest::Apply(Edit::Remove(item)));
    }
}

pub fn handle_undo_keys(keys: Keys, mut requests: MessageWriter<EditRequest>) {
    if is_control_down(&keys) && keys.any_just_pressed([KeyCode::KeyZ, KeyCode::KeyY]) {
        let is_undo = keys.just_pressed(KeyCode::KeyZ) && !is_shift_down(&keys);
        requests.write(if is_undo { EditRequest::Undo } else { EditRequest::Redo });
    }
}
