//! Makes a small GIF from screenshots of a window in which little moves.
//!
//! Each frame holds only the pixels that have changed, with a palette of its own for them.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::{Rgb, RgbImage};

use crate::cli::Failure;

/// How long each frame is shown, in the GIF format's own unit. At 12.5 frames a second, a walk still looks smooth.
pub const FRAME_CENTISECONDS: u16 = 8;

pub const FRAME_TIME: Duration = Duration::from_millis(10 * FRAME_CENTISECONDS as u64);

/// A pixel that has changed by no more than this in each 8-bit channel is not written again.
const COLOUR_TOLERANCE: u8 = 3;

/// The last index of each palette, which lets the previous frame show through.
const TRANSPARENT: u8 = 255;

/// The quantiser learns nothing from only a few pixels, so they are repeated until there are this many.
const MIN_SAMPLES: usize = 60_000;

pub struct Animation {
    encoder: Encoder<Vec<u8>>,
    size: [u16; 2],
    /// Each pixel as it was when it was last written.
    written: Vec<Option<Rgb<u8>>>,
}

impl Animation {
    pub fn new((width, height): (u32, u32)) -> Result<Self, Failure> {
        let size = [width.try_into()?, height.try_into()?];
        let mut encoder = Encoder::new(Vec::new(), size[0], size[1], &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, size, written: vec![None; width as usize * height as usize] })
    }

    pub fn add_frame(&mut self, image: &RgbImage) -> Result<(), Failure> {
        let [width, height] = self.size;
        if image.dimensions() != (width.into(), height.into()) {
            return Err("the window changed its size during the recording".into());
        }
        let is_similar =
            |old: Rgb<u8>, new: Rgb<u8>| (0..3).all(|channel| old[channel].abs_diff(new[channel]) <= COLOUR_TOLERANCE);
        let changes: Vec<Option<[u8; 4]>> = std::iter::zip(&mut self.written, image.pixels())
            .map(|(old, &new)| {
                let has_changed = !old.is_some_and(|old| is_similar(old, new));
                has_changed.then(|| *old.insert(new)).map(|Rgb([red, green, blue])| [red, green, blue, 255])
            })
            .collect();
        let palette = palette(changes.iter().flatten().copied());
        let mut indices = HashMap::new();
        let mut index = |colour: [u8; 4]| *indices.entry(colour).or_insert_with(|| palette.index_of(&colour) as u8);
        let pixels: Vec<u8> = changes.into_iter().map(|change| change.map_or(TRANSPARENT, &mut index)).collect();
        let colours = [palette.color_map_rgb(), vec![0; 3]].concat();
        let frame = Frame::from_palette_pixels(width, height, pixels, colours, Some(TRANSPARENT));
        Ok(self.encoder.write_frame(&Frame { delay: FRAME_CENTISECONDS, dispose: DisposalMethod::Keep, ..frame })?)
    }

    pub fn finish(self) -> Result<Vec<u8>, Failure> {
        Ok(self.encoder.into_inner()?)
    }
}

/// Each colour is weighted by the square root of its pixel count, or the sky would leave no colours for thin lines.
fn palette(pixels: impl Iterator<Item = [u8; 4]>) -> NeuQuant {
    let mut counts = BTreeMap::from([([0, 0, 0, 255], 1_usize)]);
    pixels.for_each(|colour| *counts.entry(colour).or_default() += 1);
    let weighted: Vec<[u8; 4]> =
        counts.into_iter().flat_map(|(colour, count)| std::iter::repeat_n(colour, count.isqrt())).collect();
    let samples = weighted.repeat(MIN_SAMPLES.div_ceil(weighted.len()));
    NeuQuant::new(1, TRANSPARENT.into(), samples.as_flattened())
}
