//! The Why tab: verdicts, breaks and their remedies, checks, and the floor that a change gains and loses.

use serde_json::json;

use crate::SCENE;
use crate::desktop::{Sandbox, numbers};

#[test]
#[ignore = "needs Xvfb"]
fn a_refused_order_leads_to_its_break_and_a_pinned_check_follows_the_remedies() {
    let mut sandbox = Sandbox::open("why", SCENE);
    sandbox.click_on("/places/platform");
    sandbox.click_on("/controls/why not");
    sandbox.wait_for("the break", |state| state["why"]["breaks"] == json!(["a step of 1 m here; the limit is 0.4"]));
    sandbox.point_at("/places/middle");
    assert_eq!(sandbox.state()["why"]["verdict"], "walkable: slope 0°");

    sandbox.click_on("/controls/open");
    sandbox.wait_for("a failed check", |state| state["why"]["checks"] == json!([false]));
    sandbox.click_on("/controls/try setting");
    let state = sandbox
        .wait_for("the gain", |state| state["why"]["checks"] == json!([true]) && state["why"]["changes"].is_array());
    // The platform is 4 m square, and the band of 0.4 m on each side of its edge becomes floor.
    let [gained, lost] = numbers(&state["why"]["changes"])[..] else { panic!("{state}") };
    assert!((gained - 12.7).abs() < 1.0 && lost < 0.1, "{gained} and {lost}");

    sandbox.click_on("/controls/go back");
    sandbox.wait_for("the break again", |state| {
        state["why"]["checks"] == json!([false]) && state["why"]["breaks"][0].is_string()
    });
    sandbox.click_on("/controls/add link");
    sandbox.wait_for("the link", |state| state["why"]["checks"] == json!([true]) && state["edits"]["links"] == 1);
    sandbox.act("key ctrl+s");
    assert!(sandbox.desktop.wayglass().args(["check", "level.ron"]).output().unwrap().status.success());
}
