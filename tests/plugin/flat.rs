//! 2D games, on the XY plane and in pixels.

use bevy::prelude::*;
use wayglass::prelude::*;

use crate::game::*;

const TILE: f32 = 32.0;

fn flat_game() -> Game {
    let mut game = game_with_assets();
    game.insert_resource(NavSpace::Xy { pixels_per_metre: TILE });
    game
}

fn pixels(x: f32, y: f32) -> Vec3 {
    Vec3::new(x, y, 0.0) * TILE
}

/// The same room of 21 by 21 tiles, with a wall one tile wide that reaches from its bottom to y = 4.5, made in each way.
const ROOMS: [fn(&mut Game); 4] = [
    |game| {
        let tiles = (-10..=10).flat_map(|x| (-10..=10).map(move |y| IVec2::new(x, y)));
        game.spawn(NavShape::from_tiles(tiles.filter(|tile| tile.x != 0 || tile.y < -4), Vec2::new(TILE, -TILE)));
    },
    |game| {
        let corners = [
            (-10.5, -10.5),
            (-10.5, 10.5),
            (10.5, 10.5),
            (10.5, -10.5),
            (0.5, -10.5),
            (0.5, 4.5),
            (-0.5, 4.5),
            (-0.5, -10.5),
        ];
        game.spawn(NavShape::from_outline(corners.map(|corner| Vec2::from(corner) * TILE)));
    },
    |game| {
        let [floor, wall] =
            [(21.0, 21.0), (1.0, 15.0)].map(|(x, y)| Mesh2d(add_mesh(game, Rectangle::new(x * TILE, y * TILE)).0));
        game.spawn((NavGeometry, floor, Transform::from_xyz(0.0, 0.0, -5.0).with_scale(Vec3::new(-1.0, 1.0, 1.0))));
        game.spawn((NavWall, wall, Transform::from_xyz(0.0, -3.0 * TILE, 70.0)));
    },
    |game| {
        game.spawn(NavShape::new(Rectangle::from_length(21.0 * TILE)));
        game.spawn((
            NavCarve,
            NavShape::new(Rectangle::new(TILE, 15.0 * TILE)),
            Transform::from_xyz(0.0, -3.0 * TILE, 9.0),
        ));
    },
];

#[test]
fn an_agent_goes_round_a_wall_of_tiles_an_outline_a_mesh_or_an_obstacle_and_keeps_its_z() {
    for (index, room) in ROOMS.into_iter().enumerate() {
        let mut game = flat_game();
        room(&mut game);
        game.bake();
        assert_eq!(game.pathfinder().world().island_count(), 1, "room {index}");
        let agent = game.spawn(walker(pixels(-4.0, 0.0).with_z(3.0), pixels(4.0, 0.0)));
        game.frames(20);
        let progress = game.progress(agent);
        // Two tangents of 5.68 m, two arcs of 0.5 m round the corners, and the end of the wall.
        assert_near(progress.path().unwrap().length, 13.36, 0.25);
        assert_eq!(progress.waypoints_ahead().last(), Some(&pixels(4.0, 0.0)));
        assert_near(progress.velocity().length(), 2.0 * TILE, 0.1);
        assert!(game.world().get::<Transform>(agent).unwrap().up().dot(progress.velocity().normalize()) > 0.99);

        // Sorting sprites by their height on the screen is no teleport.
        game.add_systems(Update, |mut agent: Single<&mut Transform, With<NavAgent>>| {
            agent.translation.z = agent.translation.y
        });
        let trail = game.trail(agent);
        assert!(trail.iter().all(|point| point.x.abs() > 0.8 * TILE || point.y > 4.5 * TILE), "room {index}");
        assert_eq!((game.position(agent), game.progress(agent).searches()), (pixels(4.0, 0.0), 1));
    }
}

#[test]
fn queries_links_doors_and_drives_are_in_pixels() {
    let mut game = flat_game();
    ROOMS[2](&mut game);
    game.spawn((
        Openable::default(),
        NavShape::new(Rectangle::new(4.0, 6.0 * TILE)),
        Transform::from_translation(pixels(0.0, 7.5)),
    ));
    game.spawn(NavLink(Link::one_way(LinkKind::Jump, pixels(2.0, -8.0), pixels(-2.0, -8.0))));
    game.bake();
    let wall = game.ask(|nav| nav.walk_ray(pixels(-4.0, 1.0), pixels(4.0, 1.0))).unwrap().unwrap_err();
    assert!(wall.point.abs_diff_eq(pixels(-1.0, 1.0), 0.1 * TILE) && wall.normal.dot(Vec3::NEG_X) > 0.999);
    let random = game.ask(|nav| nav.random_point(pixels(-5.0, 5.0), 2.0, 1)).unwrap();
    assert!(random.z == 0.0 && random.distance(pixels(-5.0, 5.0)) <= 2.0 * TILE);

    game.record::<LinkStarted>();
    game.record::<ReachedDoor>();
    let agent = game.spawn((
        NavBehaviour(Behaviour::Loop(vec![pixels(3.0, -8.0), pixels(-3.0, -8.0)])),
        Transform::from_translation(pixels(-3.0, 7.0)),
    ));
    game.until(|game| !game.recorded::<LinkStarted>().is_empty());
    assert!(game.recorded::<LinkStarted>()[0].crossing.to.abs_diff_eq(pixels(-2.0, -8.0), 0.1));
    assert_eq!(game.recorded::<ReachedDoor>()[0].trip.goal, pixels(3.0, -8.0));
    game.order(agent, |agent| _ = agent.warp(pixels(-5.0, 0.0)).insert(Drive(pixels(0.0, 1.0))));
    game.frames(30);
    assert!(game.position(agent).abs_diff_eq(pixels(-5.0, 0.95), 0.1 * TILE));
}
