//! The low-poly meshes that an NPC is made of. They face −Z.

use crate::sandbox::prelude::*;

/// The height at which the character is modelled, in metres. It is scaled to the agent's height.
pub const MODEL_HEIGHT: f32 = 1.8;

/// The radius at which the character is modelled, in metres.
pub const MODEL_RADIUS: f32 = 0.3;

pub const SKIN_COLOURS: [Color; 3] =
    [Color::srgb(0.96, 0.78, 0.62), Color::srgb(0.78, 0.56, 0.38), Color::srgb(0.52, 0.35, 0.24)];

const LEATHER: Color = Color::srgb(0.3, 0.22, 0.17);

pub struct Limb {
    pub mesh: Handle<Mesh>,
    pub joint: Vec3,
    /// How far it swings forwards at the start of a stride, in radians.
    pub swing: f32,
}

pub struct CharacterModel {
    pub body: Handle<Mesh>,
    pub limbs: Vec<Limb>,
}

impl CharacterModel {
    pub fn detailed(clothes: Color, skin: Color, meshes: &mut Assets<Mesh>) -> Self {
        let eye = |x: f32| Transform::from_xyz(x, 1.43, -0.225);
        let body = FlatMesh::default()
            .with(frustum(0.3, 0.19, 0.72, 8), at_height(0.8), clothes)
            .with(frustum(0.275, 0.262, 0.08, 8), at_height(0.72), LEATHER)
            .with(ball(0.25), at_height(1.39), skin)
            .with(Cuboid::new(0.07, 0.08, 0.1), Transform::from_xyz(0.0, 1.35, -0.26), skin.darker(0.05))
            .with(Cuboid::new(0.045, 0.07, 0.03), eye(-0.09), Color::BLACK)
            .with(Cuboid::new(0.045, 0.07, 0.03), eye(0.09), Color::BLACK)
            .with(frustum(0.3, 0.22, 0.05, 8), at_height(1.55), clothes.darker(0.05))
            .with(frustum(0.22, 0.06, 0.24, 8), at_height(1.68), clothes);
        let leg = FlatMesh::default().with(Cuboid::new(0.14, 0.55, 0.16), at_height(-0.275), LEATHER);
        let sleeve = FlatMesh::default().with(Cuboid::new(0.1, 0.4, 0.12), at_height(-0.2), clothes.darker(0.04));
        let arm = sleeve.with(Cuboid::from_length(0.1), at_height(-0.45), skin);
        let [body, leg, arm] = [body, leg, arm].map(|part| meshes.add(part.build()));
        let limbs = [-1.0, 1.0].into_iter().flat_map(|side| {
            let leg = Limb { mesh: leg.clone(), joint: Vec3::new(0.11 * side, 0.55, 0.0), swing: -0.7 * side };
            [leg, Limb { mesh: arm.clone(), joint: Vec3::new(0.28 * side, 1.12, 0.0), swing: 0.6 * side }]
        });
        Self { body, limbs: limbs.collect() }
    }

    /// A character in one piece, with a tenth of the triangles, for large crowds.
    pub fn simple(clothes: Color, skin: Color, meshes: &mut Assets<Mesh>) -> Self {
        let body = FlatMesh::default().with(frustum(0.3, 0.17, 1.25, 5), at_height(0.625), clothes);
        let body = body.with(frustum(0.2, 0.17, 0.4, 5), at_height(1.45), skin);
        Self { body: meshes.add(body.build()), limbs: Vec::new() }
    }
}

fn frustum(radius_bottom: f32, radius_top: f32, height: f32, sides: u32) -> Mesh {
    ConicalFrustum { radius_top, radius_bottom, height }.mesh().resolution(sides).build()
}

fn at_height(y: f32) -> Transform {
    Transform::from_xyz(0.0, y, 0.0)
}
