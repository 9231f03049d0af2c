//! Answers one request after another, in scratch space that it keeps. It takes no lock and reads no clock.

use glam::{Vec3, Vec3Swizzles};

use super::ends::Ends;
use super::handover::Choice;
use super::{LinkCrossing, Path, PathRequest, PathStatus};
use crate::common::geometry::length;
use crate::mesh::PolygonList;
use crate::search::{
    Algorithm, COST_TOLERANCE, Counters, FlowSearch, Jam, PreparedWorld, Recorder, Search, SearchState, Smoother,
    TraceEvent, Unobserved, new_search,
};
use crate::world::{ConnectionId, Costs, FloorFollower, NavWorld, Route, Slider, Waypoints};

#[derive(Default)]
pub(super) struct Solver {
    pub(super) request: PathRequest,
    /// The algorithm that runs first.
    pub(super) choice: Choice,
    pub(super) costs: Costs,
    /// What the running search is told. An algorithm that cannot weigh areas is told that they all cost the same.
    search_costs: Costs,
    pub(super) jam: Option<Jam>,
    pub(super) ends: Ends,
    /// Every search that has been used, for its scratch space, with its algorithm and whether it is weighted.
    searches: Vec<((Algorithm, bool), Box<dyn Search>)>,
    /// The index of the search that has not ended yet.
    running: Option<usize>,
    /// The work of this request's earlier searches.
    earlier_counters: Counters,
    /// The events of the latest search, if this solver records them.
    pub(super) trace: Option<Vec<TraceEvent>>,
    /// It is empty if there is no path.
    pub(super) route: Route,
    pub(super) path: Path,
    waypoints: Waypoints,
    smoother: Smoother,
    follower: FloorFollower,
    pub(super) crossed: PolygonList,
}

impl Solver {
    /// Chooses the algorithm and snaps the ends. Returns whether the answer needs a [search](Self::begin_search).
    pub(super) fn accept(
        &mut self,
        prepared: &PreparedWorld,
        usual: Algorithm,
        request: &PathRequest,
        goals: &[Vec3],
    ) -> bool {
        let world = &*prepared.world;
        (self.request, self.costs, self.running) = (*request, Costs::new(world, &request.filter), None);
        self.choice =
            Choice::new(prepared, request.algorithm.unwrap_or(usual), &self.costs, goals.len(), self.jam.is_some());
        self.route.clear();
        self.path.reset(self.choice);
        // A radius that can be served has been replaced by its world before now.
        if request.radius.is_some() {
            self.path.status = PathStatus::SizeNotBaked;
            return false;
        }
        self.path.status = self.ends.snap(world, self.choice.algorithm.surface(), request, goals, &self.costs);
        !self.ends.goals.is_empty()
    }

