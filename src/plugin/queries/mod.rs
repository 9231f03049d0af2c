//! Questions that a game asks of its maps.

mod find_path;
mod map_query;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

pub use find_path::{FindPath, PathFound};
pub use map_query::MapQuery;

use super::agents::Crowds;
use super::maps::{MapInputs, MapKey, MapOutputs, MapStatuses};
use super::sets::NavSystems;
use super::timing::SetTimer;

/// The system parameter for paths, rays, nearest points, random points and reach. Its own methods ask the main map, for an
/// agent of the baked size with no filter.
///
/// ```
/// use bevy::prelude::*;
/// use wayglass::prelude::*;
///
/// fn roam(arrived: On<Arrived>, nav: NavQuery, time: Res<Time>, mut commands: Commands) {
///     let seed = time.elapsed().as_micros() as u64;
///     if let Some(point) = nav.for_agent(arrived.entity).and_then(|own| own.random_point(arrived.trip.goal, 8.0, seed)) {
///         commands.entity(arrived.entity).go_to(point);
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct NavQuery<'w, 's> {
    inputs: MapInputs<'w, 's>,
    outputs: MapOutputs<'w, 's>,
    statuses: Res<'w, MapStatuses>,
    /// The agents' settings come from here, so that a system can also change their components.
    crowds: Res<'w, Crowds>,
}

impl NavQuery<'_, '_> {
    /// The same queries on a [`NavMap`](super::NavMap), or `None` if the entity is no map.
    pub fn in_map(&self, map: Entity) -> Option<MapQuery> {
        self.by_key(Some(map))
    }

    /// The same queries on an agent's own map, with its size, filter and algorithm. It is `None` if the entity is no agent,
    /// or has been one for less than a frame, or if no baked size suits it.
    pub fn for_agent(&self, agent: Entity) -> Option<MapQuery> {
        let (key, agent) = self.crowds.agent_of(agent)?;
        self.by_key(key)?.for_spec(agent.spec())
    }

    fn main_map(&self) -> MapQuery {
        self.by_key(None).expect("the main map always exists")
    }

    fn by_key(&self, key: MapKey) -> Option<MapQuery> {
        let outputs = self.outputs.get(key)?;
        Some(MapQuery::new(outputs.0, self.inputs.space(key), self.statuses.is_ready(key, outputs)))
    }
}

/// A run condition: whether the main map [is ready](NavQuery::is_ready).
pub fn nav_is_ready(nav: NavQuery) -> bool {
    nav.is_ready()
}

pub(super) fn plugin(app: &mut App) {
    let timer = SetTimer::new(app, NavSystems::Receive);
    app.add_systems(PreUpdate, timer.time(find_path::serve_requests).after(super::geometry::ReceiveBakes));
}
