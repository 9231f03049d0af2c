//! Runs one request: snaps its start and goal, searches, and fits the path to the floor.

use std::time::{Duration, Instant};

use glam::{Vec3, Vec3Swizzles};

use super::Pathfinder;
use super::cache::QueryKey;
use super::path::{Handover, LinkCrossing, Path, PathStatus};
use super::request::PathRequest;
use crate::search::{Algorithm, Counters, Recorder, Search, SearchState, TraceEvent, new_search, smooth};
use crate::world::{ConnectionId, Costs, Location, NavWorld, RawPath, Surface};

/// A search in progress. It keeps using the world that it began on, even if the pathfinder gets a newer one.
///
/// ```
/// # use wayglass::{PathRequest, Pathfinder, glam::Vec3};
/// # let pathfinder = Pathfinder::default();
/// let mut pending = pathfinder.begin(&PathRequest::new(Vec3::ZERO, Vec3::X));
/// let path = loop {
///     // Once a frame:
///     if let Some(path) = pending.advance(&mut 1_000) {
///         break path;
///     }
/// };
/// ```
pub struct PendingPath {
    pathfinder: Pathfinder,
    request: PathRequest,
    requested: Algorithm,
    /// The requested algorithm, or its substitute while it is being prepared.
    ready: Algorithm,
    /// The request's real costs. The running search may be ignoring the costs of areas.
    costs: Costs,
    /// The search, with its start and goal. This is `None` once `path` is final.
    running: Option<(Box<dyn Search>, [Location; 2])>,
    /// The work of this request's earlier searches.
    earlier_counters: Counters,
    /// Whether the search has been restarted towards the nearest point that the filter lets it reach.
    has_retried: bool,
    /// The events of a traced search, once it has ended. This is `None` if the request is not traced.
    trace: Option<Vec<TraceEvent>>,
    path: Path,
}

/// What a budget is charged for snapping the start and the goal and building the path, in expansions.
const OVERHEAD_EXPANSIONS: u64 = 100;

/// Costs that differ by less than this many metres differ only by rounding.
const COST_TOLERANCE: f64 = 1e-6;

impl PendingPath {
    pub(super) fn new(pathfinder: Pathfinder, request: &PathRequest, is_traced: bool) -> Self {
        let began = Instant::now();
        let requested = request.algorithm.unwrap_or(pathfinder.algorithm);
        let ready = pathfinder.context.ready_algorithm(requested);
        let costs = Costs::new(pathfinder.world(), &request.filter);
        // An algorithm that ignores area costs still runs first if no area is cheaper than plain ground. If its
        // shortest path stays on plain ground, that path is also the cheapest. Otherwise `finish_path` searches again.
        let (algorithm, handover) = match ready.for_costs() {
            _ if pathfinder.context.jam.is_some() => (Algorithm::MeshAStar, Handover::Congestion(requested)),
            substitute if substitute != ready && costs.cheapest != 1.0 => (substitute, Handover::Costs(requested)),
            _ => (ready, Handover::Preparing(requested)),
        };
        let handover = if requested.is_on_mesh() || pathfinder.world().has_grid() {
            handover
        } else {
            Handover::NoGrid(requested)
        };
        let (status, ends) = choose_ends(pathfinder.world(), algorithm.surface(), request, &costs);
        let path = Path {
            status,
            algorithm,
            handover: (algorithm != requested).then_some(handover),
            is_cheapest: false,
            waypoints: Vec::new(),
            links: Vec::new(),
            length: 0.0,
            cost: 0.0,
            start_moved: false,
            goal_moved: false,
            counters: Counters::default(),
            is_cached: false,
            elapsed: Duration::ZERO,
        };
        let mut pending = Self {
            pathfinder,
            request: *request,
            requested,
            ready,
            costs,
            running: None,
            earlier_counters: Counters::default(),
            has_retried: false,
            trace: is_traced.then(Vec::new),
            path,
        };
        if let Some(ends) = ends.filter(|&ends| !pending.load_from_cache(ends)) {
            pending.begin(ends);
        }
        pending.path.elapsed = began.elapsed();
        pending
    }

