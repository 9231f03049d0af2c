//! What the bake promises, and kinds of wrong bake that users of other navigation systems have reported.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use wayglass::glam::{Affine3A, Quat, Vec3};
use wayglass::{BakeError, BakeSettings, Emptiness, Level, NavWorld, PathStatus, Progress};

use crate::support::clearance::assert_walkable;
use crate::support::*;

pub fn moved(triangles: &[Triangle], transform: Affine3A) -> Vec<Triangle> {
    triangles.iter().map(|triangle| triangle.map(|corner| transform.transform_point3(corner))).collect()
}

/// Turns and shifts that put a level at every angle and phase to the cells and the tiles.
pub fn placements(count: u32) -> impl Iterator<Item = Affine3A> {
    let mut random = StdRng::seed_from_u64(1);
    (0..count).map(move |index| {
        let turn = if index % 2 == 0 { index as f32 * 7.5 } else { random.random_range(0.0..360.0) };
        let shift = at(random.random_range(-2.0..2.0), random.random_range(-2.0..2.0));
        Affine3A::from_rotation_translation(Quat::from_rotation_y(turn.to_radians()), shift)
    })
}

/// Asserts whether every algorithm gets from `start` to `goal` at each placement, and that it keeps clear of walls.
#[track_caller]
fn assert_passes(passes: bool, scene: &str, settings: BakeSettings, [start, goal]: [Vec3; 2], slack: f32) {
    let level = objects(scene);
    for placement in placements(24) {
        let level = moved(&level, placement);
        let [start, goal] = [start, goal].map(|point| placement.transform_point3(point));
        for path in by_every_algorithm(&baked(&level, settings.with_tile(3.0)), start, goal) {
            assert_eq!(path.is_complete(), passes, "{scene} at {placement}: {path:?}");
            assert_walkable(&path, &level, &settings, slack);
        }
    }
}

const ACROSS: [Vec3; 2] = [Vec3::new(-3.0, 0.0, 1.0), Vec3::new(3.0, 0.0, -1.0)];

fn doorway(width: f32, thickness: f32) -> String {
    format!(
        "Ground(size: (8, 6)), Wall(from: (0, 0, -3), to: (0, 0, 3), height: 3, thickness: {thickness}, openings: [(at: 3, width: {width})])"
    )
}

#[test]
fn a_passage_of_two_radii_and_one_cell_is_open_at_any_angle() {
    for (radius, cell) in [(0.4, 0.2), (0.5, 0.1), (0.35, 0.3)] {
        for thickness in [0.002, 3.0] {
            let settings = BakeSettings::default().with_radius(radius).with_cell(cell);
            assert_passes(true, &doorway(2.0 * radius + cell, thickness), settings, ACROSS, 0.0);
        }
    }
}

#[test]
fn the_default_agent_goes_straight_through_a_one_metre_door() {
    let (level, ends) = (objects(&doorway(1.0, 0.3)), [at(-3.0, 0.0), at(3.0, 0.0)]);
    for placement in placements(48) {
        let [start, goal] = ends.map(|point| placement.transform_point3(point));
        let path = baked(&moved(&level, placement), BakeSettings::default().with_tile(3.0)).find_path(start, goal);
        assert_near(path.length, 6.0, ROUNDING);
    }
}

#[test]
fn a_door_narrower_than_the_agent_is_shut() {
    for (width, thickness) in [(0.59, 0.002), (0.79, 0.002), (0.79, 0.3)] {
        assert_passes(false, &doorway(width, thickness), BakeSettings::default(), ACROSS, 0.0);
    }
}

#[test]
fn a_wall_of_no_thickness_blocks_from_both_sides() {
    let sheet = "Ground(size: (8, 6)), Ground(at: (0, 1.5, 0), size: (3, 6), tilt: (0, 90))";
    assert_passes(false, sheet, BakeSettings::default(), ACROSS, 0.0);
    assert_passes(true, &sheet.replace("(3, 6)", "(3, 3)"), BakeSettings::default(), ACROSS, 0.0);
}

