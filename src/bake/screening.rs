//! Holds a level to a bake's limits while it is still being read.

use glam::Vec3;

use super::demand::Demand;
use super::trial::{SAMPLE, Trial};
use super::{BakeError, Baker, Diagnosis};
use crate::common::files::Fault;
use crate::common::geometry::Lattice;
use crate::common::settings::BakeSettings;
use crate::formats::intake::{Inspector, Intake};

pub(crate) struct Screening<'a> {
    adjust: &'a dyn Fn(BakeSettings) -> BakeSettings,
    /// What the level is being scaled by.
    scale: f32,
    settings: BakeSettings,
    /// There is none if the settings make no sense, which the bake will say.
    baker: Option<Baker>,
    demand: Demand,
    count: usize,
    /// Some of the first triangles, and those that took the level past a limit.
    sample: Vec<[Vec3; 3]>,
}

impl<'a> Screening<'a> {
    /// `adjust` turns the level's own settings into those of the bake.
    pub(crate) fn new(adjust: &'a dyn Fn(BakeSettings) -> BakeSettings, scale: f32) -> Self {
        let settings = BakeSettings::default();
        Self { adjust, scale, settings, baker: None, demand: Demand::NONE, count: 0, sample: Vec::new() }
    }

    fn check(&self) -> Result<(), BakeError> {
        self.demand.check(Lattice::new(self.settings.cell_size()).cell_size())
    }

    /// A part of a level can show that it is not in metres, but not which unit would fit, or where its detail is.
    fn advice(&self) -> String {
        let trial = Trial { triangles: (&self.sample).into(), settings: self.settings };
        let Some(Diagnosis::Units(_)) = trial.wrong_size(true) else { return String::new() };
        let [first, second] = [100.0, 1000.0].map(|units| self.scale / units);
        format!("; it may be in centimetres or millimetres; try --scale {first} or --scale {second}")
    }
}

impl Inspector for Screening<'_> {
    fn begin(&mut self, settings: BakeSettings) {
        self.settings = (self.adjust)(settings);
        self.baker = Baker::new(&self.settings).ok();
    }

    fn inspect(&mut self, triangles: &[[Vec3; 3]]) {
        let Some(baker) = &self.baker else { return };
        // What is not finite is the reader's to report.
        let Ok(demand) = baker.pieces.demand(triangles) else { return };
        let was_within_limits = self.check().is_ok();
        self.demand = Demand::sum([self.demand, demand].into_iter());
        if was_within_limits && self.check().is_err() {
            self.sample.extend(triangles);
        } else if self.count < Intake::LIGHT {
            self.sample.extend(triangles.iter().step_by(Intake::LIGHT / SAMPLE));
        }
        self.count += triangles.len();
    }

    fn verdict(&self) -> Result<(), Fault> {
        let Err(refusal) = self.check() else { return Ok(()) };
        Err(Fault::new(format!("with only its first {} triangles, {refusal}{}", self.count, self.advice())))
    }
}
