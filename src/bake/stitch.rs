//! Joins the tiles into one grid and one mesh.
//!
//! The mesh's portals across seams are read off the grid's links, cell by cell, so the two agree on what is connected.

use rustc_hash::FxHashMap;

use super::Rules;
use super::contours::Beyond;
use super::polygons::{Across, TilePolygon};
use super::regions::{Link, Regions};
use crate::grid::{Columns, NavGrid, Node, NodeId, RegionId, Side};
use crate::mesh::{NavMesh, Outline, PolygonId};
use crate::plan::{Point, UNITS_PER_CELL, cell_corner, ring_pairs};

pub(super) struct BakedTile {
    pub(super) regions: Regions,
    /// For each region, its polygons.
    pub(super) polygons: Vec<Vec<TilePolygon>>,
    /// Whether it had any floor before erosion.
    pub(super) has_floor: bool,
}

pub(super) fn stitch(tiles: &[BakedTile], rules: &Rules) -> (NavGrid, NavMesh) {
    let grid = join_nodes(tiles, rules);
    let mesh = join_polygons(tiles, &grid);
    (grid, mesh)
}

/// Each tile, with the number that its first node has in the world.
fn with_first_node(tiles: &[BakedTile]) -> impl Iterator<Item = (&BakedTile, u32)> {
    tiles.iter().scan(0, |next, tile| Some((tile, std::mem::replace(next, *next + tile.regions.nodes.len() as u32))))
}

fn join_nodes(tiles: &[BakedTile], rules: &Rules) -> NavGrid {
    let mut nodes = Vec::with_capacity(tiles.iter().map(|tile| tile.regions.nodes.len()).sum());
    let mut crossings = Vec::new();
    let mut first_region = 0;
    for (tile, first_node) in with_first_node(tiles) {
        for own in &tile.regions.nodes {
            let mut node = Node::new(own.cell, own.height, own.is_level, RegionId(first_region + own.region));
            for side in Side::ALL {
                match (own.links[side as usize], side) {
                    (Link::Inside(to), _) => node.set_link(side, NodeId(first_node + to)),
                    (Link::Outside(height), Side::East | Side::North) => {
                        crossings.push((NodeId(nodes.len() as u32), side, height));
                    }
                    _ => {}
                }
            }
            nodes.push(node);
        }
        first_region += tile.regions.count;
    }
    let columns = Columns::new(rules.tile_cells, &nodes);
    for (from, side, height) in crossings {
        if let Some(to) = columns.at(nodes[from].cell + side.offset()).find(|&to| nodes[to].height == height) {
            nodes[from].set_link(side, to);
            nodes[to].set_link(side.opposite(), from);
        }
    }
    NavGrid::new(rules.lattice, nodes, columns, first_region as usize)
}

/// A tile's polygon, with what it takes to turn its local numbers into the world's.
struct Placed<'a> {
    corners: &'a TilePolygon,
    region: RegionId,
    first_of_region: u32,
    first_node: u32,
}

fn join_polygons(tiles: &[BakedTile], grid: &NavGrid) -> NavMesh {
    let mut placed = Vec::new();
    let regions = with_first_node(tiles)
        .flat_map(|(tile, first_node)| tile.polygons.iter().map(move |region| (region, first_node)));
    for (region, (polygons, first_node)) in (0..).map(RegionId).zip(regions) {
        let first_of_region = placed.len() as u32;
        placed.extend(polygons.iter().map(|corners| Placed { corners, region, first_of_region, first_node }));
    }

    let mut owners: FxHashMap<(NodeId, Side), PolygonId> = FxHashMap::default();
    for (id, polygon) in (0..).map(PolygonId).zip(&placed) {
        for (&(from, across), &(to, _)) in ring_pairs(polygon.corners) {
            if let Across::Border(Beyond::Seam(node, side)) = across {
                let nodes = nodes_along(grid, NodeId(polygon.first_node + node), side, to - from);
                owners.extend(nodes.map(|node| ((node, side), id)));
            }
        }
    }
    let outlines: Vec<Outline> = placed.iter().map(|polygon| outline(polygon, grid, &owners)).collect();
    NavMesh::new(&outlines)
}

/// The nodes that lie against a stretch of seam, given its first node and its extent in cells.
fn nodes_along(grid: &NavGrid, first: NodeId, side: Side, extent: Point) -> impl Iterator<Item = NodeId> {
    let length = extent.abs().element_sum() as usize;
    std::iter::successors(Some(first), move |&node| grid.nodes[node].link(side.left())).take(length)
}

/// Splits a polygon's seams wherever the polygon beyond changes, so that neighbours share whole sides.
fn outline(polygon: &Placed, grid: &NavGrid, owners: &FxHashMap<(NodeId, Side), PolygonId>) -> Outline {
    let mut corners = Vec::with_capacity(polygon.corners.len());
    for (&(from, across), &(to, _)) in ring_pairs(polygon.corners) {
        match across {
            Across::Polygon(index) => {
                corners.push((from * UNITS_PER_CELL, Some(PolygonId(polygon.first_of_region + index))));
            }
            Across::Border(Beyond::Wall) => corners.push((from * UNITS_PER_CELL, None)),
            Across::Border(Beyond::Seam(first, side)) => {
                let mut last = None;
                for node in nodes_along(grid, NodeId(polygon.first_node + first), side, to - from) {
                    let node = &grid.nodes[node];
                    let beyond = node.link(side).and_then(|other| owners.get(&(other, side.opposite()))).copied();
                    if last.replace(beyond) != Some(beyond) {
                        corners.push((cell_corner(node.cell + side.first_corner()), beyond));
                    }
                }
            }
        }
    }
    Outline { region: polygon.region, corners }
}
