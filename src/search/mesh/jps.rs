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

use super::corner_graph::{CornerGraph, Jump};
use super::lookout::{End, Lookout};
use super::{MeshQuery, Move, connection_cost, opened, place};
use crate::common::geometry::length;
use crate::mesh::{MeshLocation, PackedVertex};
use crate::search::frontier::Frontier;
use crate::search::landmarks::Bearings;
use crate::search::stamped::Stamped;
use crate::search::trace::Observer;
use crate::search::{Context, Counters, Search, SearchState, TraceEvent};
use crate::world::{Location, RawPath};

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

#[inline]
fn location(query: &MeshQuery, graph: &CornerGraph, node: u32) -> MeshLocation {
    let end = if node as usize == graph.sites.len() { query.start } else { query.goal };
    graph.sites.get(node as usize).map_or(end, |site| site.location)
}

impl<O: Observer> CornerJumps<O> {
    #[inline(always)]
    fn offer(&mut self, context: &Context, graph: &CornerGraph, [from, to]: [u32; 2], g: f64) {
        let estimate = || {
            let point = location(&self.query, graph, to).point;
            let landmarks =
                graph.landmarks.get().zip(self.bearings.as_ref()).filter(|_| (to as usize) < graph.sites.len());
            let by_landmarks = landmarks.map_or(0.0, |(landmarks, bearings)| landmarks.least_cost(to, bearings));
            self.query.least_from(point).max(by_landmarks)
        };
        if let Some(h) = self.frontier.offer(to, from, g, estimate)
            && O::IS_WATCHING
        {
            let (world, locations) = (&context.world, [to, from].map(|node| location(&self.query, graph, node)));
            self.observer
                .see(|| TraceEvent::Jump { line: [1, 0].map(|end| world.position(Location::Mesh(locations[end]))) });
            self.observer.see(|| opened(world, to, locations.map(place), [g, h], None));
        }
    }

    fn jump(&mut self, context: &Context, graph: &CornerGraph, from: u32, jumps: &[Jump]) {
        let g = self.frontier.g(from);
        for &Jump { to, ray } in jumps {
            self.offer(context, graph, [from, to], g + ray.as_dvec2().length());
        }
    }

    /// Says whether that is sure to be the best way on.
    fn jump_to_goal(&mut self, context: &Context, graph: &CornerGraph, from: u32) -> bool {
        let goal = self.query.goal.point;
        let g = self.frontier.g(from) + length(goal - location(&self.query, graph, from).point);
        self.offer(context, graph, [from, graph.sites.len() as u32 + 1], g);
        self.query.shortcuts.are_none()
    }

    fn leave_start(&mut self, context: &Context, graph: &CornerGraph, start: u32) {
        let (world, from, to) = (&context.world, self.query.start, self.query.goal);
        if world.mesh.walk_line(from, to, &mut self.lookout.touching) && self.jump_to_goal(context, graph, start) {
            return;
        }
        self.sees_goal.reset(graph.sites.len());
        self.query.open_way_to(&world.mesh, from);
        // A link may land in any dead end.
        let passes =
            |portal: &PackedVertex| !world.links.connections.is_empty() || self.query.is_worth_passing(world, portal);
        self.lookout.look_round(world, graph, to, End::Landing, passes);
        self.lookout.seen.iter().for_each(|last| self.sees_goal.set(last.to, ()));
        let last_legs = self.lookout.seen.iter().map(|last| (last.to, last.ray.as_dvec2().length()));
        self.bearings = graph.landmarks.get().map(|landmarks| landmarks.bearings(last_legs));
        self.lookout.look_round(world, graph, from, End::Takeoff, passes);
        let first_legs = std::mem::take(&mut self.lookout.seen);
        self.jump(context, graph, start, &first_legs);
        self.lookout.seen = first_legs;
    }

    fn leave_site(&mut self, context: &Context, graph: &CornerGraph, node: u32, parent: u32) {
        if self.sees_goal.get(node).is_some() && self.jump_to_goal(context, graph, node) {
            return;
        }
        let site = &graph.sites[node as usize];
        let arrival = (site.location.point - location(&self.query, graph, parent).point).as_ivec2();
        let jumps = graph.jumps(&context.world, node, &mut self.lookout);
        self.jump(context, graph, node, jumps.taut(site, arrival));
    }
}

impl<O: Observer> Search for CornerJumps<O> {
    fn begin(&mut self, context: &Context, ends: [Location; 2]) {
        let graph = context.corner_graph();
        self.query.begin(context, ends);
        self.frontier.reset(graph.sites.len() + 2);
        self.offer(context, graph, [graph.sites.len() as u32; 2], 0.0);
    }

    fn step(&mut self, context: &Context) -> SearchState {
        let graph = context.corner_graph();
        let Some((node, record)) = self.frontier.close_best() else { return SearchState::Exhausted };
        self.observer.see(|| TraceEvent::Closed { node });
        match (node as usize).cmp(&graph.sites.len()) {
            std::cmp::Ordering::Greater => return SearchState::Found,
            std::cmp::Ordering::Equal => self.leave_start(context, graph, node),
            std::cmp::Ordering::Less => match graph.takeoff_at(node) {
                Some(connection) if context.costs.allows(&context.world.links.connections[connection]) => {
                    self.offer(
                        context,
                        graph,
                        [node, node + 1],
                        record.g + connection_cost(&context.world, connection),
                    );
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

    fn route(&mut self, context: &Context) -> RawPath {
        let (world, graph) = (&context.world, context.corner_graph());
        let sites = &graph.sites;
        let trail = self.frontier.trail(sites.len() as u32 + 1);
        let moves = trail.into_iter().filter(|&node| (node as usize) < sites.len()).filter_map(|site| {
            if graph.is_corner(site) {
                Some(Move::Turn(sites[site as usize].location))
            } else {
                graph.takeoff_at(site).map(Move::Connection)
            }
        });
        self.query.route(world, moves)
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.observer.take()
    }
}
