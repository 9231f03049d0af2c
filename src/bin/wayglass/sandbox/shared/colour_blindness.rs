//! Lets tests check that colours with different meanings stay distinct for colour-blind users.

use bevy::color::color_difference::EuclideanDistance;
use bevy::prelude::*;

/// Matrices in linear RGB for normal vision, protanopia, deuteranopia and tritanopia, after Machado and others (2009).
const VISIONS: [[[f32; 3]; 3]; 4] = [
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
];

/// The least distance between two colours in Oklab, where about 0.02 can just be noticed.
const MIN_DISTANCE: f32 = 0.1;

#[track_caller]
pub fn assert_distinct(colours: impl IntoIterator<Item = Color>) {
    let colours: Vec<Color> = colours.into_iter().collect();
    for vision in VISIONS {
        let seen = |colour: Color| {
            let channels = vision.map(|row| Vec3::from(row).dot(colour.to_linear().to_vec3()).clamp(0.0, 1.0));
            Oklaba::from(LinearRgba::from_f32_array_no_alpha(channels))
        };
        for (index, &a) in colours.iter().enumerate() {
            for &b in &colours[..index] {
                let distance = seen(a).distance(&seen(b));
                assert!(distance > MIN_DISTANCE, "{a:?} and {b:?} are {distance} apart through {vision:?}");
            }
        }
    }
}
