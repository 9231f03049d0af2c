//! Reads files of starts and goals.

use std::path::Path;

use glam::Vec3;

use super::error::Fault;
use super::features::ReadyMade;
use super::{Level, LoadError, files, text};

/// Starts and goals from a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pairs {
    /// Each start, with its goal.
    pub pairs: Vec<[Vec3; 2]>,
    /// Whether they name cells of a `.map`. One that is blocked has no path, and should not snap to its neighbour.
    pub are_cells: bool,
}

impl Level {
    /// Reads a file with `sx sy sz gx gy gz` on each line, or a Moving AI `.scen` file for this level.
    ///
    /// Further columns, blank lines and `#` comments are ignored.
    pub fn read_pairs(&self, path: impl AsRef<Path>) -> Result<Pairs, LoadError> {
        let path = path.as_ref();
        files::read_file(path)
            .and_then(|bytes| self.parse_pairs(&text::decode(&bytes)))
            .map_err(|fault| fault.in_file(path))
    }

    fn parse_pairs(&self, text: &str) -> Result<Pairs, Fault> {
        let lines = (1..).zip(text.lines().map(|line| line.split('#').next().unwrap_or_default().trim()));
        let mut lines = lines.filter(|(_, line)| !line.is_empty()).peekable();
        let is_scenario = lines.next_if(|(_, line)| line.to_lowercase().starts_with("version")).is_some();
        // A header row.
        lines.next_if(|(_, line)| !is_scenario && !line.contains(|symbol: char| symbol.is_ascii_digit()));
        let pairs = lines.map(|(number, line)| {
            if is_scenario { self.scenario(line) } else { plain(line) }.map_err(|fault| fault.on_line(number))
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
        let words: Vec<&str> = line.split_whitespace().collect();
        if words.len() < 9 {
            return Err(Fault::new(format!("a scenario has nine columns, but this line has {}", words.len())));
        }
        let [sx, sy, gx, gy] = numbers(words[words.len() - 5..].iter().copied())?;
        // On a grid, a point means the centre of its cell.
        let offset = if self.map_cell().is_some() { 0.5 } else { 0.0 };
        let scale = if self.ready_made.is_some() { self.load_options.scale } else { 1.0 };
        Ok([(sx, sy), (gx, gy)].map(|(x, y)| Vec3::new(x + offset, 0.0, y + offset) * self.map_cell().unwrap_or(scale)))
    }
}

fn plain(line: &str) -> Result<[Vec3; 2], Fault> {
    // Commas only part the columns if nothing else does, so that a decimal comma is refused and not misread.
    let words: Vec<&str> = line
        .split([' ', '\t', ';'])
        .filter(|word| !["", ","].contains(word))
        .map(|word| word.trim_end_matches(','))
        .collect();
    let coordinates: [f32; 6] = if words.len() == 1 { numbers(line.split(','))? } else { numbers(words.into_iter())? };
    Ok([Vec3::from_slice(&coordinates), Vec3::from_slice(&coordinates[3..])])
}

fn numbers<'a, const COUNT: usize>(words: impl Iterator<Item = &'a str>) -> Result<[f32; COUNT], Fault> {
    let numbers: Vec<f32> = words.take(COUNT).map(text::coordinate).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|found: Vec<f32>| {
        Fault::new(format!("a start and a goal need {COUNT} numbers, but this line has {}", found.len()))
    })
}
