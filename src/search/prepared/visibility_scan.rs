//! The vertices of the visibility graph, and a scan for those that can be seen from a point.

use crate::mesh::{Cone, CornerWalls, EdgeRing, HalfEdge, MeshLocation, PackedPoint, Ray, Visible};
use crate::search::support::ScratchSet;
use crate::world::{ConnectionId, LinkEnd, NavWorld};

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    pub(crate) location: MeshLocation,
    pub(crate) walls: CornerWalls,
}

/// The places at which a shortest path can turn: first the obstacles' corners, and then each connection's take-off and
/// landing in turn.
pub(crate) struct Vertices {
    pub(crate) all: Vec<Vertex>,
    /// Each corner's number, indexed by the wall edge that starts at it.
    of_corner: Vec<u32>,
    corner_count: u32,
}

impl Vertices {
    pub(super) fn new(world: &NavWorld) -> Self {
        let mesh = &world.mesh;
        let (mut all, mut of_corner) = (Vec::new(), vec![0; mesh.edges.limit()]);
        let sides = mesh.polygon_ids().flat_map(|polygon| mesh.edge_ids(polygon).zip(mesh.sides(polygon)));
        for (id, side) in sides.filter(|&(id, _)| mesh.edges[id].corner == id) {
            of_corner[id.0 as usize] = all.len() as u32;
            let location = MeshLocation { polygon: side.polygon, point: side.from };
            all.push(Vertex { location, walls: mesh.edges[id].walls });
        }
        let corner_count = all.len() as u32;
        let link_ends = world.links.connections.iter().flat_map(|connection| connection.locations);
        all.extend(link_ends.map(|location| Vertex { location, walls: CornerWalls::default() }));
        all.shrink_to_fit();
        Self { all, of_corner, corner_count }
    }

    #[inline]
    pub(crate) fn count(&self) -> u32 {
        self.all.len() as u32
    }

    #[inline]
    pub(crate) fn is_corner(&self, vertex: u32) -> bool {
        vertex < self.corner_count
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.all) + size_of_val(&*self.of_corner)
    }

    #[inline]
    pub(crate) fn of_link_end(&self, connection: ConnectionId, end: LinkEnd) -> u32 {
        self.corner_count + 2 * connection.0 + end as u32
    }

    /// The connection that has this vertex as its `end`.
    #[inline]
    pub(crate) fn connection_at(&self, vertex: u32, end: LinkEnd) -> Option<ConnectionId> {
        let index = vertex.checked_sub(self.corner_count).filter(|index| index % 2 == end as u32)?;
        Some(ConnectionId(index / 2))
    }
}

/// A clear straight line to a vertex.
#[derive(Clone, Copy)]
pub(crate) struct VisibilityEdge {
    pub(crate) to: u32,
    pub(crate) ray: Ray,
}

impl VisibilityEdge {
    #[inline]
    pub(crate) fn length(&self) -> f64 {
        self.ray.as_dvec2().length()
    }
}

/// Expands cones through portals.
#[derive(Default)]
pub(crate) struct VisibilityScan {
    /// The vertices that have been seen since `begin`.
    pub(crate) edges: Vec<VisibilityEdge>,
    /// The polygons that the last cone entered, each with the part of the cone that did.
    pub(super) views: Vec<(EdgeRing, Cone)>,
    /// The polygons scanned since the caller last reset this count.
    pub(crate) scanned: u64,
    seen: ScratchSet,
}

impl VisibilityScan {
    pub(crate) fn begin(&mut self, vertices: &Vertices) {
        self.edges.clear();
        self.seen.reset(vertices.all.len());
    }

    /// Finds the corners within a cone to which a line from `from` is tangent, and the link ends of one kind. The scan
    /// passes only through portals that `may_enter` accepts.
    pub(crate) fn scan(
        &mut self,
        world: &NavWorld,
        vertices: &Vertices,
        (from, cone): (MeshLocation, Cone),
        end: LinkEnd,
        may_enter: impl Fn(&HalfEdge) -> bool,
    ) {
        let (mesh, links, origin) = (&world.mesh, &world.links, PackedPoint::at(from.point));
        self.views.clear();
        self.views.extend(mesh.first_views(from, cone));
        let mut add_edge = |to: u32, ray: Ray| {
            if self.seen.insert(to) {
                self.edges.push(VisibilityEdge { to, ray });
            }
        };
        // The scan is breadth first, so that the processor can fetch one polygon while it works on another.
        let mut next = 0;
        while let Some(&(ring, cone)) = self.views.get(next) {
            next += 1;
            mesh.for_each_visible(
                ring,
                origin,
                cone,
                #[inline(always)]
                |visible| match visible {
                    Visible::Corner(_, [_, vertex], ray) => add_edge(vertices.of_corner[vertex.corner.0 as usize], ray),
                    Visible::Portal([portal, _], cone) if may_enter(portal) => {
                        self.views.push((portal.ring_beyond(), cone))
                    }
                    Visible::Portal(..) => {}
                },
            );
            if !links.connections.is_empty() {
                for &id in links.with_end_in(mesh.polygon_of(ring), end) {
                    let ray = origin.ray_to(PackedPoint::at(links.connections[id].locations[end as usize].point));
                    if cone.contains(ray) {
                        add_edge(vertices.of_link_end(id, end), ray);
                    }
                }
            }
        }
        self.scanned += self.views.len() as u64;
    }

    /// Finds the edges that are tangent at both ends. `visit` gets the views of each of the vertex's tangent cones.
    pub(super) fn scan_from_vertex(
        &mut self,
        world: &NavWorld,
        vertices: &Vertices,
        from: u32,
        end: LinkEnd,
        mut visit: impl FnMut(usize, &[(EdgeRing, Cone)]),
    ) {
        let Vertex { location, walls } = vertices.all[from as usize];
        self.begin(vertices);
        self.seen.insert(from);
        for (index, cone) in walls.tangent_cones().enumerate() {
            self.scan(world, vertices, (location, cone), end, |_| true);
            visit(index, &self.views);
        }
    }
}
