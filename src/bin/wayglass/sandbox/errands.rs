//! NPCs that the user has sent somewhere. They wait there a while, and then take up their routines again.

use bevy::prelude::*;
use wayglass::behaviour::Behaviour;
use wayglass::plugin::{AgentProgress, AgentState, Goal};

use super::Phase;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, finish.in_set(Phase::Input));
}

/// How many seconds an NPC waits where it was sent, and a group.
const WAIT: [f32; 2] = [3.0, 8.0];

/// The distance between the places of a formation, in radii.
const SPACING: f32 = 3.2;

/// How many seconds it has left to wait, once it is at its goal.
#[derive(Component)]
pub struct Errand(f32);

impl Errand {
    pub const ALONE: Self = Self(WAIT[0]);
}

/// It follows another that is on an errand.
#[derive(Component)]
pub struct Marching {
    leader: Entity,
    pub slot: Behaviour<Entity>,
}

/// The first leads, and the rest march behind it in a block.
pub fn send(party: &[Entity], goal: Vec3, radius: f32, commands: &mut Commands) {
    let Some((&leader, followers)) = party.split_first() else { return };
    commands.entity(leader).remove::<Marching>().insert((Goal(goal), Errand(WAIT[usize::from(!followers.is_empty())])));
    let abreast = (followers.len() as f32).sqrt().ceil() as usize;
    for (place, &follower) in followers.iter().enumerate() {
        let slot = Behaviour::in_ranks(leader, place, abreast, SPACING * radius);
        commands.entity(follower).remove::<(Goal, Errand)>().insert(Marching { leader, slot });
    }
}

fn finish(
    mut errands: Query<(Entity, &AgentProgress, &mut Errand)>,
    followers: Query<(Entity, &Marching)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, progress, mut errand) in &mut errands {
        errand.0 -= if matches!(progress.state(), AgentState::Arrived | AgentState::Failed(_)) {
            time.delta_secs()
        } else {
            0.0
        };
        if errand.0 <= 0.0 {
            commands.entity(entity).remove::<(Goal, Errand)>();
        }
    }
    for (entity, _) in followers.iter().filter(|(_, marching)| !errands.contains(marching.leader)) {
        commands.entity(entity).remove::<Marching>();
    }
}
