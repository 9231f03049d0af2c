//! Attaches off-mesh links to the mesh and the grid, and indexes them for the searches.

use std::iter::successors;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Dock, Location, NavWorld, Surface};
use crate::common::flood::Flood;
use crate::common::geometry::{Cell, octile_length};
use crate::common::ids::{Island, index_type};
use crate::common::link::{Link, LinkClasses, LinkId, LinkKind};
use crate::common::paged_arena::{TileSlot, capacity_bytes};
use crate::grid::{NavGrid, NodeId, Side};
use crate::mesh::{MeshLocation, PolygonId};

index_type!(ConnectionId for Connection);

/// One direction of an off-mesh link, attached to the floor. A two-way link has two connections.
#[derive(Clone, Debug)]
pub(crate) struct Connection {
    /// The link, turned to face this way. Its cost is `None` only if it costs its length.
    pub(crate) link: Link,
    /// Where it is across the width of its link, from -1 to 1. A wide link has several connections for each direction.
    pub(crate) offset: f32,
    /// The take-off and the landing on the mesh.
    pub(crate) locations: [MeshLocation; 2],
    /// The take-off and the landing on the grid, at cell centres. A sampled grid may have no node for an end.
    pub(crate) nodes: Option<[NodeId; 2]>,
}

/// An index into a connection's `locations` or `nodes`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LinkEnd {
    Takeoff,
    Landing,
}

impl LinkEnd {
    pub(crate) fn other(self) -> Self {
        if self == Self::Takeoff { Self::Landing } else { Self::Takeoff }
    }
}

/// All of a world's connections, with the indices that the searches need.
#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    /// The links as the user sees them, with their ends snapped.
    pub(super) attached: Vec<Link>,
    pub(crate) connections: Vec<Connection>,
    /// The connections with an explicit cost. They may be cheaper than walking straight, so heuristics must allow for
    /// them.
    pub(crate) priced: Vec<ConnectionId>,
    /// The largest fraction by which any other connection is shorter than the octile distance between its ends, and the
    /// same for the Manhattan distance. The grid's heuristics shrink by this much to stay admissible.
    pub(crate) undercuts: [f64; 2],
    from_node: FxHashMap<NodeId, Vec<ConnectionId>>,
    /// The nodes where a connection begins or ends.
    end_nodes: NodeSet,
    /// The rows of each tile that contain such a node, and then the columns.
    lines_with_ends: [FxHashSet<(TileSlot, i32)>; 2],
    /// For each polygon, the connections that take off from it, and then those that land in it.
    in_polygon: FxHashMap<PolygonId, [Vec<ConnectionId>; 2]>,
    /// The polygons on the way into a dead end that has a take-off. A search must not skip them.
    approaches: FxHashSet<PolygonId>,
    /// For each [`Surface`], the islands that connections lead to from each island.
    next_islands: [FxHashMap<Island, Vec<Island>>; 2],
    pub(crate) docks: Vec<Dock>,
    pub(crate) has_one_way: bool,
    pub(crate) has_wide: bool,
    /// The kinds of link that occur, and the keys that their doors need.
    pub(super) classes: LinkClasses,
}

/// A sparse bit set of nodes, in blocks of 64 words that are allocated only when they are used.
#[derive(Clone, Debug, Default)]
struct NodeSet(Vec<Option<Box<[u64; 64]>>>);

impl NodeSet {
    /// The block, the word and the bit for a node.
    #[inline]
    fn address(node: NodeId) -> (usize, usize, u64) {
        let word = node.0 as usize / 64;
        (word / 64, word % 64, 1 << (node.0 % 64))
    }

    fn insert(&mut self, node: NodeId) {
        let (block, word, bit) = Self::address(node);
        self.0.resize(self.0.len().max(block + 1), None);
        self.0[block].get_or_insert_with(|| Box::new([0; 64]))[word] |= bit;
    }

    #[inline]
    fn contains(&self, node: NodeId) -> bool {
        let (block, word, bit) = Self::address(node);
        self.0.get(block).and_then(Option::as_ref).is_some_and(|words| words[word] & bit != 0)
    }
}

impl Links {
    /// About the memory that the links hold. Each entry of a map counts with its key, and a list of one.
    pub(super) fn bytes(&self) -> usize {
        let entries = self.from_node.capacity()
            + 2 * self.in_polygon.capacity()
            + self.next_islands.iter().map(FxHashMap::capacity).sum::<usize>();
        let lists = capacity_bytes(&self.attached) + capacity_bytes(&self.connections) + capacity_bytes(&self.priced);
        size_of::<Self>() + lists + entries * size_of::<(u64, Vec<ConnectionId>, [ConnectionId; 4])>()
    }

    /// Snaps a world's links to its floor, and adds the rides of its platforms.
    pub(super) fn attach(world: &NavWorld) -> Self {
        let mut all = Self::default();
        world.given_links.iter().for_each(|&link| all.attach_one(world, link, |end| world.unfiltered().snap(end)));
        let on_floor = |end: Vec3| world.floor_near(end, 0.0);
        world.mesh.links().for_each(|link| all.attach_one(world, link, on_floor));
        for (index, platform) in world.platforms.iter().enumerate() {
            let docks = platform.docks(index, world);
            for (from, to) in docks.iter().flat_map(|from| docks.iter().map(move |to| (from, to))) {
                let ride = platform.ride(from, to).filter(|_| !std::ptr::eq(from, to));
                ride.into_iter().for_each(|link| all.attach_one(world, link, on_floor));
            }
            all.docks.extend(docks);
        }
        all
    }

