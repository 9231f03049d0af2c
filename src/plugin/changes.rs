//! Notices when the level changes.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::world_serialization::WorldAssetRoot;
use rustc_hash::FxHashMap;

use super::gathering::{Hierarchy, Sources};
use super::geometry::{AreaCosts, NavArea, NavBaked, NavDoor, NavGeometry, NavIgnore, NavLink, NavReadyMade, NavShape};
use crate::NavWorld;

type HasGeometry = Or<(With<Mesh3d>, With<NavShape>, With<NavLink>, With<NavArea>, With<WorldAssetRoot>)>;
type Reshaped = Or<(
    Changed<Mesh3d>,
    Changed<NavShape>,
    Changed<NavLink>,
    Changed<NavArea>,
    Changed<NavDoor>,
    Changed<NavReadyMade>,
    Changed<NavBaked>,
    Changed<WorldAssetRoot>,
    Added<NavGeometry>,
    Added<NavIgnore>,
    Changed<ChildOf>,
)>;
type Touched = Or<((Changed<GlobalTransform>, HasGeometry), Reshaped)>;

#[derive(SystemParam)]
pub(super) struct Removals<'w, 's> {
    meshes: RemovedComponents<'w, 's, Mesh3d>,
    shapes: RemovedComponents<'w, 's, NavShape>,
    links: RemovedComponents<'w, 's, NavLink>,
    areas: RemovedComponents<'w, 's, NavArea>,
    doors: RemovedComponents<'w, 's, NavDoor>,
    ready_made: RemovedComponents<'w, 's, NavReadyMade>,
    baked: RemovedComponents<'w, 's, NavBaked>,
    marks: RemovedComponents<'w, 's, NavGeometry>,
    parents: RemovedComponents<'w, 's, ChildOf>,
    exclusions: RemovedComponents<'w, 's, NavIgnore>,
}

/// Whether anything has happened this frame that could change the bake.
pub(super) fn level_changed(
    touched: Query<Entity, Touched>,
    mut removed: Removals,
    mesh_events: Option<MessageReader<AssetEvent<Mesh>>>,
    world_events: Option<MessageReader<AssetEvent<NavWorld>>>,
    hierarchy: Hierarchy,
    costs: Res<AreaCosts>,
    mut sources: ResMut<Sources>,
) -> bool {
    let Removals { meshes, shapes, links, areas, doors, ready_made, baked, marks, parents, exclusions } = &mut removed;
    let pieces = meshes
        .read()
        .chain(shapes.read())
        .chain(links.read())
        .chain(areas.read())
        .chain(doors.read())
        .chain(ready_made.read())
        .chain(baked.read());
    let removed = pieces.chain(marks.read()).chain(parents.read()).chain(exclusions.read());
    let matters = |&entity: &Entity| sources.entities.contains(&entity) || hierarchy.is_in_level(entity);
    // Counting, not stopping at the first, so that no removal is left to be read in the next frame.
    let changes = touched.iter().chain(removed).filter(matters).count()
        + forget_edited(mesh_events, &mut sources.meshes)
        + forget_edited(world_events, &mut sources.worlds);
    changes > 0 || costs.is_changed()
}

/// Drops what was read from assets that have been edited since, and counts them.
fn forget_edited<Edited: Asset, Read>(
    events: Option<MessageReader<AssetEvent<Edited>>>,
    read: &mut FxHashMap<AssetId<Edited>, Read>,
) -> usize {
    let is_known_edit =
        |event: &&AssetEvent<Edited>| matches!(event, AssetEvent::Modified { id } if read.remove(id).is_some());
    events.map_or(0, |mut events| events.read().filter(is_known_edit).count())
}
