//! What each tool does with a click.

use wayglass::level::{Edit, Item, Obstacle, Route};

use super::brush::{NO_FLOOR_TO_PAINT, Stroke};
use super::item_picker::ItemPicker;
use super::tools::{Tool, Toolbox};
use crate::sandbox::npcs::with_stop;
use crate::sandbox::prelude::*;

/// Returns the edit that a click makes, if any. The error is advice on how to use the tool.
pub fn click(
    toolbox: &mut Toolbox,
    gesture: Gesture,
    items: &ItemPicker,
    selection: &mut Selection,
) -> Result<Option<Edit>, &'static str> {
    let (level, cursor) = (&items.current.level, gesture.from);
    let (point, npc) = (items.picker.point_at(cursor).map(|point| toolbox.snapped(point)), items.picker.npc_at(cursor));
    let item = items.item_at(cursor, gesture.with_shift).map(|(item, _)| item);
    Ok(match toolbox.tool {
        Tool::Move | Tool::Route | Tool::Erase if npc.is_some_and(|npc| items.level_npc(npc).is_none()) => {
            return Err("Visitors are not part of the scene. Add an NPC of your own.");
        }
        Tool::Move => {
            toolbox.selected_item = item;
            None
        }
        Tool::Erase => item.map(Edit::Remove),
        Tool::Crate | Tool::Pillar => point.map(|at| {
            let (width, height) = (toolbox.obstacle_width, toolbox.obstacle_height);
            let shape = match toolbox.tool {
                Tool::Pillar => Obstacle::Cylinder(width / 2.0, height),
                _ => Obstacle::Box(Vec3::new(width, height, width)),
            };
            let (item, edit) = match toolbox.carves {
                true => (Item::Prop(level.obstacles.len()), Edit::AddProp { shape, at }),
                false => (Item::Object(level.objects.len()), Edit::AddObstacle { shape, at }),
            };
            toolbox.selected_item = Some(item);
            edit
        }),
        Tool::Door => {
            let advice = "Drag across a doorway to hang a door, or click one to open or shut it.";
            let door = items.door_at(cursor).ok_or(advice)?;
            Some(Edit::SetDoor(door, !level.doors[door].is_open))
        }
        Tool::Paint => {
            let mut dab = Stroke::new(toolbox.brush_area, toolbox.brush_width);
            dab.extend_to(point, items.pathfinder.world());
            Some(Edit::AddZone(dab.zone_if_changed().ok_or(NO_FLOOR_TO_PAINT)?))
        }
        Tool::Link => switch_link(toolbox, cursor, items).map(|()| None)?,
        Tool::Wall => return Err("Drag from one end of the wall to the other."),
        Tool::Outline => return Err("Drag round the floor that the obstacle should cover."),
        Tool::Platform => return Err("Drag from one of the platform's stops to the other."),
        Tool::Npc => point.map(|start| Edit::AddNpc(start, Route::Stand)),
        Tool::Route if npc.is_some() => {
            selection.npcs = npc.into_iter().collect();
            None
        }
        Tool::Route => Some(add_or_remove_stop(cursor, point, items, selection)?),
    })
}

fn switch_link(toolbox: &mut Toolbox, cursor: Vec2, items: &ItemPicker) -> Result<(), &'static str> {
    let (off, on) = (&mut toolbox.switched_off, items.pathfinder.world().links());
    let tips = off.iter().chain(on).map(|link| link.to);
    match items.handle_at(cursor, tips).ok_or("Drag from where the link takes off to where it lands.")? {
        index if index < off.len() => _ = off.remove(index),
        index => off.push(on[index - off.len()]),
    }
    Ok(())
}

fn add_or_remove_stop(
    cursor: Vec2,
    point: Option<Vec3>,
    items: &ItemPicker,
    selection: &Selection,
) -> Result<Edit, &'static str> {
    let (npc, position) = selection.single().and_then(|npc| items.level_npc(npc)).ok_or("Click an NPC first.")?;
    let mut route = items.current.level.npcs[npc].route.clone();
    if let Some(stop) = items.handle_at(cursor, route.points()) {
        match &mut route {
            Route::Patrol(stops) | Route::Loop(stops) if stops.len() > 1 => _ = stops.remove(stop),
            _ => return Err("That is a point that the NPC cannot do without. Drag it to move it."),
        }
    } else if let Some(stop) = point {
        route = with_stop(&route, position, stop);
    }
    Ok(Edit::SetRoute(npc, route))
}
