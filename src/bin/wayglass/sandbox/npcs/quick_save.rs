//! Keeps one moment of the simulation, and goes back to it, as a saved game would.

use super::move_orders::{InFormation, MoveOrder};
use super::npc::Npc;
use crate::sandbox::levels::{HeldDoors, LevelTime};
use crate::sandbox::prelude::*;

#[derive(Resource, Default)]
pub struct QuickSave(Option<Moment>);

struct Moment {
    agents: SavedAgents,
    level_time: LevelTime,
    doors: HeldDoors,
    orders: Vec<(Entity, Option<MoveOrder>, Option<InFormation>)>,
}

pub fn save(world: &mut World) {
    let mut npcs = world.query_filtered::<(Entity, Option<&MoveOrder>, Option<&InFormation>), With<Npc>>();
    let moment = Moment {
        agents: SavedAgents::capture(world),
        level_time: *world.resource(),
        doors: world.resource::<HeldDoors>().clone(),
        orders: npcs.iter(world).map(|(npc, order, formation)| (npc, order.cloned(), formation.cloned())).collect(),
    };
    world.insert_resource(QuickSave(Some(moment)));
    world.resource_mut::<Notice>().info("This moment is kept. F9 goes back to it.");
}

pub fn load(save: Res<QuickSave>, mut notice: ResMut<Notice>, mut commands: Commands) {
    let Some(moment) = &save.0 else { return notice.error("No moment is kept yet. F5 keeps one.") };
    if let Err(error) = moment.agents.restore(&mut commands) {
        return notice.error(format!("The moment cannot be restored: {error}."));
    }
    commands.insert_resource(moment.level_time);
    commands.insert_resource(moment.doors.clone());
    for (npc, order, formation) in moment.orders.iter().cloned() {
        let mut npc = commands.entity(npc);
        npc.try_remove::<(MoveOrder, InFormation)>();
        order.map(|order| npc.try_insert(order));
        formation.map(|formation| npc.try_insert(formation));
    }
    notice.info("Back at the moment that was kept.");
}
