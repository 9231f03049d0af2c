//! Baking from colliders. The oracle for each shape is the engine's own ray cast.

use avian3d::prelude as avian;
use bevy::prelude::*;
use bevy_rapier3d::prelude as rapier;
use wayglass::prelude::*;

use crate::game::*;

const HILL: usize = 9;

fn hill(x: usize, z: usize) -> f32 {
    (x as f32 * 0.7).sin() * 0.4 + z as f32 * 0.15 + 0.5
}

fn wedge() -> Vec<Vec3> {
    vec![
        at(-3.0, -2.0),
        at(-3.0, 2.0),
        at(3.0, -2.0),
        at(3.0, 2.0),
        Vec3::new(3.0, 2.0, -2.0),
        Vec3::new(3.0, 2.0, 2.0),
    ]
}

fn voxels() -> Vec<IVec3> {
    (0..12).map(|index| IVec3::new(index % 4 - 2, 0, index / 4 - 1)).collect()
}

/// Every test places a shape in these ways.
fn poses() -> [Transform; 2] {
    let turned = Transform::from_xyz(1.0, 0.1, -0.5).with_rotation(Quat::from_rotation_y(0.6));
    [Transform::IDENTITY, turned.with_scale(Vec3::new(1.4, 0.8, 1.1))]
}

/// Compares a bake with the heights that rays find, `top` being the highest hit above the ground at each point.
#[track_caller]
fn assert_matches(game: &Game, name: &str, top: impl Fn(Vec3) -> f32) {
    let (world, mut raised) = (game.pathfinder().world(), 0);
    for point in (0..33 * 33).map(|index| at((index % 33) as f32, (index / 33) as f32) * 0.37 - at(5.9, 5.9)) {
        let height = top(point);
        let round = (0..16).map(|turn| Quat::from_rotation_y(turn as f32 * std::f32::consts::FRAC_PI_8) * Vec3::X);
        let ring = |radius: f32| round.clone().map(move |side| point + side * radius);
        // Floor is certain where it is gentle for well over a radius round.
        let is_gentle = [0.3, 0.6, 0.9]
            .into_iter()
            .all(|radius| ring(radius).all(|near| (top(near) - height).abs() < 0.42 * radius));
        let has_floor = |height: f32| {
            let floor = world.nearest_point(point.with_y(height + 0.1));
            floor.is_some_and(|floor| floor.with_y(0.0).distance(point) < ROUNDING && (floor.y - height).abs() < 0.15)
        };
        assert!(!is_gentle || has_floor(height), "{name}: no floor at {point}, {height} m up");
        assert!(!(0.6..1.7).contains(&height) || !has_floor(0.0), "{name}: floor inside it at {point}");
        raised += usize::from(height > 0.3);
    }
    assert!(raised > 10, "{name}: the rays missed it");
}

fn with_source(source: impl wayglass::plugin::NavSource) -> Game {
    let mut game = Game::with_plugins(NavSourcePlugin(source));
    game.insert_resource(BakeSettings::default().with_cell(0.15).with_radius(0.3));
    game
}

#[test]
fn every_avian_shape_is_baked_as_its_rays_find_it() {
    use avian::Collider;
    let (mesh, indices) = avian3d::parry::transformation::convex_hull(&wedge());
    let parts = vec![
        (at(-2.0, 0.0), Quat::from_rotation_y(0.5), Collider::cuboid(3.0, 2.0, 3.0)),
        (at(2.5, 0.0), Quat::IDENTITY, Collider::cylinder(1.5, 3.0)),
    ];
    let shapes = [
        ("cuboid", Collider::cuboid(5.0, 2.0, 4.0)),
        ("round cuboid", Collider::round_cuboid(4.0, 1.0, 4.0, 1.0)),
        ("sphere", Collider::sphere(1.6)),
        ("capsule", Collider::capsule_endpoints(1.2, at(-3.0, 0.0), at(3.0, 1.0))),
        ("cylinder", Collider::cylinder(2.5, 2.0)),
        ("cone", Collider::cone(5.0, 2.0)),
        ("hull", Collider::convex_hull(wedge()).unwrap()),
        ("trimesh", Collider::trimesh(mesh, indices)),
        (
            "triangle",
            Collider::triangle(Vec3::new(-4.0, 1.0, -4.0), Vec3::new(4.0, 1.0, -4.0), Vec3::new(0.0, 1.0, 4.0)),
        ),
        ("voxels", Collider::voxels(Vec3::splat(1.2), &voxels())),
        ("compound", Collider::compound(parts)),
        (
            "heightfield",
            Collider::heightfield(
                (0..HILL).map(|x| (0..HILL).map(|z| hill(x, z)).collect()).collect(),
                Vec3::new(9.0, 1.0, 8.0),
            ),
        ),
    ];
    for ((name, mut collider), pose) in shapes.into_iter().flat_map(|shape| poses().map(|pose| (shape.clone(), pose))) {
        let mut game = with_source(AvianColliders::default());
        game.spawn((Collider::cuboid(20.0, 1.0, 20.0), Transform::from_xyz(0.0, -0.5, 0.0)));
        game.spawn((avian::RigidBody::Static, collider.clone(), pose));
        game.bake();
        // A ray through the shape in its own frame needs no scaled copy of it.
        collider.set_scale(Vec3::ONE, 0);
        assert_matches(&game, name, |point| {
            let from = pose.compute_affine().inverse().transform_point3(point.with_y(9.0));
            let hit = collider.cast_ray(Vec3::ZERO, Quat::IDENTITY, from, Vec3::NEG_Y, 99.0, true);
            hit.map_or(0.0, |(distance, _)| (9.0 - distance * pose.scale.y).max(0.0))
        });
    }
}

