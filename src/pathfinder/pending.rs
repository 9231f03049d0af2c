//! One request, from snapping its ends to laying its path over the floor.

use std::time::{Duration, Instant};

use glam::{Vec3, Vec3Swizzles};

use super::cache::Terms;
use super::{Handover, LinkCrossing, Path, PathRequest, PathStatus, Pathfinder};
use crate::search::{Algorithm, Counters, Recorder, Search, SearchState, TraceEvent, smooth};
use crate::world::{Costs, Location, NavWorld, RawPath, Surface};

/// A search that has begun. It goes on with the world that it began on, even if the pathfinder has a newer one.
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
    /// The algorithm that was asked for, and the one that was ready.
    algorithms: [Algorithm; 2],
    /// The true costs. The search in hand may be blind to them.
    costs: Costs,
    /// The search and its ends, until `path` is final.
    running: Option<(Box<dyn Search>, [Location; 2])>,
    /// The work of any search before that one.
    earlier: Counters,
    /// Whether the goal has been moved within reach of a filter.
    has_fallen_short: bool,
    /// What a traced search did, once it has ended. It is `None` for any other.
    trace: Option<Vec<TraceEvent>>,
    path: Path,
}

/// What snapping the ends and extracting the path are taken to cost, in expansions.
const OVERHEAD: u64 = 100;

/// Costs that differ by less than this many metres differ only by rounding.
const SAME_COST: f64 = 1e-6;

impl PendingPath {
    pub(super) fn new(pathfinder: Pathfinder, request: &PathRequest, is_traced: bool) -> Self {
        let began = Instant::now();
        let asked = request.algorithm.unwrap_or(pathfinder.algorithm);
        let ready = pathfinder.context.ready_in_place_of(asked);
        let costs = Costs::new(pathfinder.world(), &request.filter);
        // Where nothing is cheaper than plain ground, a shortest path that keeps to plain ground is also cheapest. So
        // an algorithm that cannot weigh costs tries first, and keeps its guarantee if it can.
        let (algorithm, handover) = match ready.for_costs() {
            _ if pathfinder.context.jam.is_some() => (Algorithm::MeshAStar, Handover::Congestion(asked)),
            weighing if weighing != ready && costs.cheapest != 1.0 => (weighing, Handover::Costs(asked)),
            _ => (ready, Handover::Preparing(asked)),
        };
        let (status, ends) = choose_ends(pathfinder.world(), algorithm.surface(), request, &costs);
        let path = Path {
            status,
            algorithm,
            handover: (algorithm != asked).then_some(handover),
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
            algorithms: [asked, ready],
            costs,
            running: None,
            earlier: Counters::default(),
            has_fallen_short: false,
            trace: is_traced.then(Vec::new),
            path,
        };
        if let Some(ends) = ends.filter(|&ends| !pending.recall(ends)) {
            pending.begin(ends);
        }
        pending.path.elapsed = began.elapsed();
        pending
    }

    fn terms(&self) -> Terms {
        Terms { size: self.pathfinder.size, algorithms: self.algorithms, costs: self.costs.key() }
    }

    /// Takes the answer from the cache, and says whether it was there.
    fn recall(&mut self, ends: [Location; 2]) -> bool {
        let known =
            self.trace.is_none().then(|| self.pathfinder.cache.get(self.pathfinder.world(), || self.terms(), ends));
        let Some(known) = known.flatten() else { return false };
        self.path = Path { status: self.path.status, counters: Counters::default(), is_cached: true, ..known };
        self.restore_ends();
        true
    }

    fn begin(&mut self, ends: [Location; 2]) {
        let (Pathfinder { context, idle, .. }, algorithm) = (&mut self.pathfinder, self.path.algorithm);
        context.costs = if algorithm.for_costs() == algorithm { self.costs } else { self.costs.with_uniform_floor() };
        let mut search = if self.trace.is_some() { algorithm.new_search::<Recorder>() } else { idle.take(algorithm) };
        search.begin(context, ends);
        (self.running, self.earlier) = (Some((search, ends)), self.path.counters);
    }

    /// Searches until it has the answer or has used up `budget`, and takes what it used from `budget`.
    ///
    /// A budget counts expansions, not time, so runs repeat exactly. Sixteen [scanned](Counters::scanned) cells count
    /// as one expansion, and handing over the answer as a hundred.
    pub fn advance(&mut self, budget: &mut u64) -> Option<Path> {
        *budget = budget.saturating_sub(self.search_for(*budget));
        self.running.is_none().then(|| {
            *budget = budget.saturating_sub(OVERHEAD);
            self.path.clone()
        })
    }

    /// Searches to the end.
    pub fn finish(self) -> Path {
        self.finish_with_trace().0
    }

