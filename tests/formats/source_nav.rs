//! Source-engine `.nav` files.

use wayglass::glam::Vec3;
use wayglass::level::LinkKind;
use wayglass::{Level, NavWorld, PathStatus, Pathfinder};

use crate::support::*;

/// In Source units: the rectangle, its height, its flags and the areas that it leads to. Ids count from 1.
type Area = ([f32; 4], f32, u32, Vec<u32>);

struct NavFile {
    version: u32,
    sub_version: u32,
    /// What the game adds to each area, from version 15 on.
    game_data: Vec<u8>,
    areas: Vec<Area>,
    /// The areas at the ladder's top (ahead, left, right and behind) and at its bottom.
    ladder: [u32; 5],
}

impl Default for NavFile {
    /// Two areas meet one side of the first. A ledge drops onto the third, and a ladder leads back up from the second.
    fn default() -> Self {
        let areas = vec![
            ([0.0, 0.0, 200.0, 200.0], 0.0, 0, vec![2, 3]),
            ([200.0, 0.0, 400.0, 80.0], 10.0, 1, vec![1]),
            ([200.0, 120.0, 400.0, 200.0], 0.0, 2, vec![1]),
            ([400.0, 0.0, 500.0, 200.0], 150.0, 0, vec![3]),
        ];
        Self { version: 16, sub_version: 1, game_data: vec![0], areas, ladder: [4, 0, 0, 0, 2] }
    }
}

impl NavFile {
    fn bytes(&self) -> Vec<u8> {
        let version = self.version;
        let words = |numbers: &[u32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>();
        let floats = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>();
        let since = |first: u32, bytes: Vec<u8>| if version >= first { bytes } else { Vec::new() };
        let mut file = vec![words(&[0xFEED_FACE, version]), since(10, words(&[self.sub_version])), words(&[0])];
        file.extend([since(14, vec![1]), b"\x01\0\x06\0Ledge\0".to_vec(), since(12, vec![1])]);
        file.push(words(&[self.areas.len() as u32]));
        for (id, &([x, y, far_x, far_y], z, flags, ref connections)) in (1..).zip(&self.areas) {
            let flags = [vec![flags as u8], since(9, vec![0]), since(13, vec![0, 0])].concat();
            let sides = [words(&[connections.len() as u32]), words(connections), words(&[0, 0, 0])].concat();
            let hiding_spot = [vec![1], words(&[id]), floats(&[x + 10.0, y + 10.0, z]), vec![1]].concat();
            let (approaches, place) = (vec![0; usize::from(version < 15)], vec![u8::from(id == 4), 0]);
            file.extend([words(&[id]), flags, floats(&[x, y, z, far_x, far_y, z, z, z]), sides, hiding_spot]);
            file.extend([approaches, words(&[0]), place, since(7, vec![0; 8]), since(8, vec![0; 8])]);
            file.extend([since(11, vec![0; 16]), since(16, vec![0; 8]), since(15, self.game_data.clone())]);
        }
        file.extend([words(&[1, 1]), floats(&[20.0, 400.0, 40.0, 150.0, 400.0, 40.0, 10.0, 140.0]), words(&[1])]);
        file.extend([vec![0; usize::from(version == 6)], words(&self.ladder)]);
        file.concat()
    }
}

fn open(name: &str, file: &NavFile) -> (Level, Pathfinder) {
    let level = Level::load(scratch_file(name, file.bytes())).unwrap();
    let pathfinder = Pathfinder::new(NavWorld::from_bytes(&level.bake().unwrap().to_bytes()).unwrap());
    (level, pathfinder)
}

fn point(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, z, -y) * 0.0254
}

/// Every algorithm takes exactly these links, or finds no path if `kinds` is `None`.
#[track_caller]
fn assert_route(pathfinder: &Pathfinder, start: Vec3, goal: Vec3, kinds: Option<&[LinkKind]>) {
    for path in by_every_algorithm(pathfinder, start, goal) {
        match kinds {
            Some(kinds) => {
                assert!(path.is_complete() && path.links.iter().map(|link| &link.kind).eq(kinds), "{path:?}")
            }
            None => assert_eq!(path.status, PathStatus::Unreachable, "{path:?}"),
        }
    }
}

#[test]
fn a_nav_file_keeps_its_portals_links_places_flags_and_hiding_spots() {
    for version in 6..=16 {
        let (level, pathfinder) = open("small.nav", &NavFile { version, ..NavFile::default() });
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
            assert_route(&pathfinder, start, goal, Some(kinds));
        }
    }
}

