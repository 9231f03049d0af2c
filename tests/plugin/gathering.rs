//! What goes into the bake, and when it runs.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::world_serialization::{WorldAsset, WorldAssetRoot};
use wayglass::plugin::*;
use wayglass::{BakeSettings, PathStatus};

use crate::game::*;

#[test]
fn children_are_baked_where_their_transforms_put_them_unless_left_out() {
    let mut game = game_with_assets();
    let (ground, block) = (add_mesh(&mut game, floor()), add_mesh(&mut game, Cuboid::new(2.0, 6.0, 2.0)));
    let place = |x: f32| (block.clone(), Transform::from_xyz(x, 0.0, 0.0));
    game.spawn((
        NavGeometry,
        Transform::from_xyz(100.0, 0.0, 0.0).with_scale(Vec3::new(-1.0, 1.0, 1.0)),
        ground,
        children![
            (Transform::from_xyz(4.0, 0.0, 0.0), children![place(4.0)]),
            (NavIgnore, place(4.0), children![(NavGeometry, place(-4.0))]),
            (NavAgent::default(), place(-4.0)),
        ],
    ));
    game.spawn(place(108.0));
    game.bake();
    assert_eq!(
        [92.0, 96.0, 100.0, 104.0, 108.0].map(|x| game.is_walkable(at(x, 0.0))),
        [false, true, true, true, true]
    );
}

#[test]
fn a_quad_bakes_alike_as_a_shape_a_list_loose_vertices_or_a_strip() {
    let [a, b, c, d] = [at(-10.0, -10.0), at(-10.0, 10.0), at(10.0, -10.0), at(10.0, 10.0)];
    let loose = |topology, vertices: Vec<Vec3>| {
        Mesh::new(topology, RenderAssetUsages::default()).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vertices)
    };
    let shapes = [
        NavShape::new(floor()),
        NavShape::from_triangles([[a, b, c], [c, b, d]]),
        NavShape::new(loose(PrimitiveTopology::TriangleList, vec![a, b, c, c, b, d])),
        NavShape::new(loose(PrimitiveTopology::TriangleStrip, vec![a, b, c, d])),
    ];
    for shape in shapes {
        let mut game = Game::new();
        game.spawn(shape);
        game.spawn(NavShape::new(loose(PrimitiveTopology::LineStrip, vec![a + Vec3::Y, b + Vec3::Y, d + Vec3::Y])));
        game.bake();
        assert_eq!(game.pathfinder().world().area(), 19.0 * 19.0);
    }
}

#[test]
fn a_mesh_that_is_still_loading_is_waited_for_and_goals_are_kept() {
    let mut game = game_with_assets();
    let handle = game.world().resource::<Assets<Mesh>>().reserve_handle();
    game.spawn((NavGeometry, Mesh3d(handle.clone())));
    let agent = game.spawn((NavAgent::default(), Goal(at(3.0, 0.0))));
    game.frames(20);
    assert_eq!((game.bake_state(), game.progress(agent).state()), (&BakeState::Waiting, AgentState::Planning));

    game.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, floor().into()).unwrap();
    game.bake();
    assert_eq!(game.trail(agent).last(), Some(&at(3.0, 0.0)));
    assert_eq!(game.outcomes(agent), [PathStatus::Complete]);
}

#[test]
fn a_scene_that_is_still_loading_is_waited_for() {
    let mut game = game_with_assets();
    let handle = game.world().resource::<Assets<WorldAsset>>().reserve_handle();
    game.spawn((NavShape::new(floor()), WorldAssetRoot(handle.clone())));
    game.frames(20);
    assert_eq!(game.bake_state(), &BakeState::Waiting);

    let mut scene = World::new();
    scene.spawn(add_mesh(&mut game, Cuboid::new(2.0, 6.0, 2.0)));
    game.register_type::<Mesh3d>()
        .register_type::<Transform>()
        .register_type::<GlobalTransform>()
        .register_type::<TransformTreeChanged>();
    game.world_mut().resource_mut::<Assets<WorldAsset>>().insert(&handle, WorldAsset::new(scene)).unwrap();
    game.bake();
    assert!(game.is_walkable(at(5.0, 0.0)) && !game.is_walkable(at(0.0, 0.0)));
}

#[test]
fn a_mesh_that_fails_to_load_does_not_hold_up_the_rest() {
    let mut game = game_with_assets();
    let absent = game.world().resource::<AssetServer>().load("absent.mesh");
    game.spawn((NavShape::new(floor()), children![Mesh3d(absent)]));
    game.bake();
    assert!(game.is_walkable(at(5.0, 0.0)));
}

#[test]
fn changes_to_the_level_are_baked_and_nothing_else_is() {
    let mut game = game_with_assets();
    game.spawn(NavShape::new(floor()));
    let block = add_mesh(&mut game, Cuboid::new(2.0, 6.0, 2.0));
    let obstacle = game.spawn((NavGeometry, block.clone()));
    let open_after_bake = |game: &mut Game| {
        game.bake();
        [0.0, 5.0, 7.0].map(|x| game.is_walkable(at(x, 0.0)))
    };
    assert_eq!(open_after_bake(&mut game), [false, true, true]);

    game.spawn((
        NavAgent::default(),
        Transform::from_xyz(5.0, 0.0, 5.0),
        Goal(at(-5.0, 5.0)),
        children![block.clone()],
    ));
    game.spawn(block.clone());
    for _ in 0..10 {
        game.update();
        assert_eq!(game.bake_state(), &BakeState::Ready);
    }

    game.teleport(obstacle, at(5.0, 0.0));
    assert_eq!(open_after_bake(&mut game), [true, false, true]);
    game.world_mut().resource_mut::<Assets<Mesh>>().insert(&block.0, Cuboid::new(6.0, 6.0, 2.0).into()).unwrap();
    assert_eq!(open_after_bake(&mut game), [true, false, false]);
    game.entity(obstacle).insert(NavIgnore);
    assert_eq!(open_after_bake(&mut game), [true; 3]);
    game.entity(obstacle).remove::<NavIgnore>();
    assert_eq!(open_after_bake(&mut game), [true, false, false]);
    game.entity(obstacle).despawn();
    assert_eq!(open_after_bake(&mut game), [true; 3]);
}

#[test]
fn invalid_settings_keep_the_old_world_and_good_ones_replace_it() {
    let mut game = Game::on("Ground(size: (10, 10))");
    game.insert_resource(BakeSettings::default().with_radius(-1.0));
    game.bake();
    assert!(matches!(game.bake_state(), BakeState::Failed(error) if error.to_string().contains("radius")));
    assert_eq!(game.pathfinder().world().area(), 81.0);
    game.insert_resource(BakeSettings::default().with_radius(1.0));
    game.bake();
    assert_eq!(game.pathfinder().world().area(), 64.0);

    game.world_mut().write_message(Rebake);
    game.update();
    assert!(matches!(game.bake_state(), BakeState::Baking(_)), "the bake runs off the frame");
}
