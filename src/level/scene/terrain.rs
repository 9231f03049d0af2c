//! The triangles of a terrain: a grid of heights with hills added.

use std::f32::consts::PI;

use glam::{UVec2, Vec2, Vec3};

use super::format::Terrain;
use super::shapes::{Triangles, cup, lift};
use super::values::vec2;
use crate::level::error::Fault;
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

pub(super) fn triangles(terrain: &Terrain) -> Result<Triangles, Fault> {
    let (size, rows, quads) = (Vec2::new(terrain.size.0.0, terrain.size.1.0), &terrain.heights, quads(terrain)?);
    let vertex = |x: u32, z: u32| {
        let plan = (Vec2::new(x as f32, z as f32) / quads.as_vec2() - 0.5) * size;
        let hills = terrain.hills.iter().map(|hill| {
            let slope_width = (hill.radius.0 - hill.plateau.0).max(f32::EPSILON);
            let descent = ((plan.distance(vec2(hill.at)) - hill.plateau.0) / slope_width).clamp(0.0, 1.0);
            hill.height.0 * (1.0 + (descent * PI).cos()) / 2.0
        });
        lift(plan, rows.get(z as usize).map_or(0.0, |row| row[x as usize].0) + hills.sum::<f32>())
    };
    let quad = |x: u32, z: u32| {
        let [a, b, c, d] = [vertex(x, z), vertex(x, z + 1), vertex(x + 1, z + 1), vertex(x + 1, z)];
        // Alternating diagonals give the slopes no grain.
        if (x + z).is_multiple_of(2) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
    };
    let mut triangles: Triangles = (0..quads.y).flat_map(|z| (0..quads.x).flat_map(move |x| quad(x, z))).collect();
    if let Some(depth) = terrain.depth {
        let (width, length) = (quads.x, quads.y);
        let near_half = (0..length).map(|z| (0, z)).chain((0..width).map(|x| (x, length)));
        let rim = near_half.clone().chain(near_half.map(|(x, z)| (width - x, length - z)));
        let rim: Vec<Vec3> = rim.map(|(x, z)| vertex(x, z)).collect();
        triangles.extend(cup(&rim.iter().map(|corner| corner.with_y(-depth.0)).collect::<Vec<_>>(), &rim));
    }
    Ok(triangles)
}
