//! `wayglass bake`

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use wayglass::glam::Vec3;
use wayglass::streaming::BakeCache;
use wayglass::{ExportFormat, Level, NavWorld};

use super::output::{self, counted};
use super::progress_bar::with_progress_bar;
use super::{Failure, Options, advice, files};

#[derive(clap::Args)]
pub struct Bake {
    /// A built-in scene's name, or a level's file
    level: PathBuf,
    /// Save the baked world as a .wgnav, or export its navmesh as an .obj, a .glb, Godot's .tres or Detour's .navmesh
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, serde::Serialize)]
pub struct Report {
    /// A merge has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    triangles: Option<usize>,
    cells: usize,
    polygons: usize,
    islands: usize,
    links: usize,
    area: f64,
    bake_ms: f64,
    mesh_bytes: usize,
    grid_bytes: usize,
    /// Only a `.nav` file has areas and connections.
    #[serde(skip_serializing_if = "Option::is_none")]
    areas: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    connections: Option<usize>,
    /// Only a mesh-only bake to a `.wgnav` counts its tiles.
    #[serde(skip_serializing_if = "Option::is_none")]
    tiles_baked: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tiles_reused: Option<usize>,
}

/// A level that covers fewer square metres than this bakes in about a second, and gets no cache file.
const LEAST_CACHED_AREA: f32 = 50_000.0;

impl Bake {
    pub fn run(self, options: &Options) -> Result<ExitCode, Failure> {
        let format = self.output.as_deref().map(|output| format_for(output, &self.level)).transpose()?;
        let level = options.load(&self.level)?;
        let refusal = |error| advice::on_refusal(&error, &level, options);

        let began = Instant::now();
        let (world, report) = match self.output.as_deref().filter(|_| format == Some(ExportFormat::Wgnav)) {
            Some(path) => {
                let cache = open_cache(path, &level);
                let baked = with_progress_bar(|progress| level.bake_file(&cache, progress)).map_err(refusal)?;
                let mut report = Report::new(&baked.world, began.elapsed());
                if level.settings.mesh_only {
                    (report.tiles_baked, report.tiles_reused) = (Some(baked.tiles_baked), Some(baked.tiles_reused));
                }
                files::write_atomically(path, &baked.bytes)?;
                cache.close().unwrap_or_else(|error| warn_of_cache(path, &error));
                (baked.world, report)
            }
            None => {
                let world = with_progress_bar(|progress| level.bake_with_progress(progress)).map_err(refusal)?;
                let report = Report::new(&world, began.elapsed());
                if let Some(path) = &self.output {
                    export(&world, path, &self.level, files::write_atomically)?.into_iter().for_each(output::warn);
                }
                (world, report)
            }
        };
        advice::warn_about(&world, &level, options);
        let report = Report {
            triangles: Some(level.triangles().len()),
            areas: Some(level.areas.len()).filter(|&count| count > 0),
            connections: level.areas.iter().map(|area| area.connections.len()).reduce(|a, b| a + b),
            ..report
        };
        output::print(&report, &report, self.json)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// A large mesh-only bake keeps its tiles beside its output, for the next one.
fn open_cache(output: &Path, level: &Level) -> BakeCache {
    let corners = || level.parts.iter().flat_map(|part| part.triangles.as_flattened()).copied();
    let size = corners().fold(Vec3::MIN, Vec3::max) - corners().fold(Vec3::MAX, Vec3::min);
    let is_wanted = level.settings.mesh_only && level.ready_made.is_none() && size.x * size.z >= LEAST_CACHED_AREA;
    let cache = is_wanted.then(|| BakeCache::open(output.with_added_extension("cache")));
    cache.and_then(|cache| cache.inspect_err(|error| warn_of_cache(output, error)).ok()).unwrap_or_default()
}

fn warn_of_cache(output: &Path, error: &std::io::Error) {
    output::warn(format_args!("{}.cache: {error}; the next bake may have to redo every tile", output.display()));
}

impl Report {
    pub fn new(world: &NavWorld, elapsed: Duration) -> Self {
        Self {
            cells: world.nodes().len(),
            polygons: world.polygons().len(),
            islands: world.island_count(),
            links: world.links().len(),
            // Rounding hides the noise from summing many polygons.
            area: (world.area() * 1e6).round() / 1e6,
            bake_ms: elapsed.as_micros() as f64 / 1e3,
            mesh_bytes: world.mesh_bytes(),
            grid_bytes: world.grid_bytes(),
            ..Self::default()
        }
    }
}

pub fn format_for(output: &Path, level: &Path) -> Result<ExportFormat, Failure> {
    files::refuse_to_replace(output, level)?;
    Ok(ExportFormat::of(output).map_err(|error| format!("{}: {error}", output.display()))?)
}

/// Writes a world in the format that a file's name asks for. Returns a warning if the file lacks something.
pub fn export(
    world: &NavWorld,
    output: &Path,
    level: &Path,
    save: fn(&Path, &[u8]) -> Result<(), Failure>,
) -> Result<Option<String>, Failure> {
    let export = world.export(format_for(output, level)?).map_err(|error| format!("{}: {error}", output.display()))?;
    save(output, &export.bytes)?;
    let warning = |count| format!("{} leaves out {} that it cannot hold", output.display(), counted(count, "link"));
    Ok(Some(export.links_left_out).filter(|&count| count > 0).map(warning))
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cells, polygons, islands, links, area, bake_ms, mesh_bytes, grid_bytes, areas, connections, .. } =
            self;
        if let Some((areas, connections)) = areas.zip(*connections) {
            writeln!(formatter, "areas      {areas}, with {connections} directed connections")?;
        }
        self.triangles.map(|count| writeln!(formatter, "triangles  {count}")).transpose()?;
        if let Some((baked, reused)) = self.tiles_baked.zip(self.tiles_reused) {
            writeln!(formatter, "tiles      {baked} baked, {reused} unchanged")?;
        }
        writeln!(formatter, "cells      {cells}")?;
        writeln!(formatter, "polygons   {polygons}")?;
        writeln!(formatter, "islands    {islands}")?;
        writeln!(formatter, "links      {links}")?;
        writeln!(formatter, "area       {area:.1} m²")?;
        let [mesh, grid] = [mesh_bytes, grid_bytes].map(|bytes| bytes.div_ceil(1000));
        writeln!(formatter, "memory     {mesh} kB of mesh, {grid} kB of grid")?;
        write!(formatter, "bake       {bake_ms:.1} ms")
    }
}
