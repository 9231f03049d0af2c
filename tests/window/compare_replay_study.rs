//! The Compare, Replay and Study tabs.

use serde_json::{Value, json};

use crate::desktop::{Sandbox, is_like, numbers};
use crate::distance;

/// A wall between the start and the goal.
const SCENE: &str = r##"(
    version: 1,
    objects: [Ground(size: (24, 16), colour: "#808080"), Box(at: (0, 0, -2), size: (1, 1, 12), colour: "#909090")],
    places: {"start": (-8, 0, -4), "goal": (8, 0, -4), "near": (-8, 0, 4), "beyond": (8, 0, 6)},
)"##;

fn length(state: &Value, algorithm: &str) -> Option<f64> {
    state["comparison"]["algorithms"].as_array()?.iter().find(|row| row["name"] == algorithm)?["mean_length"].as_f64()
}

#[test]
#[ignore = "needs Xvfb"]
fn a_comparison_draws_each_path_and_follows_a_dragged_pin() {
    let mut sandbox = Sandbox::open("comparison", SCENE);
    let (astar_red, hybrid_navy) = ([235, 50, 50], [10, 55, 100]);
    sandbox.click_on("/controls/Compare");
    let state = sandbox.wait_for("the table", |state| length(state, "mesh-polyanya").is_some());
    // The shortest path goes round the end of the wall, 0.4 m clear of it.
    let shortest = 2.0 * f64::hypot(7.1, 8.4) + 1.8;
    assert!((length(&state, "mesh-polyanya").unwrap() - shortest).abs() < 0.3);
    assert!(length(&state, "grid-astar") > length(&state, "grid-theta") && length(&state, "hybrid").is_none());

    sandbox.frames(3);
    let navy_before = sandbox.count_pixels(is_like(hybrid_navy));
    sandbox.click_on("/controls/hybrid");
    sandbox.wait_for("a row for hybrid", |state| length(state, "hybrid").is_some());
    sandbox.frames(3);
    // The other any-angle paths cover parts of hybrid's.
    assert!(
        sandbox.count_pixels(is_like(astar_red)) > 800
            && sandbox.count_pixels(is_like(hybrid_navy)) > navy_before + 600
    );

    sandbox.point_at("/ends/1/pixel");
    sandbox.act("mousedown 1");
    sandbox.point_at("/places/near");
    sandbox.wait_for("the paths to follow", |state| {
        length(state, "mesh-jps").is_some_and(|length| (length - 8.0).abs() < 0.2)
    });
    sandbox.act("mouseup 1");
    sandbox.point_at("/places/beyond");
    sandbox.act("keydown shift click 1 keyup shift");
    let ends = &sandbox.state()["ends"];
    assert!(
        distance(&ends[0]["position"], [8.0, 0.0, 6.0]) < 0.2 && distance(&ends[1]["position"], [-8.0, 0.0, 4.0]) < 0.2
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn a_comparison_leads_to_the_nearest_goal_and_outlines_what_is_within_a_cost() {
    let mut sandbox = Sandbox::open("questions", SCENE);
    sandbox.click_on("/controls/Compare");
    let is_about = |metres: f64| {
        move |state: &Value| length(state, "mesh-labels").is_some_and(|length| (length - metres).abs() < 0.3)
    };
    let round_the_wall = 2.0 * f64::hypot(7.1, 8.4) + 1.8;
    sandbox.wait_for("the table", is_about(round_the_wall));
    for (what, metres) in [("a path to the new goal", 8.0), ("the path to the first goal", round_the_wall)] {
        sandbox.point_at("/places/near");
        sandbox.act("keydown ctrl click 1 keyup ctrl");
        sandbox.wait_for(what, is_about(metres));
    }

    let limit_purple = [140, 0, 191];
    let before = sandbox.count_pixels(is_like(limit_purple));
    sandbox.click_on("/controls/within");
    sandbox.wait_for("the contours", |state| state["reach"] != 0);
    sandbox.frames(3);
    assert!(sandbox.count_pixels(is_like(limit_purple)) > before + 300);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_replay_plays_steps_scrubs_races_and_shows_a_nodes_costs() {
    let mut sandbox = Sandbox::open("replay", SCENE);
    let step = |state: &Value| state["replay"]["step"].as_u64().unwrap();
    let is_closed_blue = |[red, _, blue]: [u8; 3]| blue > 150 && (60..110).contains(&red);
    sandbox.click_on("/controls/Replay");
    sandbox.wait_for("the replay to play", |state| step(state) > 0);

    sandbox.press_on("/controls/scrub");
    let (first, blue_at_first) = (step(&sandbox.state()), sandbox.count_pixels(is_closed_blue));
    sandbox.click_on("/controls/Step");
    for key in ["key period", "key period", "key comma"] {
        sandbox.act(key);
    }
    assert_eq!(step(&sandbox.state()), first + 2);

    sandbox.click_on("/controls/play");
    let state = sandbox.wait_for("the end", |state| state["replay"]["step"] == state["replay"]["lanes"][0]["steps"]);
    sandbox.frames(3);
    assert!(
        step(&state) > 1_000 && sandbox.count_pixels(is_closed_blue) > blue_at_first + 10_000,
        "the closed set did not spread"
    );

    sandbox.point_at("/ends/0/pixel");
    let [g, h] = numbers(&sandbox.state()["replay"]["hovered"])[..] else { panic!("no node is hovered") };
    assert!(g < 0.3 && (h - 16.0).abs() < 0.3, "g is {g} and h is {h}");

    sandbox.click_on("/controls/rival");
    sandbox.click_on("/controls/mesh-polyanya");
    let searches = &sandbox.wait_for("a second search", |state| state["replay"]["lanes"][1]["name"] == "mesh-polyanya")
        ["replay"]["lanes"];
    assert!(searches[1]["steps"].as_u64() < Some(100) && searches[0]["steps"] == state["replay"]["step"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_study_exports_the_same_figures_as_the_command_line() {
    let mut sandbox = Sandbox::open("study", SCENE);
    sandbox.click_on("/controls/Study");
    sandbox.wait_for("the study", |state| state["study"] == json!(vec![100; 8]));
    sandbox.frames(2);
    sandbox.click_on("/controls/Export JSON");
    sandbox.click_on("/controls/Export CSV");
    let saved = |name: &str| std::fs::read_to_string(sandbox.desktop.folder.join(name)).unwrap();
    assert_eq!(saved("wayglass-study-1.csv").lines().count(), 9);

    let exported: Value = serde_json::from_str(&saved("wayglass-study-1.json")).unwrap();
    let printed = sandbox
        .desktop
        .wayglass()
        .args(["compare", "level.ron", "--algorithms", "grid-astar", "--each", "--json"])
        .output();
    let printed: Value = serde_json::from_slice(&printed.unwrap().stdout).unwrap();
    for key in ["name", "lengths", "mean_expanded", "smoothness"] {
        assert_eq!(exported["algorithms"][0][key], printed["algorithms"][0][key]);
    }

    sandbox.click_on("/controls/Export queries");
    let rows = std::fs::read_to_string(sandbox.desktop.folder.join("wayglass-queries-1.csv")).unwrap();
    let numbers_in = |row: &str| row.split(',').map(|cell| cell.parse().unwrap_or(f64::NAN)).collect::<Vec<_>>();
    let of_last = rows.lines().filter(|row| row.starts_with("mesh-labels")).map(numbers_in);
    let slowest = of_last.max_by(|a, b| a[10].total_cmp(&b[10])).unwrap();
    sandbox.click_on("/controls/last row");
    let state = sandbox.wait_for("the replay", |state| state["replay"]["lanes"][0]["name"] == "mesh-labels");
    assert!(crate::distance(&state["ends"][0]["position"], [slowest[2], slowest[3], slowest[4]]) < 1e-3);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_paths_follow_the_radius_slider() {
    let mut sandbox = Sandbox::open("radius", SCENE);
    sandbox.click_on("/controls/Compare");
    let slim = length(&sandbox.wait_for("the table", |state| length(state, "grid-jps").is_some()), "grid-jps").unwrap();
    sandbox.point_at("/controls/agent radius");
    sandbox.act("mousedown 1");
    sandbox.act("mousemove_relative 30 0");
    sandbox.wait_for("a wider way round", |state| length(state, "grid-jps").is_some_and(|length| length > slim + 1.0));
}
