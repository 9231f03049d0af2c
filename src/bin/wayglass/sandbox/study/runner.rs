//! Runs a study in the background, and exports its report.

use std::io::Write;
use std::path::PathBuf;

use bevy::prelude::*;
use wayglass::study::{Report, Study, random_pairs};
use wayglass::{Algorithm, Pathfinder};

use crate::sandbox::compare::ChosenAlgorithms;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::shared::{Job, Tab};

/// The first study has this many pairs, so that it ends within moments on most levels.
const DEFAULT_PAIRS: usize = 100;

#[derive(Resource, Default)]
pub struct StudyRunner {
    pub pairs: usize,
    pub seed: u64,
    pub cold: bool,
    pub return_trips: bool,
    pub report: Option<Report>,
    /// Describes the settings with which the report was made.
    pub caption: String,
    /// Says where the last export went, or why it failed.
    pub export_message: String,
    pub job: Job<(Report, String)>,
    /// Whether this level has had a study. The first starts by itself when the tab is opened.
    has_started: bool,
}

#[derive(Clone, Copy)]
pub enum ExportFormat {
    Csv,
    Json,
}

impl StudyRunner {
    pub fn start(&mut self, pathfinder: &Pathfinder, algorithms: &[Algorithm]) {
        let (pathfinder, algorithms) = (pathfinder.clone(), algorithms.to_vec());
        let Self { pairs, seed, cold, return_trips, .. } = *self;
        self.has_started = true;
        self.job = Job::start(move |progress| {
            let mut study = Study::new(random_pairs(&pathfinder, pairs, seed), algorithms);
            (study.cold, study.return_trips) = (cold, return_trips);
            let (count, cell) = (study.pairs.len(), pathfinder.world().settings().cell_size());
            let preparation = if cold { "cold" } else { "prepared" };
            let caption = format!("{count} random pairs, seed {seed}, cells of {cell} m, {preparation}");
            Some((study.run(&pathfinder, progress)?, caption))
        });
    }

    /// Saves the report in the working folder, under a name that no file has yet.
    pub fn export(&mut self, format: ExportFormat) {
        let Some(report) = &self.report else { return };
        let (extension, text) = match format {
            ExportFormat::Csv => ("csv", report.to_csv()),
            ExportFormat::Json => ("json", serde_json::to_string_pretty(report).unwrap_or_default()),
        };
        let mut names = (1..).map(|number| PathBuf::from(format!("wayglass-study-{number}.{extension}")));
        let Some(path) = names.find(|path| !path.exists()) else { return };
        let saved = std::fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        let path = std::path::absolute(&path).unwrap_or(path);
        self.export_message = match saved {
            Ok(()) => format!("Saved {}", path.display()),
            Err(error) => format!("{} cannot be written: {error}", path.display()),
        };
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
    if let Some((report, caption)) = runner.job.take() {
        (runner.report, runner.caption) = (Some(report), caption);
    }
}
