//! Summarises a study's measurements.

use std::iter::once;
use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;

use super::measures::Sample;
use super::rows::{QueryResult, to_csv};
use crate::pathfinder::{Handover, Path};
use crate::search::{Algorithm, SearchOptions};

/// One algorithm's measurements, for each query and its return trip.
#[derive(Default)]
pub(super) struct AlgorithmRun {
    pub(super) algorithm: Algorithm,
    pub(super) preparation: Duration,
    pub(super) prepared_bytes: usize,
    pub(super) world_bytes: usize,
    pub(super) outward: Vec<Sample>,
    pub(super) back: Vec<Sample>,
}

impl AlgorithmRun {
    /// Takes each query's time from another run of the same queries, where that was quicker.
    pub(super) fn with_least_times(mut self, other: &Self) -> Self {
        let samples = self.outward.iter_mut().zip(&other.outward).chain(self.back.iter_mut().zip(&other.back));
        for (Sample { result: own, .. }, other) in samples {
            own.microseconds = own.microseconds.min(other.result.microseconds);
        }
        self
    }
}

/// The result of a [`Study`](super::Study). It serialises to what `wayglass compare --json --each` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Each algorithm's figures, in the order that the study lists them.
    pub algorithms: Vec<Figures>,
}

/// One algorithm's results. A mean is `None` if there are no values. Times are for whole queries, and lengths are in
/// plan view.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The algorithm that was requested.
    #[serde(rename = "name")]
    pub algorithm: Algorithm,
    /// The algorithm that ran in its place, if another did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ran_as: Option<Algorithm>,
    /// Why the other algorithm ran.
    #[serde(skip)]
    pub handover: Option<Handover>,
    /// How many of the queries the other algorithm answered.
    #[serde(skip)]
    pub handed_over: usize,
    /// How many queries were run.
    pub queries: usize,
    /// How many queries got a complete path.
    pub found: usize,
    /// The time to prepare the algorithm, in milliseconds.
    pub prepare_ms: f64,
    /// The memory of the algorithm's prepared data after the last query, in bytes.
    pub prepared_bytes: usize,
    /// The memory of the grid or the mesh that the algorithm searches, in bytes.
    pub world_bytes: usize,
    /// The mean time, in microseconds.
    pub mean_us: Option<f64>,
    /// The 99th percentile of the times, in microseconds.
    pub p99_us: Option<f64>,
    /// The mean number of nodes expanded.
    pub mean_expanded: Option<f64>,
    /// The mean of the open list's peak size.
    pub mean_open_peak: Option<f64>,
    /// The mean of the closed set's size.
    pub mean_closed: Option<f64>,
    /// The mean length of the complete paths, in metres.
    pub mean_length: Option<f64>,
    /// How much longer a path is than the shortest that any of the algorithms found, on average. 0.01 means 1% longer.
    pub mean_excess: Option<f64>,
    /// The mean [`smoothness`](super::smoothness).
    pub smoothness: Option<f64>,
    /// The mean time of the return trips, in microseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub return_mean_us: Option<f64>,
    /// The 99th percentile of the return trips' times, in microseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub return_p99_us: Option<f64>,
    /// The fraction of the return trips that came from the cache.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub return_hit_rate: Option<f64>,
    /// Warnings about the search options, from [`SearchOptions::caveats`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<String>,
    /// Each query's length in order, or `None` where there is no complete path.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lengths: Vec<Option<f32>>,
    /// The queries' times in microseconds, sorted from the shortest to the longest.
    #[serde(skip)]
    pub sorted_us: Vec<f64>,
    /// Each query's result, in order.
    #[serde(skip)]
    pub results: Vec<QueryResult>,
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, total) = values.fold((0.0, 0.0), |(count, total), value| (count + 1.0, total + value));
    (count > 0.0).then(|| total / count)
}

fn sorted_times(samples: &[Sample]) -> Vec<f64> {
    samples.iter().map(|sample| sample.result.microseconds).sorted_by(f64::total_cmp).collect()
}

fn p99(sorted: &[f64]) -> Option<f64> {
    sorted.get((sorted.len() * 99).div_ceil(100).checked_sub(1)?).copied()
}

impl Report {
    /// Compares several answers to one query.
    pub fn of_one_query(paths: &[Path], options: &SearchOptions) -> Self {
        let run = |path: &Path| AlgorithmRun {
            algorithm: path.requested(),
            outward: vec![Sample::new(path)],
            ..Default::default()
        };
        Self::new(&paths.iter().map(run).collect::<Vec<_>>(), options)
    }

