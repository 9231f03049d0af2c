//! A quadtree of planes that approximate a tile's floor, so that a path gets heights without visiting every cell.
//!
//! Each region that is not level has a tree of squares. A square holds the best-fitting plane through the region's
//! nodes inside it, and that plane's error. A square whose plane fits badly is split into four.

use glam::{DVec2, Vec2};

use super::{GridTile, NavGrid, Node, Region};
use crate::common::geometry::{Cell, UNITS_PER_CELL, cell_at, cell_corner};

/// The side of the smallest squares, in cells. Below this, sampling the cells is as quick.
const MIN_SIDE: i32 = 4;

/// The error below which a square is not split, in metres. It is well within a path's default height tolerance.
const CLOSE_FIT: f32 = 0.02;

/// Added to the variance of the positions, in square cells. It keeps nodes that lie in one line from tilting the plane
/// across that line.
const REGULARISATION: f32 = 1e-3;

/// The smallest determinant that the fit divides by, in case rounding has cancelled the regularisation.
const MIN_DETERMINANT: f32 = 1e-6;

#[derive(Clone, Copy, Debug)]
struct Square {
    /// The plane's height at the tile's origin, in metres.
    height: f32,
    /// Metres of rise for each cell.
    gradient: Vec2,
    /// The farthest that the floor is from the plane, in metres. It is infinite if the square has no nodes.
    error: f32,
    /// The largest height difference between a node of the square and a neighbour in the tile, in metres.
    tallest_step: f32,
    /// The index of the first of the square's four children, or 0 for a leaf.
    quarters: u32,
}

impl Square {
    const EMPTY: Self =
        Self { height: 0.0, gradient: Vec2::ZERO, error: f32::INFINITY, tallest_step: 0.0, quarters: 0 };

    /// Fits a plane by least squares. There must be at least one sample.
    fn fitted_to(samples: &[Sample]) -> Self {
        let count = samples.len() as f32;
        // Measuring from the first sample keeps the sums small, and so precise.
        let (first, base) = (samples[0].cell.as_vec2(), samples[0].height);
        let [mut sum_offset, mut sum_squares, mut sum_offset_rise] = [Vec2::ZERO; 3];
        let [mut sum_rise, mut sum_xz] = [0.0; 2];
        for sample in samples {
            let (offset, rise) = (sample.cell.as_vec2() - first, sample.height - base);
            sum_offset += offset;
            sum_rise += rise;
            sum_offset_rise += offset * rise;
            sum_squares += offset * offset;
            sum_xz += offset.x * offset.y;
        }
        let (mean_offset, mean_rise) = (sum_offset / count, sum_rise / count);
        let variance = sum_squares / count - mean_offset * mean_offset + REGULARISATION;
        let covariance = sum_xz / count - mean_offset.x * mean_offset.y;
        let trend = sum_offset_rise / count - mean_offset * mean_rise;
        let determinant = (variance.x * variance.y - covariance * covariance).max(MIN_DETERMINANT);
        let gradient =
            Vec2::new(variance.y * trend.x - covariance * trend.y, variance.x * trend.y - covariance * trend.x)
                / determinant;
        let height = base + mean_rise - gradient.dot(first + mean_offset + 0.5);
        // Separate pieces of floor can happen to lie on a steep plane, which is then wrong at the edges of their cells.
        let error_at = |sample: &Sample| {
            let at_centre = (height + gradient.dot(sample.cell.as_vec2() + 0.5) - sample.height).abs();
            at_centre + ((gradient.abs() - sample.steepness) / 2.0 - CLOSE_FIT).max(Vec2::ZERO).element_sum()
        };
        let error = samples.iter().map(error_at).fold(0.0, |worst, error| if error > worst { error } else { worst });
        let tallest_step = samples.iter().fold(Vec2::ZERO, |most, sample| most.max(sample.steepness)).max_element();
        Self { height, gradient, error, tallest_step, quarters: 0 }
    }
}

#[derive(Clone, Copy)]
struct Sample {
    /// The node's cell, relative to the tile's origin.
    cell: Cell,
    height: f32,
    /// The largest height difference to a neighbour in the tile along each axis, in metres.
    steepness: Vec2,
}

/// The squares of one tile. The roots come first, one for each region. The list is empty if every region is level.
#[derive(Debug)]
pub(super) struct PlaneTree(Vec<Square>);

impl PlaneTree {
    pub(super) fn new(origin: Cell, tile_cells: i32, nodes: &[Node], level_heights: &[Option<f32>]) -> Self {
        if level_heights.iter().all(Option::is_some) {
            return Self(Vec::new());
        }
        let mut regions = vec![Vec::new(); level_heights.len()];
        for (index, node) in (0u32..).zip(nodes).filter(|(_, node)| level_heights[node.region as usize].is_none()) {
            let [east, north, west, south] = node.links.map(|link| {
                nodes.get(index.wrapping_add(link) as usize).map_or(0.0, |next| (next.height - node.height).abs())
            });
            regions[node.region as usize].push(Sample {
                cell: node.cell - origin,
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
        if side > MIN_SIDE && self.0[square].error > CLOSE_FIT {
            let (first, half) = (self.0.len(), side / 2);
            self.0[square].quarters = first as u32;
            self.0.extend([Square::EMPTY; 4]);
            let rows = partition(samples, |sample| sample.cell.y & half == 0);
            let quarters = rows.into_iter().flat_map(|row| partition(row, |sample| sample.cell.x & half == 0));
            (first..).zip(quarters).for_each(|(quarter, samples)| self.fit(quarter, half, samples));
        }
    }
}

fn root_side(tile_cells: i32) -> i32 {
    (tile_cells as u32).next_power_of_two() as i32
}

/// Moves the samples that satisfy `is_first` to the front, without branching, and returns both groups.
fn partition(samples: &mut [Sample], is_first: impl Fn(&Sample) -> bool) -> [&mut [Sample]; 2] {
    let mut count = 0;
    for index in 0..samples.len() {
        let goes_first = is_first(&samples[index]);
        samples.swap(count, index);
        count += usize::from(goes_first);
    }
    samples.split_at_mut(count).into()
}

/// The plane that approximates one square of a region's floor.
pub(crate) struct FloorPlane {
    /// The square's minimum and maximum corners, in lattice units.
    pub(crate) bounds: [DVec2; 2],
    /// The farthest that the floor is from the plane, in metres.
    pub(crate) error: f32,
    /// An upper bound on the height of any step from a node in the square, in metres.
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

    /// Builds every plane tree that is still missing, so that no query has to.
    pub(crate) fn prepare_plane_trees(&self) {
        for (_, tile) in self.tiles.iter() {
            self.plane_tree(tile);
        }
    }

    /// The plane of the largest square round a point whose error is within `tolerance` metres, or else that of the
    /// leaf. The region must not be level.
    #[inline]
    pub(crate) fn floor_plane(&self, region: Region, point: DVec2, tolerance: f32) -> FloorPlane {
        let tile = &self.tiles[region.tile];
        let cell = (cell_at(point) - tile.origin).clamp(Cell::ZERO, Cell::splat(self.tile_cells - 1));
        let squares = &self.plane_tree(tile).0;
        let (mut square, mut side) = (&squares[region.local as usize], root_side(self.tile_cells));
        while square.error > tolerance && square.quarters != 0 {
            side /= 2;
            let quarter = u32::from(cell.x & side != 0) + 2 * u32::from(cell.y & side != 0);
            square = &squares[(square.quarters + quarter) as usize];
        }
        let min = tile.origin + (cell & -side);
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
