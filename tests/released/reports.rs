//! The JSON keys and CSV columns that the sub-commands write.

use serde_json::Value;

use crate::program::{Folder, array_of, assert_keys, is_xyz};

#[test]
fn bake_keeps_its_keys() {
    let folder = Folder::new();
    let report = folder.json("bake yard.ron");
    assert_keys(&report, Value::is_u64, &["triangles", "cells", "polygons", "islands", "links"]);
    assert_keys(&report, Value::is_f64, &["area", "bake_ms"]);

    std::fs::write(folder.path("ledge.nav"), include_bytes!("../fixtures/ledge.nav")).unwrap();
    assert_keys(&folder.json("bake ledge.nav"), Value::is_u64, &["areas", "connections"]);
}

#[test]
fn path_keeps_its_keys() {
    // The default algorithm cannot weigh the mud, so there is a handover. The weight brings a caveat.
    let path = Folder::new().json("path yard.ron --from west --to deck --cost mud=5 --weight 2 --neighbours 4");
    assert_keys(&path, Value::is_string, &["status", "algorithm", "handover"]);
    assert_keys(&path, Value::is_boolean, &["guaranteed_cheapest", "start_moved", "goal_moved"]);
    assert_keys(&path, Value::is_f64, &["length", "cost", "microseconds"]);
    assert_keys(&path, Value::is_u64, &["expanded", "generated", "open_peak", "closed", "scanned"]);
    assert_keys(&path, array_of(is_xyz), &["waypoints"]);
    assert_keys(&path, array_of(Value::is_u64), &["links"]);
    assert_keys(&path, array_of(Value::is_string), &["caveats"]);
}

const COMPARE: &str = "compare yard.ron --queries pairs.txt --algorithms mesh-polyanya --each --return-trips";

/// The keys of `compare` that hold fractions, in the order of the CSV's columns.
const MEASURES: [&str; 12] = [
    "prepare_ms",
    "mean_us",
    "p99_us",
    "mean_expanded",
    "mean_open_peak",
    "mean_closed",
    "mean_length",
    "mean_excess",
    "smoothness",
    "return_mean_us",
    "return_p99_us",
    "return_hit_rate",
];

/// The sandbox exports a study with the same serialiser and the same `Report::to_csv`.
#[test]
fn compare_keeps_its_keys() {
    let folder = Folder::new();
    let row = &folder.json(&format!("{COMPARE} --cost mud=5 --weight 2"))["algorithms"][0];
    assert_keys(row, Value::is_string, &["name", "ran_as"]);
    assert_keys(row, Value::is_u64, &["queries", "found"]);
    assert_keys(row, Value::is_f64, &MEASURES);
    assert_keys(row, array_of(Value::is_string), &["caveats"]);
    assert_keys(row, Value::is_f64, &["lengths/0"]);
    assert_keys(row, Value::is_null, &["lengths/1"]);

    let with_no_paths = &folder.json(&format!("{COMPARE} --forbid mud"))["algorithms"][0];
    assert_keys(with_no_paths, Value::is_null, &["mean_length", "mean_excess", "smoothness"]);
}

#[test]
fn compare_keeps_its_columns() {
    let table = Folder::new().output(&format!("{COMPARE} --csv"));
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    let cell = |column: &str| rows[1][rows[0].iter().position(|&name| name == column).expect(column)];
    assert_eq!(rows[0][..3], ["name", "queries", "found"]);
    assert_eq!(rows[0][3..12], MEASURES[..9]);
    assert_eq!(["name", "queries", "found", "length_1"].map(cell), ["mesh-polyanya", "2", "1", ""]);
    for column in MEASURES.into_iter().chain(["length_0"]) {
        assert!(cell(column).parse::<f64>().is_ok(), "{column}");
    }
}

#[test]
fn simulate_keeps_its_keys() {
    let folder = Folder::new();
    let report = folder.json("simulate yard.ron --agents pairs.txt --seconds 10");
    assert_keys(&report, Value::is_u64, &["agents", "arrived"]);
    assert_keys(&report, Value::is_f64, &["last_arrival_s", "deepest_overlap", "mean_tick_ms", "p99_tick_ms"]);

    let before_any_arrival = folder.json("simulate yard.ron --agents pairs.txt --seconds 0");
    assert_keys(&before_any_arrival, Value::is_null, &["last_arrival_s"]);
}

#[test]
fn a_trace_keeps_its_columns() {
    let folder = Folder::new();
    folder.output("simulate yard.ron --agents pairs.txt --seconds 1 --trace trace.csv");
    let trace = folder.read("trace.csv");
    let rows: Vec<&str> = trace.lines().collect();
    assert_eq!(rows[..3], ["tick,agent,x,y,z", "0,0,-4,0,2", "0,1,-4,0,-2"]);
    assert_eq!(rows.last(), Some(&"30,1,-4,0,-2"));
}
