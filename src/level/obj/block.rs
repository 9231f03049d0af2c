//! A stretch of an OBJ file, which can be parsed apart from the rest.

use std::io::{BufRead, Read};

use glam::Vec3;

use crate::level::disk::unreadable;
use crate::level::error::Fault;
use crate::level::limits::{self, MAX_CORNERS};
use crate::level::text::{self, coordinate, shortened};

const BLOCK_BYTES: u64 = 1 << 18;

/// Some whole statements, or `None` at the end of the file.
pub(super) fn read_statements(file: &mut impl BufRead) -> Result<Option<Vec<u8>>, Fault> {
    if file.fill_buf().map_err(unreadable)?.is_empty() {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(2 * BLOCK_BYTES as usize);
    file.by_ref().take(BLOCK_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    if text::is_utf16(&bytes) {
        return file.read_to_end(&mut bytes).map_err(unreadable).map(|_| Some(bytes));
    }
    let line_end = if bytes.contains(&b'\r') && !bytes.contains(&b'\n') { b'\r' } else { b'\n' };
    // The rest of a line does not show whether it is continued, so at least one whole line follows.
    file.read_until(line_end, &mut bytes).map_err(unreadable)?;
    loop {
        let line = bytes.len();
        file.read_until(line_end, &mut bytes).map_err(unreadable)?;
        if !bytes[line..].contains(&b'\\') {
            return Ok(Some(bytes));
        }
    }
}

pub(super) struct Face {
    /// Counted from 1 within its block.
    pub(super) line: usize,
    /// How many of its block's vertices come before it.
    pub(super) vertices_before: usize,
    pub(super) corner_count: usize,
}

#[derive(Default)]
pub(super) struct Block {
    pub(super) vertices: Vec<Vec3>,
    pub(super) faces: Vec<Face>,
    /// Those of all its faces in turn, as the file numbers them.
    pub(super) corners: Vec<i64>,
    /// Lines, points and curves.
    pub(super) skipped: usize,
    /// As far as it was parsed.
    pub(super) lines: usize,
    /// What is wrong with the last of those lines.
    pub(super) fault: Option<Fault>,
}

impl Block {
    pub(super) fn parse(bytes: Vec<u8>) -> Self {
        let mut text = text::decode(bytes);
        // Lines are split at ASCII spaces alone, which is much quicker.
        if !text.is_ascii() || text.contains('\u{b}') {
            text = text.replace(|symbol: char| symbol.is_whitespace() && symbol != '\n', " ");
        }
        let mut block = Self::default();
        block.fault = block.add_lines(&text).err();
        block
    }

    fn add_lines(&mut self, text: &str) -> Result<(), Fault> {
        let (mut statement, has_comments) = (String::new(), text.contains('#'));
        for line in text.lines() {
            self.lines += 1;
            let line = if has_comments { text::without_comment(line) } else { line }.trim_ascii_end();
            match line.strip_suffix('\\') {
                Some(start) => statement.extend([start, " "]),
                None if statement.is_empty() => self.add_statement(line)?,
                None => self.add_statement(&(std::mem::take(&mut statement) + line))?,
            }
        }
        self.add_statement(&statement)
    }

    fn add_statement(&mut self, statement: &str) -> Result<(), Fault> {
        let mut words = statement.split_ascii_whitespace();
        match words.next() {
            Some("v") => {
                let mut next =
                    || words.next().ok_or_else(|| Fault::new("a vertex needs three coordinates")).and_then(coordinate);
                self.vertices.push(Vec3::new(next()?, next()?, next()?));
            }
            Some("f") => self.add_face(words)?,
            Some("l" | "p" | "curv" | "surf") => self.skipped += 1,
            Some(word) if !is_keyword(word) => {
                return Err(Fault::new(format!(
                    "{:?} begins no OBJ statement; the file may be corrupt",
                    shortened(word)
                )));
            }
            _ => {}
        }
        Ok(())
    }

    fn add_face<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<(), Fault> {
        let first = self.corners.len();
        for word in words.take(MAX_CORNERS + 1) {
            self.corners.push(vertex_number(word)?);
        }
        let corner_count = self.corners.len() - first;
        limits::check(corner_count, MAX_CORNERS, "corners in this face")?;
        if corner_count < 3 {
            return Err(Fault::new(format!("a face needs three corners, but this one has {corner_count}")));
        }
        self.faces.push(Face { line: self.lines, vertices_before: self.vertices.len(), corner_count });
        Ok(())
    }
}

/// A corner is `v`, `v/vt`, `v//vn` or `v/vt/vn`.
fn vertex_number(corner: &str) -> Result<i64, Fault> {
    let number = &corner[..corner.bytes().position(|byte| byte == b'/').unwrap_or(corner.len())];
    number.parse().map_err(|_| Fault::new(format!("{:?} is not a vertex number", shortened(corner))))
}

/// Programs add statements of their own, so any plain word will do. Skipping anything else might skip a vertex.
fn is_keyword(word: &str) -> bool {
    let is_run_together = matches!(word.as_bytes(), [b'v' | b'f', b'0'..=b'9', ..]);
    word.starts_with(|symbol: char| symbol.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !is_run_together
}
