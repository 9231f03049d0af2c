//! The gizmo plugin.

use bevy::prelude::*;
use wayglass::level::{Link, LinkKind, Zone};
use wayglass::plugin::*;

use crate::game::*;

fn game() -> Game {
    let mut game = Game::with_plugins((
        AssetPlugin::default(),
        bevy::mesh::MeshPlugin,
        bevy::gizmos::GizmoPlugin,
        NavGizmosPlugin,
    ));
    game.spawn(shape("Ground(size: (120, 120)), Box(at: (20, 4, 0), size: (9, 1, 9))"));
    game.spawn(NavLink(Link::two_way(LinkKind::Ladder, at(14.0, 0.0), Vec3::new(17.0, 5.0, 0.0))));
    game.spawn(NavArea::new(Zone::stroke(wayglass::AreaType::MUD, [Vec3::ZERO, Vec3::new(20.0, 5.0, 0.0)], 2.0)));
    game.bake();
    game
}

fn overlays(game: &mut Game) -> Mut<'_, NavOverlays> {
    game.world_mut().resource_mut()
}

/// The retained layers after another frame, and the ends of all their lines.
fn drawn(game: &mut Game) -> (Vec<Entity>, Vec<Vec3>) {
    game.update();
    let mut query = game.world_mut().query::<(Entity, &Gizmo)>();
    let assets = game.world().resource::<Assets<GizmoAsset>>();
    let layers = query.iter(game.world()).map(|(entity, _)| entity).collect();
    let buffers = query.iter(game.world()).map(|(_, gizmo)| assets.get(&gizmo.handle).unwrap().buffer());
    let points = buffers.flat_map(|buffer| buffer.list_positions.iter().chain(&buffer.strip_positions).copied());
    (layers, points.filter(|point| point.is_finite()).collect())
}

#[test]
fn large_overlays_are_retained_until_the_world_or_the_cut_changes() {
    let mut game = game();
    assert!(drawn(&mut game).0.is_empty());
    let animated = [Overlay::Paths, Overlay::Velocities, Overlay::Flow, Overlay::Tiles];
    for &overlay in Overlay::ALL.iter().filter(|overlay| !animated.contains(overlay)) {
        *overlays(&mut game) = NavOverlays::showing([overlay]);
        let (layers, points) = drawn(&mut game);
        assert!(points.iter().any(|point| point.y > 5.0), "{overlay:?} misses the upper floor");
        overlays(&mut game).focus = at(0.1, 0.1);
        assert_eq!(drawn(&mut game).0, layers);

        overlays(&mut game).max_height = 3.0;
        let (layers, points) = drawn(&mut game);
        assert!(!points.is_empty() && points.iter().all(|point| point.y < 3.1), "{overlay:?} is not cut");
        game.world_mut().write_message(Rebake);
        game.bake();
        assert_ne!(drawn(&mut game).0, layers);

        overlays(&mut game).set(overlay, false);
        assert!(drawn(&mut game).0.is_empty());
    }
}

#[test]
fn a_fine_grid_is_drawn_in_full_only_near_the_focus() {
    let mut game = game();
    *overlays(&mut game) = NavOverlays::showing([Overlay::Edges]);
    overlays(&mut game).focus = at(-30.0, -30.0);
    let (_, points) = drawn(&mut game);
    let nodes_round = |centre: Vec3| {
        let near = points.iter().filter(|point| (**point - centre).abs().max_element() < 2.0);
        near.map(|point| point.to_array().map(f32::to_bits)).collect::<std::collections::BTreeSet<_>>().len()
    };
    assert_eq!(nodes_round(at(-30.0, -30.0)), 16 * 16);
    assert!((1..=4).contains(&nodes_round(at(-30.0, 20.0))));
    assert!(points.len() < game.pathfinder().world().nodes().len() / 8);
}

#[test]
fn the_flow_overlay_points_to_the_goal_of_the_highlighted_agent() {
    let (mut game, goal) = (game(), at(-30.0, -30.0));
    *overlays(&mut game) = NavOverlays::showing([Overlay::Flow]);
    let agent = game.spawn(walker(at(-50.0, -30.0), goal));
    let arrows = |game: &mut Game| -> Vec<[Vec3; 2]> {
        game.frames(5);
        let strips = game.world().resource::<Assets<GizmoAsset>>().iter().map(|(_, asset)| asset.buffer());
        let strips = strips.flat_map(|buffer| buffer.strip_positions.split(|point| !point.is_finite()));
        strips.filter_map(|strip| strip.first_chunk().copied()).collect()
    };
    assert!(arrows(&mut game).is_empty());
    (overlays(&mut game).highlighted, overlays(&mut game).focus) = (Some(agent), goal);
    let near: Vec<_> =
        arrows(&mut game).into_iter().filter(|[tail, _]| (2.0..20.0).contains(&tail.distance(goal))).collect();
    assert!(
        near.len() > 100 && near.iter().all(|[tail, tip]| (tip - tail).angle_between((goal - tail).with_y(0.0)) < 0.1)
    );
}
