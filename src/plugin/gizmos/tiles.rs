//! Draws the tiles that are in memory as they come and go, and the agents' routes across those that are not.

use std::collections::BTreeMap;

use bevy::prelude::*;
use rustc_hash::FxHashMap;

use super::lines::MapLines;
use super::overlay::{NavOverlays, PATH, TILE, TILE_GONE, TILE_NEW};
use crate::common::geometry::Cell;
use crate::mesh::PolygonId;
use crate::plugin::agents::AgentProgress;
use crate::plugin::maps::{MapInputs, MapKey, MapOutputs};
use crate::world::Polygon;

/// How long a tile that has come or gone keeps its colour, in seconds.
const FADE_SECONDS: f32 = 2.0;

/// An outline is this share of a tile inside it, so that neighbours' colours do not cover each other.
const INSET: f32 = 0.04;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct Tiles;

pub(super) struct Outline {
    corners: [Vec3; 5],
    /// When the tile was first and last seen, in seconds.
    seen: [f32; 2],
}

pub(super) fn draw(
    (inputs, outputs, time): (MapInputs, MapOutputs, Res<Time<Real>>),
    agents: Query<&AgentProgress>,
    overlays: Res<NavOverlays>,
    mut outlines: Local<BTreeMap<MapKey, FxHashMap<Cell, Outline>>>,
    mut gizmos: Gizmos<Tiles>,
) {
    let now = time.elapsed_secs();
    outlines.retain(|&key, _| outputs.get(key).is_some());
    for (key, pathfinder) in outputs.pathfinders() {
        let (world, outlines) = (pathfinder.world(), outlines.entry(key).or_default());
        let (size, mut lines) = (world.settings().tile_size(), MapLines(&mut gizmos, inputs.space(key)));
        for (key, tile) in world.mesh.tiles.iter() {
            let corners = || {
                let centre = Polygon { world, id: PolygonId(tile.polygons.start) }.centre();
                [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO].map(|corner| {
                    let at = (key.as_vec2() + corner.lerp(Vec2::splat(0.5), 2.0 * INSET)) * size;
                    let at = Vec3::new(at.x, centre.y, at.y);
                    let floor = world.locate_on_mesh(at, Some(size / 2.0), default());
                    floor.map_or(at, |floor| at.with_y(world.position(floor.into()).y))
                })
            };
            outlines.entry(key).or_insert_with(|| Outline { corners: corners(), seen: [now; 2] }).seen[1] = now;
        }
        outlines.retain(|_, outline| now - outline.seen[1] < FADE_SECONDS);
        for Outline { corners, seen } in outlines.values() {
            let [age, absence] = seen.map(|at| ((now - at) / FADE_SECONDS).min(1.0));
            let colour =
                if absence > 0.0 { TILE_GONE.with_alpha(1.0 - absence) } else { TILE_NEW.mix(&TILE, age * age) };
            lines.floor_line(*corners, overlays.max_height, colour.to_linear());
        }
    }
    for (agent, journey) in agents.iter().filter_map(|agent| Some((agent, agent.journey.as_ref()?))) {
        let (mut lines, colour) = (MapLines(&mut gizmos, agent.space), PATH.with_alpha(0.6).to_linear());
        lines.floor_line(journey.waypoints_ahead().iter().copied(), overlays.max_height, colour);
    }
}
