//! The tour for a first visitor.

use crate::SCENE;
use crate::desktop::Sandbox;

#[test]
#[ignore = "needs Xvfb"]
fn each_step_of_the_tour_ends_when_it_is_done_and_the_tour_does_not_come_back() {
    let mut sandbox = Sandbox::open("tour", SCENE);
    for (step, action) in
        ["/places/middle", "/controls/grid-astar", "/controls/Replay", "/controls/end tour"].into_iter().enumerate()
    {
        sandbox.wait_for("the next step", |state| state["tour"] == step);
        sandbox.click_on(action);
    }
    assert!(sandbox.restart(&["level.ron"]).frames(2)["tour"].is_null());
}
