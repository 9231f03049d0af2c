//! The camera and the overlays.

use crate::desktop::{Desktop, Sandbox, numbers, read_png};
use crate::{SCENE, distance, is_red};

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
        let pixels = read_png(&path);
        assert_eq!(pixels.len(), 1280 * 720);
        let is_grass =
            |&&[red, green, blue]: &&[u8; 3]| green > red.saturating_add(25) && green > blue.saturating_add(50);
        assert!(pixels.iter().filter(is_grass).count() > 50_000, "the village is not in the picture");
        pixels.into_iter().filter(|&pixel| is_red(pixel) && pixel[1] < 40).count()
    });
    assert!(red_pixels[0] < 200 && red_pixels[1] > 2_000, "{red_pixels:?}");
}
