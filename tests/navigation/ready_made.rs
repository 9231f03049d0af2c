//! `.map`, `.mesh` and `.nav` files, files of pairs, and studies.

use wayglass::glam::Vec3;
use wayglass::level::{LinkKind, LoadOptions};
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
        assert!(paths.iter().all(|path| (10.0..11.0).contains(&path.length)), "{paths:?}");
        assert_eq!(mesh.find_path(at(0.0, 1.0), at(7.0, 8.0)).waypoints, [at(0.0, 1.0), at(4.0, 4.0), at(7.0, 8.0)]);
    }
}

/// Areas in Source units: the rectangle, its height, its flags and the areas that it leads to. Ids count from 1.
///
/// Two areas meet one side of the first. A ledge drops onto the third, and a ladder leads back up from the second.
const AREAS: [([f32; 4], f32, u32, &[u32]); 4] = [
    ([0.0, 0.0, 200.0, 200.0], 0.0, 0, &[2, 3]),
    ([200.0, 0.0, 400.0, 80.0], 10.0, 1, &[1]),
    ([200.0, 120.0, 400.0, 200.0], 0.0, 2, &[1]),
    ([400.0, 0.0, 500.0, 200.0], 150.0, 0, &[3]),
];

fn nav(version: u32) -> Vec<u8> {
    let words = |numbers: &[u32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>();
    let floats = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>();
    let since = |first: u32, bytes: Vec<u8>| if version >= first { bytes } else { Vec::new() };
    let mut file = [words(&[0xFEED_FACE, version]), since(10, words(&[1])), words(&[0]), since(14, vec![1])].concat();
    file.extend([b"\x01\0\x06\0Ledge\0".to_vec(), since(12, vec![1]), words(&[4])].concat());
    for (id, ([x, y, far_x, far_y], z, flags, connections)) in (1..).zip(AREAS) {
        let flags = words(&[flags])[..if version >= 13 {
            4
        } else if version >= 9 {
            2
        } else {
            1
        }]
            .to_vec();
        let sides = [words(&[connections.len() as u32]), words(connections), words(&[0, 0, 0])].concat();
        let hiding_spot = [vec![1], words(&[id]), floats(&[x + 10.0, y + 10.0, z]), vec![1]].concat();
        file.extend([words(&[id]), flags, floats(&[x, y, z, far_x, far_y, z, z, z]), sides, hiding_spot].concat());
        file.extend(
            [
                if version < 15 { vec![0] } else { vec![] },
                words(&[0]),
                vec![u8::from(id == 4), 0],
                since(7, words(&[0, 0])),
            ]
            .concat(),
        );
        file.extend([since(8, vec![0; 8]), since(11, vec![0; 16]), since(16, vec![0; 8]), since(15, vec![0])].concat());
    }
    let ladder = [
        words(&[1, 1]),
        floats(&[20.0, 400.0, 40.0, 150.0, 400.0, 40.0, 10.0, 140.0]),
        words(&[1]),
        vec![0; usize::from(version == 6)],
    ];
    [file, ladder.concat(), words(&[4, 0, 0, 0, 2])].concat()
}

#[test]
fn a_nav_file_keeps_its_portals_links_places_flags_and_hiding_spots() {
    let point = |x: f32, y: f32, z: f32| Vec3::new(x, z, -y) * 0.0254;
    for version in 6..=16 {
        let (level, pathfinder) = world_of("small.nav", nav(version));
        assert_eq!(
            level.areas.iter().map(|area| (area.crouch, area.jump)).collect::<Vec<_>>(),
            [(false, false), (true, false), (false, true), (false, false)]
        );
        assert!(
            level.places["Ledge"].distance(point(450.0, 100.0, 150.0)) < 1e-4
                && level.hiding_spots[1] == point(210.0, 10.0, 10.0)
        );

        let (ledge, north, south) = (level.places["Ledge"], point(380.0, 160.0, 0.0), point(300.0, 40.0, 10.0));
        for (start, goal, kinds) in [
            (ledge, north, &[LinkKind::Drop][..]),
            (north, ledge, &[LinkKind::Ladder]),
            (south, point(20.0, 180.0, 0.0), &[]),
        ] {
            for path in by_every_algorithm(&pathfinder, start, goal) {
                assert!(path.is_complete() && path.links.iter().map(|link| &link.kind).eq(kinds), "{path:?}");
            }
        }
    }
}

#[test]
fn broken_ready_made_files_name_their_cause() {
    let cases: [(&str, Vec<u8>, &str); 10] = [
        ("map", MAP.replace(".G.T.", ".G.T").into(), "line 6: this row has 4 cells"),
        ("map", MAP.replace('T', "?").into(), "line 6: '?' is neither"),
        ("map", MAP.replace("height 3", "height 4").into(), "ends where another row"),
        ("map", MAP.replace("height 3", "height 99999999999").into(), "line 2"),
        ("mesh", MESH.replace("\n2\n", "\n4\n").into(), "the version, 2 or 3"),
        ("mesh", MESH.replace("4 0 1 4 3", "4 0 1 9 3").into(), "line 12: expected the number of a vertex"),
        ("mesh", MESH.replace("4 0 1 4 3", "4 0 4 1 3").into(), "not convex"),
        ("mesh", MESH.replace("-1 1 -1 -1", "-1 -1 -1 -1").into(), "polygon 1 has 2 beyond"),
        ("nav", nav(35), "version 35, from Source 2"),
        ("nav", nav(16)[..200].into(), "cut short"),
    ];
    for (extension, contents, cause) in cases {
        let error = Level::load(scratch_file(&format!("broken.{extension}"), contents)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn pairs_are_read_from_plain_files_and_scenarios() {
    let (map, _) = world_of("pairs.map", MAP);
    let read = |text: &str| {
        map.read_pairs(scratch_file("pairs.txt", text)).map(|read| read.pairs).map_err(|error| error.to_string())
    };
    let expected = Ok(vec![[at(0.5, 1.5), at(4.5, 0.5)]]);
    for text in [
        "# a note\n\n0.5 0 1.5 4.5 0 0.5 99 extra\n",
        "sx,sy,sz,gx,gy,gz\r\n0.5,0,1.5,4.5,0,0.5",
        "0.5, 0, 1.5; 4.5, 0, 0.5",
        "\u{feff}Trips of day 2\n\nx1;y1;z1;x2;y2;z2;note\n;;;;;;\n0.5;0;1.5;4.5;0;0.5;there, and back\n",
        "\"0.5\",\"0\",\"1.5\",\"4.5\",\"0\",\"0.5\",\"a long note\"",
        "name,GX,GY,GZ,SX,SY,SZ\nOld Tom,4.5,0,0.5,0.5,0,1.5",
        "version 1\n0\tmy map\t5\t3\t0\t1\t4\t0\t4.41\n",
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
    for (text, cause) in [
        ("\n1 2 3 4 5", "line 2: a start and a goal need 6"),
        ("0,5;0;1,5;4,5;0;0,5", "decimal point"),
        ("0.5;;1.5;4.5;0;0.5;7", "line 1: the coordinate \"\""),
        ("O.5 0 1.5 4.5 0 0.5\n1 0 1 2 0 2", "line 1: the coordinate \"O.5\""),
        ("id,x1,y1,z1,x2,y2,z2\n7,0.5,0,1.5,4.5,0,0.5", "line 1: the first column, \"id\""),
        ("1,0,1,2,0,2\n#N/A,0,1.5,4.5,0,0.5", "line 2: the coordinate \"#N/A\""),
        ("1,0,1,2,0", "need 6 numbers, but this line has 5"),
        ("", "the file is empty"),
        ("# none", "no start and goal"),
    ] {
        assert!(read(text).unwrap_err().contains(cause), "{text}");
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
    assert!(report.to_csv().lines().nth(2).unwrap().ends_with(",4,0,1,5,,3"));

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
            assert!(path.is_complete() && end(&path).distance(point) < 0.1, "{name}: {place}");
        }
    }
}
