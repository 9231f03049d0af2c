//! Makes the tiles that have just been baked again flash.

use std::time::Duration;

use wayglass::plugin::Baked;

use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;

const FLASH_SECONDS: f32 = 0.9;
const OPACITY: f32 = 0.4;
const FLASH_COLOUR: Color = Color::srgb(1.0, 0.98, 0.75);

/// How far a flash floats above the floor, in metres: over every overlay's tint.
const LIFT: f32 = 0.09;

#[derive(Resource, Default)]
pub struct RebakedTiles {
    /// How many tiles the latest change touched.
    pub count: usize,
    /// How long the latest bake took.
    pub bake_time: Duration,
    /// Two opposite corners of each flashing tile, and how many seconds it has left.
    flashes: Vec<([Vec3; 2], f32)>,
    last_seen: Pathfinder,
}

pub fn track(
    (pathfinder, current): (Res<Pathfinder>, Res<CurrentLevel>),
    mut bakes: MessageReader<Baked>,
    mut tiles: ResMut<RebakedTiles>,
) {
    if let Some(baked) = bakes.read().last() {
        tiles.bake_time = baked.elapsed;
    }
    if tiles.last_seen.shares_world_with(&pathfinder) {
        return;
    }
    let previous = std::mem::replace(&mut tiles.last_seen, pathfinder.clone());
    let (old, new) = (previous.world(), pathfinder.world());
    let is_an_edit = old.emptiness().is_none() && new.emptiness().is_none() && old.settings() == new.settings();
    let changes = if is_an_edit && !current.is_streamed() { new.changes_since(old) } else { Vec::new() };
    tiles.count = changes.len();
    // A tile spans every storey, so the flash is put at the lowest floor that changed.
    let changed_floor = changes.iter().flat_map(|change| change.lost.into_iter().chain(change.gained));
    let height = changed_floor.map(|[min, _]| min.y).reduce(f32::min);
    for change in changes {
        let corners = change.bounds.map(|corner| corner.with_y(height.unwrap_or(change.bounds[0].y) + LIFT));
        tiles.flashes.retain(|(other, _)| other[0].distance(corners[0]) > 1.0);
        tiles.flashes.push((corners, FLASH_SECONDS));
    }
}

pub fn draw(
    mut tiles: ResMut<RebakedTiles>,
    tab: Res<Tab>,
    time: Res<Time<Real>>,
    mut overlay: OverlayMesh,
    mut lines: Gizmos,
) {
    if tiles.flashes.is_empty() {
        return;
    }
    // A mover keeps its tiles flashing, which would only distract on the other tabs.
    if !matches!(*tab, Tab::Edit | Tab::Bake) {
        tiles.flashes.clear();
    }
    let mut mesh = FlatMesh::default();
    tiles.flashes.retain_mut(|([min, max], seconds_left)| {
        *seconds_left -= capped_delta(&time);
        let fade = (*seconds_left / FLASH_SECONDS).max(0.0);
        mesh.add_quad(*min, *max, FLASH_COLOUR.with_alpha(OPACITY * fade * fade));
        let border = [*min, min.with_x(max.x), *max, min.with_z(max.z)];
        lines.lineloop(border, FLASH_COLOUR.with_alpha((4.0 * OPACITY * fade).min(1.0)));
        *seconds_left > 0.0
    });
    overlay.replace(mesh);
}
