//! The window's flags, and the keys of its state file. `--time-frames` runs the sandbox with no display.

use serde_json::{Value, json};

use crate::flags::SHARED_OPTIONS;
use crate::program::{Folder, array_of, assert_keys, is_xyz};

/// The state file after the last frame of a run.
fn state_after(arguments: &str) -> Value {
    let folder = Folder::new();
    folder.output(&format!("{arguments} --time-frames 1"));
    serde_json::from_str(&folder.read("state.json")).unwrap()
}

fn or_null(has_type: impl Fn(&Value) -> bool) -> impl Fn(&Value) -> bool {
    move |value| value.is_null() || has_type(value)
}

fn is_pair(value: &Value) -> bool {
    serde_json::from_value::<[f64; 2]>(value.clone()).is_ok()
}

#[test]
fn the_window_takes_its_own_flags_and_the_shared_options() {
    let overlays = "grid,edges,mesh,centres,islands,paths,links,places,areas,velocities,rejected";
    let flags = format!("--show {overlays} --algorithm grid-jps --cut -1.5 --quality low --size 800x600");
    let state = state_after(&format!("yard.ron {flags} {SHARED_OPTIONS}"));
    assert_eq!(state["overlays"], overlays.split(',').collect::<Value>());
    assert_eq!(json!([state["algorithm"], state["cut"], state["quality"]]), json!(["grid-jps", -1.5, "Low"]));

    let state = state_after("yard.ron --show none --quality high --flip");
    assert_eq!(json!([state["overlays"], state["quality"]]), json!([[], "High"]));
}

#[test]
fn every_tab_keeps_its_name() {
    for tab in ["Npcs", "Edit", "Compare", "Replay", "Study", "Bake"] {
        assert_eq!(state_after(&format!("yard.ron --tab {}", tab.to_lowercase()))["tab"], tab);
    }
}

/// The window tests take the pictures. Here, a run that gets as far as looking for a display has accepted its flags.
#[test]
#[cfg(target_os = "linux")]
fn the_flags_for_pictures_are_accepted() {
    for flags in ["--screenshot yard.png --after 1", "--record yard.gif --length 2 --after 1"] {
        let output = Folder::new().run(&format!("yard.ron {flags}"));
        assert!(String::from_utf8_lossy(&output.stderr).contains("there is no display"), "{flags}: {output:?}");
    }
}

/// Some values come from background jobs, and are null until those end.
#[test]
fn the_state_file_keeps_its_keys() {
    let state = state_after("yard.ron --show mesh --cut 5");
    assert_keys(&state, Value::is_string, &["level", "tab", "algorithm", "quality", "notice"]);
    assert_keys(&state, Value::is_boolean, &["dialog", "baked", "edits/unsaved", "edits/asking"]);
    assert_keys(&state, Value::is_u64, &["frame", "rejected", "stages", "cells", "replay/step"]);
    assert_keys(&state, Value::is_u64, &["edits/objects", "edits/zones", "edits/links", "edits/tiles"]);
    assert_keys(&state, Value::is_f64, &["area", "cut", "seconds"]);
    assert_keys(&state, is_xyz, &["camera"]);
    assert_keys(&state, array_of(Value::is_string), &["overlays"]);
    assert_keys(&state, array_of(Value::is_boolean), &["edits/doors"]);
    assert_keys(&state, Value::is_array, &["replay/lanes"]);
    assert_keys(&state, or_null(Value::is_string), &["failure"]);
    assert_keys(&state, or_null(Value::is_array), &["remedies", "ends", "study"]);
    assert_keys(&state, or_null(Value::is_object), &["comparison"]);
    assert_keys(&state, or_null(is_pair), &["replay/hovered", "places/west"]);
    assert_keys(&state, is_pair, &["controls/Edit"]);

    let npc = &state["npcs"]["Guard"];
    assert_keys(npc, is_xyz, &["position"]);
    assert_keys(npc, Value::is_string, &["state", "algorithm"]);
    assert_keys(npc, Value::is_u64, &["stops"]);
    assert_keys(npc, Value::is_boolean, &["selected"]);
    assert_keys(npc, or_null(is_pair), &["pixel"]);
    assert_keys(npc, or_null(is_xyz), &["errand"]);
}

#[test]
fn the_state_file_keeps_the_keys_of_a_replay() {
    let state = state_after("yard.ron --tab replay");
    assert_keys(&state, is_xyz, &["ends/0/position", "ends/1/position"]);
    assert_keys(&state, or_null(is_pair), &["ends/0/pixel", "ends/1/pixel"]);
    // The lanes come from a background job, which has nearly always ended by now.
    for lane in state["replay"]["lanes"].as_array().unwrap() {
        assert_keys(lane, Value::is_string, &["name"]);
        assert_keys(lane, Value::is_u64, &["steps"]);
    }
}
