//! Reads the geometry of a Wavefront OBJ file. Materials, normals and texture coordinates are ignored.

use std::io::{BufRead, BufReader};
use std::path::Path;

use glam::Vec3;

use super::error::Fault;
use super::limits::{self, MAX_CORNERS, MAX_MODEL_BYTES, MAX_TRIANGLES};
use super::text::{self, coordinate, shortened};
use super::triangulate::triangulate;
use super::{Level, disk};

pub(super) fn read(path: &Path) -> Result<Level, Fault> {
    count_triangles(path)?;
    let text = text::read(path)?;
    let mut reader = Reader::default();
    let mut statement = String::new();
    // The extra line ends a last statement that was continued.
    for (number, line) in (1..).zip(text.lines().chain([""])) {
        let line = text::without_comment(line).trim_end();
        match line.strip_suffix('\\') {
            Some(start) => statement.extend([start, " "]),
            None if statement.is_empty() => reader.statement(line).map_err(|fault| fault.on_line(number))?,
            None => {
                statement.push_str(line);
                reader.statement(&statement).map_err(|fault| fault.on_line(number))?;
                statement.clear();
            }
        }
    }
    let skipped = reader.skipped;
    let warnings = (skipped > 0).then(|| format!("skipped {skipped} lines, points or curves, which have no area"));
    Ok(Level::from_triangles(reader.triangles, warnings.into_iter().collect()))
}

/// Refuses a file with too many triangles without holding it in memory. It misses those on continued lines.
fn count_triangles(path: &Path) -> Result<(), Fault> {
    let (file, length) = disk::open(path, MAX_MODEL_BYTES)?;
    // A triangle takes at least a space and a digit.
    if length / 2 <= MAX_TRIANGLES as u64 {
        return Ok(());
    }
    let mut file = BufReader::with_capacity(1 << 16, file);
    let (mut triangles, mut line, mut words, mut is_face, mut last) = (0, 1, 0, false, b'\n');
    loop {
        let bytes = file.fill_buf().map_err(disk::unreadable)?;
        for &byte in bytes {
            if byte == b'\n' || byte == b'\r' {
                if triangles > MAX_TRIANGLES {
                    return limits::check_triangles(triangles).map_err(|fault| fault.on_line(line));
                }
                (line, words) = (line + usize::from((last, byte) != (b'\r', b'\n')), 0);
            } else if byte > b' ' && last <= b' ' {
                is_face = if words == 0 { byte == b'f' } else { is_face && !b"#\\".contains(&byte) };
                words += 1;
                triangles += usize::from(is_face && words > 3);
            }
            last = byte;
        }
        match bytes.len() {
            0 => return limits::check_triangles(triangles).map_err(|fault| fault.on_line(line)),
            length => file.consume(length),
        }
    }
}

#[derive(Default)]
struct Reader {
    vertices: Vec<Vec3>,
    triangles: Vec<[Vec3; 3]>,
    skipped: usize,
    /// Those of the face in hand.
    corners: Vec<Vec3>,
}

impl Reader {
    fn statement(&mut self, statement: &str) -> Result<(), Fault> {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => {
                let mut next =
                    || words.next().ok_or_else(|| Fault::new("a vertex needs three coordinates")).and_then(coordinate);
                self.vertices.push(Vec3::new(next()?, next()?, next()?));
            }
            Some("f") => self.face(words)?,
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

    fn face<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<(), Fault> {
        self.corners.clear();
        for word in words.take(MAX_CORNERS + 1) {
            self.corners.push(self.corner(word)?);
        }
        limits::check(self.corners.len(), MAX_CORNERS, "corners in this face")?;
        match self.corners[..] {
            [a, b, c] => self.triangles.push([a, b, c]),
            [_, _, _, ..] => self.triangles.extend(triangulate(&self.corners)),
            _ => {
                return Err(Fault::new(format!("a face needs three corners, but this one has {}", self.corners.len())));
            }
        }
        limits::check_triangles(self.triangles.len())
    }

    /// A corner is `v`, `v/vt`, `v//vn` or `v/vt/vn`, and a negative `v` counts back from the latest vertex.
    fn corner(&self, word: &str) -> Result<Vec3, Fault> {
        let number = word.split('/').next().unwrap_or_default();
        let number: i64 =
            number.parse().map_err(|_| Fault::new(format!("{:?} is not a vertex number", shortened(word))))?;
        let count = self.vertices.len();
        let index = if number < 0 { count as i64 + number } else { number - 1 };
        let vertex = usize::try_from(index).ok().and_then(|index| self.vertices.get(index));
        vertex.copied().ok_or_else(|| {
            Fault::new(format!("the face uses vertex {number}, but only {count} come before it, numbered from 1"))
        })
    }
}

/// Programs add statements of their own, so any plain word will do. Skipping anything else might skip a vertex.
fn is_keyword(word: &str) -> bool {
    let is_run_together = matches!(word.as_bytes(), [b'v' | b'f', b'0'..=b'9', ..]);
    word.starts_with(|symbol: char| symbol.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !is_run_together
}
