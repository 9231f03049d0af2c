//! Tests that colours which mean different things stay apart for the colour-blind.

use bevy::color::color_difference::EuclideanDistance;
use bevy::prelude::*;
use wayglass::Algorithm;
use wayglass::plugin::Overlay;

use super::{lab, places, rejected};

/// Matrices in linear RGB for full sight, protanopia, deuteranopia and tritanopia, after Machado and others (2009).
const SIGHTS: [[[f32; 3]; 3]; 4] = [
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
];

/// In Oklab, where about 0.02 can just be noticed.
const LEAST_DISTANCE: f32 = 0.1;

#[track_caller]
fn assert_apart(colours: impl IntoIterator<Item = Color>) {
    let colours: Vec<Color> = colours.into_iter().collect();
    for sight in SIGHTS {
        let seen = |colour: Color| {
            let channels = sight.map(|row| Vec3::from(row).dot(colour.to_linear().to_vec3()).clamp(0.0, 1.0));
            Oklaba::from(LinearRgba::from_f32_array_no_alpha(channels))
        };
        for (place, &a) in colours.iter().enumerate() {
            for &b in &colours[..place] {
                let distance = seen(a).distance(&seen(b));
                assert!(distance > LEAST_DISTANCE, "{a:?} and {b:?} are {distance} apart through {sight:?}");
            }
        }
    }
}

fn legend(overlay: Overlay) -> impl Iterator<Item = Color> {
    overlay.legend().into_iter().map(|(colour, _)| colour)
}

#[test]
fn lines_that_may_be_drawn_together_can_be_told_apart() {
    use Overlay::*;
    assert_apart([Grid, Edges, Mesh, Centres, Paths, Links].into_iter().flat_map(legend));
    assert_apart([places::CROUCH, places::JUMP, places::HIDING]);
}

#[test]
fn each_overlays_own_colours_can_be_told_apart() {
    Overlay::ALL.iter().for_each(|&overlay| assert_apart(legend(overlay)));
    assert_apart(rejected::REASONS.map(|(_, colour, ..)| colour));
}

#[test]
fn the_labs_colours_can_be_told_apart() {
    assert_apart(Algorithm::ALL.iter().map(|&algorithm| lab::colour(algorithm)));
    assert_apart(lab::LANE_COLOURS.into_iter().flatten().chain([lab::CLEAR, lab::BLOCKED]));
}
