//! The tools and their settings, and what each makes of a click or a key.

use bevy::prelude::*;
use wayglass::AreaType;
use wayglass::level::{Edit, Item, LinkKind, Obstacle, Route};

use super::Request;
use super::brush::{NO_FLOOR_TO_PAINT, Stroke};
use super::drags::Drag;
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
    drag: Option<Drag>,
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
            drag: None,
        }
    }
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
        toolbox.held = None;
        if let Some(drag) = &mut toolbox.drag {
            drag.let_go();
        }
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
        let outcome = match gesture.stage {
            GestureStage::Click => toolbox.click(gesture, &items, &mut selection).map(|edit| edit.map(Request::Do)),
            GestureStage::Drag => Ok(toolbox.drag(gesture, &items, &selection).map(Request::Preview)),
            GestureStage::Drop => {
                toolbox.drag.take().and_then(|drag| drag.hint(toolbox.tool)).map_or(Ok(Some(Request::Keep)), Err)
            }
        };
        match outcome {
            Ok(request) => _ = requests.write_batch(request),
            Err(hint) => notice.say(hint.to_owned()),
        }
    }
}

impl Toolbox {
    fn drag(&mut self, gesture: Gesture, items: &Items, selection: &Selection) -> Option<Edit> {
        let mut drag = self.drag.take().unwrap_or_else(|| Drag::begin(self, gesture, items, selection));
        let edit = drag.go_on(self, gesture.to, items);
        self.drag = Some(drag);
        edit
    }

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
            Tool::Paint => {
                let mut disc = Stroke::new(self.area, self.brush);
                disc.pass_over(point, items.pathfinder.world());
                Some(Edit::AddZone(disc.take_news().ok_or(NO_FLOOR_TO_PAINT)?))
            }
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
}

fn edit_by_keys(
    keys: Res<ButtonInput<KeyCode>>,
    items: Items,
    toolbox: Res<Toolbox>,
    mut requests: MessageWriter<Request>,
) {
    let Some((item, pivot)) =
        toolbox.held.filter(|_| toolbox.drag.is_none()).and_then(|item| Some((item, items.base(item)?)))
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
