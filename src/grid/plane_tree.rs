//! Planes that fit a tile's floor, so that a line can be laid over it without looking at every cell.
//!
//! Each region that is not level has a tree of squares. Each square has the plane that fits the region's nodes in it
//! best, and knows how far off that is. A square that fits badly is cut into four.

use glam::{DVec2, Vec2};

use super::{GridTile, NavGrid, Node, Region};
use crate::common::geometry::{Cell, UNITS_PER_CELL, cell_at, cell_corner};

/// The side of the smallest squares, in cells.
const SMALLEST: i32 = 4;
/// A plane that is nowhere farther off than this many metres is not worth cutting up.
const CLOSE_FIT: f32 = 0.02;

#[derive(Clone, Copy, Debug)]
struct Square {
    /// At the tile's origin, in metres.
    height: f32,
    /// Metres of rise for each cell.
    gradient: Vec2,
    /// In metres. It is infinite if the square has no nodes.
    error: f32,
    /// The greatest rise or fall from one of its nodes to a neighbour in the tile.
    tallest_step: f32,
    /// The first of its four quarters, or 0 if it has none.
    quarters: u32,
}

impl Square {
    const EMPTY: Self =
        Self { height: 0.0, gradient: Vec2::ZERO, error: f32::INFINITY, tallest_step: 0.0, quarters: 0 };

    /// By least squares.
    fn fitted_to(samples: &[Sample]) -> Self {
        let count = samples.len() as f32;
        let (first, base) = (samples[0].place.as_vec2(), samples[0].height);
        let (mut middle, mut mean, mut spread, mut skew, mut trend) = (Vec2::ZERO, 0.0, Vec2::ZERO, 0.0, Vec2::ZERO);
        for sample in samples {
            let (offset, rise) = (sample.place.as_vec2() - first, sample.height - base);
            (middle, mean, trend) = (middle + offset, mean + rise, trend + offset * rise);
            (spread, skew) = (spread + offset * offset, skew + offset.x * offset.y);
        }
        (middle, mean) = (middle / count, mean / count);
        // The small addition keeps nodes that are all in one line from tilting the plane across that line.
        let spread = spread / count - middle * middle + 1e-3;
        let (skew, trend) = (skew / count - middle.x * middle.y, trend / count - middle * mean);
        let gradient = Vec2::new(spread.y * trend.x - skew * trend.y, spread.x * trend.y - skew * trend.x)
            / (spread.x * spread.y - skew * skew).max(1e-6);
        let height = base + mean - gradient.dot(first + middle + 0.5);
        // Separate bits of floor can happen to lie on a steep plane, which is then far off at the sides of their cells.
        let miss = |sample: &Sample| {
            let at_centre = (height + gradient.dot(sample.place.as_vec2() + 0.5) - sample.height).abs();
            at_centre + ((gradient.abs() - sample.steepness) / 2.0 - CLOSE_FIT).max(Vec2::ZERO).element_sum()
        };
        let error = samples.iter().map(miss).fold(0.0, |most, miss| if miss > most { miss } else { most });
        let tallest_step = samples.iter().fold(Vec2::ZERO, |most, sample| most.max(sample.steepness)).max_element();
        Self { height, gradient, error, tallest_step, quarters: 0 }
    }
}

#[derive(Clone, Copy)]
struct Sample {
    /// Within the tile.
    place: Cell,
    height: f32,
    /// The greatest rise or fall to a neighbour in the tile, along each axis.
    steepness: Vec2,
}

/// The roots come first, one for each region. There are none if every region is level.
#[derive(Debug)]
pub(super) struct PlaneTree(Vec<Square>);

impl PlaneTree {
    pub(super) fn new(origin: Cell, tile_cells: i32, nodes: &[Node], level_heights: &[Option<f32>]) -> Self {
        if level_heights.iter().all(Option::is_some) {
            return Self(Vec::new());
        }
        let mut regions = vec![Vec::new(); level_heights.len()];
        for (number, node) in (0u32..).zip(nodes).filter(|(_, node)| level_heights[node.region as usize].is_none()) {
            let [east, north, west, south] = node.links.map(|link| {
                nodes.get(number.wrapping_add(link) as usize).map_or(0.0, |next| (next.height - node.height).abs())
            });
            regions[node.region as usize].push(Sample {
                place: node.cell - origin,
                height: node.height,
                steepness: Vec2::new(east, north).max(Vec2::new(west, south)),
            });
        }
        let mut plane_tree = Self(vec![Square::EMPTY; regions.len()]);
        for (root, samples) in regions.iter_mut().enumerate() {
            plane_tree.fit(root, root_side(tile_cells), samples);
        }
        plane_tree
    }

