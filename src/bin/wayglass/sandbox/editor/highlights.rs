//! Outlines the selected item, the item under the pointer, and the shape that a click would place.

use wayglass::level::Item;

use super::item_picker::ItemPicker;
use super::tools::{Tool, Toolbox};
use crate::sandbox::prelude::*;

const SELECTED: Color = Color::srgb(1.0, 0.82, 0.4);
const HOVERED: Color = Color::linear_rgba(1.0, 1.0, 1.0, 0.6);
const TO_ERASE: Color = Color::srgb(0.95, 0.15, 0.15);

pub fn draw(items: ItemPicker, toolbox: Res<Toolbox>, keys: Keys, mut markers: Markers) {
    let outline = |markers: &mut Markers, item: Option<Item>, colour: Color| {
        if let Some(bounds) = item.and_then(|item| items.bounds(item)) {
            draw_box(markers, bounds, colour);
        }
    };
    outline(&mut markers, toolbox.selected_item, SELECTED);
    for end in items.current.level.links.iter().flat_map(|link| [link.from, link.to]) {
        markers.circle(horizontal_at(end), 0.2, Color::WHITE).resolution(12);
    }
    for link in &toolbox.switched_off {
        markers.linestrip(link.kind.arc(link.from, link.to), TO_ERASE);
        markers.circle(horizontal_at(link.to), 0.2, TO_ERASE).resolution(12);
    }
    for mover in &items.current.level.movers {
        markers.linestrip(mover.track.iter().copied(), Color::WHITE.with_alpha(0.35));
    }

    let Some(cursor) = items.picker.cursor().filter(|_| items.current.draft.is_ok()) else { return };
    let hovered = || items.item_at(cursor, is_shift_down(&keys)).map(|(item, _)| item);
    let (radius, height) = (toolbox.obstacle_width / 2.0, toolbox.obstacle_height);
    match (toolbox.tool, items.picker.point_at(cursor).map(|point| toolbox.snapped(point))) {
        (Tool::Move, _) => {
            outline(&mut markers, hovered().filter(|&item| Some(item) != toolbox.selected_item), HOVERED)
        }
        (Tool::Erase, _) => outline(&mut markers, hovered(), TO_ERASE),
        (Tool::Door, _) if let Some(door) = items.door_at(cursor) => {
            outline(&mut markers, Some(Item::Door(door)), HOVERED)
        }
        (Tool::Crate, Some(point)) => {
            let half = Vec3::new(radius, 0.0, radius);
            draw_box(&mut markers, [point - half, point + half.with_y(height)], HOVERED);
        }
        (Tool::Pillar, Some(point)) => {
            markers.circle(horizontal_at(point), radius, HOVERED);
            markers.circle(horizontal_at(point + Vec3::Y * height), radius, HOVERED);
        }
        (Tool::Platform, Some(point)) => {
            let half = Vec3::new(1.0, 0.0, 1.0) * toolbox.platform_side / 2.0;
            draw_box(&mut markers, [point - half, point + half], HOVERED);
        }
        (Tool::Paint, Some(point)) => {
            markers.circle(horizontal_at(point), toolbox.brush_width / 2.0, Overlay::area_colour(toolbox.brush_area));
        }
        (_, Some(point)) => _ = markers.circle(horizontal_at(point), 0.3, HOVERED),
        (_, None) => {}
    }
}
