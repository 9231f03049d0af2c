//! One request, from snapping its ends to laying its path over the floor.

use std::time::{Duration, Instant};

use glam::{Vec3, Vec3Swizzles};

use super::{LinkCrossing, Path, PathRequest, PathStatus, Pathfinder};
use crate::search::{Counters, Recorder, Search, SearchState, TraceEvent, smooth};
use crate::world::{NavWorld, Spot, Surface};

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
    /// The search and its ends, until `path` is final.
    running: Option<(Box<dyn Search>, [Spot; 2])>,
    /// What a traced search did, once it has ended. It is `None` for any other.
    trace: Option<Vec<TraceEvent>>,
    path: Path,
}

/// What snapping the ends and extracting the path are taken to cost, in expansions.
const OVERHEAD: u64 = 100;

impl PendingPath {
    pub(super) fn new(pathfinder: Pathfinder, request: &PathRequest, is_traced: bool) -> Self {
        let began = Instant::now();
        let algorithm = pathfinder.context.ready_in_place_of(request.algorithm.unwrap_or(pathfinder.algorithm));
        let (status, ends) = choose_ends(pathfinder.world(), algorithm.surface(), request);
        let path = Path {
            status,
            algorithm,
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
        let mut pending = Self { pathfinder, request: *request, running: None, trace: is_traced.then(Vec::new), path };
        if let Some(ends) = ends {
            pending.begin(ends);
        }
        pending.path.elapsed = began.elapsed();
        pending
    }

    fn begin(&mut self, ends: [Spot; 2]) {
        let (Pathfinder { context, cache, idle, .. }, algorithm) = (&self.pathfinder, self.path.algorithm);
        if let Some(known) = self.trace.is_none().then(|| cache.get(&context.world, algorithm, ends)).flatten() {
            self.path = Path { status: self.path.status, counters: Counters::default(), is_cached: true, ..known };
            return self.restore_ends();
        }
        let mut search = if self.trace.is_some() { algorithm.new_search::<Recorder>() } else { idle.take(algorithm) };
        search.begin(context, ends);
        self.running = Some((search, ends));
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
        let Some((search, ends)) = &mut self.running else { return 0 };
        let began = Instant::now();
        let (context, path) = (&self.pathfinder.context, &mut self.path);
        let before = path.counters.effort();
        let state = search.run(context, before.saturating_add(budget));
        path.counters = search.counters();
        match state {
            SearchState::Searching => {}
            SearchState::Exhausted => path.status = PathStatus::Unreachable,
            SearchState::Found => {
                let mut route = search.route(context);
                if context.options.smooth {
                    smooth(context, &mut route.runs);
                }
                let draped = context.world.drape(&route.runs);
                let kinds = route.hops.iter().map(|&hop| context.world.links.hops[hop].kind);
                path.links = kinds.zip(draped.takeoffs).map(|(kind, takeoff)| LinkCrossing { takeoff, kind }).collect();
                (path.length, path.cost) = (draped.length as f32, (draped.length + route.surcharge) as f32);
                path.waypoints = draped.waypoints;
                self.pathfinder.cache.put(*ends, path);
                self.restore_ends();
            }
        }
        if state != SearchState::Searching {
            self.release_search();
        }
        self.path.elapsed += began.elapsed();
        self.path.counters.effort() - before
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
fn choose_ends(world: &NavWorld, surface: Surface, request: &PathRequest) -> (PathStatus, Option<[Spot; 2]>) {
    let locate = |position| world.locate(surface, position, request.snap_range);
    let Some(start) = locate(request.start) else { return (PathStatus::StartOffMesh, None) };
    let island = world.island(start);
    let failure = match locate(request.goal) {
        Some(goal) if world.links.reaches(surface, island, world.island(goal)) => {
            return (PathStatus::Complete, Some([start, goal]));
        }
        Some(_) => PathStatus::Unreachable,
        None => PathStatus::GoalOffMesh,
    };
    match request
        .partial
        .then(|| world.nearest_on(surface, &world.links.reachable(surface, island), request.goal))
        .flatten()
    {
        Some(nearest) => (PathStatus::Partial, Some([start, nearest])),
        None => (failure, None),
    }
}
