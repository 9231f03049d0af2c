//! Files that are long enough to be read in several pieces.

use wayglass::Level;

use crate::support::*;

#[test]
fn every_point_of_a_wide_terrain_has_the_height_of_all_its_hills() {
    let hills = [(-600.0, 0.0, 90.0, 0.0), (-88.0, 3.0, 7.5, 2.0), (420.0, -30.0, 25.0, 40.0), (0.0, 0.0, 2e3, 0.0)];
    let list =
        hills.map(|(x, z, radius, top)| format!("(at: ({x}, {z}), radius: {radius}, plateau: {top}, height: 2)"));
    for corner in objects(&format!("Terrain(size: (1200, 30), hills: [{}])", list.join(","))).into_flattened() {
        let rises = hills.map(|(x, z, radius, top): (f32, f32, f32, f32)| match (corner.x - x).hypot(corner.z - z) {
            distance if distance <= top => 2.0,
            distance if distance < radius => 1.0 + ((distance - top) / (radius - top) * std::f32::consts::PI).cos(),
            _ => 0.0,
        });
        assert_near(corner.y, rises.iter().sum::<f32>(), 1e-4);
    }
}

#[test]
fn a_heavy_model_keeps_its_warning_and_is_not_blamed_for_the_ground_under_it() {
    let text = format!("v 0 0 0\nv 0 0 0.01\nv 0.01 0 0\nl 1 2\n{}", "f 0000001 0000002 0000003\n".repeat(200_000));
    scratch_file("heavy/wide.obj", utf16(&text));
    scratch_file("heavy/many.obj", text + &"f 1 2 3\n".repeat(900_000));
    let load = |objects: &str| {
        let path = scratch_file("heavy/scene.ron", format!("(version: 1, objects: [{objects}])"));
        Level::load_to_bake(path, &Default::default(), |settings| settings)
    };
    let level = load(&format!(r#"Model(path: "many.obj"), {}"#, r#"Model(path: "wide.obj"),"#.repeat(6))).unwrap();
    assert_eq!((level.triangles().len(), level.warnings.len()), (2_300_000, 2));
    let error = load(r#"Ground(size: (9000, 9000)), Model(path: "many.obj")"#).unwrap_err().to_string();
    assert!(error.contains("9000 by 9000 m") && !error.contains("many.obj"), "{error}");
}
