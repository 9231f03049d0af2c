//! A world's floor as triangles, to stand in for a level whose geometry is gone.

use glam::{DVec2, Vec3};

use super::{NavWorld, Surface};
use crate::plan::{UNITS_PER_CELL, turn};

/// Uneven floor is drawn with sides of at most this share of a tile.
const LONGEST_SIDE: f64 = 1.0 / 8.0;

impl NavWorld {
    /// They face up, and follow hills and stairs roughly.
    pub(crate) fn floor_triangles(&self) -> Vec<[Vec3; 3]> {
        let longest = (LONGEST_SIDE * f64::from(self.grid.tile_cells)).max(8.0) * UNITS_PER_CELL as f64;
        let (mut triangles, mut pending) = (Vec::new(), Vec::<[DVec2; 3]>::new());
        for polygon in self.mesh.polygon_ids() {
            let (sides, level) = (self.mesh.sides(polygon), self.level_height(polygon));
            let fan = sides.iter().map(|edge| [sides[0].from, edge.to, edge.from]);
            pending.extend(fan.filter(|&[a, b, c]| turn(a, b, c) != 0).map(|fan| fan.map(|corner| corner.as_dvec2())));
            let (is_uneven, floor) =
                (level.is_none() && self.source() == Surface::Grid, self.mesh_floors(polygon, level));
            while let Some(mut corners) = pending.pop() {
                let length = |side: usize| corners[side].distance_squared(corners[(side + 1) % 3]);
                let side = (0..3).fold(0, |best, side| if length(side) > length(best) { side } else { best });
                if is_uneven && length(side) > longest * longest {
                    corners.rotate_left(side);
                    let [a, b, c] = corners;
                    pending.extend([[a, a.midpoint(b), c], [a.midpoint(b), b, c]]);
                } else {
                    triangles.push(corners.map(|corner| self.grid.lattice.position(corner, floor(corner).height)));
                }
            }
        }
        triangles
    }
}
