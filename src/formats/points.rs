//! Reads files of starts and goals.

use std::path::Path;

use glam::Vec3;

use super::text;
use crate::common::files::{Fault, LoadError};
use crate::level::{Level, ReadyMade};

/// Starts and goals from a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pairs {
    /// Each start, with its goal.
    pub pairs: Vec<[Vec3; 2]>,
    /// Whether they name cells of a `.map`. One that is blocked has no path, and should not snap to its neighbour.
    pub are_cells: bool,
}

const COLUMNS: [&str; 6] = ["sx", "sy", "sz", "gx", "gy", "gz"];

/// What a first column is called that only labels its row. Data frames leave theirs unnamed.
const LABELS: [&str; 9] = ["", "id", "name", "index", "number", "no", "label", "agent", "query"];

impl Level {
    /// Reads a file with `sx sy sz gx gy gz` on each line, or a Moving AI `.scen` file for this level.
    ///
    /// Spaces, tabs, commas or semicolons part the columns. Further columns, blank lines and `#` comments are ignored.
    /// There may be a header row, and if it has those six names, they may be any of the columns.
    pub fn read_pairs(&self, path: impl AsRef<Path>) -> Result<Pairs, LoadError> {
        let path = path.as_ref();
        text::read(path).and_then(|text| self.parse_pairs(&text)).map_err(|fault| fault.in_file(path))
    }

    fn parse_pairs(&self, text: &str) -> Result<Pairs, Fault> {
        let is_blank = |line: &str| line.chars().all(|symbol| symbol.is_whitespace() || ",;\"".contains(symbol));
        let lines = (1..).zip(text.lines().map(|line| text::without_comment(line).trim()));
        let mut lines = lines.filter(|(_, line)| !is_blank(line)).peekable();
        let is_scenario = lines.next_if(|(_, line)| line.to_lowercase().starts_with("version")).is_some();
        let mut columns = [0, 1, 2, 3, 4, 5];
        while let Some((number, line)) = lines.next_if(|(_, line)| !is_scenario && is_heading(line)) {
            columns = columns_under(line).map_err(|fault| fault.on_line(number))?.unwrap_or(columns);
        }
        let pairs = lines.map(|(number, line)| {
            if is_scenario { self.scenario(line) } else { plain(line, columns) }.map_err(|fault| fault.on_line(number))
        });
        let pairs: Vec<[Vec3; 2]> = pairs.collect::<Result<_, _>>()?;
        if pairs.is_empty() {
            Err(Fault::new("there is no start and goal in the file"))
        } else {
            Ok(Pairs { pairs, are_cells: is_scenario && self.map_cell().is_some() })
        }
    }

    fn map_cell(&self) -> Option<f32> {
        self.ready_made.as_ref().and_then(ReadyMade::map_cell)
    }

    /// `bucket name width height sx sy gx gy length`, counted from the end, since a name may have spaces in it.
    fn scenario(&self, line: &str) -> Result<[Vec3; 2], Fault> {
        let words: Vec<&str> = line.split_whitespace().rev().take(9).collect();
        let [_, gy, gx, sy, sx, _, _, _, _] = words[..] else {
            return Err(Fault::new(format!("a scenario has nine columns, but this line has {}", words.len())));
        };
        // On a grid, a point means the centre of its cell.
        let (offset, scale) = match self.map_cell() {
            Some(cell) => (0.5, cell),
            None => (0.0, if self.ready_made.is_some() { self.load_options.scale } else { 1.0 }),
        };
        let point = |x, y| Ok(Vec3::new(text::coordinate(x)? + offset, 0.0, text::coordinate(y)? + offset) * scale);
        Ok([point(sx, sy)?, point(gx, gy)?])
    }
}

/// Commas part the columns only if nothing else does, so that a decimal comma is refused and not misread.
fn fields(line: &str) -> Vec<&str> {
    const MOST: usize = 256;
    let parts_six = |separator: char| line.matches(separator).nth(4).is_some();
    let is_one_value = |field: &str| {
        let mut words = field.split([' ', '\t', ';']).filter(|word| !word.is_empty());
        words.clone().nth(1).is_none() || !words.any(is_number)
    };
    let has_only_commas = !line.contains([' ', '\t', ';']);
    let fields: Vec<&str> = if has_only_commas || parts_six(',') && line.split(',').take(5).all(is_one_value) {
        line.split(',').take(MOST).collect()
    } else if parts_six(';') {
        line.split(';').take(MOST).collect()
    } else {
        let words = line.split([' ', '\t', ';']).map(|word| word.trim_end_matches(','));
        words.filter(|word| !word.is_empty()).take(MOST).collect()
    };
    fields.into_iter().map(str::trim).map(unquoted).collect()
}

fn unquoted(field: &str) -> &str {
    field.strip_prefix('"').and_then(|field| field.strip_suffix('"')).unwrap_or(field).trim()
}

fn is_number(field: &str) -> bool {
    field.trim_matches('"').replace(',', ".").parse::<f32>().is_ok()
}

/// A title or a header row. A row of points with a slip in it is neither.
fn is_heading(line: &str) -> bool {
    let mut words = line.split([' ', '\t', ';', ',', '(', ')', '[', ']', '|']).filter(|word| !word.is_empty());
    !words.next().is_some_and(is_number) && words.filter(|word| is_number(word)).count() < 3
}

/// Where a heading puts the six coordinates, if it names them.
fn columns_under(heading: &str) -> Result<Option<[usize; 6]>, Fault> {
    let names: Vec<String> = fields(heading).into_iter().map(str::to_lowercase).collect();
    let places: Vec<usize> = COLUMNS.iter().filter_map(|column| names.iter().position(|name| name == column)).collect();
    if places.len() < COLUMNS.len() && names.len() > COLUMNS.len() && LABELS.contains(&names[0].as_str()) {
        return Err(Fault::new(format!(
            "the first column, {:?}, is not a coordinate; remove it, or name the six others {}",
            names[0],
            COLUMNS.join(" ")
        )));
    }
    Ok(places.try_into().ok())
}

fn plain(line: &str, columns: [usize; 6]) -> Result<[Vec3; 2], Fault> {
    let fields = fields(line);
    let present = columns.iter().filter_map(|&column| fields.get(column));
    let numbers: Vec<f32> = present.map(|field| text::coordinate(field)).collect::<Result<_, _>>()?;
    match numbers[..] {
        [sx, sy, sz, gx, gy, gz] => Ok([Vec3::new(sx, sy, sz), Vec3::new(gx, gy, gz)]),
        _ => Err(Fault::new(format!("a start and a goal need 6 numbers, but this line has {}", numbers.len()))),
    }
}
