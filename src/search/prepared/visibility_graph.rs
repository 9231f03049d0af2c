//! The visibility graph that `mesh-jps` searches. Its vertices are obstacles' corners and the ends of off-mesh links.
//!
//! It keeps only the edges that are tangent to the obstacles at both ends, because a shortest path uses no others. A
//! vertex's edges are found when a search first needs them, and are then cached.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::visibility_scan::{Vertices, VisibilityEdge, VisibilityScan};
use crate::common::slices::{init_once, pause};
use crate::mesh::{CornerWalls, Ray, ray_cross};
use crate::search::support::{Landmarks, NodePool, ON_MESH, mesh_connection_cost};
use crate::world::{LinkEnd, NavWorld};

/// The most edges that are cached. They take 12 bytes each, so this is about 100 MB.
const MAX_CACHED_EDGES: usize = 8 << 20;
/// A graph with more edges gets no landmarks. They would take too long to place, and help little on such open floor.
const MAX_EDGES_FOR_LANDMARKS: usize = 2 << 20;

/// A vertex's edges, sorted so that those that continue any path tautly form one slice.
///
/// First come the edges with the obstacle on their right, then those for which it has no side, then those with it on
/// their left. On each side, the edges that run closest to the wall are nearest to the middle.
#[derive(Clone, Default)]
pub(crate) struct SortedEdges {
    pub(super) all: Vec<VisibilityEdge>,
    walls: CornerWalls,
    middle: Range<u32>,
}

impl SortedEdges {
    pub(super) fn fill(&mut self, walls: CornerWalls, edges: &[VisibilityEdge]) {
        self.all.clear();
        let mut ends = [0; 3];
        for (side, end) in (-1..=1).zip(&mut ends) {
            let start = self.all.len();
            self.all.extend(edges.iter().filter(|edge| walls.side_of(edge.ray) == side));
            // Each side spans less than half a turn, so cross products order it consistently.
            self.all[start..]
                .sort_unstable_by(|a, b| (side.abs() * ray_cross(a.ray, b.ray)).cmp(&0).then(a.to.cmp(&b.to)));
            *end = self.all.len() as u32;
        }
        (self.walls, self.middle) = (walls, ends[0]..ends[1]);
    }

    /// The edges that wrap around the vertex's obstacle, for a path that arrives in the direction `arrival`.
    #[inline]
    pub(crate) fn taut(&self, arrival: Ray) -> &[VisibilityEdge] {
        let (start, end) = (self.middle.start as usize, self.middle.end as usize);
        let turn = |edge: &VisibilityEdge| ray_cross(arrival, edge.ray);
        match self.walls.side_of(arrival) {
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
    pub(crate) vertices: Vertices,
    edges: Vec<OnceLock<SortedEdges>>,
    cached_edges: AtomicUsize,
    /// Placing landmarks needs every edge, so only [`build_all`](Self::build_all) does it.
    pub(crate) landmarks: OnceLock<Landmarks<ON_MESH>>,
}

impl VisibilityGraph {
    pub(crate) fn new(world: &NavWorld) -> Self {
        let vertices = Vertices::new(world);
        let edges = vec![OnceLock::new(); vertices.all.len()];
        Self { vertices, edges, cached_edges: AtomicUsize::new(0), landmarks: OnceLock::new() }
    }

    pub(crate) fn bytes(&self) -> usize {
        let edges = size_of_val(&*self.edges) + self.cached_edges.load(Relaxed) * size_of::<VisibilityEdge>();
        self.vertices.bytes() + edges + self.landmarks.get().map_or(0, Landmarks::bytes)
    }

    /// Caches as many edges as fit, and places the landmarks.
    pub(crate) async fn build_all(&self, world: &NavWorld) {
        let (mut scan, mut uncached) = Default::default();
        let walked_from =
            (0..self.vertices.count()).filter(|&from| self.vertices.connection_at(from, LinkEnd::Takeoff).is_none());
        for vertex in walked_from.take_while(|_| self.cached_edges.load(Relaxed) < MAX_CACHED_EDGES) {
            self.edges(world, vertex, &mut scan, &mut uncached);
            pause().await;
        }
        if self.cached_edges.load(Relaxed) < MAX_EDGES_FOR_LANDMARKS {
            init_once(&self.landmarks, self.place_landmarks(world)).await;
        }
    }

    /// Places the landmarks on the island with the most vertices and the islands that are linked to it.
    async fn place_landmarks(&self, world: &NavWorld) -> Landmarks<ON_MESH> {
        let island = |vertex: u32| world.mesh.island(self.vertices.all[vertex as usize].location.polygon).index();
        let vertices: Vec<u32> = (0..self.vertices.count()).collect();
        let cached = |vertex: u32| self.edges[vertex as usize].get().into_iter().flat_map(|edges| &edges.all);
        // The links, and the reverses that some edges lack.
        let mut others: Vec<Vec<(u32, f64)>> = vec![Vec::new(); vertices.len()];
        let mut island_sizes = vec![0; world.mesh.tiles.island_count];
        for &from in &vertices {
            island_sizes[island(from)] += 1;
            for edge in cached(from) {
                if !cached(edge.to).any(|back| back.to == from) {
                    others[edge.to as usize].push((from, edge.length()));
                }
            }
            if let Some(id) = self.vertices.connection_at(from, LinkEnd::Takeoff) {
                let (landing, cost) =
                    (self.vertices.of_link_end(id, LinkEnd::Landing), mesh_connection_cost(world, id));
                others[from as usize].push((landing, cost));
                others[landing as usize].push((from, cost));
            }
        }
        let edges =
            |from: u32| cached(from).map(|edge| (edge.to, edge.length())).chain(others[from as usize].iter().copied());
        let seed =
            vertices.iter().copied().max_by_key(|&vertex| (island_sizes[island(vertex)], cached(vertex).count()));
        Landmarks::new(vertices.len(), &vertices, seed, edges, |most| most, NodePool::default()).await
    }

    /// A vertex's edges. Once the cache is full, those that are not in it are found again and put in `uncached`.
    #[inline]
    pub(crate) fn edges<'a>(
        &'a self,
        world: &NavWorld,
        from: u32,
        scan: &mut VisibilityScan,
        uncached: &'a mut SortedEdges,
    ) -> &'a SortedEdges {
        if let Some(edges) = self.edges[from as usize].get() {
            return edges;
        }
        scan.scan_from_vertex(world, &self.vertices, from, LinkEnd::Takeoff, |_, _| {});
        uncached.fill(self.vertices.all[from as usize].walls, &scan.edges);
        if self.cached_edges.load(Relaxed) >= MAX_CACHED_EDGES {
            return uncached;
        }
        self.cached_edges.fetch_add(uncached.all.len(), Relaxed);
        self.edges[from as usize].get_or_init(|| uncached.clone())
    }
}
