//! Fills the navmesh's polygons with colour for areas and for the navmesh and islands overlays. Gizmos draw only lines.

use wayglass::Polygon;

use super::clipping::Clipped;
use super::cutaway::Cutaway;
use crate::sandbox::prelude::*;

const MESH_COLOUR: Color = Color::srgba(0.0, 0.3, 0.9, 0.27);

/// How far the overlays' tint floats above the floor, in metres: over roads and rugs, but under the gizmos' lines.
const OVERLAY_LIFT: f32 = 0.055;

/// How far an area's colour floats above the floor, in metres: under the overlays' tint.
const AREA_LIFT: f32 = OVERLAY_LIFT / 2.0;

pub fn draw(
    overlays: Res<NavOverlays>,
    pathfinder: Res<Pathfinder>,
    cutaway: Res<Cutaway>,
    mut drawn_overlays: Local<[bool; 2]>,
    mut drawn_world: Local<Pathfinder>,
    mut tint: OverlayMesh,
) {
    let shown @ [shows_islands, shows_mesh] = [Overlay::Islands, Overlay::Mesh].map(|overlay| overlays.shows(overlay));
    if *drawn_overlays == shown && drawn_world.shares_world_with(&pathfinder) && !cutaway.is_changed() {
        return;
    }
    (*drawn_overlays, *drawn_world) = (shown, pathfinder.clone());
    let mut mesh = FlatMesh::default();
    let mut add = |polygon: Polygon, lift: f32, colour: Color| {
        let surface = polygon.surface();
        // Uneven floor may rise a little above the mesh, and would show through.
        let is_level = surface.as_flattened().array_windows().all(|[a, b]| a.y == b.y);
        let lift = lift + if is_level { 0.0 } else { pathfinder.world().settings().agent.step / 8.0 };
        mesh.add_all(Clipped::new(&surface, cutaway.height()).triangles, Vec3::Y * lift, colour);
    };
    // Areas are part of the scenery, and so are always shown.
    for polygon in pathfinder.world().polygons().filter(|polygon| polygon.area_type() != AreaType::GROUND) {
        add(polygon, AREA_LIFT, Overlay::area_colour(polygon.area_type()).with_alpha(0.88));
    }
    // The navmesh's blue would turn an area's colour into one that its legend does not have.
    let is_tinted = |polygon: &Polygon| shows_islands || (shows_mesh && polygon.area_type() == AreaType::GROUND);
    for polygon in pathfinder.world().polygons().filter(is_tinted) {
        let colour =
            if shows_islands { Overlay::island_colour(polygon.island()).with_alpha(0.94) } else { MESH_COLOUR };
        add(polygon, OVERLAY_LIFT, colour);
    }
    tint.replace(mesh);
}
