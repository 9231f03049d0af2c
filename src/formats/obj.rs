//! Reads the geometry of a Wavefront OBJ file. Materials, normals and texture coordinates are ignored.

use glam::Vec3;

use super::text;
use crate::common::files::limits::MAX_CORNERS;
use crate::common::files::{Fault, limits};
use crate::common::slices::pause_rarely;
use crate::common::triangulate::Triangulator;
use crate::level_types::Level;

pub(crate) async fn read(text: &str) -> Result<Level, Fault> {
    // A line end may follow the mark that ends the file.
    let text = text.trim_end_matches(|symbol: char| text::END_MARKS.contains(&symbol) || symbol.is_whitespace());
    let mut lines = (1..).zip(text.lines().map(statement));
    let (mut reader, mut words) = (Reader::default(), Vec::new());
    while let Some((line_number, mut line)) = lines.next() {
        pause_rarely(line_number).await;
        words.clear();
        // A backslash continues the statement on the next line.
        while let Some(beginning) = line.strip_suffix('\\') {
            words.extend(beginning.split_whitespace());
            line = lines.next().map_or("", |(_, next)| next);
        }
        words.extend(line.split_whitespace());
        reader.add_statement(&words).map_err(|fault| fault.on_line(line_number))?;
    }
    Ok(reader.finish())
}

fn statement(line: &str) -> &str {
    text::without_comment(line).trim_end()
}

#[derive(Default)]
struct Reader {
    vertices: Vec<Vec3>,
    triangles: Vec<[Vec3; 3]>,
    /// The corners of the latest face. Reusing the list saves an allocation for each face.
    corners: Vec<Vec3>,
    triangulator: Triangulator,
    skipped_lines: usize,
    skipped_surfaces: usize,
    skipped_calls: usize,
}

impl Reader {
    fn add_statement(&mut self, words: &[&str]) -> Result<(), Fault> {
        match *words {
            [] => {}
            ["v", x, y, z, ..] => {
                self.vertices.push(Vec3::new(text::coordinate(x)?, text::coordinate(y)?, text::coordinate(z)?));
            }
            ["v", ref coordinates @ ..] => {
                // "v 1,2,3" is better explained by its commas than by its length.
                coordinates.iter().try_for_each(|word| text::coordinate(word).map(drop))?;
                return Err(Fault::new("a vertex needs three coordinates"));
            }
            // `fo`, `cdc`, `bsp`, `bzp` and `cdp` date from version 2 of the format.
            ["f" | "fo", ref corners @ ..] => self.add_face(corners)?,
            ["l" | "p" | "curv" | "cdc", ..] => self.skipped_lines += 1,
            ["surf" | "bsp" | "bzp" | "cdp", ..] => self.skipped_surfaces += 1,
            ["call", ..] => self.skipped_calls += 1,
            [word, ..] if is_keyword(word) => {}
            [word, ..] => {
                let word = text::shortened(word);
                return Err(Fault::new(format!("{word:?} begins no OBJ statement; the file may be corrupt")));
            }
        }
        Ok(())
    }

    fn add_face(&mut self, corners: &[&str]) -> Result<(), Fault> {
        limits::check(corners.len(), MAX_CORNERS, "corners in this face")?;
        self.corners.clear();
        for corner in corners {
            self.corners.push(self.vertex(corner)?);
        }
        if corners.len() < 3 {
            return Err(Fault::new(format!("a face needs three corners, but this one has {}", corners.len())));
        }
        self.triangulator.split(&self.corners, &mut self.triangles);
        limits::check_triangles(self.triangles.len())
    }

    /// A corner is written `v`, `v/vt`, `v//vn` or `v/vt/vn`. A negative `v` counts back from the latest vertex.
    fn vertex(&self, corner: &str) -> Result<Vec3, Fault> {
        let digits = corner.bytes().take_while(|&byte| byte != b'/').count();
        let Ok(number) = corner[..digits].parse::<isize>() else {
            return Err(Fault::new(format!("{:?} is not a vertex number", text::shortened(corner))));
        };
        let count = self.vertices.len();
        let index = if number < 0 { count.checked_add_signed(number) } else { (number as usize).checked_sub(1) };
        index.and_then(|index| self.vertices.get(index).copied()).ok_or_else(|| {
            Fault::new(format!("the face uses vertex {number}, but only {count} come before it, numbered from 1"))
        })
    }

    fn finish(self) -> Level {
        let skipped = [
            (self.skipped_lines, "lines, points or curves, which have no area"),
            (self.skipped_surfaces, "free-form surfaces; export them as polygons"),
            (self.skipped_calls, "files included with `call`; export the model as one file"),
        ];
        let warnings = skipped.into_iter().filter(|&(count, _)| count > 0);
        let warnings = warnings.map(|(count, what)| format!("skipped {count} {what}")).collect();
        Level { warnings, ..Level::from_triangles(self.triangles) }
    }
}

/// Programs add statements of their own, so any plain word is allowed. Skipping anything else might skip a damaged
/// vertex, which would renumber all the later ones.
fn is_keyword(word: &str) -> bool {
    let lacks_space = matches!(word.as_bytes(), [b'v' | b'f', b'0'..=b'9', ..]);
    word.starts_with(|symbol: char| symbol.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !lacks_space
}
