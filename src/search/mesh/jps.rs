//! Jump Point Search's nearest relative on a mesh.
//!
//! An irregular mesh has no grid symmetry to remove, so this is an analogue and not the same algorithm. Shortest paths
//! turn only at obstacles' corners, so corners are the jump points. From a corner, the search jumps straight across any
//! number of portals to the corners that it can see, and keeps only the turns that wrap round an obstacle. It finds a
//! corner's jumps when it first needs them and remembers them, so later queries are faster. Once it has been
//! prepared, it also has landmarks for a heuristic.
//!
//! Paths are exactly as short as Polyanya's. In a field of pillars every corner sees very many others, so the memory is
//! bounded: past the bound, jumps are found afresh each time.

use super::corner_graph::{CornerGraph, End, Lookout, takeoff_at};
use super::{MeshQuery, Move, hop_cost, opened, place};
use crate::mesh::MeshSpot;
use crate::plan::{cross, length};
use crate::search::frontier::Frontier;
use crate::search::landmarks::Bearings;
use crate::search::stamped::Stamped;
use crate::search::trace::Observer;
use crate::search::{Context, Counters, Search, SearchState, TraceEvent};
use crate::world::{Route, Spot};

/// Its nodes are the sites, then the start, then the goal.
#[derive(Default)]
pub(in crate::search) struct CornerJumps<O> {
    query: MeshQuery,
    frontier: Frontier,
    sees_goal: Stamped<()>,
    /// The goal's, if there were landmarks when the search began.
    bearings: Option<Bearings>,
    lookout: Lookout,
    observer: O,
}

impl<O: Observer> CornerJumps<O> {
    #[inline]
    fn spot(&self, graph: &CornerGraph, node: u32) -> MeshSpot {
        let end = if node as usize == graph.sites.len() { self.query.start } else { self.query.goal };
        graph.sites.get(node as usize).map_or(end, |site| site.spot)
    }

    #[inline]
    fn jump(&mut self, context: &Context, graph: &CornerGraph, from: u32, to: u32) {
        let (world, spots) = (&context.world, [to, from].map(|node| self.spot(graph, node)));
        let hop = takeoff_at(world, from).filter(|_| (from as usize) < graph.sites.len());
        let cost = hop.map_or_else(|| length(spots[0].point - spots[1].point), |hop| hop_cost(world, hop));
        let g = if from == to { 0.0 } else { self.frontier.records[from].g + cost };
        let estimate = || {
            let landmarks =
                graph.landmarks.get().zip(self.bearings.as_ref()).filter(|_| (to as usize) < graph.sites.len());
            let by_landmarks = landmarks.map_or(0.0, |(landmarks, bearings)| landmarks.least_cost(to, bearings));
            self.query.least_from(spots[0].point).max(by_landmarks)
        };
        if let Some(h) = self.frontier.offer(to, from, g, estimate) {
            self.observer.see(|| TraceEvent::Jump { line: [1, 0].map(|end| world.position(Spot::Mesh(spots[end]))) });
            self.observer.see(|| opened(world, to, spots.map(place), [g, h], None));
        }
    }

    fn leave_start(&mut self, context: &Context, graph: &CornerGraph, start: u32) {
        let (world, from, to) = (&context.world, self.query.start, self.query.goal);
        if world.mesh.walk_line(from, to, &mut self.lookout.touching) {
            self.jump(context, graph, start, start + 1);
            if self.query.shortcuts.are_none() {
                return;
            }
        }
        self.sees_goal.reset(graph.sites.len());
        let last_sites = self.lookout.sites_in_sight(world, graph, to, End::Landing);
        last_sites.iter().for_each(|&site| self.sees_goal.set(site, ()));
        let last_legs = last_sites.iter().map(|&site| (site, length(to.point - graph.sites[site as usize].spot.point)));
        self.bearings = graph.landmarks.get().map(|landmarks| landmarks.bearings(last_legs));
        for index in 0..self.lookout.sites_in_sight(world, graph, from, End::Takeoff).len() {
            self.jump(context, graph, start, self.lookout.seen[index]);
        }
    }

    fn leave_site(&mut self, context: &Context, graph: &CornerGraph, node: u32, parent: u32) {
        let site = &graph.sites[node as usize];
        let arrival = site.spot.point - self.spot(graph, parent).point;
        let side = site.obstacle_side(arrival).unwrap_or(0);
        if self.sees_goal.get(node).is_some() {
            self.jump(context, graph, node, graph.sites.len() as u32 + 1);
            if self.query.shortcuts.are_none() {
                return;
            }
        }
        for &to in graph.jumps(&context.world, node, &mut self.lookout).iter() {
            if cross(arrival, graph.sites[to as usize].spot.point - site.spot.point).signum() * side >= 0 {
                self.jump(context, graph, node, to);
            }
        }
    }
}

impl<O: Observer> Search for CornerJumps<O> {
    fn begin(&mut self, context: &Context, ends: [Spot; 2]) {
        let graph = context.corner_graph();
        self.query.begin(context, ends);
        self.frontier.reset(graph.sites.len() + 2);
        self.jump(context, graph, graph.sites.len() as u32, graph.sites.len() as u32);
    }

    fn step(&mut self, context: &Context) -> SearchState {
        let graph = context.corner_graph();
        let Some((node, record)) = self.frontier.close_best() else { return SearchState::Exhausted };
        self.observer.see(|| TraceEvent::Closed { node });
        match (node as usize).cmp(&graph.sites.len()) {
            std::cmp::Ordering::Greater => return SearchState::Found,
            std::cmp::Ordering::Equal => self.leave_start(context, graph, node),
            std::cmp::Ordering::Less => match takeoff_at(&context.world, node) {
                Some(hop) if context.costs.takes(&context.world.links.hops[hop]) => {
                    self.jump(context, graph, node, node + 1)
                }
                Some(_) => {}
                None => self.leave_site(context, graph, node, record.parent),
            },
        }
        self.frontier.counters.expanded += 1;
        self.frontier.counters.scanned += std::mem::take(&mut self.lookout.scanned);
        SearchState::Searching
    }

    fn counters(&self) -> Counters {
        self.frontier.counters
    }

    fn route(&mut self, context: &Context) -> Route {
        let (world, sites) = (&context.world, &context.corner_graph().sites);
        let trail = self.frontier.trail(sites.len() as u32 + 1);
        let moves = trail.into_iter().filter(|&node| (node as usize) < sites.len()).filter_map(|site| {
            let is_corner = (site as usize) < world.mesh.edges.limit();
            if is_corner { Some(Move::Turn(sites[site as usize].spot)) } else { takeoff_at(world, site).map(Move::Hop) }
        });
        self.query.route(world, moves)
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.observer.take()
    }
}
