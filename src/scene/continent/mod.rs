//! Generates the triangles of a continent from a seed: terrain, water, bridges, towns and woods.

mod land;

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::{Affine3A, IVec2, Vec2, Vec3};

use super::schema::Continent;
use super::shapes::Triangles;
use crate::common::files::Fault;
use crate::common::geometry::CellBounds;
use crate::common::math;
use crate::common::solids::{cuboid, lift, loft, rectangle};
use crate::level_types::transformed;
use land::{BANK_HEIGHT, Land, MEADOW_WIDTH, TOWN_RADIUS};

/// The side of a continent, in metres. A smaller one has no room for a town.
const SIZES: std::ops::RangeInclusive<f32> = 800.0..=8000.0;

/// The distances between the terrain's vertices, between houses, and between trees, in metres.
const VERTEX_SPACING: f32 = 8.0;
const HOUSE_SPACING: f32 = 17.0;
const TREE_SPACING: f32 = 18.0;

/// A colour, and whether what has it is baked.
pub(super) type Material = ([u8; 3], bool);

const GRASS: [Material; 3] = [([134, 181, 90], true), ([146, 189, 95], true), ([122, 170, 88], true)];
const ROOFS: [Material; 3] = [([200, 85, 61], true), ([79, 121, 168], true), ([92, 100, 115], true)];
const LEAVES: [Material; 2] = [([59, 122, 87], false), ([93, 156, 75], false)];
const SAND: Material = ([217, 195, 150], true);
const ROCK: Material = ([150, 146, 140], true);
const PAVING: Material = ([199, 185, 161], true);
const PLASTER: Material = ([244, 233, 210], true);
const TIMBER: Material = ([131, 92, 60], true);
const WATER: Material = ([86, 172, 208], false);

#[derive(Default)]
pub(super) struct Generated {
    pub(super) parts: BTreeMap<Material, Triangles>,
    /// The middle of each town's square, from one corner of the land to the other.
    pub(super) towns: Vec<Vec3>,
}

impl Continent {
    /// An upper bound on the number of triangles. The size must be in range.
    pub(super) fn triangle_count(&self) -> Result<usize, Fault> {
        if !SIZES.contains(&self.size.0) {
            let (least, most) = SIZES.into_inner();
            let cause = format!("a Continent's size must be from {least} to {most} metres");
            return Err(Fault::new(cause).at_field("size"));
        }
        Ok(4 * (self.size.0 / VERTEX_SPACING).powi(2) as usize)
    }

    pub(super) fn generate(&self) -> Generated {
        let land = Land::new(self.size.0, self.seed);
        let mut all = Generated::default();
        all.add_terrain(&land);
        (0..).zip(land.bridges()).for_each(|(number, middle)| all.add_bridge(middle, number % 3 == 2));
        for (number, &(middle, height)) in (0..).zip(&land.towns) {
            all.add_town(&land, number, lift(middle, height));
        }
        all.add_woods(&land);
        all
    }
}

impl Generated {
    fn add(&mut self, material: Material, triangles: impl IntoIterator<Item = [Vec3; 3]>) {
        self.parts.entry(material).or_default().extend(triangles);
    }

    /// There is no ground under the water, so only bridges cross it.
    fn add_terrain(&mut self, land: &Land) {
        let quads = (land.size / VERTEX_SPACING).round() as usize;
        let row = |z: usize| {
            let points = (0..=quads).map(|x| (Vec2::new(x as f32, z as f32) / quads as f32 - 0.5) * land.size);
            points.map(|point| lift(point, land.height(point))).collect::<Vec<_>>()
        };
        let rows: Vec<Vec<Vec3>> = (0..=quads).map(row).collect();
        for [near, far] in rows.array_windows() {
            for (&[a, d], &[b, c]) in near.array_windows().zip(far.array_windows()) {
                for triangle @ [a, b, c] in [[a, b, c], [a, c, d]] {
                    let middle = (a + b + c) / 3.0;
                    let point = Vec2::new(middle.x, middle.z);
                    let material = match middle.y {
                        _ if a.y.max(b.y).max(c.y) < 0.0 => continue,
                        ..0.3 => (SAND.0, false),
                        height if height < BANK_HEIGHT - 0.1 => SAND,
                        _ if (b - a).cross(c - a).normalize().y < 0.75 => ROCK,
                        _ if land.nearest_town(point).0 < TOWN_RADIUS => PAVING,
                        _ => GRASS[(land.noise(point, 60.0, 9) * GRASS.len() as f32) as usize % GRASS.len()],
                    };
                    self.add(material, [triangle]);
                }
            }
        }
        let [a, b, c, d] =
            rectangle(Vec2::splat(-land.size / 2.0), Vec2::splat(land.size / 2.0)).map(|corner| lift(corner, 0.0));
        self.add(WATER, [[a, b, c], [a, c, d]]);
    }

