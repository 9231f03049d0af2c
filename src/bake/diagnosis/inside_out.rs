//! Finds a ramp or a staircase that is wound inside out, in a level that is otherwise sound.
//!
//! A face that looks down proves nothing, since every ceiling does. So such faces only say where to look. Each suspect
//! place is baked twice, and is reported only if two-sided faces join floors that are at different heights.

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::Diagnosis;
use super::trial::{SAMPLE_SIZE, Trial};
use crate::bake::bake;
use crate::common::settings::BakeSettings;
use crate::common::slices::pause;
use crate::common::union_find::UnionFind;
use crate::world::NavWorld;

/// A face that is flatter than this is no ramp, in degrees.
const MIN_SLOPE: f32 = 1.0;

/// The most places that are tried. Each costs a pass over the triangles.
const MAX_TRIALS: usize = 16;

/// The trials together cover at most this share of the walkable area, so that they take far less time than the bake.
const MAX_TRIAL_SHARE: f32 = 0.1;

/// However small the level, the trials may cover this many cells. That is room for a ramp 40 m by 10 m.
const MIN_TRIAL_CELLS: f32 = 20e3;

/// The most slopes that are compared with the floor around them, from the largest down.
const MAX_SLOPES: usize = 128;

/// The most suspects that are compared with each other, to merge those that touch.
const MAX_SUSPECTS: usize = 512;

/// A trial takes in this many radii of the floor around a suspect.
const SURROUNDING_RADII: f32 = 5.0;

#[derive(Clone, Copy)]
struct Extent {
    min: Vec3,
    max: Vec3,
}

impl Extent {
    fn of(corners: &[Vec3]) -> Self {
        let corners = corners.iter().copied();
        Self { min: corners.clone().fold(Vec3::MAX, Vec3::min), max: corners.fold(Vec3::MIN, Vec3::max) }
    }

    fn grown(self, margin: Vec3) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    fn plan_area(self) -> f32 {
        (self.max - self.min).xz().element_product()
    }
}