#[test]
fn every_rapier_shape_is_baked_as_its_rays_find_it() {
    use rapier::Collider;
    let (mesh, indices) = bevy_rapier3d::parry::transformation::convex_hull(&wedge());
    let parts = vec![
        (at(-2.0, 0.0), Quat::from_rotation_y(0.5), Collider::cuboid(1.5, 1.0, 1.5)),
        (at(2.5, 0.0), Quat::IDENTITY, Collider::ball(1.5)),
    ];
    let heights = (0..HILL * HILL).map(|index| hill(index / HILL, index % HILL)).collect();
    let shapes = [
        ("cuboid", Collider::cuboid(2.5, 1.0, 2.0)),
        ("round cylinder", Collider::round_cylinder(0.5, 2.0, 0.5)),
        ("round cone", Collider::round_cone(0.8, 4.0, 0.3)),
        ("round hull", Collider::round_convex_hull(&wedge(), 0.3).unwrap()),
        ("round triangle", Collider::round_triangle(at(-4.0, -4.0), at(4.0, -4.0), at(0.0, 4.0), 0.9)),
        ("capsule", Collider::capsule_x(3.0, 1.2)),
        ("trimesh", Collider::trimesh(mesh, indices).unwrap()),
        ("voxels", Collider::voxels(Vec3::splat(1.2), &voxels())),
        ("compound", Collider::compound(parts)),
        ("heightfield", Collider::heightfield(heights, HILL, HILL, Vec3::new(9.0, 1.0, 8.0))),
    ];
    for ((name, collider), pose) in shapes.into_iter().flat_map(|shape| poses().map(|pose| (shape.clone(), pose))) {
        let mut game = with_source(RapierColliders::default());
        game.spawn((Collider::cuboid(10.0, 0.5, 10.0), Transform::from_xyz(0.0, -0.5, 0.0)));
        game.spawn((collider.clone(), pose.with_scale(Vec3::splat(3.0)), rapier::ColliderScale::Absolute(pose.scale)));
        game.bake();
        assert_matches(&game, name, |point| {
            let from = pose.compute_affine().inverse().transform_point3(point.with_y(9.0));
            let hit = collider.cast_local_ray(from, Vec3::NEG_Y, 99.0, true);
            hit.map_or(0.0, |distance| (9.0 - distance * pose.scale.y).max(0.0))
        });
    }
}

#[test]
fn a_half_space_is_a_floor_and_a_wire_is_a_fence() {
    let mut game = Game::with_plugins(NavSourcePlugin(AvianColliders::default()));
    game.spawn((avian::Collider::half_space(Vec3::Y), Transform::default()));
    game.spawn((avian::Collider::segment(at(-5.0, 0.0), at(5.0, 0.0)), Transform::from_xyz(0.0, 1.0, 0.0)));
    let line = vec![at(-5.0, 9.0), at(0.0, 9.0), at(5.0, 12.0)];
    game.spawn((avian::Collider::polyline(line, None), Transform::from_xyz(0.0, 1.0, 0.0)));
    game.bake();
    let points = [at(40.0, -40.0), at(0.0, 4.0), at(1.0, 0.0), at(2.5, 10.5)];
    assert_eq!(points.map(|point| game.is_walkable(point)), [true, true, false, false]);
}

