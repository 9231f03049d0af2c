//! Reads files of starts and goals: a table of coordinates, or a Moving AI scenario.

mod scenario;
mod table;

use std::path::Path;

use glam::Vec3;

use super::text;
use crate::common::files::{Fault, LoadError, disk};
use crate::level_types::{Level, ReadyMade};

/// What word processors and web pages put in place of a minus sign.
const MINUS_SIGNS: [char; 6] = ['\u{2212}', '\u{2010}', '\u{2011}', '\u{2012}', '\u{2013}', '\u{ff0d}'];

/// Starts and goals from a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pairs {
    /// Each start, with its goal.
    pub pairs: Vec<[Vec3; 2]>,
    /// Whether the points name cells of a `.map`. A blocked cell has no path, so such a point should not be snapped.
    pub are_cells: bool,
}

/// A line's number, counted from 1, and its text.
type Line<'a> = (usize, &'a str);

impl Level {
    /// Reads a file with `sx sy sz gx gy gz` on each line, or a Moving AI `.scen` file for this level.
    ///
    /// Spaces, tabs, commas, semicolons or `|` separate the columns, and numbers may have decimal commas. Further
    /// columns, empty columns, blank lines, `#` comments and Markdown fences are ignored. There may be a header row. If
    /// it has those six names, they may be any of the columns.
    pub fn read_pairs(&self, path: impl AsRef<Path>) -> Result<Pairs, LoadError> {
        let path = path.as_ref();
        self.pairs_in(path).map_err(|fault| fault.in_file(path))
    }

    fn pairs_in(&self, path: &Path) -> Result<Pairs, Fault> {
        let text = text::read(path)?.replace(MINUS_SIGNS, "-");
        let lines = content_lines(&text);
        let read = match scenario::read(&lines, disk::extension(path) == "scen")? {
            Some(pairs) => self.place_scenario(pairs),
            None => Pairs { pairs: table::read(&lines)?, are_cells: false },
        };
        if read.pairs.is_empty() { Err(Fault::new("there is no start and goal in the file")) } else { Ok(read) }
    }

    /// A scenario is in the units of its map or mesh. On a map, a point means the centre of a cell.
    fn place_scenario(&self, pairs: Vec<[Vec3; 2]>) -> Pairs {
        let cell = self.ready_made.as_ref().and_then(ReadyMade::map_cell);
        let (offset, scale) = match cell {
            Some(cell) => (Vec3::new(0.5, 0.0, 0.5), cell),
            None if self.ready_made.is_some() => (Vec3::ZERO, self.load_options.scale),
            None => (Vec3::ZERO, 1.0),
        };
        let pairs = pairs.into_iter().map(|pair| pair.map(|point| (point + offset) * scale));
        Pairs { pairs: pairs.collect(), are_cells: cell.is_some() }
    }
}

/// The headings and the rows. It leaves out comments, empty rows, Markdown fences, the prose after a fenced block, and the
/// further lines of a quoted note.
fn content_lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let (mut has_rows, mut is_after_block, mut is_in_note) = (false, false, false);
    for (number, whole) in (1..).zip(text.lines()) {
        let line = text::without_comment(whole).trim();
        let has_odd_quotes = whole.matches('"').count() % 2 == 1;
        let is_blank = line.chars().all(|symbol| symbol.is_whitespace() || ",;|\"".contains(symbol));
        if line.starts_with("```") || line.starts_with("~~~") {
            is_after_block = has_rows;
        } else if !table::is_heading(line) {
            (has_rows, is_in_note) = (true, has_odd_quotes);
            lines.push((number, line));
        } else if is_in_note {
            is_in_note = !has_odd_quotes;
        } else if !is_blank && !is_after_block {
            lines.push((number, line));
        }
    }
    lines
}
