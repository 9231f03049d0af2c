//! The tools, each of which turns clicks and drags into edits.

use bevy::prelude::*;
use wayglass::AreaType;
use wayglass::level::{Edit, Item, Link, LinkKind, Obstacle, Route, Zone};

use super::Request;
use super::items::Items;
use crate::sandbox::Phase;
use crate::sandbox::lab::Tab;
use crate::sandbox::notice::Notice;
use crate::sandbox::npcs::with_stop;
use crate::sandbox::opening::Reloaded;
use crate::sandbox::pointer::{Gesture, GestureStage, world_has_keys};
use crate::sandbox::selection::Selection;

pub fn plugin(app: &mut App) {
    let tools = (use_tool, edit_by_keys.run_if(world_has_keys)).chain().run_if(resource_equals(Tab::Edit));
    app.init_resource::<Toolbox>().add_systems(Update, (let_go, tools).chain().in_set(Phase::Input));
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Move,
    Crate,
    Pillar,
    Door,
    Paint,
    Link,
    Npc,
    Route,
    Erase,
}

/// The tool that has the left button, and each tool's settings.
#[derive(Resource)]
pub struct Toolbox {
    pub tool: Tool,
    /// Of a crate or a pillar, in metres.
    pub width: f32,
    pub height: f32,
    pub area: AreaType,
    pub brush: f32,
    pub link: LinkKind,
    pub is_two_way: bool,
    /// What the keys turn and delete.
    pub held: Option<Item>,
    grip: Option<Grip>,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            width: 2.0,
            height: 1.5,
            area: AreaType::MUD,
            brush: 2.5,
            link: LinkKind::Jump,
            is_two_way: false,
            held: None,
            grip: None,
        }
    }
}

/// What a drag took hold of when it began.
enum Grip {
    Nothing,
    /// With the point at which it is held, its base, and the height of the ground under that.
    Item(Item, Vec3, Vec3, Option<f32>),
    /// The points that the pointer has passed over.
    Stroke(Vec<Vec3>),
    /// One of an NPC's stops.
    Stop(usize, usize),
}

/// The degrees that a key turns something by.
const TURN: f32 = 15.0;

/// How far a new NPC wanders, in metres.
pub const WANDERING: f32 = 10.0;

/// After any edit but a move, a place in the level's lists may mean another item.
fn let_go(
    mut requests: MessageReader<Request>,
    mut reloads: MessageReader<Reloaded>,
    items: Items,
    keys: Res<ButtonInput<KeyCode>>,
    mut toolbox: ResMut<Toolbox>,
) {
    let renumbers =
        |request: &&Request| matches!(request, Request::Undo | Request::Redo | Request::Do(Edit::Remove(_)));
    if requests.read().filter(renumbers).count() + reloads.read().count() > 0
        || items.stage.is_changed()
        || keys.just_pressed(KeyCode::Escape)
    {
        (toolbox.held, toolbox.grip) = (None, toolbox.grip.take().map(|_| Grip::Nothing));
    }
}

fn use_tool(
    mut gestures: MessageReader<Gesture>,
    items: Items,
    mut toolbox: ResMut<Toolbox>,
    mut selection: ResMut<Selection>,
    mut notice: ResMut<Notice>,
    mut requests: MessageWriter<Request>,
) {
    for &gesture in gestures.read() {
        let request = match gesture.stage {
            GestureStage::Click => toolbox
                .click(gesture, &items, &mut selection)
                .map_err(|hint| notice.say(hint.to_owned()))
                .ok()
                .flatten()
                .map(Request::Do),
            GestureStage::Drag => toolbox.drag(gesture, &items, &selection).map(Request::Preview),
            GestureStage::Drop => toolbox.grip.take().map(|_| Request::Keep),
        };
        requests.write_batch(request);
    }
}

impl Toolbox {
    fn obstacle(&mut self, at: Vec3, objects: usize) -> Edit {
        self.held = Some(Item::Object(objects));
        let shape = match self.tool {
            Tool::Pillar => Obstacle::Cylinder(self.width / 2.0, self.height),
            _ => Obstacle::Box(Vec3::new(self.width, self.height, self.width)),
        };
        Edit::AddObstacle { shape, at }
    }

