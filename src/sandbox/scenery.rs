//! Shows the level's geometry, as far as it is not cut away.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;

use super::cutaway::{Cut, Cutaway};
use super::low_poly::{LowPoly, Triangle, matt, normal, srgb};
use super::picking::nearest_floor;
use super::pointer::world_has_keys;
use super::stage::Revision;
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.init_resource::<VisibleTriangles>().add_systems(Startup, spawn).add_systems(
        Update,
        (
            cut_by_keys.run_if(world_has_keys).in_set(Phase::Input),
            redraw.run_if(resource_changed::<Cutaway>.or_eager(resource_changed::<Revision>)).in_set(Phase::Show),
        ),
    );
}

/// What is on the screen, for clicks to hit: each part's triangles.
#[derive(Resource, Default)]
pub struct VisibleTriangles(pub Vec<Vec<Triangle>>);

#[derive(Component)]
pub struct Scenery;

fn spawn(mut materials: ResMut<Assets<StandardMaterial>>, mut commands: Commands) {
    commands.spawn((Scenery, Mesh3d::default(), MeshMaterial3d(materials.add(matt())), NoFrustumCulling));
}

fn redraw(
    stage: Res<Stage>,
    cutaway: Res<Cutaway>,
    mut mesh: Single<&mut Mesh3d, With<Scenery>>,
    mut visible: ResMut<VisibleTriangles>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let mut model = LowPoly::default();
    visible.0.clear();
    for part in &stage.level.parts {
        let colours =
            |triangle| part.colour.map_or_else(|| plain_colours(triangle, &stage), |colour| [srgb(colour); 3]);
        let cut = Cut::new(&part.triangles, cutaway.height());
        let lid = cut.lid();
        cut.kept.iter().for_each(|&triangle| model.add_shaded(triangle, colours(triangle)));
        lid.iter().for_each(|&triangle| model.add(triangle, colours(triangle)[0].darker(0.12)));
        visible.0.push([cut.kept, lid].concat());
    }
    mesh.0 = meshes.add(model.build());
}

/// For geometry with no colour of its own: floors warm and walls cool, and both paler higher up, so storeys stand
/// apart.
fn plain_colours(triangle: Triangle, stage: &Stage) -> [Color; 3] {
    let [low, high] = match normal(triangle).y > 0.7 {
        true => [Color::srgb_u8(150, 170, 112), Color::srgb_u8(236, 214, 168)],
        false => [Color::srgb_u8(112, 114, 138), Color::srgb_u8(206, 196, 190)],
    };
    triangle.map(|corner| low.mix(&high, (corner.y - stage.min.y) / (stage.max.y - stage.min.y).max(4.0)))
}

/// The height that cuts just above the heads of those who stand at the camera's focus.
pub fn head_height(focus: Vec3, pathfinder: &wayglass::Pathfinder) -> f32 {
    let world = pathfinder.world();
    nearest_floor(world, focus).unwrap_or(focus).y + 1.15 * world.settings().agent.height
}

fn cut_by_keys(
    keys: Res<ButtonInput<KeyCode>>,
    camera: Single<&bevy_panorbit_camera::PanOrbitCamera>,
    pathfinder: Res<wayglass::Pathfinder>,
    stage: Res<Stage>,
    mut cutaway: ResMut<Cutaway>,
) {
    const KEY_STEP: f32 = 1.0;
    if keys.just_pressed(KeyCode::KeyC) {
        cutaway.0 = cutaway.0.is_none().then(|| head_height(camera.target_focus, &pathfinder));
    }
    for (key, step) in [(KeyCode::PageUp, KEY_STEP), (KeyCode::PageDown, -KEY_STEP)] {
        if keys.just_pressed(key) {
            let height = (cutaway.0.unwrap_or(stage.max.y) + step).max(stage.min.y);
            cutaway.0 = (height < stage.max.y).then_some(height);
        }
    }
}
