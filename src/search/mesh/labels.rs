//! `mesh-labels`: shortest paths at any angle, looked up instead of searched for.
//!
//! A shortest path is a straight line, or else it turns first at a corner that the start can see, and last at one that
//! the goal can see. Preparation lists the corners that can be seen from each polygon, and gives each corner a label:
//! its distances to a few hubs, chosen so that any two corners share a hub on the shortest path between them (see
//! `prepared/hub_labels.rs`). A query notes the least distance from the start to each hub, through any corner in sight.
//! It does the same from the goal, and takes the hub with the least sum. Each hub's tree then gives the corners.
//!
//! Paths are exactly as short as Polyanya's. What a polygon sees comes from cones through portals, so storeys need no
//! special care, and a link's ends count as corners. A large open field of pillars is the weak case: every polygon sees
//! very many corners, so the data may not fit in its budget. Any change to the world makes all of it useless.
//!
//! After Du, Shen and Cheema, "Ultrafast Euclidean Shortest Path Computation Using Hub Labeling", 2023.

use super::query::{PathStep, build_route, opened_event};
use crate::common::geometry::length;
use crate::mesh::{MeshLocation, PackedPoint, PolygonList, Ray};
use crate::search::prepared::{HubEntry, HubLabels};
use crate::search::support::{Counters, mesh_connection_cost};
use crate::search::{Context, Observer, Search, SearchState, TraceEvent};
use crate::world::{LinkEnd, Location, Route};

/// A way to a hub is tried if it misses being taut by this much of a cosine. It only has to cover rounding.
const ALIGNMENT_TOLERANCE: f32 = 1e-5;

/// One side of a corner that can be seen from an end of the path, with the ray to it.
type Sighting = (u32, Ray);

/// The best way from the start to a hub. Its distance is in the high bits, so the lesser number is the shorter way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct WayToHub(u64);

impl WayToHub {
    const NONE: Self = Self((f32::INFINITY.to_bits() as u64) << 32);

    fn new(distance: f32, tree_node: u32) -> Self {
        Self(u64::from(distance.to_bits()) << 32 | u64::from(tree_node))
    }

    fn distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    fn tree_node(self) -> u32 {
        self.0 as u32
    }
}

/// The shortest path so far.
#[derive(Clone, Copy, Default)]
struct Best {
    distance: f32,
    goal: usize,
    /// The first and the last corner's nodes in the trees of one hub, or `None` for a straight line.
    tree_nodes: Option<[u32; 2]>,
}

/// Each step reads the labels for one end: first the start, and then each goal.
#[derive(Default)]
pub(crate) struct Labels<O> {
    ends: Vec<MeshLocation>,
    next_end: usize,
    best: Best,
    /// Indexed by the hub.
    from_start: Vec<WayToHub>,
    /// The first `open_hubs` of these are the hubs that have a way in `from_start`. They count as open nodes.
    reached_hubs: Vec<u32>,
    open_hubs: usize,
    sightings: Vec<Sighting>,
    crossed: PolygonList,
    /// The vertices of the path that was found, from the start.
    chain: Vec<u32>,
    counters: Counters,
    observer: O,
}

impl<O: Observer> Search for Labels<O> {
    fn begin(&mut self, context: &Context, start: Location, goals: &[Location]) {
        self.reached_hubs[..self.open_hubs].iter().for_each(|&hub| self.from_start[hub as usize] = WayToHub::NONE);
        self.from_start.resize(context.labels().vertices.all.len(), WayToHub::NONE);
        self.reached_hubs.resize(self.from_start.len() + 1, 0);
        self.ends.clear();
        self.ends.extend([start].iter().chain(goals).filter_map(|end| end.on_mesh()));
        self.best = Best { distance: f32::INFINITY, ..Best::default() };
        (self.next_end, self.open_hubs, self.counters) = (0, 0, Counters::default());
    }

