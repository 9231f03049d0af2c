//! Tiny worlds, and checks that share no code with the library.

pub mod clearance;
pub mod oracles;

use std::path::PathBuf;

use wayglass::glam::Vec3;
use wayglass::{Algorithm, BakeSettings, Level, Path, PathRequest, Pathfinder};

pub type Triangle = [Vec3; 3];

/// The triangles of a scene's objects.
pub fn objects(objects: &str) -> Vec<Triangle> {
    Level::from_scene(&format!("(version: 1, objects: [{objects}])")).unwrap().triangles()
}

/// An agent of radius 0.5, on cells of 0.25.
pub fn wide_agent() -> BakeSettings {
    BakeSettings::default().with_radius(0.5)
}

pub fn baked(triangles: &[Triangle], settings: BakeSettings) -> Pathfinder {
    Pathfinder::new(wayglass::bake(triangles, &settings).unwrap())
}

/// A floor of 1 m cells with no erosion, where `.` is free. Row 0 is at z = 0.
pub fn ascii_map(rows: &[impl AsRef<str>], tile: f32) -> Pathfinder {
    let mut triangles = Vec::new();
    for (z, row) in rows.iter().enumerate() {
        for (x, _) in row.as_ref().char_indices().filter(|&(_, symbol)| symbol == '.') {
            let corner = |dx: f32, dz: f32| at(x as f32 + dx, z as f32 + dz);
            triangles.push([corner(0.0, 0.0), corner(0.0, 1.0), corner(1.0, 1.0)]);
            triangles.push([corner(0.0, 0.0), corner(1.0, 1.0), corner(1.0, 0.0)]);
        }
    }
    baked(&triangles, BakeSettings::default().with_radius(0.0).with_cell(1.0).with_tile(tile))
}

/// A point on the ground.
pub fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub fn find(pathfinder: &Pathfinder, algorithm: Algorithm, start: Vec3, goal: Vec3) -> Path {
    pathfinder.find(&PathRequest::new(start, goal).with_algorithm(algorithm))
}

pub fn by_every_algorithm(pathfinder: &Pathfinder, start: Vec3, goal: Vec3) -> Vec<Path> {
    Algorithm::ALL.iter().map(|&algorithm| find(pathfinder, algorithm, start, goal)).collect()
}

pub fn end(path: &Path) -> Vec3 {
    *path.waypoints.last().unwrap()
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// Writes a file into the tests' scratch folder.
pub fn scratch_file(name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, contents).unwrap();
    path
}