    /// A link is left out if it is off the mesh, the agent does not fit, or its cost is not finite.
    fn attach_one(&mut self, world: &NavWorld, link: Link, snap: impl Fn(Vec3) -> Option<MeshLocation>) {
        let link = Link { cost: world.link_costs.get(&link.id()).copied().or(link.cost), ..link };
        let agent = world.settings.agent;
        if link.cost.is_some_and(|cost| !cost.is_finite()) || link.max_radius.is_some_and(|most| most < agent.radius) {
            return;
        }
        let snapped = |offset: f32| {
            let [takeoff, landing] = link.ends_at(offset).map(&snap);
            let ends = [takeoff?, landing?];
            Some((link.moved_to(ends.map(|end| world.position(Location::Mesh(end)))), ends))
        };
        let cost = link.cost.map(|cost| cost.max(0.0)).or((link.kind == LinkKind::Teleport).then_some(0.0));
        // A search crosses a wide link at one of these places, and the path is then slid along it.
        let is_wide = link.width() >= world.settings.cell_size();
        let offsets = if is_wide { link } else { link.part(0.0, 0.0) }.offsets(agent.height);
        let (middle, count) = (snapped(0.0), self.connections.len());
        for offset in offsets {
            let Some((own, [takeoff, landing])) = (if offset == 0.0 { middle } else { snapped(offset) }) else {
                continue;
            };
            self.add(world, Link { cost, ..own }, offset, [takeoff, landing]);
            if link.two_way {
                self.add(world, Link { cost, ..own.reversed() }, offset, [landing, takeoff]);
            }
        }
        if self.connections.len() > count {
            self.attached.push(middle.map_or(link, |(own, _)| own));
            self.has_one_way |= !link.two_way;
            self.has_wide |= is_wide;
            self.classes |= link.classes();
        }
    }

    fn add(&mut self, world: &NavWorld, link: Link, offset: f32, locations: [MeshLocation; 2]) {
        let NavWorld { mesh, grid, .. } = world;
        let id = ConnectionId(self.connections.len() as u32);
        for (end, location) in locations.into_iter().enumerate() {
            for polygon in mesh.touching(location) {
                self.in_polygon.entry(polygon).or_default()[end].push(id);
                if end == 0 {
                    self.approaches.extend(successors(Some(polygon), |&polygon| mesh.polygons[polygon].only_exit));
                }
            }
        }
        self.join_islands(Surface::Mesh, locations.map(|location| mesh.island(location.polygon)));
        if link.cost.is_some() {
            self.priced.push(id);
        }

        let [takeoff, landing] = locations.map(|location| world.mesh_to_grid(location));
        let nodes = takeoff.zip(landing).map(|(from, to)| [from.node, to.node]);
        if let Some(nodes @ [from, to]) = nodes {
            self.from_node.entry(from).or_default().push(id);
            nodes.into_iter().for_each(|node| self.mark_end(grid, node));
            self.join_islands(Surface::Grid, nodes.map(|node| grid.island(node)));
            if link.cost.is_none() {
                self.note_undercut(grid.nodes[to].cell - grid.nodes[from].cell);
            }
        }
        self.connections.push(Connection { link, offset, locations, nodes });
    }

    fn mark_end(&mut self, grid: &NavGrid, node: NodeId) {
        let (tile, cell) = (grid.nodes.owner(node.0), grid.nodes[node].cell);
        self.lines_with_ends[0].insert((tile, cell.y));
        self.lines_with_ends[1].insert((tile, cell.x));
        self.end_nodes.insert(node);
    }

    fn note_undercut(&mut self, offset: Cell) {
        let offset = offset.abs().as_dvec2();
        for (undercut, distance) in self.undercuts.iter_mut().zip([octile_length(offset), offset.element_sum()]) {
            *undercut = undercut.max(1.0 - offset.length() / distance);
        }
    }

    fn join_islands(&mut self, surface: Surface, [from, to]: [Island; 2]) {
        let next = self.next_islands[surface as usize].entry(from).or_default();
        if !next.contains(&to) {
            next.push(to);
        }
    }

    /// Whether a crossing from one point to another goes the way that its link was given.
    pub(crate) fn is_forward(&self, id: LinkId, [from, to]: [Vec3; 2]) -> bool {
        self.attached.iter().find(|link| link.id() == id).is_none_or(|link| (link.to - link.from).dot(to - from) > 0.0)
    }

    /// Whether a connection begins or ends at a node.
    #[inline]
    pub(crate) fn is_end(&self, node: NodeId) -> bool {
        self.end_nodes.contains(node)
    }

    /// Whether a connection begins or ends, on any storey, in the row or column of a tile that a scan from `cell`
    /// towards `side` follows.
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
        connections.into_iter().flatten().filter_map(|&id| Some((id, self.connections[id].nodes?[1])))
    }

    /// The connections that take off from a polygon, or those that land in it.
    #[inline]
    pub(crate) fn with_end_in(&self, polygon: PolygonId, end: LinkEnd) -> &[ConnectionId] {
        self.in_polygon.get(&polygon).map_or(&[], |connections| &connections[end as usize])
    }

    #[inline]
    pub(crate) fn leads_to_takeoff(&self, polygon: PolygonId) -> bool {
        self.approaches.contains(&polygon)
    }

    /// All the islands that can be reached from some islands, including themselves.
    pub(crate) fn reachable<'a>(
        &self,
        surface: Surface,
        from: impl IntoIterator<Item = Island>,
        flood: &'a mut Flood<Island>,
    ) -> &'a FxHashSet<Island> {
        flood.fill(from, |island| self.next_islands[surface as usize].get(&island).into_iter().flatten().copied())
    }

    #[inline]
    pub(crate) fn reaches(&self, surface: Surface, from: Island, to: Island, flood: &mut Flood<Island>) -> bool {
        from == to || self.reachable(surface, [from], flood).contains(&to)
    }
}
