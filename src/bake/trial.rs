//! Puts each suspicion about a level to the test.
//!
//! A bare suspicion would raise false alarms: every wall is a floor if Z is up, and every ceiling if the faces are
//! flipped. So each remedy is tried in a coarse bake, and is named only if it opens up several times as much floor.

use std::borrow::Cow;

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::Diagnosis;
use super::demand::Demand;
use super::faces::Face;
use super::solids::{Shells, find_shells};
use crate::common::geometry::Lattice;
use crate::common::settings::{AgentSize, BakeSettings};
use crate::level::{LoadOptions, UpAxis};
use crate::world::NavWorld;

/// Little is walkable if it is less than this share of the surfaces that could be floor.
const LITTLE: f64 = 0.15;

/// A remedy must open up this many times as much floor.
const GAIN: f64 = 3.0;

/// A level is inside out if it has more than this many props that face inwards, for each that does not.
const PROPS_FOR_EACH_SOLID: usize = 3;

/// About the most cells in a trial bake.
const TRIAL_CELLS: f64 = 200e3;

/// In centimetres, a small room is this wide and a kerb this high.
const ROOM_AND_KERB: [f32; 2] = [250.0, 15.0];

/// The shortest side of a typical triangle is more than the first of these in centimetres, and less than the second
/// in metres.
const DETAIL: [f32; 2] = [1.5, 8.0];

/// How many triangles tell enough about the rest.
pub(super) const SAMPLE: usize = 50_000;

/// A level as it is, or as a remedy would leave it.
#[derive(Clone)]
pub(super) struct Trial<'a> {
    pub(super) triangles: Cow<'a, [[Vec3; 3]]>,
    pub(super) settings: BakeSettings,
}

