//! The side panel's "Inspector" section: the selected item's position, size and turn as numbers, and an area's cost.

use bevy::ecs::system::SystemParam;
use wayglass::level::{Edit, Item, Pose};

use super::history::History;
use super::measurement::Measurement;
use super::tools::Toolbox;
use crate::sandbox::levels::{CurrentLevel, EditRequest, LevelRevision};
use crate::sandbox::prelude::*;

/// The poses are kept, since finding one reads every vertex of a model.
#[derive(Clone, Copy)]
pub struct Inspected {
    item: Item,
    shown: Pose,
    /// The pose before the number that is being dragged was touched. Each preview is an edit of this.
    committed: Pose,
}

pub fn inspector_section(
    InMut(ui): InMut<Ui>,
    (history, toolbox): (Res<History>, Res<Toolbox>),
    (current, revision): (Res<CurrentLevel>, Res<LevelRevision>),
    mut inspected: Local<Option<Inspected>>,
    mut fields: Fields,
) {
    let (Some(draft), level) = (history.shown(), &current.level) else { return };
    if history.is_changed() || revision.is_changed() || inspected.map(|own| own.item) != toolbox.selected_item {
        *inspected = toolbox.selected_item.and_then(|item| {
            let (shown, earlier) = (draft.pose(item, level)?, inspected.filter(|_| history.has_preview()));
            Some(Inspected { item, shown, committed: earlier.map_or(shown, |own| own.committed) })
        });
    }
    let Some(Inspected { item, shown, committed }) = *inspected else {
        ui.weak("Select something with the Move tool, or in the list.");
        return;
    };
    ui.label(draft.label(item, level).unwrap_or_default());
    egui::Grid::new("pose").min_col_width(52.0).show(ui, |ui| {
        let moved = |turn, shift| Edit::Move { item, pivot: committed.position, turn, shift };
        let ids = ["position x", "position y", "position z"];
        fields.vector(ui, "Position", ids, shown.position, |position| moved(0.0, position - committed.position));
        if let Some(size) = shown.size {
            fields.vector(ui, "Size", ["size x", "size y", "size z"], size, |size| Edit::Resize(item, size));
        }
        if !matches!(item, Item::Npc(_)) {
            ui.label("Turn").on_hover_text("In degrees, anticlockwise seen from above");
            fields.number(ui, "turn", shown.turn, 1.0, |turn| moved(turn - committed.turn, Vec3::ZERO));
            ui.end_row();
        }
        if let Item::Zone(zone) = item {
            let area = level.zones[zone].area;
            ui.label("Cost").on_hover_text("For each metre of this kind of area, throughout the scene");
            let cost = level.costs.cost(area).unwrap_or(area.default_cost());
            fields.number(ui, "cost", cost, 0.05, |cost| Edit::SetCost(area, cost));
        }
    });
    if let Item::Link(link) = item {
        let Measurement { size, warning } = Measurement::of_link(&level.links[link], level.settings.agent);
        ui.weak(size);
        warning.map(|warning| theme::error(ui, warning));
    }
}

/// Numbers that preview an edit while they are dragged, so that a whole drag is one step to undo.
#[derive(SystemParam)]
pub struct Fields<'w> {
    requests: MessageWriter<'w, EditRequest>,
}

impl Fields<'_> {
    fn vector(&mut self, ui: &mut Ui, name: &str, ids: [&'static str; 3], value: Vec3, edit: impl Fn(Vec3) -> Edit) {
        ui.label(name).on_hover_text("X, Y and Z, in metres. Y is up");
        for (axis, id) in ids.into_iter().enumerate() {
            self.number(ui, id, value[axis], 0.05, |number| {
                let mut edited = value;
                edited[axis] = number;
                edit(edited)
            });
        }
        ui.end_row();
    }

    fn number(&mut self, ui: &mut Ui, id: &'static str, mut value: f32, speed: f32, edit: impl FnOnce(f32) -> Edit) {
        let field = egui::DragValue::new(&mut value).speed(speed).max_decimals(3).update_while_editing(false);
        let field = ui.add(field).on_hover_text("Drag it, or click to type").test_id(id);
        self.requests.write_batch(field.changed().then(|| EditRequest::Preview(edit(value))));
        if field.drag_stopped() || (field.changed() && !field.dragged()) {
            self.requests.write(EditRequest::Commit);
        }
    }
}
