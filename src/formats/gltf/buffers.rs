//! The bytes of a glTF file's buffers and buffer views.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use gltf::json::buffer::View;
use gltf::json::{Buffer, Index};
use percent_encoding::percent_decode_str;

use super::document::{Document, Error, Label};
use super::meshopt;
use crate::common::files::disk;

pub(super) struct Buffers<'a> {
    pub(super) document: &'a Document<'a>,
    binary: Option<&'a [u8]>,
    /// The model's folder. The paths in its URIs are relative to this.
    folder: &'a Path,
    /// Each buffer is loaded when it is first needed, so one that holds only textures may be missing.
    loaded: Vec<OnceCell<Result<Cow<'a, [u8]>, Error>>>,
    /// The contents of the compressed views, by view.
    decompressed: Vec<OnceCell<Result<Vec<u8>, Error>>>,
}

impl<'a> Buffers<'a> {
    /// `binary` is a GLB file's own buffer.
    pub(super) fn new(document: &'a Document, binary: Option<&'a [u8]>, folder: &'a Path) -> Self {
        let loaded = vec![OnceCell::new(); document.count::<Buffer>()];
        Self { document, binary, folder, loaded, decompressed: vec![OnceCell::new(); document.count::<View>()] }
    }

    /// A view's bytes, and its stride, which is 0 if it has none. `user` is the item that refers to the view.
    pub(super) fn view(&self, index: Index<View>, user: Label) -> Result<(&[u8], usize), Error> {
        let view = self.document.get(index, user)?;
        let View { buffer, byte_offset, byte_length, byte_stride, .. } = view.fields;
        let bytes =
            self.slice(buffer, byte_offset.unwrap_or_default().0, byte_length.0, view.label).or_else(|error| {
                // A compressed view points at a plain copy, which is usually left out of the file.
                let extensions = view.other("extensions");
                let compression = meshopt::EXTENSIONS.iter().find_map(|name| extensions.get(name)).ok_or(error)?;
                let decode = || meshopt::decode(compression, self, view.label);
                self.decompressed[index.value()].get_or_init(decode).as_deref().map_err(Error::clone)
            })?;
        Ok((bytes, byte_stride.unwrap_or_default().0))
    }

    /// The part of a buffer that a view covers.
    pub(super) fn slice(&self, index: Index<Buffer>, offset: u64, length: u64, view: Label) -> Result<&[u8], Error> {
        let Some(cell) = self.loaded.get(index.value()) else {
            return Err(view.error(format_args!("uses buffer {index}, but there are only {}", self.loaded.len())));
        };
        let bytes = cell.get_or_init(|| self.load(index, view)).as_deref().map_err(Error::clone)?;
        let slice = bytes.get(offset as usize..).and_then(|rest| rest.get(..length as usize));
        slice
            .ok_or_else(|| view.error(format_args!("runs past the end of its buffer, which has {} bytes", bytes.len())))
    }

    fn load(&self, index: Index<Buffer>, view: Label) -> Result<Cow<'a, [u8]>, Error> {
        let buffer = self.document.get(index, view)?;
        let Some(uri) = &buffer.fields.uri else {
            let binary = self.binary.filter(|_| index.value() == 0);
            return binary.map(Cow::from).ok_or_else(|| buffer.label.error("has no data"));
        };
        let bytes = self.read_uri(uri).map_err(|problem| buffer.label.error(problem))?;
        self.document.spend(bytes.len() as u64, buffer.label)?;
        Ok(bytes.into())
    }

    /// The bytes that a URI holds or names. An error reads on from the name of the buffer.
    pub(super) fn read_uri(&self, uri: &str) -> Result<Vec<u8>, String> {
        if let Some(path) = self.file_path(uri) {
            return disk::read_file(&path).map_err(|fault| format!("is in {}", fault.in_file(&path)));
        }
        let (header, data) = uri.split_once(',').unwrap_or_default();
        let data = Cow::from(percent_decode_str(data));
        let padding = data.iter().rev().take_while(|&&byte| byte == b'=').count();
        match BASE64_STANDARD_NO_PAD.decode(&data[..data.len() - padding]) {
            Ok(bytes) => Ok(bytes),
            // Unless it says "base64", a data URI holds the bytes themselves.
            Err(_) if !header.to_ascii_lowercase().contains("base64") => Ok(data.into_owned()),
            Err(error) => Err(format!("is not valid base64: {error}")),
        }
    }

    /// The file that a URI names, unless it is a data URI.
    pub(super) fn file_path(&self, uri: &str) -> Option<PathBuf> {
        let is_data = uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"));
        (!is_data).then(|| self.folder.join(percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/")))
    }
}
