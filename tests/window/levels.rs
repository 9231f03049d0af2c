//! Opening levels, and reloading them when they change on disk.

use serde_json::{Value, json};

use crate::desktop::{Desktop, Sandbox, numbers};
use crate::{SCENE, distance};

/// A square floor as an OBJ file.
pub fn floor(side: f32) -> String {
    format!("v 0 0 0\nv 0 0 {side}\nv {side} 0 {side}\nv {side} 0 0\nf 1 2 3 4\n")
}

fn scene(side: u32) -> String {
    format!(r#"(version: 1, objects: [Ground(size: ({side}, {side}))], places: {{"middle": (0, 0, 0)}})"#)
}

/// Matches a state in which a square floor with this side has been baked, less the agent's radius all round.
pub fn has_floor_of(side: f64) -> impl Fn(&Value) -> bool {
    move |state| {
        state["baked"] == true && state["area"].as_f64().is_some_and(|area| (side - area.sqrt() - 0.8).abs() < 0.3)
    }
}

impl Sandbox {
    fn choose_in_dialog(&mut self, name: &str) {
        self.click_on("/controls/browse");
        self.wait_for("the dialog", |state| state["dialog"] == true);
        // Typing searches the folder, and the Down key selects the first match.
        self.act(&format!("type {name}"));
        self.act("key Down");
        self.act("key Return");
        self.wait_for("the dialog to close", |state| state["dialog"] == false);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn the_dialog_opens_a_level_and_a_broken_one_leaves_the_open_level_in_place() {
    let mut sandbox = Sandbox::open("dialog", &scene(10));
    sandbox.desktop.write("yard3.OBJ", floor(16.0));
    sandbox.desktop.write("broken.obj", "v 0 0 0\nf 1 2 3\n");
    sandbox.choose_in_dialog("yard3");
    let state = sandbox.wait_for("the yard", has_floor_of(16.0));
    assert_eq!(state["overlays"], json!(["paths"]), "typing in the dialog reached the world");

    sandbox.choose_in_dialog("broken");
    let state = sandbox.wait_for("the reason", |state| state["failure"].is_string());
    assert!(state["failure"].as_str().unwrap().contains("broken.obj, line 2"), "{}", state["failure"]);
    assert!(state["level"] == "yard3.OBJ" && has_floor_of(16.0)(&state));
    sandbox.click_on("/controls/dismiss");
    assert!(sandbox.state()["failure"].is_null());
}

#[test]
#[ignore = "needs Xvfb"]
fn a_changed_model_is_reloaded_under_the_same_camera_and_a_half_written_one_does_no_harm() {
    let desktop = Desktop::start("reload");
    desktop.write("yard.obj", floor(10.0));
    desktop.write("level.ron", r#"(version: 1, objects: [Model(path: "yard.obj")])"#);
    let mut sandbox = Sandbox::on(desktop, &["level.ron"]);
    sandbox.act("mousemove 700 400");
    sandbox.act("click --repeat 3 5");
    let camera = numbers(&sandbox.wait_for_camera_to_rest()["camera"]).try_into().unwrap();

    let whole = floor(14.0);
    sandbox.desktop.write("yard.obj", &whole[..12]);
    assert!(has_floor_of(10.0)(&sandbox.wait_for("the reason", |state| state["failure"].is_string())));
    sandbox.desktop.write("yard.obj", whole);
    let state = sandbox.wait_for("the larger yard", has_floor_of(14.0));
    assert!(state["failure"].is_null() && distance(&sandbox.wait_for_camera_to_rest()["camera"], camera) < 0.05);
}

#[test]
#[ignore = "needs Xvfb"]
fn unsaved_edits_and_a_change_on_disk_do_not_overwrite_each_other() {
    let mut sandbox = Sandbox::open("conflict", &scene(10));
    sandbox.act("key space");
    sandbox.click_on("/controls/Edit");
    sandbox.click_on("/controls/Crate");
    sandbox.click_on("/places/middle");
    sandbox.desktop.write("level.ron", scene(12));
    let state = sandbox.wait_for("the offer to reload", |state| state["controls"]["reload"].is_array());
    assert_eq!(state["edits"]["props"], 1);

    sandbox.act("key ctrl+s");
    assert_eq!(std::fs::read_to_string(sandbox.desktop.folder.join("level.ron.bak")).unwrap(), scene(12));
    sandbox.act("key ctrl+z");
    assert_eq!(sandbox.state()["edits"]["props"], 0, "saving emptied the history");

    sandbox.desktop.write("level.ron", scene(14));
    sandbox.click_on("/controls/reload");
    sandbox.click_on("/controls/discard");
    assert_eq!(sandbox.wait_for("the file's own scene", has_floor_of(14.0))["edits"]["unsaved"], false);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_gltf_level_keeps_its_materials_through_an_edit_and_without_its_texture() {
    let courtyard = include_str!("../../assets/courtyard.gltf");
    let is_brick = |[red, green, blue]: [u8; 3]| red > 120 && red / 3 * 2 > green && green > blue;
    let is_paving = |[red, green, blue]: [u8; 3]| {
        red > 150 && red > green && green > blue.saturating_add(10) && !is_brick([red, green, blue])
    };
    let desktop = Desktop::start("materials");
    desktop.write("yard.gltf", courtyard);
    let mut sandbox = Sandbox::on(desktop, &["yard.gltf", "--tab", "edit", "--show", "none"]);
    sandbox.click_on("/controls/Crate");
    sandbox.click_on("/controls/carve");
    sandbox.act("mousemove 600 380");
    sandbox.act("click 1");
    assert_eq!(sandbox.frames(8)["edits"]["objects"], 2);
    assert!(sandbox.count_pixels(is_brick) > 5_000 && sandbox.count_pixels(is_paving) > 100_000);

    let needs_webp = r#""extensionsRequired": ["EXT_texture_webp"], "scene":"#;
    sandbox
        .desktop
        .write("yard.gltf", courtyard.replace("data:image/png;base64,", "absent").replace(r#""scene":"#, needs_webp));
    let mut sandbox = sandbox.restart(&["yard.gltf", "--show", "none"]);
    let state = sandbox.frames(8);
    assert!(state["notice"].as_str().unwrap().contains("1 of its textures") && state["area"].as_f64() > Some(200.0));
    assert!(sandbox.count_pixels(is_brick) > 5_000);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_menu_opens_classic_with_its_own_suggestions_and_its_bake_stages_can_be_seen() {
    let mut sandbox = Sandbox::open("menu", SCENE);
    sandbox.click_on("/controls/scene");
    sandbox.click_on("/controls/classic");
    let state = sandbox.wait_for("its NPCs", |state| {
        state["level"] == "Classic" && state["npcs"]["Runner"]["algorithm"] == "grid-astar"
    });
    assert!(state["overlays"] == json!(["grid", "edges", "paths"]) && state["npcs"].as_object().unwrap().len() == 4);
    sandbox.click_on("/controls/cautious");
    sandbox.wait_for("cautious Theta*", |state| state["npcs"]["Runner"]["algorithm"] == "grid-theta");

    sandbox.click_on("/controls/Bake");
    sandbox.wait_for("the stages", |state| state["stages"] == 12);
    sandbox.frames(2);
    let is_floor_blue = |[red, _, blue]: [u8; 3]| blue > 150 && red < 70;
    let before = sandbox.count_pixels(is_floor_blue);
    sandbox.click_on("/controls/Floors");
    assert!(sandbox.count_pixels(is_floor_blue) > before + 20_000);
}

#[test]
#[ignore = "needs Xvfb"]
fn an_open_world_loads_only_some_tiles_and_a_click_sends_an_npc_beyond_them() {
    let scene = r#"(version: 1, suggest: (stream: true), objects: [Ground(size: (700, 300))],
        places: {"far": (-300, 0, 100)}, npcs: [(name: "Rider", speed: 30, route: Patrol([(-230, 0, -60)]))])"#;
    let mut sandbox = Sandbox::open("open-world", scene);
    let state = sandbox.wait_for("the first tiles", |state| state["tiles"].as_u64() > Some(0));
    assert!(state["area"].as_f64().unwrap() < 700.0 * 300.0 / 4.0);
    sandbox.click_on("/places/far");
    sandbox.wait_for("the arrival", |state| {
        let position = crate::desktop::numbers(&state["npcs"]["Rider"]["position"]);
        (position[0] + 300.0).hypot(position[2] - 100.0) < 3.0
    });
}
