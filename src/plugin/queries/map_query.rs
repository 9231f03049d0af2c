//! The queries on one map, in the game's coordinates.

use bevy::prelude::*;

use super::NavQuery;
use crate::common::filter::Filter;
use crate::crowd::AgentSpec;
use crate::pathfinder::{Path, PathRequest, Pathfinder};
use crate::plugin::maps::NavSpace;
use crate::world::{FilteredWorld, Wall};

/// One map as one kind of agent sees it, from a [`NavQuery`]. It keeps the world of that moment, and can be sent to
/// another thread.
#[derive(Clone, Debug)]
pub struct MapQuery {
    pathfinder: Pathfinder,
    space: NavSpace,
    filter: Filter,
    is_ready: bool,
}

impl MapQuery {
    pub(super) fn new(pathfinder: &Pathfinder, space: NavSpace, is_ready: bool) -> Self {
        Self { pathfinder: pathfinder.clone(), space, filter: Filter::default(), is_ready }
    }

    pub(super) fn for_spec(self, spec: &AgentSpec) -> Option<Self> {
        let mut pathfinder = self.pathfinder.for_agent(spec.size)?;
        spec.algorithm.into_iter().for_each(|algorithm| pathfinder.set_algorithm(algorithm));
        Some(Self { pathfinder, filter: spec.filter, ..self })
    }

    fn world(&self) -> FilteredWorld<'_> {
        self.pathfinder.world().filtered(self.filter)
    }

    fn on_map(&self, request: &PathRequest) -> PathRequest {
        let [start, goal] = [request.start, request.goal].map(|end| self.space.to_map(end));
        PathRequest { start, goal, filter: self.filter.overridden_by(request.filter), ..*request }
    }
}

/// Gives each method to `MapQuery`, and to `NavQuery` for its main map.
macro_rules! queries {
    ($($(#[$doc:meta])* pub fn $name:ident(&$self:ident $(, $argument:ident: $type:ty)*) -> $result:ty $body:block)+) => {
        impl MapQuery {
            $($(#[$doc])* pub fn $name(&$self $(, $argument: $type)*) -> $result $body)+
        }

        impl NavQuery<'_, '_> {
            $($(#[$doc])* pub fn $name(&self $(, $argument: $type)*) -> $result {
                self.main_map().$name($($argument),*)
            })+
        }
    };
}

queries! {
    /// Whether the map's world has all the geometry that has been spawned, and none that has been despawned.
    ///
    /// This turns false in the very command that spawns or despawns geometry, so a loading screen can trust it. It stays
    /// true while obstacles move, and while doors that are carved open and shut. It is false with no level, and after a bake that failed.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// Finds a path now. To keep a long search off the frame, use [`FindPath`](super::FindPath).
    pub fn path(&self, from: Vec3, to: Vec3) -> Path {
        self.find(&PathRequest::new(from, to))
    }

    /// Finds a path for a request, which can ask for a partial path, another algorithm or more of a filter.
    pub fn find(&self, request: &PathRequest) -> Path {
        self.space.path_in_game(self.pathfinder.find(&self.on_map(request)))
    }

    /// Whether any path leads from one position to another. This seldom needs a search.
    pub fn can_reach(&self, from: Vec3, to: Vec3) -> bool {
        self.pathfinder.can_reach(&self.on_map(&PathRequest::new(from, to)))
    }

    /// The cost of the way to each of some positions, where that is at most `limit` metres of plain ground. One search
    /// answers for them all.
    pub fn costs_within(&self, from: Vec3, limit: f32, positions: &[Vec3]) -> Vec<Option<f32>> {
        let mut query = self.pathfinder.query();
        let reach = query.within_cost(self.space.to_map(from), limit, self.filter);
        positions.iter().map(|&to| reach.as_ref()?.cost_to(self.space.to_map(to))).collect()
    }

    /// Whether an agent could walk straight from one position towards another. It gives the floor at the end, or the wall
    /// or ledge in the way. It is `None` if `from` is off the mesh.
    ///
    /// This is not a line of sight. A pit or a low fence stops it, and it passes under a hanging curtain. To test sight,
    /// cast a ray with your physics engine.
    pub fn walk_ray(&self, from: Vec3, to: Vec3) -> Option<Result<Vec3, Wall>> {
        let space = self.space;
        let in_game = |wall: Wall| Wall {
            point: space.to_game(wall.point),
            normal: space.to_game(wall.normal).normalize_or_zero(),
            ..wall
        };
        Some(self.world().cast_ray(space.to_map(from), space.to_map(to))?.map(|at| space.to_game(at)).map_err(in_game))
    }

    /// [The nearest point](FilteredWorld::nearest_point) where an agent can stand, if there is one near the position.
    pub fn nearest_point(&self, position: Vec3) -> Option<Vec3> {
        Some(self.space.to_game(self.world().nearest_point(self.space.to_map(position))?))
    }

    /// A random point within `radius` metres of a position, which an agent can reach from there and return from. The same
    /// seed gives the same point.
    pub fn random_point(&self, around: Vec3, radius: f32, seed: u64) -> Option<Vec3> {
        Some(self.space.to_game(self.world().random_reachable_point(self.space.to_map(around), radius, seed)?))
    }
}
