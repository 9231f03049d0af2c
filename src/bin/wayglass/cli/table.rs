//! A study's figures as a table for people. The terminal and the lab show the same columns.

use wayglass::Handover;
use wayglass::study::{Figures, Report};

/// A column of the table, with the function that formats its cell in each row.
pub struct Column {
    pub title: &'static str,
    #[cfg_attr(not(feature = "sandbox"), expect(dead_code, reason = "only the lab has tooltips"))]
    pub meaning: &'static str,
    pub cell: fn(&Figures) -> String,
}

fn number(value: Option<f64>, decimals: usize) -> String {
    value.map_or_else(|| "–".to_owned(), |value| format!("{value:.decimals$}"))
}

/// Times under 100 get one decimal.
fn time(value: Option<f64>) -> String {
    number(value, usize::from(value.is_some_and(|value| value < 100.0)))
}

fn percent(share: Option<f64>, decimals: usize) -> String {
    number(share.map(|share| share * 100.0), decimals) + if share.is_some() { "%" } else { "" }
}

/// The columns that apply to this report.
pub fn columns(report: &Report) -> Vec<Column> {
    let has_many_queries = report.algorithms.iter().any(|figures| figures.queries > 1);
    let has_returns = report.algorithms.iter().any(|figures| figures.return_mean_us.is_some());
    let column = |is_wanted: bool, title, meaning, cell| is_wanted.then_some(Column { title, meaning, cell });
    let all = [
        column(has_many_queries, "found", "Queries that got a complete path", |row| {
            format!("{}/{}", row.found, row.queries)
        }),
        column(has_many_queries, "prep ms", "The time to prepare, in milliseconds", |row| time(Some(row.prepare_ms))),
        column(has_many_queries, "prep MB", "The memory of the prepared data, in megabytes", |row| {
            number(Some(row.prepared_bytes as f64 / 1e6), 1)
        }),
        column(has_many_queries, "all MB", "The memory of the grid or the mesh, and of the prepared data", |row| {
            number(Some((row.world_bytes + row.prepared_bytes) as f64 / 1e6), 2)
        }),
        column(
            true,
            "µs",
            "The mean time of a whole query. Each query counts with the least time of its runs",
            |row| time(row.mean_us),
        ),
        column(has_many_queries, "p99 µs", "99% of the queries took no longer", |row| time(row.p99_us)),
        column(has_returns, "return µs", "The mean time of the return trip", |row| time(row.return_mean_us)),
        column(has_returns, "cached", "Return trips that came from the cache", |row| percent(row.return_hit_rate, 0)),
        column(true, "expanded", "Nodes whose successors were generated", |row| number(row.mean_expanded, 0)),
        column(true, "open", "The most nodes on the open list at once", |row| number(row.mean_open_peak, 0)),
        column(true, "closed", "The size of the closed set at the end", |row| number(row.mean_closed, 0)),
        column(true, "length", "In plan view, in metres", |row| number(row.mean_length, 2)),
        column(true, "excess", "How much longer than the shortest that any of these found", |row| {
            percent(row.mean_excess, 2)
        }),
        column(true, "smooth", "1 − total turning / (π × segments). A straight path has 1", |row| {
            number(row.smoothness, 3)
        }),
    ];
    all.into_iter().flatten().collect()
}

/// The table, and below it each query's lengths if the report still has them.
pub fn text(report: &Report) -> String {
    let (columns, rows) = (columns(report), &report.algorithms);
    let header = line("algorithm", columns.iter().map(|column| column.title.to_owned()));
    let figures = rows.iter().map(|row| line(row.algorithm, columns.iter().map(|column| (column.cell)(row))));
    let mut text = aligned(header, figures);

    if let Some(queries @ 1..) = rows.first().map(|row| row.lengths.len()) {
        let header = line("query", rows.iter().map(|row| row.algorithm.to_string()));
        let lengths = |query: usize| line(query, rows.iter().map(|row| number(row.lengths[query].map(f64::from), 3)));
        text = text + "\n" + &aligned(header, (0..queries).map(lengths));
    }
    text
}

fn line(label: impl ToString, cells: impl Iterator<Item = String>) -> Vec<String> {
    [label.to_string()].into_iter().chain(cells).collect()
}

/// Pads the cells: the first column is aligned left, and the others right.
fn aligned(header: Vec<String>, body: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<String>> = [header].into_iter().chain(body).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let padded = |row: &Vec<String>| {
        let others: String = row.iter().zip(&widths).skip(1).map(|(cell, width)| format!("  {cell:>width$}")).collect();
        format!("{:width$}{others}\n", row[0], width = widths[0])
    };
    rows.iter().map(padded).collect()
}

/// If another algorithm answered in place of the one asked for, says which, how often and why.
pub fn handover(figures: &Figures) -> Option<String> {
    let reason = match figures.handover? {
        // A study never prepares in the background, so the usual wording would mislead.
        Handover::Preparing(asked) => format!("{asked} was not prepared"),
        handover => handover.to_string(),
    };
    Some(format!("{reason}, so {} ran for {} of {} queries", figures.ran_as?, figures.handed_over, figures.queries))
}
