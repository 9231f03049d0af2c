//! Decides what part an entity plays in the level, from its own components and those of its ancestors.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::components::{NavCarve, NavDoor, NavGeometry, NavIgnore, NavWall};
use super::doors::Openable;
use crate::common::door::Key;
use crate::common::obstacle::NavObstacle;
use crate::plugin::agents::{NavAgent, NavPlatform};
use crate::plugin::maps::Membership;

#[derive(QueryData)]
struct Marks {
    is_marked: Has<NavGeometry>,
    is_ignored: Has<NavIgnore>,
    is_agent: Has<NavAgent>,
    is_platform: Has<NavPlatform>,
    is_obstacle: Has<NavObstacle>,
    carves: Has<NavCarve>,
    is_wall: Has<NavWall>,
    door: Option<&'static NavDoor>,
    openable: Option<&'static Openable>,
}

#[derive(Default)]
pub(super) struct Role {
    /// Whether it or an ancestor is marked as geometry.
    pub(super) is_marked: bool,
    /// Whether it is ignored, or part of an agent, a platform or an obstacle that stands for it.
    pub(super) is_excluded: bool,
    pub(super) is_in_open_door: bool,
    pub(super) carves: bool,
    pub(super) is_wall: bool,
    /// The door that it is part of, if agents open that.
    pub(super) door: Option<(Entity, Option<Key>)>,
}

impl Role {
    pub(super) fn is_baked(&self) -> bool {
        !(self.is_excluded || self.is_in_open_door || self.carves)
    }
}

#[derive(SystemParam)]
pub(super) struct LevelHierarchy<'w, 's> {
    marks: Query<'w, 's, Marks, Allow<Disabled>>,
    pub(super) membership: Membership<'w, 's>,
}

impl LevelHierarchy<'_, '_> {
    pub(super) fn role_of(&self, entity: Entity) -> Role {
        let mut role = Role::default();
        for holder in self.membership.lineage(entity) {
            let Ok(marks) = self.marks.get(holder) else { continue };
            let is_stood_for = marks.is_obstacle && holder != entity;
            role.is_marked |= marks.is_marked;
            role.is_excluded |= marks.is_ignored || marks.is_agent || marks.is_platform || is_stood_for;
            role.is_in_open_door |= marks.door.is_some_and(|door| door.is_open);
            role.carves |= marks.carves || marks.is_obstacle || marks.openable.is_some();
            role.is_wall |= marks.is_wall;
            role.door = role.door.or(marks.openable.map(|door| (holder, door.key)));
        }
        role
    }
}
