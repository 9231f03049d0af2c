//! Reads a Moving AI `.scen` file.
//!
//! A row of version 1 is `bucket map width height sx sy gx gy length`. Version 0 has no width and height, and need not
//! have a `version` line.

use glam::Vec3;

use super::Line;
use crate::common::files::Fault;
use crate::formats::text;

const COLUMNS_IN_VERSION_0: usize = 7;
const COLUMNS_IN_VERSION_1: usize = 9;

/// Returns the points in the file's own units, or `None` if the lines are not a scenario.
pub(super) fn read(lines: &[Line], has_scen_extension: bool) -> Result<Option<Vec<[Vec3; 2]>>, Fault> {
    let Some(&(_, first)) = lines.first() else { return Ok(None) };
    let (rows, columns) = match first.to_lowercase().strip_prefix("version") {
        Some(version) if version.trim().parse() == Ok(0.0) => (&lines[1..], COLUMNS_IN_VERSION_0),
        Some(_) => (&lines[1..], COLUMNS_IN_VERSION_1),
        None if is_row(first) && (has_scen_extension || first.contains(".map")) => (lines, COLUMNS_IN_VERSION_0),
        None => return Ok(None),
    };
    let pairs = rows.iter().map(|&(number, row)| pair(row, columns).map_err(|fault| fault.on_line(number)));
    pairs.collect::<Result<_, _>>().map(Some)
}

/// Whether a line begins with a bucket's number and a map's name.
fn is_row(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next().is_some_and(|bucket| bucket.parse::<u32>().is_ok())
        && words.next().is_some_and(|map| map.contains(char::is_alphabetic) && map.parse::<f32>().is_err())
}

/// The columns are counted from the end, since a map's name may have spaces in it.
fn pair(row: &str, columns: usize) -> Result<[Vec3; 2], Fault> {
    let words: Vec<&str> = row.split_whitespace().collect();
    let point = |x, z| Ok(Vec3::new(text::coordinate(x)?, 0.0, text::coordinate(z)?));
    match words[..] {
        [.., sx, sy, gx, gy, _length] if words.len() >= columns => Ok([point(sx, sy)?, point(gx, gy)?]),
        _ => Err(Fault::new(format!("this scenario needs {columns} columns, but the line has {}", words.len()))),
    }
}
