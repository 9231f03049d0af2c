//! Draws a flow field as arrows: the one to the highlighted agent's goal, or else the one that most agents follow.

use bevy::prelude::*;

use super::lines::{LIFT, MapLines};
use super::overlay::{FLOW_FAR, FLOW_NEAR, NavOverlays};
use crate::common::geometry::rounded;
use crate::mesh::MeshLocation;
use crate::pathfinder::FlowField;
use crate::plugin::agents::{AgentProgress, Crowds, MapCrowd, NavAgent};

/// The least distance between arrows, as a fraction of the camera's distance. That is about two dozen pixels.
const MIN_SPACING: f32 = 0.02;
/// How many arrows there are from the focus to the edge of what is drawn.
const ARROWS_EACH_WAY: i32 = 36;
/// An arrow's length and the length of its head, as fractions of the spacing.
const LENGTH: f32 = 0.7;
const HEAD: f32 = 0.25;

#[derive(Default, Reflect, GizmoConfigGroup)]
pub(super) struct Flow;

pub(super) fn draw(
    agents: Query<(&NavAgent, &AgentProgress)>,
    crowds: Res<Crowds>,
    overlays: Res<NavOverlays>,
    mut own_field: Local<Option<FlowField>>,
    mut lines: Gizmos<Flow>,
) {
    let highlighted = overlays.highlighted.and_then(|entity| agents.get(entity).ok());
    let own_map = highlighted.and_then(|(_, progress)| crowds.maps.get(&progress.map()?));
    let wanted = highlighted.zip(own_map).and_then(|((agent, progress), map)| {
        let goal = *progress.follower.as_ref()?.path().waypoints.last()?;
        Some((map.crowd.pathfinder().for_agent(agent.size)?, goal, agent.filter))
    });
    *own_field = wanted.map(|(pathfinder, goal, filter)| {
        let serves = |field: &FlowField| {
            field.serves(&pathfinder, goal, &filter) && field.pathfinder().shares_world_with(&pathfinder)
        };
        own_field.take().filter(serves).unwrap_or_else(|| pathfinder.flow_field(goal, filter))
    });
    let fields = crowds.maps.values().flat_map(|map| map.crowd.flow_fields().map(move |field| (field, map)));
    let busiest = || fields.max_by_key(|&((_, agents), _)| agents).map(|((field, _), map)| (field, map));
    if let Some((field, &MapCrowd { space, .. })) = own_field.as_ref().zip(own_map).or_else(busiest) {
        draw_field(field, &overlays, MapLines(&mut lines, space));
    }
}

fn draw_field(field: &FlowField, overlays: &NavOverlays, mut lines: MapLines<Flow>) {
    let (world, mut arrows) = (field.world(), Vec::new());
    // The spacing goes up in doublings, so that the arrows stay in place while the camera moves.
    let spacing = (overlays.view_distance * MIN_SPACING).max(world.settings().agent.height / 2.0).log2().ceil().exp2();
    // Round coordinates tend to lie on the borders of polygons, where there would be two arrows.
    let (centre, range) =
        ((lines.1.to_map(overlays.focus) / spacing).floor() + 0.5, -ARROWS_EACH_WAY..=ARROWS_EACH_WAY);
    for (x, z) in range.clone().flat_map(|x| range.clone().map(move |z| (x, z))) {
        let units = world.grid.lattice.units((centre + Vec3::new(x as f32, 0.0, z as f32)) * spacing);
        let point = rounded(units).clamp(world.mesh.bounds[0] - 1, world.mesh.bounds[1] + 1);
        world.mesh.for_each_polygon_at(point, |polygon| {
            let flow = field.flow_from(MeshLocation { polygon, point });
            arrows.extend(flow.map(|flow| (world.mesh_position(polygon, units), flow)));
        });
    }
    let farthest = arrows.iter().map(|(_, flow)| flow.cost).fold(f32::EPSILON, f32::max);
    let [near, far] = [FLOW_NEAR, FLOW_FAR].map(LinearRgba::from);
    for (position, flow) in arrows.into_iter().filter(|(position, _)| position.y <= overlays.max_height) {
        let (along, middle) = (flow.direction * spacing, position + LIFT);
        let tip = middle + along * LENGTH / 2.0;
        let barb = |side: f32| tip + (along.cross(Vec3::Y) * side / 2.0 - along) * HEAD;
        lines.linestrip([tip - along * LENGTH, tip, barb(1.0), tip, barb(-1.0)], near.mix(&far, flow.cost / farthest));
    }
}