#[test]
fn each_games_extra_data_is_skipped() {
    let read = |file: NavFile| Level::load(scratch_file("games.nav", file.bytes())).unwrap();
    let two_approaches = [vec![2], vec![7; 28]].concat();
    // The base engine, early Team Fortress 2, Counter-Strike, and later Team Fortress 2.
    for (sub_version, game_data) in [(0, vec![]), (1, vec![]), (1, two_approaches), (2, vec![7; 4])] {
        for version in [15, 16] {
            let file = NavFile { version, sub_version, game_data: game_data.clone(), ..NavFile::default() };
            assert!(read(file) == read(NavFile::default()), "{version}.{sub_version} with {game_data:?}");
        }
    }
}

#[test]
fn the_area_behind_a_ladder_leads_down_only() {
    let mut file = NavFile { ladder: [0, 0, 0, 4, 2], ..NavFile::default() };
    file.areas[3].3.clear();
    let (level, pathfinder) = open("behind.nav", &file);
    assert_route(&pathfinder, level.places["Ledge"], point(300.0, 40.0, 10.0), Some(&[LinkKind::Ladder]));
    assert_route(&pathfinder, point(300.0, 40.0, 10.0), level.places["Ledge"], None);
}

#[test]
fn what_a_degenerate_area_joined_stays_joined() {
    let (west, east) = (point(50.0, 50.0, 0.0), point(150.0, 50.0, 0.0));
    let (no_width, no_depth) = ([100.0, 0.0, 100.0, 100.0], [90.0, 50.0, 110.0, 50.0]);
    let (no_size, inverted) = ([100.0, 50.0, 100.0, 50.0], [101.0, 0.0, 99.0, 100.0]);
    for (rectangle, is_two_way) in
        [no_width, no_depth, no_size, inverted].into_iter().flat_map(|it| [(it, true), (it, false)])
    {
        // The way from west to east is through two degenerate areas in a row.
        let areas = vec![
            (rectangle, 0.0, 0, vec![2, 3]),
            ([0.0, 0.0, 100.0, 100.0], 0.0, 0, vec![1]),
            (no_width, 0.0, 0, vec![1, 4]),
            ([100.0, 0.0, 200.0, 100.0], 0.0, 0, Vec::from_iter(is_two_way.then_some(3))),
        ];
        let (level, pathfinder) = open("degenerate.nav", &NavFile { areas, ladder: [0; 5], ..NavFile::default() });
        assert_eq!((level.areas.len(), pathfinder.world().polygons().len()), (4, 2));
        assert!(matches!(&level.warnings[..], [warning] if warning.starts_with("2 of its areas")));
        assert_route(&pathfinder, west, east, Some(if is_two_way { &[] } else { &[LinkKind::Walk] }));
        assert_route(&pathfinder, east, west, is_two_way.then_some(&[]));
    }
}

#[test]
fn a_ladder_between_degenerate_areas_is_still_climbed() {
    let areas = vec![
        ([300.0, 0.0, 400.0, 100.0], 10.0, 0, vec![2]),
        ([400.0, 0.0, 400.0, 100.0], 10.0, 0, vec![1]),
        ([400.0, 0.0, 400.0, 100.0], 150.0, 0, vec![4]),
        ([400.0, 0.0, 500.0, 100.0], 150.0, 0, vec![3]),
    ];
    let (_, pathfinder) = open("landings.nav", &NavFile { areas, ladder: [3, 0, 0, 0, 2], ..NavFile::default() });
    let (below, above) = (point(350.0, 50.0, 10.0), point(450.0, 50.0, 150.0));
    assert_route(&pathfinder, below, above, Some(&[LinkKind::Ladder]));
    assert_route(&pathfinder, above, below, Some(&[LinkKind::Ladder]));
}

#[test]
fn a_broken_nav_file_names_its_cause() {
    // A thousand areas lead to each other through one of no width, and so do a thousand more through another.
    let square = |id: u32| ([id as f32, 0.0, id as f32 + 1.0, 1.0], 0.0, 0, vec![1 + id % 2]);
    let hubs = [4, 3].map(|first| ([0.0; 4], 0.0, 0, (first..2003).step_by(2).collect()));
    let areas = hubs.into_iter().chain((3..2003).map(square)).collect();
    for (bytes, cause) in [
        (NavFile { version: 35, ..NavFile::default() }.bytes(), "version 35, from Source 2"),
        (NavFile { sub_version: 14, ..NavFile::default() }.bytes(), "sub-version 14"),
        (NavFile::default().bytes()[..200].into(), "cut short"),
        (NavFile { areas, ..NavFile::default() }.bytes(), "more than 1000000 ways through areas of no width"),
    ] {
        let error = Level::load(scratch_file("broken.nav", bytes)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
