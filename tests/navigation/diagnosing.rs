//! When little is walkable: the likely cause, the floor that was rejected, and bounds.

use std::path::Path;

use wayglass::glam::Vec3;
use wayglass::level::{Draft, Edit, LoadOptions, UpAxis};
use wayglass::{BakeError, BakeSettings, Diagnosis, Emptiness, Level, Progress, Rejection, bake, rejected_floor};

use crate::support::*;

const YARD: &str =
    "Ground(size: (30, 24)), Box(at: (4, 0, 3), size: (2, 2, 2)), Wall(from: (-9, 0, -5), to: (3, 0, -5), height: 3)";

/// A file of the yard, with each triangle changed.
fn yard(name: &str, change: impl Fn(Triangle) -> Triangle) -> std::path::PathBuf {
    let face =
        |[a, b, c]: Triangle| [a, b, c].map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).concat() + "f -3 -2 -1\n";
    scratch_file(name, objects(YARD).into_iter().map(change).map(face).collect::<String>())
}

fn diagnose(level: &Level) -> Vec<Diagnosis> {
    level.diagnose(level.bake().ok().as_ref())
}

#[test]
fn a_file_in_the_wrong_units_or_axes_or_inside_out_gets_the_remedy_that_restores_it() {
    let z_up = |at: Vec3| Vec3::new(at.x, -at.z, at.y);
    let (up, centimetres) = (Diagnosis::Up(UpAxis::Z), Diagnosis::Units(0.01));
    let cases = [
        (yard("cm.obj", |triangle| triangle.map(|at| at * 100.0)), vec![centimetres]),
        (yard("mm.obj", |triangle| triangle.map(|at| at * 1e4)), vec![Diagnosis::Units(0.001)]),
        (yard("tiny.obj", |triangle| triangle.map(|at| at / 100.0)), vec![Diagnosis::Units(100.0)]),
        (yard("z.obj", |triangle| triangle.map(z_up)), vec![up]),
        (yard("z-cm.obj", |triangle| triangle.map(|at| z_up(at) * 100.0)), vec![centimetres, up]),
        (yard("flipped.obj", |[a, b, c]| [a, c, b]), vec![Diagnosis::FlippedFaces]),
    ];
    for (path, expected) in cases {
        assert_eq!(diagnose(&Level::load(&path).unwrap()), expected, "{path:?}");
        let (mut options, mut settings) = Default::default();
        expected.iter().for_each(|diagnosis| diagnosis.apply(&mut options, &mut settings));
        let mended = Level::load_with(&path, &options).unwrap();
        assert_eq!(mended.triangles(), Draft::open(&path, &options).unwrap().level().unwrap().triangles());
        if !path.ends_with("mm.obj") {
            assert!(mended.bake().unwrap().area() > 600.0 && diagnose(&mended).is_empty(), "{path:?}");
        }
    }
    let slab = Level::load_with(
        scratch_file("slab.ron", "(version: 1, objects: [Box(size: (9, 1, 9))])"),
        &LoadOptions::default().with_flip(true),
    );
    assert_eq!(diagnose(&slab.unwrap()), [Diagnosis::FlippedFaces]);
    let turned = Level::load_with(yard("y.obj", |triangle| triangle), &LoadOptions::default().with_up(UpAxis::Z));
    assert_eq!(diagnose(&turned.unwrap()), [Diagnosis::Up(UpAxis::Y)]);
}

#[test]
fn flipped_props_are_noticed_however_much_floor_their_undersides_give_but_closed_rooms_are_sound() {
    let flipped = |level: &Path| diagnose(&Level::load_with(level, &LoadOptions::default().with_flip(true)).unwrap());
    for name in ["village", "harbour", "maze"] {
        assert_eq!(flipped(Path::new(name)), [Diagnosis::FlippedFaces], "{name}");
    }
    let rooms: String = (0..6).map(|room| format!("Box(at: ({}, 0, 0), size: (5, 3, 5)),", 6 * room)).collect();
    assert_eq!(flipped(&scratch_file("rooms.ron", format!("(version: 1, objects: [{rooms}])"))), []);
}

