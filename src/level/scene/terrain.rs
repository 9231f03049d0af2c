//! The triangles of a terrain: a grid of heights with hills added.

use std::collections::VecDeque;
use std::f32::consts::PI;
use std::ops::Range;

use glam::{UVec2, Vec2, Vec3};

use super::format::{Hill, Terrain};
use super::shapes::{Triangles, cup, lift};
use super::values::vec2;
use crate::level::error::Fault;
use crate::level::intake::BATCH;
use crate::level::limits;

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

/// Its triangles, some at a time.
pub(super) fn batches(terrain: &Terrain) -> Result<impl Iterator<Item = Triangles>, Fault> {
    const STRETCH: u32 = BATCH as u32 / 2;
    let grid = Grid { terrain, quads: quads(terrain)? };
    let stretches =
        (0..grid.quads.y).flat_map(move |z| (0..grid.quads.x).step_by(STRETCH as usize).map(move |x| (x, z)));
    // The far sides of the latest row's stretches are the near sides of the next.
    let mut sides = VecDeque::new();
    let strips = stretches.map(move |(x, z)| {
        let columns = x..grid.quads.x.min(x + STRETCH) + 1;
        let near = if z == 0 { grid.row(columns.clone(), z) } else { sides.pop_front().unwrap_or_default() };
        let far = grid.row(columns, z + 1);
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

impl<'a> Grid<'a> {
    fn plan(self, x: u32, z: u32) -> Vec2 {
        let (width, length) = self.terrain.size;
        (Vec2::new(x as f32, z as f32) / self.quads.as_vec2() - 0.5) * Vec2::new(width.0, length.0)
    }

    /// `hills` has at least those that reach it.
    fn vertex(self, x: u32, z: u32, hills: impl Iterator<Item = &'a Hill>) -> Vec3 {
        let plan = self.plan(x, z);
        let rises = hills.map(|hill| match descent(hill, plan.distance(vec2(hill.at))) {
            1.0 => 0.0,
            descent => hill.height.0 * (1.0 + (descent * PI).cos()) / 2.0,
        });
        lift(plan, self.terrain.heights.get(z as usize).map_or(0.0, |row| row[x as usize].0) + rises.sum::<f32>())
    }

    fn row(self, columns: Range<u32>, z: u32) -> Vec<Vec3> {
        let reaches = |hill: &&Hill| descent(hill, (self.plan(0, z).y - vec2(hill.at).y).abs()) < 1.0;
        let hills: Vec<&Hill> = self.terrain.hills.iter().filter(reaches).collect();
        columns.map(|x| self.vertex(x, z, hills.iter().copied())).collect()
    }

    /// The sides and the underside.
    fn skirt(self, depth: f32) -> Triangles {
        let UVec2 { x: width, y: length } = self.quads;
        let near_half = (0..length).map(|z| (0, z)).chain((0..width).map(|x| (x, length)));
        let rim = near_half.clone().chain(near_half.map(|(x, z)| (width - x, length - z)));
        let rim: Vec<Vec3> = rim.map(|(x, z)| self.vertex(x, z, self.terrain.hills.iter())).collect();
        cup(&rim.iter().map(|corner| corner.with_y(-depth)).collect::<Vec<_>>(), &rim)
    }
}

/// From 0 on a hill's top to 1 at its foot.
fn descent(hill: &Hill, distance: f32) -> f32 {
    ((distance - hill.plateau.0) / (hill.radius.0 - hill.plateau.0).max(f32::EPSILON)).clamp(0.0, 1.0)
}
