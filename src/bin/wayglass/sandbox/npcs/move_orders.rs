//! NPCs that the user has sent somewhere. They wait there a while, and then return to their routines.

use super::npc::Npc;
use crate::sandbox::prelude::*;

/// How many seconds a single NPC waits where it was sent.
const SINGLE_WAIT: f32 = 3.0;

/// How many seconds the leader of a group waits, so that the others have time to arrive.
const GROUP_WAIT: f32 = 8.0;

/// The distance between the slots of a formation, in agent radii, which leaves a gap between bodies.
const FORMATION_SPACING: f32 = 3.2;

/// The NPC's [`Goal`] is an order, which it carries out before it returns to its routine.
#[derive(Component, Clone)]
pub struct MoveOrder {
    /// This counts down once the NPC has arrived or failed.
    wait_seconds: f32,
    pub is_from_user: bool,
}

impl MoveOrder {
    pub const SINGLE: Self = Self { wait_seconds: SINGLE_WAIT, is_from_user: true };
    /// A trip that the sandbox itself sends a traveller on.
    pub const AUTOMATIC: Self = Self { is_from_user: false, ..Self::SINGLE };
}

/// The NPC follows a leader that has a [`MoveOrder`].
#[derive(Component, Clone)]
pub struct InFormation {
    leader: Entity,
    slot: Behaviour<Entity>,
}

/// The first NPC leads, and the rest follow it in a square formation.
pub fn send_group(group: &[Entity], goal: Vec3, agent_radius: f32, commands: &mut Commands) {
    let Some((&leader, followers)) = group.split_first() else { return };
    let wait_seconds = if followers.is_empty() { SINGLE_WAIT } else { GROUP_WAIT };
    let order = MoveOrder { wait_seconds, ..MoveOrder::SINGLE };
    commands.entity(leader).remove::<(InFormation, Follow)>().insert((Goal(goal), order));
    let columns = (followers.len() as f32).sqrt().ceil() as usize;
    for (index, &follower) in followers.iter().enumerate() {
        let slot = Behaviour::in_ranks(leader, index, columns, FORMATION_SPACING * agent_radius);
        commands.entity(follower).remove::<(Goal, Follow, MoveOrder)>().insert(InFormation { leader, slot });
    }
}

pub fn expire(
    mut orders: Query<(Entity, &AgentProgress, &mut MoveOrder)>,
    followers: Query<(Entity, &InFormation)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, progress, mut order) in &mut orders {
        if matches!(progress.state(), AgentState::Arrived | AgentState::Failed(_)) {
            order.wait_seconds -= time.delta_secs();
        }
        if order.wait_seconds <= 0.0 {
            commands.entity(entity).remove::<(Goal, MoveOrder)>();
        }
    }
    for (entity, _) in followers.iter().filter(|(_, formation)| !orders.contains(formation.leader)) {
        commands.entity(entity).remove::<InFormation>();
    }
}

/// Gives each NPC its slot in a formation as its behaviour, or else its routine.
pub fn choose_behaviours(mut npcs: Query<(&Npc, Option<&InFormation>, &mut NavBehaviour)>) {
    for (npc, formation, mut behaviour) in &mut npcs {
        let wanted = formation.map_or(&npc.routine, |formation| &formation.slot);
        if behaviour.0 != *wanted {
            behaviour.0 = wanted.clone();
        }
    }
}
