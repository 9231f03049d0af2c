//! Other people's levels and glTF samples. These tests are ignored unless asked for, and need `WAYGLASS_DATA`.

use std::path::PathBuf;

use rayon::prelude::*;
use wayglass::glam::Vec3;
use wayglass::level::LoadOptions;
use wayglass::{Algorithm, BakeError, BakeSettings, Diagnosis, Level};

use crate::support::*;

/// Start, goal and Detour's length.
fn queries(level: &str) -> Vec<(Vec3, Vec3, f32)> {
    let text = std::fs::read_to_string(data(&format!("levels/{level}.queries"))).unwrap();
    let query = |line: &str| {
        let numbers: Vec<f32> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
        (Vec3::from_slice(&numbers), Vec3::from_slice(&numbers[3..]), numbers[6])
    };
    text.lines().filter(|line| !line.starts_with('#')).map(query).collect()
}

fn check_queries(name: &str, scale: f32) {
    let level =
        Level::load_with(data(&format!("levels/{name}.obj")), &LoadOptions::default().with_scale(scale)).unwrap();
    let pathfinder = baked(&level.triangles(), level.settings);
    let queries = queries(name);
    assert_eq!(queries.len(), 200);
    let detour: f32 = queries.iter().map(|query| query.2).sum();
    for &(start, goal, _) in &queries {
        assert_near(
            find(&pathfinder, Algorithm::MeshJps, start, goal).length,
            pathfinder.find_path(start, goal).length,
            1e-3,
        );
    }
    for &algorithm in Algorithm::ALL {
        let paths: Vec<_> =
            queries.par_iter().map(|&(start, goal, _)| find(&pathfinder, algorithm, start, goal)).collect();
        let failed: Vec<_> = queries
            .iter()
            .zip(&paths)
            .filter(|(_, path)| !path.is_complete())
            .map(|(query, path)| (query, path.status))
            .collect();
        assert!(failed.is_empty(), "{algorithm} fails {} on {name}: {failed:?}", failed.len());
        let ratio = paths.iter().map(|path| path.length).sum::<f32>() / detour;

        println!("{name:10} {algorithm:13} {ratio:.4} of Detour's length ");
        assert!(algorithm != Algorithm::MeshPolyanya || ratio <= 1.01, "{name}: {ratio}");
    }
}

macro_rules! query_tests {
    ($($name:ident at $scale:literal),*) => {
        mod every_pair_is_connected_and_no_longer_than_detours {
            $(
                #[test]
                #[ignore = "needs WAYGLASS_DATA"]
                fn $name() {
                    super::check_queries(stringify!($name), $scale);
                }
            )*
        }
    };
}

query_tests!(nav_test at 1.0, dungeon at 1.0, undulating at 1.0, house at 1.0, dutility at 0.125);

#[test]
#[ignore = "needs WAYGLASS_DATA"]
fn every_model_loads_with_its_published_triangle_count() {
    let modes = [4, 5, 6, 11, 12, 13, 14, 15].map(|mode| (format!("gltf/Mesh_PrimitiveMode_{mode:02}.gltf"), 2));
    let others = [
        ("levels/nav_test.obj", 1612),
        ("levels/dungeon.obj", 10133),
        ("levels/dungeon.glb", 10133),
        ("levels/undulating.obj", 5202),
        ("levels/house.obj", 4494),
        ("levels/dutility.obj", 8115),
        ("levels/level_mesh.obj", 138),
        ("levels/zdm2.glb", 58772),
        ("levels/town_model.gltf", 30477),
        ("gltf/TriangleWithoutIndices.gltf", 1),
        ("gltf/SimpleMeshes.gltf", 2),
        ("gltf/SimpleSparseAccessor.gltf", 12),
        ("gltf/BoxInterleaved.gltf", 12),
        ("gltf/BoxInterleaved.glb", 12),
        ("gltf/Buffer_Interleaved_03.gltf", 2),
        ("gltf/MeshPrimitiveModes.gltf", 16),
        ("gltf/OrientationTest.glb", 524),
        ("gltf/Node_NegativeScale_01.gltf", 54),
    ];
    for (file, count) in others.map(|(file, count)| (file.to_owned(), count)).into_iter().chain(modes) {
        assert_eq!(Level::load(data(&file)).unwrap().triangles().len(), count, "{file}");
    }
}

#[test]
#[ignore = "needs WAYGLASS_DATA"]
fn one_level_in_two_formats_bakes_alike() {
    let [obj, glb] = ["levels/dungeon.obj", "levels/dungeon.glb"]
        .map(|file| baked(&Level::load(data(file)).unwrap().triangles(), BakeSettings::default()).world().area());
    assert_near(glb, obj, obj / 1000.0);
}

#[test]
#[ignore = "needs WAYGLASS_DATA"]
fn a_town_on_two_kilometres_of_ground_needs_a_coarser_cell() {
    let triangles = Level::load(data("levels/town_model.gltf")).unwrap().triangles();
    assert!(matches!(wayglass::bake(&triangles, &BakeSettings::default()), Err(BakeError::TooLarge { .. })));
    assert!(baked(&triangles, BakeSettings::default().with_cell(2.0)).world().area() > 1e6);
}

#[test]
#[ignore = "needs WAYGLASS_DATA"]
fn the_town_bakes_at_the_default_cell_within_the_bounds_that_are_suggested() {
    let mut town = Level::load(data("levels/town_model.gltf")).unwrap();
    let [diagnosis @ Diagnosis::HugeGround(_)] = town.diagnose(None)[..] else { panic!() };
    diagnosis.apply(&mut LoadOptions::default(), &mut town.settings);
    let world = town.bake().unwrap();
    assert!(world.area() > 1e4 && town.diagnose(Some(&world)).is_empty());
}

fn files_in(folders: &[&str], extensions: &[&str]) -> Vec<PathBuf> {
    let all = folders.iter().flat_map(|folder| data(folder).read_dir().unwrap()).map(|entry| entry.unwrap().path());
    all.filter(|path| extensions.iter().any(|&wanted| path.extension().is_some_and(|own| own == wanted))).collect()
}

#[test]
#[ignore = "needs WAYGLASS_DATA"]
fn every_level_loads_raises_no_alarm_and_is_the_same_once_saved() {
    let folders = ["levels", "grids", "meshes", "meshes/awkward", "source-nav"];
    let files = files_in(&folders, &["obj", "glb", "map", "mesh", "nav"]);
    assert!(files.len() >= 33);
    for path in files {
        let scale = if path.ends_with("dutility.obj") { 0.125 } else { 1.0 };
        let level = Level::load_with(&path, &LoadOptions::default().with_scale(scale)).unwrap();
        let world = level.bake().unwrap();
        assert_eq!(level.diagnose(Some(&world)), [], "{path:?}");
        crate::saving::assert_same_once_saved(world, 1);
    }
}

#[test]
#[ignore = "needs WAYGLASS_DATA"]
fn every_file_of_points_loads() {
    let (level, files) = (Level::default(), files_in(&["levels", "grids", "meshes"], &["queries", "scen"]));
    assert!(files.len() >= 19 && files.iter().all(|path| level.read_pairs(path).unwrap().pairs.len() >= 100));
}
