//! Routes across tiles that are not loaded, against exact searches in the whole world.

use std::sync::LazyLock;

use wayglass::glam::Vec3;
use wayglass::level::{Link, LinkKind};
use wayglass::streaming::{BakeCache, BakedFile, OpenWorld};
use wayglass::study::random_pairs;
use wayglass::{Filter, Level, NavObstacle, NavWorld, Path, PathRequest, PathStatus, Pathfinder, Progress};

use crate::support::*;

/// The manual promises this much over the shortest.
const MAX_RATIO: f32 = 1.03;

fn bake(level: &Level) -> BakedFile {
    level.bake_file(&BakeCache::default(), &Progress::default()).unwrap()
}

static LAND: LazyLock<BakedFile> =
    LazyLock::new(|| bake(&scene("settings: (mesh_only: true, cell: 0.4), objects: [Continent(size: 1000, seed: 3)]")));

/// A strip that a wall at x = 0 divides, with a narrow door at z = 0 and a wide one at z = 130. An islet lies beyond it.
static STRIP: LazyLock<BakedFile> = LazyLock::new(|| {
    bake(&scene(
        "settings: (mesh_only: true), objects: [Ground(size: (500, 300)), Ground(at: (270, 0, 0), size: (20, 20)),
        Wall(from: (0, 0, -150), to: (0, 0, 150), height: 3, openings: [(at: 150, width: 1.6), (at: 280, width: 6)])]",
    ))
});

fn open(file: &BakedFile) -> OpenWorld {
    OpenWorld::from_bytes(file.bytes.clone()).unwrap()
}

fn streamed(world: &OpenWorld, request: &PathRequest) -> Path {
    let (route, tiles) = world.load_route(request);
    assert_eq!(route.status, PathStatus::Complete, "{request:?}");
    Pathfinder::new(tiles).find(request)
}

#[track_caller]
fn assert_agrees(world: &OpenWorld, whole: &NavWorld, request: &PathRequest) -> f32 {
    let (path, best) = (streamed(world, request), Pathfinder::new(whole.clone()).find(request));
    assert!(path.is_complete() && best.is_complete(), "{request:?}");
    assert!((0.999..MAX_RATIO).contains(&(path.cost / best.cost)), "{} for {}: {request:?}", path.cost, best.cost);
    path.length
}

fn across() -> PathRequest {
    PathRequest::new(at(-240.0, 5.0), at(240.0, -5.0))
}

#[test]
fn routes_on_generated_land_are_nearly_the_shortest() {
    let (world, whole) = (open(&LAND), Pathfinder::new(LAND.world.clone()));
    for pair in random_pairs(&whole, 40, 5) {
        assert_agrees(&world, &LAND.world, &PathRequest::new(pair[0], pair[1]));
    }
}

#[test]
fn a_route_fails_exactly_where_the_whole_world_has_no_path() {
    let (world, whole) = (open(&LAND), Pathfinder::new(LAND.world.clone()));
    let centres: Vec<Vec3> = LAND.world.polygons().map(|polygon| polygon.centre()).collect();
    let cut_off: Vec<Vec3> = centres.iter().copied().filter(|&own| !LAND.world.is_reachable(centres[0], own)).collect();
    let mut statuses = Vec::new();
    for index in 0..40 {
        let goals = if index % 2 == 0 { &centres } else { &cut_off };
        let request = PathRequest::new(centres[index * 7_919 % centres.len()], goals[index * 104_729 % goals.len()]);
        statuses.push(whole.find(&request).status);
        assert_eq!(Some(&world.route(&request).status), statuses.last(), "{request:?}");
    }
    assert!(statuses.contains(&PathStatus::Complete) && statuses.contains(&PathStatus::Unreachable));
    for far in [at(9e3, 0.0), Vec3::NAN, Vec3::MAX] {
        assert_eq!(world.route(&PathRequest::new(centres[0], far)).status, PathStatus::GoalOffMesh);
        assert_eq!(world.route(&PathRequest::new(far, centres[0])).status, PathStatus::StartOffMesh);
    }
}

#[test]
fn unreachable_reads_only_the_tiles_round_the_ends() {
    let world = open(&STRIP);
    assert_eq!(world.route(&PathRequest::new(across().start, at(270.0, 0.0))).status, PathStatus::Unreachable);
    assert!(world.tiles_read() <= 200 && world.tile_count() > 900, "{}", world.tiles_read());
}

