//! The sandbox in a real window, driven by mouse and keyboard. These tests are ignored unless asked for, and need
//! `Xvfb`, `xdotool` and a Vulkan driver. They wait for states, never for times, since software rendering is slow.

#![cfg(target_os = "linux")]

mod advice;
mod desktop;
mod dropping;
mod editing;
mod lab;
mod levels;
mod preferences;
mod unattended;

use serde_json::{Value, json};

use desktop::{Desktop, Sandbox, numbers};

/// Two standing NPCs, a roofed shed with a door, and a platform with no way up.
const SCENE: &str = r##"(
    version: 1,
    objects: [
        Ground(size: (24, 16), colour: "#808080"),
        Group(at: (-7, 0, -4), colour: "#a0a0a0", objects: [
            Wall(from: (-3, 0, 2), to: (3, 0, 2), height: 2.5, openings: [(at: 1, width: 1.6)]),
            Box(at: (0, 2.5, 0), size: (8, 0.2, 7)),
        ]),
        Box(at: (5, 0, 1), size: (4, 1, 4), colour: "#a0a0a0"),
    ],
    places: {"middle": (0, 0, 4), "far": (0, 0, -5), "platform": (5, 1, 1), "shed": (-7, 0, -5.5)},
    npcs: [
        (name: "Near", colour: "#404040", speed: 4, route: Patrol([(-4, 0, 5)])),
        (name: "Far", colour: "#404040", speed: 4, route: Patrol([(10, 0, 6)])),
    ],
)"##;

fn distance(point: &Value, to: [f64; 3]) -> f64 {
    numbers(point).iter().zip(to).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

fn has_no_errand(state: &Value) -> bool {
    state["npcs"].as_object().unwrap().values().all(|npc| npc["errand"].is_null())
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 200 && green < 70 && blue < 70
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
    let state = sandbox.wait_for("it to go back to its post", |state| {
        distance(&state["npcs"]["Near"]["position"], [-4.0, 0.0, 5.0]) < 0.01
    });
    assert!(has_no_errand(&state) && distance(&state["npcs"]["Far"]["position"], [10.0, 0.0, 6.0]) < 0.01);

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
    assert!(has_no_errand(&after) && after["notice"] == state["notice"]);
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
            has_no_errand(&state)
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
fn the_camera_orbits_pans_follows_and_frames_the_level() {
    let mut sandbox = Sandbox::open("camera", SCENE);
    let home: [f64; 3] = numbers(&sandbox.state()["camera"]).try_into().unwrap();
    for button in [3, 2] {
        for action in [
            "mousemove 700 200".to_owned(),
            format!("mousedown {button}"),
            "mousemove_relative 120 40".to_owned(),
            format!("mouseup {button}"),
        ] {
            sandbox.act(&action);
        }
        assert!(distance(&sandbox.wait_for_camera_to_rest()["camera"], home) > 1.0, "button {button} did nothing");
        sandbox.act("key r");
        assert!(distance(&sandbox.wait_for_camera_to_rest()["camera"], home) < 0.1);
    }
    sandbox.click_on("/npcs/Far/pixel");
    sandbox.click_on("/controls/follow");
    let pixel = numbers(&sandbox.wait_for_camera_to_rest()["npcs"]["Far"]["pixel"]);
    assert!((pixel[0] - 780.0).abs() < 15.0 && (pixel[1] - 360.0).abs() < 15.0, "{pixel:?}");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_screenshot_of_the_village_shows_exactly_the_overlays_named() {
    let desktop = Desktop::start("screenshot");
    let red_pixels = ["none", "grid"].map(|overlay| {
        let path = desktop.folder.join(format!("{overlay}.png"));
        assert!(desktop.wayglass().args(["--show", overlay, "--screenshot"]).arg(&path).status().unwrap().success());
        let pixels = desktop::read_png(&path);
        assert_eq!(pixels.len(), 1280 * 720);
        let is_grass =
            |&&[red, green, blue]: &&[u8; 3]| green > red.saturating_add(25) && green > blue.saturating_add(50);
        assert!(pixels.iter().filter(is_grass).count() > 50_000, "the village is not in the picture");
        pixels.into_iter().filter(|&pixel| is_red(pixel) && pixel[1] < 40).count()
    });
    assert!(red_pixels[0] < 200 && red_pixels[1] > 2_000, "{red_pixels:?}");
}