#[test]
fn a_bridge_of_two_radii_and_three_cells_is_open_and_keeps_paths_from_its_edges() {
    let scene = "Ground(at: (-3, 0, 0), size: (2, 6)), Ground(at: (3, 0, 0), size: (2, 6)), Ground(size: (5, 1.4))";
    assert_passes(true, scene, BakeSettings::default(), ACROSS, 0.0);
    // Paths keep from a drop as they would from a wall along it.
    let level = objects(scene);
    let railed =
        objects(&format!("{scene}, Box(at: (0, 0, 1.7), size: (4, 2, 2)), Box(at: (0, 0, -1.7), size: (4, 2, 2))"));
    for placement in placements(24) {
        let [start, goal] = ACROSS.map(|point| placement.transform_point3(point));
        for path in by_every_algorithm(&baked(&moved(&level, placement), BakeSettings::default()), start, goal) {
            assert_walkable(&path, &moved(&railed, placement), &BakeSettings::default(), 0.0);
        }
    }
}

fn up_to(height: f32) -> [Vec3; 2] {
    [ACROSS[0], ACROSS[1].with_y(height)]
}

#[test]
fn the_step_limit_holds_exactly() {
    for (height, passes) in [(0.4, true), (0.41, false)] {
        let scene = format!("Ground(size: (8, 6)), Box(at: (2, 0, 0), size: (4, {height}, 6))");
        assert_passes(passes, &scene, BakeSettings::default(), up_to(height), 0.0);
    }
}

#[test]
fn stacked_slabs_are_no_ladder() {
    let scene = "Ground(size: (8, 6)), Box(at: (2, 0, 0), size: (4, 0.3, 6)), Box(at: (2, 0.3, 0), size: (4, 0.3, 6))";
    assert_passes(false, scene, BakeSettings::default(), up_to(0.6), 0.0);
}

fn slope(degrees: f32, height: f32) -> String {
    let run = height / degrees.to_radians().tan();
    format!(
        "Ground(size: (8, 6)), Ramp(from: ({}, 0, 0), to: (1, {height}, 0), width: 6), Box(at: (2.5, 0, 0), size: (3, {height}, 6))",
        1.0 - run
    )
}

#[test]
fn the_slope_limit_holds_exactly() {
    assert_passes(true, &slope(45.0, 2.0), BakeSettings::default(), up_to(2.0), 0.4);
    assert_passes(false, &slope(46.0, 2.0), BakeSettings::default(), up_to(2.0), 0.4);
}

#[test]
fn a_steep_face_is_passed_only_if_it_is_no_higher_than_a_step() {
    for degrees in [50.0, 70.0, 88.0] {
        assert_passes(true, &slope(degrees, 0.35), BakeSettings::default(), up_to(0.35), 0.0);
        assert_passes(false, &slope(degrees, 0.6), BakeSettings::default(), up_to(0.6), 0.0);
    }
}

#[test]
fn coarse_cells_do_not_break_ramps() {
    let level = objects(
        "Ground(size: (30, 12)), Ramp(from: (-4, 0, 0), to: (1, 4, 0), width: 8), Box(at: (5, 0, 0), size: (8, 4, 8))",
    );
    for placement in placements(24) {
        let [start, goal] = [at(-10.0, 0.0), Vec3::new(5.0, 4.0, 0.0)].map(|point| placement.transform_point3(point));
        let pathfinder = baked(&moved(&level, placement), BakeSettings::default().with_cell(1.0));
        assert_near(pathfinder.find_path(start, goal).length, 15.0, ROUNDING);
        for path in by_every_algorithm(&pathfinder, start, goal) {
            assert!(path.is_complete(), "{path:?}");
            assert_at_most(path.length, 15.0 * OCTILE_STRETCH + 2.0 * HALF_DIAGONAL);
        }
    }
}

