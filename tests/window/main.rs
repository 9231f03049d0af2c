//! The sandbox in a real window, driven by mouse and keyboard. These tests are ignored unless asked for, and need
//! `Xvfb`, `xdotool` and a Vulkan driver. They wait for states, never for times, since software rendering is slow.

#![cfg(target_os = "linux")]

mod bake;
mod capture;
mod compare_replay_study;
mod desktop;
mod editor;
mod file_drop;
mod levels;
mod npcs;
mod preferences;
mod tour;
mod view;
mod why;

use serde_json::Value;

use desktop::numbers;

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

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 200 && green < 70 && blue < 70
}
