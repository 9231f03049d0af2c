//! Decodes a glTF file's textures. One that is missing, broken or of an unknown kind is left out.

use std::collections::{BTreeSet, HashMap};

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use image::{DynamicImage, ImageReader};
use serde_json::Value;
use wayglass::level::looks::Looks;

use super::materials::{self, TextureUse, or, texture_uses};

/// A larger texture is scaled down to this many pixels each way, which every GPU can take.
const LARGEST: u32 = 2048;

/// Once a file's decoded textures hold this many bytes, the rest are left out.
const MOST_BYTES: usize = 1 << 30;

pub struct Textures {
    decoded: Vec<(TextureUse, Image)>,
    pub missing: usize,
}

impl Textures {
    /// Takes the encoded images out of `looks`.
    pub fn decode(looks: &mut Looks) -> Self {
        let encoded = std::mem::take(&mut looks.images);
        let uses: BTreeSet<TextureUse> = materials::all(&looks.json).flat_map(texture_uses).flatten().collect();
        let mut room = MOST_BYTES;
        let decode = |&(number, is_colour): &TextureUse| {
            let texture = looks.json["textures"].get(number).filter(|_| room > 0)?;
            let mut image =
                with_mipmaps(picture(encoded.get(or(&texture["source"], usize::MAX))?.as_ref()?)?, is_colour);
            room = room.saturating_sub(image.data.as_ref()?.len());
            image.sampler = sampler(&looks.json["samplers"][or(&texture["sampler"], usize::MAX)]);
            Some(((number, is_colour), image))
        };
        let decoded: Vec<_> = uses.iter().filter_map(decode).collect();
        Self { missing: uses.len() - decoded.len(), decoded }
    }

    pub fn hand_over(&mut self, images: &mut Assets<Image>) -> HashMap<TextureUse, Handle<Image>> {
        self.decoded.drain(..).map(|(texture, image)| (texture, images.add(image))).collect()
    }
}

/// The reader has a limit of its own on what it allocates.
fn picture(bytes: &[u8]) -> Option<DynamicImage> {
    let picture = ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format().ok()?.decode().ok()?;
    let [width, height] = [picture.width(), picture.height()];
    (width > 0 && height > 0).then(|| match width.max(height) > LARGEST {
        true => picture.thumbnail_exact(width.min(LARGEST), height.min(LARGEST)),
        false => picture,
    })
}

/// Without them, a level seen from afar would shimmer.
fn with_mipmaps(picture: DynamicImage, is_colour: bool) -> Image {
    let halve = |level: &DynamicImage| {
        let [width, height] = [level.width(), level.height()];
        (width.max(height) > 1).then(|| level.thumbnail_exact((width / 2).max(1), (height / 2).max(1)))
    };
    let whole = DynamicImage::from(picture.into_rgba8());
    let smaller: Vec<DynamicImage> = std::iter::successors(halve(&whole), halve).collect();
    let mut image = Image::from_dynamic(whole, is_colour, RenderAssetUsages::RENDER_WORLD);
    image.texture_descriptor.mip_level_count += smaller.len() as u32;
    image.data.get_or_insert_default().extend(smaller.iter().flat_map(DynamicImage::as_bytes));
    image
}

fn sampler(json: &Value) -> ImageSampler {
    const CLAMP_TO_EDGE: u64 = 33071;
    const MIRRORED_REPEAT: u64 = 33648;
    const NEAREST: u64 = 9728;

    let [address_mode_u, address_mode_v] = ["wrapS", "wrapT"].map(|wrapping| match json[wrapping].as_u64() {
        Some(CLAMP_TO_EDGE) => ImageAddressMode::ClampToEdge,
        Some(MIRRORED_REPEAT) => ImageAddressMode::MirrorRepeat,
        _ => ImageAddressMode::Repeat,
    });
    let mag_filter = if json["magFilter"] == NEAREST { ImageFilterMode::Nearest } else { ImageFilterMode::Linear };
    ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        ..ImageSamplerDescriptor::linear()
    })
}
