//! Selecting NPCs and giving them orders.

use serde_json::{Value, json};

use crate::desktop::{Sandbox, numbers};
use crate::{SCENE, distance, is_red};

/// The state's key `errand` holds the goal that the user has given an NPC.
fn has_no_orders(state: &Value) -> bool {
    state["npcs"].as_object().unwrap().values().all(|npc| npc["errand"].is_null())
}

#[test]
#[ignore = "needs Xvfb"]
fn a_click_on_the_ground_sends_an_npc_and_a_click_on_a_panel_does_not() {
    let mut sandbox = Sandbox::open("clicks", SCENE);
    assert_eq!(sandbox.state()["overlays"], json!(["paths"]));

    sandbox.click_on("/places/middle");
    sandbox.wait_for("the nearest NPC to arrive", |state| {
        let npc = &state["npcs"]["Near"];
        npc["state"] == "Arrived" && distance(&npc["position"], [0.0, 0.0, 4.0]) < 0.2
    });
    let state = sandbox.wait_for("the NPC to return to its patrol", |state| {
        distance(&state["npcs"]["Near"]["position"], [-4.0, 0.0, 5.0]) < 0.01
    });
    assert!(has_no_orders(&state) && distance(&state["npcs"]["Far"]["position"], [10.0, 0.0, 6.0]) < 0.01);

    // Zoomed in, there is ground behind every part of the panel for a stray click to hit.
    let camera = state["camera"].clone();
    sandbox.point_at("/places/middle");
    sandbox.act("click --repeat 8 4");
    let state = sandbox.wait_for_camera_to_rest();
    assert!(state["camera"][1].as_f64() < camera[1].as_f64().map(|height| height / 2.0));

    let red_before = sandbox.count_pixels(is_red);
    sandbox.click_on("/controls/grid");
    sandbox.wait_for("the grid overlay", |state| state["overlays"] == json!(["grid", "paths"]));
    sandbox.frames(3);
    assert!(sandbox.count_pixels(is_red) > red_before + 2_000, "no red boxes appeared");
    for action in
        ["mousemove 200 712", "click 1", "click --repeat 3 5", "mousedown 3", "mousemove 600 300", "mouseup 3"]
    {
        sandbox.act(action);
    }
    let after = sandbox.state();
    assert!(has_no_orders(&after) && after["notice"] == state["notice"]);
    assert!(distance(&after["camera"], numbers(&state["camera"]).try_into().unwrap()) < 0.05);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_selected_npc_takes_orders_and_refusals_say_why() {
    let mut sandbox = Sandbox::open("orders", SCENE);
    sandbox.click_on("/npcs/Far/pixel");
    assert_eq!(sandbox.state()["npcs"]["Far"]["selected"], true);

    for place in ["/places/platform", "/places/shed"] {
        sandbox.click_on(place);
        let state = sandbox.state();
        assert!(
            has_no_orders(&state)
                && state["notice"].as_str().unwrap().starts_with("Far cannot go there: it is walkable, but"),
            "{place}: {state}"
        );
    }
    sandbox.act("key space key Next key Next");
    assert!(sandbox.state()["cut"].as_f64().unwrap() < 2.0);
    sandbox.click_on("/places/shed");
    assert!(
        distance(&sandbox.state()["npcs"]["Far"]["errand"], [-7.0, 0.0, -5.5]) < 0.2,
        "the click did not pass the roof"
    );

    sandbox.click_on("/controls/grid-jps");
    let paused = sandbox.wait_for("a new path while paused", |state| state["npcs"]["Far"]["algorithm"] == "grid-jps");
    sandbox.act("key period");
    let stepped = sandbox.state();
    assert!((stepped["seconds"].as_f64().unwrap() - paused["seconds"].as_f64().unwrap() - 0.0625).abs() < 1e-3);
    assert_ne!(stepped["npcs"]["Far"]["position"], paused["npcs"]["Far"]["position"]);

    sandbox.point_at("/places/far");
    sandbox.act("keydown shift click 1 keyup shift");
    sandbox.act("key Escape key 3");
    let state = sandbox.state();
    assert!(
        state["npcs"]["Far"]["stops"] == 2
            && state["npcs"]["Far"]["selected"] == false
            && state["overlays"] == json!(["mesh", "paths"])
    );

    sandbox.click_on("/controls/Bake");
    sandbox.press_on("/controls/Cell");
    sandbox.click_on("/controls/rebake");
    sandbox.wait_for("a finer grid", |now| now["baked"] == true && now["cells"].as_u64() > state["cells"].as_u64());
}

#[test]
#[ignore = "needs Xvfb"]
fn an_npc_is_warped_stopped_and_made_to_follow_and_a_kept_moment_comes_back() {
    let mut sandbox = Sandbox::open("special-orders", SCENE);
    let far_is_at = |state: &Value, place| distance(&state["npcs"]["Far"]["position"], place) < 0.3;
    sandbox.click_on("/npcs/Far/pixel");
    sandbox.click_on("/controls/stop");
    sandbox.point_at("/places/far");
    sandbox.act("keydown ctrl click 1 keyup ctrl");
    sandbox.wait_for("the warp", |state| far_is_at(state, [0.0, 0.0, -5.0]));
    sandbox.act("key F5");

    sandbox.click_on("/controls/stop");
    sandbox.point_at("/npcs/Near/pixel");
    sandbox.act("keydown ctrl click 1 keyup ctrl");
    sandbox.wait_for("it to catch up", |state| distance(&state["npcs"]["Far"]["position"], [-4.0, 0.0, 5.0]) < 1.5);
    sandbox.act("key F9");
    sandbox.wait_for("the kept moment", |state| far_is_at(state, [0.0, 0.0, -5.0]));
    sandbox.click_on("/controls/stop");
    sandbox.wait_for("it to go back to its patrol", |state| far_is_at(state, [10.0, 0.0, 6.0]));
}

#[test]
#[ignore = "needs Xvfb"]
fn an_npc_goes_through_a_shut_door_once_the_editor_lets_it_open_that() {
    let scene = r#"(
        version: 1,
        objects: [Ground(size: (16, 8)), Wall(from: (0, 0, -4), to: (0, 0, 4), height: 2.5, openings: [(at: 4, width: 1.6)])],
        doors: [(from: (0, 0, -0.8), to: (0, 0, 0.8))],
        npcs: [(name: "Porter", speed: 4, route: Patrol([(-4, 0, 0), (4, 0, 0)]))],
    )"#;
    let mut sandbox = Sandbox::open("openable", scene);
    let x = |state: &Value| numbers(&state["npcs"]["Porter"]["position"])[0];
    let state = sandbox.wait_for("a failure", |state| state["npcs"]["Porter"]["state"] == "Failed(Unreachable)");
    assert!(x(&state) < 0.0);
    for control in ["Edit", "Door", "openable"] {
        sandbox.click_on(&format!("/controls/{control}"));
    }
    sandbox.wait_for("the NPC to pass", |state| x(state) > 3.0);
}
