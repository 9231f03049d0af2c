//! Off-mesh links, as the searches need them.

use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Location, NavWorld, Surface};
use crate::common::area::AreaTypes;
use crate::common::geometry::{Cell, octile_length};
use crate::common::ids::{Island, index_type};
use crate::common::link::{Link, LinkKind};
use crate::common::paged_arena::TileSlot;
use crate::grid::{NavGrid, NodeId, Side};
use crate::mesh::{MeshLocation, PolygonId};

index_type!(pub(crate) ConnectionId for Connection);

/// One direction of a link. Each pair is the take-off and the landing.
#[derive(Clone, Debug)]
pub(crate) struct Connection {
    /// It leads this way, and has its cost filled in unless that is its length.
    pub(crate) link: Link,
    pub(crate) locations: [MeshLocation; 2],
    /// On the grid it runs from centre to centre. A sampled grid may have no node for an end.
    pub(crate) nodes: Option<[NodeId; 2]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub(super) attached: Vec<Link>,
    pub(crate) connections: Vec<Connection>,
    /// Those with a cost of their own, which may be less than any straight line's.
    pub(crate) priced: Vec<ConnectionId>,
    /// How much shorter than the octile and the Manhattan distance any other can be, if it runs at an angle.
    pub(crate) undercuts: [f64; 2],
    from_node: FxHashMap<NodeId, Vec<ConnectionId>>,
    /// A bit for each node where a connection begins or ends, in blocks that exist only if they have one.
    ends: Vec<Option<Box<[u64; 64]>>>,
    /// The lines through those nodes: each tile's rows, and then its columns.
    lines_with_ends: [FxHashSet<(TileSlot, i32)>; 2],
    /// The connections that take off from each polygon, and those that land in it.
    in_polygon: FxHashMap<PolygonId, [Vec<ConnectionId>; 2]>,
    /// The polygons of dead ends that lead to a take-off.
    approaches: FxHashSet<PolygonId>,
    /// Where connections lead from each island: of the grid, and of the mesh.
    onward: [FxHashMap<Island, Vec<Island>>; 2],
    has_one_way: bool,
}