impl Trial<'_> {
    pub(super) fn mended(&self, diagnosis: Diagnosis) -> Self {
        let (mut options, mut trial) = (LoadOptions::default(), self.clone());
        diagnosis.apply(&mut options, &mut trial.settings);
        let transform: Affine3A = match diagnosis {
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

    /// Evenly from among the triangles.
    fn sample(&self) -> impl Iterator<Item = &[Vec3; 3]> {
        self.triangles.iter().step_by(self.triangles.len().div_ceil(SAMPLE))
    }

    /// Whether it is within a bake's limits, once it is scaled.
    pub(super) fn fits(&self, scale: f32) -> bool {
        let cell = (self.settings.cell_size() / scale).into();
        Demand::of(&self.triangles, cell).is_ok_and(|demand| demand.check(cell).is_ok())
    }

    /// The area of the faces within the bounds that look nearly up, and of those that look nearly down.
    fn level_areas(&self) -> [f64; 2] {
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

    fn bake(&self) -> Option<NavWorld> {
        let [up, down] = self.level_areas();
        let cell = self.settings.cell_size().max((up.max(down) / TRIAL_CELLS).sqrt() as f32);
        let mut settings = BakeSettings::default().with_cell(cell);
        (settings.agent, settings.bounds) = (self.settings.agent, self.settings.bounds);
        super::bake(&self.triangles, &settings).ok()
    }

    /// The area of the largest island.
    fn main_area(&self) -> f64 {
        let Some(world) = self.bake() else { return 0.0 };
        let mut areas = vec![0.0; world.island_count()];
        world.polygons().for_each(|polygon| areas[polygon.island().index()] += polygon.area());
        areas.into_iter().fold(0.0, f64::max)
    }

    pub(super) fn wrong_size(&self, is_refused: bool) -> Option<Diagnosis> {
        let (size, [room, kerb]) = (self.size(), ROOM_AND_KERB);
        if size.max_element() < AgentSize::default().height.min(self.settings.agent.height) {
            let units = Diagnosis::Units(100.0);
            return (self.main_area() == 0.0 && self.mended(units).main_area() > 0.0).then_some(units);
        }
        // Whoever has baked it with a cell or bounds of their own knows how large it is.
        let is_by_default = self.settings.cell.is_none() && self.settings.bounds.is_none();
        let is_giant = is_by_default && size.max_element() >= room && size.min_element() >= kerb;
        if !is_giant && !is_refused {
            return None;
        }
        let shortest = |&[a, b, c]: &[Vec3; 3]| a.distance(b).min(b.distance(c)).min(c.distance(a));
        let detail = quantile(self.sample().map(shortest), 0.5);
        let [is_possible, is_coarse] = DETAIL.map(|least| detail >= least);
        if let Some(bounds) = self.detailed_part().filter(|_| is_refused && !is_coarse) {
            return Some(Diagnosis::HugeGround(bounds));
        }
        let mut units = [0.01, 0.001].into_iter().filter(|factor| size.max_element() * factor >= room / 100.0);
        units.find(|&factor| self.fits(factor)).filter(|_| is_coarse || is_refused && is_possible).map(Diagnosis::Units)
    }

    /// A box in whole metres round nearly all the triangles, if that is a small part of the level.
    fn detailed_part(&self) -> Option<[Vec3; 2]> {
        let [min, max] = [0.02, 0.98].map(|share| {
            Vec3::from([0, 1, 2].map(|axis| quantile(self.sample().flatten().map(|corner| corner[axis]), share)))
        });
        let margin = (max - min).max_element() / 4.0;
        let heights = || self.corners().map(|corner| corner.y);
        let min = (min - margin).with_y(heights().fold(f32::MAX, f32::min)).floor();
        let max = (max + margin).with_y(heights().fold(f32::MIN, f32::max)).ceil();
        let is_small = (max - min).xz().element_product() < self.size().xz().element_product() / 4.0;
        is_small.then_some([min, max])
    }

    /// A level that lies on its side is higher than it is deep.
    pub(super) fn wrong_up(&self, other: UpAxis) -> Option<(Diagnosis, Self)> {
        let size = self.size();
        let mended = (size.y > size.z).then(|| self.mended(Diagnosis::Up(other)))?;
        (mended.main_area() > GAIN * self.main_area()).then_some((Diagnosis::Up(other), mended))
    }

    /// `area` is what is walkable now.
    pub(super) fn wrong_faces_or_agent(&self, area: f64) -> Option<Diagnosis> {
        if self.has_props_inside_out() {
            return Some(Diagnosis::FlippedFaces);
        }
        let [up, down] = self.level_areas();
        if area >= LITTLE * up.max(down) {
            return None;
        }
        let area_with = |diagnosis| self.mended(diagnosis).bake().map_or(0.0, |world| world.area());
        let helps = |mended: f64| mended > GAIN * area && mended >= LITTLE * up.max(down);
        let flipped = area_with(Diagnosis::FlippedFaces);
        let flip = helps(flipped).then_some(Diagnosis::FlippedFaces);
        // Flipped, a low ceiling is a floor to walk on, so a smaller agent that does about as well comes first. But a
        // slab that is inside out is a low room too.
        if up < LITTLE * down || flip.is_some() && self.is_inside_out() {
            return flip;
        }
        let (own, usual) = (self.settings.agent, AgentSize::default());
        let shrunk = |radius: f32, height: f32| AgentSize { radius, height, step: own.step.min(height / 2.0), ..own };
        let (radius, height) = (own.radius.min(usual.radius), own.height.min(usual.height));
        // A tiny agent finds room in almost anything.
        let last_resort = flip.is_none().then_some((4.0, 4.0));
        let smaller = [(1.0, 1.0), (2.0, 1.0), (1.0, 2.0), (2.0, 2.0)]
            .into_iter()
            .chain(last_resort)
            .map(|(slimmer, shorter)| shrunk(radius / slimmer, height / shorter));
        let smaller = smaller.filter(|&agent| agent != own).map(Diagnosis::AgentTooLarge);
        let mut smaller = smaller.map(|diagnosis| (diagnosis, area_with(diagnosis)));
        smaller.find(|&(_, mended)| helps(mended) && mended > flipped / 2.0).map(|(diagnosis, _)| diagnosis).or(flip)
    }

    fn shells(&self) -> Shells {
        let lattice = Lattice::new(self.settings.cell_size());
        let faces = self.triangles.iter().map(|&triangle| Face::new(triangle, lattice));
        let faces: Vec<Face> = if self.fits(1.0) { faces.collect() } else { Vec::new() };
        find_shells(&faces.iter().collect::<Vec<_>>(), lattice)
    }

    /// Whether it has closed shells, and they all face inwards.
    fn is_inside_out(&self) -> bool {
        let shells = self.shells();
        shells.hollows().next().is_some() && shells.solids().next().is_none()
    }

    /// Whether nearly all its crates and walls face inwards. Such a level may have much floor, on their undersides.
    fn has_props_inside_out(&self) -> bool {
        // This sum is quick, and is positive for most sound levels.
        let origin = self.triangles[0][0].as_dvec3();
        let volume = |triangle: &[Vec3; 3]| {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3() - origin);
            a.dot(b.cross(c))
        };
        if self.triangles.iter().map(volume).sum::<f64>() >= 0.0 {
            return false;
        }
        let (shells, AgentSize { radius, height, .. }) = (self.shells(), AgentSize::default());
        let width = 4.0 * radius / self.settings.cell_size();
        let least_room = Vec3::new(width, height, width).as_dvec3();
        let props = shells.hollows().filter(|shell| shell.size().cmplt(least_room).any());
        props.count() > PROPS_FOR_EACH_SOLID * shells.solids().count().max(1)
    }
}

/// The value that this share of some values, of which there is at least one, lies below.
fn quantile(values: impl Iterator<Item = f32>, share: f64) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let place = ((values.len() - 1) as f64 * share) as usize;
    *values.select_nth_unstable_by(place, f32::total_cmp).1
}
