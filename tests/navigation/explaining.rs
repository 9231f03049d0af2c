//! Verdicts, breaks and checks. Each level is built with a known fault, and a bake must confirm each remedy.

use wayglass::explain::{Cause, ExplainError, Verdict, Way, problem_floor};
use wayglass::glam::{Quat, Vec3};
use wayglass::{BakeSettings, Level, NavWorld, PathRequest, Pathfinder, Rejection};

use crate::support::*;

/// Two floors, from x = -8 to -2 and from 2 to 8, with something between them.
const ROOMS: &str = "Ground(at: (-5, 0, 0), size: (6, 8)), Ground(at: (5, 0, 0), size: (6, 8))";

const BRIDGE: &str = "Ground(size: (4, 8))";

/// Each fault's objects, with the goal's height, its cause and its size.
fn faults() -> Vec<(String, f32, Cause, f32)> {
    let raised =
        |height: f32| format!("Ground(at: (-5, 0, 0), size: (6, 8)), Box(at: (5, 0, 0), size: (6, {height}, 8))");
    let wall = |opening: &str| {
        format!("{ROOMS}, {BRIDGE}, Wall(from: (0, 0, -4), to: (0, 0, 4), height: 5, openings: [{opening}])")
    };
    vec![
        (format!("{}, {BRIDGE}", raised(0.55)), 0.55, Cause::Step, 0.55),
        (format!("{}, Ramp(from: (-2, 0, 0), to: (2, 5.12, 0), width: 4)", raised(5.12)), 5.12, Cause::Slope, 52.0),
        (wall("(at: 4, width: 2, height: 1.6)"), 0.0, Cause::Headroom, 1.6),
        (wall("(at: 4, width: 0.6)"), 0.0, Cause::Width, 0.6),
        (format!("{ROOMS}, Ground(at: (-0.6, 0, 0), size: (2.8, 8))"), 0.0, Cause::Gap, 1.2),
    ]
}

fn way(level: &Level, start: Vec3, goal: Vec3) -> Result<Way, ExplainError> {
    level.survey(&level.bake().unwrap())?.way(&PathRequest::new(start, goal))
}

fn is_open(world: NavWorld, start: Vec3, goal: Vec3) -> bool {
    Pathfinder::new(world).find_path(start, goal).is_complete()
}

#[test]
fn each_cause_is_found_and_measured_at_any_turn_and_both_its_remedies_open_the_way() {
    for (objects, height, cause, size) in faults() {
        for turn in [0.0_f32, 17.0, 45.0, 121.0] {
            let mut level = level(&format!("Group(at: (0.07, 0, 0.03), turn: {turn}, objects: [{objects}])"));
            let [start, goal] =
                [at(-5.0, 0.0), Vec3::new(5.0, height, 0.0)].map(|end| Quat::from_rotation_y(turn.to_radians()) * end);
            let breaks = way(&level, start, goal).unwrap().breaks;
            let [found] = breaks[..] else { panic!("{cause:?} at {turn}°: {breaks:?}") };
            assert!(found.cause == cause && (found.found - size).abs() < 0.02, "{cause:?} at {turn}°: {found:?}");

            let world = level.bake().unwrap();
            assert!(!is_open(world.clone(), start, goal));
            assert!(is_open(world.with_links(&[found.link.unwrap()]), start, goal), "{turn}°: {found:?}");
            level.settings = found.relax(level.settings);
            assert!(is_open(level.bake().unwrap(), start, goal), "{turn}°: {found:?}");
        }
    }
}

#[test]
fn the_way_breaks_the_fewest_rules_and_then_by_the_least() {
    let sizes = |objects: &str, goal: Vec3| {
        let breaks = way(&level(&format!("Ground(size: (30, 20)), {objects}")), at(-12.0, 0.0), goal).unwrap().breaks;
        breaks.iter().map(|own| (own.cause, (own.found * 100.0).round() as i32)).collect::<Vec<_>>()
    };
    // Either way up the table breaks one rule, and the way over the bench breaks it by less. Its two steps
    // meet at the bench's corner, so they are one break.
    let table = "Box(size: (6, 0.9, 6)), Box(at: (-5, 0, 0), size: (4, 0.45, 4))";
    assert_eq!(sizes(table, Vec3::Y * 0.9), [(Cause::Step, 45)]);
    let doors = "Wall(from: (0, 0, -10), to: (0, 0, 10), height: 5, openings: [(at: 10, width: 2, height: 1.2), (at: 18, width: 2, height: 1.7)])";
    assert_eq!(sizes(doors, at(8.0, 0.0)), [(Cause::Headroom, 170)]);
    assert_eq!(
        sizes(&format!("{doors}, Box(at: (8, 0, 0), size: (4, 0.6, 4))"), Vec3::new(8.0, 0.6, 0.0)),
        [(Cause::Headroom, 170), (Cause::Step, 60)]
    );
    assert_eq!(sizes(doors, at(-4.0, 3.0)), []);
}