    fn query_key(&self) -> QueryKey {
        QueryKey { size: self.pathfinder.size, requested: self.requested, ready: self.ready, costs: self.costs.key() }
    }

    /// Takes the path from the cache, and returns whether it was there.
    fn load_from_cache(&mut self, ends: [Location; 2]) -> bool {
        if self.trace.is_some() {
            return false;
        }
        let Some(cached) = self.pathfinder.cache.get(self.pathfinder.world(), || self.query_key(), ends) else {
            return false;
        };
        self.path = Path { status: self.path.status, counters: Counters::default(), is_cached: true, ..cached };
        self.restore_ends();
        true
    }

    fn begin(&mut self, ends: [Location; 2]) {
        let (Pathfinder { context, pool, .. }, algorithm) = (&mut self.pathfinder, self.path.algorithm);
        context.costs = if algorithm.for_costs() == algorithm { self.costs } else { self.costs.with_uniform_floor() };
        let mut search = if self.trace.is_some() { new_search::<Recorder>(algorithm) } else { pool.take(algorithm) };
        search.begin(context, ends);
        (self.running, self.earlier_counters) = (Some((search, ends)), self.path.counters);
    }

    /// Searches until the path is found or `budget` runs out, and subtracts the work done from `budget`. Returns `None`
    /// if the search has not finished.
    ///
    /// A budget counts expansions rather than time, so runs repeat exactly. Sixteen [scanned](Counters::scanned) cells
    /// count as one expansion, and returning the path counts as a hundred.
    pub fn advance(&mut self, budget: &mut u64) -> Option<Path> {
        *budget = budget.saturating_sub(self.search_for(*budget));
        self.running.is_none().then(|| {
            *budget = budget.saturating_sub(OVERHEAD_EXPANSIONS);
            self.path.clone()
        })
    }

    /// Runs the search to its end, and returns the path.
    pub fn finish(self) -> Path {
        self.finish_with_trace().0
    }

    pub(super) fn finish_with_trace(mut self) -> (Path, Vec<TraceEvent>) {
        self.search_for(u64::MAX);
        let (waypoints, links) = (std::mem::take(&mut self.path.waypoints), std::mem::take(&mut self.path.links));
        (Path { waypoints, links, ..self.path }, self.trace.take().unwrap_or_default())
    }

    /// Searches for up to `budget` expansions, and returns the effort spent.
    fn search_for(&mut self, budget: u64) -> u64 {
        let (began, before) = (Instant::now(), self.path.counters.effort());
        while let Some((search, ends)) = &mut self.running {
            let (context, ends) = (&self.pathfinder.context, *ends);
            let state =
                search.run(context, before.saturating_add(budget).saturating_sub(self.earlier_counters.effort()));
            self.path.counters = self.earlier_counters.then(search.counters());
            let raw_path = match state {
                SearchState::Searching => break,
                SearchState::Found => Some(search.path(context)),
                SearchState::Exhausted => None,
            };
            self.release_search();
            match raw_path {
                Some(raw_path) => self.finish_path(raw_path, ends),
                None => self.retry_with_nearest_goal(ends[0]),
            }
        }
        self.path.elapsed += began.elapsed();
        self.path.counters.effort() - before
    }

    /// Builds the final path. If the search ignored area costs that turn out to matter, this starts another search
    /// instead.
    fn finish_path(&mut self, mut raw_path: RawPath, ends: [Location; 2]) {
        let (context, path) = (&self.pathfinder.context, &mut self.path);
        let world = &*context.world;
        if context.options.smooth {
            smooth(context, &mut raw_path.sections);
        }
        let area_cost = self.costs.extra_cost(world, &raw_path);
        if context.costs != self.costs && area_cost > COST_TOLERANCE {
            let no_grid = path.handover.filter(|handover| matches!(handover, Handover::NoGrid(_)));
            (path.algorithm, path.handover) =
                (path.algorithm.for_costs(), no_grid.or(Some(Handover::Costs(self.requested))));
            return self.begin(ends);
        }
        let floor_path = world.follow_floor(&raw_path.sections);
        let link_of = |&id: &ConnectionId| world.links.connections[id].link;
        let links = || raw_path.connections.iter().map(link_of).zip(floor_path.takeoffs.iter().copied());
        let span = |takeoff: usize| floor_path.waypoints[takeoff].xz().distance(floor_path.waypoints[takeoff + 1].xz());
        // The length already includes each link's span, which a link with its own cost replaces.
        let link_cost: f32 = links().filter_map(|(link, takeoff)| Some(link.cost? - span(takeoff))).sum();
        path.links = links().map(|(link, takeoff)| LinkCrossing { takeoff, kind: link.kind }).collect();
        path.length = floor_path.length as f32;
        path.cost = ((floor_path.length + raw_path.surcharge + area_cost) as f32 + link_cost).max(0.0);
        path.is_cheapest = context.options.keeps_exact(path.algorithm);
        path.waypoints = floor_path.waypoints;
        self.pathfinder.cache.put(|| self.query_key(), ends, &self.path);
        self.restore_ends();
    }

