//! Editing scenes, and saving them.

use wayglass::glam::Vec3;
use wayglass::level::{
    Check, Draft, Edit, Expectation, Item, Link, LinkKind, LoadOptions, Obstacle, Route, UpAxis, Zone,
};
use wayglass::{AreaType, Level};

use crate::support::*;

fn open(source: impl AsRef<std::path::Path>) -> Draft {
    Draft::open(source, &LoadOptions::default()).unwrap()
}

#[test]
fn every_built_in_scene_is_saved_as_the_level_that_it_was() {
    for name in Level::built_in_names() {
        assert!(Level::from_scene(&open(name).to_ron(".")).unwrap() == Level::load(name).unwrap(), "{name}");
    }
}

#[test]
fn each_kind_of_edit_shows_in_the_level_and_in_the_saved_scene() {
    let mut draft = open("harbour");
    let (before, old) = (draft.clone(), draft.level().unwrap());
    let shift = |item| Edit::Move { item, pivot: Vec3::ZERO, turn: 90.0, shift: Vec3::X };
    let edits = [
        Edit::AddObstacle { shape: Obstacle::Box(Vec3::new(4.0, 1.0, 2.0)), at: at(3.0, 0.0) },
        shift(Item::Object(old.objects.len())),
        Edit::Remove(Item::Object(1)),
        Edit::AddDoor([at(0.0, 0.0), at(1.0, 0.0)]),
        Edit::SetDoor(0, false),
        Edit::AddZone(Zone::stroke(AreaType::MUD, [at(1.0, 2.0)], 3.0)),
        Edit::AddLink(Link::two_way(LinkKind::Teleport, at(1.0, 2.0), at(3.0, 4.0)).with_cost(2.0)),
        shift(Item::Link(old.links.len())),
        Edit::AddNpc(at(2.0, 2.0), Route::Chase(0)),
        Edit::SetRoute(7, Route::Loop(vec![old.places["quay"], at(0.0, 1.0)])),
        Edit::Remove(Item::Npc(0)),
        Edit::SetSettings(old.settings.with_radius(0.35)),
    ];
    let new = edits.into_iter().map(|edit| draft.apply(edit).unwrap()).last().unwrap();
    let corners = new.parts.last().unwrap().triangles.as_flattened().iter().copied();
    assert!(corners.reduce(Vec3::max).unwrap().distance(Vec3::new(2.0, 1.0, -1.0)) < 1e-4);
    assert_eq!((new.objects.len(), new.doors.len(), new.doors[0].is_open), (old.objects.len(), 3, false));
    assert_eq!((new.links.last().unwrap().from, new.zones.last().unwrap().area), (at(3.0, -1.0), AreaType::MUD));
    assert_eq!((new.npcs.len(), &new.npcs.last().unwrap().route), (old.npcs.len(), &Route::Stand));
    // One of a group has a new route, and the rest are as they were.
    assert_eq!((new.npcs[6].route.points().len(), &new.npcs[5], &new.npcs[7]), (2, &old.npcs[6], &old.npcs[8]));
    assert_eq!((new.settings.agent.radius, new.settings.sizes().count()), (0.35, 2));

    let text = draft.to_ron(".");
    assert!(
        Level::from_scene(&text).unwrap() == new
            && text.contains(r#"Loop(["quay", "#)
            && text.contains(r#"Prefab(name: "crate""#)
    );
    assert!(before != draft && before.clone().level().unwrap() == old);
}

#[test]
fn carved_obstacles_platforms_and_wide_links_are_placed_moved_and_saved() {
    let mut draft =
        open(scratch_file("carved draft.ron", r#"(version: 1, name: "Yard", objects: [Ground(size: (40, 40))])"#));
    let dented = [at(1.0, 1.0), at(5.0, 1.0), at(2.0, 2.0), at(1.0, 4.0)];
    let added = [
        Edit::AddProp { shape: Obstacle::Cylinder(1.0, 2.0), at: at(-8.0, 0.0) },
        Edit::AddOutline { points: dented.into(), height: 2.0 },
        Edit::AddPlatform { track: [at(-8.0, -15.0), at(8.0, -15.0)], side: 3.0 },
        Edit::AddLink(Link::one_way(LinkKind::Jump, at(12.0, 0.0), at(15.0, 0.0)).with_width(4.0).with_tag(5)),
    ];
    let moves = [Item::Prop(0), Item::Prop(1), Item::Mover(0), Item::Link(0)].map(|item| Edit::Move {
        item,
        pivot: Vec3::ZERO,
        turn: 0.0,
        shift: at(0.0, 6.0),
    });
    let level = added.into_iter().chain(moves).map(|edit| draft.apply(edit).unwrap()).last().unwrap();
    assert!(Level::from_scene(&draft.to_ron(".")).unwrap() == level);

    let world = level.bake().unwrap();
    let is_floor = |point: Vec3| world.nearest_point(point).is_some_and(|floor| floor.distance(point) < 0.01);
    // The second point is in the dent, which the hull fills.
    for covered in [at(-8.0, 6.0), at(2.8, 8.5), at(8.0, -9.0)] {
        assert!(!is_floor(covered) && is_floor(covered - at(0.0, 6.0)), "{covered}");
    }
    let link = world.links()[0];
    assert_eq!((level.links[0].from, link.width(), link.tag, world.platforms().len()), (at(12.0, 6.0), 4.0, 5, 1));
}

#[test]
fn an_edit_that_would_spoil_the_scene_is_refused_and_changes_nothing() {
    let mut draft = open("doorway");
    let before = draft.clone();
    for (edit, cause) in [
        (Edit::AddObstacle { shape: Obstacle::Box(Vec3::NEG_ONE), at: Vec3::ZERO }, "more than 0"),
        (Edit::AddLink(Link::one_way(LinkKind::Walk, Vec3::NAN, Vec3::ZERO)), "finite"),
        (Edit::AddOutline { points: vec![Vec3::ZERO, Vec3::X], height: 1.0 }, "at least 3 corners"),
        (Edit::AddDoor([Vec3::ZERO; 2]), "no length"),
        (Edit::Remove(Item::Door(0)), "only 0"),
        (Edit::SetRoute(20, Route::Stand), "only 20"),
        (Edit::SetRoute(3, Route::Patrol(Vec::new())), "no stops"),
        (Edit::AddZone(Zone::stroke(AreaType::custom(0).unwrap(), [Vec3::ZERO], 1.0)), "no name"),
    ] {
        let error = draft.apply(edit).unwrap_err().to_string();
        assert!(error.contains(cause) && draft == before, "{error}");
    }
}

#[test]
fn a_model_becomes_a_scene_that_finds_it_from_any_folder() {
    let model = scratch_file("draft model.obj", "v -500 -500 0\nv 500 -500 0\nv 500 500 0\nv -500 500 0\nf 1 2 3 4\n");
    let options = LoadOptions::default().with_scale(0.01).with_up(UpAxis::Z);
    let draft = Draft::open(&model, &options).unwrap();
    for folder in [model.with_file_name(""), model.with_file_name("elsewhere")] {
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("draft.ron"), draft.to_ron(&folder)).unwrap();
        assert_eq!(
            Level::load(folder.join("draft.ron")).unwrap().triangles(),
            Level::load_with(&model, &options).unwrap().triangles()
        );
    }
}

#[test]
fn mistakes_in_areas_and_npcs_are_named() {
    for (fields, cause) in [
        (r#"areas: [(kind: "lava", width: 1, points: [(0, 0, 0)])]"#, r#"no area type named "lava""#),
        (r#"areas: [(kind: "mud", points: [(0, 0, 0)])]"#, "at least 3 points"),
        (r#"costs: {"mud": 0}"#, "from 0.01"),
        (r#"npcs: [(name: "A", at: (0, 0, 0), route: Chase("B"))]"#, "no NPC is called that"),
        (r#"npcs: [(name: "A", route: Stand)]"#, "needs an `at`"),
        (r#"npcs: [(name: "A", size: "ox", route: Loop([(0, 0, 0)]))]"#, r#"no size named "ox""#),
        (r#"npcs: [(name: "A", route: Schedule([(25, (0, 0, 0))]))]"#, "from 0 to 24"),
        (r#"movers: [(speed: 1, objects: [], track: [(0, 0, 0)])]"#, "at least 2 points"),
    ] {
        let error = Level::from_scene(&format!("(version: 1, objects: [], {fields})")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let own = Level::from_scene(
        r#"(version: 1, objects: [], costs: {"lava": 50}, areas: [(kind: "lava", width: 1, points: [(0, 0, 0)])])"#,
    )
    .unwrap();
    assert_eq!((Some(own.zones[0].area), own.costs.cost(own.zones[0].area)), (AreaType::custom(0), Some(50.0)));
}

#[test]
fn every_item_of_every_scene_takes_the_size_position_and_turn_that_it_is_given() {
    for name in ["harbour", "dust"] {
        let mut draft = open(name);
        let level = draft.level().unwrap();
        let objects = (0..level.objects.len()).map(Item::Object);
        for item in objects.chain((0..level.doors.len()).map(Item::Door)) {
            let (mut draft, old) = (draft.clone(), draft.pose(item, &level).unwrap());
            let Some(size) = old.size.map(|size| size * Vec3::new(1.5, 1.25, 1.0)) else { continue };
            let label = draft.label(item, &level).unwrap();
            draft.apply(Edit::Resize(item, size)).unwrap();
            let level = draft.apply(Edit::Move { item, pivot: old.position, turn: 30.0, shift: Vec3::X }).unwrap();
            let new = draft.pose(item, &level).unwrap();
            assert!(new.position.distance(old.position + Vec3::X) < 0.02, "{name}, {label}: {old:?} {new:?}");
            assert!(((new.turn - old.turn).rem_euclid(360.0) - 30.0).abs() < 0.1, "{name}, {label}: {old:?} {new:?}");
            assert!((new.size.unwrap().x - size.x).abs() < 0.02, "{name}, {label}: {old:?} {new:?}");
        }
    }
}

#[test]
fn a_wall_a_cost_and_a_check_are_saved_and_a_size_of_nothing_is_refused() {
    let mut draft = open("open");
    let wall = Item::Object(draft.level().unwrap().objects.len());
    let check = Check::new("Round the \"wall\"", at(2.0, -2.0), at(2.0, 2.0), Expectation::Under(9.5));
    let edits = [
        Edit::AddWall { ends: [at(0.0, 0.0), at(4.0, 0.0)], height: 2.5, thickness: 0.3 },
        Edit::SetCost(AreaType::MUD, 7.0),
        Edit::AddCheck(check.clone()),
    ];
    edits.into_iter().for_each(|edit| _ = draft.apply(edit).unwrap());
    let level = Level::from_scene(&draft.to_ron(".")).unwrap();
    let pose = draft.pose(wall, &level).unwrap();
    assert_eq!((pose.position, pose.turn, pose.size), (at(2.0, 0.0), 0.0, Some(Vec3::new(4.0, 2.5, 0.3))));
    assert_eq!((level.costs.cost(AreaType::MUD), level.checks), (Some(7.0), vec![check]));
    for size in [Vec3::ZERO, Vec3::NAN, Vec3::NEG_ONE] {
        assert!(draft.apply(Edit::Resize(wall, size)).unwrap_err().to_string().contains("more than 0"));
    }
}