    pub(super) fn finish_with_trace(mut self) -> (Path, Vec<TraceEvent>) {
        self.search_for(u64::MAX);
        let (waypoints, links) = (std::mem::take(&mut self.path.waypoints), std::mem::take(&mut self.path.links));
        (Path { waypoints, links, ..self.path }, self.trace.take().unwrap_or_default())
    }

    /// Returns the effort spent.
    fn search_for(&mut self, budget: u64) -> u64 {
        let (began, before) = (Instant::now(), self.path.counters.effort());
        while let Some((search, ends)) = &mut self.running {
            let (context, ends) = (&self.pathfinder.context, *ends);
            let state = search.run(context, before.saturating_add(budget).saturating_sub(self.earlier.effort()));
            self.path.counters = self.earlier.then(search.counters());
            let route = match state {
                SearchState::Searching => break,
                SearchState::Found => Some(search.route(context)),
                SearchState::Exhausted => None,
            };
            self.release_search();
            match route {
                Some(route) => self.take_route(route, ends),
                None => self.fall_short(ends[0]),
            }
        }
        self.path.elapsed += began.elapsed();
        self.path.counters.effort() - before
    }

    /// Makes the path from a route, unless the search was blind to costs that turn out to matter.
    fn take_route(&mut self, mut route: RawPath, ends: [Location; 2]) {
        let (context, path) = (&self.pathfinder.context, &mut self.path);
        let world = &*context.world;
        if context.options.smooth {
            smooth(context, &mut route.sections);
        }
        let for_areas = self.costs.extra_cost(world, &route);
        if context.costs != self.costs && for_areas > SAME_COST {
            (path.algorithm, path.handover) = (path.algorithm.for_costs(), Some(Handover::Costs(self.algorithms[0])));
            return self.begin(ends);
        }
        let floor_path = world.follow_floor(&route.sections);
        let links = || {
            route
                .connections
                .iter()
                .map(|&connection| world.links.connections[connection].link)
                .zip(floor_path.takeoffs.iter().copied())
        };
        let span = |takeoff: usize| floor_path.waypoints[takeoff].xz().distance(floor_path.waypoints[takeoff + 1].xz());
        let for_links: f32 = links().filter_map(|(link, takeoff)| Some(link.cost? - span(takeoff))).sum();
        path.links = links().map(|(link, takeoff)| LinkCrossing { takeoff, kind: link.kind }).collect();
        path.length = floor_path.length as f32;
        path.cost = ((floor_path.length + route.surcharge + for_areas) as f32 + for_links).max(0.0);
        path.is_cheapest = context.options.keeps_exact(path.algorithm);
        path.waypoints = floor_path.waypoints;
        self.pathfinder.cache.put(|| self.terms(), ends, &self.path);
        self.restore_ends();
    }

    /// The islands said that there was a way, but the filter forbids it.
    fn fall_short(&mut self, start: Location) {
        let tries_nearer = self.request.partial && !std::mem::replace(&mut self.has_fallen_short, true);
        let nearest =
            tries_nearer.then(|| self.pathfinder.world().nearest_reachable(start, &self.costs, self.request.goal));
        self.path.status = PathStatus::Unreachable;
        if let Some(nearest) = nearest.flatten() {
            self.path.status = PathStatus::Partial;
            self.begin([start, nearest]);
        }
    }

    /// Undoes the rounding to the lattice, so that an end that was on the floor comes back exactly as it was given.
    fn restore_ends(&mut self) {
        let Path { waypoints, start_moved, goal_moved, .. } = &mut self.path;
        let last = waypoints.len() - 1;
        for (index, moved, asked) in [(0, start_moved, self.request.start), (last, goal_moved, self.request.goal)] {
            *moved = !same_place(self.pathfinder.world(), waypoints[index], asked);
            if !*moved {
                waypoints[index] = asked.with_y(waypoints[index].y);
            }
        }
    }

    fn release_search(&mut self) {
        match (self.running.take(), &mut self.trace) {
            (Some((mut search, _)), Some(trace)) => *trace = search.take_trace(),
            (Some((search, _)), None) => self.pathfinder.idle.put_back(self.path.algorithm, search),
            (None, _) => {}
        }
    }
}

impl Drop for PendingPath {
    fn drop(&mut self) {
        self.release_search();
    }
}

/// Whether two positions are the same in plan view, but for rounding.
fn same_place(world: &NavWorld, a: Vec3, b: Vec3) -> bool {
    let rounding = world.grid.lattice.metres(2.0) as f32 + a.abs().max_element() * f32::EPSILON;
    a.xz().distance(b.xz()) <= rounding
}

/// The status that a successful search would give, and the ends to search between if one is needed.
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
