//! Runs a study off the frame, and saves its figures.

use std::io::Write;

use bevy::prelude::*;
use wayglass::study::{Report, Study, random_pairs};
use wayglass::{Algorithm, Pathfinder};

use super::{Chosen, Tab};
use crate::sandbox::job::Job;
use crate::sandbox::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.init_resource::<StudyBench>().add_systems(Update, (reset.in_set(Phase::Populate), advance.in_set(Phase::Act)));
}

#[derive(Resource, Default)]
pub struct StudyBench {
    pub pairs: usize,
    pub seed: u64,
    pub cold: bool,
    pub return_trips: bool,
    pub report: Option<Report>,
    /// What the report is of.
    pub caption: String,
    /// What came of the last export.
    pub news: String,
    /// Whether this stage has had a study. The first starts by itself.
    has_begun: bool,
    pub(super) job: Job<(Report, String)>,
}

impl StudyBench {
    pub fn start(&mut self, pathfinder: &Pathfinder, algorithms: &[Algorithm]) {
        let (pathfinder, algorithms) = (pathfinder.clone(), algorithms.to_vec());
        let Self { pairs, seed, cold, return_trips, .. } = *self;
        self.has_begun = true;
        self.job = Job::start(move |progress| {
            let mut study = Study::new(random_pairs(&pathfinder, pairs, seed), algorithms);
            (study.cold, study.return_trips) = (cold, return_trips);
            let (count, cell) = (study.pairs.len(), pathfinder.world().settings().cell_size());
            let caption = format!(
                "{count} random pairs, seed {seed}, cells of {cell} m, {}",
                if cold { "cold" } else { "prepared" }
            );
            Some((study.run(&pathfinder, progress)?, caption))
        });
    }

    pub fn cancel(&mut self) {
        self.job = Job::default();
    }

    pub fn fraction(&self) -> Option<f32> {
        self.job.fraction()
    }

    /// Saves the report in the working folder, under a name that no file has yet.
    pub fn export(&mut self, as_json: bool) {
        let Some(report) = &self.report else { return };
        let (extension, text) = match as_json {
            true => ("json", serde_json::to_string_pretty(report).unwrap_or_default()),
            false => ("csv", report.to_csv()),
        };
        let mut names = (1..).map(|number| std::path::PathBuf::from(format!("wayglass-study-{number}.{extension}")));
        let Some(path) = names.find(|path| !path.exists()) else { return };
        let saved = std::fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        let path = std::path::absolute(&path).unwrap_or(path);
        self.news = match saved {
            Ok(()) => format!("Saved {}", path.display()),
            Err(error) => format!("{} cannot be written: {error}", path.display()),
        };
    }
}

fn reset(stage: Res<Stage>, mut bench: ResMut<StudyBench>) {
    *bench = StudyBench { pairs: 100, seed: stage.seed, ..default() };
}

fn advance(tab: Res<Tab>, pathfinder: Res<Pathfinder>, chosen: Res<Chosen>, mut bench: ResMut<StudyBench>) {
    if *tab == Tab::Study && !bench.has_begun && pathfinder.world().emptiness().is_none() {
        bench.start(&pathfinder, &chosen.0);
    }
    if let Some((report, caption)) = bench.job.take() {
        (bench.report, bench.caption) = (Some(report), caption);
    }
}
