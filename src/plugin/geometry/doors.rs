//! Doors that agents plan through and open.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::components::NavDoor;
use crate::common::door::Key;
use crate::plugin::agents::{AgentProgress, Trip};
use crate::plugin::maps::MapStatuses;

/// Lets agents plan through a [`NavDoor`] while it is shut. One that comes to the door triggers [`ReachedDoor`], opens
/// the door, and walks on. Your game animates the door by its `is_open`, and shuts it again.
///
/// The door's meshes, shapes, colliders or obstacle are carved, so this works on a loaded bake too.
///
/// For a double door, make one entity the parent of both leaves.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[type_path = "wayglass::plugin::geometry"]
#[require(NavDoor)]
#[non_exhaustive]
pub struct Openable {
    /// The key that an agent's [filter](crate::Filter::with_key) must have, if the door is locked.
    pub key: Option<Key>,
    /// Whether your game opens the door, as after an animation. The agent waits until then.
    pub is_manual: bool,
}

impl Openable {
    /// A door that only the agents with a key open.
    pub fn with_key(key: Key) -> Self {
        Self { key: Some(key), ..default() }
    }

    /// Sets [`is_manual`](Self::is_manual).
    pub fn manual(self) -> Self {
        Self { is_manual: true, ..self }
    }
}

/// Triggered when an agent comes to a shut [`Openable`] door on its path.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReachedDoor {
    /// The agent.
    pub entity: Entity,
    /// The door.
    pub door: Entity,
    /// Where the agent is going.
    pub trip: Trip,
}

pub(super) fn open_doors(
    agents: Query<(Entity, &AgentProgress)>,
    mut doors: Query<(&Openable, &mut NavDoor)>,
    statuses: Res<MapStatuses>,
    mut commands: Commands,
) {
    for (entity, progress) in &agents {
        let Some((map, link, is_news)) = progress.door_ahead() else { continue };
        let Some(&door) = statuses.0.get(&map).and_then(|status| status.doors.get(&link)) else { continue };
        let Ok((openable, mut state)) = doors.get_mut(door) else { continue };
        if !openable.is_manual {
            state.set_if_neq(NavDoor { is_open: true });
        }
        if is_news {
            commands.trigger(ReachedDoor { entity, door, trip: progress.trip });
        }
    }
}
