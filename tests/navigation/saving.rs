//! `.wgnav` files, and the saved files that every release must open.

use wayglass::glam::Vec3;
use wayglass::level::{Link, LinkKind, LoadOptions, ReadyMade};
use wayglass::study::random_pairs;
use wayglass::{AreaType, BakeSettings, Baker, Filter, Level, NavWorld, Path, Pathfinder, Progress};

use crate::support::*;

/// Saves and loads a world, and compares its contents and every algorithm's paths, for each of its sizes.
pub fn assert_same_once_saved(world: NavWorld, pairs: usize) {
    let bytes = world.to_bytes();
    let [baked, loaded] = [world, NavWorld::from_bytes(&bytes).unwrap()].map(Pathfinder::new);
    assert!(loaded.world().to_bytes() == bytes);
    for size in baked.world().settings().sizes() {
        let [baked, loaded] = [&baked, &loaded].map(|pathfinder| pathfinder.for_size(size).unwrap());
        let [before, after] = [baked.world(), loaded.world()].map(|world| {
            let costs: Vec<f32> = AreaType::all().map(|area| world.cost(area)).collect();
            (contents(world), costs, world.settings())
        });
        assert!(before == after);
        for [start, goal] in random_pairs(&baked, pairs, 0) {
            let [before, after] = [&baked, &loaded].map(|pathfinder| {
                let without_times = |path: Path| (path.status, path.algorithm, path.waypoints, path.cost, path.links);
                let paths: Vec<_> =
                    by_every_algorithm(pathfinder, start, goal).into_iter().map(without_times).collect();
                (paths, pathfinder.world().cover_from(start, goal, 3.0))
            });
            assert_eq!(before, after);
        }
    }
}

#[test]
fn a_saved_world_gives_the_same_paths_for_every_size_and_algorithm() {
    let files = ["version-1.ron", "rooms.map", "ell.mesh", "ledge.nav"].map(fixture);
    let others = ["harbour".into(), "tower".into()];
    for source in files.into_iter().chain(others) {
        assert_same_once_saved(Level::load(source).unwrap().bake().unwrap(), 4);
    }
    assert_same_once_saved(NavWorld::default(), 0);
}

#[test]
fn uneven_floor_keeps_every_height_and_takes_little_more_room_than_they_do() {
    let hill = "size: (24, 24), hills: [(at: (1, 2), radius: 20, height: 4)]";
    let storeys = objects(&format!("Terrain({hill}), Terrain(at: (3, 5, 0), {hill})"));
    let world = wayglass::bake(&storeys, &BakeSettings::default()).unwrap();
    assert!(world.to_bytes().len() < 5 * world.nodes().len());
    assert_same_once_saved(world, 8);
}

#[test]
fn a_world_saves_the_same_whatever_edits_led_to_it() {
    let pieces = ["Ground(size: (20, 20))", "Ground(at: (-20, 0, -20), size: (30, 30))"].map(objects);
    let settings = wide_agent().with_tile(4.0);
    let mut baker = Baker::new(&settings).unwrap();
    for (key, piece) in (0..).zip(&pieces) {
        baker.set_piece(key, piece.clone());
        baker.bake(&Progress::default()).unwrap();
    }
    let edited = baker.bake(&Progress::default()).unwrap();
    assert!(edited.to_bytes() == wayglass::bake(&pieces.concat(), &settings).unwrap().to_bytes());
    assert_same_once_saved(edited, 4);
}

