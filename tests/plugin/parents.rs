//! Agents that are children of other entities.

use bevy::prelude::*;
use wayglass::PathStatus;

use crate::game::*;

fn in_world(game: &Game, entity: Entity) -> Vec3 {
    game.world().get::<GlobalTransform>(entity).unwrap().translation()
}

#[test]
fn an_agent_that_is_spawned_with_its_ancestors_starts_where_they_put_it() {
    let mut game = Game::on("Ground(at: (100, 0, 0), size: (20, 20))");
    let root = game.spawn(Transform::from_xyz(90.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)));
    let group = game.spawn((ChildOf(root), Transform::from_xyz(5.0, 0.0, 0.0)));
    let agent = game.spawn((ChildOf(group), walker(at(-2.0, 0.0), at(105.0, 0.0))));
    game.update();
    assert_at_most(in_world(&game, agent).distance(at(96.0, 0.0)), STRIDE);
    game.trail(agent);
    assert_eq!((game.outcomes(agent), game.progress(agent).searches()), (vec![PathStatus::Complete], 1));
    assert_at_most(in_world(&game, agent).distance(at(105.0, 0.0)), ROUNDING);
}

#[test]
fn an_agent_under_a_moving_parent_walks_as_one_with_no_parent_does() {
    let mut game = Game::on(FLOOR);
    let parent = game.spawn(Transform::default());
    let child = game.spawn((ChildOf(parent), walker(at(-5.0, 0.0), at(5.0, 0.0))));
    let free = game.spawn(walker(at(-5.0, 9.0), at(5.0, 9.0)));
    game.add_systems(Update, move |mut transforms: Query<&mut Transform>| {
        let mut parent = transforms.get_mut(parent).unwrap();
        parent.translation += Vec3::new(0.02, 0.01, 0.05);
        parent.rotate_y(0.01);
    });
    for _ in 0..240 {
        game.update();
        assert_at_most(in_world(&game, child).distance(in_world(&game, free).with_z(0.0)), ROUNDING);
    }
    assert_eq!((game.outcomes(child), game.progress(child).searches()), (vec![PathStatus::Complete], 1));
}
