//! Decompresses the sandbox. A page can undo only gzip by itself, which leaves the download over a third larger.

use std::io::Read;

use ruzstd::decoding::StreamingDecoder;
use wasm_bindgen::prelude::*;

/// Returns the contents of a Zstandard file.
#[wasm_bindgen]
pub fn unpack(file: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut contents = Vec::new();
    StreamingDecoder::new(file)?.read_to_end(&mut contents)?;
    Ok(contents)
}
