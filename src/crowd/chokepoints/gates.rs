//! Finds the gates of a mesh: the short lines from one wall across to another that faces it.
//!
//! A gate begins at the start of a wall, and at even distances along it. So gates depend on the mesh alone, and agents
//! that go through one place in opposite directions find the same ones. They are worked out as agents come near, which
//! costs nothing for the parts of a world that nobody visits, or for each change of it.

use glam::{DVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::common::geometry::nearest_on_segment;
use crate::common::link::LinkId;
use crate::crowd::scales::NEARBY;
use crate::crowd::terrain::{FACING, Ground};
use crate::mesh::{EdgeId, MeshLocation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum GateId {
    /// The index of a world in the terrain, a wall of that, and a count along the wall.
    Wall(u16, EdgeId, u16),
    Link(LinkId),
}

/// A gate, as one agent will go through it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Gate {
    pub(super) id: GateId,
    /// Which of the two ways through it the agent takes.
    pub(super) is_forward: bool,
    /// Whether the agent has the right of way in it.
    pub(super) is_held: bool,
    pub(super) middle: Vec3,
    pub(super) heading: Vec2,
    /// From wall to wall of the level, in metres. It is 0 for a link.
    pub(super) width: f32,
    /// How far it is from the end of the agent's path.
    pub(super) remaining: f32,
}

/// A straight part of a path.
pub(super) struct Stretch {
    pub(super) from: MeshLocation,
    pub(super) to: DVec2,
    /// How far its start is from the end of the path.
    pub(super) remaining: f64,
}

/// Adds the gates that a stretch crosses, in order, up to a width. `size` is the index of the ground's world.
pub(super) fn find(ground: &mut Ground, size: u16, stretch: &Stretch, max_width: f64, gates: &mut Vec<Gate>) {
    let (world, unit, start) = (ground.world, ground.unit, ground.plan(stretch.from));
    // The mesh has been shrunk by a radius on each side.
    let margin = if world.is_ready_made { 0.0 } else { 2.0 * f64::from(world.settings.agent.radius) };
    let (reach, (heading, length)) = (max_width - margin, (stretch.to - start).normalize_and_length());
    let mut walls = Vec::new();
    ground.query().walls_near(stretch.from, (length + reach) / unit, |id, wall| {
        walls.push((id, wall.ends().map(|end| end * unit), wall.inward(), wall.polygon));
    });

    // A cell is no larger than a radius, so the gates of a corridor are near enough to make one chokepoint.
    let (known, cell) = (gates.len(), world.grid.lattice.cell_size());
    let spacing = NEARBY * cell;
    for &(id, [from, to], inward, polygon) in &walls {
        let (along, wall_length) = (to - from).normalize_and_length();
        let nearest = (start - from).dot(along);
        let counts = [nearest - length - reach, (nearest + length + reach).min(wall_length)].map(|end| end / spacing);
        for count in counts[0].ceil() as u16..=counts[1] as u16 {
            let foot = from + along * spacing * f64::from(count);
            if nearest_on_segment(start, stretch.to, foot).distance_squared(foot) > reach * reach {
                continue;
            }
            let facing = walls.iter().filter_map(|&(_, [a, b], other_inward, _)| {
                let (across, width) = (nearest_on_segment(a, b, foot) - foot).normalize_and_length();
                (across.dot(inward) > FACING && across.dot(other_inward) < -FACING).then_some((across, width))
            });
            let Some((across, width)) = facing.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|gate| gate.1 < reach) else {
                continue;
            };
            // A taut path touches the very ends of gates, so they are lengthened a little.
            let (sine, slack) = (heading.perp_dot(across), cell / 2.0);
            let [on_path, on_gate] = [across, heading].map(|line| (foot - start).perp_dot(line) / sine);
            if sine.abs() > FACING / 2.0
                && (0.0..length).contains(&on_path)
                && (-slack..width + slack).contains(&on_gate)
            {
                let middle = foot + across * width / 2.0;
                gates.push(Gate {
                    id: GateId::Wall(size, id, count),
                    is_forward: sine > 0.0,
                    is_held: false,
                    middle: Vec3::new(middle.x as f32, world.mesh.height(polygon, foot / unit), middle.y as f32),
                    heading: (across.perp() * -sine.signum()).as_vec2(),
                    width: (width + margin) as f32,
                    remaining: (stretch.remaining - on_path) as f32,
                });
            }
        }
    }
    gates[known..].sort_by(|a, b| b.remaining.total_cmp(&a.remaining));
}
