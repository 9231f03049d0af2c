//! A 2D game in pixels, on a tile map. Click to send the hero, and the dogs follow.
//!
//! `cargo run -p top_down`

use bevy::color::palettes::tailwind::*;
use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use wayglass::prelude::*;

/// The side of a tile, in pixels.
const TILE: f32 = 40.0;

/// `#` is a wall, `+` a door, `o` a barrel, `@` the hero and `d` a dog.
const MAP: [&str; 13] = [
    "#########################",
    "#.......#.......#.......#",
    "#.d.....#...o...#.......#",
    "#.......+.......#..###..#",
    "#...@...#.....o....#....#",
    "#.......#..........#....#",
    "#.d.....####..######....#",
    "#.......#..........#....#",
    "###..####..o.......##+###",
    "#..................#....#",
    "#.....o.....###....#....#",
    "#...........###....#....#",
    "#########################",
];

#[derive(Component)]
struct Hero;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, WayglassPlugin, NavGizmosPlugin))
        .insert_resource(NavSpace::Xy { pixels_per_metre: TILE })
        .insert_resource(BakeSettings::default().with_radius(0.3))
        .insert_resource(NavOverlays::showing([Overlay::Mesh, Overlay::Paths]))
        .add_systems(Startup, set_up)
        .add_systems(Update, (send.run_if(input_just_pressed(MouseButton::Left)), show_doors))
        .add_observer(|arrived: On<Arrived>| info!("the hero has arrived at {}", arrived.trip.goal.xy()))
        .run()
}

fn tiles_with(symbols: &str) -> impl Iterator<Item = IVec2> {
    let all = (0..).zip(MAP).flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, own)| (IVec2::new(x, -y), own)));
    all.filter(move |&(_, symbol)| symbols.contains(symbol)).map(|(tile, _)| tile)
}

/// The middle of a tile. `layer` is the order of drawing, which navigation ignores.
fn on(tile: IVec2, layer: f32) -> Transform {
    Transform::from_translation((tile.as_vec2() * TILE).extend(layer))
}

fn set_up(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<ColorMaterial>>) {
    let mut disc = |radius: f32, colour: Srgba| {
        (Mesh2d(meshes.add(Circle::new(radius * TILE))), MeshMaterial2d(materials.add(Color::from(colour))))
    };
    let square = |colour: Srgba| Sprite::from_color(colour, Vec2::splat(TILE));
    commands.spawn((Camera2d, on(IVec2::new(12, -6), 0.0)));

    commands.spawn(NavShape::from_tiles(tiles_with(".+o@d"), Vec2::splat(TILE)));
    tiles_with(".+o@d").for_each(|tile| _ = commands.spawn((square(LIME_700), on(tile, -2.0))));
    tiles_with("#").for_each(|tile| _ = commands.spawn((square(STONE_700), on(tile, -2.0))));
    for tile in tiles_with("o") {
        commands.spawn((NavWall, disc(0.45, AMBER_800), on(tile, -1.0)));
    }
    for tile in tiles_with("+") {
        let leaf = NavShape::new(Rectangle::new(0.2 * TILE, TILE));
        let is_in_a_row = tiles_with("#").any(|wall| wall == tile + IVec2::X);
        let turn = Quat::from_rotation_z(if is_in_a_row { 90f32.to_radians() } else { 0.0 });
        let sprite = Sprite::from_color(AMBER_500, Vec2::new(0.2, 1.0) * TILE);
        commands.spawn((Openable::default(), leaf, sprite, on(tile, -1.0).with_rotation(turn)));
    }

    // Speeds are in metres a second, which here are tiles a second.
    let walker = NavAgent::default().with_speed(4.0);
    for tile in tiles_with("@") {
        let hero = commands.spawn((Hero, walker.with_priority(1), disc(0.3, SKY_400), on(tile, 1.0))).id();
        for tile in tiles_with("d") {
            commands.spawn((walker, Follow::new(hero).within(1.5), disc(0.25, ORANGE_300), on(tile, 1.0)));
        }
    }
}

fn send(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    hero: Single<Entity, With<Hero>>,
    mut commands: Commands,
) {
    if let Some(point) =
        window.cursor_position().and_then(|cursor| camera.0.viewport_to_world_2d(camera.1, cursor).ok())
    {
        commands.entity(*hero).go_to(point.extend(0.0));
    }
}

fn show_doors(mut doors: Query<(&NavDoor, &mut Sprite), Changed<NavDoor>>) {
    for (door, mut sprite) in &mut doors {
        sprite.color.set_alpha(if door.is_open { 0.2 } else { 1.0 });
    }
}
