//! Decodes a glTF file's textures. A texture that is missing, broken or in an unknown format is left out.

use std::collections::{BTreeSet, HashMap};

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use image::{DynamicImage, ImageReader};
use serde_json::Value;
use wayglass::level::looks::Looks;
use wayglass::slices::pause;

use super::convert::{TextureUse, materials, read_or, texture_uses};

/// A larger texture is scaled down to this many pixels each way, which every GPU can take.
const MAX_SIZE: u32 = 2048;

/// Once a file's decoded textures hold this many bytes, the rest are left out, so that memory does not run out.
const MAX_DECODED_BYTES: usize = 1 << 30;

pub struct Textures {
    decoded: Vec<(TextureUse, Image)>,
    pub missing: usize,
}

impl Textures {
    /// Takes the encoded images out of `looks`.
    pub async fn decode(looks: &mut Looks) -> Self {
        let encoded = std::mem::take(&mut looks.images);
        let uses: BTreeSet<TextureUse> = materials(&looks.json).flat_map(texture_uses).flatten().collect();
        let mut bytes_left = MAX_DECODED_BYTES;
        let mut decode = |&(index, is_srgb): &TextureUse| {
            let texture = looks.json["textures"].get(index).filter(|_| bytes_left > 0)?;
            let bytes = encoded.get(read_or(&texture["source"], usize::MAX))?.as_ref()?;
            let mut image = with_mipmaps(decode_image(bytes)?, is_srgb);
            bytes_left = bytes_left.saturating_sub(image.data.as_ref()?.len());
            image.sampler = sampler(&looks.json["samplers"][read_or(&texture["sampler"], usize::MAX)]);
            Some(((index, is_srgb), image))
        };
        let mut decoded = Vec::new();
        for texture in &uses {
            pause().await;
            decoded.extend(decode(texture));
        }
        Self { missing: uses.len() - decoded.len(), decoded }
    }

    pub fn move_into(&mut self, images: &mut Assets<Image>) -> HashMap<TextureUse, Handle<Image>> {
        self.decoded.drain(..).map(|(texture, image)| (texture, images.add(image))).collect()
    }
}

/// The `image` crate limits what it allocates, so a huge image is refused.
fn decode_image(bytes: &[u8]) -> Option<DynamicImage> {
    let image = ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format().ok()?.decode().ok()?;
    let [width, height] = [image.width(), image.height()];
    (width > 0 && height > 0).then(|| match width.max(height) > MAX_SIZE {
        true => image.thumbnail_exact(width.min(MAX_SIZE), height.min(MAX_SIZE)),
        false => image,
    })
}

/// Without mipmaps, a level seen from afar would shimmer.
fn with_mipmaps(image: DynamicImage, is_srgb: bool) -> Image {
    let halve = |level: &DynamicImage| {
        let [width, height] = [level.width(), level.height()];
        (width.max(height) > 1).then(|| level.thumbnail_exact((width / 2).max(1), (height / 2).max(1)))
    };
    let whole = DynamicImage::from(image.into_rgba8());
    let smaller: Vec<DynamicImage> = std::iter::successors(halve(&whole), halve).collect();
    let mut image = Image::from_dynamic(whole, is_srgb, RenderAssetUsages::RENDER_WORLD);
    image.texture_descriptor.mip_level_count += smaller.len() as u32;
    image.data.get_or_insert_default().extend(smaller.iter().flat_map(DynamicImage::as_bytes));
    image
}

fn sampler(json: &Value) -> ImageSampler {
    // glTF uses OpenGL's numbers for these.
    const CLAMP_TO_EDGE: u64 = 33071;
    const MIRRORED_REPEAT: u64 = 33648;
    const NEAREST: u64 = 9728;

    let [address_mode_u, address_mode_v] = ["wrapS", "wrapT"].map(|wrapping| match json[wrapping].as_u64() {
        Some(CLAMP_TO_EDGE) => ImageAddressMode::ClampToEdge,
        Some(MIRRORED_REPEAT) => ImageAddressMode::MirrorRepeat,
        _ => ImageAddressMode::Repeat,
    });
    let mag_filter = if json["magFilter"] == NEAREST { ImageFilterMode::Nearest } else { ImageFilterMode::Linear };
    let linear = ImageSamplerDescriptor::linear();
    ImageSampler::Descriptor(ImageSamplerDescriptor { address_mode_u, address_mode_v, mag_filter, ..linear })
}
