//! Finds where an agent is, and whether the game has moved it. This avoids `GlobalTransform`, which is a frame old.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;

use super::agent::NavAgent;
use super::status::AgentProgress;
use crate::crowd::{Agent, Control};

/// The game has teleported an agent that is more than this many metres from where the plugin put it. Smaller differences
/// are rounding, as from a physics engine that writes the transform back.
const TELEPORT_DISTANCE: f32 = 0.001;

/// Works out the world transform of an entity's parent.
#[derive(SystemParam)]
pub(super) struct ParentTransforms<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
    /// Agents are left out, so that a system can write their transforms.
    locals: Query<'w, 's, &'static Transform, (Without<NavAgent>, Allow<Disabled>)>,
    globals: Query<'w, 's, &'static GlobalTransform, Allow<Disabled>>,
}

impl ParentTransforms<'_, '_> {
    pub(super) fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
    }

    pub(super) fn of(&self, entity: Entity) -> Affine3A {
        let Some(parent) = self.parent(entity) else { return Affine3A::IDENTITY };
        match self.locals.get(parent) {
            Ok(local) => self.of(parent) * local.compute_affine(),
            Err(_) => self.globals.get(parent).map_or(Affine3A::IDENTITY, GlobalTransform::affine),
        }
    }

    /// The world position of an entity's origin.
    pub(super) fn origin(&self, entity: Entity, transform: &Transform) -> Vec3 {
        self.of(entity).transform_point3(transform.translation)
    }
}

impl AgentProgress {
    /// Whether the game has changed the agent's own translation or its parent. A parent that moves does not count.
    pub(super) fn was_teleported(&self, parent: Option<Entity>, transform: &Transform) -> bool {
        let is_elsewhere = |seen| self.space.to_map(transform.translation - seen).length() > TELEPORT_DISTANCE;
        self.parent != parent || self.last_seen.is_some_and(is_elsewhere)
    }

    /// Notes that the agent is where its transform says.
    pub(super) fn take_up(&mut self, parent: Option<Entity>, transform: &Transform, feet: Vec3) {
        (self.parent, self.last_seen, self.steps) = (parent, Some(transform.translation), [feet; 2]);
    }
}

/// Whether the plugin, rather than the game, moves the agent's transform at present.
pub(super) fn is_moved_by_plugin(agent: &Agent) -> bool {
    agent.spec().control == Control::Crowd && !agent.is_carried()
}