    pub(super) fn new(runs: &[AlgorithmRun], options: &SearchOptions) -> Self {
        let shortest =
            |query: usize| runs.iter().filter_map(|run| run.outward[query].result.length).fold(f32::INFINITY, f32::min);
        Self { algorithms: runs.iter().map(|run| Figures::new(run, shortest, options)).collect() }
    }

    /// The report as CSV: a header of the JSON keys, and one row for each algorithm. Return trips add columns, and so
    /// does each entry of [`Figures::lengths`].
    pub fn to_csv(&self) -> String {
        let Some(first) = self.algorithms.first() else { return String::new() };
        let header = once("name".to_owned()).chain(first.columns().into_iter().map(|(key, _)| key));
        let row = |figures: &Figures| {
            let text = |(_, value): (_, Option<f64>)| value.map_or_else(String::new, |value| value.to_string());
            once(figures.algorithm.to_string()).chain(figures.columns().into_iter().map(text)).collect()
        };
        to_csv(once(header.collect()).chain(self.algorithms.iter().map(row)))
    }
}

impl Figures {
    /// `shortest` gives the least length that any algorithm found for a query.
    fn new(run: &AlgorithmRun, shortest: impl Fn(usize) -> f32, options: &SearchOptions) -> Self {
        let AlgorithmRun { algorithm, preparation, prepared_bytes, world_bytes, ref outward, ref back } = *run;
        let mean_of = |measure: fn(&Sample) -> Option<f64>| mean(outward.iter().filter_map(measure));
        let lengths: Vec<Option<f32>> = outward.iter().map(|sample| sample.result.length).collect();
        let excesses = lengths.iter().enumerate().filter_map(|(query, length)| {
            match (f64::from((*length)?), f64::from(shortest(query))) {
                (_, 0.0) => Some(0.0),
                (length, shortest) => Some(length / shortest - 1.0),
            }
        });
        let sorted_us = sorted_times(outward);
        let handed_over: Vec<&Sample> = outward.iter().filter(|sample| sample.result.algorithm != algorithm).collect();
        Self {
            algorithm,
            ran_as: handed_over.first().map(|sample| sample.result.algorithm),
            handover: handed_over.first().and_then(|sample| sample.handover),
            handed_over: handed_over.len(),
            queries: outward.len(),
            found: lengths.iter().flatten().count(),
            prepare_ms: preparation.as_nanos() as f64 / 1e6,
            prepared_bytes,
            world_bytes,
            mean_us: mean_of(|sample| Some(sample.result.microseconds)),
            p99_us: p99(&sorted_us),
            mean_expanded: mean_of(|sample| Some(sample.counters.expanded.into())),
            mean_open_peak: mean_of(|sample| Some(sample.counters.open_peak.into())),
            mean_closed: mean_of(|sample| Some(sample.counters.closed.into())),
            mean_length: mean_of(|sample| sample.result.length.map(f64::from)),
            mean_excess: mean(excesses),
            smoothness: mean_of(|sample| sample.smoothness),
            return_mean_us: mean(back.iter().map(|sample| sample.result.microseconds)),
            return_p99_us: p99(&sorted_times(back)),
            return_hit_rate: mean(back.iter().map(|sample| f64::from(sample.is_cached))),
            caveats: options.caveats(algorithm).iter().map(ToString::to_string).collect(),
            lengths,
            sorted_us,
            results: outward.iter().map(|sample| sample.result).collect(),
        }
    }

    fn columns(&self) -> Vec<(String, Option<f64>)> {
        let always = [
            ("queries", Some(self.queries as f64)),
            ("found", Some(self.found as f64)),
            ("prepare_ms", Some(self.prepare_ms)),
            ("mean_us", self.mean_us),
            ("p99_us", self.p99_us),
            ("mean_expanded", self.mean_expanded),
            ("mean_open_peak", self.mean_open_peak),
            ("mean_closed", self.mean_closed),
            ("mean_length", self.mean_length),
            ("mean_excess", self.mean_excess),
            ("smoothness", self.smoothness),
        ];
        let returns = [
            ("return_mean_us", self.return_mean_us),
            ("return_p99_us", self.return_p99_us),
            ("return_hit_rate", self.return_hit_rate),
        ];
        let named = always.into_iter().chain(returns.into_iter().filter(|(_, value)| value.is_some()));
        let lengths =
            self.lengths.iter().enumerate().map(|(query, length)| (format!("length_{query}"), length.map(f64::from)));
        let named = named.map(|(key, value)| (key.to_owned(), value));
        // These come last so that the other columns keep their places.
        let bytes = [("world_bytes", self.world_bytes), ("prepared_bytes", self.prepared_bytes)];
        named.chain(lengths).chain(bytes.map(|(key, bytes)| (key.to_owned(), Some(bytes as f64)))).collect()
    }
}
