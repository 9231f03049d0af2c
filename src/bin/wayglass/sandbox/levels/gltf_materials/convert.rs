//! Converts a glTF material to Bevy's. A value that is missing or invalid gets its default.

use std::collections::HashMap;

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use serde::Deserialize;
use serde_json::Value;

/// A texture's index in its file, and whether it holds sRGB colours as opposed to linear data.
pub type TextureUse = (usize, bool);

pub fn read_or<'a, T: Deserialize<'a>>(value: &'a Value, default: T) -> T {
    T::deserialize(value).unwrap_or(default)
}

pub fn materials(file: &Value) -> impl Iterator<Item = &Value> {
    file["materials"].as_array().into_iter().flatten()
}

/// A material's base colour, emissive and metallic-roughness textures.
pub fn texture_uses(material: &Value) -> [Option<TextureUse>; 3] {
    let pbr = &material["pbrMetallicRoughness"];
    let textures = [
        (&pbr["baseColorTexture"], true),
        (&material["emissiveTexture"], true),
        (&pbr["metallicRoughnessTexture"], false),
    ];
    textures.map(|(texture, is_srgb)| Some((read_or(&texture["index"], None)?, is_srgb)))
}

pub fn to_bevy(material: &Value, textures: &HashMap<TextureUse, Handle<Image>>) -> StandardMaterial {
    let (pbr, uses) = (&material["pbrMetallicRoughness"], texture_uses(material));
    let [colour_texture, emissive_texture, metal_texture] = uses.map(|texture| textures.get(&texture?).cloned());
    // A factor is meant to be multiplied by its texture, and would be far too strong without it.
    let [lacks_colour, lacks_emissive, lacks_metal] =
        uses.map(|texture| texture.is_some_and(|texture| !textures.contains_key(&texture)));
    let colour = LinearRgba::from_f32_array(read_or(&pbr["baseColorFactor"], [1.0; 4]));
    let emissive = LinearRgba::from_f32_array_no_alpha(read_or(&material["emissiveFactor"], [0.0; 3]));
    let double_sided = material["doubleSided"] == true;
    StandardMaterial {
        base_color: if lacks_colour { (colour * 0.4).with_alpha(colour.alpha) } else { colour }.into(),
        base_color_texture: colour_texture,
        emissive: if lacks_emissive { LinearRgba::BLACK } else { emissive },
        emissive_texture,
        metallic: if lacks_metal { 0.0 } else { read_or(&pbr["metallicFactor"], 1.0) },
        perceptual_roughness: read_or(&pbr["roughnessFactor"], 1.0),
        metallic_roughness_texture: metal_texture,
        alpha_mode: match material["alphaMode"].as_str() {
            Some("MASK") => AlphaMode::Mask(read_or(&material["alphaCutoff"], 0.5)),
            Some("BLEND") => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        double_sided,
        cull_mode: (!double_sided).then_some(Face::Back),
        unlit: material["extensions"]["KHR_materials_unlit"].is_object(),
        uv_transform: uv_transform(&pbr["baseColorTexture"]["extensions"]["KHR_texture_transform"]),
        ..default()
    }
}

fn uv_transform(json: &Value) -> Affine2 {
    let (scale, offset) = (read_or(&json["scale"], [1.0; 2]), read_or(&json["offset"], [0.0; 2]));
    Affine2::from_scale_angle_translation(scale.into(), -read_or(&json["rotation"], 0.0_f32), offset.into())
}
