//! Lets the user steer one NPC with the keys.

use bevy::prelude::*;
use bevy_panorbit_camera::PanOrbitCamera;
use wayglass::plugin::{Drive, NavAgent};

use super::camera::{Following, way_by_keys};
use super::notice::Notice;
use super::npcs::Npc;
use super::pointer::{InputOwner, world_has_keys};
use super::selection::Selection;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.add_message::<ToggleSteering>().add_systems(
        Update,
        (toggle_by_key.run_if(world_has_keys).in_set(Phase::Input), (toggle, drive).chain().in_set(Phase::Act)),
    );
}

/// Takes the selected NPC in hand, or else the scene's player, or lets go.
#[derive(Message)]
pub struct ToggleSteering;

fn toggle_by_key(keys: Res<ButtonInput<KeyCode>>, mut toggles: MessageWriter<ToggleSteering>) {
    toggles.write_batch(keys.just_pressed(KeyCode::KeyT).then_some(ToggleSteering));
}

fn toggle(
    mut toggles: MessageReader<ToggleSteering>,
    npcs: Query<(Entity, &Npc, Has<Drive>)>,
    stage: Res<Stage>,
    (mut selection, mut following, mut notice): (ResMut<Selection>, ResMut<Following>, ResMut<Notice>),
    mut commands: Commands,
) {
    let is_toggled = toggles.read().count() % 2 == 1;
    if let Some((steered, ..)) = npcs.iter().find(|&(.., is_driven)| is_driven) {
        if is_toggled || selection.only() != Some(steered) {
            commands.entity(steered).remove::<Drive>();
        }
    } else if is_toggled {
        let is_player = |npc: &Npc| {
            npc.resident.is_some_and(|(number, _)| stage.level.npcs.get(number).is_some_and(|npc| npc.is_player))
        };
        let player = npcs.iter().find(|(_, npc, _)| is_player(npc)).map(|(entity, ..)| entity);
        let Some(chosen) = selection.only().or(player) else {
            return notice.complain("Select an NPC to steer.".to_owned(), None);
        };
        commands.entity(chosen).insert(Drive::default());
        (selection.npcs, following.0) = (vec![chosen], true);
    }
}

fn drive(
    keys: Res<ButtonInput<KeyCode>>,
    owner: Res<InputOwner>,
    orbit: Single<&PanOrbitCamera>,
    mut steered: Query<(&NavAgent, &mut Drive)>,
) {
    for (agent, mut drive) in &mut steered {
        let way = if owner.world_has_keys { way_by_keys(&keys, &orbit) } else { Vec3::ZERO };
        drive.0 = way.normalize_or_zero() * agent.speed;
    }
}
