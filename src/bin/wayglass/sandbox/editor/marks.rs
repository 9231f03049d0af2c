//! Shows what the tool would do: what is held, what is pointed at, and the outline of what a click would place.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use wayglass::level::Item;
use wayglass::plugin::Overlay;

use super::items::Items;
use super::{Editor, Tool, Toolbox};
use crate::sandbox::Phase;
use crate::sandbox::lab::Tab;
use crate::sandbox::marks::{Marks, flat};
use crate::sandbox::pointer::{InputOwner, is_shift_down};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, draw.run_if(resource_equals(Tab::Edit)).in_set(Phase::Show));
}

const HELD: Color = Color::srgb(1.0, 0.82, 0.4);
const DOOMED: Color = Color::srgb(0.95, 0.15, 0.15);

fn draw(
    items: Items,
    (toolbox, editor, owner): (Res<Toolbox>, Res<Editor>, Res<InputOwner>),
    window: Single<&Window, With<PrimaryWindow>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut marks: Gizmos<Marks>,
) {
    let frame = |marks: &mut Gizmos<Marks>, [min, max]: [Vec3; 2], colour: Color| {
        marks.cube(Transform::from_translation(min.midpoint(max)).with_scale(max - min), colour);
    };
    let outline = |marks: &mut Gizmos<Marks>, item: Option<Item>, colour: Color| {
        if let Some(bounds) = item.and_then(|item| items.bounds(item)) {
            frame(marks, bounds, colour);
        }
    };
    outline(&mut marks, toolbox.held, HELD);
    for link in &items.stage.level.links {
        for end in [link.from, link.to] {
            marks.circle(flat(end), 0.2, Color::WHITE).resolution(12);
        }
    }
    for mover in &items.stage.level.movers {
        marks.linestrip(mover.track.iter().copied(), Color::WHITE.with_alpha(0.35));
    }

    let Some(cursor) = window.cursor_position().filter(|_| owner.world_has_pointer && editor.refusal().is_none())
    else {
        return;
    };
    let item = || items.at(cursor, is_shift_down(&keys)).map(|(item, _)| item);
    let faint = Color::WHITE.with_alpha(0.6);
    match (toolbox.tool, items.picker.point(cursor)) {
        (Tool::Move, _) => outline(&mut marks, item().filter(|&item| Some(item) != toolbox.held), faint),
        (Tool::Erase, _) => outline(&mut marks, item(), DOOMED),
        (Tool::Door, _) if items.door_at(cursor).is_some() => {
            outline(&mut marks, items.door_at(cursor).map(Item::Door), faint)
        }
        (Tool::Crate, Some(point)) => {
            let half = Vec3::new(toolbox.width, 0.0, toolbox.width) / 2.0;
            frame(&mut marks, [point - half, point + half.with_y(toolbox.height)], faint);
        }
        (Tool::Pillar, Some(point)) => [0.0, toolbox.height]
            .into_iter()
            .for_each(|y| _ = marks.circle(flat(point + Vec3::Y * y), toolbox.width / 2.0, faint)),
        (Tool::Paint, Some(point)) => {
            _ = marks.circle(flat(point), toolbox.brush / 2.0, Overlay::area_colour(toolbox.area))
        }
        (_, Some(point)) => _ = marks.circle(flat(point), 0.3, faint),
        (_, None) => {}
    }
}
