//! Off-mesh links, as the searches need them.
//!
//! A link costs its length in plan view, like everything else, so a straight line never overestimates a path.

use rustc_hash::FxHashMap;

use super::{NavWorld, Spot, Surface};
use crate::grid::NodeId;
use crate::ids::{Island, index_type};
use crate::level::{Link, LinkKind};
use crate::mesh::{MeshSpot, PolygonId};

index_type!(pub(crate) HopId for Hop);

/// One direction of a link. Each pair is the take-off and the landing.
#[derive(Clone, Debug)]
pub(crate) struct Hop {
    pub(crate) kind: LinkKind,
    pub(crate) spots: [MeshSpot; 2],
    /// On the grid it runs from centre to centre. A sampled grid may have no node for an end.
    pub(crate) nodes: Option<[NodeId; 2]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub(super) attached: Vec<Link>,
    pub(crate) hops: Vec<Hop>,
    from_node: FxHashMap<NodeId, Vec<HopId>>,
    /// For each node, whether a hop begins or ends there. It is empty if none does anywhere.
    is_end: Vec<bool>,
    /// The hops that take off from each polygon, and those that land in it.
    in_polygon: FxHashMap<PolygonId, [Vec<HopId>; 2]>,
    /// Where hops lead from each island: of the grid, and of the mesh.
    onward: [FxHashMap<Island, Vec<Island>>; 2],
}

impl Links {
    pub(super) fn attach(world: &NavWorld, links: &[Link]) -> Self {
        let mut attached = Self::default();
        for link in links {
            let ends = [link.from, link.to].map(|end| world.locate(Surface::Mesh, end, None));
            let [Some(Spot::Mesh(from)), Some(Spot::Mesh(to))] = ends else { continue };
            let [from_position, to_position] = [from, to].map(|spot| world.position(Spot::Mesh(spot)));
            attached.attached.push(Link { from: from_position, to: to_position, ..*link });
            attached.add(world, link.kind, [from, to]);
            if link.two_way {
                attached.add(world, link.kind, [to, from]);
            }
        }
        attached
    }

    fn add(&mut self, world: &NavWorld, kind: LinkKind, spots: [MeshSpot; 2]) {
        let id = HopId(self.hops.len() as u32);
        let mut touching = Vec::new();
        for (end, spot) in spots.into_iter().enumerate() {
            world.mesh.touching(spot, &mut touching);
            touching.iter().for_each(|&polygon| self.in_polygon.entry(polygon).or_default()[end].push(id));
        }
        self.join(Surface::Mesh, spots.map(|spot| world.island(Spot::Mesh(spot))));

        let nodes = world.onto_grid(spots[0]).zip(world.onto_grid(spots[1])).map(|(from, to)| [from.node, to.node]);
        if let Some(nodes) = nodes {
            self.from_node.entry(nodes[0]).or_default().push(id);
            self.is_end.resize(world.grid.nodes.len(), false);
            nodes.iter().for_each(|node| self.is_end[node.0 as usize] = true);
            self.join(Surface::Grid, nodes.map(|node| world.grid.island(node)));
        }
        self.hops.push(Hop { kind, spots, nodes });
    }

    fn join(&mut self, surface: Surface, [from, to]: [Island; 2]) {
        let onward = self.onward[surface as usize].entry(from).or_default();
        if !onward.contains(&to) {
            onward.push(to);
        }
    }

    pub(crate) fn are_all_two_way(&self) -> bool {
        self.attached.iter().all(|link| link.two_way)
    }

    #[inline]
    pub(crate) fn is_end(&self, node: NodeId) -> bool {
        self.is_end.get(node.0 as usize) == Some(&true)
    }

    /// The hops that take off from a node, each with the node that it lands on.
    #[inline]
    pub(crate) fn leaving_node(&self, node: NodeId) -> impl Iterator<Item = (HopId, NodeId)> {
        let hops = if self.is_end(node) { self.from_node.get(&node) } else { None };
        hops.into_iter().flatten().filter_map(|&hop| Some((hop, self.hops[hop].nodes?[1])))
    }

    #[inline]
    pub(crate) fn leaving(&self, polygon: PolygonId) -> &[HopId] {
        self.in_polygon.get(&polygon).map_or(&[], |hops| &hops[0])
    }

    pub(crate) fn landing_in(&self, polygon: PolygonId) -> &[HopId] {
        self.in_polygon.get(&polygon).map_or(&[], |hops| &hops[1])
    }

    pub(super) fn touches(&self, polygon: PolygonId) -> bool {
        self.in_polygon.contains_key(&polygon)
    }

    /// An island, and all that can be reached from it.
    pub(crate) fn reachable(&self, surface: Surface, from: Island) -> Vec<Island> {
        let mut reached = vec![from];
        let mut next = 0;
        while let Some(island) = reached.get(next) {
            next += 1;
            for onward in self.onward[surface as usize].get(island).into_iter().flatten() {
                if !reached.contains(onward) {
                    reached.push(*onward);
                }
            }
        }
        reached
    }

    pub(crate) fn reaches(&self, surface: Surface, from: Island, to: Island) -> bool {
        from == to || self.reachable(surface, from).contains(&to)
    }
}
