//! The shapes that an NPC's figure is made of.

use bevy::prelude::*;

use super::low_poly::{LowPoly, ball};

/// The figure is modelled this tall and this wide, and then scaled to the agent.
pub const MODEL_HEIGHT: f32 = 1.8;

pub const MODEL_RADIUS: f32 = 0.3;

pub const SKINS: [Color; 3] =
    [Color::srgb(0.96, 0.78, 0.62), Color::srgb(0.78, 0.56, 0.38), Color::srgb(0.52, 0.35, 0.24)];

const LEATHER: Color = Color::srgb(0.3, 0.22, 0.17);

fn frustum(radius_bottom: f32, radius_top: f32, height: f32) -> Mesh {
    ConicalFrustum { radius_top, radius_bottom, height }.mesh().resolution(8).build()
}

pub fn at_height(y: f32) -> Transform {
    Transform::from_xyz(0.0, y, 0.0)
}

/// The body and the head, facing −Z.
pub fn torso(clothes: Color, skin: Color) -> LowPoly {
    let eye = |x: f32| Transform::from_xyz(x, 1.43, -0.225);
    LowPoly::default()
        .with(frustum(0.3, 0.19, 0.72), at_height(0.8), clothes)
        .with(frustum(0.275, 0.262, 0.08), at_height(0.72), LEATHER)
        .with(ball(0.25), at_height(1.39), skin)
        .with(Cuboid::new(0.07, 0.08, 0.1), Transform::from_xyz(0.0, 1.35, -0.26), skin.darker(0.05))
        .with(Cuboid::new(0.045, 0.07, 0.03), eye(-0.09), Color::BLACK)
        .with(Cuboid::new(0.045, 0.07, 0.03), eye(0.09), Color::BLACK)
        .with(frustum(0.3, 0.22, 0.05), at_height(1.55), clothes.darker(0.05))
        .with(frustum(0.22, 0.06, 0.24), at_height(1.68), clothes)
}

pub fn limbs(clothes: Color, skin: Color) -> [(LowPoly, Vec3, f32); 4] {
    let leg = || LowPoly::default().with(Cuboid::new(0.14, 0.55, 0.16), at_height(-0.275), LEATHER);
    let arm = || {
        let sleeve = LowPoly::default().with(Cuboid::new(0.1, 0.4, 0.12), at_height(-0.2), clothes.darker(0.04));
        sleeve.with(Cuboid::from_length(0.1), at_height(-0.45), skin)
    };
    [(leg(), -0.11, 0.55, 0.7), (leg(), 0.11, 0.55, -0.7), (arm(), -0.28, 1.12, -0.6), (arm(), 0.28, 1.12, 0.6)]
        .map(|(model, x, y, swing)| (model, Vec3::new(x, y, 0.0), swing))
}

/// A figure in one piece, with a tenth of the triangles.
pub fn pawn(clothes: Color, skin: Color) -> LowPoly {
    let cone = |bottom, top, height| {
        ConicalFrustum { radius_top: top, radius_bottom: bottom, height }.mesh().resolution(5).build()
    };
    LowPoly::default().with(cone(0.3, 0.17, 1.25), at_height(0.625), clothes).with(
        cone(0.2, 0.17, 0.4),
        at_height(1.45),
        skin,
    )
}
