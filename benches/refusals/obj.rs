//! OBJ files that are about as long as is allowed.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::grid::Grid;
use crate::save;

fn vertices(file: &mut impl Write, grid: Grid, decimals: usize) -> io::Result<()> {
    grid.vertices().try_for_each(|[x, y, z]| writeln!(file, "v {x:.decimals$} {y:.decimals$} {z:.decimals$}"))
}

/// `first` is the number of the grid's first vertex.
fn faces(file: &mut impl Write, grid: Grid, first: u32) -> io::Result<()> {
    grid.triangles().try_for_each(|[a, b, c]| writeln!(file, "f {} {} {}", first + a, first + b, first + c))
}

pub fn plain(file: &mut impl Write, grid: Grid) -> io::Result<()> {
    vertices(file, grid, 6).and_then(|()| faces(file, grid, 1))
}

pub fn triangles() -> io::Result<PathBuf> {
    save("triangles.obj", |file| plain(file, Grid::whole(1270)))
}

/// Its faces use only the later ones.
pub fn most_vertices() -> io::Result<PathBuf> {
    let (grid, unused) = (Grid::whole(1000), 6_990_000);
    save("vertices.obj", |file| {
        file.write_all("v 0 0 0\n".repeat(unused as usize).as_bytes())?;
        vertices(file, grid, 3)?;
        faces(file, grid, unused + 1)
    })
}

pub fn utf16() -> io::Result<PathBuf> {
    let mut text = Vec::new();
    plain(&mut text, Grid::whole(910))?;
    let mut units = [[0xFF, 0xFE]].into_iter().chain(text.into_iter().map(|byte| [byte, 0]));
    save("utf16.obj", |file| units.try_for_each(|unit| file.write_all(&unit)))
}

pub fn quads() -> io::Result<PathBuf> {
    let grid = Grid::whole(880);
    save("quads.obj", |file| {
        for [x, y, z] in grid.vertices() {
            write!(file, "v {x:.6} {y:.6} {z:.6}\r\nvn 0.0000 1.0000 0.0000\r\nvt {y:.6} {y:.6}\r\n")?;
        }
        grid.quads().try_for_each(|corners| {
            let [a, b, c, d] = corners.map(|corner| corner + 1);
            write!(file, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c} {d}/{d}/{d}\r\n")
        })
    })
}

/// Each block of four quads is an L and a square.
pub fn concave() -> io::Result<PathBuf> {
    let grid = Grid::whole(1570);
    let row = grid.quads + 1;
    save("concave.obj", |file| {
        vertices(file, grid, 6)?;
        let firsts = grid.quads().map(|[first, ..]| first).filter(|first| first % row % 2 + first / row % 2 == 0);
        for first in firsts {
            for face in [&[(2, 0), (0, 0), (0, 2), (1, 2), (1, 1), (2, 1)][..], &[(1, 1), (1, 2), (2, 2), (2, 1)]] {
                let corners: String = face.iter().map(|(x, z)| format!(" {}", first + 1 + x + z * row)).collect();
                writeln!(file, "f{corners}")?;
            }
        }
        Ok(())
    })
}

pub fn too_many_vertices() -> io::Result<PathBuf> {
    save("cloud.obj", |file| vertices(file, Grid::whole(3000), 0))
}

pub fn too_many_triangles() -> io::Result<PathBuf> {
    let faces = "f 01 002 003\n".repeat(10_100_000);
    save("many.obj", |file| write!(file, "v 0 0 0\nv 0 0 0.1\nv 0.1 0 0\n{faces}"))
}
