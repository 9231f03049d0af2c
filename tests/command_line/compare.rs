//! `compare` and its three forms of output.

use crate::{ISLANDS, wayglass, write};

#[test]
fn compare_reports_its_figures_as_json_csv_or_a_table() {
    write("compare.ron", ISLANDS);
    write("compare.txt", "# two pairs\n-3.125 0 -4.125 -3.125 0 2.875 ignored\n0 0 0 13 0 0\n");
    let report = wayglass("compare compare.ron --queries compare.txt --each --json").json();
    assert_eq!(report["algorithms"].as_array().unwrap().len(), 12);
    for row in report["algorithms"].as_array().unwrap() {
        let exact =
            ["queries", "found", "mean_length", "mean_excess", "smoothness"].map(|key| row[key].as_f64().unwrap());
        assert_eq!((exact, &row["lengths"]), ([2.0, 1.0, 7.0, 0.0, 1.0], &serde_json::json!([7.0, null])), "{row}");
        assert!(
            ["prepare_ms", "mean_us", "p99_us", "mean_expanded", "mean_open_peak", "mean_closed", "prepared_bytes"]
                .iter()
                .all(|&key| row[key].is_number())
        );
    }

    let random = "compare barnyard --random 5 --algorithms mesh-jps,grid-hpa";
    let lengths =
        |extra: &str| wayglass(&format!("{random} --each --json {extra}")).json()["algorithms"][1]["lengths"].clone();
    assert!(lengths("--threads 1") == lengths("--cold") && lengths("--seed 1") != lengths("--cold"));
    let returns = &wayglass(&format!("{random} --return-trips --json")).json()["algorithms"][0];
    assert!(returns["name"] == "mesh-jps" && returns["return_hit_rate"] == 1.0 && returns["lengths"].is_null());
    let csv = wayglass(&format!("{random} --csv")).out;
    assert!(
        csv.starts_with("name,queries,found,prepare_ms,") && csv.lines().nth(2).unwrap().starts_with("grid-hpa,5,5,")
    );
    let cells = |line: &str| line.split("  ").filter(|cell| !cell.trim().is_empty()).count();
    assert_eq!(wayglass(random).out.lines().map(cells).collect::<Vec<_>>(), [13; 3]);
}

#[test]
fn rows_has_each_query_with_its_ends_and_settings() {
    write("rows.ron", ISLANDS);
    write("rows.txt", "-3 0 -4 -3 0 3\n0 0 0 13 0 0\n");
    let csv = wayglass("compare rows.ron --queries rows.txt --algorithms mesh-polyanya --rows --repeats 2").out;
    let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let column =
        |key| rows[1..].iter().map(|row| row[rows[0].iter().position(|&own| own == key).unwrap()]).collect::<Vec<_>>();
    let expected = [["3", "0"], ["7", ""], ["complete", "unreachable"], ["0.5"; 2], ["2"; 2]];
    assert_eq!(["goal_z", "length", "status", "radius", "repeats"].map(column), expected);
}
