//! Tells the gizmo plugin what is being looked at, and tints the navmesh, which gizmos cannot do.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_panorbit_camera::PanOrbitCamera;
use wayglass::plugin::{NavOverlays, Overlay};
use wayglass::{AreaType, Pathfinder, Polygon};

use super::Phase;
use super::cutaway::{Cut, Cutaway};
use super::low_poly::{LowPoly, wash};
use super::orders::Selection;
use super::pointer::world_has_keys;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_tint).add_systems(
        Update,
        (toggle_by_keys.run_if(world_has_keys).in_set(Phase::Input), (track_view, tint).in_set(Phase::Show)),
    );
}

/// The key of each of [`Overlay::ALL`].
pub const KEYS: [(KeyCode, char); 9] = [
    (KeyCode::Digit1, '1'),
    (KeyCode::Digit2, '2'),
    (KeyCode::Digit3, '3'),
    (KeyCode::Digit4, '4'),
    (KeyCode::Digit5, '5'),
    (KeyCode::Digit6, '6'),
    (KeyCode::Digit7, '7'),
    (KeyCode::Digit9, '9'),
    (KeyCode::Digit0, '0'),
];

const MESH_TINT: Color = Color::srgba(0.0, 0.3, 0.9, 0.27);

/// How far the tint floats above the floor, in metres: over roads and rugs, but under the lines.
const TINT_LIFT: f32 = 0.055;

#[derive(Component)]
struct Tint;

fn toggle_by_keys(keys: Res<ButtonInput<KeyCode>>, mut overlays: ResMut<NavOverlays>) {
    for (&overlay, _) in Overlay::ALL.iter().zip(KEYS).filter(|&(_, (key, _))| keys.just_pressed(key)) {
        let shown = overlays.shows(overlay);
        overlays.set(overlay, !shown);
    }
}

fn track_view(
    camera: Single<(&PanOrbitCamera, &Transform)>,
    cutaway: Res<Cutaway>,
    selection: Res<Selection>,
    mut overlays: ResMut<NavOverlays>,
) {
    let (orbit, transform) = *camera;
    (overlays.focus, overlays.view_distance) = (orbit.focus, transform.translation.distance(orbit.focus));
    (overlays.max_height, overlays.highlighted) = (cutaway.height(), selection.only());
}

fn spawn_tint(
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    let material = materials.add(wash());
    commands.spawn((
        Tint,
        Mesh3d(meshes.add(LowPoly::default().build())),
        MeshMaterial3d(material),
        NotShadowCaster,
        NoFrustumCulling,
    ));
}

fn tint(
    overlays: Res<NavOverlays>,
    pathfinder: Res<Pathfinder>,
    cutaway: Res<Cutaway>,
    mut drawn: Local<[bool; 2]>,
    mut mesh: Single<&mut Mesh3d, With<Tint>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let wanted @ [by_island, plain] = [Overlay::Islands, Overlay::Mesh].map(|overlay| overlays.shows(overlay));
    if std::mem::replace(&mut *drawn, wanted) == wanted && !pathfinder.is_changed() && !cutaway.is_changed() {
        return;
    }
    let mut model = LowPoly::default();
    let mut add = |polygon: Polygon, lift: f32, colour: Color| {
        for triangle in Cut::new(&polygon.surface(), cutaway.height()).kept {
            model.add(triangle.map(|corner| corner + Vec3::Y * lift), colour);
        }
    };
    // Areas are part of the scenery, and so are always shown.
    for polygon in pathfinder.world().polygons().filter(|polygon| polygon.area_type() != AreaType::GROUND) {
        add(polygon, TINT_LIFT / 2.0, Overlay::area_colour(polygon.area_type()).with_alpha(0.88));
    }
    for polygon in pathfinder.world().polygons().filter(|_| by_island || plain) {
        let colour = if by_island { Overlay::island_colour(polygon.island()).with_alpha(0.6) } else { MESH_TINT };
        add(polygon, TINT_LIFT, colour);
    }
    mesh.0 = meshes.add(model.build());
}
