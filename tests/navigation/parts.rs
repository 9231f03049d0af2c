//! Bakes in parts and bakes from a cache, against one plain bake of the whole.

use std::path::PathBuf;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wayglass::glam::Vec3;
use wayglass::streaming::{BakeCache, BakedFile, merge};
use wayglass::{BakeSettings, Level, NavWorld, Progress};

use crate::support::*;

fn bake(level: &Level, cache: &BakeCache) -> BakedFile {
    level.bake_file(cache, &Progress::default()).unwrap()
}

/// Bakes the part between two corners in plan view, and saves it.
fn save_part(level: &Level, [min, max]: [Vec3; 2], path: PathBuf) -> PathBuf {
    let mut part = level.clone();
    part.settings = level.settings.with_bounds(min.with_y(-1e4), max.with_y(1e4));
    std::fs::write(&path, bake(&part, &BakeCache::default()).bytes).unwrap();
    path
}

fn quarters(cut: Vec3) -> [[Vec3; 2]; 4] {
    [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, z)| [cut, at(1e3 * x, 1e3 * z)])
}

fn refusal(paths: &[PathBuf]) -> String {
    merge(paths, &Progress::default()).unwrap_err().to_string()
}

#[test]
fn merged_parts_are_the_whole_byte_for_byte() {
    let wide = BakeSettings::default().with_radius(0.9).agent;
    type Change = fn(BakeSettings) -> BakeSettings;
    let cases: [(&str, Change); 5] = [
        ("village", |own| own),
        ("village", |own| own.with_mesh_only(true).with_min_island(20.0)),
        ("harbour", |own| own.with_mesh_only(true)),
        ("tower", |own| own.with_drop(3.0).with_jump(2.0).with_tile(6.0)),
        ("barnyard", |own| own.with_mesh_only(true).with_jump(1.5)),
    ];
    let (folder, mut random) = (tempfile::tempdir().unwrap(), StdRng::seed_from_u64(1));
    for (number, (name, change)) in cases.into_iter().enumerate() {
        let mut level = Level::load(name).unwrap();
        level.settings =
            if number == 4 { change(level.settings).with_other_size(wide) } else { change(level.settings) };
        let cut = at(random.random_range(-6.0..6.0), random.random_range(-6.0..6.0));
        let save = |(index, corners)| save_part(&level, corners, folder.path().join(format!("{index}.wgnav")));
        let mut parts: Vec<_> = quarters(cut).into_iter().enumerate().map(save).collect();
        parts.rotate_left(number % 4);
        let merged = merge(&parts, &Progress::default()).unwrap();
        assert!(merged.bytes == bake(&level, &BakeCache::default()).bytes, "case {number}, cut at {cut}");
        assert!(merged.world.to_bytes() == level.bake().unwrap().to_bytes(), "case {number}");
    }
}

#[test]
fn a_merged_open_world_has_the_sectors_of_the_whole() {
    let (level, folder) = (
        scene("settings: (mesh_only: true, cell: 0.4), objects: [Continent(size: 800, seed: 2)]"),
        tempfile::tempdir().unwrap(),
    );
    let halves = [[at(-500.0, -500.0), at(31.0, 500.0)], [at(11.0, -500.0), at(500.0, 500.0)]];
    let parts = [0, 1].map(|index| save_part(&level, halves[index], folder.path().join(format!("{index}.wgnav"))));
    let whole = bake(&level, &BakeCache::default());
    assert!(whole.bytes.len() > whole.world.to_bytes().len());
    assert!(merge(&parts, &Progress::default()).unwrap().bytes == whole.bytes);
    // A part is a world of its own too.
    assert!(NavWorld::load(&parts[0]).unwrap().area() < 0.8 * whole.world.area());
}

#[test]
fn parts_that_do_not_belong_together_are_refused_with_the_reason() {
    let (floor, folder) = (level("Ground(size: (60, 60))"), tempfile::tempdir().unwrap());
    let save = |level: &Level, quarter: usize, name: &str| {
        save_part(level, quarters(Vec3::ZERO)[quarter], folder.path().join(name))
    };
    let three = [save(&floor, 0, "a"), save(&floor, 1, "b"), save(&floor, 2, "c")];
    assert!(refusal(&three).contains("a part is missing"));

    let mut wider = floor.clone();
    wider.settings = floor.settings.with_radius(0.6);
    let whole = folder.path().join("whole");
    std::fs::write(&whole, bake(&floor, &BakeCache::default()).bytes).unwrap();
    let strangers = [
        (save(&wider, 3, "wider"), "radius: 0.6"),
        (save(&level("Ground(size: (60, 60)), Box(size: (1, 1, 1))"), 3, "other"), "other geometry"),
        (whole, "no part"),
    ];
    for (stranger, reason) in strangers {
        let message = refusal(&[&three[..], std::slice::from_ref(&stranger)].concat());
        assert!(message.contains(reason) && message.contains(stranger.to_str().unwrap()), "{message}");
    }
}

#[test]
fn a_cache_redoes_only_what_has_changed_and_survives_being_cut_short() {
    let yard = |x: f32| {
        scene(&format!(
            "settings: (mesh_only: true), objects: [Ground(size: (120, 120)), Box(at: ({x}, 0, 6), size: (2, 1, 2))]"
        ))
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cache");
    let bake_again = |level: &Level| {
        let cache = BakeCache::open(&path).unwrap();
        let baked = bake(level, &cache);
        cache.close().unwrap();
        assert!(baked.world.to_bytes() == level.bake().unwrap().to_bytes());
        (baked.tiles_baked, baked.tiles_reused)
    };
    let (all, reused) = bake_again(&yard(5.0));
    assert_eq!((all >= 100, reused), (true, 0));
    assert_eq!(bake_again(&yard(5.0)), (0, all));
    assert_eq!(bake_again(&yard(6.0)), (1, all - 1));

    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    let (baked, reused) = bake_again(&yard(6.0));
    assert!(baked > 0 && reused > 0 && baked + reused == all);

    let mut wider = yard(6.0);
    wider.settings = wider.settings.with_radius(0.5);
    assert_eq!(bake_again(&wider).1, 0);

    std::fs::write(&path, "someone's notes").unwrap();
    assert!(BakeCache::open(&path).is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "someone's notes");
}