    fn fit(&mut self, square: usize, side: i32, samples: &mut [Sample]) {
        if samples.is_empty() {
            return;
        }
        self.0[square] = Square::fitted_to(samples);
        if side > SMALLEST && self.0[square].error > CLOSE_FIT {
            let (first, half) = (self.0.len(), side / 2);
            self.0[square].quarters = first as u32;
            self.0.extend([Square::EMPTY; 4]);
            let rows = split(samples, |sample| sample.place.y & half == 0);
            let quarters = rows.into_iter().flat_map(|row| split(row, |sample| sample.place.x & half == 0));
            (first..).zip(quarters).for_each(|(quarter, samples)| self.fit(quarter, half, samples));
        }
    }
}

fn root_side(tile_cells: i32) -> i32 {
    (tile_cells as u32).next_power_of_two() as i32
}

fn split(samples: &mut [Sample], is_first: impl Fn(&Sample) -> bool) -> [&mut [Sample]; 2] {
    let mut count = 0;
    for place in 0..samples.len() {
        let goes_first = is_first(&samples[place]);
        samples.swap(count, place);
        count += usize::from(goes_first);
    }
    samples.split_at_mut(count).into()
}

/// A square of one region's floor.
pub(crate) struct FloorPlane {
    /// Its least and its greatest corner, in lattice units.
    pub(crate) bounds: [DVec2; 2],
    /// How far its nodes are from its plane at most, in metres.
    pub(crate) error: f32,
    /// No step from one of its nodes is taller.
    pub(crate) tallest_step: f32,
    origin: DVec2,
    square: Square,
}

impl FloorPlane {
    #[inline]
    pub(crate) fn height_at(&self, point: DVec2) -> f32 {
        self.square.height + self.square.gradient.dot(((point - self.origin) / UNITS_PER_CELL as f64).as_vec2())
    }
}

impl NavGrid {
    #[inline]
    fn plane_tree<'a>(&self, tile: &'a GridTile) -> &'a PlaneTree {
        let nodes = || self.nodes.slice(tile.nodes.clone());
        let fit = || PlaneTree::new(tile.origin, self.tile_cells, nodes(), &tile.contents.level_heights);
        tile.contents.plane_tree.get_or_init(fit)
    }

    /// Fits now the patches of every tile that has none yet.
    pub(crate) fn prepare_plane_trees(&self) {
        self.tiles.iter().for_each(|(_, tile)| _ = self.plane_tree(tile));
    }

    /// The largest patch round a point that is within `tolerance` metres of a region's floor, or else the smallest.
    /// The region must not be level.
    #[inline]
    pub(crate) fn floor_plane(&self, region: Region, point: DVec2, tolerance: f32) -> FloorPlane {
        let tile = &self.tiles[region.tile];
        let place = (cell_at(point) - tile.origin).clamp(Cell::ZERO, Cell::splat(self.tile_cells - 1));
        let squares = &self.plane_tree(tile).0;
        let (mut square, mut side) = (&squares[region.local as usize], root_side(self.tile_cells));
        while square.error > tolerance && square.quarters != 0 {
            side /= 2;
            let quarter = u32::from(place.x & side != 0) + 2 * u32::from(place.y & side != 0);
            square = &squares[(square.quarters + quarter) as usize];
        }
        let min = tile.origin + (place & -side);
        let [origin, min, max] = [tile.origin, min, min + side].map(|cell| cell_corner(cell).as_dvec2());
        FloorPlane {
            bounds: [min, max],
            error: square.error,
            tallest_step: if tile.tallest_exit > square.tallest_step { tile.tallest_exit } else { square.tallest_step },
            origin,
            square: *square,
        }
    }
}
