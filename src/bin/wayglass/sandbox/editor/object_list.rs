//! The side panel's "Objects" section: a list of everything in the scene.

use wayglass::level::Item;

use super::history::History;
use super::item_picker::ItemPicker;
use super::tools::Toolbox;
use crate::sandbox::prelude::*;
use crate::sandbox::view::FrameCamera;

/// In logical pixels. A longer list scrolls.
const MAX_HEIGHT: f32 = 130.0;

/// How much of the level round an item comes into view with it, in metres.
const MARGIN: f32 = 3.0;

fn items(level: &Level) -> Vec<Item> {
    type Kind = fn(usize) -> Item;
    let lists: [(Kind, usize); _] = [
        (Item::Object, level.objects.len()),
        (Item::Prop, level.obstacles.len()),
        (Item::Door, level.doors.len()),
        (Item::Mover, level.movers.len()),
        (Item::Zone, level.zones.len()),
        (Item::Link, level.links.len()),
        (Item::Check, level.checks.len()),
        (Item::Npc, level.npcs.len()),
    ];
    lists.into_iter().flat_map(|(item, count)| (0..count).map(item)).collect()
}

pub fn objects_section(
    InMut(ui): InMut<Ui>,
    history: Res<History>,
    picker: ItemPicker,
    mut toolbox: ResMut<Toolbox>,
    mut frame: MessageWriter<FrameCamera>,
) {
    let (Some(draft), level) = (history.shown(), &picker.current.level) else { return };
    let (items, row_height) = (items(level), ui.spacing().interact_size.y);
    let list =
        egui::ScrollArea::vertical().max_height(MAX_HEIGHT).min_scrolled_height(MAX_HEIGHT).auto_shrink([false, true]);
    list.show_rows(ui, row_height, items.len(), |ui, rows| {
        for &item in &items[rows] {
            let label = draft.label(item, level).unwrap_or_default();
            let row = ui.add(egui::Button::selectable(toolbox.selected_item == Some(item), label).truncate());
            let row = row.on_hover_text("Click to select it, or double-click to look at it");
            if row.clicked() {
                toolbox.selected_item = Some(item);
            }
            if let Some([min, max]) = row.double_clicked().then(|| picker.bounds(item)).flatten() {
                frame.write(FrameCamera::Points(vec![min - MARGIN, max + MARGIN]));
            }
        }
    });
}