    fn step(&mut self, context: &Context) -> SearchState {
        if self.next_end == 0 {
            self.try_straight_lines(context);
            let is_settled =
                self.best.distance.is_finite() && self.ends.len() == 2 && context.world.links.priced.is_empty();
            if is_settled {
                return self.finish(context);
            }
            self.read_start(context);
        } else {
            self.read_goal(context, self.next_end - 1);
        }
        self.next_end += 1;
        if self.next_end < self.ends.len() { SearchState::Searching } else { self.finish(context) }
    }

    fn counters(&self) -> Counters {
        self.counters
    }

    fn build_route(&mut self, context: &Context, route: &mut Route) {
        let labels = context.labels();
        let steps = self.chain.iter().rev().filter_map(|&vertex| PathStep::at_vertex(&labels.vertices, vertex));
        route.goal = self.best.goal;
        build_route(context.world, route, [self.ends[0], self.ends[1 + route.goal]], steps);
    }

    fn take_trace(&mut self) -> Vec<TraceEvent> {
        self.observer.take()
    }
}

impl<O: Observer> Labels<O> {
    fn try_straight_lines(&mut self, context: &Context) {
        let (world, start) = (context.world, self.ends[0]);
        self.close(context, 0, || [start; 2], 0.0);
        for (goal, &end) in self.ends[1..].iter().enumerate() {
            let distance = length(end.point - start.point) as f32;
            if distance < self.best.distance {
                let is_clear = world.mesh.walk_line(start, end, &mut self.crossed);
                self.counters.scanned += self.crossed.len() as u64;
                self.observer
                    .record(|| TraceEvent::Sight { line: [start, end].map(|at| world.position(at.into())), is_clear });
                if is_clear {
                    self.best = Best { distance, goal, tree_nodes: None };
                }
            }
        }
    }

    fn read_start(&mut self, context: &Context) {
        let (labels, start) = (context.labels(), self.ends[0]);
        for index in 0..self.look_from(context, start) {
            let (distance, entries) = self.taut_entries(context, 0, index);
            let (from_start, reached_hubs) = (&mut self.from_start[..], &mut self.reached_hubs[..]);
            let (mut open_hubs, mut improved) = (self.open_hubs, 0);
            for entry in entries {
                let way = WayToHub::new(distance + entry.distance, entry.tree_node);
                let known = &mut from_start[entry.hub as usize];
                if O::IS_RECORDING && way < *known {
                    let (node, line) =
                        (2 * (labels.vertices.count() + 1) + entry.hub, hub_and_corner(labels, entry.tree_node));
                    self.observer.record(|| opened(context, node, line, way.distance()));
                }
                reached_hubs[open_hubs] = entry.hub;
                open_hubs += usize::from(*known == WayToHub::NONE);
                improved += u32::from(way < *known);
                *known = way.min(*known);
            }
            self.open_hubs = open_hubs;
            self.counters.generated += improved;
        }
    }

    fn read_goal(&mut self, context: &Context, goal: usize) {
        let (world, labels) = (context.world, context.labels());
        for index in 0..self.look_from(context, self.ends[1 + goal]) {
            let (to_goal, entries) = self.taut_entries(context, 1 + goal, index);
            for entry in entries {
                let way = self.from_start[entry.hub as usize];
                let distance = way.distance() + entry.distance + to_goal;
                if distance < self.best.distance {
                    self.best = Best { distance, goal, tree_nodes: Some([way.tree_node(), entry.tree_node]) };
                    let line = || hub_and_corner(labels, entry.tree_node).map(|at| world.position(at.into()));
                    self.observer.record(|| TraceEvent::Jump { line: line() });
                }
            }
        }
    }

    /// Finds the corners that a line from a location is tangent to. They are the first `sightings`, and this returns
    /// how many.
    #[inline]
    fn look_from(&mut self, context: &Context, from: MeshLocation) -> usize {
        let (eye, mut count) = (PackedPoint::at(from.point), 0);
        for polygon in context.world.mesh.touching(from) {
            let views = context.labels().views(polygon);
            self.sightings.resize(self.sightings.len().max(count + views.len()), Sighting::default());
            // Every view is written, and only those that count are kept. A branch would be hard to predict.
            for view in views {
                let ray = eye.ray_to(view.vertex_at);
                self.sightings[count] = (view.side, ray);
                count += usize::from(view.cone.contains(-ray));
            }
        }
        count
    }