#[test]
fn a_saved_world_opens_as_a_level_that_keeps_its_links_and_costs_and_takes_more() {
    let path = scratch_file("Saved é.WGNAV", "an older file");
    let world = Level::load(fixture("version-1.ron")).unwrap().bake().unwrap();
    world.save(&path).unwrap();
    let mut level = Level::load_with(&path, &LoadOptions::default().with_scale(2.0)).unwrap();
    assert!(level.ready_made.as_ref().is_some_and(ReadyMade::is_baked) && level.warnings[0].contains("not scaled"));
    assert!(level.bake().unwrap().to_bytes() == world.to_bytes());
    let shown: f32 = level.triangles().iter().map(|&[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
    assert_near(shown, world.polygons().map(|polygon| polygon.area()).sum::<f64>(), 0.01);

    level.links.push(Link::one_way(LinkKind::Jump, at(-7.0, 0.0), at(0.0, 0.0)));
    level.costs = Filter::default().with_cost(AreaType::ROAD, 0.5);
    let changed = level.bake().unwrap();
    assert_eq!(changed.links().len(), world.links().len() + 1);
    assert_eq!([AreaType::ROAD, AreaType::MUD].map(|area| changed.cost(area)), [0.5, 4.0]);
}

#[test]
fn a_scenario_names_the_same_cells_of_a_map_once_it_is_saved() {
    let read = |name| Level::load(fixture(name)).unwrap().read_pairs(fixture("pairs.scen")).unwrap();
    assert_eq!(read("version-1-map.wgnav"), read("rooms.map"));
}

#[test]
fn a_save_that_fails_leaves_nothing_behind() {
    let folder = scratch_file("unsaved/taken.wgnav/file", "").parent().unwrap().to_owned();
    assert!(NavWorld::default().save(&folder).is_err());
    assert_eq!(folder.parent().unwrap().read_dir().unwrap().count(), 1);
}

#[test]
fn a_world_that_cannot_be_read_names_its_file_byte_and_cause() {
    let good = read_fixture("version-1-map.wgnav");
    let with = |place: usize, byte: u8, is_sealed: bool| {
        let mut bytes = good.clone();
        bytes[place] = byte;
        is_sealed.then(|| exercise::seal(&mut bytes));
        bytes
    };
    for (bytes, message) in [
        (with(0, b'X', false), "bad.wgnav, byte 0: this is not a baked world"),
        (with(8, 4, false), "byte 8: the file has version 4"),
        (with(8, 0, false), "byte 8: the file has version 0"),
        (with(40, 7, false), "byte 12: the file is corrupt: its checksum"),
        (good[..100].to_vec(), "byte 16: the file is cut short"),
        (with(24, 9, true), "byte 24: the kind of world is 9"),
        (with(29, 0xC0, true), "byte 25: in the settings, radius is -"),
    ] {
        let error = Level::load(scratch_file("bad.wgnav", bytes)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

/// The figures are those of the release that wrote the files.
#[test]
fn worlds_saved_in_version_1_still_open() {
    let summary = |name: &str, start: Vec3, goal: Vec3| {
        let pathfinder = Pathfinder::new(NavWorld::load(fixture(name)).unwrap());
        let (world, paths) = (pathfinder.world(), by_every_algorithm(&pathfinder, start, goal));
        assert!(paths.iter().all(Path::is_complete), "{name}");
        let cost = find(&pathfinder, wayglass::Algorithm::GridDijkstra, start, goal).cost;
        (
            world.settings().sizes().count(),
            world.nodes().len(),
            world.polygons().len(),
            world.links().len(),
            (cost * 100.0).round(),
        )
    };
    assert_eq!(summary("version-1.wgnav", at(-7.25, 0.25), Vec3::new(5.25, 2.2, -3.25)), (2, 710, 47, 19, 1041.0));
    assert_eq!(summary("version-1-map.wgnav", at(0.5, 0.5), at(6.5, 5.5)), (1, 34, 16, 0, 1041.0));
    assert_eq!(summary("version-1-mesh.wgnav", at(0.5, 0.5), at(7.5, 7.5)), (1, 48, 3, 0, 1049.0));
    assert_eq!(NavWorld::load(fixture("version-1.wgnav")).unwrap().cost(AreaType::custom(0).unwrap()), 50.0);
}

#[test]
fn a_world_saved_in_version_2_still_opens() {
    let world = NavWorld::load(fixture("version-2.wgnav")).unwrap();
    let heights: f32 = world.nodes().map(|node| node.position().y).sum();
    assert_eq!((world.nodes().len(), world.polygons().len(), heights.round()), (180, 8, 287.0));
}

#[test]
fn a_world_saved_in_version_3_still_opens() {
    let world = NavWorld::load(fixture("version-3.wgnav")).unwrap();
    let counts = (world.settings().sizes().count(), world.nodes().len(), world.polygons().len(), world.links().len());
    assert_eq!((counts, (world.area() * 100.0).round()), ((2, 714, 55, 18), 17_246.0));
}

#[test]
fn a_scene_saved_in_version_1_still_opens() {
    let level = Level::load(fixture("version-1.ron")).unwrap();
    let counts = [
        level.objects.len(),
        level.doors.len(),
        level.movers.len(),
        level.zones.len(),
        level.npcs.len(),
        level.links.len(),
    ];
    assert_eq!((level.name.as_str(), counts, level.triangles().len()), ("Everything", [9, 1, 1, 2, 10, 2], 312));
    let BakeSettings { agent, cell, bounds, .. } = level.settings;
    assert_eq!(
        (agent.slope, cell, bounds),
        (40.0, Some(0.5), Some([Vec3::new(-9.0, -2.0, -7.0), Vec3::new(12.0, 9.0, 7.0)]))
    );
    let mut simulation = wayglass::Simulation::new(&level, 0).unwrap();
    assert!(simulation.crowd.pathfinder().find_path(level.places["west"], level.places["deck"]).is_complete());
    (0..30).for_each(|_| drop(simulation.step().unwrap()));
    assert!(simulation.crowd.agents().any(|(_, agent)| agent.velocity().length() > 1.0));
}

#[test]
fn one_tile_can_be_taken_out_of_a_file_and_opened_alone() {
    let level = objects("Ground(size: (20, 20)), Ramp(from: (-8, 0, 2), to: (8, 3, 2), width: 3)");
    let world = wayglass::bake(&level, &wayglass::BakeSettings::default().with_mesh_only(true)).unwrap();
    let file = world.to_bytes();
    let (first_tile, entries) = exercise::index(&file).unwrap();
    let alone = |entry: &exercise::IndexEntry| {
        let shared = &file[32 + 20 * entries.len()..first_tile];
        let mut own = [
            &file[..24],
            &1u32.to_le_bytes(),
            &file[28..32],
            &file[entry.at..entry.at + 20],
            shared,
            &file[entry.bytes.clone()],
        ]
        .concat();
        exercise::seal(&mut own);
        NavWorld::from_bytes(&own).unwrap()
    };
    assert!(entries.len() == 4 && entries.iter().all(|entry| entry.part == 0));
    let surface = |world: &NavWorld| world.polygons().map(|polygon| polygon.area().to_bits()).collect::<Vec<_>>();
    assert_eq!(entries.iter().flat_map(|entry| surface(&alone(entry))).collect::<Vec<_>>(), surface(&world));

    let mut damaged = file.clone();
    damaged[entries[2].bytes.start + 3] ^= 1;
    let error = NavWorld::from_bytes(&damaged).unwrap_err().to_string();
    assert!(
        error.contains(&format!("byte {}: the tile that begins here is corrupt", entries[2].bytes.start)),
        "{error}"
    );
}
