//! The visibility graph that `mesh-jps` searches. Its vertices are obstacles' corners and the ends of off-mesh links.
//!
//! It keeps only the edges that are tangent to the obstacles at both ends, because a shortest path uses no others. A
//! vertex's edges are found when a search first needs them, and are then cached.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::visibility_scan::{LinkEnd, VertexNumbers, VisibilityEdge, VisibilityScan};
use crate::mesh::{CornerWalls, MeshLocation, Ray, ray_cross};
use crate::search::support::costs::mesh_connection_cost;
use crate::search::support::landmarks::Landmarks;
use crate::search::support::open_list::OpenList;
use crate::world::NavWorld;

/// The most edges that are cached. They take 12 bytes each, so this is about 100 MB.
const MAX_CACHED_EDGES: usize = 8 << 20;
/// A graph with more edges gets no landmarks. They would take too long to place, and help little on such open floor.
const MAX_EDGES_FOR_LANDMARKS: usize = 2 << 20;
/// Each landmark makes the heuristic slower, which only a large graph repays, so there is one for this many vertices.
const VERTICES_PER_LANDMARK: usize = 200;
/// Landmarks are stored in groups of eight, so fewer would save nothing.
const MIN_LANDMARKS: usize = 8;
/// With this many landmarks, the heuristic reads four cache lines for each vertex.
const MAX_LANDMARKS: usize = 32;

pub(crate) struct GraphVertex {
    pub(crate) location: MeshLocation,
    walls: CornerWalls,
    edges: OnceLock<SortedEdges>,
}

/// A vertex's edges, sorted so that those that continue any path tautly form one slice.
///
/// First come the edges with the obstacle on their right, then those for which it has no side, then those with it on
/// their left. On each side, the edges that run closest to the wall are nearest to the middle.
#[derive(Clone)]
pub(crate) struct SortedEdges {
    all: Box<[VisibilityEdge]>,
    middle: Range<u32>,
}

impl SortedEdges {
    fn new(walls: CornerWalls, edges: &[VisibilityEdge]) -> Self {
        let tangent = edges.iter().filter(|edge| walls.is_tangent(edge.ray));
        let mut sided: Vec<(i64, VisibilityEdge)> = tangent.map(|&edge| (walls.side_of(edge.ray), edge)).collect();
        // Each side spans less than half a turn, so cross products order it consistently.
        sided.sort_by(|(side, a), (other_side, b)| {
            side.cmp(other_side).then_with(|| (side.abs() * ray_cross(a.ray, b.ray)).cmp(&0))
        });
        let [start, end] = [0, 1].map(|limit| sided.partition_point(|&(side, _)| side < limit) as u32);
        Self { all: sided.into_iter().map(|(_, edge)| edge).collect(), middle: start..end }
    }

    /// The edges that wrap around the vertex's obstacle, for a path that arrives in the direction `arrival`.
    #[inline]
    pub(crate) fn taut(&self, vertex: &GraphVertex, arrival: Ray) -> &[VisibilityEdge] {
        let (start, end) = (self.middle.start as usize, self.middle.end as usize);
        let turn = |edge: &VisibilityEdge| ray_cross(arrival, edge.ray);
        match vertex.walls.side_of(arrival) {
            0 => &self.all,
            1 => {
                let left_turns = self.all[end..].iter().take_while(|edge| turn(edge) >= 0).count();
                &self.all[start..end + left_turns]
            }
            _ => {
                let right_turns = self.all[..start].iter().rev().take_while(|edge| turn(edge) <= 0).count();
                &self.all[start - right_turns..end]
            }
        }
    }
}

pub(crate) struct VisibilityGraph {
    pub(crate) vertices: Vec<GraphVertex>,
    pub(crate) numbers: VertexNumbers,
    cached_edges: AtomicUsize,
    /// Placing landmarks needs every edge, so only [`build_all`](Self::build_all) does it.
    pub(crate) landmarks: OnceLock<Landmarks>,
}

