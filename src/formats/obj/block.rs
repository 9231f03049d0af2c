//! What a stretch of an OBJ file says. Each can be parsed apart from the rest.

use glam::Vec3;

use super::cursor::Cursor;
use crate::common::files::limits::MAX_CORNERS;
use crate::common::files::{Fault, limits};
use crate::formats::text;
use crate::formats::text::shortened;

pub(super) struct Face {
    /// Counted from 1 within its block.
    pub(super) line: u32,
    /// How many of its block's vertices come before it.
    pub(super) vertices_before: u32,
    pub(super) corner_count: u32,
}

#[derive(Default)]
pub(super) struct Block {
    pub(super) vertices: Vec<Vec3>,
    /// Counted as a face's is.
    pub(super) vertex_lines: Vec<u32>,
    pub(super) faces: Vec<Face>,
    /// Those of all its faces in turn, as the file numbers them.
    pub(super) corners: Vec<i64>,
    /// Lines, points and curves.
    pub(super) skipped: usize,
    /// How many whole lines were parsed.
    pub(super) lines: usize,
    /// What is wrong with the next line.
    pub(super) fault: Option<Fault>,
}

impl Block {
    pub(super) fn parse(stretch: Result<Vec<u8>, Fault>) -> Self {
        let mut block = Self::default();
        block.fault = stretch.and_then(|text| block.add_statements(&text)).err();
        block
    }

    fn add_statements(&mut self, text: &[u8]) -> Result<(), Fault> {
        let (mut cursor, mut outcome) = (Cursor::new(text), Ok(()));
        while outcome.is_ok() && !cursor.is_at_end() {
            outcome = self.add_statement(&mut cursor).map(|()| cursor.finish_statement());
        }
        self.lines = cursor.lines;
        outcome
    }

    fn add_statement(&mut self, cursor: &mut Cursor) -> Result<(), Fault> {
        if !cursor.find_word() {
            return Ok(());
        }
        match cursor.word() {
            b"v" => {
                let mut vertex = [0.0; 3];
                for coordinate in &mut vertex {
                    if !cursor.find_word() {
                        return Err(Fault::new("a vertex needs three coordinates"));
                    }
                    *coordinate = cursor.coordinate()?;
                }
                self.vertices.push(vertex.into());
                self.vertex_lines.push(cursor.lines as u32 + 1);
            }
            b"f" => self.add_face(cursor)?,
            b"l" | b"p" | b"curv" | b"surf" => self.skipped += 1,
            word if is_keyword(word) => {}
            word => {
                let word = text::decode(word.to_vec());
                let cause = format!("{:?} begins no OBJ statement; the file may be corrupt", shortened(&word));
                return Err(Fault::new(cause));
            }
        }
        Ok(())
    }

    fn add_face(&mut self, cursor: &mut Cursor) -> Result<(), Fault> {
        let mut corner_count = 0;
        while cursor.find_word() {
            self.corners.push(cursor.vertex_number()?);
            corner_count += 1;
            limits::check(corner_count, MAX_CORNERS, "corners in this face")?;
        }
        if corner_count < 3 {
            return Err(Fault::new(format!("a face needs three corners, but this one has {corner_count}")));
        }
        let [line, vertices_before, corner_count] =
            [cursor.lines + 1, self.vertices.len(), corner_count].map(|count| count as u32);
        self.faces.push(Face { line, vertices_before, corner_count });
        Ok(())
    }
}

/// Programs add statements of their own, so any plain word will do. Skipping anything else might skip a vertex.
fn is_keyword(word: &[u8]) -> bool {
    let is_run_together = matches!(word, [b'v' | b'f', b'0'..=b'9', ..]);
    word.first().is_some_and(u8::is_ascii_alphabetic)
        && word.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !is_run_together
}
