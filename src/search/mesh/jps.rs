//! `mesh-jps`: A* over a visibility graph that is built on demand. It is the mesh's analogue of Jump Point Search.
//!
//! An irregular mesh has no grid symmetry to remove, so this is not the same algorithm. Shortest paths turn only at
//! obstacles' corners, so corners are the jump points. From a corner, the search jumps straight across any number of
//! portals to the corners that it can see, and keeps only the turns that wrap tautly around the obstacle. Each corner's
//! edges are cached (see `prepared/visibility_graph.rs`), so later queries are faster. Once the algorithm has been
//! prepared, it also uses landmarks as its heuristic.
//!
//! Paths are exactly as short as Polyanya's. A field of pillars is the slow case, because every corner sees very many
//! others. The cache is bounded, and edges that do not fit are found again each time.

use super::query::{MeshQuery, PathStep, build_route, opened_event};
use crate::common::geometry::length;
use crate::mesh::{Cone, HalfEdge, MeshLocation, PolygonList};
use crate::search::prepared::{SortedEdges, VisibilityEdge, VisibilityGraph, VisibilityScan};
use crate::search::support::{Counters, GoalDistances, Metric, NodePool, ON_MESH, ScratchSet, mesh_connection_cost};
use crate::search::{Context, Guidance, Observer, Search, SearchState, TraceEvent};
use crate::world::{LinkEnd, Location, Route};

/// The search's nodes are the graph's vertices, then the start, then the goal.
#[derive(Default)]
pub(crate) struct Jps<O> {
    query: MeshQuery,
    nodes: NodePool,
    /// The vertices that can see the goal.
    sees_goal: ScratchSet,
    /// This is `None` if the graph had no landmarks when the search left the start.
    goal_distances: Option<GoalDistances<ON_MESH>>,
    scan: VisibilityScan,
    uncached: SortedEdges,
    crossed: PolygonList,
    observer: O,
}

fn start_node(graph: &VisibilityGraph) -> u32 {
    graph.vertices.count()
}

fn goal_node(graph: &VisibilityGraph) -> u32 {
    graph.vertices.count() + 1
}

#[inline]
fn location(query: &MeshQuery, graph: &VisibilityGraph, node: u32) -> MeshLocation {
    let end = if node == start_node(graph) { query.start } else { query.goals[0] };
    graph.vertices.all.get(node as usize).map_or(end, |vertex| vertex.location)
}

impl<O: Observer> Search for Jps<O> {
    fn begin(&mut self, context: &Context, start: Location, goals: &[Location]) {
        let graph = context.visibility_graph();
        self.query.begin(context, Guidance::Fixed(Metric::Euclidean), start, goals);
        self.nodes.reset(goal_node(graph) as usize + 1);
        self.relax(context, graph, [start_node(graph); 2], 0.0);
    }

    fn step(&mut self, context: &Context) -> SearchState {
        let graph = context.visibility_graph();
        let Some((node, record)) = self.nodes.close_best() else { return SearchState::Exhausted };
        self.observer.record(|| TraceEvent::Closed { node });
        if node == goal_node(graph) {
            return SearchState::Found;
        } else if node == start_node(graph) {
            self.expand_start(context, graph);
        } else if let Some(id) = graph.vertices.connection_at(node, LinkEnd::Takeoff) {
            if context.costs.allows(&context.world.links.connections[id]) {
                self.relax(context, graph, [node, node + 1], record.g + mesh_connection_cost(context.world, id));
            }
        } else {
            self.expand_vertex(context, graph, node, record.parent);
        }
        self.nodes.counters.expanded += 1;
        self.nodes.counters.scanned += std::mem::take(&mut self.scan.scanned);
        SearchState::Searching
    }

    fn counters(&self) -> Counters {
        self.nodes.counters
    }

    fn build_route(&mut self, context: &Context, route: &mut Route) {
        let graph = context.visibility_graph();
        let vertices = self.nodes.path_back_from(goal_node(graph)).filter(|&node| node < graph.vertices.count());
        let backwards = vertices.filter_map(|vertex| PathStep::at_vertex(&graph.vertices, vertex));
        build_route(context.world, route, self.query.start_and_goal(0), backwards);
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.observer.take()
    }
}

