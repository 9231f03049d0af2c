//! The options that every command takes, and loading a level with them.

use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use wayglass::level::{LoadOptions, UpAxis};
use wayglass::{Algorithm, Level, Pathfinder};

use super::search_options::SearchArguments;
use super::{Failure, output};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Options for every command (a scene may set its own defaults)")]
pub struct Options {
    /// How far the agent keeps from walls and drops [default: 0.4]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "METRES")]
    radius: Option<f32>,
    /// The headroom that the agent needs [default: 1.8]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "METRES")]
    height: Option<f32>,
    /// The tallest step that the agent can take [default: 0.4]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "METRES")]
    step: Option<f32>,
    /// The steepest floor that the agent can stand on [default: 45]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "DEGREES")]
    slope: Option<f32>,
    /// The side of a cell [default: half the radius]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "METRES")]
    cell: Option<f32>,
    /// The side of a tile [default: 64 cells]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "METRES")]
    tile: Option<f32>,
    /// Metres for each unit of the file. Points are given and printed after scaling
    #[arg(long, global = true, allow_hyphen_values = true, default_value_t = 1.0)]
    scale: f32,
    /// Which of the file's axes is up
    #[arg(long, global = true, ignore_case = true, default_value = "y")]
    up: Up,
    /// The seed for everything random
    #[arg(long, global = true, allow_hyphen_values = true, default_value_t = 0)]
    pub seed: u64,
    /// How many threads bake. Results do not depend on it [default: all cores]
    #[arg(long, global = true, allow_hyphen_values = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    pub search: SearchArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Up {
    Y,
    Z,
}

impl Options {
    pub fn start_threads(&self) -> Result<(), Failure> {
        // To rayon, 0 means all cores.
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build_global()?)
    }

    /// Reads a level, lays these options over its settings, and prints its warnings.
    pub fn load(&self, source: &Path) -> Result<Level, Failure> {
        let up = match self.up {
            Up::Y => UpAxis::Y,
            Up::Z => UpAxis::Z,
        };
        let mut level = Level::load_with(source, &LoadOptions::default().with_scale(self.scale).with_up(up))?;
        let settings = &mut level.settings;
        let agent = &mut settings.agent;
        for (setting, given) in [
            (&mut agent.radius, self.radius),
            (&mut agent.height, self.height),
            (&mut agent.step, self.step),
            (&mut agent.slope, self.slope),
        ] {
            *setting = given.unwrap_or(*setting);
        }
        (settings.cell, settings.tile) = (self.cell.or(settings.cell), self.tile.or(settings.tile));
        settings.validate()?;
        level.warnings.iter().for_each(|warning| output::warn(format_args!("{}: {warning}", source.display())));
        Ok(level)
    }

    /// Bakes a level to be searched by some algorithms, and prints what their user should know.
    pub fn pathfinder(&self, level: &Level, algorithms: &[Algorithm]) -> Result<Pathfinder, Failure> {
        let options = self.search.for_level(level)?;
        let mut pathfinder = Pathfinder::new(level.bake()?);
        output::warn_about(pathfinder.world(), level);
        for algorithm in algorithms {
            options.caveats(*algorithm).iter().for_each(|caveat| output::warn(format_args!("{algorithm} {caveat}")));
        }
        pathfinder.set_options(options)?;
        Ok(pathfinder)
    }
}

pub fn algorithm_parser() -> impl TypedValueParser<Value = Algorithm> {
    let names = Algorithm::ALL.iter().map(|algorithm| PossibleValue::new(algorithm.name()).help(algorithm.summary()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Algorithm>())
}
