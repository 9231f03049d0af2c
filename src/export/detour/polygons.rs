//! Splits a mesh's polygons into pieces of at most six corners, and gives each its heights.

use glam::{DVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::common::area::AreaType;
use crate::common::convex;
use crate::common::geometry::ring_pairs;
use crate::export::pieces::{area_normal, is_planar};
use crate::world::NavWorld;

pub(super) const MAX_CORNERS: usize = 6;

/// A piece's corners and its detail vertices share 8-bit indices.
const MAX_DETAIL_VERTICES: usize = u8::MAX as usize - MAX_CORNERS;

pub(super) struct Piece {
    /// Anticlockwise from above, as Detour has them.
    pub(super) corners: Vec<Vec3>,
    /// The index of the piece across the side that starts at each corner.
    pub(super) neighbours: Vec<Option<usize>>,
    pub(super) area: AreaType,
    /// Further vertices for the heights, which are numbered after the corners.
    pub(super) detail: Vec<Vec3>,
    pub(super) triangles: Vec<[u8; 3]>,
}

/// A corner, with the polygon across the side that starts there.
type Corner = (Vec3, Option<usize>);

pub(super) fn split(world: &NavWorld) -> Vec<Piece> {
    let (mut pieces, mut sides) = (Vec::new(), Vec::new());
    for polygon in world.polygons() {
        let corners = polygon.sides().map(|side| (side.ends()[1], side.neighbour().map(|other| other.index())));
        let (mut outlines, surface) = (vec![corners.collect::<Vec<Corner>>()], polygon.surface());
        outlines[0].reverse();
        while let Some(outline) = outlines.pop() {
            if outline.len() > MAX_CORNERS {
                outlines.extend(halves(&outline, polygon.index()));
                continue;
            }
            for (side, (&(from, across), &(to, _))) in ring_pairs(&outline).enumerate() {
                let [from, to] = [from, to].map(|end| end.xz().to_array().map(f32::to_bits));
                sides.extend(across.map(|across| ((polygon.index(), across, from, to), (pieces.len(), side))));
            }
            pieces.push(Piece::new(outline.iter().map(|corner| corner.0).collect(), polygon.area_type(), &surface));
        }
    }
    let owners: FxHashMap<_, _> = sides.iter().copied().collect();
    for ((own, across, from, to), (piece, side)) in sides {
        pieces[piece].neighbours[side] = owners.get(&(across, own, to, from)).map(|owner| owner.0);
    }
    pieces
}

/// Cuts an outline along the diagonal that leaves the fewest pieces in the end, and then the least narrow. A side often has
/// several corners in line, and a cut along it would leave a piece with no area.
fn halves(outline: &[Corner], polygon: usize) -> [Vec<Corner>; 2] {
    let count = outline.len();
    let cut = |(first, last): (usize, usize)| {
        [(first, last), (last, first + count)].map(|(from, to)| {
            let corners = (from..to).map(|index| outline[index % count]);
            corners.chain([(outline[to % count].0, Some(polygon))]).collect::<Vec<Corner>>()
        })
    };
    let merit = |halves: &[Vec<Corner>; 2]| {
        let areas =
            halves.each_ref().map(|half| area_normal(&half.iter().map(|corner| corner.0).collect::<Vec<_>>()).y);
        let pieces: usize = halves.iter().map(|half| (half.len() - 2).div_ceil(MAX_CORNERS - 2)).sum();
        let least = areas[0].min(areas[1]);
        (least > 1e-3 * (areas[0] + areas[1]), std::cmp::Reverse(pieces), least.max(0.0).to_bits())
    };
    let diagonals =
        (0..count).flat_map(|first| (first + 2..count.min(first + count - 1)).map(move |last| (first, last)));
    diagonals.map(cut).max_by_key(merit).expect("an outline of over six corners has diagonals")
}

impl Piece {
    /// `surface` is that of the whole polygon.
    fn new(corners: Vec<Vec3>, area: AreaType, surface: &[[Vec3; 3]]) -> Self {
        let fan = (2..corners.len() as u8).map(|last| [0, last - 1, last]).collect();
        let flat = Self { neighbours: vec![None; corners.len()], corners, area, detail: Vec::new(), triangles: fan };
        match (!is_planar(surface)).then(|| flat.heights_from(surface)).flatten() {
            Some((detail, triangles)) => Self { detail, triangles, ..flat },
            None => flat,
        }
    }

    /// The part of a surface that is over the piece, unless that is more than Detour can index.
    fn heights_from(&self, surface: &[[Vec3; 3]]) -> Option<(Vec<Vec3>, Vec<[u8; 3]>)> {
        let (mut detail, mut triangles): (Vec<Vec3>, Vec<[usize; 3]>) = Default::default();
        for triangle in surface {
            let clip = |outline: Vec<DVec3>, (from, to): (&Vec3, &Vec3)| {
                let (from, along) = (from.xz().as_dvec2(), (to - from).xz().as_dvec2());
                convex::clipped(&outline, |point| (point.xz() - from).perp_dot(along))
            };
            let part = ring_pairs(&self.corners).fold(triangle.map(|corner| corner.as_dvec3()).to_vec(), clip);
            let part: Vec<Vec3> = part.into_iter().map(|corner| corner.as_vec3()).collect();
            let fan = (2..part.len()).map(|last| [part[0], part[last - 1], part[last]]);
            for corners in fan.filter(|corners| area_normal(corners).y > 1e-6) {
                triangles.push(corners.map(|corner| {
                    let index = detail.iter().position(|&known| known == corner).unwrap_or(detail.len());
                    detail.extend((index == detail.len()).then_some(corner));
                    self.corners.len() + index
                }));
            }
        }
        let fits = detail.len() <= MAX_DETAIL_VERTICES && (1..=u8::MAX.into()).contains(&triangles.len());
        fits.then(|| (detail, triangles.into_iter().map(|triangle| triangle.map(|index| index as u8)).collect()))
    }
}
