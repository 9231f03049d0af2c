//! Meshes and scenes in the forms and at the times that Bevy really supplies them.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::world_serialization::{DynamicWorld, DynamicWorldRoot};
use wayglass::plugin::*;

use crate::game::*;

#[test]
fn a_restart_index_ends_a_strip() {
    let quad = |x: f32| [at(x, -5.0), at(x, 5.0), at(x + 10.0, -5.0), at(x + 10.0, 5.0)];
    let indices =
        [Indices::U16(vec![0, 1, 2, 3, u16::MAX, 4, 5, 6, 7]), Indices::U32(vec![0, 1, 2, 3, u32::MAX, 4, 5, 6, 7])];
    for indices in indices {
        let mesh = Mesh::new(PrimitiveTopology::TriangleStrip, default()).with_inserted_indices(indices);
        let mut game = Game::new();
        game.spawn(NavShape::new(
            mesh.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, [quad(0.0), quad(20.0)].concat()),
        ));
        game.bake();
        assert_eq!(game.pathfinder().world().area(), 2.0 * 9.0 * 9.0);
    }
}

/// At the end of each frame, Bevy's renderer takes the data of the meshes that are only for it.
fn take_gpu_data(mut meshes: ResMut<Assets<Mesh>>) {
    let only_for_gpu = meshes.iter().filter(|(_, mesh)| mesh.asset_usage == RenderAssetUsages::RENDER_WORLD);
    for id in only_for_gpu.map(|(id, _)| id).collect::<Vec<_>>() {
        _ = meshes.get_mut_untracked(id).unwrap().take_gpu_data();
    }
}

#[test]
fn a_mesh_that_only_the_renderer_keeps_is_read_in_time_and_remembered() {
    let mut game = game_with_assets();
    game.add_systems(Last, take_gpu_data);
    let mut block = Mesh::from(Cuboid::new(2.0, 6.0, 2.0));
    block.asset_usage = RenderAssetUsages::RENDER_WORLD;
    // The bake cannot start for some frames, since the floor is late.
    let late = game.world().resource::<Assets<Mesh>>().reserve_handle();
    game.spawn((NavGeometry, Mesh3d(late.clone())));
    let [pillar, leaf] = [(); 2].map(|()| add_mesh(&mut game, block.clone()));
    game.spawn((NavGeometry, pillar));
    let door = game.spawn((NavDoor { is_open: true }, leaf, Transform::from_xyz(5.0, 0.0, 0.0)));
    game.frames(3);
    game.world_mut().resource_mut::<Assets<Mesh>>().insert(&late, floor().into()).unwrap();
    game.bake();
    game.entity(door).insert(NavDoor { is_open: false });
    game.bake();
    assert_eq!([0.0, 5.0, -5.0].map(|x| game.is_walkable(at(x, 0.0))), [false, false, true]);
}

#[test]
fn a_dynamic_scene_that_is_still_loading_is_waited_for() {
    let mut game = game_with_assets();
    let handle = game.world().resource::<Assets<DynamicWorld>>().reserve_handle();
    game.spawn((NavShape::new(floor()), DynamicWorldRoot(handle.clone())));
    game.frames(20);
    assert_eq!(game.bake_state(), &BakeState::Waiting);

    game.register_type::<(Mesh3d, Transform, GlobalTransform, TransformTreeChanged)>();
    let block = add_mesh(&mut game, Cuboid::new(2.0, 6.0, 2.0));
    let (original, registry) = (game.spawn(block), game.world().resource::<AppTypeRegistry>().clone());
    let scene = DynamicWorldBuilder::from_world(game.world(), &registry.read()).extract_entity(original).build();
    game.world_mut().resource_mut::<Assets<DynamicWorld>>().insert(&handle, scene).unwrap();
    game.bake();
    assert!(game.is_walkable(at(5.0, 0.0)) && !game.is_walkable(at(0.0, 0.0)));
}

#[test]
fn an_asset_that_never_comes_is_left_out_and_is_baked_if_it_comes_after_all() {
    let mut game = game_with_assets();
    game.spawn(NavShape::new(floor()));
    game.spawn((NavGeometry, Mesh3d::default()));
    game.spawn((NavBaked::default(), DynamicWorldRoot::default()));
    game.with_time_stopped(Game::bake);
    assert!(game.is_walkable(Vec3::ZERO));

    let late = game.world().resource::<Assets<Mesh>>().reserve_handle();
    game.spawn((NavGeometry, Mesh3d(late.clone())));
    game.bake();
    game.world_mut().resource_mut::<Assets<Mesh>>().insert(&late, Cuboid::new(2.0, 6.0, 2.0).into()).unwrap();
    game.bake();
    assert!(!game.is_walkable(Vec3::ZERO));
}

#[test]
fn a_mesh_that_is_edited_while_gathering_is_paused_is_baked_afterwards() {
    let mut game = game_with_assets();
    game.configure_sets(PostUpdate, NavSystems::Gather.run_if(resource_equals(CrowdPaused(false))));
    let ground = add_mesh(&mut game, floor());
    game.spawn((NavGeometry, ground.clone()));
    game.bake();
    game.insert_resource(CrowdPaused(true));
    game.world_mut().resource_mut::<Assets<Mesh>>().insert(&ground.0, Plane3d::new(Vec3::Y, Vec2::ONE).into()).unwrap();
    game.frames(10);
    game.insert_resource(CrowdPaused(false));
    game.bake();
    assert!(!game.is_walkable(at(5.0, 0.0)));
}
