//! Draws the selected stage of the bake in the world.

use bevy::light::NotShadowCaster;
use wayglass::{BakeStage, Meaning};

use super::stages::BakeStages;
use crate::sandbox::levels::LevelEntities;
use crate::sandbox::prelude::*;
use crate::sandbox::view::{Cutaway, Scenery};

/// How far floor floats above the scenery, in metres, so that the two do not z-fight.
const FLOOR_LIFT: Vec3 = Vec3::new(0.0, 0.06, 0.0);

/// How far lines float above the scenery, in metres: over the floor.
const LINE_LIFT: Vec3 = Vec3::new(0.0, 0.09, 0.0);

/// How far a floor cell's sides hang down, in metres: what a slope of 45° rises in a cell of the default size.
const SKIRT_DEPTH: f32 = 0.2;

/// In degrees. Hues that are this far apart in turn stay well spread, however many there are.
const GOLDEN_ANGLE: f32 = 137.508;

pub fn draw(
    (tab, stages, cutaway): (Res<Tab>, Res<BakeStages>, Res<Cutaway>),
    mut picture: LevelEntities<(Option<usize>, f32)>,
    mut scenery: Single<&mut Visibility, With<Scenery>>,
    mut assets: MeshAssets,
    mut gizmos: ResMut<Assets<GizmoAsset>>,
) {
    let selected = stages.selected.filter(|&index| *tab == Tab::Bake && index < stages.all().len());
    let cut_height = cutaway.height();
    if !picture.clear_if_stale((selected, cut_height)) {
        return;
    }
    let stage = selected.map(|index| &stages.all()[index]);
    // Solid boxes take the scenery's place.
    let is_solid = stage.is_some_and(|stage| stage.boxes.iter().any(|&(_, meaning)| meaning == Meaning::Solid));
    **scenery = if is_solid { Visibility::Hidden } else { Visibility::Inherited };
    let Some(stage) = stage else { return };

    picture.spawn(assets.matte(boxes(stage, cut_height))).insert_if(NotShadowCaster, || !is_solid);
    picture.spawn(Gizmo { handle: gizmos.add(lines(stage, cut_height)), depth_bias: -0.0006, ..default() });
}

fn boxes(stage: &BakeStage, cut_height: f32) -> FlatMesh {
    // The bottom of a box is never seen.
    let cube: Vec<_> =
        triangles_of(Cuboid::from_length(1.0)).filter(|face| face.iter().any(|corner| corner.y > 0.0)).collect();
    let mut mesh = FlatMesh::default();
    for &([min, max], meaning) in stage.boxes.iter().filter(|([min, _], _)| min.y <= cut_height) {
        let (max, colour) = (max.with_y(max.y.min(cut_height)), colour(meaning));
        if max.y > min.y {
            cube.iter().for_each(|face| mesh.add(face.map(|corner| min + (corner + 0.5) * (max - min)), colour));
        } else {
            mesh.add_quad_with_skirt(min, max + FLOOR_LIFT, SKIRT_DEPTH, colour);
        }
    }
    mesh
}

fn lines(stage: &BakeStage, cut_height: f32) -> GizmoAsset {
    let mut lines = GizmoAsset::new();
    for &([from, to], meaning) in stage.lines.iter().filter(|([from, to], _)| from.y.min(to.y) <= cut_height) {
        let colour = if meaning == Meaning::Solid { Color::srgb(0.05, 0.1, 0.4) } else { colour(meaning) };
        lines.line(from + LINE_LIFT, to + LINE_LIFT, colour);
    }
    lines
}

fn colour(meaning: Meaning) -> Color {
    match meaning {
        Meaning::Floor => Color::srgb(0.2, 0.55, 0.9),
        Meaning::Rejected => Color::srgb(0.95, 0.2, 0.1),
        Meaning::Group(group) => {
            // A large number would lose its last digits as a float.
            let group = group % 997;
            Color::oklch([0.78, 0.5, 0.64][group as usize % 3], 0.15, group as f32 * GOLDEN_ANGLE % 360.0)
        }
        _ => Color::srgb(0.62, 0.62, 0.68),
    }
}
