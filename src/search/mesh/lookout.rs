//! Finds the corners and the ends of links that can be seen from a point.

use super::corner_graph::{CornerGraph, Jump};
use crate::mesh::{Cone, EdgeRing, MeshLocation, PackedPoint, PackedVertex, PolygonId, Ray, Visible};
use crate::search::stamped::Stamped;
use crate::world::NavWorld;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Takeoff,
    Landing,
}

/// Scratch space for looking round from a point.
#[derive(Default)]
pub(super) struct Lookout {
    pub(super) touching: Vec<PolygonId>,
    views: Vec<(EdgeRing, Cone)>,
    pub(super) seen: Vec<Jump>,
    is_seen: Stamped<()>,
    /// Polygons looked across since this was last taken.
    pub(super) scanned: u64,
}

impl Lookout {
    /// Lists the corners that a line from a location just grazes, and the ends of connections, of one kind, that it can see
    /// through the portals that it `passes`.
    pub(super) fn look_round(
        &mut self,
        world: &NavWorld,
        graph: &CornerGraph,
        from: MeshLocation,
        end: End,
        passes: impl Fn(&PackedVertex) -> bool,
    ) {
        let (mesh, links, eye) = (&world.mesh, &world.links, PackedPoint::at(from.point));
        mesh.touching(from, &mut self.touching);
        self.views.extend(self.touching.iter().map(|&polygon| (mesh.ring(polygon), Cone::default())));
        self.seen.clear();
        self.is_seen.reset(graph.sites.len());
        let mut note = |to: u32, ray: Ray| {
            if self.is_seen.get(to).is_none() {
                self.is_seen.set(to, ());
                self.seen.push(Jump { to, ray });
            }
        };
        // Breadth first, so that the processor can fetch one polygon while it looks across another.
        let mut next = 0;
        while let Some(&(ring, cone)) = self.views.get(next) {
            next += 1;
            mesh.for_each_visible(
                ring,
                eye,
                cone,
                #[inline(always)]
                |sighting| match sighting {
                    Visible::Corner(_, [_, vertex], ray) => note(graph.corner_sites[vertex.corner.0 as usize], ray),
                    Visible::Portal([portal, _], cone) if passes(portal) => self.views.push((portal.neighbour, cone)),
                    Visible::Portal(..) => {}
                },
            );
            if !links.connections.is_empty() {
                let polygon = mesh.polygon_of(ring);
                for &connection in if end == End::Takeoff { links.leaving(polygon) } else { links.landing_in(polygon) }
                {
                    let ray = eye.ray_to(PackedPoint::at(links.connections[connection].locations[end as usize].point));
                    if cone.contains(ray) {
                        note(graph.corner_count + 2 * connection.0 + end as u32, ray);
                    }
                }
            }
        }
        self.scanned += self.views.drain(..).len() as u64;
    }
}
