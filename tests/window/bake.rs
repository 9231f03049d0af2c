//! The diagnosis of a level that bakes badly and its fixes, the overlay of rejected floor, and the bake's bounds.

use serde_json::json;

use crate::desktop::{Desktop, Sandbox, is_like};
use crate::levels::has_floor_of;

#[test]
#[ignore = "needs Xvfb"]
fn one_button_fixes_a_level_with_z_up() {
    let desktop = Desktop::start("z-up");
    desktop.write("yard.obj", "v 0 0 0\nv 12 0 0\nv 12 12 0\nv 0 12 0\nf 1 2 3 4\n");
    let mut sandbox = Sandbox::on(desktop, &["yard.obj"]);
    assert_eq!(sandbox.state()["remedies"], json!(["Load with Z up"]));
    sandbox.click_on("/controls/mend");
    sandbox.wait_for("a level with no problems", |state| has_floor_of(12.0)(state) && state["remedies"] == json!([]));

    sandbox.desktop.write("yard.obj", "v 0 0 0\nv 15 0 0\nv 15 15 0\nv 0 15 0\nf 1 2 3 4\n");
    sandbox.wait_for("the fix to hold for a reload", has_floor_of(15.0));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_level_too_large_to_bake_opens_with_the_offer_to_scale_it_from_centimetres() {
    let scene = "(version: 1, objects: [Ground(size: (4000, 4000)), Box(size: (200, 100, 200))])";
    let mut sandbox = Sandbox::open("centimetres", scene);
    let state = sandbox.state();
    assert_eq!(json!([state["baked"], state["remedies"]]), json!([false, ["Scale by 0.01"]]));
    sandbox.click_on("/controls/mend");
    sandbox.wait_for("a floor of 40 m", has_floor_of(40.0));
}

#[test]
#[ignore = "needs Xvfb"]
fn rejected_floor_has_a_colour_for_each_reason_and_bounds_confine_the_bake() {
    let scene = r##"(version: 1, objects: [
        Ground(size: (24, 16), colour: "#808080"),
        Roof(at: (-6, 0, 0), size: (4, 4, 4), colour: "#808080"),
        Box(at: (6, 1.6, 0), size: (5, 0.1, 2), colour: "#808080"),
        Box(at: (-1.3, 0, 0), size: (1.9, 0.5, 12), colour: "#808080"),
        Box(at: (1.3, 0, 0), size: (1.9, 0.5, 12), colour: "#808080"),
    ])"##;
    let mut sandbox = Sandbox::open("rejected", scene);
    let colours = [[212, 72, 48], [72, 40, 140], [248, 151, 211]];
    let before = colours.map(|colour| sandbox.count_pixels(is_like(colour)));
    sandbox.act("key x");
    sandbox.wait_for("the patches", |state| state["rejected"].as_u64() > Some(0));
    sandbox.frames(8);
    let after = colours.map(|colour| sandbox.count_pixels(is_like(colour)));
    assert!(before.iter().zip(after).all(|(before, after)| after > before + 1_000), "{before:?} became {after:?}");

    let whole = sandbox.state()["area"].as_f64().unwrap();
    sandbox.act("mousemove 780 360");
    sandbox.act("click --repeat 4 4");
    sandbox.wait_for_camera_to_rest();
    for control in ["/controls/Bake", "/controls/bounds", "/controls/rebake"] {
        sandbox.click_on(control);
    }
    sandbox.wait_for("less floor", |state| state["area"].as_f64().is_some_and(|area| area > 0.0 && area < 0.7 * whole));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_copied_command_writes_the_very_file_that_the_bake_tab_exports() {
    let desktop = crate::desktop::Desktop::start("export");
    desktop.write("Bob's yard.ron", crate::SCENE);
    let mut sandbox = Sandbox::on(desktop, &["Bob's yard.ron", "--drop", "1.5", "--forbid", "water"]);
    sandbox.click_on("/controls/Bake");
    let before = sandbox.state();
    sandbox.press_on("/controls/Radius");
    sandbox.click_on("/controls/rebake");
    sandbox.wait_for("another bake", |now| now["baked"] == true && now["area"] != before["area"]);
    for control in ["Agent and bake", "Export", "Detour", "write export", "copy command"] {
        sandbox.click_on(&format!("/controls/{control}"));
    }
    let (notice, folder) = (sandbox.state()["notice"].clone(), sandbox.desktop.folder.clone());
    let arguments = notice.as_str().unwrap().strip_prefix("Copied: wayglass").unwrap_or_else(|| panic!("{notice}"));
    let file = folder.join("Bob's yard-nav.navmesh");
    let exported = std::fs::read(&file).unwrap();
    std::fs::remove_file(&file).unwrap();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("\"$0\"{arguments}"), env!("CARGO_BIN_EXE_wayglass")]).current_dir(folder);
    assert!(shell.output().unwrap().status.success() && std::fs::read(&file).unwrap() == exported, "{notice}");
}