    /// A footbridge is too narrow for a cart.
    fn add_bridge(&mut self, middle: Vec2, is_footbridge: bool) {
        let deck = lift(middle, BANK_HEIGHT + 0.2);
        let half = Vec3::new(MEADOW_WIDTH - 6.0, 0.0, if is_footbridge { 0.9 } else { 3.0 });
        self.add(TIMBER, cuboid(deck - half.with_y(0.5), deck + half));
        for rail in [-1.0, 1.0].map(|side| deck + Vec3::Z * side * (half.z + 0.1)) {
            self.add(TIMBER, cuboid(rail - Vec3::new(22.0, 0.5, 0.1), rail + Vec3::new(22.0, 1.0, 0.1)));
        }
        for pier in [-10.0, 10.0].map(|along| deck + Vec3::X * along) {
            self.add(ROCK, cuboid(pier - half.with_x(1.0).with_y(4.0), pier + half.with_x(1.0).with_y(-0.5)));
        }
    }

    /// Houses stand in rows round an empty square. Their roofs are too steep to be floor.
    fn add_town(&mut self, land: &Land, number: u32, middle: Vec3) {
        self.towns.push(middle);
        let layer = |own: u32| 100 + 4 * number + own;
        let turn = math::rotation(Vec3::Y, land.random(IVec2::ZERO, layer(0)) * TAU);
        let frame = Affine3A::from_rotation_translation(turn, middle);
        let plots = CellBounds::of(IVec2::ZERO).grown(3).cells();
        for cell in plots.filter(|&cell| cell != IVec2::ZERO && land.random(cell, layer(0)) < 0.8) {
            let [first, second, third] = [1, 2, 3].map(|own| land.random(cell, layer(own)));
            let (at, half) = (cell.as_vec2() * HOUSE_SPACING, Vec2::new(4.0 + 2.5 * first, 3.0 + 1.5 * second));
            if at.length() > TOWN_RADIUS - 4.0 {
                continue;
            }
            let eaves = if third < 0.3 { 6.0 } else { 3.5 };
            self.add(PLASTER, transformed(cuboid(lift(at - half, -1.0), lift(at + half, eaves)), frame));
            let base = rectangle(at - half - 0.4, at + half + 0.4);
            let ridge = base.map(|corner| lift(corner.with_y(at.y), eaves + 1.2 * (half.y + 0.4)));
            let roof = loft(&base.map(|corner| lift(corner, eaves)), &ridge);
            self.add(ROOFS[(third * 30.0) as usize % ROOFS.len()], transformed(roof, frame));
        }
    }

    fn add_woods(&mut self, land: &Land) {
        for cell in CellBounds::of(IVec2::ZERO).grown((land.size / TREE_SPACING / 2.0) as i32).cells() {
            let [first, second, third] = [10, 11, 12].map(|layer| land.random(cell, layer));
            let point = (cell.as_vec2() + Vec2::new(first, second) - 0.5) * TREE_SPACING;
            let is_wooded = land.noise(point, 260.0, 13) > 0.55 + 0.25 * third;
            if !is_wooded
                || land.distance_to_water(point) < MEADOW_WIDTH
                || land.nearest_town(point).0 < 1.5 * TOWN_RADIUS
            {
                continue;
            }
            let (foot, height) = (land.height(point), 9.0 + 6.0 * first);
            let ring = |radius: f32, rise: f32, sides: u8| {
                let angles = (0..sides).map(|side| -TAU * (second + f32::from(side) / f32::from(sides)));
                angles.map(|angle| lift(point + math::direction(angle) * radius, foot + rise)).collect::<Vec<_>>()
            };
            self.add(TIMBER, loft(&ring(0.5, -3.0, 4), &ring(0.0, 6.0, 4)));
            self.add(LEAVES[usize::from(third > 0.4)], loft(&ring(height / 3.5, 2.8, 5), &ring(0.0, height, 5)));
        }
    }
}
