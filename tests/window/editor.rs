//! The editing tools, undo, saving, and selecting a group.

use serde_json::{Value, json};

use crate::desktop::{Sandbox, numbers};

const SCENE: &str = r##"(
    version: 1,
    // A comment, which saving cannot keep.
    objects: [Ground(size: (24, 16), colour: "#808080")],
    places: {"middle": (0, 0, 0), "north": (0, 0, -5), "south": (0, 0, 5), "east": (7, 0, 5), "west": (-7, 0, 5), "corner": (-11, 0, -7)},
    npcs: [(name: "Walker", speed: 4, route: Patrol([(-9, 0, 0), (9, 0, 0)]))],
)"##;

impl Sandbox {
    fn drag(&mut self, from: &str, to: &str) {
        self.point_at(from);
        self.act("mousedown 1");
        self.act("mousemove_relative 12 0");
        self.point_at(to);
        self.act("mouseup 1");
    }

    /// How far to the side of the middle the walker passes, on its next full trip from one end to the other.
    fn distance_from_middle(&mut self) -> f64 {
        let position = |state: &Value| numbers(&state["npcs"]["Walker"]["position"]);
        let side = position(
            &self.wait_for("the walker at an end", |state| state["baked"] == true && position(state)[0].abs() > 7.0),
        )[0]
        .signum();
        let mut trail: Vec<Vec<f64>> = Vec::new();
        self.wait_for("the walker at the other end", |state| {
            trail.push(position(state));
            position(state)[0] * side < -7.0
        });
        let leg = trail.windows(2).find(|leg| leg[0][0] * side > 0.0 && leg[1][0] * side <= 0.0).unwrap();
        (leg[0][2] + (leg[1][2] - leg[0][2]) * leg[0][0] / (leg[0][0] - leg[1][0])).abs()
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn an_npc_goes_round_a_dropped_crate_which_is_undone_redone_saved_and_reopened() {
    let mut sandbox = Sandbox::open("crate", SCENE);
    let bare = sandbox.state()["cells"].clone();
    sandbox.click_on("/controls/Edit");
    sandbox.click_on("/controls/Crate");
    sandbox.click_on("/places/middle");
    let with_crate =
        sandbox.wait_for("the crate to be baked", |state| state["baked"] == true && state["cells"] != bare);
    assert_eq!((&with_crate["edits"]["props"], &with_crate["edits"]["tiles"]), (&json!(1), &json!(4)));
    assert!(sandbox.distance_from_middle() > 1.2);

    sandbox.act("key ctrl+z");
    sandbox.wait_for("the crate to go", |state| state["cells"] == bare && state["edits"]["unsaved"] == false);
    assert!(sandbox.distance_from_middle() < 0.1);
    sandbox.click_on("/controls/Redo");

    sandbox.click_on("/controls/scene");
    sandbox.click_on("/controls/open");
    assert_eq!(sandbox.state()["edits"]["asking"], true);
    sandbox.click_on("/controls/stay");
    sandbox.click_on("/controls/Save");
    let read = |name: &str| std::fs::read_to_string(sandbox.desktop.folder.join(name)).unwrap();
    assert!(read("level.ron").contains("Box(") && read("level.ron.bak") == SCENE);

    sandbox.click_on("/controls/Pillar");
    sandbox.click_on("/places/north");
    sandbox.click_on("/controls/Open");
    sandbox.click_on("/controls/discard");
    let reopened = sandbox.wait_for("the saved scene", |state| {
        state["baked"] == true && state["edits"]["props"] == 1 && state["cells"] == with_crate["cells"]
    });
    assert_eq!(reopened["edits"]["unsaved"], false);
    assert!(sandbox.distance_from_middle() > 1.2);
}

#[test]
#[ignore = "needs Xvfb"]
fn each_tool_makes_its_edit_and_each_edit_is_one_step_to_undo() {
    let mut sandbox = Sandbox::open("tools", SCENE);
    sandbox.act("key space");
    sandbox.click_on("/controls/Edit");
    for (tool, from, to) in [
        ("Door", "/places/north", "/places/middle"),
        ("Paint", "/places/west", "/places/east"),
        ("Link", "/places/corner", "/places/west"),
    ] {
        sandbox.click_on(&format!("/controls/{tool}"));
        sandbox.drag(from, to);
    }
    sandbox.click_on("/controls/Crate");
    sandbox.click_on("/controls/carve");
    for (tool, place) in [
        ("Crate", "/places/east"),
        ("NPC", "/places/west"),
        ("Route", "/npcs/Newcomer 1/pixel"),
        ("Route", "/places/corner"),
    ] {
        sandbox.click_on(&format!("/controls/{tool}"));
        sandbox.click_on(place);
    }
    sandbox.click_on("/controls/Move");
    sandbox.drag("/places/east", "/places/south");
    sandbox.act("key q");
    let state = sandbox.state();
    let edits = &state["edits"];
    assert_eq!(
        json!([edits["doors"], edits["zones"], edits["links"], edits["objects"], state["npcs"]["Newcomer 1"]["stops"]]),
        json!([[false], 1, 1, 2, 2])
    );
    assert_eq!(state["overlays"], json!(["paths", "links"]));
    sandbox.act("key ctrl+s");
    let saved = wayglass::Level::load(sandbox.desktop.folder.join("level.ron")).unwrap();
    let reach = saved.parts[1].triangles.as_flattened().iter().map(|corner| corner.x).fold(f32::MIN, f32::max);
    assert!((1.0..2.0).contains(&reach), "the crate was not moved: {reach}");

    sandbox.click_on("/controls/Erase");
    sandbox.click_on("/places/south");
    assert_eq!(sandbox.state()["edits"]["objects"], 1);
    (0..9).for_each(|_| sandbox.act("key ctrl+z"));
    let state = sandbox.state();
    assert_eq!(
        json!([state["edits"]["doors"], state["edits"]["zones"], state["npcs"]["Newcomer 1"]]),
        json!([[], 0, null])
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn a_platform_carries_an_npc_and_a_carved_crate_is_moved_and_both_are_saved_and_undone() {
    let banks = "Ground(at: (-8, 0, 0), size: (8, 16)), Ground(at: (8, 0, 0), size: (8, 16))";
    let mut sandbox =
        Sandbox::open("platform", &SCENE.replace(r##"Ground(size: (24, 16), colour: "#808080")"##, banks));
    sandbox.click_on("/controls/Edit");
    sandbox.click_on("/controls/Platform");
    sandbox.drag("/places/west", "/places/east");
    // Both stops have floor on all four sides, and a ride leads from each dock to each other one.
    sandbox.wait_for("its rides", |state| state["edits"]["platforms"] == 1 && state["links"] == 8 * 7);
    sandbox.wait_for("the walker across", |state| numbers(&state["npcs"]["Walker"]["position"])[0] > 8.0);

    sandbox.click_on("/controls/Crate");
    sandbox.click_on("/places/corner");
    sandbox.click_on("/controls/Move");
    sandbox.drag("/places/corner", "/places/west");
    sandbox.act("key ctrl+s");
    let saved = wayglass::Level::load(sandbox.desktop.folder.join("level.ron")).unwrap();
    assert!(saved.movers[0].rideable && saved.obstacles[0].parts[0].triangles[0][0].z > 2.0, "{saved:?}");
    (0..3).for_each(|_| sandbox.act("key ctrl+z"));
    sandbox.wait_for("both to go", |state| state["edits"]["props"] == 0 && state["links"] == 0);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_drawn_outline_is_carved_and_is_one_step_to_undo() {
    let mut sandbox = Sandbox::open("outline", SCENE);
    sandbox.click_on("/controls/Edit");
    sandbox.click_on("/controls/Outline");
    let bare = sandbox.wait_for("the bake", |state| state["baked"] == true)["area"].as_f64().unwrap();
    sandbox.point_at("/places/middle");
    sandbox.act("mousedown 1");
    ["/places/south", "/places/east"].into_iter().for_each(|place| sandbox.point_at(place));
    sandbox.act("mouseup 1");
    // The triangle is 17.5 m², and the strip round it as wide as the radius is 8.7 m².
    let lost = |state: &Value| bare - state["area"].as_f64().unwrap();
    sandbox.wait_for("the triangle", |state| state["edits"]["props"] == 1 && (lost(state) - 26.2).abs() < 1.0);
    sandbox.act("key ctrl+z");
    sandbox.wait_for("the bare floor", |state| state["edits"]["props"] == 0 && lost(state) == 0.0);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_click_switches_a_link_off_and_on() {
    let mut sandbox = Sandbox::open("switch", SCENE);
    sandbox.click_on("/controls/Edit");
    sandbox.click_on("/controls/Link");
    sandbox.drag("/places/north", "/places/south");
    for count in [1, 0, 1] {
        sandbox.wait_for("the link to switch", |state| state["links"] == count);
        sandbox.click_on("/places/south");
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn paint_that_begins_on_a_hedge_reaches_the_ground_and_a_drag_that_does_nothing_says_why() {
    let hedge = "objects: [Box(at: (0, 0, -5), size: (8, 2, 3)), ";
    let mut sandbox = Sandbox::open("hedge", &SCENE.replace("objects: [", hedge));
    sandbox.click_on("/controls/Edit");
    sandbox.drag("/places/west", "/places/east");
    assert!(sandbox.state()["notice"].as_str().unwrap().starts_with("There is nothing to move there"));
    sandbox.click_on("/controls/NPCs");
    assert_eq!(sandbox.state()["notice"], "", "the notice stayed after a change of tab");
    sandbox.click_on("/controls/Edit");

    sandbox.click_on("/controls/Paint");
    sandbox.drag("/places/north", "/places/south");
    sandbox.act("key ctrl+s");
    let saved = wayglass::Level::load(sandbox.desktop.folder.join("level.ron")).unwrap();
    assert!(saved.zones[0].covers(saved.places["south"]), "{:?}", saved.zones);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_box_selects_a_group_that_moves_together_and_one_npc_can_be_steered() {
    let scene =
        SCENE.replace("npcs: [", r#"npcs: [(name: "Idler", count: 4, speed: 4, at: (-7, 0, -4), route: Stand), "#);
    let mut sandbox = Sandbox::open("box", &scene);
    let idlers =
        |state: &Value| (1..=4).map(|number| state["npcs"][format!("Idler {number}")].clone()).collect::<Vec<_>>();
    let pixels: Vec<Vec<f64>> = idlers(&sandbox.state()).iter().map(|idler| numbers(&idler["pixel"])).collect();
    let corner = |pick: fn(f64, f64) -> f64, margin: f64| {
        [0, 1].map(|axis| pixels.iter().map(|pixel| pixel[axis]).reduce(pick).unwrap() + margin)
    };
    let ([left, top], [right, bottom]) = (corner(f64::min, -9.0), corner(f64::max, 9.0));
    sandbox.act("key space");
    for action in [
        format!("mousemove {left:.0} {top:.0}"),
        "mousedown 1".to_owned(),
        format!("mousemove {right:.0} {bottom:.0}"),
        "mouseup 1 key space".to_owned(),
    ] {
        sandbox.act(&action);
    }
    assert!(idlers(&sandbox.state()).iter().all(|idler| idler["selected"] == true));
    sandbox.click_on("/places/east");
    sandbox.wait_for("the group to arrive", |state| {
        idlers(state).iter().all(|idler| crate::distance(&idler["position"], [7.0, 0.0, 5.0]) < 3.5)
    });

    sandbox.act("key Escape");
    sandbox.wait_for("the order to expire", |state| idlers(state).iter().all(|idler| idler["errand"].is_null()));
    sandbox.click_on("/npcs/Idler 1/pixel");
    let before = idlers(&sandbox.state()).into_iter().enumerate().find(|(_, idler)| idler["selected"] == true).unwrap();
    sandbox.act("key t keydown w");
    let start = numbers(&before.1["position"]).try_into().unwrap();
    sandbox.wait_for("the steered NPC to walk", |state| {
        crate::distance(&idlers(state)[before.0]["position"], start) > 4.0
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_snapped_wall_takes_a_typed_height_and_an_absurd_jump_gets_a_warning() {
    let mut sandbox = Sandbox::open("wall", SCENE);
    for control in ["Edit", "Wall", "snap"] {
        sandbox.click_on(&format!("/controls/{control}"));
    }
    sandbox.drag("/places/north", "/places/south");
    sandbox.click_on("/controls/Link");
    sandbox.drag("/places/west", "/places/east");
    let notice = sandbox.state()["notice"].to_string();
    assert!(notice.contains("14.00 m long") && notice.contains("too far to jump"), "{notice}");

    for control in ["/controls/Move", "/places/middle", "/controls/size y"] {
        sandbox.click_on(control);
    }
    for keys in ["type 4.25", "key Return", "key ctrl+s"] {
        sandbox.act(keys);
    }
    let saved = std::fs::read_to_string(sandbox.desktop.folder.join("level.ron")).unwrap();
    let wall = wayglass::Level::from_scene(&saved).unwrap().parts.pop().unwrap().triangles.concat();
    let far_corner = wall.into_iter().reduce(wayglass::glam::Vec3::max).unwrap();
    assert!(far_corner.abs_diff_eq([0.15, 4.25, 5.0].into(), 1e-3), "{saved}");
}