#[test]
fn what_cannot_be_explained_says_why() {
    let far_apart = level("Ground(size: (6, 6)), Ground(at: (60, 0, 0), size: (6, 6))");
    assert_eq!(way(&far_apart, at(0.0, 0.0), at(60.0, 0.0)), Err(ExplainError::NoWay));
    for nowhere in [at(30.0, 0.0), Vec3::NAN, Vec3::MAX] {
        assert_eq!(way(&far_apart, at(0.0, 0.0), nowhere), Err(ExplainError::GoalOffLevel));
        assert_eq!(way(&far_apart, nowhere, at(0.0, 0.0)), Err(ExplainError::StartOffLevel));
        assert_eq!(far_apart.survey(&far_apart.bake().unwrap()).unwrap().verdict(nowhere), None);
    }
}

#[test]
fn a_verdict_gives_the_figure_and_its_limit() {
    let verdict = |fault: usize, position: Vec3| {
        let level = level(&faults()[fault].0);
        level.survey(&level.bake().unwrap()).unwrap().verdict(position).unwrap().to_string()
    };
    assert_eq!(verdict(1, Vec3::Y * 2.56), "slope 52°, limit 45°");
    assert_eq!(verdict(2, at(0.03, 0.0)), "headroom 1.6 m, needs 1.8");
    assert_eq!(verdict(3, at(0.03, 0.0)), "width 0.6 m, needs 0.8");
    assert_eq!(verdict(3, at(-0.35, 2.0)), "0.25 m from a wall or a drop, needs 0.4");
    assert_eq!(verdict(3, at(-5.0, 0.0)), "walkable: slope 0°");
}

#[test]
fn every_point_of_the_mesh_is_called_walkable() {
    let level = Level::load("tower").unwrap();
    let world = level.bake().unwrap();
    let mut survey = level.survey(&world).unwrap();
    for centre in world.polygons().map(|polygon| polygon.centre() + Vec3::Y * 0.25) {
        assert!(matches!(survey.verdict(centre), Some(Verdict::Walkable { .. })), "{centre}");
    }
}

#[test]
fn problem_floor_has_the_narrow_door_and_not_the_rim_of_the_walls() {
    let narrow = |objects: &str| {
        let boxes = problem_floor(&level(objects).triangles(), &BakeSettings::default(), &Default::default()).unwrap();
        boxes.into_iter().filter(|own| own.1 == Rejection::TooNarrow).flat_map(|own| own.0).collect::<Vec<_>>()
    };
    let in_door = narrow(&faults()[3].0);
    assert!(!in_door.is_empty() && in_door.iter().all(|corner| corner.length() < 0.8), "{in_door:?}");
    assert_eq!(narrow(&faults()[3].0.replace("0.6", "2")), []);
}

#[test]
fn checks_see_doors_as_they_start_whatever_has_been_carved_since() {
    let level = Level::from_scene(
        "(version: 1,
        objects: [Ground(size: (20, 10)), Wall(from: (0, 0, -5), to: (0, 0, 5), height: 3, openings: [(at: 5, width: 2)])],
        doors: [(from: (0, 0, -1), to: (0, 0, 1))],
        checks: [
            (from: (-5, 0, 0), to: (5, 0, 0), must_be: Shut),
            (from: (-5, 0, 0), to: (5, 0, 0)),
            (from: (-8, 0, 0), to: (-2, 0, 0), must_be: Under(6.1)),
            (from: (-8, 0, 0), to: (-2, 0, 0), must_be: Under(5.9)),
            (from: (-30, 0, 0), to: (5, 0, 0), must_be: Shut),
        ])",
    )
    .unwrap();
    let outcomes = level.run_checks(&level.bake().unwrap().with_obstacles(&[])).unwrap();
    assert_eq!(outcomes.iter().map(|own| own.has_passed).collect::<Vec<_>>(), [true, false, true, false, false]);
}

#[test]
fn the_floor_that_a_setting_gains_is_the_difference_of_the_areas() {
    let area = |triangles: Vec<Triangle>| triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).y / 2.0).sum::<f32>();
    let triangles = objects("Ground(size: (20, 10)), Box(at: (0, 3, 0), size: (6, 0.2, 4))");
    let [wide, slim] =
        [0.6, 0.3].map(|radius| wayglass::bake(&triangles, &BakeSettings::default().with_radius(radius)).unwrap());
    assert_near(area(slim.floor_not_in(&wide)), slim.area() - wide.area(), 0.01);
    assert_near(area(wide.floor_not_in(&slim)), 0.0, 0.01);
}

#[test]
#[ignore = "needs WAYGLASS_DATA"]
fn the_links_that_are_offered_join_the_islands_of_other_peoples_levels() {
    for name in ["dungeon", "nav_test", "house", "dutility"] {
        let level = Level::load(data(&format!("levels/{name}.obj"))).unwrap();
        let world = level.bake().unwrap();
        let (mut survey, start) = (level.survey(&world).unwrap(), world.main_point().unwrap());
        let goals: std::collections::BTreeMap<_, _> =
            world.polygons().map(|own| (own.island(), own.centre())).collect();
        let mut explained = 0;
        for goal in goals.into_values().filter(|&goal| !is_open(world.clone(), start, goal)).take(12) {
            let Ok(way) = survey.way(&PathRequest::new(start, goal)) else { continue };
            let links: Vec<_> = way.breaks.iter().filter_map(|own| own.link).collect();
            assert!(is_open(world.clone().with_links(&links), start, goal), "{name}, to {goal}: {:?}", way.breaks);
            explained += 1;
        }
        assert!(explained > 0, "{name}");
    }
}
