//! Attaches a model to each NPC, scales it to the agent, and plays its walk cycle.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use super::character_model::{CharacterModel, MODEL_HEIGHT, MODEL_RADIUS, SKIN_COLOURS};
use super::npc::Npc;
use crate::sandbox::levels::CurrentLevel;
use crate::sandbox::prelude::*;
use crate::sandbox::view::Cutaway;

/// A larger crowd gets the simple model, since nobody's limbs could be made out.
const MAX_DETAILED_NPCS: usize = 150;

/// The length of one step, in metres at the model's own scale.
const STEP_LENGTH: f32 = 0.65;

/// How far the body rises with each step, in metres at the model's own scale.
const BOB_HEIGHT: f32 = 0.07;

/// How quickly a character blends between standing and walking, as a decay rate per second.
const BLEND_RATE: f32 = 10.0;

#[derive(Component)]
pub struct WalkCycle {
    body: Entity,
    /// Each limb, and how far it swings, in radians.
    limbs: Vec<(Entity, f32)>,
    /// In radians. Each step is half a turn.
    phase: f32,
    /// From 0 when standing to 1 when walking.
    blend: f32,
}

/// The colour of the clothes, the index of the skin colour, and whether the model is the simple one.
type Appearance = ([u8; 4], usize, bool);

/// NPCs that look alike share their meshes, so that the renderer can batch them.
pub fn attach_models(
    npcs: Query<(Entity, &Npc), Added<Npc>>,
    current: Res<CurrentLevel>,
    mut assets: MeshAssets,
    mut models: Local<HashMap<Appearance, CharacterModel>>,
    mut commands: Commands,
) {
    let is_simple = current.level.npcs.len() > MAX_DETAILED_NPCS;
    let build = if is_simple { CharacterModel::simple } else { CharacterModel::detailed };
    for (index, (entity, npc)) in npcs.iter().enumerate() {
        let skin = index / 2 % SKIN_COLOURS.len();
        let key = (npc.colour.to_srgba().to_u8_array(), skin, is_simple);
        let model = models.entry(key).or_insert_with(|| build(npc.colour, SKIN_COLOURS[skin], &mut assets.meshes));
        let mut attach = |mesh: &Handle<Mesh>, joint: Vec3, parent: Entity| {
            let look = (Mesh3d(mesh.clone()), MeshMaterial3d(assets.materials.matte.clone()));
            commands.spawn((look, Transform::from_translation(joint), ChildOf(parent))).id()
        };
        let body = attach(&model.body, Vec3::ZERO, entity);
        let limbs = model.limbs.iter().map(|limb| (attach(&limb.mesh, limb.joint, body), limb.swing)).collect();
        commands.entity(entity).insert(WalkCycle { body, limbs, phase: index as f32, blend: 0.0 });
    }
}

type Character<'a> =
    (&'a NavAgent, &'a AgentProgress, Option<&'a OnLink>, &'a Transform, &'a mut WalkCycle, &'a mut Visibility);

pub fn animate(
    mut npcs: Query<Character>,
    mut joints: Query<&mut Transform, Without<WalkCycle>>,
    settings: Res<BakeSettings>,
    cutaway: Res<Cutaway>,
    tab: Res<Tab>,
    time: Res<Time>,
) {
    for (agent, progress, link, transform, mut cycle, mut visibility) in &mut npcs {
        let is_hidden = transform.translation.y > cutaway.height() || !tab.is_simulating();
        visibility.set_if_neq(if is_hidden { Visibility::Hidden } else { Visibility::Inherited });

        let size = agent.size.unwrap_or(settings.agent);
        let height_scale = size.height / MODEL_HEIGHT;
        let width_scale = (size.radius / MODEL_RADIUS).max(height_scale * 0.7).min(height_scale * 2.0);
        // A teleporting NPC shrinks to a line, and grows again at the far end.
        let teleport = link.filter(|link| link.0.kind == LinkKind::Teleport);
        let width_scale = width_scale * teleport.map_or(1.0, |link| (2.0 * link.0.share - 1.0).abs().max(0.01));

        let is_climbing = link.is_some_and(|link| link.0.kind == LinkKind::Ladder);
        let speed = if is_climbing { agent.speed } else { progress.velocity().length() } / height_scale;
        cycle.phase = (cycle.phase + PI * speed / STEP_LENGTH * time.delta_secs()) % TAU;
        cycle.blend.smooth_nudge(&speed.min(1.0), BLEND_RATE, time.delta_secs());
        let (stride, bob) = (cycle.phase.sin() * cycle.blend, cycle.phase.cos().abs() * cycle.blend);
        if let Ok(mut body) = joints.get_mut(cycle.body) {
            *body = Transform::from_xyz(0.0, bob * BOB_HEIGHT * height_scale, 0.0)
                .with_rotation(Quat::from_euler(EulerRot::XYZ, -0.07 * cycle.blend, 0.0, 0.04 * stride))
                .with_scale(Vec3::new(width_scale, height_scale, width_scale));
        }
        for &(limb, swing) in &cycle.limbs {
            if let Ok(mut joint) = joints.get_mut(limb) {
                joint.rotation = Quat::from_rotation_x(swing * stride);
            }
        }
    }
}
