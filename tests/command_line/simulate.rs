//! `simulate` and its trace.

use crate::common::{MAX_OVERLAP, RADIUS, assert_at_most, assert_near};
use crate::{DOOR, wayglass, write};

#[test]
fn simulate_reports_arrivals_and_traces_every_agent_in_every_tick() {
    write("door.ron", DOOR);
    write("door.agents", "# two who swap, and one with nowhere to go\n-5 0 0 5 0 0\n5 0 1 -5 0 1\n-8 0 4 90 0 0\n");
    let run = |more: &str| wayglass(&format!("simulate door.ron --agents door.agents --seconds 15 --json {more}"));
    let trace = |name: &str| std::fs::read_to_string(format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"))).unwrap();
    let outcome = run("--trace one.csv --threads 1");
    let report = outcome.json();
    assert_eq!((outcome.code, &report["agents"], &report["arrived"]), (0, &3.into(), &2.into()));
    assert!(outcome.error.contains("agent 2 has no path"), "{}", outcome.error);
    // The third agent stands still, but not at its goal. After six seconds, nobody has been still for two.
    let early = wayglass("simulate door.ron --agents door.agents --seconds 6 --json").json();
    assert_eq!((&report["settled"], &early["settled"]), (&2.into(), &0.into()));
    let number = |key: &str| report[key].as_f64().unwrap();
    // Each walks 10 m at 2 m/s, and one of the two may have to wait at the door for the other.
    assert!((5.0..10.0).contains(&number("last_arrival_s")), "{report}");
    assert_at_most(number("deepest_overlap"), MAX_OVERLAP * 2.0 * RADIUS);
    assert!(number("mean_tick_ms") > 0.0 && number("p99_tick_ms") > 0.0);
    let parts = ["searches", "rebuilds", "avoidance"].map(|part| report[part]["mean_ms"].as_f64().unwrap());
    assert!(parts[2] > 0.0, "{report}");
    assert_near(parts.iter().sum::<f64>(), number("mean_tick_ms"), 1e-9);

    let rows = trace("one.csv");
    assert!(
        rows.starts_with("tick,agent,x,y,z\n0,0,-5,0,0\n0,1,5,0,1\n")
            && rows.ends_with("450,0,5,0,0\n450,1,-5,0,1\n450,2,-8,0,4\n")
    );
    run("--trace two.csv --threads 2");
    assert!(rows.lines().count() == 1 + 3 * 451 && rows == trace("two.csv"));
    assert_at_most(run("--speed 4").json()["last_arrival_s"].as_f64().unwrap(), 0.8 * number("last_arrival_s"));
    assert_eq!(wayglass("simulate doorway --seconds 1 --json").json()["agents"], 20);
}

#[test]
fn simulate_refuses_invalid_arguments() {
    write("sim.ron", DOOR);
    write("short.agents", "1 2 3\n");
    for (arguments, cause) in [
        ("--seconds -1", "from 0 to"),
        ("--seconds 1 --speed nan", "from 0 to"),
        ("--seconds 1 --agents short.agents", "line 1"),
        ("--seconds 1 --trace sim.ron", "another name"),
        ("--seconds 1 --trace absent/trace.csv", "cannot be written"),
        ("--seconds 1 --forbid lava", "choose from ground, road"),
        ("--seconds 1 --cost mud=0", "from 0.01"),
    ] {
        let outcome = wayglass(&format!("simulate sim.ron {arguments}"));
        assert!(
            outcome.code == 2 && outcome.error.contains(cause) && outcome.out.is_empty(),
            "{arguments}: {}",
            outcome.error
        );
    }
}
