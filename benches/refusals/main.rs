//! How long the binary takes to refuse the hardest levels that are past a limit, and how much memory. It needs GNU
//! `time`. An argument picks the cases that have it in their names.
//!
//!     cargo bench --no-default-features --features cli --bench refusals

mod gltf;
mod grid;
mod obj;
mod ready_made;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;

use grid::{Grid, SIDE};

const MOST_SECONDS: f64 = 1.0;
const MOST_MEGABYTES: f64 = 200.0;
const RUNS: usize = 5;

/// Its name, a part of the message that it must get, and what writes it and gives its file.
type Case = (&'static str, &'static str, fn() -> io::Result<PathBuf>);

const CELLS: &str = "50000000";

const CASES: &[Case] = &[
    ("a file of 513 MB", "512 MB", || save("long.glb", |file| file.get_ref().set_len(513 << 20))),
    ("groups nested 100,000 deep", "32 deep", || scene(&"Group(objects: [".repeat(100_000))),
    ("an `.obj` of over 10 million triangles", "10000000 triangles", obj::too_many_triangles),
    ("an `.obj` of 9 million vertices", "8000000 vertices", obj::too_many_vertices),
    ("a `.map` of 7000 × 7000 alternating cells", "10000000 triangles", ready_made::chessboard),
    ("cells: a `Terrain` of 10 million triangles", CELLS, || terrain(2230, 0)),
    ("cells: a `Terrain` under two hills as wide", CELLS, || terrain(2230, 2)),
    ("cells: a scene of 96,000 boxes", CELLS, boxes),
    ("cells: a `Terrain` with a table of heights", CELLS, heights),
    ("cells: an `.obj` of triangles", CELLS, obj::triangles),
    ("cells: an `.obj` of quads with normals and CRLF", CELLS, obj::quads),
    ("cells: an `.obj` of concave hexagons", CELLS, obj::concave),
    ("cells: an `.obj` in UTF-16", CELLS, obj::utf16),
    ("cells: an `.obj` with 8 million vertices", CELLS, obj::most_vertices),
    ("cells: a scene with two copies of an `.obj`", CELLS, two_copies),
    ("cells: a scene of 600 `.obj` files", CELLS, many_files),
    ("cells: a `.mesh` of 125,000 polygons", CELLS, ready_made::mesh),
    ("cells: a `.nav` of 125,000 areas", CELLS, ready_made::nav),
    ("cells: a `.glb` with one mesh", CELLS, || gltf::binary(1, 2230)),
    ("cells: a `.glb` of 36,000 meshes", CELLS, || gltf::binary(190, 11)),
    ("cells: a `.gltf` with its buffer embedded", CELLS, || gltf::embedded(1, 2230)),
];

fn main() -> io::Result<ExitCode> {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut is_within = true;
    println!("| level | files | refused after | memory |\n|---|--:|--:|--:|");
    for (name, message, write) in CASES.iter().filter(|(name, ..)| name.contains(&wanted)) {
        fs::create_dir_all(folder())?;
        let level = write()?;
        let sizes = fs::read_dir(folder())?.map(|entry| Ok(entry?.metadata()?.len()));
        let size = sizes.sum::<io::Result<u64>>()?.div_ceil(1 << 20);
        let mut runs = (0..RUNS).map(|_| refuse(&level, message)).collect::<io::Result<Vec<_>>>()?;
        fs::remove_dir_all(folder())?;
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (seconds, megabytes) = (runs[RUNS / 2].0, runs.iter().map(|run| run.1).fold(0.0, f64::max));
        println!("| {name} | {size} MB | {seconds:.2} s | {megabytes:.0} MB |");
        is_within &= seconds < MOST_SECONDS && megabytes < MOST_MEGABYTES;
    }
    Ok(if is_within { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The seconds and the megabytes that it took.
fn refuse(level: &Path, message: &str) -> io::Result<(f64, f64)> {
    let began = Instant::now();
    let run = Command::new("time").args(["-f", "%M", env!("CARGO_BIN_EXE_wayglass"), "bake"]).arg(level).output()?;
    let (seconds, said) = (began.elapsed().as_secs_f64(), String::from_utf8_lossy(&run.stderr));
    let kilobytes = said.lines().last().and_then(|line| line.parse::<f64>().ok());
    match kilobytes.filter(|_| run.status.code() == Some(2) && said.contains(message)) {
        Some(kilobytes) => Ok((seconds, kilobytes / 1024.0)),
        None => Err(io::Error::other(format!("it should have been refused with {message:?}: {said}"))),
    }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("refusals")
}

fn save(name: &str, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<PathBuf> {
    let path = folder().join(name);
    let mut file = BufWriter::new(File::create(&path)?);
    write(&mut file)?;
    // Or else the system would be writing it out during the runs.
    file.into_inner()?.sync_all().map(|()| path)
}

fn scene(objects: &str) -> io::Result<PathBuf> {
    save("scene.ron", |file| write!(file, "(version: 1, objects: [{objects}])"))
}

fn terrain(quads: u32, hills: usize) -> io::Result<PathBuf> {
    let (spacing, hills) = (SIDE / quads as f32, "(at: (0, 0), radius: 2000, height: 1),".repeat(hills));
    scene(&format!("Terrain(size: ({SIDE}, {SIDE}), spacing: {spacing}, hills: [{hills}])"))
}

fn heights() -> io::Result<PathBuf> {
    let rows = format!("[{}],\n", "1.5,".repeat(1240)).repeat(1240);
    scene(&format!("Terrain(size: ({SIDE}, {SIDE}), heights: [{rows}])"))
}

fn boxes() -> io::Result<PathBuf> {
    const ROW: u32 = 310;
    let side = SIDE / ROW as f32;
    let place = |number: u32| ((number % ROW) as f32 * side, (number / ROW) as f32 * side);
    let each = (0..ROW * ROW)
        .map(place)
        .map(|(x, z)| format!("Box(at: ({x:.2}, 0, {z:.2}), size: ({side:.4}, 1, {side:.4})),\n"));
    scene(&each.collect::<String>())
}

fn two_copies() -> io::Result<PathBuf> {
    let model = obj::quads()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
    scene(&format!(r#"Model(path: "{model}", scale: 0.7072), Model(path: "{model}", scale: 0.7072, at: (0, 9, 0))"#))
}

fn many_files() -> io::Result<PathBuf> {
    const COUNT: u32 = 600;
    let (grid, mut objects) = (Grid { quads: 58, side: SIDE / (COUNT as f32).sqrt() }, String::new());
    for number in 0..COUNT {
        save(&format!("{number}.obj"), |file| obj::plain(file, grid))?;
        objects += &format!(r#"Model(path: "{number}.obj", at: (0, {number}, 0)),"#);
    }
    scene(&objects)
}
