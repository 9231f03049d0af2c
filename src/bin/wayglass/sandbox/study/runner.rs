//! Runs a study in the background.

use wayglass::study::{Report, Study, random_pairs};

use crate::sandbox::compare::ChosenAlgorithms;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

/// The first study has this many pairs, so that it ends within moments on most levels.
const DEFAULT_PAIRS: usize = 100;

#[derive(Resource, Default)]
pub struct StudyRunner {
    pub pairs: usize,
    pub seed: u64,
    pub cold: bool,
    pub return_trips: bool,
    pub finished: Option<FinishedStudy>,
    /// Says where the last export went, or why it failed.
    pub export_message: String,
    pub job: Job<FinishedStudy>,
    /// Whether this level has had a study. The first starts by itself when the tab is opened.
    has_started: bool,
}

pub struct FinishedStudy {
    pub study: Study,
    pub report: Report,
    seed: u64,
    /// The world and the options that the study ran with.
    pub pathfinder: Pathfinder,
}

impl FinishedStudy {
    pub fn caption(&self) -> String {
        let (count, cell) = (self.study.pairs.len(), self.pathfinder.world().settings().cell_size());
        let preparation = if self.study.cold { "cold" } else { "prepared" };
        format!("{count} random pairs, seed {}, cells of {cell} m, {preparation}", self.seed)
    }
}

impl StudyRunner {
    pub fn start(&mut self, pathfinder: &Pathfinder, algorithms: &[Algorithm]) {
        let (pathfinder, algorithms) = (pathfinder.clone(), algorithms.to_vec());
        let Self { pairs, seed, cold, return_trips, .. } = *self;
        self.has_started = true;
        self.job = Job::start_in_slices(|progress| async move {
            let mut study = Study::new(random_pairs(&pathfinder, pairs, seed), algorithms);
            (study.cold, study.return_trips) = (cold, return_trips);
            let report = study.run_in_slices(&pathfinder, &progress).await?;
            Some(FinishedStudy { study, report, seed, pathfinder })
        });
    }
}

pub fn set_up(current: Res<CurrentLevel>, mut runner: ResMut<StudyRunner>) {
    *runner = StudyRunner { pairs: DEFAULT_PAIRS, seed: current.seed, ..default() };
}

pub fn update(
    tab: Res<Tab>,
    pathfinder: Res<Pathfinder>,
    chosen: Res<ChosenAlgorithms>,
    mut runner: ResMut<StudyRunner>,
) {
    if *tab == Tab::Study && !runner.has_started && pathfinder.world().emptiness().is_none() {
        runner.start(&pathfinder, &chosen.0);
    }
    if let Some(finished) = runner.job.take() {
        runner.finished = Some(finished);
    }
}
