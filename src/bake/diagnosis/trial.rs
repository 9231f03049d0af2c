//! Tests each suspected mistake by trying its remedy.
//!
//! Looking at the triangles alone would raise false alarms: every wall is a floor if Z is up, and every ceiling is a
//! floor if the faces are flipped. So each remedy is tried in a coarse bake, and is reported only if it gives several
//! times as much floor.

use std::borrow::Cow;

use glam::{Vec3, Vec3Swizzles};

use super::Diagnosis;
use crate::bake::bake_in_slices;
use crate::bake::heightfield::{Face, Shells, find_shells};
use crate::bake::tiles::Workload;
use crate::common::geometry::Lattice;
use crate::common::settings::{AgentSize, BakeSettings};
use crate::level_types::{LoadOptions, UpAxis};
use crate::world::NavWorld;

/// A level is suspect if less than this fraction of its nearly horizontal area is walkable.
const MIN_WALKABLE_FRACTION: f64 = 0.15;

/// A remedy must multiply the walkable area by this much, so that a small gain raises no false alarm.
const MIN_GAIN: f64 = 3.0;

/// A level is inside out if it has more than this many props that face inwards, for each one that faces outwards.
const INWARD_PROPS_PER_SOLID: usize = 3;

/// Roughly the most cells in a trial bake, so that several trials take less time than a real bake.
const TRIAL_CELLS: f64 = 200e3;

/// The width of a small room, in centimetres. A narrower level is not in centimetres.
const SMALL_ROOM: f32 = 250.0;

/// The height of a kerb, in centimetres. A flatter level is taken for a large plane in metres.
pub(super) const KERB: f32 = 15.0;

/// In a level that is in centimetres, the typical triangle's shortest side is at least this many units.
const FINEST_DETAIL_IN_CENTIMETRES: f32 = 1.5;

/// In a level that is in metres, the typical triangle's shortest side is less than this many units.
const COARSEST_DETAIL_IN_METRES: f32 = 8.0;

/// The fraction of the vertices, at each end of each axis, that may lie outside the detailed part of a level.
const OUTLIERS: f64 = 0.02;

/// How many triangles are enough to estimate the typical size and position of them all.
pub(super) const SAMPLE_SIZE: usize = 50_000;

/// A level as it is, or with a remedy applied.
#[derive(Clone)]
pub(super) struct Trial<'a> {
    pub(super) triangles: Cow<'a, [[Vec3; 3]]>,
    pub(super) settings: BakeSettings,
}

