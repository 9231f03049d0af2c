//! Decodes buffer views that are compressed with meshoptimizer, as `gltfpack -c` writes them.

use gltf::json::{Buffer, Index};
use meshoptimizer_rs::{Limits, Workspace, codec};
use serde::Deserialize;
use serde_json::Value;

use super::buffers::Buffers;
use super::document::{Error, Label};

/// The second adds a newer vertex codec and the colour filter to the first.
pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compression {
    buffer: Index<Buffer>,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    filter: Option<Filter>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// `extension` is the extension's object in the view.
pub(super) fn decode(extension: &Value, buffers: &Buffers, view: Label) -> Result<Vec<u8>, Error> {
    let failed = |cause: String| view.error(format_args!("has meshopt data that cannot be decoded: {cause}"));
    let compression = Compression::deserialize(extension).map_err(|error| failed(error.to_string()))?;
    let source = buffers.slice(compression.buffer, compression.byte_offset, compression.byte_length, view)?;
    buffers.document.spend(compression.count as u64 * compression.byte_stride as u64, view)?;
    decompress(&compression, source).map_err(|error| failed(error.to_string()))
}

fn decompress(compression: &Compression, source: &[u8]) -> Result<Vec<u8>, meshoptimizer_rs::Error> {
    let (count, stride) = (compression.count, compression.byte_stride);
    // The document has a limit of its own, over all views.
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, ..Limits::default() });
    let mut bytes = match compression.mode {
        Mode::Attributes => codec::decode_vertex_buffer(count, stride, source, workspace)?,
        Mode::Triangles => codec::decode_index_buffer(count, stride, source, workspace)?,
        Mode::Indices => codec::decode_index_sequence(count, stride, source, workspace)?,
    };
    match compression.filter {
        None | Some(Filter::None) => {}
        Some(Filter::Octahedral) => codec::decode_filter_oct(&mut bytes, count, stride, workspace)?,
        Some(Filter::Quaternion) => codec::decode_filter_quat(&mut bytes, count, stride, workspace)?,
        Some(Filter::Exponential) => codec::decode_filter_exp(&mut bytes, count, stride, workspace)?,
        Some(Filter::Color) => codec::decode_filter_color(&mut bytes, count, stride, workspace)?,
    }
    Ok(bytes)
}
