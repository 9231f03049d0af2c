//! Finds the vertices of the visibility graph that can be seen from a point, by expanding cones through portals.

use crate::mesh::{Cone, EdgeRing, HalfEdge, MeshLocation, PackedPoint, PolygonId, Ray, Visible};
use crate::search::support::scratch_map::ScratchSet;
use crate::world::{ConnectionId, NavWorld};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LinkEnd {
    Takeoff,
    Landing,
}

/// The numbering of the graph's vertices: first the corners, then each connection's take-off and landing in turn.
pub(crate) struct VertexNumbers {
    /// Each corner's number, indexed by the wall edge that starts at it.
    pub(super) of_corner: Vec<u32>,
    pub(crate) corner_count: u32,
    pub(crate) count: u32,
}

impl VertexNumbers {
    fn of_link_end(&self, connection: ConnectionId, end: LinkEnd) -> u32 {
        self.corner_count + 2 * connection.0 + end as u32
    }

    /// The connection whose take-off is this vertex. Its landing is the next vertex.
    pub(crate) fn takeoff_at(&self, vertex: u32) -> Option<ConnectionId> {
        vertex.checked_sub(self.corner_count).filter(|end| end % 2 == 0).map(|end| ConnectionId(end / 2))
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

#[derive(Default)]
pub(crate) struct VisibilityScan {
    /// The result of the last scan.
    pub(crate) edges: Vec<VisibilityEdge>,
    /// The polygons scanned since the caller last reset this count.
    pub(crate) scanned: u64,
    touching: Vec<PolygonId>,
    queue: Vec<(EdgeRing, Cone)>,
    seen: ScratchSet,
}

impl VisibilityScan {
    /// Finds the visible corners to which a line from `from` is tangent, and the visible link ends of one kind. The
    /// scan passes only through portals that `may_enter` accepts.
    pub(crate) fn run(
        &mut self,
        world: &NavWorld,
        numbers: &VertexNumbers,
        from: MeshLocation,
        end: LinkEnd,
        may_enter: impl Fn(&HalfEdge) -> bool,
    ) {
        let (mesh, links, origin) = (&world.mesh, &world.links, PackedPoint::at(from.point));
        mesh.touching(from, &mut self.touching);
        self.queue.extend(self.touching.iter().map(|&polygon| (mesh.ring(polygon), Cone::default())));
        self.edges.clear();
        self.seen.reset(numbers.count as usize);
        let mut add_edge = |to: u32, ray: Ray| {
            if self.seen.insert(to) {
                self.edges.push(VisibilityEdge { to, ray });
            }
        };
        // The scan is breadth first, so that the processor can fetch one polygon while it works on another.
        let mut next = 0;
        while let Some(&(ring, cone)) = self.queue.get(next) {
            next += 1;
            mesh.for_each_visible(
                ring,
                origin,
                cone,
                #[inline(always)]
                |visible| match visible {
                    Visible::Corner(_, [_, vertex], ray) => add_edge(numbers.of_corner[vertex.corner.0 as usize], ray),
                    Visible::Portal([portal, _], cone) if may_enter(portal) => {
                        self.queue.push((portal.ring_beyond(), cone))
                    }
                    Visible::Portal(..) => {}
                },
            );
            if !links.connections.is_empty() {
                let polygon = mesh.polygon_of(ring);
                for &id in if end == LinkEnd::Takeoff { links.leaving(polygon) } else { links.landing_in(polygon) } {
                    let ray = origin.ray_to(PackedPoint::at(links.connections[id].locations[end as usize].point));
                    if cone.contains(ray) {
                        add_edge(numbers.of_link_end(id, end), ray);
                    }
                }
            }
        }
        self.scanned += self.queue.len() as u64;
        self.queue.clear();
    }
}
