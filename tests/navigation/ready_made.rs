//! `.map` and `.mesh` files, and studies.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wayglass::glam::Vec3;
use wayglass::level::LoadOptions;
use wayglass::study::{Study, random_pairs, smoothness};
use wayglass::{Algorithm, Level, Pathfinder, Progress};

use crate::support::*;

const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n.@...\n.G.T.\nS...@\n";

/// An L of two squares and one more on top of the second, in version 2.
const MESH: &str = "mesh\n2\n8 3\n0 0 0\n4 0 0\n8 0 0\n0 4 0\n4 4 0\n8 4 0\n4 8 0\n8 8 0\n\
    4 0 1 4 3 -1 -1 1 -1\n4 1 2 5 4 0 -1 -1 2\n4 4 5 7 6 -1 1 -1 -1\n";

fn world_of(name: &str, contents: impl AsRef<[u8]>) -> (Level, Pathfinder) {
    let level = Level::load(scratch_file(name, contents)).unwrap();
    let pathfinder = Pathfinder::new(level.bake().unwrap());
    (level, pathfinder)
}

#[test]
fn a_map_is_not_eroded_and_its_mesh_is_the_exact_outline() {
    let (_, map) = world_of("small.map", MAP);
    assert_eq!(
        (map.world().nodes().len(), map.world().polygons().map(|polygon| polygon.area()).sum::<f64>()),
        (12, 12.0)
    );
    let (start, goal) = (at(3.5, 2.5), at(4.5, 1.5));
    assert_eq!(find(&map, Algorithm::GridAStar, start, goal).length, 6.0);
    assert_near(map.find_path(start, goal).length, 2.0 + 2f32.sqrt(), 1e-4);
    by_every_algorithm(&map, start, goal)
        .iter()
        .for_each(|path| assert_on_free_cells(path, &MAP.lines().skip(4).collect::<Vec<_>>()));

    let doubled = Level::load_with(scratch_file("small.map", MAP), &LoadOptions::default().with_scale(2.0)).unwrap();
    assert_eq!(doubled.bake().unwrap().area(), 48.0);
}

#[test]
fn both_versions_of_a_mesh_give_the_same_paths_on_the_mesh_and_its_sampled_grid() {
    // Clockwise, counted from 1, and with the missing square stored as a blocked face.
    let third = "mesh 3 9 4 0 0 4 0 8 0 0 4 4 4 8 4 4 8 8 8 0 8 1 4 1 4 5 2 0 0 -4 2 1 4 2 5 6 3 0 1 3 0 1 4 5 7 8 6 2 -4 0 0 0 4 4 9 7 5 -1 0 0 -3";
    for (_, mesh) in [world_of("second.mesh", MESH), world_of("third.mesh", third)] {
        assert_eq!((mesh.world().area(), mesh.world().nodes().len()), (48.0, 48 * 16));
        let paths = by_every_algorithm(&mesh, at(0.0, 1.0), at(7.0, 8.0));
        assert_exact_searches_agree(&paths);
        let lengths = 10.0 - ROUNDING..10.0 * OCTILE_STRETCH;
        assert!(paths.iter().all(|path| lengths.contains(&path.length)), "{paths:?}");
        assert_eq!(mesh.find_path(at(0.0, 1.0), at(7.0, 8.0)).waypoints, [at(0.0, 1.0), at(4.0, 4.0), at(7.0, 8.0)]);
    }
}