/// Gives six blocks, at x = -10, -6 and so on, to an engine: plain, on another layer, a sensor, disabled, dynamic and
/// the child of a dynamic body.
#[track_caller]
fn assert_sorts_colliders(mut game: Game, blocks: [Entity; 6]) {
    let places = [0, 1, 2, 3, 4, 5].map(|index| at(4.0 * index as f32 - 10.0, 0.0));
    blocks
        .into_iter()
        .zip(places)
        .for_each(|(block, place)| _ = game.entity(block).insert(Transform::from_translation(place)));
    game.spawn(shape(FLOOR));
    game.bake();
    assert_eq!(places.map(|place| game.is_walkable(place)), [false, true, true, true, false, false]);
    assert_eq!(game.pathfinder().world().obstacles().len(), 2);

    game.teleport(blocks[4], at(0.0, 9.0));
    game.entity(blocks[0]).despawn();
    game.entity(blocks[5]).insert(NavIgnore);
    game.bake();
    assert!(places.iter().all(|&place| game.is_walkable(place)) && !game.is_walkable(at(0.0, 9.0)));
}

#[test]
fn avian_colliders_are_filtered_by_layer_and_dynamic_ones_carve() {
    use avian::*;
    let mut game = Game::with_plugins(NavSourcePlugin(AvianColliders::on_layers(0b01)));
    let (block, body) = (|| Collider::cuboid(2.0, 2.0, 2.0), game.spawn((RigidBody::Dynamic, Transform::default())));
    let blocks = [
        game.spawn(block()),
        game.spawn((block(), CollisionLayers::new(0b10, LayerMask::ALL))),
        game.spawn((block(), Sensor)),
        game.spawn((block(), ColliderDisabled)),
        game.spawn((block(), RigidBody::Dynamic)),
        game.spawn((block(), ChildOf(body))),
    ];
    assert_sorts_colliders(game, blocks);
}

#[test]
fn rapier_colliders_are_filtered_by_group_and_dynamic_ones_carve() {
    use rapier::*;
    let mut game = Game::with_plugins(NavSourcePlugin(RapierColliders::in_groups(Group::GROUP_1)));
    let (block, body) = (|| Collider::cuboid(1.0, 1.0, 1.0), game.spawn((RigidBody::Dynamic, Transform::default())));
    let blocks = [
        game.spawn(block()),
        game.spawn((block(), CollisionGroups::new(Group::GROUP_2, Group::ALL))),
        game.spawn((block(), Sensor)),
        game.spawn((block(), ColliderDisabled)),
        game.spawn((block(), RigidBody::Dynamic)),
        game.spawn((block(), ChildOf(body))),
    ];
    assert_sorts_colliders(game, blocks);
}

#[test]
fn a_crate_that_avian_drops_is_carved_where_it_comes_to_rest_and_then_causes_no_more_bakes() {
    use avian::*;
    let assets = (AssetPlugin::default(), bevy::mesh::MeshPlugin, bevy::world_serialization::WorldSerializationPlugin);
    let mut game = Game::with_plugins((assets, PhysicsPlugins::default(), NavSourcePlugin(AvianColliders::default())));
    let ground = ColliderConstructor::Cuboid { x_length: 10.0, y_length: 1.0, z_length: 10.0 };
    game.spawn((RigidBody::Static, ground, Transform::from_xyz(0.0, -0.5, 0.0).with_scale(Vec3::new(2.0, 1.0, 2.0))));
    let tumbling = Transform::from_xyz(0.0, 4.0, 0.0).with_rotation(Quat::from_rotation_x(0.3));
    let fallen =
        game.spawn((RigidBody::Dynamic, Collider::cuboid(1.5, 1.5, 1.5), tumbling, LinearVelocity(Vec3::X * 3.0)));
    game.until(Game::is_ready);
    assert!(game.is_walkable(at(-9.0, 9.0)));
    game.frames(240);
    game.bake();
    game.bake();
    let (rest, known) = (game.position(fallen).with_y(0.0), game.pathfinder().clone());
    assert!(rest.x > 2.0 && !game.is_walkable(rest) && game.is_walkable(Vec3::ZERO));
    game.frames(30);
    assert!(*game.bake_state() == BakeState::Ready && game.pathfinder().shares_world_with(&known));
}

#[test]
fn a_collider_that_is_yet_to_be_made_is_waited_for_unless_its_scene_has_failed() {
    use avian::*;
    let mut game = Game::with_plugins((
        AssetPlugin::default(),
        bevy::world_serialization::WorldSerializationPlugin,
        NavSourcePlugin(AvianColliders::default()),
    ));
    let absent = game.world().resource::<AssetServer>().load("absent.scene");
    game.spawn((ColliderConstructorHierarchy::default(), bevy::world_serialization::WorldAssetRoot(absent)));
    game.spawn(shape(FLOOR));
    game.bake();
    // Avian's own systems are not running, so this is never made.
    game.spawn(ColliderConstructor::Sphere { radius: 1.0 });
    for _ in 0..5 {
        assert!(!game.is_ready());
        game.update();
    }
}