#[test]
fn the_headroom_limit_holds_exactly() {
    for (height, passes) in [(1.8, true), (1.79, false)] {
        let beam = format!("Ground(size: (8, 6)), Box(at: (0, {height}, 0), size: (0.02, 0.1, 6))");
        assert_passes(passes, &beam, BakeSettings::default(), ACROSS, 0.0);
    }
}

#[test]
fn a_step_up_under_a_lintel_needs_headroom_above_the_step() {
    let scene = "Ground(size: (8, 6)), Box(at: (2, 0, 0), size: (4, 0.3, 6)), Box(at: (-0.5, 1.9, 0), size: (1, 1, 6))";
    assert_passes(false, scene, BakeSettings::default(), up_to(0.3), 0.0);
}

#[test]
fn floor_pieces_that_meet_leave_no_hole() {
    let planks: Vec<String> = (0..16)
        .map(|plank| format!("Box(at: ({}, -0.1, 0), size: (0.48, 0.1, 6))", plank as f32 / 2.0 - 3.75))
        .collect();
    for placement in placements(12) {
        let bake = |scene: &str| baked(&moved(&objects(scene), placement), BakeSettings::default());
        let (pieces, whole) = (bake(&planks.join(",")), bake("Ground(size: (7.98, 6))"));
        assert_eq!(pieces.world().island_count(), 1);
        // The two outlines may round differently, by a cell or two.
        assert_near(pieces.world().area(), whole.world().area(), 2.0 * CELL * CELL);
        let [start, goal] = ACROSS.map(|point| placement.transform_point3(point));
        assert_eq!(pieces.find_path(start, goal).waypoints.len(), 2);
    }
}

#[test]
fn the_diagonal_of_a_long_thin_floor_is_no_ledge() {
    let strip = baked(
        &objects("Ground(at: (100, 0, 0.5), size: (200, 1))"),
        BakeSettings::default().with_radius(0.0).with_cell(1.0),
    );
    assert_eq!(strip.world().nodes().len(), 200);
}

fn has_floor_at(world: &NavWorld, point: Vec3) -> bool {
    world.nodes().any(|node| node.position().distance(point) < 0.3)
}

#[test]
fn there_is_no_floor_inside_a_closed_box() {
    for base in [0.0, -1.0] {
        let level = objects(&format!("Ground(size: (30, 30)), Box(at: (0, {base}, 0), size: (6, 4, 6))"));
        for tile in [2.0, 16.0] {
            let pathfinder = baked(&level, wide_agent().with_tile(tile));
            assert_eq!(pathfinder.world().island_count(), 2, "only the ground and the box's top");
            assert!(!has_floor_at(pathfinder.world(), Vec3::ZERO));
            // A disc of the agent's radius needs 21.67 m. Half a cell more or less clearance changes that by as much.
            assert_near(pathfinder.find_path(at(-10.0, 0.0), at(10.0, 0.0)).length, 21.67, WIDE_CELL / 2.0);
        }
    }
}

#[test]
fn solids_are_filled_when_they_overlap_or_share_an_edge_with_open_ground() {
    let level = objects(
        "Ground(at: (-6, 0, 0), size: (6, 6)), Ground(at: (0, 0.5, 0), size: (5, 5)), Box(size: (6, 4, 6)),
         Box(at: (1, 0.2, 0), size: (6, 3, 4), turn: 20)",
    );
    let world = wayglass::bake(&level, &wide_agent()).unwrap();
    assert!(world.nodes().map(|node| node.position()).all(|position| position.x < -3.0 || position.y > 3.0));
}

#[test]
fn a_room_keeps_its_floor_whether_it_is_a_shell_or_a_cavity() {
    let inside_out: Vec<Triangle> = objects("Box(size: (8, 3, 8))").into_iter().map(|[a, b, c]| [a, c, b]).collect();
    let crate_in_room = objects("Box(at: (2, -0.1, 2), size: (3, 2.5, 3))");
    for outer in [Vec::new(), objects("Box(at: (0, -1, 0), size: (10, 5, 10))")] {
        let world =
            wayglass::bake(&[inside_out.clone(), crate_in_room.clone(), outer].concat(), &wide_agent()).unwrap();
        assert!(has_floor_at(&world, at(-2.0, -2.0)) && !has_floor_at(&world, at(2.0, 2.0)));
    }
}

