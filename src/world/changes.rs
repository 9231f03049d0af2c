//! Finds the tiles and the floor in which a world differs from an earlier one.

use std::sync::Arc;

use glam::{DVec2, Vec3};

use super::{NavWorld, Surface};
use crate::common::geometry::{Cell, Point, UNITS_PER_CELL, cell_corner, ring_pairs};
use crate::common::tile_map::with_neighbours;
use crate::grid::{GridTile, Node};
use crate::mesh::{MeshTile, PolygonId};

/// A piece of floor that is thinner than this, in lattice units, is only the rounding of a wall that has not moved.
const SLIVER_WIDTH: f64 = UNITS_PER_CELL as f64 / 32.0;

/// A tile that was baked again, added or removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileChange {
    /// The minimum and maximum corners of a box round the tile's floor, both old and new.
    pub bounds: [Vec3; 2],
    /// The box round the floor that was removed, lost neighbours, or changed its area type.
    pub lost: Option<[Vec3; 2]>,
    /// The box round the floor that was added, gained neighbours, or changed its area type.
    pub gained: Option<[Vec3; 2]>,
}

impl NavWorld {
    /// The tiles that have changed since an earlier world from the same [`Baker`](crate::Baker). Compared with any
    /// other world, every tile counts as changed.
    pub fn changes_since(&self, earlier: &Self) -> Vec<TileChange> {
        let layout = |world: &Self| (world.grid.lattice.cell_size(), world.grid.tile_cells, world.mesh.tile_size);
        let changes = |worlds @ [old, new]: [&Self; 2]| {
            let keys = [Surface::Mesh, Surface::Grid].map(|surface| new.replaced_tiles(old, surface)).concat();
            let versions =
                with_neighbours(&keys, &[]).into_iter().map(|key| worlds.map(|own| TileVersion::of(own, key)));
            versions.filter_map(compare).collect::<Vec<_>>()
        };
        if layout(self) == layout(earlier) {
            return changes([earlier, self]);
        }
        let nothing = &Self::default();
        [changes([earlier, nothing]), changes([nothing, self])].concat()
    }

    /// The keys of the tiles of one surface that two worlds do not share.
    pub(super) fn replaced_tiles(&self, other: &Self, surface: Surface) -> Vec<Cell> {
        let address = |world: &Self, key: Cell| match surface {
            Surface::Mesh => Some(Arc::as_ptr(&world.mesh.tiles.at(key)?.contents).addr()),
            Surface::Grid => Some(Arc::as_ptr(&world.grid.tiles.at(key)?.contents).addr()),
        };
        self.tiles_where(other, surface, |key| address(self, key) != address(other, key))
    }

    /// The keys of the tiles that either of two worlds has on one surface and that pass a test, row by row.
    pub(super) fn tiles_where(&self, other: &Self, surface: Surface, test: impl Fn(Cell) -> bool) -> Vec<Cell> {
        let keys = |world: &Self| match surface {
            Surface::Mesh => Vec::from_iter(world.mesh.tiles.iter().map(|(key, _)| key).filter(|&key| test(key))),
            Surface::Grid => Vec::from_iter(world.grid.tiles.iter().map(|(key, _)| key).filter(|&key| test(key))),
        };
        with_neighbours(&[self, other].map(keys).concat(), &[])
    }

    /// Triangles that cover the floor that this world has and another lacks, such as what a change of settings gained.
    ///
    /// The two worlds may have different settings. They are compared as they were baked, without their obstacles.
    pub fn floor_not_in(&self, other: &Self) -> Vec<[Vec3; 3]> {
        let (own, other) = (self.uncarved(), other.uncarved());
        let mut triangles = Vec::new();
        for polygon in own.mesh.polygon_ids() {
            let within = own.mesh.bounds_of(polygon).map(|corner| corner.as_dvec2() / own.units_per_unit_of(other));
            let covers = other.mesh.polygons_in_box(within);
            let surface = own.mesh.surface(polygon).into_iter().map(|corners| corners.map(|(at, _)| at).to_vec());
            for piece in own.uncovered(polygon, surface.collect(), other, &covers) {
                let corners: Vec<Vec3> = piece.into_iter().map(|corner| own.mesh_position(polygon, corner)).collect();
                triangles.extend(corners[1..].array_windows().map(|&[b, c]| [corners[0], c, b]));
            }
        }
        triangles
    }

    /// How many of this world's lattice units one of another world's is.
    fn units_per_unit_of(&self, other: &Self) -> f64 {
        other.grid.lattice.cell_size() / self.grid.lattice.cell_size()
    }

