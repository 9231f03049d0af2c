//! `wayglass bake`

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use super::export::mesh_as_obj;
use super::files::{self, has_extension};
use super::{Failure, Options, advice, output};

#[derive(clap::Args)]
pub struct Bake {
    /// A built-in scene's name, or a level's file
    level: PathBuf,
    /// Save the baked world as a .wgnav, or export its navmesh as an .obj of triangles that follow the floor
    #[arg(short, long, value_name = "FILE.wgnav|FILE.obj")]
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
        self.output.as_deref().map(|output| self.check_output(output)).transpose()?;
        let level = options.load(&self.level)?;

        let began = Instant::now();
        let world = level.bake().map_err(|error| advice::on_refusal(&error, &level, options))?;
        let bake_ms = began.elapsed().as_micros() as f64 / 1e3;
        advice::warn_about(&world, &level, options);
        match &self.output {
            Some(path) if has_extension(path, "obj") => files::write_atomically(path, mesh_as_obj(&world).as_bytes())?,
            Some(path) => world.save(path).map_err(|error| files::unwritable(path, &error))?,
            None => {}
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

    fn check_output(&self, output: &Path) -> Result<(), Failure> {
        if !has_extension(output, "wgnav") && !has_extension(output, "obj") {
            return Err(format!("{}: a bake can only be written as a .wgnav or an .obj file", output.display()).into());
        }
        files::refuse_to_replace(output, &self.level)
    }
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