    pub(super) fn begin_search(&mut self, prepared: &PreparedWorld) {
        let (Some(start), algorithm) = (self.ends.start, self.path.algorithm) else { return };
        self.search_costs =
            if algorithm.for_costs() == algorithm { self.costs } else { self.costs.with_uniform_floor() };
        let context = prepared.context(&self.search_costs, self.jam.as_ref());
        let kind @ (_, is_weighted) = (algorithm, algorithm == Algorithm::MeshAStar && !self.search_costs.is_uniform);
        let index = self.searches.iter().position(|search| search.0 == kind).unwrap_or_else(|| {
            let new = if self.trace.is_some() { new_search::<Recorder> } else { new_search::<Unobserved> };
            self.searches.push((kind, new(algorithm, is_weighted)));
            self.searches.len() - 1
        });
        self.searches[index].1.begin(&context, start, &self.ends.goals);
        (self.running, self.earlier_counters) = (Some(index), self.path.counters);
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Searches for up to `budget` expansions, and returns the effort spent.
    pub(super) fn search(&mut self, prepared: &PreparedWorld, budget: u64) -> u64 {
        let before = self.path.counters.effort();
        while let Some(index) = self.running {
            let (search, context) =
                (&mut self.searches[index].1, prepared.context(&self.search_costs, self.jam.as_ref()));
            let state =
                search.run(&context, before.saturating_add(budget).saturating_sub(self.earlier_counters.effort()));
            self.path.counters = self.earlier_counters.then(search.counters());
            if state == SearchState::Searching {
                break;
            }
            self.running = None;
            if let Some(trace) = &mut self.trace {
                *trace = search.take_trace();
            }
            if state == SearchState::Exhausted {
                self.retry_with_nearest_goal(prepared);
                continue;
            }
            search.build_route(&context, &mut self.route);
            self.finish_route(prepared);
        }
        self.path.counters.effort() - before
    }

    /// Takes the route from a flow field. Returns `None` if the field does not lead from this start to this goal.
    pub(super) fn follow_flow(&mut self, prepared: &PreparedWorld, flow: &FlowSearch) -> Option<()> {
        let start = self.ends.start?.on_mesh().filter(|_| self.ends.goals[0].on_mesh() == Some(flow.goal))?;
        self.search_costs = self.costs;
        flow.build_route(&prepared.context(&self.costs, None), start, &mut self.route)?;
        self.finish_route(prepared);
        Some(())
    }

    fn finish_route(&mut self, prepared: &PreparedWorld) {
        if prepared.options.smooth {
            self.smoother.smooth(&prepared.context(&self.search_costs, self.jam.as_ref()), &mut self.route);
        }
        if prepared.world.links.has_wide {
            Slider { world: &prepared.world, costs: &self.costs, crossed: &mut self.crossed }.slide(&mut self.route);
        }
        self.measure(prepared);
    }

    /// Works out the route's length and cost. If the search ignored area costs that turn out to matter, this starts
    /// another search instead.
    fn measure(&mut self, prepared: &PreparedWorld) {
        let (world, route, path) = (&*prepared.world, &self.route, &mut self.path);
        let metres = |units| world.grid.lattice.metres(units);
        let area_cost = metres(route.area_cost(world, &self.costs, &mut self.crossed));
        if area_cost > COST_TOLERANCE && self.search_costs != self.costs {
            Choice { algorithm: path.algorithm, handover: path.handover } = self.choice.for_costs();
            self.route.clear();
            return self.begin_search(prepared);
        }
        // The length includes each link's span, which a link with its own cost replaces.
        let link_costs = route.points.array_windows().filter_map(|[from, to]| {
            let own = world.links.connections[from.connection?].link.cost?;
            Some(f64::from(own) - metres(length(to.at.point() - from.at.point())))
        });
        let total = metres(route.length());
        path.length = total as f32;
        path.cost = ((total + route.surcharge + area_cost + link_costs.sum::<f64>()) as f32).max(0.0);
        // The search compared only a few places across each wide link.
        let is_sampled = world.links.has_wide && path.algorithm.is_on_mesh();
        path.is_cheapest = prepared.options.keeps_exact(path.algorithm) && !is_sampled;
        path.goal = self.ends.numbers[route.goal];
    }

    /// Handles goals that are connected to the start, but only through areas or links that the filter forbids.
    fn retry_with_nearest_goal(&mut self, prepared: &PreparedWorld) {
        let may_retry = self.request.partial && self.path.status == PathStatus::Complete;
        self.path.status = PathStatus::Unreachable;
        if may_retry && self.ends.aim_for_nearest(&prepared.world, self.path.algorithm.surface(), &self.costs) {
            self.path.status = PathStatus::Partial;
            self.begin_search(prepared);
        }
    }

    /// Gives the path its waypoints and its links. [`restore_ends`](Self::restore_ends) must follow.
    pub(super) fn list_waypoints(&mut self, world: &NavWorld, follows_floor: bool) {
        std::mem::swap(&mut self.waypoints.positions, &mut self.path.waypoints);
        if follows_floor {
            self.follower.follow(world, &self.route, &mut self.waypoints);
        } else {
            self.route.corners(world, self.ends.positions(self.route.goal).unwrap_or_default(), &mut self.waypoints);
        }
        std::mem::swap(&mut self.waypoints.positions, &mut self.path.waypoints);
        let crossing = |&(id, takeoff): &(ConnectionId, usize)| {
            let link = &world.links.connections[id].link;
            LinkCrossing { takeoff, kind: link.kind, link: link.id(), tag: link.tag }
        };
        self.path.links.clear();
        self.path.links.extend(self.waypoints.takeoffs.iter().map(crossing));
    }

    /// Undoes the rounding to the lattice, so that a start or a goal on the floor is returned exactly as it was given.
    pub(super) fn restore_ends(&mut self, world: &NavWorld) {
        let Path { waypoints, start_moved, goal_moved, goal, .. } = &mut self.path;
        let Some(last) = waypoints.len().checked_sub(1) else { return };
        for (index, moved, requested) in
            [(0, start_moved, self.request.start), (last, goal_moved, self.ends.wanted[*goal])]
        {
            *moved = !is_same_in_plan(world, waypoints[index], requested);
            if !*moved {
                waypoints[index] = requested.with_y(waypoints[index].y);
            }
        }
    }
}

/// Whether two positions are the same in plan view, apart from rounding.
fn is_same_in_plan(world: &NavWorld, a: Vec3, b: Vec3) -> bool {
    /// Rounding to the lattice moves a point by up to one unit on each axis.
    const ROUNDING_UNITS: f64 = 2.0;

    let rounding = world.grid.lattice.metres(ROUNDING_UNITS) as f32 + a.abs().max_element() * f32::EPSILON;
    a.xz().distance(b.xz()) <= rounding
}
