//! Measures the headroom under a sloping ceiling.
//!
//! Elsewhere, headroom runs from the highest floor in a cell to the lowest ceiling in it. Over stairs and ramps those
//! are at opposite ends of the cell, so that falls short by as much as the ceiling rises in a cell or two. Where it
//! fails, the headroom is measured again, straight up from each corner of the floor.

use glam::Vec3Swizzles;

use crate::bake::Config;
use crate::bake::heightfield::clip::{ClipPolygon, X, Z};
use crate::bake::heightfield::{Face, Fragment};
use crate::common::geometry::Cell;
use crate::common::settings::HEIGHT_TOLERANCE;

/// A face is a ceiling and not a wall if the Y of its unit normal is at least this far from 0, which is a slope of 60°.
const CEILING_NORMAL_Y: f32 = 0.5;

fn is_ceiling(face: &Face) -> bool {
    face.plan_area != 0 && face.normal.y.abs() >= CEILING_NORMAL_Y
}

pub(super) fn is_sloping_ceiling(face: &Face) -> bool {
    is_ceiling(face) && face.half_rise() > 0.0
}

/// Whether a gap that seems too low is high enough to be worth measuring again.
#[inline]
pub(super) fn is_near_miss(gap: f32, config: &Config) -> bool {
    gap > config.headroom / 2.0
}

/// Whether there is headroom between some fragments `above`, and those `below` in `cell`, which run from the highest top
/// down. A ceiling from a neighbouring cell is continued over this one.
#[cold]
pub(super) fn has_headroom(
    above: &[Fragment],
    below: &[Fragment],
    cell: Cell,
    faces: &[&Face],
    config: &Config,
) -> bool {
    let Some(top) = below.first().map(|highest| highest.high) else { return false };
    let mut too_low = above.iter().filter(|fragment| fragment.low - top < config.headroom);
    let sloping = too_low.clone().filter(|fragment| fragment.face(faces).is_some_and(is_sloping_ceiling));
    let lowest_slope = sloping.fold(f32::INFINITY, |lowest, fragment| lowest.min(fragment.low));
    too_low.all(|upper| match upper.face(faces).filter(|face| is_ceiling(face)) {
        Some(ceiling) if is_sloping_ceiling(ceiling) => {
            let mut in_reach = below.iter().take_while(|lower| upper.low - lower.high < config.headroom);
            // The inside of a solid ends at a face, which is tested in its place.
            in_reach.all(|lower| {
                lower.face(faces).is_none_or(|floor| clears(ceiling, upper.low, floor, cell, config.headroom))
            })
        }
        Some(_) => false,
        // The sides and the inside of a sloping slab reach as low as its underside, but no lower.
        None => upper.low >= lowest_slope - HEIGHT_TOLERANCE,
    })
}

/// Whether a ceiling, which is nowhere lower than `lowest`, is `headroom` above all of a floor that lies in a cell.
fn clears(ceiling: &Face, lowest: f32, floor: &Face, cell: Cell, headroom: f32) -> bool {
    let min = cell.as_dvec2();
    let part = ClipPolygon::new(&floor.corners).between::<Z>(min.y, min.y + 1.0).between::<X>(min.x, min.x + 1.0);
    let is_clear = |corner: &glam::DVec3| ceiling.plane_height(corner.xz()).max(lowest) - corner.y as f32 >= headroom;
    match part.corners() {
        // The floor bridges a gap here, and lies beside the cell.
        [] => is_clear(&(min + 0.5).extend(floor.plane_height(min + 0.5).into()).xzy()),
        corners => corners.iter().all(is_clear),
    }
}
