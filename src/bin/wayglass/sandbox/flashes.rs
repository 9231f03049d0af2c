//! Makes the tiles that have just been baked again flash.

use bevy::prelude::*;
use wayglass::Pathfinder;

use super::Phase;
use super::lab::Tab;
use super::low_poly::{LowPoly, Wash, spawn_wash};

pub fn plugin(app: &mut App) {
    app.init_resource::<Flashes>()
        .add_systems(Startup, spawn_wash::<Glow>)
        .add_systems(Update, (note, draw).chain().in_set(Phase::Show));
}

const SECONDS: f32 = 0.9;
const COLOUR: Color = Color::srgb(1.0, 0.98, 0.75);

#[derive(Resource, Default)]
pub struct Flashes {
    /// Two opposite corners of each tile, and how many seconds it has left.
    tiles: Vec<([Vec3; 2], f32)>,
    /// How many tiles the latest change touched.
    pub latest: usize,
    known: Pathfinder,
}

#[derive(Component, Default)]
struct Glow;

fn note(pathfinder: Res<Pathfinder>, mut flashes: ResMut<Flashes>) {
    if flashes.known.shares_world_with(&pathfinder) {
        return;
    }
    let earlier = std::mem::replace(&mut flashes.known, pathfinder.clone());
    let (old, new) = (earlier.world(), pathfinder.world());
    let is_an_edit = old.emptiness().is_none() && new.emptiness().is_none() && old.settings() == new.settings();
    let changes = if is_an_edit { new.changes_since(old) } else { Vec::new() };
    flashes.latest = changes.len();
    // The storey that shows is the one that changed.
    let height = changes
        .iter()
        .flat_map(|change| change.lost.into_iter().chain(change.gained))
        .map(|[min, _]| min.y)
        .reduce(f32::min);
    for change in changes {
        let corners = change.bounds.map(|corner| corner.with_y(height.unwrap_or(change.bounds[0].y) + 0.09));
        flashes.tiles.retain(|(other, _)| other[0].distance(corners[0]) > 1.0);
        flashes.tiles.push((corners, SECONDS));
    }
}

fn draw(
    mut flashes: ResMut<Flashes>,
    (tab, time): (Res<Tab>, Res<Time<Real>>),
    mut wash: Wash<Glow>,
    mut lines: Gizmos,
) {
    if flashes.tiles.is_empty() {
        return;
    }
    // A cart keeps its tiles flashing, which is best left faint unless the user is editing.
    let strength = if *tab == Tab::Edit { 0.4 } else { 0.08 };
    let mut model = LowPoly::default();
    flashes.tiles.retain_mut(|([min, max], left)| {
        *left -= time.delta_secs().min(0.1);
        let share = (*left / SECONDS).max(0.0);
        model.add_patch(*min, *max, COLOUR.with_alpha(strength * share * share));
        lines.lineloop(
            [*min, min.with_x(max.x), *max, min.with_z(max.z)],
            COLOUR.with_alpha((4.0 * strength * share).min(1.0)),
        );
        *left > 0.0
    });
    wash.show(model);
}
