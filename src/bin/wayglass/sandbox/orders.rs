//! Turns clicks into selections and orders, and carries the orders out.

use bevy::ecs::entity::EntityHashSet;
use bevy::math::FloatOrd;
use bevy::prelude::*;
use wayglass::level::Edit;
use wayglass::plugin::NavAgent;
use wayglass::{PathRequest, PathStatus, Pathfinder};

use super::editor::{Editor, Request};
use super::lab::Tab;
use super::notice::Notice;
use super::npcs::{Npc, with_stop};
use super::picking::Picker;
use super::pointer::{Gesture, GestureStage};
use super::selection::Selection;
use super::{Phase, Stage, errands};

pub fn plugin(app: &mut App) {
    app.add_message::<Order>().add_systems(
        Update,
        (point.run_if(resource_equals(Tab::Npcs)).in_set(Phase::Input), (obey, add_stop).chain().in_set(Phase::Act)),
    );
}

/// Each is for the selected NPCs, or else for the nearest.
#[derive(Message, Clone, Copy)]
pub enum Order {
    Send(Vec3),
    AddStop(Vec3),
}

fn point(
    mut gestures: MessageReader<Gesture>,
    picker: Picker,
    mut selection: ResMut<Selection>,
    mut orders: MessageWriter<Order>,
) {
    for gesture in gestures.read() {
        selection.dragged = Some(Rect::from_corners(gesture.from, gesture.to));
        match (gesture.stage, picker.npc(gesture.from).filter(|_| !gesture.with_shift)) {
            (GestureStage::Drag, _) => continue,
            (GestureStage::Drop, _) => selection.npcs = picker.npcs_in(Rect::from_corners(gesture.from, gesture.to)),
            (GestureStage::Click, Some(npc)) => selection.npcs = vec![npc],
            (GestureStage::Click, None) => {
                orders.write_batch(picker.point(gesture.from).map(if gesture.with_shift {
                    Order::AddStop
                } else {
                    Order::Send
                }));
            }
        }
        selection.dragged = None;
    }
}

type Candidates<'w, 's> = Query<'w, 's, (Entity, &'static mut Npc, &'static NavAgent, &'static Transform)>;

/// The floor at a point, and those whom an order is for and who can get there, the nearest first.
fn party(
    point: Vec3,
    npcs: &Candidates,
    selection: &Selection,
    pathfinder: &Pathfinder,
) -> Result<(Vec3, Vec<Entity>), String> {
    let selected: EntityHashSet = selection.npcs.iter().copied().collect();
    let mut candidates: Vec<_> =
        npcs.iter().filter(|(entity, ..)| selected.is_empty() || selected.contains(entity)).collect();
    candidates.sort_by_cached_key(|(.., transform)| FloatOrd(transform.translation.distance(point)));
    let can_reach = |agent: &NavAgent, position: Vec3| {
        let sized = agent.size.map_or(Some(pathfinder.clone()), |size| pathfinder.for_size(size));
        sized.is_some_and(|pathfinder| {
            pathfinder.can_reach(&PathRequest::new(position, point).with_filter(agent.filter))
        })
    };
    let able = candidates.iter().filter(|(_, _, agent, transform)| can_reach(agent, transform.translation));
    let able: Vec<Entity> = able.map(|&(entity, ..)| entity).take(selection.npcs.len().max(1)).collect();
    let cause = match pathfinder.world().nearest_point(point) {
        Some(floor) if !able.is_empty() => return Ok((floor, able)),
        Some(_)
            if candidates
                .iter()
                .all(|(.., transform)| pathfinder.world().nearest_point(transform.translation).is_none()) =>
        {
            PathStatus::StartOffMesh.explanation()
        }
        Some(_) => "it is walkable, but no door, step, slope or link that will do leads to it",
        None => "there is no floor near it that is level, wide and high enough",
    };
    let who = selection.only().and_then(|npc| npcs.get(npc).ok()).map_or("An NPC", |(_, npc, ..)| &npc.name);
    Err(format!("{who} cannot go there: {cause}."))
}

fn obey(
    mut orders: MessageReader<Order>,
    npcs: Candidates,
    selection: Res<Selection>,
    pathfinder: Res<Pathfinder>,
    mut notice: ResMut<Notice>,
    mut commands: Commands,
) {
    for &order in orders.read() {
        let Order::Send(point) = order else { continue };
        match party(point, &npcs, &selection, &pathfinder) {
            Ok((goal, party)) => {
                errands::send(&party, goal, pathfinder.world().settings().agent.radius, &mut commands);
                let leader = npcs.get(party[0]).map_or("An NPC", |(_, npc, ..)| &npc.name);
                notice.say(if party.len() == 1 {
                    format!("{leader} is on the way.")
                } else {
                    format!("{leader} leads a party of {}.", party.len())
                });
            }
            Err(refusal) => notice.complain(refusal, Some(point)),
        }
    }
}

/// A resident's route is part of the scene, so that is an edit.
fn add_stop(
    mut orders: MessageReader<Order>,
    mut npcs: Candidates,
    selection: Res<Selection>,
    (pathfinder, stage, editor): (Res<Pathfinder>, Res<Stage>, Res<Editor>),
    mut notice: ResMut<Notice>,
    mut requests: MessageWriter<Request>,
) {
    for &order in orders.read() {
        let Order::AddStop(point) = order else { continue };
        let found =
            party(point, &npcs, &selection, &pathfinder).map_err(|refusal| notice.complain(refusal, Some(point)));
        let Some((stop, (_, mut npc, _, transform))) =
            found.ok().and_then(|(stop, party)| Some((stop, npcs.get_mut(party[0]).ok()?)))
        else {
            continue;
        };
        notice.say(format!("{} has a new patrol point.", npc.name));
        match npc.resident.filter(|_| editor.refusal().is_none()) {
            Some((number, _)) => {
                _ = requests.write(Request::Do(Edit::SetRoute(
                    number,
                    with_stop(&stage.level.npcs[number].route, transform.translation, stop),
                )))
            }
            None => npc.routine = with_stop(&npc.routine, transform.translation, stop),
        }
    }
}
