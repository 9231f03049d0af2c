//! `wayglass bake`

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use wayglass::{ExportFormat, NavWorld};

use super::output::{self, counted};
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

#[derive(serde::Serialize)]
struct Report {
    triangles: usize,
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
}

impl Bake {
    pub fn run(self, options: &Options) -> Result<ExitCode, Failure> {
        self.output.as_deref().map(|output| format_for(output, &self.level)).transpose()?;
        let level = options.load(&self.level)?;

        let began = Instant::now();
        let world = level.bake().map_err(|error| advice::on_refusal(&error, &level, options))?;
        let bake_ms = began.elapsed().as_micros() as f64 / 1e3;
        advice::warn_about(&world, &level, options);
        if let Some(path) = &self.output {
            export(&world, path, &self.level, files::write_atomically)?.into_iter().for_each(output::warn);
        }
        let report = Report {
            triangles: level.triangles().len(),
            cells: world.nodes().len(),
            polygons: world.polygons().len(),
            islands: world.island_count(),
            links: world.links().len(),
            areas: Some(level.areas.len()).filter(|&count| count > 0),
            connections: level.areas.iter().map(|area| area.connections.len()).reduce(|a, b| a + b),
            // Rounding hides the noise from summing many polygons.
            area: (world.area() * 1e6).round() / 1e6,
            bake_ms,
            mesh_bytes: world.mesh_bytes(),
            grid_bytes: world.grid_bytes(),
        };
        output::print(&report, &report, self.json)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn format_for(output: &Path, level: &Path) -> Result<ExportFormat, Failure> {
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
        let Self {
            triangles,
            cells,
            polygons,
            islands,
            links,
            area,
            bake_ms,
            mesh_bytes,
            grid_bytes,
            areas,
            connections,
        } = self;
        if let Some((areas, connections)) = areas.zip(*connections) {
            writeln!(formatter, "areas      {areas}, with {connections} directed connections")?;
        }
        writeln!(formatter, "triangles  {triangles}")?;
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
