//! What each tool does with a drag.

use wayglass::level::{Edit, Item};

use super::brush::{NO_FLOOR_TO_PAINT, Stroke};
use super::item_picker::ItemPicker;
use super::measurement::Measurement;
use super::tools::{Tool, Toolbox};
use crate::sandbox::prelude::*;

/// How far a drag can reach, in radii of the level. Near the horizon, a pixel would throw an item out of sight.
const MAX_REACH: f32 = 4.0;

/// How far a new deck lies above the floor at its stops, in metres, so that the two do not flicker.
const DECK_LIFT: f32 = 0.05;

/// The least distance between the points of a drawn outline, in metres. Each corner slows the searches that pass it.
const OUTLINE_SPACING: f32 = 0.75;

#[derive(Resource, Default)]
pub struct ActiveDrag(pub Option<Drag>);

pub struct Drag {
    /// `None` if the drag began on nothing that the tool can use, or was cancelled.
    target: Option<DragTarget>,
    has_edited: bool,
    /// The size of what is being drawn.
    pub measurement: Option<Measurement>,
}

/// What is being dragged, as it was when the drag began.
enum DragTarget {
    Item { item: Item, grab_point: Vec3, base: Vec3, ground_height: Option<f32> },
    PatrolStop { npc: usize, stop: usize },
    NewOutline { points: Vec<Vec3> },
    NewWall { from: Vec3 },
    NewDoor { hinge: Vec3 },
    NewLink { from: Vec3 },
    NewPlatform { from: Vec3 },
    Paint(Stroke),
}

pub fn show_measurement(mut contexts: EguiContexts, drag: Res<ActiveDrag>) {
    let measurement = drag.0.as_ref().and_then(|drag| drag.measurement.as_ref());
    let (Ok(context), Some(Measurement { size, warning })) = (contexts.ctx_mut(), measurement) else { return };
    theme::beside_pointer(context, |ui| {
        ui.label(size);
        warning.map(|warning| theme::error(ui, warning));
    });
}

impl Drag {
    pub fn begin(toolbox: &mut Toolbox, gesture: Gesture, items: &ItemPicker, selection: &Selection) -> Self {
        let target = DragTarget::pick(toolbox, gesture, items, selection);
        match target {
            Some(DragTarget::Item { item, .. }) => toolbox.selected_item = Some(item),
            Some(DragTarget::NewWall { .. }) => {
                toolbox.selected_item = Some(Item::Object(items.current.level.objects.len()))
            }
            _ => {}
        }
        Self { target, has_edited: false, measurement: None }
    }

    /// Returns the whole drag's edit, for the pointer's new position.
    pub fn update(&mut self, toolbox: &Toolbox, cursor: Vec2, items: &ItemPicker) -> Option<Edit> {
        let edit = self.target.as_mut()?.edit(toolbox, cursor, items)?;
        (self.has_edited, self.measurement) = (true, Measurement::of(&edit, items.pathfinder.world().settings().agent));
        Some(edit)
    }

    /// Makes the rest of the drag do nothing.
    pub fn cancel(&mut self) {
        self.target = None;
    }

    /// Advice on how to use the tool, if the drag has made no edit.
    pub fn advice(&self, tool: Tool) -> Option<&'static str> {
        (!self.has_edited).then_some(match tool {
            Tool::Move => "There is nothing to move there. Hold Shift to move the ground.",
            Tool::Outline => "Begin on the floor, and drag in a loop.",
            Tool::Wall => "Begin on the floor, at one end of the wall.",
            Tool::Door => "Begin on the floor, at one side of the doorway.",
            Tool::Paint => NO_FLOOR_TO_PAINT,
            Tool::Link => "A link needs something to stand on at both ends.",
            Tool::Platform => "A platform needs something to stop at, at both ends.",
            Tool::Route => "Click an NPC, and then drag the foot of one of its flags.",
            Tool::Crate | Tool::Pillar | Tool::Npc | Tool::Erase => "This tool takes a click, not a drag.",
        })
    }
}