impl Links {
    pub(super) fn attach<'a>(world: &NavWorld, links: impl Iterator<Item = &'a Link>) -> Self {
        let mut attached = Self::default();
        for link in links.filter(|link| link.cost.is_none_or(f32::is_finite)) {
            let ends = [link.from, link.to].map(|end| world.locate(Surface::Mesh, end, None, AreaTypes::default()));
            let [Some(Location::Mesh(takeoff)), Some(Location::Mesh(landing))] = ends else { continue };
            let [from, to] = [takeoff, landing].map(|location| world.position(Location::Mesh(location)));
            attached.attached.push(Link { from, to, ..*link });
            let cost = link.cost.map(|cost| cost.max(0.0)).or((link.kind == LinkKind::Teleport).then_some(0.0));
            attached.add(world, Link { from, to, cost, ..*link }, [takeoff, landing]);
            if link.two_way {
                attached.add(world, Link { from: to, to: from, cost, ..*link }, [landing, takeoff]);
            }
            attached.has_one_way |= !link.two_way;
        }
        attached
    }

    fn add(&mut self, world: &NavWorld, link: Link, locations: [MeshLocation; 2]) {
        let (id, mesh, grid) = (ConnectionId(self.connections.len() as u32), &world.mesh, &world.grid);
        let mut touching = Vec::new();
        for (end, location) in locations.into_iter().enumerate() {
            mesh.touching(location, &mut touching);
            for &polygon in &touching {
                self.in_polygon.entry(polygon).or_default()[end].push(id);
                let way_out = successors(Some(polygon), |&polygon| mesh.polygons[polygon].only_exit);
                self.approaches.extend(way_out.filter(|_| end == 0));
            }
        }
        self.join(Surface::Mesh, locations.map(|location| world.island(Location::Mesh(location))));
        self.priced.extend(link.cost.map(|_| id));

        let nodes = world
            .mesh_to_grid(locations[0])
            .zip(world.mesh_to_grid(locations[1]))
            .map(|(from, to)| [from.node, to.node]);
        if let Some(nodes @ [from, to]) = nodes {
            self.from_node.entry(from).or_default().push(id);
            nodes.into_iter().for_each(|node| self.mark_end(grid, node));
            self.join(Surface::Grid, nodes.map(|node| grid.island(node)));
            if link.cost.is_none() {
                self.note_undercut(grid.nodes[to].cell - grid.nodes[from].cell);
            }
        }
        self.connections.push(Connection { link, locations, nodes });
    }

    fn mark_end(&mut self, grid: &NavGrid, node: NodeId) {
        let (tile, cell) = (grid.nodes.owner(node.0), grid.nodes[node].cell);
        self.lines_with_ends[0].insert((tile, cell.y));
        self.lines_with_ends[1].insert((tile, cell.x));
        let block = node.0 as usize >> 12;
        self.ends.resize(self.ends.len().max(block + 1), None);
        self.ends[block].get_or_insert_with(|| Box::new([0; 64]))[node.0 as usize >> 6 & 63] |= 1 << (node.0 & 63);
    }

    fn note_undercut(&mut self, offset: Cell) {
        let offset = offset.abs().as_dvec2();

        for (undercut, distance) in self.undercuts.iter_mut().zip([octile_length(offset), offset.element_sum()]) {
            *undercut = undercut.max(1.0 - offset.length() / distance);
        }
    }

    fn join(&mut self, surface: Surface, [from, to]: [Island; 2]) {
        let onward = self.onward[surface as usize].entry(from).or_default();
        if !onward.contains(&to) {
            onward.push(to);
        }
    }

    pub(crate) fn are_all_two_way(&self) -> bool {
        !self.has_one_way
    }

    #[inline]
    pub(crate) fn is_end(&self, node: NodeId) -> bool {
        let block = self.ends.get(node.0 as usize >> 12).and_then(Option::as_ref);
        block.is_some_and(|bits| bits[node.0 as usize >> 6 & 63] >> (node.0 & 63) & 1 == 1)
    }

    /// Whether a connection begins or ends in a tile, on any storey of the line that runs from a cell through a side.
    #[inline]
    pub(crate) fn has_end_in_line(&self, tile: TileSlot, cell: Cell, side: Side) -> bool {
        let axis = side as usize % 2;
        let lines = &self.lines_with_ends[axis];
        !lines.is_empty() && lines.contains(&(tile, cell[1 - axis]))
    }

    /// The connections that take off from a node, each with the node that it lands on.
    #[inline]
    pub(crate) fn leaving_node(&self, node: NodeId) -> impl Iterator<Item = (ConnectionId, NodeId)> {
        let connections = if self.is_end(node) { self.from_node.get(&node) } else { None };
        connections
            .into_iter()
            .flatten()
            .filter_map(|&connection| Some((connection, self.connections[connection].nodes?[1])))
    }

    #[inline]
    pub(crate) fn leaving(&self, polygon: PolygonId) -> &[ConnectionId] {
        self.in_polygon.get(&polygon).map_or(&[], |connections| &connections[0])
    }

    pub(crate) fn landing_in(&self, polygon: PolygonId) -> &[ConnectionId] {
        self.in_polygon.get(&polygon).map_or(&[], |connections| &connections[1])
    }

    #[inline]
    pub(crate) fn leads_to_takeoff(&self, polygon: PolygonId) -> bool {
        self.approaches.contains(&polygon)
    }

    /// An island, and all that can be reached from it.
    pub(crate) fn reachable(&self, surface: Surface, from: Island) -> FxHashSet<Island> {
        let (mut reached, mut pending) = (FxHashSet::from_iter([from]), vec![from]);
        while let Some(island) = pending.pop() {
            let onward = self.onward[surface as usize].get(&island).into_iter().flatten();
            pending.extend(onward.filter(|&&onward| reached.insert(onward)));
        }
        reached
    }

    pub(crate) fn reaches(&self, surface: Surface, from: Island, to: Island) -> bool {
        from == to || self.reachable(surface, from).contains(&to)
    }
}