impl Trial<'_> {
    /// `world` is the level's bake.
    pub(super) async fn inside_out_part(&self, world: &NavWorld) -> Option<Diagnosis> {
        if self.settings.two_sided {
            return None;
        }
        let (agent, cell) = (self.settings.agent, self.settings.cell_size());
        let mut suspects = self.slopes_that_face_down(world);
        if self.triangles.len() <= SAMPLE_SIZE {
            let in_metres = |corner: glam::DVec3| corner.as_vec3() * Vec3::new(cell, 1.0, cell);
            let shells = self.shells().await;
            suspects.extend(shells.inward_shells().map(|shell| Extent::of(&[shell.min, shell.max].map(in_metres))));
        }
        suspects.truncate(MAX_SUSPECTS);
        let mut suspects = merged(suspects, Vec3::splat(cell));
        suspects.retain(|suspect| suspect.max.y - suspect.min.y > agent.step);

        let around = SURROUNDING_RADII * agent.radius.max(cell);
        let trial_cell = cell.max(agent.radius / 2.0);
        let mut area_left = (MAX_TRIAL_SHARE * world.area() as f32).max(MIN_TRIAL_CELLS * trial_cell * trial_cell);
        for suspect in suspects.into_iter().take(MAX_TRIALS) {
            pause().await;
            let place = suspect.grown(Vec3::new(around, agent.height, around));
            if place.plan_area() <= area_left {
                area_left -= place.plan_area();
                if self.two_sides_join_floors(place, trial_cell) {
                    return Some(Diagnosis::InsideOut(suspect.min.midpoint(suspect.max)));
                }
            }
        }
        None
    }

    /// The connected sets of faces that would be a ramp if they were reversed, that lead up to floor, and that have no
    /// floor just over them as the underside of a sound ramp does.
    fn slopes_that_face_down(&self, world: &NavWorld) -> Vec<Extent> {
        let agent = self.settings.agent;
        let normal = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a);
        let slopes = (agent.slope + MIN_SLOPE).to_radians().cos().max(0.0)..MIN_SLOPE.to_radians().cos();
        let is_slope = |triangle: &&[Vec3; 3]| slopes.contains(&-normal(triangle).normalize_or(Vec3::Y).y);
        let faces: Vec<[Vec3; 3]> = self.triangles.iter().filter(is_slope).copied().collect();

        let (mut sets, mut first_face_at) = (UnionFind::new(faces.len()), FxHashMap::default());
        for (index, face) in (0..).zip(&faces) {
            for corner in face {
                sets.join(index, *first_face_at.entry(corner.to_array().map(f32::to_bits)).or_insert(index));
            }
        }
        let (labels, count) = sets.into_labels();
        let mut patches = vec![Vec::new(); count];
        labels.into_iter().zip(faces).for_each(|(label, face)| patches[label as usize].push(face));

        let plan_area = |patch: &[[Vec3; 3]]| patch.iter().map(|face| -normal(face).y / 2.0).sum::<f32>();
        let mut patches: Vec<_> = patches.into_iter().map(|patch| (plan_area(&patch), patch)).collect();
        patches.retain(|&(area, _)| area >= (2.0 * agent.radius).powi(2));
        patches.sort_by(|a, b| b.0.total_cmp(&a.0));

        let suspect = |(_, patch): (f32, Vec<[Vec3; 3]>)| {
            let (corners, extent) = (patch.as_flattened(), Extent::of(patch.as_flattened()));
            let top = corners.iter().filter(|corner| corner.y >= extent.max.y - agent.step);
            let top = top.clone().sum::<Vec3>() / top.count() as f32;
            world.nearest_point(top).filter(|floor| (floor.y - top.y).abs() <= 2.0 * agent.step)?;
            let largest = patch.iter().min_by(|a, b| normal(a).y.total_cmp(&normal(b).y))?;
            let middle = largest.iter().sum::<Vec3>() / 3.0;
            let is_covered = world.nearest_point(middle + Vec3::Y * agent.step).is_some_and(|floor| {
                floor.y >= middle.y && floor.xz().distance(middle.xz()) < self.settings.cell_size()
            });
            (!is_covered).then_some(extent)
        };
        patches.into_iter().take(MAX_SLOPES).filter_map(suspect).collect()
    }

    /// Whether, within a box, two-sided faces join islands that are more than a step apart in height.
    fn two_sides_join_floors(&self, place: Extent, cell: f32) -> bool {
        let agent = self.settings.agent;
        let reach = place.grown(Vec3::splat(agent.height.max(2.0 * agent.radius)));
        let near = self.triangles.iter().filter(|face| reach.overlaps(Extent::of(*face)));
        // The place is moved into the corner of a tile that just holds it, since only whole tiles are baked.
        let corner = (place.min.with_y(0.0) / cell).floor() * cell - Vec3::new(cell, 0.0, cell);
        let near: Vec<_> = near.map(|face| face.map(|point| point - corner)).collect();
        let (min, max) = (place.min - corner, place.max - corner);
        let mut settings = BakeSettings::default().with_cell(cell).with_bounds(min, max);
        (settings.agent, settings.tile) = (agent, Some(max.xz().min_element() + 2.0 * cell));
        let Some(as_wound) = bake(&near, &settings).ok().filter(|world| world.island_count() > 1) else { return false };
        let Ok(two_sided) = bake(&near, &settings.with_two_sided(true)) else { return false };

        // Each island's area, and a point on it.
        let mut islands = vec![(0.0, Vec3::ZERO); as_wound.island_count()];
        for polygon in as_wound.polygons() {
            let (area, point) = &mut islands[polygon.island().index()];
            (*area, *point) = (*area + polygon.area(), polygon.centre());
        }
        let mut heights = vec![(f32::MAX, f32::MIN); two_sided.island_count()];
        for (_, point) in islands.into_iter().filter(|&(area, _)| area >= f64::from(agent.radius * agent.radius)) {
            let is_kept = two_sided.nearest_point(point).is_some_and(|floor| floor.distance(point) <= agent.step);
            if let Some(island) = two_sided.island_at(point).filter(|_| is_kept) {
                let (low, high) = &mut heights[island.index()];
                (*low, *high) = (low.min(point.y), high.max(point.y));
            }
        }
        heights.into_iter().any(|(low, high)| high - low > agent.step)
    }
}

/// Merges the boxes that come within `gap` of each other, such as those of the steps of one staircase.
fn merged(boxes: Vec<Extent>, gap: Vec3) -> Vec<Extent> {
    let mut merged: Vec<Extent> = Vec::new();
    for mut next in boxes {
        while let Some(index) = merged.iter().position(|other| other.overlaps(next.grown(gap))) {
            let other = merged.remove(index);
            next = Extent::of(&[next.min, next.max, other.min, other.max]);
        }
        merged.push(next);
    }
    merged
}
