//! Tells the gizmo plugin what is being looked at, and tints the navmesh, which gizmos cannot do.

use bevy::prelude::*;
use bevy_panorbit_camera::PanOrbitCamera;
use wayglass::plugin::{NavOverlays, Overlay};
use wayglass::{AreaType, Pathfinder, Polygon};

use super::Phase;
use super::cutaway::{Cut, Cutaway};
use super::lab::Tab;
use super::layers::{Layer, Shown};
use super::low_poly::{LowPoly, Wash, spawn_wash};
use super::selection::Selection;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_wash::<Tint>).add_systems(Update, (track_view, tint).chain().in_set(Phase::Show));
}

const MESH_TINT: Color = Color::srgba(0.0, 0.3, 0.9, 0.27);

/// How far the tint floats above the floor, in metres: over roads and rugs, but under the lines.
const TINT_LIFT: f32 = 0.055;

#[derive(Component, Default)]
struct Tint;

fn track_view(
    camera: Single<(&PanOrbitCamera, &Transform)>,
    cutaway: Res<Cutaway>,
    selection: Res<Selection>,
    (shown, tab): (Res<Shown>, Res<Tab>),
    mut overlays: ResMut<NavOverlays>,
) {
    for &overlay in Overlay::ALL {
        // The lab hides the NPCs, so their lines go with them.
        let is_put_away = !tab.is_alive() && matches!(overlay, Overlay::Paths | Overlay::Velocities);
        overlays.set(overlay, shown.has(Layer::Plugin(overlay)) && !is_put_away);
    }
    let (orbit, transform) = *camera;
    (overlays.focus, overlays.view_distance) = (orbit.focus, transform.translation.distance(orbit.focus));
    (overlays.max_height, overlays.highlighted) = (cutaway.height(), selection.only());
}

fn tint(
    overlays: Res<NavOverlays>,
    pathfinder: Res<Pathfinder>,
    cutaway: Res<Cutaway>,
    (mut drawn, mut known): (Local<[bool; 2]>, Local<Pathfinder>),
    mut wash: Wash<Tint>,
) {
    let wanted @ [by_island, plain] = [Overlay::Islands, Overlay::Mesh].map(|overlay| overlays.shows(overlay));
    if std::mem::replace(&mut *drawn, wanted) == wanted && known.shares_world_with(&pathfinder) && !cutaway.is_changed()
    {
        return;
    }
    *known = pathfinder.clone();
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
    wash.show(model);
}
