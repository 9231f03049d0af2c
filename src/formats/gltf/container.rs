//! Finds the JSON and the binary chunk in a `.gltf` or `.glb` file.

use std::borrow::Cow;

use super::document::Error;
use crate::common::files::{Bytes, Fault};
use crate::formats::text;

/// The byte at which a GLB file's JSON begins, after the file's header and the chunk's.
const GLB_JSON_START: usize = 20;

pub(super) struct Container<'a> {
    json: Cow<'a, str>,
    /// A GLB file's own buffer.
    pub(super) binary: Option<&'a [u8]>,
    is_glb: bool,
}

impl<'a> Container<'a> {
    /// `gltf::Glb` is not used, since it refuses chunks of unknown kinds, which the specification says to skip.
    pub(super) fn parse(file: &'a [u8]) -> Result<Self, Fault> {
        if !file.starts_with(b"glTF") {
            return Ok(Self { json: json_text(file), binary: None, is_glb: false });
        }
        let mut bytes = Bytes::new(file);
        let (_magic, version) = (bytes.u32()?, bytes.u32()?);
        if version != 2 {
            return Err(bytes.fault(format_args!("this is GLB version {version}, but only version 2 can be read")));
        }
        let (stated, length) = (bytes.u32()? as usize, file.len());
        if !(GLB_JSON_START..=length).contains(&stated) {
            let cause =
                format!("the file is cut short or corrupt: it has {length} bytes, but its header says {stated}");
            return Err(bytes.fault(cause));
        }
        let json =
            chunk(&mut bytes, b"JSON")?.ok_or_else(|| bytes.fault("the file is corrupt: it has no JSON chunk"))?;
        let binary = if bytes.position() + 8 <= stated { chunk(&mut bytes, b"BIN\0")? } else { None };
        Ok(Self { json: json_text(json), binary, is_glb: true })
    }

    /// The JSON, without the NULs that some exporters pad it with.
    pub(super) fn json(&self) -> &str {
        self.json.trim_end_matches(text::END_MARKS)
    }

    /// Gives an error its line, or in a GLB file its byte.
    pub(super) fn locate(&self, Error { offset, cause }: Error) -> Fault {
        if self.is_glb {
            return Fault::new(cause).at_byte(GLB_JSON_START + offset);
        }
        Fault::new(cause).on_line(1 + self.json.bytes().take(offset).filter(|&byte| byte == b'\n').count())
    }
}

/// The data of the next chunk, if it is of this kind.
fn chunk<'a>(bytes: &mut Bytes<'a>, kind: &[u8]) -> Result<Option<&'a [u8]>, Fault> {
    let length = bytes.u32()? as usize;
    (bytes.take(4)? == kind).then(|| bytes.take(length)).transpose()
}

/// Decodes JSON, and drops the no-break spaces that copying from a web page leaves between its values. Strings are left
/// alone, since a file's name may have one.
fn json_text(bytes: &[u8]) -> Cow<'_, str> {
    let mut json = text::decode(bytes);
    if json.contains('\u{a0}') {
        let (mut is_in_string, mut is_escaped) = (false, false);
        json.to_mut().retain(|symbol| {
            is_in_string ^= symbol == '"' && !is_escaped;
            is_escaped = symbol == '\\' && !is_escaped;
            is_in_string || symbol != '\u{a0}'
        });
    }
    json
}
