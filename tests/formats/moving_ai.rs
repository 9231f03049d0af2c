//! Moving AI `.map` files.

use rand::prelude::*;
use wayglass::level::LoadOptions;
use wayglass::{Algorithm, Level, NavWorld, PathStatus, Pathfinder};

use crate::support::*;

fn map_text(kind: &str, rows: &[impl AsRef<str>]) -> String {
    let body: Vec<&str> = rows.iter().map(AsRef::as_ref).collect();
    format!("type {kind}\nheight {}\nwidth {}\nmap\n{}\n", body.len(), body[0].len(), body.join("\n"))
}

fn bake(name: &str, text: &str) -> NavWorld {
    Level::load(scratch_file(name, text)).unwrap().bake().unwrap()
}

#[test]
fn water_is_crossed_from_water_and_walked_round_from_land_at_any_scale_and_step() {
    let path = scratch_file("water.map", map_text("octile", &[".WWW.", ".WWW.", "....."]));
    let scenario = scratch_file("water.scen", "version 0\n0 water 1 0 3 0 2\n0 water 0 0 4 0 8\n0 water 0 0 1 0 0");
    for (scale, step) in [(1.0, 0.4), (0.01, 0.4), (100.0, 1.5)] {
        let mut level = Level::load_with(&path, &LoadOptions::default().with_scale(scale)).unwrap();
        level.settings = level.settings.with_step(step);
        let pathfinder = Pathfinder::new(level.bake().unwrap());
        let pairs = level.read_pairs(&scenario).unwrap().pairs;
        let [across, round, ashore] =
            [0, 1, 2].map(|row| find(&pathfinder, Algorithm::GridAStar, pairs[row][0], pairs[row][1]));
        assert_near(across.length / scale, 2.0, 1e-4);
        assert_near(round.length / scale, 8.0, 1e-4);
        assert!(ashore.status == PathStatus::Unreachable && across.waypoints[0].distance(pairs[0][0]) < 0.002);
    }
}

/// A map with land and water must behave as two maps would, each with the other's cells blocked.
#[test]
fn water_joins_only_water_for_every_algorithm_and_once_saved() {
    const SIDE: usize = 14;
    let mut random = StdRng::seed_from_u64(0);
    for round in 0..24 {
        let symbols = [&b"...WW"[..], b".WWW", b"......W@", b"..WWWWWW@"][round % 4];
        let mut symbol = || char::from(*symbols.choose(&mut random).unwrap());
        let rows: Vec<String> = (0..SIDE).map(|_| (0..SIDE).map(|_| symbol()).collect()).collect();
        let mut level = Level::load(scratch_file("shores.map", map_text("octile", &rows))).unwrap();
        level.settings = level.settings.with_tile([4.0, 8.0, 256.0][round % 3]);
        let world = level.bake().unwrap();
        let both = [NavWorld::from_bytes(&world.to_bytes()).unwrap(), world].map(Pathfinder::new);

        for (own, other) in [('.', 'W'), ('W', '.')] {
            let alone: Vec<String> = rows.iter().map(|row| row.replace(other, "@").replace(own, ".")).collect();
            let reference = Pathfinder::new(bake("shore.map", &map_text("octile", &alone)));
            let alone: Vec<&str> = alone.iter().map(String::as_str).collect();
            let centres = |symbol: char| -> Vec<_> {
                let cells =
                    rows.iter().enumerate().flat_map(|(z, row)| row.match_indices(symbol).map(move |(x, _)| (x, z)));
                cells.map(|(x, z)| at(x as f32 + 0.5, z as f32 + 0.5)).collect()
            };
            let (own, other) = (centres(own), centres(other));
            for pathfinder in both.iter().cycle().take(12) {
                let [start, goal, across] = [&own, &own, &other].map(|cells| *cells.choose(&mut random).unwrap());
                let paths = by_every_algorithm(pathfinder, start, goal);
                assert_exact_searches_agree(&paths);
                for path in paths {
                    let expected = find(&reference, path.algorithm, start, goal);
                    assert_eq!(path.status, expected.status, "{path:?}");
                    assert_on_free_cells(&path, &alone);
                    if [Algorithm::GridAStar, Algorithm::MeshPolyanya].contains(&path.algorithm) {
                        assert_near(path.length, expected.length, 1e-3);
                    }
                }
                let crossings = by_every_algorithm(pathfinder, start, across);
                assert!(crossings.iter().all(|path| path.status == PathStatus::Unreachable), "{crossings:?}");
            }
        }
    }
}

#[test]
fn water_is_no_floor_in_a_scene_that_uses_the_map_as_a_model() {
    let path = scratch_file("pond.map", map_text("octile", &[".WW."]));
    assert_eq!(crate::upward_area(&objects(&format!("Model(path: {path:?})"))), 2.0);
}

#[test]
fn lower_case_cells_and_the_corner_type_read_as_the_plain_map() {
    let rows = [".GSB", "WWT@", "O..."];
    let read = |text: String| Level::load(scratch_file("cases.map", text)).unwrap();
    let expected = read(map_text("octile", &rows));
    assert!(read(map_text("OCTILE", &rows.map(str::to_lowercase))) == expected);
    assert!(read(map_text("octile-corner", &rows)) == expected);

    // A corner map has heights first, and then cells whose last row and column are unused.
    let with_heights = |heights| read(map_text("octile-corner", &[heights; 4]) + ".gSB?\nWwT@?\nO...?\n?????\n");
    assert!(with_heights("22222") == expected);
    let hilly = with_heights("22344");
    assert!(hilly.ready_made == expected.ready_made && hilly.warnings[0].contains("ignored the map's heights"));
}

#[test]
fn a_quake_map_is_named_for_what_it_is() {
    let entity = "{\n\"classname\" \"worldspawn\"\n{\n( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) stone 0 0 0 1 1\n}\n}\n";
    for header in ["", "// Game: Generic\n// Format: Valve\n// entity 0\n", "Version 2\n"] {
        let error = Level::load(scratch_file("brushes.map", format!("{header}{entity}"))).unwrap_err().to_string();
        assert!(error.contains("Quake or TrenchBroom") && error.contains("export it as OBJ or glTF"), "{error}");
    }
}
