//! Files that give their walkable space as it is.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::grid::Grid;
use crate::save;

/// A square of so many quads a side has about as many corners as are allowed.
const ROW: u32 = 353;

/// In version 1 of the format, with each area joined to the next.
pub fn nav() -> io::Result<PathBuf> {
    const INCHES: f32 = 160.0;
    save("wide.nav", |file| {
        file.write_all([0xFEED_FACE, 1, ROW * ROW].map(u32::to_le_bytes).as_flattened())?;
        (0..ROW * ROW).try_for_each(|number| {
            let [x, y] = [number % ROW, number / ROW].map(|place| place as f32 * INCHES);
            let corners = [x, y, 0.0, x + INCHES, y + INCHES, 0.0, 0.0, 0.0].map(f32::to_le_bytes);
            let connections = [0, 1, (number + 1) % (ROW * ROW) + 1, 0, 0].map(u32::to_le_bytes);
            let id = (number + 1).to_le_bytes();
            file.write_all(&[&id[..], &[0], corners.as_flattened(), connections.as_flattened(), &[0; 6]].concat())
        })
    })
}

/// It is so wide that even the coarsest cell that a `.mesh` gets by default is too fine.
pub fn mesh() -> io::Result<PathBuf> {
    let grid = Grid { quads: ROW, side: 4e6 };
    save("wide.mesh", |file| {
        writeln!(file, "mesh\n3\n{} {}", (ROW + 1).pow(2), ROW * ROW)?;
        grid.vertices().try_for_each(|[x, _, z]| writeln!(file, "{x:.0} {z:.0}"))?;
        grid.quads().try_for_each(|corners| {
            let [a, b, c, d] = corners.map(|corner| corner + 1);
            writeln!(file, "1 4 {a} {b} {c} {d} 0 0 0 0")
        })
    })
}

pub fn chessboard() -> io::Result<PathBuf> {
    let rows = format!("{}\r\n{}\r\n", ".@".repeat(3500), "@.".repeat(3500));
    save("board.map", |file| write!(file, "type octile\r\nheight 7000\r\nwidth 7000\r\nmap\r\n{}", rows.repeat(3500)))
}