const SLAB: &str = "Ground(size: (40, 40)), Box(at: (5, 2.8, 5), size: (10, 0.2, 10)), Ramp(from: (18, 0, 5), to: (10, 3, 5), width: 3)";

#[test]
fn a_floor_above_is_reached_by_its_ramp_and_ends_snap_to_their_storey() {
    let level = objects(SLAB);
    let pathfinder = baked(&level, wide_agent());
    for path in by_every_algorithm(&pathfinder, Vec3::new(5.0, 0.9, 5.0), Vec3::new(5.0, 3.9, 5.0)) {
        assert_eq!((path.waypoints[0], end(&path)), (at(5.0, 5.0), Vec3::new(5.0, 3.0, 5.0)));
        assert!(path.waypoints.iter().any(|point| point.x > 16.5), "{path:?}");
        assert_walkable(&path, &level, &wide_agent(), 0.2);
    }
    assert_eq!(pathfinder.world().nearest_point(Vec3::new(5.0, 1.75, 5.0)), Some(at(5.0, 5.0)));
}

#[test]
fn a_mirrored_level_gives_the_mirror_image() {
    let original = by_every_algorithm(&baked(&objects(SLAB), wide_agent()), at(5.1, 5.1), Vec3::new(5.1, 3.0, 5.1));
    let on_objects =
        SLAB.replace("Box(at: (5", "Box(scale: (-1, 1, 1), at: (-5").replace("Ramp(", "Ramp(scale: (-1, 1, 1), ");
    for scene in [on_objects, format!("Group(scale: (-1, 1, 1), objects: [{SLAB}])")] {
        let mirrored =
            by_every_algorithm(&baked(&objects(&scene), wide_agent()), at(-5.1, 5.1), Vec3::new(-5.1, 3.0, 5.1));
        for (original, mirrored) in original.iter().zip(&mirrored) {
            let is_exact = EXACT_ON_GRID.contains(&original.algorithm) || EXACT_ON_MESH.contains(&original.algorithm);
            // An inexact search may break a tie the other way in the mirror.
            assert_near(mirrored.length, original.length, if is_exact { ROUNDING } else { 0.05 * original.length });
            assert!(mirrored.waypoints.iter().all(|point| point.x < 0.0));
        }
    }
}

/// Three floors with their pillars exactly above one another, each joined to the next by two ramps and a landing.
#[test]
fn stacked_storeys_are_as_short_as_the_same_floors_side_by_side() {
    let floor = |y: f32| {
        format!(
            "Ground(at: (0, {y}, 0), size: (12, 12)), Box(at: (-2, {y}, 1), size: (2, 2, 6)), Box(at: (2, {y}, -1), size: (2, 2, 6))"
        )
    };
    let half_turn = |y: f32, side: f32| {
        let (near, far, top) = (6.0 * side, 12.0 * side, y + 1.5);
        format!(
            "Ramp(from: ({near}, {y}, -4), to: ({far}, {top}, -4), width: 2, thickness: 0.1),
                 Ramp(from: ({near}, {}, 4), to: ({far}, {top}, 4), width: 2, thickness: 0.1),
                 Ground(at: ({}, {top}, 0), size: (2, 10))",
            y + 3.0,
            13.0 * side
        )
    };
    let stacked = baked(
        &objects(&[floor(0.0), half_turn(0.0, 1.0), floor(3.0), half_turn(3.0, -1.0), floor(6.0)].join(",")),
        wide_agent(),
    );
    let (start, goal) = (at(-5.0, 5.0), Vec3::new(5.0, 6.0, -5.0));
    let whole = stacked.find_path(start, goal);
    assert!(
        by_every_algorithm(&stacked, start, goal)
            .iter()
            .all(|path| path.is_complete() && path.length >= whole.length - ROUNDING)
    );

    // Every shortest path hugs the inner corners of the landings, so it can be cut there and each floor walked alone.
    let alone = |parts: &[String], from: Vec3, to: Vec3| {
        baked(&objects(&parts.join(",")), wide_agent()).find_path(from, to).length
    };
    let (first, second) = (Vec3::new(12.5, 1.5, 0.0), Vec3::new(-12.5, 4.5, 0.0));
    let side_by_side = alone(&[floor(0.0), half_turn(0.0, 1.0)], start, first)
        + alone(&[half_turn(0.0, 1.0), floor(3.0), half_turn(3.0, -1.0)], first, second)
        + alone(&[half_turn(3.0, -1.0), floor(6.0)], second, goal);
    assert_near(whole.length, side_by_side, ROUNDING);
}

