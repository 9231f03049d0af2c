//! Debug overlays, drawn as gizmos.
//!
//! The grid and the mesh are retained, and drawn again only when the world or the view of them changes. Agents are
//! always moving, so what concerns them is drawn anew in every frame.

mod grid;
mod mesh;
mod overlay;
mod paths;
mod ring;
mod velocities;

use bevy::prelude::*;

pub use overlay::Overlay;

use super::NavSystems;
use super::times::Stopwatch;
use crate::{NavWorld, Neighbours, Pathfinder};
use grid::Detail;

/// Draws the overlays that [`NavOverlays`] asks for. Add it beside [`WayglassPlugin`](super::WayglassPlugin).
#[derive(Default)]
pub struct NavGizmosPlugin;

impl Plugin for NavGizmosPlugin {
    fn build(&self, app: &mut App) {
        let stopwatch = Stopwatch::new(app, NavSystems::Draw);
        let shows = |overlay| move |overlays: Res<NavOverlays>| overlays.shows(overlay);
        let systems = (
            stopwatch.time(redraw_layers).before(bevy::asset::AssetEventSystems),
            stopwatch.time(paths::draw).run_if(shows(Overlay::Paths)),
            stopwatch.time(velocities::draw).run_if(shows(Overlay::Velocities)),
        );
        app.init_resource::<NavOverlays>()
            .register_type::<NavOverlays>()
            .add_plugins((paths::plugin, velocities::plugin))
            .add_systems(PostUpdate, systems);
    }
}

/// Which overlays are drawn, and how. At first that is the paths alone.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct NavOverlays {
    shown: Vec<Overlay>,
    /// What the camera looks at. The grid is drawn in full detail around it, and ever more coarsely farther off.
    pub focus: Vec3,
    /// How far the camera is from the focus, in metres. From far away, even the grid at the focus is drawn coarsely.
    pub view_distance: f32,
    /// Nothing above this height is drawn, so that upper floors can be cut away.
    pub max_height: f32,
    /// An agent whose path stands out from the others, and shows through walls.
    pub highlighted: Option<Entity>,
}

impl Default for NavOverlays {
    fn default() -> Self {
        Self {
            shown: vec![Overlay::Paths],
            focus: Vec3::ZERO,
            view_distance: 0.0,
            max_height: f32::INFINITY,
            highlighted: None,
        }
    }
}

impl NavOverlays {
    /// Exactly these overlays.
    pub fn showing(overlays: impl IntoIterator<Item = Overlay>) -> Self {
        Self { shown: overlays.into_iter().collect(), ..Self::default() }
    }

    /// Whether an overlay is drawn.
    pub fn shows(&self, overlay: Overlay) -> bool {
        self.shown.contains(&overlay)
    }

    /// Turns an overlay on or off.
    pub fn set(&mut self, overlay: Overlay, shown: bool) {
        self.shown.retain(|&other| other != overlay);
        self.shown.extend(shown.then_some(overlay));
    }
}

/// Lines are drawn this far above the floor, in metres, since they follow it only roughly.
const LIFT: Vec3 = Vec3::new(0.0, 0.07, 0.0);

/// What a retained layer depends on, besides the world.
#[derive(Clone, Copy, PartialEq)]
struct View {
    max_height: f32,
    /// Only the grid has levels of detail.
    detail: Detail,
    neighbours: Neighbours,
}

/// Lines of one width.
struct Layer {
    overlay: Overlay,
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

fn redraw_layers(
    overlays: Res<NavOverlays>,
    pathfinder: Res<Pathfinder>,
    mut known: Local<Pathfinder>,
    mut drawn: Local<[Option<(Entity, View)>; LAYERS.len()]>,
    mut assets: ResMut<Assets<GizmoAsset>>,
    mut commands: Commands,
) {
    let is_new_world = !known.shares_world_with(&pathfinder);
    if is_new_world {
        *known = pathfinder.clone();
    }
    let world = pathfinder.world();
    for (layer, drawn) in LAYERS.iter().zip(&mut *drawn) {
        let is_grid = matches!(layer.overlay, Overlay::Grid | Overlay::Edges);
        let detail =
            if is_grid { Detail::new(world, overlays.focus, overlays.view_distance) } else { Detail::default() };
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
            (commands.spawn(Gizmo { handle: assets.add(lines), line_config, depth_bias: -0.0003 }).id(), view)
        });
    }
}

/// The parts of a line that are not above `max_height`, lifted off the floor.
fn visible_segments(points: impl IntoIterator<Item = Vec3>, max_height: f32) -> impl Iterator<Item = (Vec3, Vec3)> {
    let mut last = None;
    points.into_iter().filter_map(move |to| {
        let from: Vec3 = last.replace(to)?;
        let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
        let top = if high.y <= max_height { high } else { low.lerp(high, (max_height - low.y) / (high.y - low.y)) };
        (low.y <= max_height).then_some((low + LIFT, top + LIFT))
    })
}