    /// The distance from an end to a corner that it sees, and the hubs that a taut path can go on to from there.
    #[inline(always)]
    fn taut_entries<'a>(&mut self, context: &Context<'a>, end: usize, sighting: usize) -> (f32, &'a [HubEntry]) {
        let (labels, (side, ray)) = (context.labels(), self.sightings[sighting]);
        let (label, distance) = (&labels.for_start_and_goal()[end.min(1)][side as usize], ray.as_vec2().length());
        let least = label.wall.dot(ray.as_vec2()) / distance.max(1.0) - ALIGNMENT_TOLERANCE;
        let count = label.entries.iter().take_while(|entry| entry.alignment >= least).count();
        self.counters.scanned += count as u64;
        self.counters.expanded += 1;
        let from = self.ends[end];
        self.close(context, 2 + side, || [labels.vertices.all[side as usize / 2].location, from], distance);
        (distance, &label.entries[..count])
    }

    fn finish(&mut self, context: &Context) -> SearchState {
        let Best { distance, goal, tree_nodes } = self.best;
        if distance.is_infinite() {
            return SearchState::Exhausted;
        }
        let labels = context.labels();
        self.chain.clear();
        if let Some([first, last]) = tree_nodes {
            self.chain.extend(towards_hub(labels, first));
            self.chain.pop();
            let to_hub = self.chain.len();
            self.chain.extend(towards_hub(labels, last));
            self.chain[to_hub..].reverse();
        }
        let (mut parent, mut link, mut g) = (self.ends[0], None, 0.0);
        for index in 0..self.chain.len() {
            let (vertices, vertex) = (&labels.vertices, self.chain[index]);
            let at = vertices.all[vertex as usize].location;
            if O::IS_RECORDING {
                g += link.map_or(length(at.point - parent.point), |id| mesh_connection_cost(context.world, id)) as f32;
                link = vertices.connection_at(vertex, LinkEnd::Takeoff);
            }
            self.close(context, 3 * (vertices.count() + 1) + vertex, || [at, parent], g);
            parent = at;
        }
        let goal = self.ends[1 + goal];
        self.close(context, 1, || [goal, parent], distance);
        SearchState::Found
    }

    /// Counts a node that is opened and closed at once. In a trace the start is 0, the goal is 1, and then come the
    /// corners' sides, the hubs, and the corners of the path.
    #[inline]
    fn close(&mut self, context: &Context, node: u32, at_and_parent: impl FnOnce() -> [MeshLocation; 2], g: f32) {
        self.counters.generated += 1;
        self.counters.open_peak = self.open_hubs as u32 + 1;
        self.counters.closed += 1;
        self.observer.record(|| opened(context, node, at_and_parent(), g));
        self.observer.record(|| TraceEvent::Closed { node });
    }
}

fn opened(context: &Context, node: u32, at_and_parent: [MeshLocation; 2], g: f32) -> TraceEvent {
    opened_event(context.world, node, at_and_parent.map(Into::into), [g.into(), 0.0], None)
}

/// The vertices from a node of a tree to its hub.
#[inline]
fn towards_hub(labels: &HubLabels, from: u32) -> impl Iterator<Item = u32> {
    let parent = |&node: &u32| Some(labels.trees[node as usize].parent).filter(|&parent| parent != node);
    std::iter::successors(Some(from), parent).map(|node| labels.trees[node as usize].vertex)
}

fn hub_and_corner(labels: &HubLabels, tree_node: u32) -> [MeshLocation; 2] {
    let corner = labels.trees[tree_node as usize].vertex;
    [towards_hub(labels, tree_node).last().unwrap_or(corner), corner]
        .map(|vertex| labels.vertices.all[vertex as usize].location)
}
