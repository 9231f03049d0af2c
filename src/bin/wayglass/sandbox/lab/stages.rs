//! Shows one stage of the bake in the world.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use wayglass::{BakeStage, Meaning, Pathfinder, bake_stages};

use super::Tab;
use super::asked::Asked;
use crate::sandbox::cutaway::Cutaway;
use crate::sandbox::job::Job;
use crate::sandbox::low_poly::{LowPoly, matt, triangles_of};
use crate::sandbox::scenery::Scenery;
use crate::sandbox::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.init_resource::<Stages>().add_systems(
        Update,
        (
            (|mut stages: ResMut<Stages>| *stages = default()).in_set(Phase::Populate),
            record.in_set(Phase::Act),
            what_to_show.pipe(show).in_set(Phase::Show),
        ),
    );
}

#[derive(Resource, Default)]
pub struct Stages {
    pub all: Vec<BakeStage>,
    pub chosen: Option<usize>,
    pub(super) job: Job<Vec<BakeStage>>,
    asked: Asked<()>,
}

#[derive(Component)]
struct Picture;

/// The plugin keeps only the finished world, so the level is baked once more, with each stage kept.
fn record(
    tab: Res<Tab>,
    stage: Res<Stage>,
    pathfinder: Res<Pathfinder>,
    state: Res<wayglass::plugin::BakeState>,
    mut stages: ResMut<Stages>,
) {
    if let Some(all) = stages.job.take() {
        stages.all = all;
    }
    let is_wanted =
        *tab == Tab::Bake && stage.level.ready_made.is_none() && *state == wayglass::plugin::BakeState::Ready;
    if is_wanted && !stage.is_changed() && stages.asked.is_new(&pathfinder, ()) {
        let (triangles, settings) = (stage.level.triangles(), *pathfinder.world().settings());
        (stages.all, stages.job) =
            (Vec::new(), Job::start(move |progress| bake_stages(&triangles, &settings, progress).ok()));
    }
}

/// The stage to show, if that has changed, and the height to cut it at.
fn what_to_show(
    tab: Res<Tab>,
    stages: Res<Stages>,
    cutaway: Res<Cutaway>,
    mut shown: Local<(Option<usize>, f32)>,
) -> Option<(Option<usize>, f32)> {
    let wanted = (stages.chosen.filter(|&chosen| *tab == Tab::Bake && chosen < stages.all.len()), cutaway.height());
    (std::mem::replace(&mut *shown, wanted) != wanted).then_some(wanted)
}

fn colour(meaning: Meaning) -> Color {
    match meaning {
        Meaning::Floor => Color::srgb(0.2, 0.55, 0.9),
        Meaning::Rejected => Color::srgb(0.95, 0.2, 0.1),
        Meaning::Group(group) => {
            let group = group % 997;
            Color::oklch([0.78, 0.5, 0.64][group as usize % 3], 0.15, group as f32 * 137.508 % 360.0)
        }
        _ => Color::srgb(0.62, 0.62, 0.68),
    }
}

fn show(
    In(change): In<Option<(Option<usize>, f32)>>,
    stages: Res<Stages>,
    old: Query<Entity, With<Picture>>,
    mut scenery: Single<&mut Visibility, With<Scenery>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut gizmos: ResMut<Assets<GizmoAsset>>,
    mut commands: Commands,
) {
    /// How far floor and lines float above the scenery, in metres.
    const LIFT: Vec3 = Vec3::new(0.0, 0.06, 0.0);
    /// What a slope of 45° rises in a cell of the usual size, in metres.
    const SKIRT: f32 = 0.2;

    let Some((chosen, cut)) = change else { return };
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let stage = chosen.map(|chosen| &stages.all[chosen]);
    // Solid boxes take the scenery's place.
    let is_solid = stage.is_some_and(|stage| stage.boxes.iter().any(|&(_, meaning)| meaning == Meaning::Solid));
    **scenery = if is_solid { Visibility::Hidden } else { Visibility::Inherited };
    let Some(stage) = stage else { return };

    let cube: Vec<_> = triangles_of(Cuboid::from_length(1.0))
        .filter(|triangle| triangle.iter().any(|corner| corner.y > 0.0))
        .collect();
    let mut model = LowPoly::default();
    for &([min, max], meaning) in stage.boxes.iter().filter(|([min, _], _)| min.y <= cut) {
        let max = max.with_y(max.y.min(cut));
        match max.y > min.y {
            true => cube
                .iter()
                .for_each(|face| model.add(face.map(|corner| min + (corner + 0.5) * (max - min)), colour(meaning))),
            false => model.add_terrace(min, max + LIFT, SKIRT, colour(meaning)),
        }
    }
    let mut picture = commands.spawn((
        Picture,
        Mesh3d(meshes.add(model.build())),
        MeshMaterial3d(materials.add(matt())),
        NoFrustumCulling,
    ));
    picture.insert_if(NotShadowCaster, || !is_solid);

    let mut lines = GizmoAsset::new();
    for &([from, to], meaning) in stage.lines.iter().filter(|([from, to], _)| from.y.min(to.y) <= cut) {
        lines.line(
            from + LIFT * 1.5,
            to + LIFT * 1.5,
            if meaning == Meaning::Solid { Color::srgb(0.05, 0.1, 0.4) } else { colour(meaning) },
        );
    }
    commands.spawn((Picture, Gizmo { handle: gizmos.add(lines), depth_bias: -0.0006, ..default() }));
}
