//! Retained gizmos for the grid and the mesh, which are redrawn only when the world or the view changes.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::overlay::{NavOverlays, Overlay};
use super::view::{GridDetail, View};
use super::{grid, mesh};
use crate::pathfinder::Pathfinder;
use crate::plugin::maps::{MapInputs, MapKey, MapOutputs, NavSpace};
use crate::world::NavWorld;

/// Pulls the lines slightly towards the camera, so that they do not flicker against the floor.
const DEPTH_BIAS: f32 = -0.0003;

/// One retained gizmo. A gizmo has a single line width, so an overlay may need several.
struct Layer {
    overlay: Overlay,
    /// The line width, in pixels.
    width: f32,
    draw: fn(&mut GizmoAsset, &NavWorld, View),
}

const LAYERS: [Layer; 8] = [
    Layer { overlay: Overlay::Areas, width: 2.0, draw: mesh::draw_areas },
    Layer { overlay: Overlay::Links, width: 2.5, draw: mesh::draw_links },
    Layer { overlay: Overlay::Grid, width: 1.3, draw: grid::draw_nodes },
    Layer { overlay: Overlay::Edges, width: 1.0, draw: grid::draw_edges },
    Layer { overlay: Overlay::Mesh, width: 2.2, draw: mesh::draw_borders },
    Layer { overlay: Overlay::Mesh, width: 1.0, draw: mesh::draw_portals },
    Layer { overlay: Overlay::Centres, width: 1.6, draw: mesh::draw_centres },
    Layer { overlay: Overlay::Islands, width: 3.0, draw: mesh::draw_islands },
];

/// One map's gizmos, and what they were drawn for.
#[derive(Default)]
pub(super) struct Drawn {
    pathfinder: Pathfinder,
    layers: [Option<(Entity, View)>; LAYERS.len()],
}

pub(super) fn redraw(
    overlays: Res<NavOverlays>,
    (inputs, outputs): (MapInputs, MapOutputs),
    mut drawn: Local<BTreeMap<MapKey, Drawn>>,
    mut assets: ResMut<Assets<GizmoAsset>>,
    mut commands: Commands,
) {
    for (_, gone) in drawn.extract_if(.., |&key, _| outputs.get(key).is_none()) {
        gone.layers.into_iter().flatten().for_each(|(entity, _)| commands.entity(entity).try_despawn());
    }
    for (key, pathfinder) in outputs.pathfinders() {
        drawn.entry(key).or_default().update(pathfinder, inputs.space(key), &overlays, &mut assets, &mut commands);
    }
}

impl Drawn {
    fn update(
        &mut self,
        pathfinder: &Pathfinder,
        space: NavSpace,
        overlays: &NavOverlays,
        assets: &mut Assets<GizmoAsset>,
        commands: &mut Commands,
    ) {
        let is_new_world = !self.pathfinder.shares_world_with(pathfinder);
        if is_new_world {
            self.pathfinder = pathfinder.clone();
        }
        let world = pathfinder.world();
        for (layer, drawn) in LAYERS.iter().zip(&mut self.layers) {
            let is_grid = matches!(layer.overlay, Overlay::Grid | Overlay::Edges);
            let detail = if is_grid {
                GridDetail::new(world, space.to_map(overlays.focus), overlays.view_distance)
            } else {
                GridDetail::default()
            };
            let wanted = overlays.shows(layer.overlay).then_some(View {
                max_height: overlays.max_height,
                detail,
                neighbours: pathfinder.options().neighbours,
            });
            if !is_new_world && wanted == drawn.map(|(_, view)| view) {
                continue;
            }
            // A retained gizmo ignores `Visibility`, so the only way to hide one is to remove it.
            if let Some((entity, _)) = drawn.take() {
                commands.entity(entity).try_despawn();
            }
            *drawn = wanted.map(|view| {
                let mut lines = GizmoAsset::new();
                (layer.draw)(&mut lines, world, view);
                let line_config = GizmoLineConfig { width: layer.width, ..default() };
                let gizmo = Gizmo { handle: assets.add(lines), line_config, depth_bias: DEPTH_BIAS };
                (commands.spawn((gizmo, space.transform())).id(), view)
            });
        }
    }
}
