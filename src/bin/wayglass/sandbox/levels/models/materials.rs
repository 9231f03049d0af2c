//! A glTF material as Bevy's own. Whatever is missing or makes no sense gets its default.

use std::collections::HashMap;

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use serde::Deserialize;
use serde_json::Value;

/// One of a file's textures, and whether it holds colours as opposed to plain numbers.
pub type TextureUse = (usize, bool);

pub fn or<'a, T: Deserialize<'a>>(value: &'a Value, default: T) -> T {
    T::deserialize(value).unwrap_or(default)
}

pub fn all(file: &Value) -> impl Iterator<Item = &Value> {
    file["materials"].as_array().into_iter().flatten()
}

/// The base colour's, the glow's, and the one for metal and roughness.
pub fn texture_uses(material: &Value) -> [Option<TextureUse>; 3] {
    let surface = &material["pbrMetallicRoughness"];
    let textures = [
        (&surface["baseColorTexture"], true),
        (&material["emissiveTexture"], true),
        (&surface["metallicRoughnessTexture"], false),
    ];
    textures.map(|(texture, is_colour)| Some((or(&texture["index"], None)?, is_colour)))
}

pub fn convert(material: &Value, textures: &HashMap<TextureUse, Handle<Image>>) -> StandardMaterial {
    let (surface, uses) = (&material["pbrMetallicRoughness"], texture_uses(material));
    let [colour_texture, glow_texture, metal_texture] = uses.map(|texture| textures.get(&texture?).cloned());
    // A factor that a missing texture was meant to scale would be far too strong alone.
    let [lacks_colour, lacks_glow, lacks_metal] =
        uses.map(|texture| texture.is_some_and(|texture| !textures.contains_key(&texture)));
    let colour = LinearRgba::from_f32_array(or(&surface["baseColorFactor"], [1.0; 4]));
    let glow = LinearRgba::from_f32_array_no_alpha(or(&material["emissiveFactor"], [0.0; 3]));
    let double_sided = material["doubleSided"] == true;
    StandardMaterial {
        base_color: if lacks_colour { (colour * 0.4).with_alpha(colour.alpha) } else { colour }.into(),
        base_color_texture: colour_texture,
        emissive: if lacks_glow { LinearRgba::BLACK } else { glow },
        emissive_texture: glow_texture,
        metallic: if lacks_metal { 0.0 } else { or(&surface["metallicFactor"], 1.0) },
        perceptual_roughness: or(&surface["roughnessFactor"], 1.0),
        metallic_roughness_texture: metal_texture,
        alpha_mode: match material["alphaMode"].as_str() {
            Some("MASK") => AlphaMode::Mask(or(&material["alphaCutoff"], 0.5)),
            Some("BLEND") => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        double_sided,
        cull_mode: (!double_sided).then_some(Face::Back),
        unlit: material["extensions"]["KHR_materials_unlit"].is_object(),
        uv_transform: uv_transform(&surface["baseColorTexture"]["extensions"]["KHR_texture_transform"]),
        ..default()
    }
}

fn uv_transform(json: &Value) -> Affine2 {
    let (scale, offset) = (or(&json["scale"], [1.0; 2]), or(&json["offset"], [0.0; 2]));
    Affine2::from_scale_angle_translation(scale.into(), -or(&json["rotation"], 0.0_f32), offset.into())
}