    /// Handles a goal that is connected to the start, but only through areas or links that the filter forbids.
    fn retry_with_nearest_goal(&mut self, start: Location) {
        self.path.status = PathStatus::Unreachable;
        if self.request.partial
            && !self.has_retried
            && let Some(nearest) = self.pathfinder.world().nearest_reachable(start, &self.costs, self.request.goal)
        {
            self.has_retried = true;
            self.path.status = PathStatus::Partial;
            self.begin([start, nearest]);
        }
    }

    /// Undoes the rounding to the lattice, so that a start or a goal on the floor is returned exactly as it was given.
    fn restore_ends(&mut self) {
        let Path { waypoints, start_moved, goal_moved, .. } = &mut self.path;
        let last = waypoints.len() - 1;
        for (index, moved, requested) in [(0, start_moved, self.request.start), (last, goal_moved, self.request.goal)] {
            *moved = !is_same_in_plan(self.pathfinder.world(), waypoints[index], requested);
            if !*moved {
                waypoints[index] = requested.with_y(waypoints[index].y);
            }
        }
    }

    /// Ends the running search, and returns it to the pool for its scratch space.
    fn release_search(&mut self) {
        match (self.running.take(), &mut self.trace) {
            (Some((mut search, _)), Some(trace)) => *trace = search.take_trace(),
            (Some((search, _)), None) => self.pathfinder.pool.put_back(self.path.algorithm, search),
            (None, _) => {}
        }
    }
}

impl Drop for PendingPath {
    fn drop(&mut self) {
        self.release_search();
    }
}

/// Whether two positions are the same in plan view, apart from rounding.
fn is_same_in_plan(world: &NavWorld, a: Vec3, b: Vec3) -> bool {
    /// Rounding to the lattice moves a point by up to one unit on each axis.
    const ROUNDING_UNITS: f64 = 2.0;

    let rounding = world.grid.lattice.metres(ROUNDING_UNITS) as f32 + a.abs().max_element() * f32::EPSILON;
    a.xz().distance(b.xz()) <= rounding
}

/// Snaps the start and the goal. Returns the status that a successful search would give, and the two locations to
/// search between if a search is needed.
fn choose_ends(
    world: &NavWorld,
    surface: Surface,
    request: &PathRequest,
    costs: &Costs,
) -> (PathStatus, Option<[Location; 2]>) {
    let locate = |position| world.locate(surface, position, request.snap_range, costs.forbidden);
    let Some(start) = locate(request.start) else { return (PathStatus::StartOffMesh, None) };
    let island = world.island(start);
    let failure = match locate(request.goal) {
        Some(goal) if world.links.reaches(surface, island, world.island(goal)) => {
            return (PathStatus::Complete, Some([start, goal]));
        }
        Some(_) => PathStatus::Unreachable,
        None => PathStatus::GoalOffMesh,
    };
    let nearest = || match costs.forbids_anything() {
        true => world.nearest_reachable(start, costs, request.goal),
        false => world.nearest_on(surface, &world.links.reachable(surface, island), request.goal),
    };
    match request.partial.then(nearest).flatten() {
        Some(nearest) => (PathStatus::Partial, Some([start, nearest])),
        None => (failure, None),
    }
}