impl VisibilityGraph {
    pub(crate) fn new(world: &NavWorld) -> Self {
        let mesh = &world.mesh;
        let vertex = |location, walls| GraphVertex { location, walls, edges: OnceLock::new() };
        let (mut vertices, mut of_corner) = (Vec::new(), vec![0; mesh.edges.limit()]);
        let sides = mesh.polygon_ids().flat_map(|polygon| mesh.edge_ids(polygon).zip(mesh.sides(polygon)));
        for (id, side) in sides.filter(|&(id, _)| mesh.edges[id].corner == id) {
            of_corner[id.0 as usize] = vertices.len() as u32;
            vertices.push(vertex(MeshLocation { polygon: side.polygon, point: side.from }, mesh.edges[id].walls));
        }
        let corner_count = vertices.len() as u32;
        let link_ends = world.links.connections.iter().flat_map(|connection| connection.locations);
        vertices.extend(link_ends.map(|location| vertex(location, CornerWalls::default())));
        let numbers = VertexNumbers { of_corner, corner_count, count: vertices.len() as u32 };
        Self { vertices, numbers, cached_edges: AtomicUsize::new(0), landmarks: OnceLock::new() }
    }

    /// Caches as many edges as fit, and places the landmarks.
    pub(crate) fn build_all(&self, world: &NavWorld) {
        let mut scan = VisibilityScan::default();
        for vertex in (0..self.numbers.count).take_while(|_| self.cached_edges.load(Relaxed) < MAX_CACHED_EDGES) {
            self.edges(world, vertex, &mut scan);
        }
        if self.cached_edges.load(Relaxed) < MAX_EDGES_FOR_LANDMARKS {
            self.landmarks.get_or_init(|| self.place_landmarks(world, &mut scan));
        }
    }

    /// Places the landmarks on the island with the most vertices and the islands that are linked to it.
    fn place_landmarks(&self, world: &NavWorld, scan: &mut VisibilityScan) -> Landmarks {
        let island = |vertex: u32| world.mesh.island(self.vertices[vertex as usize].location.polygon).index();
        let vertices: Vec<u32> = (0..self.numbers.count).collect();
        let mut two_way: Vec<Vec<(u32, f64)>> = vec![Vec::new(); vertices.len()];
        let mut island_sizes = vec![0; world.mesh.tiles.island_count];
        for &from in &vertices {
            island_sizes[island(from)] += 1;
            let link = self.numbers.takeoff_at(from).map(|id| (from + 1, mesh_connection_cost(world, id)));
            for (to, cost) in self.edges(world, from, scan).all.iter().map(|edge| (edge.to, edge.length())).chain(link)
            {
                two_way[from as usize].push((to, cost));
                two_way[to as usize].push((from, cost));
            }
        }
        for edges in &mut two_way {
            edges.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            edges.dedup_by_key(|edge| edge.0);
        }
        let edges = |vertex: u32| two_way[vertex as usize].iter().copied();
        let seed = vertices.iter().copied().max_by_key(|&vertex| (island_sizes[island(vertex)], edges(vertex).len()));
        let count = (vertices.len() / VERTICES_PER_LANDMARK).clamp(MIN_LANDMARKS, MAX_LANDMARKS);
        Landmarks::new(count, vertices.len(), &vertices, seed, edges, OpenList::default())
    }

    /// A vertex's edges. Once the cache is full, those that are not in it are found again at each call.
    #[inline]
    pub(crate) fn edges(&self, world: &NavWorld, from: u32, scan: &mut VisibilityScan) -> Cow<'_, SortedEdges> {
        let vertex = &self.vertices[from as usize];
        if let Some(edges) = vertex.edges.get() {
            return Cow::Borrowed(edges);
        }
        scan.run(world, &self.numbers, vertex.location, LinkEnd::Takeoff, |_| true);
        scan.edges.retain(|edge| edge.to != from);
        let edges = SortedEdges::new(vertex.walls, &scan.edges);
        if self.cached_edges.load(Relaxed) >= MAX_CACHED_EDGES {
            return Cow::Owned(edges);
        }
        self.cached_edges.fetch_add(edges.all.len(), Relaxed);
        Cow::Borrowed(vertex.edges.get_or_init(|| edges))
    }
}