#[test]
fn a_level_fifty_kilometres_out_bakes_like_one_at_the_origin() {
    let level = objects(&format!(
        "{SLAB}, Stairs(from: (5, 0, -6), to: (5, 3, 0), width: 2, steps: 12), Box(at: (-4, 0, 3), size: (1, 2, 7))"
    ));
    let (start, goal) = (at(-10.0, 4.0), Vec3::new(2.0, 3.0, 8.0));
    let home = baked(&level, BakeSettings::default());
    for offset in [Vec3::new(50_000.0, 0.0, -50_000.0), Vec3::new(-50_000.0, 3_000.0, 12_345.0)] {
        let away = baked(&moved(&level, Affine3A::from_translation(offset)), BakeSettings::default());
        assert_eq!(away.world().nodes().len(), home.world().nodes().len());
        // The tile borders cross the level elsewhere, which may shift a corner.
        assert_near(away.find_path(start + offset, goal + offset).length, home.find_path(start, goal).length, 0.1);
    }
}

#[test]
fn the_number_of_threads_does_not_change_the_result() {
    let level = Level::load("village").unwrap();
    let [one, four] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        format!("{:?}", pool.install(|| wayglass::bake(&level.triangles(), &level.settings)).unwrap())
    });
    assert!(one == four);
}

