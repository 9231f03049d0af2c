//! Gives each NPC a figure, and moves its limbs.

use std::collections::HashMap;

use bevy::prelude::*;
use wayglass::BakeSettings;
use wayglass::level::LinkKind;
use wayglass::plugin::{AgentProgress, NavAgent, OnLink};

use super::cutaway::Cutaway;
use super::lab::Tab;
use super::low_poly::matt;
use super::npcs::Npc;
use super::outfits::{MODEL_HEIGHT, MODEL_RADIUS, SKINS, at_height, limbs, pawn, torso};
use super::{Phase, Stage};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (dress, animate).chain().in_set(Phase::Show));
}

#[derive(Component)]
struct Gait {
    body: Entity,
    /// Each limb, and how far it swings forwards at the start of a stride, in radians.
    limbs: Vec<(Entity, f32)>,
    /// Half a turn for each footfall.
    phase: f32,
    /// From 0 when it stands to 1 when it walks.
    vigour: f32,
}

/// A body, and each limb with its joint and its swing.
type Outfit = (Handle<Mesh>, Vec<(Handle<Mesh>, Vec3, f32)>);

/// Figures that look alike share their meshes, so that the renderer can draw them together.
#[derive(Default)]
struct Wardrobe {
    material: Option<Handle<StandardMaterial>>,
    outfits: HashMap<([u8; 4], usize, bool), Outfit>,
}

fn dress(
    npcs: Query<(Entity, &Npc), Added<Npc>>,
    stage: Res<Stage>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut wardrobe: Local<Wardrobe>,
    mut commands: Commands,
) {
    /// In a larger crowd, nobody's limbs could be made out.
    const MOST_WITH_LIMBS: usize = 150;

    let is_plain = stage.level.npcs.len() > MOST_WITH_LIMBS;
    for (index, (entity, npc)) in npcs.iter().enumerate() {
        let material = wardrobe.material.get_or_insert_with(|| materials.add(matt())).clone();
        let skin = index / 2 % SKINS.len();
        let outfit =
            wardrobe.outfits.entry((npc.colour.to_srgba().to_u8_array(), skin, is_plain)).or_insert_with(|| {
                let body = meshes.add(if is_plain { pawn } else { torso }(npc.colour, SKINS[skin]).build());
                let limbs = limbs(npc.colour, SKINS[skin]).into_iter().filter(|_| !is_plain);
                (body, limbs.map(|(model, joint, swing)| (meshes.add(model.build()), joint, swing)).collect())
            });
        let mut attach = |mesh: &Handle<Mesh>, joint: Vec3, parent: Entity| {
            commands
                .spawn((
                    Mesh3d(mesh.clone()),
                    MeshMaterial3d(material.clone()),
                    Transform::from_translation(joint),
                    ChildOf(parent),
                ))
                .id()
        };
        let body = attach(&outfit.0, Vec3::ZERO, entity);
        let limbs = outfit.1.iter().map(|(mesh, joint, swing)| (attach(mesh, *joint, body), *swing)).collect();
        commands.entity(entity).insert(Gait { body, limbs, phase: index as f32, vigour: 0.0 });
    }
}

type Figure<'a> =
    (&'a NavAgent, &'a AgentProgress, Option<&'a OnLink>, &'a Transform, &'a mut Gait, &'a mut Visibility);

fn animate(
    mut npcs: Query<Figure>,
    mut joints: Query<&mut Transform, Without<Gait>>,
    settings: Res<BakeSettings>,
    cutaway: Res<Cutaway>,
    tab: Res<Tab>,
    time: Res<Time>,
) {
    /// The length of one step, and the height of the bob, in the model's metres.
    const STEP: f32 = 0.65;
    const BOB: f32 = 0.07;

    for (agent, progress, link, transform, mut gait, mut visibility) in &mut npcs {
        let size = agent.size.unwrap_or(settings.agent);
        let stature = size.height / MODEL_HEIGHT;
        let girth = (size.radius / MODEL_RADIUS).max(stature * 0.7).min(stature * 2.0);
        // A teleport thins it to nothing, and fills it out again at the far end.
        let teleport = link.filter(|link| link.0.kind == LinkKind::Teleport);
        let girth = girth * teleport.map_or(1.0, |link| (2.0 * link.0.share - 1.0).abs().max(0.01));
        let is_hidden = transform.translation.y > cutaway.height() || !tab.is_alive();
        visibility.set_if_neq(if is_hidden { Visibility::Hidden } else { Visibility::Inherited });

        let is_climbing = link.is_some_and(|link| link.0.kind == LinkKind::Ladder);
        let speed = if is_climbing { agent.speed } else { progress.velocity().length() } / stature;
        gait.phase = (gait.phase + std::f32::consts::PI * speed / STEP * time.delta_secs()) % std::f32::consts::TAU;
        gait.vigour.smooth_nudge(&speed.min(1.0), 10.0, time.delta_secs());
        let (stride, bob) = (gait.phase.sin() * gait.vigour, gait.phase.cos().abs() * gait.vigour);
        if let Ok(mut body) = joints.get_mut(gait.body) {
            *body = at_height(bob * BOB * stature)
                .with_rotation(Quat::from_euler(EulerRot::XYZ, -0.07 * gait.vigour, 0.0, 0.04 * stride))
                .with_scale(Vec3::new(girth, stature, girth));
        }
        for &(limb, swing) in &gait.limbs {
            if let Ok(mut joint) = joints.get_mut(limb) {
                joint.rotation = Quat::from_rotation_x(swing * stride);
            }
        }
    }
}
