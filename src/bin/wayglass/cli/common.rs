//! The arguments that `path`, `check`, `compare` and `simulate` share: the level, and changes to its baked world.

use std::path::PathBuf;

use wayglass::glam::Vec3;
use wayglass::{Algorithm, Level, NavObstacle, Pathfinder};

use super::options::numbers;
use super::{Failure, Options, advice};

#[derive(clap::Args)]
pub struct Common {
    /// A built-in scene's name, or a level's file
    pub level: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Carve box:X,Y,Z,SX,SY,SZ[,TURN] or cylinder:X,Y,Z,RADIUS,HEIGHT from the baked world. X,Y,Z is the middle of its
    /// base. It may be repeated
    #[arg(long, value_name = "SHAPE:NUMBERS", value_parser = obstacle)]
    pub obstacle: Vec<NavObstacle>,
    /// The radius of these agents, from the baked radius to 4 [default: the baked radius]
    #[arg(long, value_name = "METRES", allow_hyphen_values = true)]
    pub agent_radius: Option<f32>,
}

fn obstacle(text: &str) -> Result<NavObstacle, String> {
    const SHAPES: &str = "box:X,Y,Z,SX,SY,SZ[,TURN] or cylinder:X,Y,Z,RADIUS,HEIGHT";
    let (shape, values) = text.split_once(':').unwrap_or_default();
    let obstacle = match (shape.trim().to_ascii_lowercase().as_str(), &numbers(values).unwrap_or_default()[..]) {
        ("box", &[x, y, z, width, height, depth, ref turn @ ..]) if turn.len() <= 1 => {
            NavObstacle::cuboid(Vec3::new(x, y, z), Vec3::new(width, height, depth), turn.iter().sum())
        }
        ("cylinder", &[x, y, z, radius, height]) => NavObstacle::cylinder(Vec3::new(x, y, z), radius, height),
        _ => return Err(format!("it must be {SHAPES}, with finite numbers")),
    };
    obstacle.map_err(|error| error.to_string())
}

impl Common {
    /// Reads the level, and adds the obstacles to it.
    pub fn load(&self, options: &Options) -> Result<Level, Failure> {
        let mut level = options.load(&self.level)?;
        level.obstacles.extend(self.obstacle.iter().cloned().map(Into::into));
        Ok(level)
    }

    /// Bakes a level, and [configures](Options::configure) a pathfinder for the agents' radius.
    pub fn bake(&self, level: &Level, options: &Options, algorithms: &[Algorithm]) -> Result<Pathfinder, Failure> {
        // Wrong search options are reported before the bake, which may take long.
        options.search.for_level(level)?;
        let world = level.bake().map_err(|error| advice::on_refusal(&error, level, options))?;
        self.widen(&options.configure(Pathfinder::new(world), level, algorithms)?)
    }

    /// The pathfinder for the agents' radius.
    pub fn widen(&self, pathfinder: &Pathfinder) -> Result<Pathfinder, Failure> {
        let Some(radius) = self.agent_radius else { return Ok(pathfinder.clone()) };
        let advice = |error| format!("--agent-radius: {error}; --radius sets the baked one");
        Ok(pathfinder.for_radius(radius).map_err(advice)?)
    }
}
