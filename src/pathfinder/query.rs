//! The reusable query.

use glam::Vec3;

use super::{Path, PathRequest, Pathfinder, Solver};
use crate::common::filter::Filter;
use crate::mesh::PolygonId;
use crate::search::{PreparedWorld, Reach, ReachSearch};
use crate::world::{Costs, MeshPoint, NavWorld, Polygon};

/// The quickest way to ask for many paths on one thread, from [`Pathfinder::query`]. Like Detour's `dtNavMeshQuery`.
///
/// It takes no lock and reads no clock. It keeps its scratch space and its latest path, so it allocates nothing once
/// they have grown to fit. It has no cache, and never waits for an algorithm to be [prepared](Pathfinder::prepare).
/// Only a request whose [radius](PathRequest::radius) differs from the last one's takes a lock, to fetch its world.
///
/// ```
/// use wayglass::{Level, PathRequest, Pathfinder, glam::Vec3};
///
/// let pathfinder = Pathfinder::new(Level::load("barnyard")?.bake()?);
/// let mut query = pathfinder.query();
/// let corners = query.find(&PathRequest::new(Vec3::new(-9.0, 0.0, -9.0), Vec3::new(9.0, 0.0, 9.0))).waypoints.len();
/// assert!(corners >= 2 && query.corridor().len() >= 1);
/// assert!(query.follow_floor().waypoints.len() >= corners);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PathQuery {
    pathfinder: Pathfinder,
    /// The world of the latest request, and that request's radius.
    prepared: PreparedWorld,
    radius: Option<f32>,
    solver: Solver,
    corridor: Vec<PolygonId>,
    reach: ReachSearch,
}

impl PathQuery {
    pub(super) fn new(pathfinder: &Pathfinder) -> Self {
        let (solver, corridor, reach) = Default::default();
        let (pathfinder, prepared) = (pathfinder.clone(), pathfinder.prepared.clone());
        Self { pathfinder, prepared, radius: None, solver, corridor, reach }
    }

    /// Switches to a pathfinder's present world, options and algorithm. This keeps the scratch space, and forgets the
    /// latest path.
    pub fn update(&mut self, pathfinder: &Pathfinder) {
        (self.pathfinder, self.prepared, self.radius) = (pathfinder.clone(), pathfinder.prepared.clone(), None);
        self.solver.route.clear();
        self.solver.path = Path::default();
    }

    /// The world that the query searches.
    pub fn world(&self) -> &NavWorld {
        &self.prepared.world
    }

    /// Finds a path. Its waypoints are only its [corners](PathRequest::corners), and its `elapsed` is zero.
    pub fn find(&mut self, request: &PathRequest) -> &Path {
        self.find_nearest(request, &[request.goal])
    }

    /// Like [`Pathfinder::find_nearest`], with waypoints as in [`find`](Self::find).
    pub fn find_nearest(&mut self, request: &PathRequest, goals: &[Vec3]) -> &Path {
        let request = if self.switch_to(request.radius) { PathRequest { radius: None, ..*request } } else { *request };
        if self.solver.accept(&self.prepared, self.pathfinder.algorithm, &request, goals) {
            self.solver.begin_search(&self.prepared);
            self.solver.search(&self.prepared, u64::MAX);
        }
        self.with_waypoints(false)
    }

    /// Takes up the world for a radius. Returns whether there is one.
    fn switch_to(&mut self, radius: Option<f32>) -> bool {
        if radius != self.radius {
            let wide = radius.map_or_else(|| Ok(self.pathfinder.clone()), |metres| self.pathfinder.for_radius(metres));
            let Ok(wide) = wide else { return false };
            (self.prepared, self.radius) = (wide.prepared, radius);
            self.solver.route.clear();
        }
        true
    }

    /// The latest path, with the waypoints added that keep it close to the floor.
    pub fn follow_floor(&mut self) -> &Path {
        self.with_waypoints(true)
    }

    fn with_waypoints(&mut self, follows_floor: bool) -> &Path {
        self.solver.list_waypoints(&self.prepared.world, follows_floor);
        self.solver.restore_ends(&self.prepared.world);
        &self.solver.path
    }

    /// The polygons that the latest path passes through. Each shares a side with the next, unless a link leads there.
    /// A path that was found on the grid has none.
    pub fn corridor(&mut self) -> impl ExactSizeIterator<Item = Polygon<'_>> + DoubleEndedIterator {
        let world = &*self.prepared.world;
        self.solver.route.corridor(world, &mut self.solver.crossed, &mut self.corridor);
        self.corridor.iter().map(move |&id| Polygon { world, id })
    }

    /// The start and the end of the latest path, if it was found on the mesh. A request from either needs no lookup.
    pub fn ends(&self) -> Option<[MeshPoint; 2]> {
        let (points, waypoints) = (&self.solver.route.points, &self.solver.path.waypoints);
        let [start, end] = [points.first()?.at.on_mesh()?, points.last()?.at.on_mesh()?];
        let ends = [(start, waypoints.first()?), (end, waypoints.last()?)];
        Some(ends.map(|(at, &position)| MeshPoint { position, polygon: at.polygon }))
    }

    /// Everything that can be reached from a position for at most `cost`, over floor and links that a filter allows.
    /// Returns `None` if the position is off the mesh, or the cost is negative or NaN.
    pub fn within_cost(&mut self, from: Vec3, cost: f32, filter: Filter) -> Option<Reach<'_>> {
        self.switch_to(None);
        let (world, costs) = (&*self.prepared.world, Costs::new(&self.prepared.world, &filter));
        let start = world.locate_on_mesh(from, None, costs.forbidden).filter(|_| cost >= 0.0)?;
        Some(self.reach.run(&self.prepared.context(&costs, None), world, start, cost))
    }
}

impl std::fmt::Debug for PathQuery {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("PathQuery").field("algorithm", &self.pathfinder.algorithm).finish_non_exhaustive()
    }
}
