//! Choices that survive a restart.

use serde_json::{Value, json};

use crate::SCENE;
use crate::desktop::Sandbox;

/// The tab, the overlays, and whether the section that lists them is unfolded.
fn choices(sandbox: &Sandbox) -> Value {
    let state = sandbox.state();
    json!([state["tab"], state["overlays"], state["controls"]["mesh"].is_array()])
}

#[test]
#[ignore = "needs Xvfb"]
fn overlays_and_panels_come_back_unless_a_flag_overrules_them_or_the_file_is_corrupt() {
    let mut sandbox = Sandbox::open("preferences", SCENE);
    let at_first = choices(&sandbox);
    sandbox.act("key 3 key 6");
    sandbox.click_on("/controls/Edit");
    sandbox.click_on("/controls/Overlays");

    let sandbox = sandbox.restart(&["level.ron", "--show", "grid", "--tab", "bake"]);
    assert_eq!(choices(&sandbox), json!(["Bake", ["grid"], false]));
    let sandbox = sandbox.restart(&["level.ron"]);
    assert_eq!(choices(&sandbox), json!(["Edit", ["mesh"], true]));

    sandbox.desktop.write("config/wayglass/sandbox.json", r#"{"version": 1, "overl"#);
    assert_eq!(choices(&sandbox.restart(&["level.ron"])), at_first);
}