#[test]
fn a_huge_level_is_refused_with_its_size_the_limit_and_a_remedy() {
    let error = wayglass::bake(&objects("Ground(size: (20000, 20000))"), &wide_agent()).unwrap_err().to_string();
    for expected in ["20000 by 20000 m", "6400000000 cells", "50000000", "--cell", "--scale"] {
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn an_empty_result_says_why_and_queries_report_off_mesh() {
    let upside_down = "Ground(size: (10, 10), tilt: (180, 0))";
    let covered =
        format!("Ground(size: (10, 10)), Box(size: (10, 1, 10)), Group(at: (0, 2, 0), objects: [{upside_down}])");
    let cases = [
        ("", Emptiness::NoTriangles),
        (upside_down, Emptiness::NoLevelGround),
        ("Ground(size: (0.7, 9))", Emptiness::NoRoom),
        (&covered, Emptiness::NoHeadroom),
    ];
    for (scene, reason) in cases {
        let pathfinder = baked(&objects(scene), wide_agent());
        assert_eq!((pathfinder.world().emptiness(), pathfinder.world().nodes().len()), (Some(reason), 0));
        assert!(
            by_every_algorithm(&pathfinder, Vec3::ZERO, Vec3::X)
                .iter()
                .all(|path| path.status == PathStatus::StartOffMesh)
        );
    }
}

#[test]
fn invalid_settings_and_triangles_are_named() {
    let floor = objects("Ground(size: (4, 4))");
    let default = BakeSettings::default();
    let cases = [
        (default.with_radius(-1.0), "radius"),
        (default.with_radius(f32::NAN), "radius"),
        (default.with_radius(0.0), "radius"),
        (default.with_height(0.0), "height"),
        (default.with_step(2.0), "step"),
        (default.with_slope(90.0), "slope"),
        (default.with_cell(0.0), "cell"),
        (default.with_cell(0.002), "cell"),
        (default.with_tile(0.1), "tile"),
        (default.with_tile(f32::INFINITY), "tile"),
    ];
    for (settings, name) in cases {
        assert!(
            matches!(wayglass::bake(&floor, &settings), Err(BakeError::Setting(error)) if error.name == name),
            "{settings:?}"
        );
    }
    let broken = [floor[0], [Vec3::ZERO, Vec3::X, Vec3::NAN]];
    assert!(matches!(wayglass::bake(&broken, &default), Err(BakeError::NotFinite { triangle: 1, .. })));
}

#[test]
fn a_soup_of_random_triangles_bakes_to_a_mesh_that_can_be_searched() {
    for seed in 0..20 {
        let mut random = StdRng::seed_from_u64(seed);
        let mut corner = || {
            Vec3::new(
                random.random_range(-8..8) as f32 / 2.0,
                random.random_range(0..6) as f32 / 4.0,
                random.random_range(-4.0..4.0),
            )
        };
        let soup: Vec<Triangle> = (0..40)
            .map(|index| [corner(), corner(), corner()].map(|corner| corner + Vec3::Y * (index % 5) as f32))
            .collect();
        let pathfinder =
            baked(&soup, BakeSettings::default().with_radius(0.0).with_cell(0.2).with_height(0.5).with_tile(2.0));
        let world = pathfinder.world();
        let centres: Vec<Vec3> = world.polygons().map(|polygon| polygon.centre()).collect();
        for pair in centres.windows(5).step_by(3) {
            let connected = world.island_at(pair[0]) == world.island_at(pair[4]);
            assert!(
                by_every_algorithm(&pathfinder, pair[0], pair[4]).iter().all(|path| path.is_complete() == connected),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_bake_reports_progress_and_can_be_cancelled() {
    let (floor, progress) = (objects("Ground(size: (30, 30))"), Progress::default());
    assert_eq!(progress.fraction(), 0.0);
    wayglass::bake_with_progress(&floor, &wide_agent(), &progress).unwrap();
    assert_eq!(progress.fraction(), 1.0);
    progress.cancel();
    assert_eq!(wayglass::bake_with_progress(&floor, &wide_agent(), &progress).unwrap_err(), BakeError::Cancelled);
}

#[test]
fn the_stages_show_the_bake_that_really_runs() {
    let level = objects(SLAB);
    let stages = wayglass::bake_stages(&level, &wide_agent(), &Progress::default()).unwrap();
    assert!(stages.iter().all(|stage| !stage.elapsed.is_zero() && stage.boxes.len() + stage.lines.len() > 0));
    let kept = |name: &str| {
        let boxes = &stages.iter().find(|stage| stage.name == name).unwrap().boxes;
        let floor = boxes.iter().filter(|(_, meaning)| *meaning != wayglass::Meaning::Rejected);
        floor.map(|([min, max], _)| f64::from((max.x - min.x) * (max.z - min.z))).sum::<f64>()
    };
    let pathfinder = baked(&level, wide_agent());
    let (area, cells) =
        (pathfinder.world().area(), pathfinder.world().nodes().len() as f64 * f64::from(WIDE_CELL).powi(2));
    assert!(kept("Floors") > kept("Erode") + 50.0 && kept("Erode") == kept("Regions") && kept("Regions") >= area);
    assert_eq!(["Grid", "Stitch"].map(kept), [cells; 2]);
    let lines = |name: &str| stages.iter().find(|stage| stage.name == name).unwrap().lines.len();
    assert!(lines("Simplify") < lines("Contours"));
    assert_eq!(
        lines("Stitch"),
        pathfinder
            .world()
            .polygons()
            .flat_map(|polygon| polygon.sides())
            .filter(|side| side.neighbour().is_none())
            .count()
    );
}
