//! The shape of a generated continent: its hills, rivers and coast, and where its towns and bridges are.
//!
//! Only arithmetic and square roots are used, so a seed gives the same land on every machine.

use glam::{IVec2, Vec2};

/// The height of river banks and of the shore, in metres. The water is at 0.
pub(super) const BANK_HEIGHT: f32 = 1.5;
const BED_HEIGHT: f32 = -3.0;

/// Distances from the middle of a river, in metres: to the foot of its bank, the top of it, and the foot of the hills.
const BED_WIDTH: f32 = 8.0;
const BANK_WIDTH: f32 = 20.0;
pub(super) const MEADOW_WIDTH: f32 = 40.0;

/// Over how many metres the hills rise from a meadow or a town to their full height.
const VALLEY_WIDTH: f32 = 200.0;

/// The distances between rivers, between a river's bridges, and between towns, in metres.
const RIVER_SPACING: f32 = 1000.0;
const BRIDGE_SPACING: f32 = 400.0;
const TOWN_SPACING: f32 = 500.0;

pub(super) const TOWN_RADIUS: f32 = 60.0;

pub(super) struct Land {
    /// The side of the square, in metres.
    pub(super) size: f32,
    seed: u32,
    /// Each town's middle and height, row by row.
    pub(super) towns: Vec<(Vec2, f32)>,
}

/// Rises smoothly from 0 to 1 between two values.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Land {
    pub(super) fn new(size: f32, seed: u32) -> Self {
        let mut land = Self { size, seed, towns: Vec::new() };
        let sites = || (0..).zip(land.spread(TOWN_SPACING));
        let town = |(cell, site): (IVec2, Vec2)| {
            let middle = site + (Vec2::new(land.random(cell, 1), land.random(cell, 2)) - 0.5) * TOWN_SPACING * 0.25;
            (middle, land.wild_height(middle))
        };
        let all =
            sites().flat_map(|(row, z)| sites().map(move |(column, x)| (IVec2::new(column, row), Vec2::new(x, z))));
        land.towns =
            all.map(town).filter(|&(middle, _)| land.distance_to_water(middle) > TOWN_RADIUS + MEADOW_WIDTH).collect();
        land
    }

    /// Evenly spaced coordinates across the land, about this far apart.
    fn spread(&self, spacing: f32) -> impl Iterator<Item = f32> + use<> {
        let (count, size) = ((self.size / spacing).round().max(1.0), self.size);
        (0..count as u32).map(move |index| ((index as f32 + 0.5) / count - 0.5) * size)
    }

    /// A number from 0 to 1 for each cell of each layer.
    pub(super) fn random(&self, cell: IVec2, layer: u32) -> f32 {
        let mix = |hash: u32, value: u32| {
            let product = (hash ^ value).wrapping_mul(0x9E37_79B1);
            (product ^ product >> 15).wrapping_mul(0x85EB_CA6B).rotate_left(13)
        };
        ([layer, cell.x as u32, cell.y as u32, layer].into_iter().fold(self.seed, mix) >> 8) as f32 / (1 << 24) as f32
    }

    /// Value noise from 0 to 1, with features of about `scale` metres.
    pub(super) fn noise(&self, point: Vec2, scale: f32, layer: u32) -> f32 {
        let (cell, within) =
            ((point / scale).floor().as_ivec2(), (point / scale).fract_gl().map(|own| ramp(0.0, 1.0, own)));
        let [near, far] = [0, 1].map(|z| {
            let [left, right] = [0, 1].map(|x| self.random(cell + IVec2::new(x, z), layer));
            left + (right - left) * within.x
        });
        near + (far - near) * within.y
    }

    /// The X of the middle of each river. They all run along Z.
    fn rivers_at(&self, z: f32) -> impl Iterator<Item = f32> {
        self.spread(RIVER_SPACING).map(move |x| x + (self.noise(Vec2::new(x, z), 330.0, 3) - 0.5) * 170.0)
    }

    pub(super) fn bridges(&self) -> Vec<Vec2> {
        self.spread(BRIDGE_SPACING).flat_map(|z| self.rivers_at(z).map(move |x| Vec2::new(x, z))).collect()
    }

    /// To the middle of the nearest river, or to as far out at sea.
    pub(super) fn distance_to_water(&self, point: Vec2) -> f32 {
        let to_sea = self.size / 2.0 - point.abs().max_element() - 40.0 * self.noise(point, 150.0, 4);
        self.rivers_at(point.y).map(|x| (point.x - x).abs()).fold(to_sea, f32::min)
    }

    fn wild_height(&self, point: Vec2) -> f32 {
        let distance = self.distance_to_water(point);
        let valley = BED_HEIGHT + (BANK_HEIGHT - BED_HEIGHT) * ramp(BED_WIDTH, BANK_WIDTH, distance);
        let hills =
            45.0 * self.noise(point, 420.0, 5) + 12.0 * self.noise(point, 130.0, 6) + 1.5 * self.noise(point, 35.0, 7);
        // The sides of these are too steep to climb.
        let crags = 22.0 * ramp(0.74, 0.8, self.noise(point, 170.0, 8));
        valley + (hills + crags) * ramp(MEADOW_WIDTH, MEADOW_WIDTH + VALLEY_WIDTH, distance)
    }

    /// The distance to the middle of the nearest town, and that town's height.
    pub(super) fn nearest_town(&self, point: Vec2) -> (f32, f32) {
        let nearest = self.towns.iter().min_by_key(|town| town.0.distance_squared(point).to_bits());
        nearest.map_or((f32::INFINITY, 0.0), |&(middle, height)| (middle.distance(point), height))
    }

    pub(super) fn height(&self, point: Vec2) -> f32 {
        let ((distance, level), wild) = (self.nearest_town(point), self.wild_height(point));
        let levelled = (1.0 - ramp(TOWN_RADIUS + 12.0, TOWN_RADIUS + 110.0, distance))
            * ramp(MEADOW_WIDTH, 2.0 * MEADOW_WIDTH, self.distance_to_water(point));
        wild + (level - wild) * levelled
    }
}
