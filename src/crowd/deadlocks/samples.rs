//! Covers the narrow floor round an agent with points, and a little of the open floor at each way out.

use glam::{IVec3, Vec3};
use rand::RngExt;
use rand::rngs::StdRng;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::common::tile_map::{DIAGONAL_OFFSETS, SIDE_OFFSETS};
use crate::crowd::plan_view;
use crate::crowd::scales::NEARBY;
use crate::crowd::terrain::Ground;
use crate::mesh::MeshLocation;

pub(super) struct Sample {
    pub(super) spot: MeshLocation,
    pub(super) position: Vec3,
    /// The distance to the nearest wall, up to the width of a narrow place.
    pub(super) clearance: f64,
    /// How far it is from narrow floor, in metres.
    pub(super) depth: f64,
    pub(super) neighbours: SmallVec<[u32; 8]>,
}

pub(super) struct Samples {
    /// In the order of their distance from the first.
    pub(super) all: Vec<Sample>,
    by_cell: FxHashMap<IVec3, u32>,
    /// A cell's sides, in metres.
    cell: Vec3,
    /// A corner of a cell.
    origin: Vec3,
}

impl Samples {
    /// The points are half a radius apart, or on a wall where that is in the way. They are shifted at random, so that a
    /// plan which fails for want of a good point is not made again. There are no more than `most`.
    pub(super) fn flood(
        ground: &mut Ground,
        from: MeshLocation,
        radius: f64,
        height: f32,
        most: usize,
        random: &mut StdRng,
    ) -> Self {
        let side = (radius / 2.0).max(ground.world.grid.lattice.cell_size() / 4.0);
        let cell = Vec3::new(side as f32, height, side as f32);
        let origin = cell * Vec3::new(random.random(), 0.0, random.random());
        let mut samples = Self { all: Vec::new(), by_cell: Default::default(), cell, origin };
        samples.add(ground, from, 0.0, radius);
        let mut next = 0;
        while let Some(&Sample { spot, position, depth, .. }) = samples.all.get(next) {
            let centre = plan_view(origin + (samples.cell_of(position).as_vec3() + 0.5) * cell);
            for offset in SIDE_OFFSETS.into_iter().chain(DIAGONAL_OFFSETS) {
                let reached = ground.slide(spot, centre + offset.as_dvec2() * side);
                let depth = depth + side * offset.as_dvec2().length();
                let other = samples.at(ground.position(reached)).or_else(|| {
                    let has_room = samples.all.len() < most && depth <= NEARBY * radius;
                    has_room.then(|| samples.add(ground, reached, depth, radius))
                });
                if let Some(other) = other.filter(|&other| other != next) {
                    samples.join(next, other);
                    samples.join(other, next);
                }
            }
            next += 1;
        }
        samples
    }

    fn add(&mut self, ground: &mut Ground, spot: MeshLocation, depth: f64, radius: f64) -> usize {
        let (position, (clearance, is_narrow)) = (ground.position(spot), ground.measure(spot, radius));
        self.by_cell.insert(self.cell_of(position), self.all.len() as u32);
        let depth = if is_narrow { 0.0 } else { depth };
        self.all.push(Sample { spot, position, clearance, depth, neighbours: SmallVec::new() });
        self.all.len() - 1
    }

    fn cell_of(&self, position: Vec3) -> IVec3 {
        ((position - self.origin) / self.cell).floor().as_ivec3()
    }

    fn join(&mut self, from: usize, to: usize) {
        if !self.all[from].neighbours.contains(&(to as u32)) {
            self.all[from].neighbours.push(to as u32);
        }
    }

    /// The sample in the same cell as a position, on its storey.
    fn at(&self, position: Vec3) -> Option<usize> {
        let cell = self.cell_of(position);
        let layers = [0, -1, 1].into_iter().filter_map(|up| self.by_cell.get(&cell.wrapping_add(IVec3::Y * up)));
        layers
            .map(|&index| index as usize)
            .find(|&index| (self.all[index].position.y - position.y).abs() < self.cell.y / 2.0)
    }

    /// A sample in the same cell as a position, or else in one beside that.
    pub(super) fn near(&self, position: Vec3) -> Option<usize> {
        let beside = SIDE_OFFSETS.map(|offset| Vec3::new(offset.x as f32, 0.0, offset.y as f32) * self.cell);
        self.at(position).or_else(|| beside.into_iter().find_map(|offset| self.at(position + offset)))
    }

    pub(super) fn spacing(&self) -> f32 {
        self.cell.x
    }
}
