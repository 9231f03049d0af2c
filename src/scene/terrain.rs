//! The triangles of a terrain: a grid of heights with hills added.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{UVec2, Vec2, Vec3};

use super::schema::{Hill, Terrain};
use super::shapes::Triangles;
use super::values::vec2;
use crate::common::files::{Fault, limits};
use crate::common::solids::{lift, loft_without_top};

/// The distance between vertices if the scene gives none, in metres.
const DEFAULT_SPACING: f32 = 1.0;

/// A terrain whose grid has been checked.
pub(super) struct TerrainGrid<'a> {
    terrain: &'a Terrain,
    /// In metres, along X and Z.
    size: Vec2,
    /// The number of quads along X and Z.
    quads: UVec2,
}

impl<'a> TerrainGrid<'a> {
    pub(super) fn new(terrain: &'a Terrain) -> Result<Self, Fault> {
        let (size, rows) = (Vec2::new(terrain.size.0.0, terrain.size.1.0), &terrain.heights);
        let is_grid = |columns: usize| rows.len().min(columns) >= 2 && rows.iter().all(|row| row.len() == columns);
        let quads = match rows.first().map(Vec::len) {
            None => (size / terrain.spacing.map_or(DEFAULT_SPACING, f32::from)).round().max(Vec2::ONE).as_uvec2(),
            Some(columns) if terrain.spacing.is_none() && is_grid(columns) => {
                UVec2::new(columns as u32 - 1, rows.len() as u32 - 1)
            }
            Some(_) => {
                let cause = "a Terrain's heights need 2 or more rows of one length, of 2 or more, and no spacing";
                return Err(Fault::new(cause));
            }
        };
        limits::check_triangles((quads.x as usize).saturating_mul(quads.y as usize).saturating_mul(2))?;
        Ok(Self { terrain, size, quads })
    }

    /// An upper bound on the number of triangles.
    pub(super) fn triangle_count(&self) -> usize {
        let quads = self.quads.as_usizevec2();
        // Each edge of the rim adds two triangles to the sides and one to the underside.
        let rim_edges = self.terrain.depth.map_or(0, |_| 2 * quads.element_sum());
        2 * quads.element_product() + 3 * rim_edges
    }

    /// The number of vertices under each hill, summed over the hills.
    pub(super) fn hill_samples(&self) -> usize {
        let footprints = self.terrain.hills.iter().map(|hill| self.footprint(hill));
        footprints.map(|[columns, rows]| columns.len() * rows.len()).fold(0, usize::saturating_add)
    }

    pub(super) fn triangles(&self) -> Triangles {
        let UVec2 { x: width, y: length } = self.quads;
        let hill_heights = self.hill_heights();
        let vertex = |(x, z): (u32, u32)| {
            let base = self.terrain.heights.get(z as usize).map_or(0.0, |row| row[x as usize].0);
            lift(self.position(x, z), base + hill_heights[self.index(x, z)])
        };
        let mut triangles = Vec::with_capacity(self.triangle_count());
        for z in 0..length {
            for x in 0..width {
                let [a, b, c, d] = [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)].map(vertex);
                // The diagonals alternate, so that slopes look the same in every direction.
                let halves = if (x + z).is_multiple_of(2) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
                triangles.extend(halves);
            }
        }
        if let Some(depth) = self.terrain.depth {
            let near_half = (0..length).map(|z| (0, z)).chain((0..width).map(|x| (x, length)));
            let far_half = near_half.clone().map(|(x, z)| (width - x, length - z));
            let rim: Vec<Vec3> = near_half.chain(far_half).map(vertex).collect();
            let underside: Vec<Vec3> = rim.iter().map(|corner| corner.with_y(-depth.0)).collect();
            triangles.extend(loft_without_top(&underside, &rim));
        }
        triangles
    }

    /// What the hills add to the height of each vertex.
    fn hill_heights(&self) -> Vec<f32> {
        let mut heights = vec![0.0; (self.quads + 1).element_product() as usize];
        for hill in &self.terrain.hills {
            let [columns, rows] = self.footprint(hill);
            for z in rows {
                for x in columns.clone() {
                    heights[self.index(x, z)] += hill_height(hill, self.position(x, z));
                }
            }
        }
        heights
    }

    fn index(&self, x: u32, z: u32) -> usize {
        (z * (self.quads.x + 1) + x) as usize
    }

    /// Where a vertex is in plan view.
    fn position(&self, x: u32, z: u32) -> Vec2 {
        (Vec2::new(x as f32, z as f32) / self.quads.as_vec2() - 0.5) * self.size
    }

    /// The columns and the rows of the vertices that a hill may reach.
    fn footprint(&self, hill: &Hill) -> [Range<u32>; 2] {
        let reach = hill.radius.0.max(hill.plateau.0 + f32::EPSILON);
        let in_quads = |offset: f32| ((vec2(hill.at) + offset) / self.size + 0.5) * self.quads.as_vec2();
        // One more vertex each way allows for rounding.
        let [first, end] = [in_quads(-reach) - 1.0, in_quads(reach) + 2.0].map(|at| at.as_uvec2().min(self.quads + 1));
        if first.cmplt(end).all() { [first.x..end.x, first.y..end.y] } else { [0..0, 0..0] }
    }
}

/// A hill falls by a cosine from the edge of its plateau to its radius.
fn hill_height(hill: &Hill, point: Vec2) -> f32 {
    let descent = (point.distance(vec2(hill.at)) - hill.plateau.0) / (hill.radius.0 - hill.plateau.0).max(f32::EPSILON);
    if descent >= 1.0 { 0.0 } else { hill.height.0 * (1.0 + libm::cosf(descent.max(0.0) * PI)) / 2.0 }
}
