//! Runs that need no user: recording, timing frames, and failing to start.

use crate::SCENE;
use crate::desktop::Desktop;

#[test]
#[ignore = "needs Xvfb"]
fn a_recording_has_the_length_asked_for_and_later_frames_hold_only_what_moved() {
    let desktop = Desktop::start("recording");
    let arguments = ["barnyard", "--size", "640x400", "--record", "walk.gif", "--length", "0.8"];
    assert!(desktop.wayglass().args(arguments).status().unwrap().success());
    let file = std::fs::File::open(desktop.folder.join("walk.gif")).unwrap();
    let frames: Vec<gif::Frame> = gif::Decoder::new(file).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 80);
    let drawn = |frame: &gif::Frame| frame.buffer.iter().filter(|&&index| Some(index) != frame.transparent).count();
    assert_eq!(drawn(&frames[0]), 640 * 400);
    assert!(frames[1..].iter().all(|frame| (1..640 * 400 / 10).contains(&drawn(frame))));
    assert!(!desktop.folder.join("config").exists(), "a script's run wrote preferences");
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_graphics_driver_it_points_to_the_sub_commands() {
    let desktop = Desktop::start("no-driver");
    desktop.write("level.ron", SCENE);
    let no_drivers = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, desktop.folder.join("none.json")));
    let output = desktop.wayglass().arg("level.ron").envs(no_drivers).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2) && message.contains("no GPU") && message.contains("wayglass bake"),
        "{message}"
    );
}

#[test]
fn frames_are_timed_with_no_display() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_wayglass"));
    let output = command.args(["barnyard", "--time-frames", "20"]).env_remove("DISPLAY").output().unwrap();
    let table = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && table.contains("20 frames"), "{output:?}");
    for group in ["Receiving", "Planning", "Walking", "Gathering", "Overlays", "Sandbox", "Panels", "These together"] {
        let row = table.lines().find_map(|line| line.strip_prefix(group)).unwrap_or_else(|| panic!("no {group}"));
        assert_eq!(row.split_whitespace().filter(|number| number.parse::<f32>().is_ok()).count(), 4);
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn timed_frames_are_drawn_with_no_display_if_a_screenshot_is_wanted() {
    let picture = format!("{}/timed.png", env!("CARGO_TARGET_TMPDIR"));
    let _ = std::fs::remove_file(&picture);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_wayglass"));
    command.args(["open", "--size", "640x400", "--time-frames", "3", "--screenshot", &picture]);
    let output = command.env_remove("DISPLAY").output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("drawn by"), "{output:?}");
    let picture = image::open(picture).unwrap().to_rgb8();
    let grass = picture.pixels().filter(|&&image::Rgb([red, green, blue])| green > red.max(blue).saturating_add(20));
    assert!(picture.dimensions() == (640, 400) && grass.count() > 10_000);
}
