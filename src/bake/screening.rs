//! Holds a level to a bake's limits while it is still being read.

use glam::Vec3;

use super::demand::Demand;
use super::trial::{SAMPLE, Trial};
use super::{BakeError, Baker, Diagnosis};
use crate::level::{Fault, Inspector};
use crate::plan::Lattice;
use crate::settings::BakeSettings;

pub(crate) struct Screening<'a> {
    adjust: &'a dyn Fn(BakeSettings) -> BakeSettings,
    settings: BakeSettings,
    /// There is none if the settings make no sense, which the bake will say.
    baker: Option<Baker>,
    demand: Demand,
    count: usize,
    /// Some of the first triangles, and those that took the level past a limit.
    sample: Vec<[Vec3; 3]>,
    refusal: Option<BakeError>,
}

impl<'a> Screening<'a> {
    /// A level with no more triangles is quick to read whole, and the bake can then say more about what is wrong.
    pub(crate) const LIGHT: usize = 1_000_000;

    /// `adjust` turns the level's own settings into those of the bake.
    pub(crate) fn new(adjust: &'a dyn Fn(BakeSettings) -> BakeSettings) -> Self {
        let (settings, baker, count, sample, refusal) = Default::default();
        Self { adjust, settings, baker, demand: Demand::NONE, count, sample, refusal }
    }

    /// A part of a level shows its units, but not where the rest of its detail is.
    fn advice(&self) -> String {
        match (Trial { triangles: (&self.sample).into(), settings: self.settings }).wrong_size(true) {
            Some(units @ Diagnosis::Units(_)) => format!("; {units}, so {}", units.remedy().to_lowercase()),
            _ => String::new(),
        }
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
        self.demand = Demand::sum([self.demand, demand].into_iter());
        let refusal = self.demand.check(Lattice::new(self.settings.cell_size()).cell_size()).err();
        if refusal.is_some() && self.refusal.is_none() {
            self.sample.extend(triangles);
        } else if self.count < Self::LIGHT {
            self.sample.extend(triangles.iter().step_by(Self::LIGHT / SAMPLE));
        }
        (self.count, self.refusal) = (self.count + triangles.len(), refusal);
    }

    fn verdict(&self) -> Result<(), Fault> {
        let Some(refusal) = &self.refusal else { return Ok(()) };
        Err(Fault::new(format!("with only its first {} triangles, {refusal}{}", self.count, self.advice())))
    }
}
