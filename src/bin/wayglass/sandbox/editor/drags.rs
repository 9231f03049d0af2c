//! What each tool makes of a drag.

use bevy::prelude::*;
use wayglass::level::{Edit, Item, Link};

use super::brush::{NO_FLOOR_TO_PAINT, Stroke};
use super::items::Items;
use super::tools::{Tool, Toolbox};
use crate::sandbox::pointer::Gesture;
use crate::sandbox::selection::Selection;

/// A drag that is under way.
#[derive(Default)]
pub(super) struct Drag {
    /// `None` if it began beside anything that the tool can use.
    grip: Option<Grip>,
    has_edited: bool,
}

/// What a drag took hold of when it began.
enum Grip {
    /// With the point at which it is held, its base, and the height of the ground under that.
    Item(Item, Vec3, Vec3, Option<f32>),
    /// One of an NPC's stops.
    Stop(usize, usize),
    /// A door's hinge, or a link's take-off.
    Start(Vec3),
    Stroke(Stroke),
}

impl Drag {
    pub(super) fn begin(toolbox: &mut Toolbox, gesture: Gesture, items: &Items, selection: &Selection) -> Self {
        let grip = Grip::take(toolbox, gesture, items, selection);
        if let Some(Grip::Item(item, ..)) = grip {
            toolbox.held = Some(item);
        }
        Self { grip, has_edited: false }
    }

    /// The edit that it has come to, with the pointer here.
    pub(super) fn go_on(&mut self, toolbox: &Toolbox, cursor: Vec2, items: &Items) -> Option<Edit> {
        let edit = self.grip.as_mut()?.edit(toolbox, cursor, items)?;
        self.has_edited = true;
        Some(edit)
    }

    /// The rest of the drag does nothing.
    pub(super) fn let_go(&mut self) {
        self.grip = None;
    }

    /// How the tool is used, if the drag has done nothing.
    pub(super) fn hint(&self, tool: Tool) -> Option<&'static str> {
        (!self.has_edited).then_some(match tool {
            Tool::Move => "There is nothing to move there. Hold Shift to move the ground.",
            Tool::Door => "Begin on the floor, at one side of the doorway.",
            Tool::Paint => NO_FLOOR_TO_PAINT,
            Tool::Link => "A link needs something to stand on at both ends.",
            Tool::Route => "Click an NPC, and then drag the foot of one of its flags.",
            Tool::Crate | Tool::Pillar | Tool::Npc | Tool::Erase => "This tool takes a click, not a drag.",
        })
    }
}

impl Grip {
    fn take(toolbox: &Toolbox, gesture: Gesture, items: &Items, selection: &Selection) -> Option<Self> {
        let npcs = &items.stage.level.npcs;
        match toolbox.tool {
            Tool::Move => {
                let (item, point) = items.at(gesture.from, gesture.with_shift)?;
                // An NPC is put down where it is dropped, wherever it had walked to.
                let base = if let Item::Npc(npc) = item { npcs[npc].start } else { items.base(item)? };
                Some(Self::Item(item, point, base, items.ground_under(base, item)))
            }
            Tool::Route => {
                let (npc, _) = items.resident(selection.only()?)?;
                Some(Self::Stop(npc, items.point_at(gesture.from, npcs[npc].route.points())?))
            }
            Tool::Door | Tool::Link => items.picker.point(gesture.from).map(Self::Start),
            Tool::Paint => {
                let mut stroke = Stroke::new(toolbox.area, toolbox.brush);
                stroke.pass_over(items.picker.point(gesture.from), items.pathfinder.world());
                Some(Self::Stroke(stroke))
            }
            Tool::Crate | Tool::Pillar | Tool::Npc | Tool::Erase => None,
        }
    }

    fn edit(&mut self, toolbox: &Toolbox, cursor: Vec2, items: &Items) -> Option<Edit> {
        let (ray, point) = (items.picker.ray(cursor)?, items.picker.point(cursor));
        let level_with = |held: Vec3| {
            let point = ray.plane_intersection_point(held, InfinitePlane3d::default());
            point.filter(|point| point.distance(held) < 4.0 * items.stage.radius())
        };
        match *self {
            Self::Item(item @ Item::Npc(_), _, start, _) => {
                Some(Edit::Move { item, pivot: start, turn: 0.0, shift: point? - start })
            }
            Self::Item(item, held, base, ground) => {
                let shift = level_with(held)? - held;
                let new_ground = items.ground_under((base + shift).with_y(items.base(item)?.y), item);
                let rise = ground.zip(new_ground).map_or(0.0, |(old, new)| new - old);
                Some(Edit::Move { item, pivot: base, turn: 0.0, shift: shift.with_y(rise) })
            }
            Self::Stop(npc, stop) => {
                let mut route = items.stage.level.npcs.get(npc)?.route.clone();
                **route.points_mut().get_mut(stop)? = point?;
                Some(Edit::SetRoute(npc, route))
            }
            Self::Start(hinge) if toolbox.tool == Tool::Door => Some(Edit::AddDoor([hinge, level_with(hinge)?])),
            Self::Start(takeoff) => {
                let link = if toolbox.is_two_way { Link::two_way } else { Link::one_way };
                Some(Edit::AddLink(link(toolbox.link, takeoff, point?)))
            }
            Self::Stroke(ref mut stroke) => {
                stroke.pass_over(point, items.pathfinder.world());
                stroke.take_news().map(Edit::AddZone)
            }
        }
    }
}
