//! The figures of a study.

use std::time::Duration;

use serde::Serialize;

use super::measures::Sample;
use crate::{Algorithm, Handover, Path, SearchOptions};

/// One algorithm's answers.
pub(super) struct Trial {
    pub(super) algorithm: Algorithm,
    pub(super) preparation: Duration,
    pub(super) outward: Vec<Sample>,
    pub(super) back: Vec<Sample>,
}

/// The result of a [`Study`](super::Study). It serialises to what `wayglass compare --json --each` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// In the order that they were asked for.
    pub algorithms: Vec<Figures>,
}

/// How one algorithm did. A mean of no values is `None`. Times are for whole queries, and lengths are in plan view.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The algorithm that was asked for.
    #[serde(rename = "name")]
    pub algorithm: Algorithm,
    /// The one that answered in its place, if another did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ran_as: Option<Algorithm>,
    /// Why the other answered.
    #[serde(skip)]
    pub handover: Option<Handover>,
    /// How many of the queries the other answered.
    #[serde(skip)]
    pub handed_over: usize,
    /// How many queries it was asked.
    pub queries: usize,
    /// How many got a complete path.
    pub found: usize,
    /// The time to prepare it, in milliseconds.
    pub prepare_ms: f64,
    /// The mean time, in microseconds.
    pub mean_us: Option<f64>,
    /// The time within which 99% of the queries were answered.
    pub p99_us: Option<f64>,
    /// The mean number of nodes expanded.
    pub mean_expanded: Option<f64>,
    /// The mean of the open list's peak size.
    pub mean_open_peak: Option<f64>,
    /// The mean of the closed set's size.
    pub mean_closed: Option<f64>,
    /// The mean length of its complete paths, in metres.
    pub mean_length: Option<f64>,
    /// The mean of each length over the shortest that any of the algorithms found, minus 1.
    pub mean_excess: Option<f64>,
    /// The mean [`smoothness`](super::smoothness).
    pub smoothness: Option<f64>,
    /// The mean time of the return trips.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub return_mean_us: Option<f64>,
    /// The time within which 99% of the return trips were answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub return_p99_us: Option<f64>,
    /// The share of the return trips that came from the cache.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub return_hit_rate: Option<f64>,
    /// What the options did to it, as in [`SearchOptions::caveats`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<String>,
    /// Each query's length in order, or `None` where there is no complete path.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lengths: Vec<Option<f32>>,
    /// Each query's time, from the least to the greatest.
    #[serde(skip)]
    pub sorted_us: Vec<f64>,
}

impl Serialize for Algorithm {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, total) = values.fold((0.0, 0.0), |(count, total), value| (count + 1.0, total + value));
    (count > 0.0).then(|| total / count)
}

fn sorted_times(samples: &[Sample]) -> Vec<f64> {
    let mut times: Vec<f64> = samples.iter().map(|sample| sample.microseconds).collect();
    times.sort_by(f64::total_cmp);
    times
}

fn p99(sorted: &[f64]) -> Option<f64> {
    sorted.get((sorted.len() * 99).div_ceil(100).checked_sub(1)?).copied()
}

impl Report {
    /// Compares several answers to one query.
    pub fn of_one_query(paths: &[Path], options: &SearchOptions) -> Self {
        let trial = |path: &Path| Trial {
            algorithm: path.requested(),
            preparation: Duration::ZERO,
            outward: vec![Sample::new(path)],
            back: Vec::new(),
        };
        Self::new(&paths.iter().map(trial).collect::<Vec<_>>(), options)
    }

    pub(super) fn new(trials: &[Trial], options: &SearchOptions) -> Self {
        let shortest =
            |query: usize| trials.iter().filter_map(|trial| trial.outward[query].length).fold(f32::INFINITY, f32::min);
        let figures = |Trial { algorithm, preparation, outward, back }: &Trial| {
            let mean_of = |measure: fn(&Sample) -> Option<f64>| mean(outward.iter().filter_map(measure));
            let lengths: Vec<Option<f32>> = outward.iter().map(|sample| sample.length).collect();
            let excesses = lengths.iter().enumerate().filter_map(|(query, length)| {
                match (f64::from((*length)?), f64::from(shortest(query))) {
                    (_, 0.0) => Some(0.0),
                    (length, shortest) => Some(length / shortest - 1.0),
                }
            });
            let sorted_us = sorted_times(outward);
            let handed_over: Vec<&Sample> = outward.iter().filter(|sample| sample.algorithm != *algorithm).collect();
            Figures {
                algorithm: *algorithm,
                ran_as: handed_over.first().map(|sample| sample.algorithm),
                handover: handed_over.first().and_then(|sample| sample.handover),
                handed_over: handed_over.len(),
                queries: outward.len(),
                found: lengths.iter().flatten().count(),
                prepare_ms: preparation.as_nanos() as f64 / 1e6,
                mean_us: mean_of(|sample| Some(sample.microseconds)),
                p99_us: p99(&sorted_us),
                mean_expanded: mean_of(|sample| Some(sample.counters.expanded.into())),
                mean_open_peak: mean_of(|sample| Some(sample.counters.open_peak.into())),
                mean_closed: mean_of(|sample| Some(sample.counters.closed.into())),
                mean_length: mean_of(|sample| sample.length.map(f64::from)),
                mean_excess: mean(excesses),
                smoothness: mean_of(|sample| sample.smoothness),
                return_mean_us: mean(back.iter().map(|sample| sample.microseconds)),
                return_p99_us: p99(&sorted_times(back)),
                return_hit_rate: mean(back.iter().map(|sample| f64::from(sample.is_cached))),
                caveats: options.caveats(*algorithm).iter().map(ToString::to_string).collect(),
                lengths,
                sorted_us,
            }
        };
        Self { algorithms: trials.iter().map(figures).collect() }
    }

    /// One row for each algorithm, under a header of the JSON keys. Return trips add columns, and so does each length
    /// that has not been cleared.
    pub fn to_csv(&self) -> String {
        let Some(first) = self.algorithms.first() else { return String::new() };
        let keys: Vec<String> = first.columns().into_iter().map(|(key, _)| key).collect();
        let rows = self.algorithms.iter().map(|figures| {
            let cells = figures
                .columns()
                .into_iter()
                .map(|(_, value)| value.map(|value| format!(",{value}")).unwrap_or(",".into()));
            format!("{}{}\n", figures.algorithm, cells.collect::<String>())
        });
        format!("name,{}\n{}", keys.join(","), rows.collect::<String>())
    }
}

impl Figures {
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
        named.map(|(key, value)| (key.to_owned(), value)).chain(lengths).collect()
    }
}
