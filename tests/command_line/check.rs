//! `check`, and `path --explain`.

use serde_json::json;

use crate::{ISLANDS, wayglass, write};

const LEDGE: &str = r#"(
    version: 1,
    objects: [Ground(size: (20, 10)), Box(at: (5, 0, 0), size: (6, 0.55, 6))],
    places: {"gate": (-8, 0, 0), "stage": (5, 0.55, 0)},
    checks: [(name: "To the stage", from: "gate", to: "stage"), (from: "gate", to: (-2, 0, 0), must_be: Under(7))],
)"#;

#[test]
fn a_failed_check_is_explained_and_its_remedy_makes_it_pass() {
    write("ledge.ron", LEDGE);
    let outcome = wayglass("check ledge.ron");
    assert_eq!(outcome.code, 1);
    assert!(outcome.out.contains("a step of 0.55 m here; the limit is 0.4; try --step 0.55"), "{}", outcome.out);
    let report = wayglass("check ledge.ron --json").json();
    assert_eq!(json!([report["passed"], report["failed"], report["checks"][0]["name"]]), json!([1, 1, "To the stage"]));
    assert_eq!(wayglass("check ledge.ron --step 0.55").code, 0);
}

#[test]
fn check_takes_a_file_of_pairs_and_refuses_to_check_nothing() {
    write("pairs.ron", ISLANDS);
    write("pairs.txt", "0 0 0 2 0 2\n0 0 0 13 0 0\n");
    let outcome = wayglass("check pairs.ron --queries pairs.txt --json");
    let gap = &outcome.json()["checks"][1]["breaks"][0];
    assert_eq!(json!([outcome.code, gap["cause"], gap["found"].as_f64().map(f64::round)]), json!([1, "gap", 3.0]));
    let outcome = wayglass("check pairs.ron");
    assert!(outcome.code == 2 && outcome.error.contains("nothing to check"), "{}", outcome.error);
}

#[test]
fn explain_lists_the_breaks_only_when_asked() {
    write("explained.ron", LEDGE);
    let path = |more: &str| wayglass(&format!("path explained.ron --from gate --json {more}")).json();
    let step = &path("--to stage --explain")["breaks"][0];
    assert_eq!(json!([step["cause"], step["found"], step["limit"]]), json!(["step", 0.55, 0.4]));
    assert!((step["at"][0].as_f64().unwrap() - 2.0).abs() < 0.3, "{step}");
    assert_eq!(json!([path("--to -2,0,0 --explain")["breaks"], path("--to stage")["breaks"]]), json!([[], null]));
}
