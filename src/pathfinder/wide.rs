//! Paths for agents that are wider than the baked size.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Path, PathRequest, Pathfinder};
use crate::common::geometry::Cell;
use crate::common::settings::{AgentSize, SettingError};
use crate::common::tile_map::with_neighbours;
use crate::search::{Algorithm, PreparedWorld};
use crate::world::{Radius, WideWorld};

/// Names one of the worlds that a pathfinder can search: a baked size, and how far it is widened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct SizeKey {
    /// The index among the bake settings' sizes.
    baked: usize,
    radius: Radius,
}

impl SizeKey {
    pub(super) fn of_baked(baked: usize) -> Self {
        Self { baked, radius: Radius::BAKED }
    }
}

impl Pathfinder {
    /// A pathfinder for agents of a wider radius, up to 4 m, with no new bake. Its paths keep that far from walls, ledges
    /// and obstacles, and take only the links that such an agent fits.
    ///
    /// This widens the whole world at once, and keeps it for the next call. After [`set_world`](Self::set_world), only
    /// the tiles near a change are widened again. For a few paths in a large world, [`PathRequest::with_radius`] does
    /// less.
    pub fn for_radius(&self, metres: f32) -> Result<Self, SettingError> {
        Ok(self.widened(Radius::new(metres, self.world())?))
    }

    /// The pathfinder that an agent of this size uses in a crowd, or `None` if there can be none.
    ///
    /// Of the baked sizes that suit its height, step and slope, that is the widest that is not wider than the agent,
    /// [widened](Self::for_radius) to fit. If they are all wider, it is the slimmest. An agent with no size of its own
    /// uses this pathfinder.
    pub fn for_agent(&self, size: Option<AgentSize>) -> Option<Self> {
        size.map_or_else(|| Some(self.clone()), |size| Some(self.for_key(self.key_for(size)?)))
    }

    pub(crate) fn key_for(&self, size: AgentSize) -> Option<SizeKey> {
        let worlds = std::iter::once(self.world()).chain(self.world().other_sizes.iter().map(|other| &**other));
        let widened = worlds.enumerate().filter_map(|(baked, world)| {
            let suits =
                world.is_ready_made || world.settings.agent.can_stand_in_for(&AgentSize { radius: 0.0, ..size });
            Some(SizeKey { baked, radius: Radius::new(size.radius, world).ok().filter(|_| suits)? })
        });
        let baked = || self.size_index(size).map(SizeKey::of_baked);
        // A baked size with the very radius may be one of several that differ in height.
        match widened.min_by_key(|key| key.radius) {
            Some(key) if key.radius != Radius::BAKED => Some(key),
            key => baked().or(key),
        }
    }

    /// Whether the world has the baked size that a key names.
    pub(crate) fn has_size(&self, key: SizeKey) -> bool {
        key.baked <= self.world().other_sizes.len()
    }

    pub(crate) fn for_key(&self, key: SizeKey) -> Self {
        self.for_size_index(key.baked).widened(key.radius)
    }

    fn widened(&self, radius: Radius) -> Self {
        if radius == Radius::BAKED {
            return self.clone();
        }
        let mut own = self.radii.get(&self.prepared, self.size.baked, radius);
        if !own.wide.is_complete() {
            own = self.radii.put(&self.prepared, self.size.baked, own.wide.completed());
        }
        let mut wide = Self { radii: Default::default(), ..self.searching(own.prepared) };
        wide.size.radius = self.size.radius.plus(radius);
        wide
    }

    fn searching(&self, mut prepared: PreparedWorld) -> Self {
        prepared.options = self.options().clone();
        Self { prepared, ..self.clone() }
    }

    /// The pathfinder for a request's own radius, and the request without it.
    pub(super) fn for_request(&self, request: &PathRequest) -> Option<(Self, PathRequest)> {
        let wide = self.for_radius(request.radius?).ok()?;
        Some((wide, PathRequest { radius: None, ..*request }))
    }

    /// Answers a request that has a radius, and widens only the tiles that it has to.
    ///
    /// Tiles that are not widened yet have more floor, and never less. So a shortest path that crosses none of them is
    /// the shortest in the whole wide world, and a goal that is cut off stays so. Any other path has its tiles widened,
    /// and is searched for again.
    pub(super) fn find_with_radius(&self, request: &PathRequest, goals: &[Vec3]) -> Option<Path> {
        let radius = Radius::new(request.radius?, self.world()).ok()?;
        let (algorithm, plain) =
            (request.algorithm.unwrap_or(self.algorithm), PathRequest { radius: None, ..*request });
        let is_online = matches!(
            algorithm,
            Algorithm::MeshPolyanya | Algorithm::GridAStar | Algorithm::GridDijkstra | Algorithm::GridJps
        );
        if radius == Radius::BAKED || !is_online || !self.options().keeps_exact(algorithm) {
            return Some(self.widened(radius).find_nearest(&plain, goals));
        }
        let mut own = self.radii.get(&self.prepared, self.size.baked, radius);
        for round in 0.. {
            let lazy = Self { cache: Default::default(), ..self.searching(own.prepared) };
            let path = lazy.find_nearest(&plain, goals);
            let missing = missing_tiles(&own.wide, request, goals, &path, round);
            if missing.is_empty() {
                return Some(path);
            }
            own = self.radii.put(&self.prepared, self.size.baked, own.wide.with_tiles(&missing));
        }
        None
    }
}

/// The tiles that must be widened before a path can be trusted. In later rounds more are added round them, so that a
/// maze does not need a search for each of its tiles.
fn missing_tiles(wide: &WideWorld, request: &PathRequest, goals: &[Vec3], path: &Path, round: u32) -> Vec<Cell> {
    if wide.is_complete() {
        return Vec::new();
    }
    let (world, tile) = (&*wide.world, wide.world.settings.tile_size());
    let around = |margin: f32| {
        let range = request.snap_range.unwrap_or(world.snap_range()) + margin;
        let ends = goals.iter().chain([&request.start]).flat_map(|&end| wide.missing_around(&[end], range));
        let legs = path.waypoints.array_windows().flat_map(|&[from, to]| {
            let count = (from.distance(to) / tile).ceil();
            (0..count as u32).map(move |part| [part, part + 1].map(|at| from.lerp(to, at as f32 / count)))
        });
        let along = legs.flat_map(|leg| wide.missing_around(&leg, world.settings.cell_size() + margin));
        with_neighbours(&ends.chain(along).collect::<Vec<_>>(), &[])
    };
    let needed = around(0.0);
    if needed.is_empty() || round == 0 { needed } else { around(round as f32 * tile) }
}
