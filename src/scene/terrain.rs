//! The triangles of a terrain: a grid of heights with hills added.

use std::collections::VecDeque;
use std::f32::consts::PI;
use std::ops::Range;

use glam::{UVec2, Vec2, Vec3};

use super::format::{Hill, Terrain};
use super::shapes::Triangles;
use super::values::vec2;
use crate::common::files::{Fault, limits};
use crate::common::solids::{cup, lift};
use crate::formats::intake::BATCH;

/// How many quads of a row are made at once.
const STRETCH: u32 = BATCH as u32 / 2;

/// How many there are along X and along Z.
pub(super) fn quads(terrain: &Terrain) -> Result<UVec2, Fault> {
    let size = Vec2::new(terrain.size.0.0, terrain.size.1.0);
    let rows = &terrain.heights;
    let quads = match rows.first() {
        None => (size / terrain.spacing.map_or(1.0, |spacing| spacing.0)).round().max(Vec2::ONE).as_uvec2(),
        Some(first)
            if terrain.spacing.is_none()
                && rows.len().min(first.len()) >= 2
                && rows.iter().all(|row| row.len() == first.len()) =>
        {
            UVec2::new(first.len() as u32 - 1, rows.len() as u32 - 1)
        }
        Some(_) => {
            return Err(Fault::new(
                "a Terrain's heights need 2 or more rows of one length, of 2 or more, and no spacing",
            ));
        }
    };
    limits::check_triangles((quads.x as usize).saturating_mul(quads.y as usize).saturating_mul(2)).map(|()| quads)
}

/// How often a hill is measured: at every point under it, at every point of the rim, and once for each stretch.
pub(super) fn hill_samples(terrain: &Terrain, quads: UVec2) -> usize {
    let (grid, rim) = (Grid { terrain, quads }, 2 * quads.element_sum() as usize);
    let for_any = quads.x.div_ceil(STRETCH) as usize * quads.y as usize + terrain.depth.map_or(0, |_| rim);
    let each = terrain.hills.iter().map(|hill| grid.under(hill)).map(|[columns, rows]| columns.len() * rows.len());
    each.fold(0, |sum, under| sum.saturating_add(under + for_any))
}

/// Its triangles, some at a time.
pub(super) fn batches(terrain: &Terrain) -> Result<impl Iterator<Item = Triangles>, Fault> {
    let grid = Grid { terrain, quads: quads(terrain)? };
    let hills: Vec<_> = terrain.hills.iter().map(|hill| (hill, grid.under(hill))).collect();
    let stretches =
        (0..grid.quads.y).flat_map(move |z| (0..grid.quads.x).step_by(STRETCH as usize).map(move |x| (x, z)));
    // The far sides of the latest row's stretches are the near sides of the next.
    let mut sides = VecDeque::new();
    let strips = stretches.map(move |(x, z)| {
        let columns = x..grid.quads.x.min(x + STRETCH) + 1;
        let near = if z == 0 { grid.row(columns.clone(), z, &hills) } else { sides.pop_front().unwrap_or_default() };
        let far = grid.row(columns, z + 1, &hills);
        let triangles = strip(&near, &far, x + z);
        sides.push_back(far);
        triangles
    });
    Ok(strips.chain(terrain.depth.into_iter().map(move |depth| grid.skirt(depth.0))))
}

/// The quads between two rows of vertices. Their diagonals alternate, which gives the slopes no grain.
fn strip(near: &[Vec3], far: &[Vec3], parity: u32) -> Triangles {
    let quads = near.array_windows().zip(far.array_windows()).zip(parity..).map(|((&[a, d], &[b, c]), parity)| {
        if parity.is_multiple_of(2) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
    });
    quads.collect::<Vec<_>>().into_flattened()
}

#[derive(Clone, Copy)]
struct Grid<'a> {
    terrain: &'a Terrain,
    quads: UVec2,
}

impl Grid<'_> {
    fn plan(self, x: u32, z: u32) -> Vec2 {
        let (width, length) = self.terrain.size;
        (Vec2::new(x as f32, z as f32) / self.quads.as_vec2() - 0.5) * Vec2::new(width.0, length.0)
    }

    /// The columns and the rows of the vertices that a hill may reach.
    fn under(self, hill: &Hill) -> [Range<u32>; 2] {
        let (size, quads) = (Vec2::new(self.terrain.size.0.0, self.terrain.size.1.0), self.quads.as_vec2());
        let reach = hill.radius.0.max(hill.plateau.0 + f32::EPSILON);
        // One more each way allows for rounding.
        let [first, end] = [(-reach, -1.0), (reach, 2.0)].map(|(offset, more)| {
            (((vec2(hill.at) + offset) / size + 0.5) * quads + more).as_uvec2().min(self.quads + 1)
        });
        [first.x..end.x, first.y..end.y]
    }

    fn vertex(self, x: u32, z: u32, rise: f32) -> Vec3 {
        lift(self.plan(x, z), self.terrain.heights.get(z as usize).map_or(0.0, |row| row[x as usize].0) + rise)
    }

    fn row(self, columns: Range<u32>, z: u32, hills: &[(&Hill, [Range<u32>; 2])]) -> Vec<Vec3> {
        let mut rises = vec![0.0; columns.len()];
        for (hill, [under, _]) in hills.iter().filter(|(_, [_, rows])| rows.contains(&z)) {
            for x in under.start.max(columns.start)..under.end.min(columns.end) {
                rises[(x - columns.start) as usize] += rise(hill, self.plan(x, z));
            }
        }
        columns.zip(rises).map(|(x, rise)| self.vertex(x, z, rise)).collect()
    }

    /// The sides and the underside.
    fn skirt(self, depth: f32) -> Triangles {
        let UVec2 { x: width, y: length } = self.quads;
        let near_half = (0..length).map(|z| (0, z)).chain((0..width).map(|x| (x, length)));
        let rim = near_half.clone().chain(near_half.map(|(x, z)| (width - x, length - z)));
        let rises = |plan| self.terrain.hills.iter().fold(0.0, |sum, hill| sum + rise(hill, plan));
        let rim: Vec<Vec3> = rim.map(|(x, z)| self.vertex(x, z, rises(self.plan(x, z)))).collect();
        cup(&rim.iter().map(|corner| corner.with_y(-depth)).collect::<Vec<_>>(), &rim)
    }
}

fn rise(hill: &Hill, plan: Vec2) -> f32 {
    let descent = (plan.distance(vec2(hill.at)) - hill.plateau.0) / (hill.radius.0 - hill.plateau.0).max(f32::EPSILON);
    if descent >= 1.0 { 0.0 } else { hill.height.0 * (1.0 + (descent.max(0.0) * PI).cos()) / 2.0 }
}