    /// What is left of some convex pieces of a polygon, without the parts that polygons of another world cover.
    fn uncovered(
        &self,
        polygon: PolygonId,
        mut pieces: Vec<Vec<DVec2>>,
        other: &Self,
        covers: &[PolygonId],
    ) -> Vec<Vec<DVec2>> {
        let (scale, step) = (self.units_per_unit_of(other), self.settings.agent.step.max(other.settings.agent.step));
        for &cover in covers {
            let subtract = |piece: Vec<DVec2>| {
                let (mut inside, mut outside) = (piece.clone(), Vec::new());
                for edge in other.mesh.sides(cover) {
                    let [left, right] = split(&inside, edge.from.as_dvec2() * scale, edge.to.as_dvec2() * scale);
                    outside.extend(Some(right).filter(|part| !is_sliver(part)));
                    inside = left;
                }
                let middle = inside.iter().sum::<DVec2>() / inside.len() as f64;
                let rise = || (self.mesh.height(polygon, middle) - other.mesh.height(cover, middle / scale)).abs();
                if !inside.is_empty() && rise() <= step { outside } else { vec![piece] }
            };
            pieces = pieces.into_iter().flat_map(subtract).collect();
        }
        pieces
    }
}

fn compare([before, after]: [TileVersion; 2]) -> Option<TileChange> {
    let nothing = TileVersion { mesh: None, grid: None, ..before };
    Some(TileChange {
        bounds: [before, after].iter().filter_map(|version| version.missing_from(nothing)).reduce(union)?,
        lost: before.missing_from(after),
        gained: after.missing_from(before),
    })
}

/// A tile as one of the two worlds has it, if at all.
#[derive(Clone, Copy)]
struct TileVersion<'a> {
    world: &'a NavWorld,
    mesh: Option<&'a MeshTile>,
    grid: Option<&'a GridTile>,
}

impl<'a> TileVersion<'a> {
    fn of(world: &'a NavWorld, key: Cell) -> Self {
        Self { world, mesh: world.mesh.tiles.at(key), grid: world.grid.tiles.at(key) }
    }

    /// The box round the floor that this version has and another lacks, on either surface.
    fn missing_from(self, other: Self) -> Option<[Vec3; 2]> {
        let NavWorld { grid, mesh, .. } = self.world;
        let nodes = self.grid.map_or(&[][..], |tile| grid.nodes.slice(tile.nodes.clone()));
        let cells = nodes.iter().filter(|node| !other.has(node)).map(|node| {
            [node.cell, node.cell + 1].map(|cell| grid.lattice.position(cell_corner(cell).as_dvec2(), node.height))
        });
        let polygons = self.mesh.map_or(0..0, |tile| tile.polygons.clone()).map(PolygonId);
        let pieces = polygons.flat_map(|polygon| {
            let corners = self.uncovered(polygon, other).into_iter().flatten();
            corners.map(move |corner| [grid.lattice.position(corner, mesh.height(polygon, corner)); 2])
        });
        cells.chain(pieces).reduce(union)
    }

    /// Whether the tile has a node with the same cell, height and area type, and at least the same moves.
    fn has(self, node: &Node) -> bool {
        let column = self.grid.into_iter().flat_map(|tile| tile.column(node.cell));
        column
            .map(|id| &self.world.grid.nodes[id])
            .any(|own| own.height == node.height && own.area == node.area && own.moves.among(node.moves) == node.moves)
    }

    /// The convex pieces of a polygon that another version has no floor of the same area type under.
    fn uncovered(self, polygon: PolygonId, other: Self) -> Vec<Vec<DVec2>> {
        let (mesh, theirs) = (&self.world.mesh, &other.world.mesh);
        let (area, bounds) = (mesh.polygons[polygon].area, mesh.bounds_of(polygon));
        let mut near: Vec<PolygonId> = other.mesh.into_iter().flat_map(|tile| tile.polygons_within(bounds)).collect();
        near.sort_unstable_by_key(|cover| cover.0);
        near.dedup();
        let overlaps = |[min, max]: [Point; 2]| (min.cmplt(bounds[1]) & max.cmpgt(bounds[0])).all();
        near.retain(|&cover| theirs.polygons[cover].area == area && overlaps(theirs.bounds_of(cover)));
        self.world.uncovered(polygon, vec![mesh.corners(polygon)], other.world, &near)
    }
}

/// The parts of a convex outline to the left and to the right of a line.
fn split(outline: &[DVec2], from: DVec2, to: DVec2) -> [Vec<DVec2>; 2] {
    let mut parts = [Vec::new(), Vec::new()];
    for (&start, &end) in ring_pairs(outline) {
        let [here, there] = [start, end].map(|point| (to - from).perp_dot(point - from));
        parts[usize::from(here < 0.0)].push(start);
        if (here < 0.0) != (there < 0.0) {
            parts.iter_mut().for_each(|part| part.push(start.lerp(end, here / (here - there))));
        }
    }
    parts
}

fn is_sliver(outline: &[DVec2]) -> bool {
    let twice_area: f64 = ring_pairs(outline).map(|(a, b)| (a - outline[0]).perp_dot(b - outline[0])).sum();
    twice_area <= SLIVER_WIDTH * ring_pairs(outline).map(|(a, b)| a.distance(*b)).sum::<f64>()
}

fn union(a: [Vec3; 2], b: [Vec3; 2]) -> [Vec3; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}