#[test]
fn an_agent_that_is_too_wide_or_too_tall_gets_a_size_that_fits() {
    let room = "Ground(size: (8, 8)), Roof(at: (0, 1.2, 0), size: (8, 9, 12))";
    for (objects, radius, height) in [("Ground(size: (30, 0.7))", 0.2, 1.8), (room, 0.4, 0.9)] {
        assert_eq!(diagnose(&level(objects)), [Diagnosis::AgentTooLarge(wayglass::AgentSize::new(radius, height))]);
    }
}

#[test]
fn no_built_in_scene_gets_a_diagnosis() {
    for name in Level::built_in_names() {
        assert_eq!(diagnose(&Level::load(name).unwrap()), [], "{name}");
    }
}

#[test]
fn a_village_on_a_huge_ground_plane_gets_bounds_within_which_it_bakes() {
    let mut level = Level::load("barnyard").unwrap();
    level
        .parts
        .extend(Level::from_scene("(version: 1, objects: [Ground(at: (0, -1, 0), size: (9e5, 9e5))])").unwrap().parts);
    assert!(matches!(level.bake(), Err(BakeError::TooLarge { .. })));
    let [diagnosis @ Diagnosis::HugeGround(_)] = diagnose(&level)[..] else { panic!("{:?}", diagnose(&level)) };
    diagnosis.apply(&mut LoadOptions::default(), &mut level.settings);
    assert!(level.bake().unwrap().is_reachable(level.places["start"], level.places["goal"]));
}

#[test]
fn bounds_leave_exactly_the_floor_within_them_and_a_crate_across_them_stays_solid() {
    let triangles =
        objects("Ground(size: (20, 20)), Box(at: (5, 0, 0), size: (6, 3, 6)), Ground(at: (0, 8, 0), size: (9, 9))");
    let (min, max) = (Vec3::new(-3.0, -1.0, -20.0), Vec3::new(5.0, 4.0, 4.0));
    let nodes = |settings: BakeSettings| -> Vec<Vec3> {
        bake(&triangles, &settings.with_tile(3.0)).unwrap().nodes().map(|node| node.position()).collect()
    };
    let within: Vec<Vec3> = nodes(wide_agent()).into_iter().filter(|&at| at.clamp(min, max) == at).collect();
    assert!(within.len() > 1000 && within == nodes(wide_agent().with_bounds(max, min)));

    let aside = wide_agent().with_bounds(at(50.0, 50.0), at(60.0, 60.0));
    assert_eq!(bake(&triangles, &aside).unwrap().emptiness(), Some(Emptiness::NoneInBounds));
    assert!(bake(&triangles, &wide_agent().with_bounds(min, Vec3::NAN)).is_err());
}

#[test]
fn a_scene_keeps_its_bounds_when_it_is_saved_and_scales_them_when_it_is_scaled() {
    let mut draft = Draft::open("open", &LoadOptions::default()).unwrap();
    draft.apply(Edit::SetSettings(wide_agent().with_bounds(Vec3::NEG_ONE, Vec3::splat(4.0)))).unwrap();
    let level =
        Level::load_with(scratch_file("bounded.ron", draft.to_ron(".")), &LoadOptions::default().with_scale(2.0));
    assert_eq!(level.unwrap().bake().unwrap().area(), 100.0);
}

#[test]
fn rejected_floor_is_too_steep_too_low_or_too_narrow_and_walls_and_buried_floor_are_not_floor() {
    let area = |scene: &str, reason: Rejection| -> f32 {
        let boxes = rejected_floor(&objects(scene), &wide_agent(), &Progress::default()).unwrap();
        boxes.iter().filter(|(_, own)| *own == reason).map(|([min, max], _)| (max.x - min.x) * (max.z - min.z)).sum()
    };
    let cases = [
        ("Ground(size: (10, 10))", [0.0, 0.0, 19.0]),
        ("Ramp(from: (0, 0, 0), to: (2, 4, 0), width: 3)", [6.0, 0.0, 0.0]),
        ("Ground(size: (10, 10)), Box(at: (0, 1, 0), size: (10, 0.1, 10))", [0.0, 100.0, 19.0]),
        ("Ground(size: (8, 8)), Box(size: (10, 1, 10))", [0.0, 0.0, 19.0]),
    ];
    for (scene, expected) in cases {
        let areas = [Rejection::TooSteep, Rejection::TooLow, Rejection::TooNarrow].map(|reason| area(scene, reason));
        assert_eq!(areas, expected, "{scene}");
    }
}
