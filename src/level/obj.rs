//! Reads the geometry of a Wavefront OBJ file. Materials, normals and texture coordinates are ignored.

use glam::Vec3;

use super::error::Fault;
use super::text::coordinate;
use super::triangulate::triangulate;
use super::{Level, check_triangle_count};

pub(super) fn read(text: &str) -> Result<Level, Fault> {
    let mut reader = Reader::default();
    let mut statement = String::new();
    // The extra line ends a last statement that was continued.
    for (number, line) in (1..).zip(text.lines().chain([""])) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        match line.strip_suffix('\\') {
            Some(start) => statement.extend([start, " "]),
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

#[derive(Default)]
struct Reader {
    vertices: Vec<Vec3>,
    triangles: Vec<[Vec3; 3]>,
    skipped: usize,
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
            Some("f") => {
                let corners: Vec<Vec3> = words.map(|word| self.corner(word)).collect::<Result<_, _>>()?;
                if corners.len() < 3 {
                    return Err(Fault::new(format!("a face needs three corners, but this one has {}", corners.len())));
                }
                self.triangles.extend(triangulate(&corners));
                check_triangle_count(self.triangles.len())?;
            }
            Some("l" | "p" | "curv" | "surf") => self.skipped += 1,
            _ => {}
        }
        Ok(())
    }

    /// A corner is `v`, `v/vt`, `v//vn` or `v/vt/vn`, and a negative `v` counts back from the latest vertex.
    fn corner(&self, word: &str) -> Result<Vec3, Fault> {
        let number = word.split('/').next().unwrap_or_default();
        let number: i64 = number.parse().map_err(|_| Fault::new(format!("{word:?} is not a vertex number")))?;
        let count = self.vertices.len();
        let index = if number < 0 { count as i64 + number } else { number - 1 };
        let vertex = usize::try_from(index).ok().and_then(|index| self.vertices.get(index));
        vertex.copied().ok_or_else(|| {
            Fault::new(format!("the face uses vertex {number}, but only {count} come before it, numbered from 1"))
        })
    }
}
