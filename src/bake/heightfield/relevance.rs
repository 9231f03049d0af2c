//! Leaves out the faces that are too far from any floor to matter, such as a high ceiling or the upper part of a tower.

use super::{Enclosure, Face, Window};
use crate::bake::Config;
use crate::common::geometry::Cell;

/// The window is divided into this many blocks along each axis.
const BLOCKS: i32 = 16;

/// Its heights are divided into this many bands, which are the bits of a mask.
const BANDS: u32 = u64::BITS;

/// Keeps the faces that an agent of any size could stand on or touch. `reach` is in cells.
pub(crate) fn keep_near_floor(faces: &mut Vec<&Face>, window: Window, reach: i32, configs: &[Config]) {
    let step = configs.iter().map(|config| f64::from(config.step)).fold(0.0, f64::max);
    let headroom = configs.iter().map(|config| f64::from(config.headroom)).fold(0.0, f64::max);
    // A floor may lie a step from its face, on a bevel, and its neighbours a step from that.
    let heights_that_matter = |face: &Face| {
        let (low, high) = face.heights();
        match face.enclosure {
            // Everything under a lid decides how far down it is solid.
            Enclosure::Lid(_) => Some((f64::NEG_INFINITY, high + 2.0 * step + headroom)),
            _ if configs.iter().any(|config| face.is_walkable(config)) => {
                Some((low - 3.0 * step, high + 2.0 * step + headroom))
            }
            _ => None,
        }
    };
    let heights = faces.iter().map(|face| face.heights());
    let (lowest, highest) = heights.fold((f64::MAX, f64::MIN), |all, own| (all.0.min(own.0), all.1.max(own.1)));
    let bands_per_metre = f64::from(BANDS) / (highest - lowest + headroom);
    let mask = |(low, high): (f64, f64)| {
        let [first, last] = [low, high].map(|height| (((height - lowest) * bands_per_metre) as u32).min(BANDS - 1));
        (u64::MAX << first) & (u64::MAX >> (BANDS - 1 - last))
    };
    let blocks_per_cell = BLOCKS as f32 / window.size.as_vec2();
    let blocks = |face: &Face, reach: i32| {
        let cells = face.cells().grown(reach);
        let block = |cell: Cell| ((cell - window.min).as_vec2() * blocks_per_cell).as_ivec2();
        let [min, max] = [cells.min, cells.max].map(|cell| block(cell).clamp(Cell::ZERO, Cell::splat(BLOCKS - 1)));
        (min.y..max.y + 1).map(move |z| (z * BLOCKS + min.x) as usize..(z * BLOCKS + max.x + 1) as usize)
    };

    let mut masks = [0u64; (BLOCKS * BLOCKS) as usize];
    let mark = |face: &&Face| {
        let own = heights_that_matter(face).map(mask);
        if let Some(own) = own {
            blocks(face, reach).for_each(|row| masks[row].iter_mut().for_each(|mask| *mask |= own));
        }
        // The top and the bottom of a solid may be far from the floor that it buries.
        own.is_some() || face.entering() != 0
    };
    let mut is_needed = faces.iter().map(mark).collect::<Vec<_>>().into_iter();
    faces.retain(|face| {
        is_needed.next() == Some(true) || {
            let own = mask(face.heights());
            blocks(face, 0).any(|row| masks[row].iter().any(|mask| mask & own != 0))
        }
    });
}