#[test]
fn broken_ready_made_files_name_their_cause() {
    let cases: [(&str, Vec<u8>, &str); 8] = [
        ("map", MAP.replace(".G.T.", ".G.T").into(), "line 6: this row has 4 cells"),
        ("map", MAP.replace('T', "?").into(), "line 6: '?' is neither"),
        ("map", MAP.replace("height 3", "height 4").into(), "ends where another row"),
        ("map", MAP.replace("height 3", "height 99999999999").into(), "line 2"),
        ("mesh", MESH.replace("\n2\n", "\n4\n").into(), "the version, 2 or 3"),
        ("mesh", MESH.replace("4 0 1 4 3", "4 0 1 9 3").into(), "line 12: expected the number of a vertex"),
        ("mesh", MESH.replace("4 0 1 4 3", "4 0 4 1 3").into(), "not convex"),
        ("mesh", MESH.replace("-1 1 -1 -1", "-1 -1 -1 -1").into(), "polygon 1 has 2 beyond"),
    ];
    for (extension, contents, cause) in cases {
        let error = Level::load(scratch_file(&format!("broken.{extension}"), contents)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn smoothness_ignores_points_that_do_not_turn() {
    assert_eq!(smoothness(&[at(0.0, 0.0), Vec3::new(1.0, 5.0, 1.0), at(1.0, 1.0), at(3.0, 3.0)]), 1.0);
    assert_near(smoothness(&[at(0.0, 0.0), at(1.0, 0.0), at(2.0, 0.0), at(2.0, 2.0)]), 0.75, 1e-9);
    assert_near(smoothness(&[at(0.0, 0.0), at(2.0, 0.0), at(1.0, 0.0)]), 0.5, 1e-9);
}

#[test]
fn a_study_gives_the_figures_that_can_be_worked_out_by_hand() {
    let floor = ascii_map(&[".....#.", ".....#.", ".....#.", ".....#."], 8.0);
    let pairs = vec![[at(0.5, 0.5), at(4.5, 3.5)], [at(0.5, 0.5), at(6.5, 0.5)], [at(0.5, 0.5), at(3.5, 0.5)]];
    let mut study = Study::new(pairs, [Algorithm::GridJpsPlus, Algorithm::MeshPolyanya]);
    let report = study.run(&floor, &Progress::default()).unwrap();
    let [grid, mesh] = &report.algorithms[..] else { panic!() };
    assert_eq!(
        (mesh.queries, mesh.found, &mesh.lengths, mesh.mean_length),
        (3, 2, &vec![Some(5.0), None, Some(3.0)], Some(4.0))
    );
    assert_near(grid.mean_excess.unwrap(), ((1.0 + 3.0 * 2f64.sqrt()) / 5.0 - 1.0) / 2.0, 1e-6);
    assert_eq!(
        (mesh.mean_excess, mesh.smoothness, grid.ran_as, grid.return_mean_us),
        (Some(0.0), Some(1.0), None, None)
    );
    assert!(
        report.to_csv().lines().nth(2).unwrap().ends_with(&format!(",4,0,1,5,,3,{},0", floor.world().mesh_bytes()))
    );

    (study.cold, study.return_trips) = (true, true);
    let cold = &study.run(&floor, &Progress::default()).unwrap().algorithms[0];
    assert_eq!((cold.prepare_ms, cold.ran_as, cold.return_hit_rate), (0.0, Some(Algorithm::GridJps), Some(2.0 / 3.0)));

    let cancelled = Progress::default();
    cancelled.cancel();
    assert_eq!(study.run(&floor, &cancelled), None);
}

#[test]
fn every_algorithm_walks_every_built_in_scene() {
    for name in Level::built_in_names() {
        let mut level = Level::load(name).unwrap();
        // So that no algorithm hands over.
        level.zones.clear();
        let pathfinder = Pathfinder::new(level.bake().unwrap());
        assert!(
            level.links.iter().enumerate().all(|(place, link)| pathfinder.world().links()[place].kind == link.kind)
        );
        let pairs = random_pairs(&pathfinder, 2, 0);
        assert!(
            pairs.len() == 2 && pairs == random_pairs(&pathfinder, 2, 0) && pairs != random_pairs(&pathfinder, 2, 1)
        );
        for [start, goal] in pairs.into_iter().chain([[level.places["start"], level.places["goal"]]]) {
            let paths = by_every_algorithm(&pathfinder, start, goal);
            assert!(paths.iter().all(|path| path.is_complete()), "{name}: from {start} to {goal}");
            assert_exact_searches_agree(&paths);
        }
        for (place, &point) in level.places.iter().filter(|(place, _)| *place != "yard") {
            let path = pathfinder.find_path(level.places["start"], point);
            let miss = (end(&path) - point).abs();
            let is_there = miss.x.hypot(miss.z) < ROUNDING && miss.y < level.settings.agent.step / 4.0;
            assert!(path.is_complete() && is_there, "{name}: {place}");
        }
    }
}

/// A map's corners line up exactly, so its polygons have straight angles and its sight lines run through vertices.
#[test]
fn on_random_maps_the_prepared_mesh_searches_are_as_short_as_polyanya() {
    const SIDE: usize = 40;
    for seed in seeds(30) {
        let mut random = StdRng::seed_from_u64(seed);
        let mut rows = vec![vec!['.'; SIDE]; SIDE];
        for _ in 0..random.random_range(10..80) {
            let [x, z] = [(); 2].map(|()| random.random_range(0..SIDE));
            let [width, depth] = [(); 2].map(|()| random.random_range(1..5));
            rows.iter_mut().skip(z).take(depth).for_each(|row| row[x..SIDE.min(x + width)].fill('T'));
        }
        let rows: Vec<String> = rows.into_iter().map(String::from_iter).collect();
        let text = format!("type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n{}\n", rows.join("\n"));
        let (_, pathfinder) = world_of("random.map", text);
        EXACT_ON_MESH.iter().for_each(|&algorithm| pathfinder.prepare(algorithm));
        for _ in 0..300 {
            // Half of the coordinates lie on the sides of cells.
            let [start, goal] = [(); 2].map(|()| [(); 2].map(|()| random.random_range(0..2 * SIDE) as f32 / 2.0));
            let [start, goal] = [start, goal].map(|[x, z]| at(x, z));
            let shortest = find(&pathfinder, Algorithm::MeshPolyanya, start, goal);
            for path in EXACT_ON_MESH.map(|algorithm| find(&pathfinder, algorithm, start, goal)) {
                let is_same = path.status == shortest.status && (path.length - shortest.length).abs() <= ROUNDING;
                assert!(is_same, "seed {seed}: {path:?} against {shortest:?}");
            }
        }
    }
}
