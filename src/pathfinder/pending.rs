//! One request, from snapping its ends to laying its path over the floor.

use std::time::Instant;

use glam::{Vec3, Vec3Swizzles};

use super::{Path, PathRequest, PathStatus, Pathfinder};
use crate::grid::GridSpot;
use crate::search::{Counters, Progress, Search};
use crate::world::NavWorld;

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
    /// `None` once `path` is final.
    search: Option<Box<dyn Search>>,
    path: Path,
}

/// What snapping the ends and extracting the path are taken to cost, in expansions.
const OVERHEAD: u64 = 100;

impl PendingPath {
    pub(super) fn new(pathfinder: Pathfinder, request: &PathRequest) -> Self {
        let began = Instant::now();
        let algorithm = request.algorithm.unwrap_or(pathfinder.algorithm);
        let (status, ends) = choose_ends(&pathfinder.world, request);
        let search = ends.map(|(start, goal)| {
            let mut search = pathfinder.idle.take(algorithm);
            search.begin(&pathfinder.world, start, goal);
            search
        });
        let path = Path {
            status,
            algorithm,
            waypoints: Vec::new(),
            length: 0.0,
            cost: 0.0,
            start_moved: false,
            goal_moved: false,
            counters: Counters::default(),
            elapsed: began.elapsed(),
        };
        Self { pathfinder, request: *request, search, path }
    }

    /// Searches until it has the answer or has used up `budget`, and takes what it used from `budget`.
    ///
    /// A budget counts expansions, not time, so runs repeat exactly. Sixteen [scanned](Counters::scanned) cells count as
    /// one expansion, and handing over the answer as a hundred.
    pub fn advance(&mut self, budget: &mut u64) -> Option<Path> {
        *budget = budget.saturating_sub(self.search_for(*budget));
        self.search.is_none().then(|| {
            *budget = budget.saturating_sub(OVERHEAD);
            self.path.clone()
        })
    }

    /// Searches to the end.
    pub fn finish(mut self) -> Path {
        self.search_for(u64::MAX);
        Path { waypoints: std::mem::take(&mut self.path.waypoints), ..self.path }
    }

    /// Returns the effort spent.
    fn search_for(&mut self, budget: u64) -> u64 {
        let Some(search) = &mut self.search else { return 0 };
        let began = Instant::now();
        let world = &self.pathfinder.world;
        let before = search.counters().effort();
        let progress = search.run(world, before.saturating_add(budget));
        let path = &mut self.path;
        path.counters = search.counters();
        match progress {
            Progress::Searching => {}
            Progress::Exhausted => path.status = PathStatus::Unreachable,
            Progress::Found => {
                let (waypoints, length) = world.drape(&search.route(world));
                let is_beside =
                    |end: Option<&Vec3>, asked: Vec3| end.is_some_and(|end| !same_place(world, *end, asked));
                path.start_moved = is_beside(waypoints.first(), self.request.start);
                path.goal_moved = is_beside(waypoints.last(), self.request.goal);
                (path.waypoints, path.length, path.cost) = (waypoints, length as f32, length as f32);
                self.restore_ends();
            }
        }
        if progress != Progress::Searching {
            self.release_search();
        }
        self.path.elapsed += began.elapsed();
        self.path.counters.effort() - before
    }

    /// Undoes the rounding to the lattice, so that an end that was on the floor comes back exactly as it was given.
    fn restore_ends(&mut self) {
        let Path { waypoints, start_moved, goal_moved, .. } = &mut self.path;
        let last = waypoints.len() - 1;
        for (index, moved, asked) in [(0, *start_moved, self.request.start), (last, *goal_moved, self.request.goal)] {
            if !moved {
                waypoints[index] = asked.with_y(waypoints[index].y);
            }
        }
    }

    fn release_search(&mut self) {
        if let Some(search) = self.search.take() {
            self.pathfinder.idle.put_back(self.path.algorithm, search);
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
    let rounding = world.grid.lattice.metres(1.0) as f32 + a.abs().max_element() * f32::EPSILON;
    a.xz().distance(b.xz()) <= rounding
}

/// The status that a successful search would give, and the ends to search between if one is needed.
fn choose_ends(world: &NavWorld, request: &PathRequest) -> (PathStatus, Option<(GridSpot, GridSpot)>) {
    let Some(start) = world.locate(request.start, request.snap_range) else { return (PathStatus::StartOffMesh, None) };
    let island = world.grid.island(start.node);
    let failure = match world.locate(request.goal, request.snap_range) {
        Some(goal) if world.grid.island(goal.node) == island => return (PathStatus::Complete, Some((start, goal))),
        Some(_) => PathStatus::Unreachable,
        None => PathStatus::GoalOffMesh,
    };
    match request.partial.then(|| super::places::nearest_on_island(world, island, request.goal)).flatten() {
        Some(nearest) => (PathStatus::Partial, Some((start, nearest))),
        None => (failure, None),
    }
}
