//! The navgrid: one node for each cell of walkable floor, on any number of storeys.
//!
//! A node is linked to at most one neighbour across each side, and links are symmetric. Searches follow links and never
//! look at coordinates to find a neighbour, which is what makes them correct on stacked floors.

mod columns;
mod direction;
mod locate;
mod sight;

use glam::DVec2;

pub(crate) use columns::Columns;
pub(crate) use direction::{Heading, Headings, Side};
pub(crate) use locate::snap_distance;

use crate::ids::{Groups, Island, index_type};
use crate::plan::{Cell, Lattice, Point, UNITS_PER_CELL, cell_centre};

index_type!(pub(crate) NodeId for Node);
index_type!(pub(crate) RegionId for Region);

const NO_LINK: NodeId = NodeId(u32::MAX);

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) cell: Cell,
    /// The floor's height at the cell's centre, in metres.
    pub(crate) height: f32,
    /// Whether the floor rises nowhere in the cell above `height`.
    is_level: bool,
    pub(crate) region: RegionId,
    links: [NodeId; 4],
}

impl Node {
    pub(crate) fn new(cell: Cell, height: f32, is_level: bool, region: RegionId) -> Self {
        Self { cell, height, is_level, region, links: [NO_LINK; 4] }
    }

    pub(crate) fn link(&self, side: Side) -> Option<NodeId> {
        Some(self.links[side as usize]).filter(|&link| link != NO_LINK)
    }

    pub(crate) fn set_link(&mut self, side: Side, to: NodeId) {
        self.links[side as usize] = to;
    }
}

/// Connected nodes of one tile that do not overlap in plan, so a region and a cell name at most one node.
#[derive(Clone, Debug, Default)]
pub(crate) struct Region {
    tile: usize,
    pub(crate) island: Island,
    /// The height that all its nodes and their neighbours share, if they do.
    pub(crate) level_height: Option<f32>,
}

/// A point within a node's cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct GridSpot {
    pub(crate) node: NodeId,
    pub(crate) point: Point,
}

/// The floor at a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FloorSample {
    pub(crate) height: f32,
    /// The largest rise or fall to a neighbouring node. The true floor may be this far from `height`.
    pub(crate) roughness: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct NavGrid {
    pub(crate) lattice: Lattice,
    pub(crate) nodes: Vec<Node>,
    pub(crate) regions: Vec<Region>,
    pub(crate) columns: Columns,
    pub(crate) island_count: usize,
    /// The least and the greatest cell coordinates of any node.
    pub(crate) bounds: [Cell; 2],
    moves: Vec<Headings>,
}

impl NavGrid {
    pub(crate) fn new(lattice: Lattice, nodes: Vec<Node>, columns: Columns, region_count: usize) -> Self {
        let mut regions: Vec<Option<Region>> = vec![None; region_count];
        let mut connected = Groups::new(region_count);
        let mut bounds = [nodes.first().map_or(Cell::ZERO, |node| node.cell); 2];
        for node in &nodes {
            bounds = [bounds[0].min(node.cell), bounds[1].max(node.cell)];
            let region = regions[node.region.0 as usize].get_or_insert_with(|| Region {
                tile: columns.tile_of(node.cell).unwrap_or_default(),
                island: Island::default(),
                level_height: Some(node.height),
            });
            for neighbour in Side::ALL.into_iter().filter_map(|side| node.link(side)).map(|id| &nodes[id]) {
                region.level_height = region.level_height.filter(|&level| level == neighbour.height);
                if neighbour.region != node.region {
                    connected.join(node.region.0, neighbour.region.0);
                }
            }
        }
        let (islands, island_count) = connected.into_labels();
        let regions = std::iter::zip(regions, islands)
            .map(|(region, island)| Region { island: Island(island), ..region.unwrap_or_default() })
            .collect();
        let moves = nodes.iter().map(|node| legal_moves(&nodes, node)).collect();
        Self { lattice, nodes, regions, columns, island_count, bounds, moves }
    }

    pub(crate) fn empty(lattice: Lattice) -> Self {
        Self::new(lattice, Vec::new(), Columns::new(1, &[]), 0)
    }

    pub(crate) fn node_ids(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// The moves that lead from this node to another.
    #[inline]
    pub(crate) fn moves(&self, node: NodeId) -> Headings {
        self.moves[node.0 as usize]
    }

    /// Where a move leads. It must be one of the node's [`moves`](Self::moves).
    #[inline]
    pub(crate) fn step(&self, node: NodeId, heading: Heading) -> NodeId {
        let side = heading.side();
        let next = self.nodes[node].links[side as usize];
        if heading.is_diagonal() { self.nodes[next].links[side.left() as usize] } else { next }
    }

    #[inline]
    pub(crate) fn try_step(&self, node: NodeId, heading: Heading) -> Option<NodeId> {
        self.moves(node).has(heading).then(|| self.step(node, heading))
    }

    pub(crate) fn island(&self, node: NodeId) -> Island {
        self.regions[self.nodes[node].region].island
    }

    pub(crate) fn centre(&self, node: NodeId) -> GridSpot {
        GridSpot { node, point: cell_centre(self.nodes[node].cell) }
    }

    pub(crate) fn node_in_region(&self, region: RegionId, cell: Cell) -> Option<NodeId> {
        let column = self.columns.in_tile(self.regions[region].tile, cell);
        column.map(NodeId).find(|&id| self.nodes[id].region == region)
    }

    /// The floor at a point of a node's cell. It leans towards the neighbours, so that ramps and stairs are smooth.
    pub(crate) fn floor(&self, node: NodeId, point: DVec2) -> FloorSample {
        let node = &self.nodes[node];
        let offset = ((point - cell_centre(node.cell).as_dvec2()) / UNITS_PER_CELL as f64).as_vec2();
        let mut sample = FloorSample { height: node.height, roughness: 0.0 };
        let mut lowest = node.height;
        for side in Side::ALL {
            let Some(neighbour) = node.link(side).map(|link| &self.nodes[link]) else { continue };
            let (lower, higher) = if neighbour.height < node.height { (neighbour, node) } else { (node, neighbour) };
            // A node has the height of the highest tread in its cell, so a riser is always in the higher cell.
            let at_border = if lower.is_level { lower.height } else { lower.height.midpoint(higher.height) };
            sample.height += (at_border - node.height) * 2.0 * offset.dot(side.offset().as_vec2()).max(0.0);
            sample.roughness = sample.roughness.max(higher.height - lower.height);
            lowest = lowest.min(lower.height);
        }
        FloorSample { height: sample.height.max(lowest), ..sample }
    }
}

/// A diagonal exists only where both L-shaped routes exist and end on the same node, so none cuts a corner.
fn legal_moves(nodes: &[Node], node: &Node) -> Headings {
    let via = |first: Side, second: Side| nodes[node.link(first)?.0 as usize].link(second);
    Side::ALL.into_iter().filter(|&side| node.link(side).is_some()).fold(Headings::default(), |moves, side| {
        let straight = Heading::from(side);
        let corner = via(side, side.left());
        let moves = moves.with(straight);
        if corner.is_some() && corner == via(side.left(), side) { moves.with(straight.turned(1)) } else { moves }
    })
}