impl DragTarget {
    fn pick(toolbox: &Toolbox, gesture: Gesture, items: &ItemPicker, selection: &Selection) -> Option<Self> {
        let npcs = &items.current.level.npcs;
        let start = || items.picker.point_at(gesture.from).map(|point| toolbox.snapped(point));
        match toolbox.tool {
            Tool::Move => {
                let (item, grab_point) = items.item_at(gesture.from, gesture.with_shift)?;
                // Dragging an NPC moves its start, wherever it has walked to.
                let base = if let Item::Npc(npc) = item { npcs[npc].start } else { items.base(item)? };
                Some(Self::Item { item, grab_point, base, ground_height: items.ground_under(base, item) })
            }
            Tool::Route => {
                let (npc, _) = items.level_npc(selection.single()?)?;
                Some(Self::PatrolStop { npc, stop: items.handle_at(gesture.from, npcs[npc].route.points())? })
            }
            Tool::Outline => Some(Self::NewOutline { points: vec![start()?] }),
            Tool::Wall => Some(Self::NewWall { from: start()? }),
            Tool::Door => Some(Self::NewDoor { hinge: start()? }),
            Tool::Link => Some(Self::NewLink { from: start()? }),
            Tool::Platform => Some(Self::NewPlatform { from: start()? }),
            Tool::Paint => {
                let mut stroke = Stroke::new(toolbox.brush_area, toolbox.brush_width);
                stroke.extend_to(items.picker.point_at(gesture.from), items.pathfinder.world());
                Some(Self::Paint(stroke))
            }
            Tool::Crate | Tool::Pillar | Tool::Npc | Tool::Erase => None,
        }
    }

    fn edit(&mut self, toolbox: &Toolbox, cursor: Vec2, items: &ItemPicker) -> Option<Edit> {
        let (ray, point) =
            (items.picker.ray(cursor)?, items.picker.point_at(cursor).map(|point| toolbox.snapped(point)));
        let cursor_at_height_of = |origin: Vec3| {
            let point = ray.plane_intersection_point(origin, InfinitePlane3d::default());
            point.filter(|point| point.distance(origin) < MAX_REACH * items.current.radius())
        };
        let line_from = |from: Vec3| {
            let to = toolbox.snapped(cursor_at_height_of(from)?);
            (to.xz() != from.xz()).then_some([from, to])
        };
        match *self {
            Self::Item { item: item @ Item::Npc(_), base, .. } => {
                Some(Edit::Move { item, pivot: base, turn: 0.0, shift: point? - base })
            }
            Self::Item { item, grab_point, base, ground_height } => {
                let shift = toolbox.snapped(base + cursor_at_height_of(grab_point)? - grab_point) - base;
                let new_height = items.ground_under((base + shift).with_y(items.base(item)?.y), item);
                let rise = ground_height.zip(new_height).map_or(0.0, |(old, new)| new - old);
                Some(Edit::Move { item, pivot: base, turn: 0.0, shift: shift.with_y(rise) })
            }
            Self::PatrolStop { npc, stop } => {
                let mut route = items.current.level.npcs.get(npc)?.route.clone();
                **route.points_mut().get_mut(stop)? = point?;
                Some(Edit::SetRoute(npc, route))
            }
            Self::NewOutline { ref mut points } => {
                let is_apart = |next: &Vec3| points.iter().all(|point| point.distance(*next) >= OUTLINE_SPACING);
                points.push(cursor_at_height_of(points[0]).map(|point| toolbox.snapped(point)).filter(is_apart)?);
                let has_area = NavObstacle::around(points.iter().copied()).is_ok();
                has_area.then(|| Edit::AddOutline { points: points.clone(), height: toolbox.obstacle_height })
            }
            Self::NewWall { from } => {
                let (height, thickness) = (toolbox.wall_height, toolbox.wall_thickness);
                Some(Edit::AddWall { ends: line_from(from)?, height, thickness })
            }
            Self::NewDoor { hinge } => line_from(hinge).map(Edit::AddDoor),
            Self::NewLink { from } => {
                let link = if toolbox.is_link_two_way { Link::two_way } else { Link::one_way };
                Some(Edit::AddLink(link(toolbox.link_kind, from, point?).with_width(toolbox.link_width)))
            }
            Self::NewPlatform { from } => {
                let track = [from, point?].map(|stop| stop + Vec3::Y * DECK_LIFT);
                Some(Edit::AddPlatform { track, side: toolbox.platform_side })
            }
            Self::Paint(ref mut stroke) => {
                stroke.extend_to(point, items.pathfinder.world());
                stroke.zone_if_changed().map(Edit::AddZone)
            }
        }
    }
}