impl Trial<'_> {
    pub(super) fn with_remedy(&self, diagnosis: Diagnosis) -> Self {
        let (mut options, mut trial) = (LoadOptions::default(), self.clone());
        diagnosis.apply(&mut options, &mut trial.settings);
        let transform = match diagnosis {
            Diagnosis::Up(UpAxis::Y) => options.with_up(UpAxis::Z).transform().inverse(),
            _ => options.transform(),
        };
        for triangle in trial.triangles.to_mut() {
            *triangle = triangle.map(|corner| transform.transform_point3(corner));
            if options.flip {
                triangle.reverse();
            }
        }
        trial
    }

    fn corners(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.triangles.as_flattened().iter().copied()
    }

    fn size(&self) -> Vec3 {
        self.corners().fold(Vec3::MIN, Vec3::max) - self.corners().fold(Vec3::MAX, Vec3::min)
    }

    /// An even sample of the triangles.
    pub(super) fn sample(&self) -> impl Iterator<Item = &[Vec3; 3]> {
        self.triangles.iter().step_by(self.triangles.len().div_ceil(SAMPLE_SIZE))
    }

    /// Whether the level would be within a bake's limits at this scale.
    pub(super) fn fits(&self, scale: f32) -> bool {
        let cell = (self.settings.cell_size() / scale).into();
        Workload::of(&self.triangles, cell).is_ok_and(|workload| workload.check(cell, !self.settings.mesh_only).is_ok())
    }

    /// The area of the faces within the bounds that look nearly up, and of those that look nearly down.
    fn horizontal_areas(&self) -> [f64; 2] {
        let mut areas = [0.0; 2];
        let [min, max] = self.settings.bounds.unwrap_or([Vec3::MIN, Vec3::MAX]);
        for triangle in self.triangles.iter().filter(|triangle| triangle.iter().all(|&at| at.clamp(min, max) == at)) {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
            let normal = (b - a).cross(c - a) / 2.0;
            if normal.y.abs() >= normal.xz().length() {
                areas[usize::from(normal.y < 0.0)] += normal.y.abs();
            }
        }
        areas
    }

    /// Bakes with cells that are coarse enough to be quick, and without links or other sizes.
    async fn bake(&self) -> Option<NavWorld> {
        let [up, down] = self.horizontal_areas();
        let cell = self.settings.cell_size().max((up.max(down) / TRIAL_CELLS).sqrt() as f32);
        let mut settings = BakeSettings::default().with_cell(cell).with_two_sided(self.settings.two_sided);
        settings.agent = self.settings.agent;
        settings.bounds = self.settings.bounds;
        bake_in_slices(&self.triangles, &settings, &Default::default()).await.ok()
    }

    async fn area_with(&self, remedy: Diagnosis) -> f64 {
        self.with_remedy(remedy).bake().await.map_or(0.0, |world| world.area())
    }

    /// The area of the largest island.
    async fn main_area(&self) -> f64 {
        let Some(world) = self.bake().await else { return 0.0 };
        let mut areas = vec![0.0; world.island_count()];
        world.polygons().for_each(|polygon| areas[polygon.island().index()] += polygon.area());
        areas.into_iter().fold(0.0, f64::max)
    }

    /// Tests for wrong units, and for a huge ground plane. `is_refused` is whether the level is too large to bake.
    pub(super) async fn wrong_size(&self, is_refused: bool) -> Option<Diagnosis> {
        let size = self.size();
        if size.max_element() < AgentSize::default().height.min(self.settings.agent.height) {
            let units = Diagnosis::Units(100.0);
            return (self.main_area().await == 0.0 && self.with_remedy(units).main_area().await > 0.0).then_some(units);
        }
        // A user who has chosen a cell size or bounds knows how large the level is.
        let is_by_default = self.settings.cell.is_none() && self.settings.bounds.is_none();
        let is_giant = is_by_default && size.max_element() >= SMALL_ROOM && size.min_element() >= KERB;
        if !is_giant && !is_refused {
            return None;
        }
        let shortest = |&[a, b, c]: &[Vec3; 3]| a.distance(b).min(b.distance(c)).min(c.distance(a));
        let detail = quantile(self.sample().map(shortest), 0.5);
        let is_possible = detail >= FINEST_DETAIL_IN_CENTIMETRES;
        let is_coarse = detail >= COARSEST_DETAIL_IN_METRES;
        if let Some(bounds) = self.detailed_part().filter(|_| is_refused && !is_coarse) {
            return Some(Diagnosis::HugeGround(bounds));
        }
        // Large triangles alone prove nothing, since a terrain in metres has them too.
        if !is_refused && (!is_coarse || self.is_bare_terrain()) {
            return None;
        }
        let mut units = [0.01, 0.001].into_iter().filter(|factor| size.max_element() * factor >= SMALL_ROOM / 100.0);
        units.find(|&factor| self.fits(factor)).filter(|_| is_possible).map(Diagnosis::Units)
    }

    /// A box in whole metres around nearly all the triangles, if that box is a small part of the level.
    fn detailed_part(&self) -> Option<[Vec3; 2]> {
        let [min, max] = [OUTLIERS, 1.0 - OUTLIERS].map(|share| {
            Vec3::from([0, 1, 2].map(|axis| quantile(self.sample().flatten().map(|corner| corner[axis]), share)))
        });
        let margin = (max - min).max_element() / 4.0;
        let heights = || self.corners().map(|corner| corner.y);
        let min = (min - margin).with_y(heights().fold(f32::MAX, f32::min)).floor();
        let max = (max + margin).with_y(heights().fold(f32::MIN, f32::max)).ceil();
        let is_small = (max - min).xz().element_product() < self.size().xz().element_product() / 4.0;
        is_small.then_some([min, max])
    }

    /// Tests whether `other` is the up axis. Only a level that is higher than it is deep may be lying on its side.
    pub(super) async fn wrong_up(&self, other: UpAxis) -> Option<(Diagnosis, Self)> {
        let size = self.size();
        let fixed = (size.y > size.z).then(|| self.with_remedy(Diagnosis::Up(other)))?;
        (fixed.main_area().await > MIN_GAIN * self.main_area().await).then_some((Diagnosis::Up(other), fixed))
    }

    /// `area` is the walkable area without any remedy, in square metres.
    pub(super) async fn wrong_faces_or_agent(&self, area: f64) -> Option<Diagnosis> {
        if !self.settings.two_sided && self.has_props_inside_out().await {
            return Some(Diagnosis::FlippedFaces);
        }
        let [up, down] = self.horizontal_areas();
        if area >= MIN_WALKABLE_FRACTION * up.max(down) {
            return None;
        }
        let helps = |fixed: f64| fixed > MIN_GAIN * area && fixed >= MIN_WALKABLE_FRACTION * up.max(down);
        let flipped = self.area_with(Diagnosis::FlippedFaces).await;
        let flip = helps(flipped).then_some(Diagnosis::FlippedFaces);
        // Flipping makes a low ceiling into floor, so prefer a smaller agent that does about as well. The exception is
        // a slab that is inside out, which also looks like a low room.
        if up < MIN_WALKABLE_FRACTION * down || flip.is_some() && self.is_inside_out().await {
            return flip;
        }
        let (own, default) = (self.settings.agent, AgentSize::default());
        let shrunk = |radius: f32, height: f32| AgentSize { radius, height, step: own.step.min(height / 2.0), ..own };
        let (radius, height) = (own.radius.min(default.radius), own.height.min(default.height));
        // A tiny agent fits almost anywhere, so it is suggested only if nothing else helps.
        let last_resort = flip.is_none().then_some((4.0, 4.0));
        for (slimmer, shorter) in [(1.0, 1.0), (2.0, 1.0), (1.0, 2.0), (2.0, 2.0)].into_iter().chain(last_resort) {
            let agent = shrunk(radius / slimmer, height / shorter);
            let fixed = if agent == own { continue } else { self.area_with(Diagnosis::AgentTooLarge(agent)).await };
            if helps(fixed) && fixed > flipped / 2.0 {
                return Some(Diagnosis::AgentTooLarge(agent));
            }
        }
        flip
    }

    pub(super) async fn shells(&self) -> Shells {
        let lattice = Lattice::new(self.settings.cell_size());
        let faces = if self.fits(1.0) { Face::from_triangles(&self.triangles, lattice).await } else { Vec::new() };
        find_shells(&faces.iter().collect::<Vec<_>>(), lattice).await
    }

    /// Whether the level has closed shells, and they all face inwards.
    async fn is_inside_out(&self) -> bool {
        let shells = self.shells().await;
        shells.inward_shells().next().is_some() && shells.solids().next().is_none()
    }

    /// Whether nearly all crates and walls face inwards. Such a level may still have much floor, on their undersides.
    async fn has_props_inside_out(&self) -> bool {
        // The total signed volume is quick to find, and is positive for most sound levels.
        let origin = self.triangles[0][0].as_dvec3();
        let volume = |triangle: &[Vec3; 3]| {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3() - origin);
            a.dot(b.cross(c))
        };
        if self.triangles.iter().map(volume).sum::<f64>() >= 0.0 {
            return false;
        }
        let (shells, AgentSize { radius, height, .. }) = (self.shells().await, AgentSize::default());
        let width = 4.0 * radius / self.settings.cell_size();
        let least_room = Vec3::new(width, height, width).as_dvec3();
        let props = shells.inward_shells().filter(|shell| (shell.max - shell.min).cmplt(least_room).any());
        props.count() > INWARD_PROPS_PER_SOLID * shells.solids().count().max(1)
    }
}

/// The value below which `share` of the values lie. There must be at least one value.
fn quantile(values: impl Iterator<Item = f32>, share: f64) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let place = ((values.len() - 1) as f64 * share) as usize;
    *values.select_nth_unstable_by(place, f32::total_cmp).1
}
