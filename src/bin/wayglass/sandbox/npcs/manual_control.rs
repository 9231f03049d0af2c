//! Lets the user steer one NPC with the keys.

use super::npc::Npc;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;
use crate::sandbox::view::{FollowCamera, direction_from_keys};

pub const STEERING_HINTS: &[Hint] = &[("WASD or arrows", "walk"), ("T or Esc", "let go")];

/// Starts to steer the selected NPC, or else the scene's player. If an NPC is being steered, this stops that.
#[derive(Message)]
pub struct ToggleSteering;

pub fn handle_key(keys: Keys, mut toggles: MessageWriter<ToggleSteering>) {
    toggles.write_batch(keys.just_pressed(KeyCode::KeyT).then_some(ToggleSteering));
}

pub fn toggle(
    mut toggles: MessageReader<ToggleSteering>,
    npcs: Query<(Entity, &Npc, Has<Drive>)>,
    current: Res<CurrentLevel>,
    mut selection: ResMut<Selection>,
    mut follow: ResMut<FollowCamera>,
    mut notice: ResMut<Notice>,
    mut commands: Commands,
) {
    let is_toggled = toggles.read().count() % 2 == 1;
    if let Some((steered, ..)) = npcs.iter().find(|&(.., is_steered)| is_steered) {
        if is_toggled || selection.single() != Some(steered) {
            commands.entity(steered).remove::<Drive>();
        }
    } else if is_toggled {
        let is_player = |npc: &Npc| {
            npc.level_index.and_then(|index| current.level.npcs.get(index)).is_some_and(|npc| npc.is_player)
        };
        let player = npcs.iter().find(|(_, npc, _)| is_player(npc)).map(|(entity, ..)| entity);
        let Some(chosen) = selection.single().or(player) else {
            return notice.error("Select an NPC to steer.");
        };
        commands.entity(chosen).insert(Drive::default());
        (selection.npcs, follow.0) = (vec![chosen], true);
    }
}

pub fn steer(
    keys: Keys,
    owner: Res<InputOwner>,
    orbit: Single<&PanOrbitCamera>,
    mut steered: Query<(&NavAgent, &mut Drive)>,
) {
    for (agent, mut drive) in &mut steered {
        let direction = if owner.world_has_keys { direction_from_keys(&keys, &orbit) } else { Vec3::ZERO };
        drive.0 = direction.normalize_or_zero() * agent.speed;
    }
}
