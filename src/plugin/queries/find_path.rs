//! Paths that are found on another thread.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::{MapQuery, NavQuery};
use crate::pathfinder::{Path, PathRequest};
use crate::plugin::agents::NavAgent;
use crate::plugin::maps::Membership;

/// Asks for a path off the frame. When it is found, the plugin removes this and triggers [`PathFound`] on the entity.
///
/// The search waits until the entity's map is ready. If the entity is an agent, the search has its size, filter and
/// algorithm. A different request takes the place of this one, and removing it cancels it.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct FindPath(pub PathRequest);

impl FindPath {
    /// Asks for a path between two positions.
    pub fn new(from: Vec3, to: Vec3) -> Self {
        Self(PathRequest::new(from, to))
    }
}

/// The answer to a [`FindPath`].
#[derive(EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathFound {
    /// The entity that asked.
    pub entity: Entity,
    /// What it asked for.
    pub request: PathRequest,
    /// The path. Its `status` says whether there is one.
    pub path: Path,
}

pub(super) fn serve_requests(
    requests: Query<(Entity, Ref<FindPath>)>,
    agents: Query<&NavAgent>,
    (nav, membership): (NavQuery, Membership),
    mut searches: Local<EntityHashMap<(PathRequest, Task<Path>)>>,
    mut commands: Commands,
) {
    let is_wanted = |entity, asked: &PathRequest| {
        requests.get(entity).is_ok_and(|(_, request)| !request.is_changed() || request.0 == *asked)
    };
    searches.retain(|&entity, (asked, _)| is_wanted(entity, asked));
    for (entity, FindPath(request)) in requests.iter().map(|(entity, request)| (entity, *request)) {
        if let Some((_, task)) = searches.get_mut(&entity) {
            let Some(path) = check_ready(task) else { continue };
            searches.remove(&entity);
            commands.entity(entity).try_remove::<FindPath>();
            commands.trigger(PathFound { entity, request, path });
        } else if let Some(map) = nav.by_key(membership.map_of(entity)).filter(MapQuery::is_ready) {
            // The crowd may not know the agent's latest settings yet. A size that is not baked fails as a radius does.
            let own = map.clone().for_spec(&agents.get(entity).copied().unwrap_or_default().into());
            let search =
                move || own.map_or_else(|| map.find(&request.with_radius(f32::INFINITY)), |own| own.find(&request));
            searches.insert(entity, (request, AsyncComputeTaskPool::get().spawn(async move { search() })));
        }
    }
}
