//! The rejected floor that a designer can do something about.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::search::{along, borders};
use crate::bake::{BakeError, Rejection, SurfaceId, SurfaceMap, add_box, bake_in_slices, rejected_floor_in_slices};
use crate::common::progress::Progress;
use crate::common::settings::{BakeSettings, HEIGHT_TOLERANCE};
use crate::common::slices::{finish, pause};
use crate::grid::Side;

/// Like [`rejected_floor`](crate::rejected_floor), without the rim that the agent's radius leaves along every wall and ledge.
///
/// Floor is too narrow here only in a passage that leads off walkable floor. If nothing is walkable, all of it counts.
pub fn problem_floor(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<Vec<([Vec3; 2], Rejection)>, BakeError> {
    finish(problem_floor_in_slices(triangles, settings, progress))
}

/// [`problem_floor`], for a task.
pub async fn problem_floor_in_slices(
    triangles: &[[Vec3; 3]],
    settings: &BakeSettings,
    progress: &Progress,
) -> Result<Vec<([Vec3; 2], Rejection)>, BakeError> {
    let mut boxes = rejected_floor_in_slices(triangles, settings, progress).await?;
    let plain = settings.for_single_size(settings.agent).without_generated_links().without_pruning();
    let world = bake_in_slices(triangles, &plain.with_mesh_only(true), progress).await?;
    if world.emptiness().is_none() {
        boxes.retain(|&(_, reason)| reason != Rejection::TooNarrow);
        let mut map = SurfaceMap::new(vec![triangles.to_vec()], &world).await?;
        let half = Vec3::new(0.5, 0.0, 0.5) * map.cell_size();
        for id in eroded_floor(&mut map).await {
            pause().await;
            if map.width_at(id).is_some_and(|width| width < 2.0 * settings.agent.radius - HEIGHT_TOLERANCE) {
                add_box(&mut boxes, [map.position(id) - half, map.position(id) + half], Rejection::TooNarrow);
            }
        }
    }
    Ok(boxes)
}

/// The floor that is not in the mesh, but is connected to it.
async fn eroded_floor(map: &mut SurfaceMap) -> Vec<SurfaceId> {
    let border: Vec<_> = borders(&map.world).into_values().flatten().collect();
    let mut pending = Vec::new();
    for point in along(&border, map.cell_size()) {
        pending.extend(map.surface_at(point));
        pause().await;
    }
    let mut reached = FxHashSet::default();
    while let Some(from) = pending.pop() {
        let here = map.surfaces[from];
        for side in Side::ALL {
            let beside = map.column(here.cell + side.offset()).surfaces();
            let mut eroded = beside.filter(|&to| map.surfaces[to].island.is_none());
            pending.extend(eroded.find(|&to| here.is_connected(side, &map.surfaces[to]) && reached.insert(to)));
        }
    }
    let mut reached: Vec<SurfaceId> = reached.into_iter().collect();
    reached.sort_by_key(|&id| (map.surfaces[id].cell.y, map.surfaces[id].cell.x, map.surfaces[id].height.to_bits()));
    reached
}