#[test]
fn obstacles_wider_agents_and_links_work_as_in_the_whole_world() {
    let (world, whole) = (open(&STRIP), &STRIP.world);
    assert!(assert_agrees(&world, whole, &across()) < 490.0);
    assert!(assert_agrees(&world, whole, &across().with_radius(1.2)) > 530.0);
    assert_eq!(world.route(&across().with_radius(3.5)).status, PathStatus::Unreachable);

    let plug = |z| NavObstacle::cuboid(at(0.0, z), Vec3::new(2.0, 2.0, 8.0), 0.0).unwrap();
    let plugs = [plug(0.0), plug(130.0)];
    assert!(
        assert_agrees(
            &world.clone().with_obstacles(&plugs[..1]),
            &whole.clone().with_obstacles(&plugs[..1]),
            &across()
        ) > 530.0
    );
    assert_eq!(world.clone().with_obstacles(&plugs).route(&across()).status, PathStatus::Unreachable);

    let (ferry, to_islet) = ([Link::one_way(LinkKind::Teleport, at(-200.0, 100.0), at(268.0, 0.0))], at(275.0, 0.0));
    let linked = world.with_links(&ferry);
    assert_agrees(&linked, &whole.clone().with_links(&ferry), &PathRequest::new(at(100.0, 0.0), to_islet));
    assert_eq!(linked.route(&PathRequest::new(to_islet, at(100.0, 0.0))).status, PathStatus::Unreachable);
}

#[test]
fn generated_links_come_and_go_with_their_tiles_and_routes_cross_sectors_by_them() {
    // The gap lies along a border between sectors, so each jump takes off in one and lands in another.
    let floors = "Ground(at: (-125.5, 0, 0), size: (250, 6)), Ground(at: (125.5, 0, 0), size: (250, 6))";
    let sides = "Ground(at: (-130, 0, 50), size: (240, 100)), Ground(at: (130, 0, 50), size: (240, 100))";
    let file = bake(&scene(&format!("settings: (mesh_only: true, jump: 2), objects: [{floors}, {sides}]")));
    let world = open(&file);
    assert_eq!(world.tiles_read(), 0);
    assert_agrees(&world, &file.world, &PathRequest::new(at(-240.0, 50.0), at(240.0, 50.0)));
    assert!(!file.world.links().is_empty());
    assert_eq!(world.load_around(Vec3::ZERO, 20.0).links(), file.world.links());
    assert!(world.load_around(at(-200.0, 0.0), 20.0).links().is_empty());

    let walking = Filter::default().without_links(LinkKind::Jump);
    assert_eq!(world.route(&across().with_filter(walking)).status, PathStatus::Unreachable);
    let switch_off = |world: NavWorld, link: &Link| world.with_link_cost(link.id(), Some(f32::INFINITY));
    let cut = file.world.links().iter().fold(file.world.clone(), switch_off);
    assert_eq!(OpenWorld::from_bytes(cut.to_bytes()).unwrap().route(&across()).status, PathStatus::Unreachable);
}

#[test]
fn a_partial_route_ends_near_the_goal() {
    let request = PathRequest::new(across().start, at(270.0, 0.0)).with_partial(true);
    let (route, tiles) = open(&STRIP).load_route(&request);
    let path = Pathfinder::new(tiles).find(&request);
    assert_eq!(route.status, PathStatus::Partial);
    assert_near(path.waypoints.last().unwrap().x, 250.0 - RADIUS, 2.0 * CELL);
}

#[test]
fn damage_anywhere_is_reported_and_the_rest_still_works() {
    let mut reports = 0;
    // The tiles come after the index, and the sectors after the tiles.
    for eighth in 2..8 {
        let mut bytes = STRIP.bytes.clone();
        let start = eighth * bytes.len() / 8;
        bytes[start..start + 3].iter_mut().for_each(|byte| *byte ^= 0x55);
        let Ok(world) = OpenWorld::from_bytes(bytes) else { continue };
        let loaded = world.load_around(Vec3::ZERO, 400.0);
        assert!(!world.damage().is_empty() && loaded.area() > 0.99 * STRIP.world.area());
        assert!(streamed(&world, &across()).is_complete());
        reports += 1;
    }
    assert!(reports >= 4);
}

#[test]
fn a_world_that_was_saved_without_sectors_streams_too() {
    let world = OpenWorld::from_bytes(STRIP.world.to_bytes()).unwrap();
    assert_eq!(world.route(&across()), open(&STRIP).route(&across()));
}