    /// It fails with a hint on how the tool is used.
    fn click(
        &mut self,
        gesture: Gesture,
        items: &Items,
        selection: &mut Selection,
    ) -> Result<Option<Edit>, &'static str> {
        let (level, cursor) = (&items.stage.level, gesture.from);
        let (point, item) = (items.picker.point(cursor), items.at(cursor, gesture.with_shift).map(|(item, _)| item));
        let npc = items.picker.npc(cursor);
        if matches!(self.tool, Tool::Move | Tool::Route | Tool::Erase)
            && npc.is_some_and(|npc| items.resident(npc).is_none())
        {
            return Err("Visitors are not part of the scene. Add an NPC of your own.");
        }
        Ok(match self.tool {
            Tool::Move => {
                self.held = item;
                None
            }
            Tool::Erase => item.map(Edit::Remove),
            Tool::Crate | Tool::Pillar => point.map(|point| self.obstacle(point, level.objects.len())),
            Tool::Door => {
                let door = items
                    .door_at(cursor)
                    .ok_or("Drag across a doorway to hang a door, or click one to open or shut it.")?;
                Some(Edit::SetDoor(door, !level.doors[door].is_open))
            }
            Tool::Paint => point.map(|point| Edit::AddZone(Zone::stroke(self.area, [point], self.brush))),
            Tool::Link => return Err("Drag from where the link takes off to where it lands."),
            Tool::Npc => point.map(|around| Edit::AddNpc(around, Route::Wander { around, radius: WANDERING })),
            Tool::Route if npc.is_some() => {
                selection.npcs = npc.into_iter().collect();
                None
            }
            Tool::Route => {
                let (npc, position) =
                    selection.only().and_then(|npc| items.resident(npc)).ok_or("Click an NPC first.")?;
                let mut route = level.npcs[npc].route.clone();
                match (items.point_at(cursor, route.points()), &mut route) {
                    (Some(stop), Route::Patrol(stops) | Route::Loop(stops)) if stops.len() > 1 => {
                        _ = stops.remove(stop)
                    }
                    (Some(_), _) => return Err("That is a point that the NPC cannot do without. Drag it to move it."),
                    (None, _) => route = point.map_or(route.clone(), |stop| with_stop(&route, position, stop)),
                }
                Some(Edit::SetRoute(npc, route))
            }
        })
    }

    fn take_hold(&mut self, gesture: Gesture, items: &Items, selection: &Selection) -> Option<Grip> {
        match self.tool {
            Tool::Move => {
                let (item, point) = items.at(gesture.from, gesture.with_shift)?;
                // An NPC is put down where it is dropped, wherever it had walked to.
                let base =
                    if let Item::Npc(npc) = item { items.stage.level.npcs[npc].start } else { items.base(item)? };
                self.held = Some(item);
                Some(Grip::Item(item, point, base, items.ground_under(base, item)))
            }
            Tool::Route => {
                let (npc, _) = items.resident(selection.only()?)?;
                Some(Grip::Stop(npc, items.point_at(gesture.from, items.stage.level.npcs[npc].route.points())?))
            }
            Tool::Door | Tool::Paint | Tool::Link => Some(Grip::Stroke(vec![items.picker.point(gesture.from)?])),
            Tool::Crate | Tool::Pillar | Tool::Npc | Tool::Erase => None,
        }
    }

    fn drag(&mut self, gesture: Gesture, items: &Items, selection: &Selection) -> Option<Edit> {
        if self.grip.is_none() {
            self.grip = Some(self.take_hold(gesture, items, selection).unwrap_or(Grip::Nothing));
        }
        let (ray, point) = (items.picker.ray(gesture.to)?, items.picker.point(gesture.to));
        let level_with = |held: Vec3| {
            ray.plane_intersection_point(held, InfinitePlane3d::default())
                .filter(|point| point.distance(held) < 4.0 * items.stage.radius())
        };
        match self.grip.as_mut()? {
            Grip::Nothing => None,
            &mut Grip::Item(item @ Item::Npc(_), _, start, _) => {
                Some(Edit::Move { item, pivot: start, turn: 0.0, shift: point? - start })
            }
            &mut Grip::Item(item, held, base, ground) => {
                let shift = level_with(held)? - held;
                let rise = ground
                    .zip(items.ground_under((base + shift).with_y(items.base(item)?.y), item))
                    .map_or(0.0, |(old, new)| new - old);
                Some(Edit::Move { item, pivot: base, turn: 0.0, shift: shift.with_y(rise) })
            }
            &mut Grip::Stop(npc, stop) => {
                let mut route = items.stage.level.npcs.get(npc)?.route.clone();
                **route.points_mut().get_mut(stop)? = point?;
                Some(Edit::SetRoute(npc, route))
            }
            Grip::Stroke(points) if self.tool == Tool::Door => Some(Edit::AddDoor([points[0], level_with(points[0])?])),
            Grip::Stroke(points) if self.tool == Tool::Link => {
                let link = if self.is_two_way { Link::two_way } else { Link::one_way };
                Some(Edit::AddLink(link(self.link, points[0], point?)))
            }
            Grip::Stroke(points) => {
                // A stroke that brushes past a house should not climb its roof.
                let next = point
                    .zip(points.last())
                    .filter(|(next, last)| next.distance(**last) > self.brush / 4.0 && (next.y - last.y).abs() < 1.0);
                points.push(next?.0);
                Some(Edit::AddZone(Zone::stroke(self.area, points.clone(), self.brush)))
            }
        }
    }
}

fn edit_by_keys(
    keys: Res<ButtonInput<KeyCode>>,
    items: Items,
    toolbox: Res<Toolbox>,
    mut requests: MessageWriter<Request>,
) {
    let Some((item, pivot)) =
        toolbox.held.filter(|_| toolbox.grip.is_none()).and_then(|item| Some((item, items.base(item)?)))
    else {
        return;
    };
    for (_, turn) in [(KeyCode::KeyQ, TURN), (KeyCode::KeyE, -TURN)]
        .into_iter()
        .filter(|&(key, _)| keys.just_pressed(key) && !matches!(item, Item::Npc(_)))
    {
        requests.write(Request::Do(Edit::Move { item, pivot, turn, shift: Vec3::ZERO }));
    }
    requests.write_batch(
        keys.any_just_pressed([KeyCode::Delete, KeyCode::Backspace]).then_some(Request::Do(Edit::Remove(item))),
    );
}
