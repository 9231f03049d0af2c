//! Decides which NPCs an order is for, and carries it out or says why they cannot obey.

use bevy::ecs::entity::EntityHashSet;
use bevy::math::FloatOrd;
use wayglass::level::Edit;

use super::move_orders::{InFormation, MoveOrder, send_group};
use super::npc::{Npc, with_stop};
use crate::sandbox::levels::{CurrentLevel, EditRequest};
use crate::sandbox::prelude::*;
use crate::sandbox::view::nearest;

/// An order for the selected NPCs. If there are none, the nearest NPC that can reach the point takes a move or a stop.
#[derive(Message, Clone, Copy)]
pub enum Order {
    Move(Vec3),
    AddPatrolStop(Vec3),
    Follow(Entity),
    Warp(Vec3),
}

type Npcs<'w, 's> = Query<'w, 's, (Entity, &'static mut Npc, &'static NavAgent, &'static Transform)>;

pub fn move_or_add_stop(
    mut orders: MessageReader<Order>,
    mut npcs: Npcs,
    selection: Res<Selection>,
    (pathfinder, current): (Res<Pathfinder>, Res<CurrentLevel>),
    mut notice: ResMut<Notice>,
    mut edits: MessageWriter<EditRequest>,
    mut commands: Commands,
) {
    for &order in orders.read() {
        let (Order::Move(point) | Order::AddPatrolStop(point)) = order else { continue };
        let (floor, group) = match choose_group(point, &npcs, &selection, &pathfinder, current.is_streamed()) {
            Ok(found) => found,
            Err(refusal) => {
                notice.error_at(refusal, point);
                let asked = npcs.iter().filter(|(npc, ..)| selection.npcs.is_empty() || selection.npcs.contains(npc));
                let starts = asked.map(|(.., own)| (own.translation.distance(point), own.translation));
                notice.question = nearest(starts).map(|(_, start)| AskWhy([start, point]));
                continue;
            }
        };
        let Ok((_, mut leader, _, &Transform { translation, .. })) = npcs.get_mut(group[0]) else { continue };
        if let Order::Move(_) = order {
            send_group(&group, floor, pathfinder.world().settings().agent.radius, &mut commands);
            notice.info(match group.len() {
                1 => format!("{} is on the way.", leader.name),
                size => format!("{} leads a party of {size}.", leader.name),
            });
        } else {
            notice.info(format!("{} has a new patrol point.", leader.name));
            // The route of one of the level's own NPCs is saved with the scene, so changing it is an edit.
            if let Some(index) = leader.level_index.filter(|_| current.draft.is_ok()) {
                let route = with_stop(&current.level.npcs[index].route, translation, floor);
                edits.write(EditRequest::Apply(Edit::SetRoute(index, route)));
            } else {
                leader.routine = with_stop(&leader.routine, translation, floor);
            }
        }
    }
}

pub fn follow_or_warp(
    mut orders: MessageReader<Order>,
    npcs: Query<&Npc>,
    (selection, pathfinder): (Res<Selection>, Res<Pathfinder>),
    mut notice: ResMut<Notice>,
    mut commands: Commands,
) {
    for &order in orders.read() {
        match order {
            Order::Move(_) | Order::AddPatrolStop(_) => {}
            _ if selection.npcs.is_empty() => notice.error("Select an NPC first, to warp it or make it follow."),
            Order::Follow(target) => {
                for &npc in selection.npcs.iter().filter(|&&npc| npc != target) {
                    commands.entity(npc).follow(target, 0.0).try_remove::<(MoveOrder, InFormation)>();
                    let name = npcs.get(target).map_or("it", |npc| &npc.name);
                    notice.info(format!("Following {name}, until the next order."));
                }
            }
            Order::Warp(point) => match pathfinder.world().nearest_point(point) {
                Some(floor) => selection.npcs.iter().for_each(|&npc| _ = commands.entity(npc).warp(floor)),
                None => notice.error_at("There is no floor to warp to there.", point),
            },
        }
    }
}

/// Returns the floor at a point, and the NPCs that are to go there, the nearest first. There is at least one.
fn choose_group(
    point: Vec3,
    npcs: &Npcs,
    selection: &Selection,
    pathfinder: &Pathfinder,
    is_streamed: bool,
) -> Result<(Vec3, Vec<Entity>), String> {
    let selected: EntityHashSet = selection.npcs.iter().copied().collect();
    let candidates = npcs.iter().filter(|(entity, ..)| selected.is_empty() || selected.contains(entity));
    let mut candidates: Vec<_> =
        candidates.map(|(entity, _, agent, transform)| (entity, agent, transform.translation)).collect();
    candidates.sort_by_cached_key(|(.., position)| FloatOrd(position.distance(point)));
    // The floor there may not be loaded, so the NPC has to find out for itself.
    if is_streamed && !candidates.is_empty() {
        return Ok((point, candidates.iter().map(|&(entity, ..)| entity).take(selection.npcs.len().max(1)).collect()));
    }
    let can_reach = |agent: &NavAgent, position: Vec3| {
        let sized = pathfinder.for_agent(agent.size);
        sized.is_some_and(|sized| sized.can_reach(&PathRequest::new(position, point).with_filter(agent.filter)))
    };
    let able = candidates.iter().filter(|&&(_, agent, position)| can_reach(agent, position));
    let group: Vec<Entity> = able.map(|&(entity, ..)| entity).take(selection.npcs.len().max(1)).collect();

    let world = pathfinder.world();
    let are_all_off_mesh = || candidates.iter().all(|&(.., position)| world.nearest_point(position).is_none());
    let cause = match world.nearest_point(point) {
        Some(floor) if !group.is_empty() => return Ok((floor, group)),
        Some(_) if are_all_off_mesh() => PathStatus::StartOffMesh.explanation(),
        Some(_) => "it is walkable, but no door, step, slope or link that will do leads to it",
        None => "there is no floor near it that is level, wide and high enough",
    };
    let name = selection.single().and_then(|npc| npcs.get(npc).ok()).map_or("An NPC", |(_, npc, ..)| &npc.name);
    Err(format!("{name} cannot go there: {cause}."))
}