impl<O: Observer> Jps<O> {
    /// Joins the start and the goal to the graph, unless the straight line between them is the answer.
    fn expand_start(&mut self, context: &Context, graph: &VisibilityGraph) {
        let (world, start, goal) = (context.world, self.query.start, self.query.goals[0]);
        if world.mesh.walk_line(start, goal, &mut self.crossed) && self.relax_goal(context, graph, start_node(graph)) {
            return;
        }
        world.mesh.touching(start).into_iter().for_each(|polygon| self.query.allow_dead_ends_to(&world.mesh, polygon));
        // A link may land in any dead end, so nothing is pruned in a world with links.
        let may_enter = |portal: &HalfEdge| !world.links.connections.is_empty() || self.query.may_enter(world, portal);

        self.scan.begin(&graph.vertices);
        self.scan.scan(world, &graph.vertices, (goal, Cone::default()), LinkEnd::Landing, may_enter);
        self.sees_goal.reset(graph.vertices.all.len());
        for edge in &self.scan.edges {
            self.sees_goal.insert(edge.to);
        }
        let last_edges = self.scan.edges.iter().map(|edge| (edge.to, edge.length()));
        self.goal_distances = graph.landmarks.get().map(|landmarks| landmarks.goal_distances(last_edges));

        self.scan.begin(&graph.vertices);
        self.scan.scan(world, &graph.vertices, (start, Cone::default()), LinkEnd::Takeoff, may_enter);
        let first_edges = std::mem::take(&mut self.scan.edges);
        self.relax_edges(context, graph, start_node(graph), &first_edges);
        self.scan.edges = first_edges;
    }

    /// Expands a corner or a link's landing.
    fn expand_vertex(&mut self, context: &Context, graph: &VisibilityGraph, node: u32, parent: u32) {
        if self.sees_goal.contains(node) && self.relax_goal(context, graph, node) {
            return;
        }
        let [from, to] = [parent, node].map(|node| location(&self.query, graph, node).point);
        let mut uncached = std::mem::take(&mut self.uncached);
        let edges = graph.edges(context.world, node, &mut self.scan, &mut uncached);
        self.relax_edges(context, graph, node, edges.taut((to - from).as_ivec2()));
        self.uncached = uncached;
    }

    /// Relaxes the goal from a node that can see it. Returns whether no other way from that node can be cheaper.
    fn relax_goal(&mut self, context: &Context, graph: &VisibilityGraph, from: u32) -> bool {
        let g = self.nodes.g(from) + length(self.query.goals[0].point - location(&self.query, graph, from).point);
        self.relax(context, graph, [from, goal_node(graph)], g);
        self.query.estimator.is_direct
    }

    fn relax_edges(&mut self, context: &Context, graph: &VisibilityGraph, from: u32, edges: &[VisibilityEdge]) {
        let g = self.nodes.g(from);
        for edge in edges {
            self.relax(context, graph, [from, edge.to], g + edge.length());
        }
    }

    #[inline(always)]
    fn relax(&mut self, context: &Context, graph: &VisibilityGraph, [from, to]: [u32; 2], g: f64) {
        let heuristic = || {
            let by_landmarks = match (graph.landmarks.get(), &self.goal_distances) {
                (Some(landmarks), Some(goal)) if to < graph.vertices.count() => landmarks.lower_bound(to, goal),
                _ => 0.0,
            };
            self.query.heuristic(context, location(&self.query, graph, to).into()).max(by_landmarks)
        };
        if let Some(h) = self.nodes.relax(to, from, g, heuristic)
            && O::IS_RECORDING
        {
            let (world, [parent, at]) = (context.world, [from, to].map(|node| location(&self.query, graph, node)));
            self.observer
                .record(|| TraceEvent::Jump { line: [parent, at].map(|end| world.position(Location::Mesh(end))) });
            self.observer.record(|| opened_event(world, to, [at.into(), parent.into()], [g, h], None));
        }
    }
}
