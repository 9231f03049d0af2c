//! The options that every command takes, and loading a level with them.

use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use wayglass::glam::Vec3;
use wayglass::level::{LoadOptions, ReadyMade, UpAxis};
use wayglass::{Algorithm, BakeSettings, Filter, Level, Pathfinder};

use super::search_options::SearchArguments;
use super::{Failure, advice, output};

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
    /// Make links to drop from ledges up to this high [default: 0]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "METRES")]
    drop: Option<f32>,
    /// Make links to jump gaps up to this wide [default: 0]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "METRES")]
    jump: Option<f32>,
    /// Make links to jump up ledges that are up to this high [default: 0]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "METRES")]
    jump_up: Option<f32>,
    /// Bake only the floor in this box, given by two opposite corners. With X,Z,X,Z it has any height
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "X,Y,Z,X,Y,Z", value_parser = corners)]
    bounds: Option<[Vec3; 2]>,
    /// Take a face as floor whichever way it is wound
    #[arg(long, global = true)]
    two_sided: bool,
    /// Make no grid. The bake is quicker and the world far smaller, and grid algorithms hand over to mesh ones
    #[arg(long, global = true)]
    mesh_only: bool,
    /// Drop islands with less area than this, unless a link joins them to one that stays [default: 0]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M2")]
    min_island: Option<f32>,
    /// Drop the floor that cannot be reached from this point or place. It may be repeated
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "X,Y,Z")]
    keep_from: Vec<String>,
    /// What a metre of an area costs, such as mud=5. It may be repeated
    #[arg(long, global = true, value_name = "AREA=COST", value_delimiter = ',', value_parser = area_cost)]
    cost: Vec<(String, f32)>,
    /// Keep out of these areas
    #[arg(long, global = true, value_name = "AREA,...", value_delimiter = ',')]
    forbid: Vec<String>,
    /// Metres for each unit of the file. Points are given and printed after scaling
    #[arg(long, global = true, allow_hyphen_values = true, default_value_t = 1.0)]
    scale: f32,
    /// Which of the file's axes is up
    #[arg(long, global = true, ignore_case = true, default_value = "y", value_parser = ["y", "z"])]
    up: String,
    /// Turn every face inside out, for a file whose floors face down
    #[arg(long, global = true)]
    flip: bool,
    /// The seed for everything random
    #[arg(long, global = true, allow_hyphen_values = true, default_value_t = 0)]
    pub seed: u64,
    /// How many threads bake. Results do not depend on it [default: all cores]
    #[arg(long, global = true, allow_hyphen_values = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    pub search: SearchArguments,
}

fn area_cost(text: &str) -> Result<(String, f32), String> {
    let parts = text.split_once('=').and_then(|(name, cost)| Some((name.to_owned(), cost.parse().ok()?)));
    let (least, most) = Filter::COSTS.into_inner();
    parts
        .filter(|(_, cost)| Filter::COSTS.contains(cost))
        .ok_or(format!("it must be a name, `=` and a number from {least} to {most}"))
}

/// Parses finite numbers that are separated by commas.
pub fn numbers(text: &str) -> Option<Vec<f32>> {
    text.split(',').map(|number| number.trim().parse().ok().filter(|number: &f32| number.is_finite())).collect()
}

/// Parses a point, or looks up one of the level's places. A name need not match in upper and lower case.
pub(super) fn point(text: &str, level: &Level) -> Result<Vec3, Failure> {
    let point = numbers(text).and_then(|numbers| numbers.try_into().ok()).map(Vec3::from_array);
    let in_any_case = || level.places.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, place)| place);
    point.or_else(|| level.places.get(text).or_else(in_any_case).copied()).ok_or_else(|| {
        let names: Vec<&String> = level.places.keys().collect();
        let numbers = "three finite numbers with commas between, such as -3,0,4.5";
        format!("{text:?} is neither {numbers}, nor one of the level's places: {names:?}").into()
    })
}

/// Bounds that give no heights reach this far up and down, in metres. No level is taller.
const ANY_HEIGHT: f32 = 1e6;

fn corners(text: &str) -> Result<[Vec3; 2], &'static str> {
    match numbers(text).unwrap_or_default()[..] {
        [x, y, z, far_x, far_y, far_z] => Ok([Vec3::new(x, y, z), Vec3::new(far_x, far_y, far_z)]),
        [x, z, far_x, far_z] => Ok([Vec3::new(x, -ANY_HEIGHT, z), Vec3::new(far_x, ANY_HEIGHT, far_z)]),
        _ => Err("it must be six finite numbers, X,Y,Z,X,Y,Z, or four, X,Z,X,Z"),
    }
}

impl Options {
    pub fn start_threads(&self) -> Result<(), Failure> {
        // To rayon, 0 means all cores.
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build_global()?)
    }

    pub fn load_options(&self) -> LoadOptions {
        let up = if self.up.eq_ignore_ascii_case("z") { UpAxis::Z } else { UpAxis::Y };
        LoadOptions::default().with_scale(self.scale).with_up(up).with_flip(self.flip)
    }

    /// Reads a level, applies these options to it, and prints its warnings.
    pub fn load(&self, source: &Path) -> Result<Level, Failure> {
        let mut level = Level::load_with(source, &self.load_options())?;
        self.apply_to(&mut level, source).map(|()| level)
    }

    /// Overrides a level's own costs and settings with these options, and prints its warnings.
    pub fn apply_to(&self, level: &mut Level, source: &Path) -> Result<(), Failure> {
        let costs = self.cost.iter().map(|(name, cost)| (name, *cost));
        for (name, cost) in costs.chain(self.forbid.iter().map(|name| (name, f32::INFINITY))) {
            let Some((area, _)) = level.area_types().find(|(_, known)| known == name) else {
                let names: Vec<&str> = level.area_types().map(|(_, name)| name).collect();
                return Err(format!("there is no area type {name:?}; choose from {}", names.join(", ")).into());
            };
            level.costs = level.costs.with_cost(area, cost);
        }
        let mut settings = self.overridden(level.settings);
        if level.ready_made.as_ref().is_some_and(ReadyMade::is_baked) && settings != level.settings {
            level.warnings.push("a baked world keeps the agent and the settings that it was baked with".to_owned());
            settings = level.settings;
        } else if level.ready_made.is_some() && [self.drop, self.jump, self.jump_up].iter().any(|&own| own > Some(0.0))
        {
            level.warnings.push("drops and jumps are found only in a level that is baked from triangles".to_owned());
        }
        // These only take parts of a world away, so they apply to a baked one too.
        settings.mesh_only |= self.mesh_only;
        settings.min_island = self.min_island.unwrap_or(settings.min_island);
        for text in &self.keep_from {
            settings = settings.with_keep_from(point(text, level)?);
        }
        if settings != level.settings || !level.ready_made.as_ref().is_some_and(ReadyMade::is_baked) {
            settings.validate()?;
        }
        level.settings = settings;
        level.warnings.iter().for_each(|warning| output::warn(format_args!("{}: {warning}", source.display())));
        Ok(())
    }

    fn overridden(&self, mut settings: BakeSettings) -> BakeSettings {
        let agent = &mut settings.agent;
        for (setting, given) in [
            (&mut agent.radius, self.radius),
            (&mut agent.height, self.height),
            (&mut agent.step, self.step),
            (&mut agent.slope, self.slope),
            (&mut settings.drop, self.drop),
            (&mut settings.jump, self.jump),
            (&mut settings.jump_up, self.jump_up),
        ] {
            *setting = given.unwrap_or(*setting);
        }
        (settings.cell, settings.tile) = (self.cell.or(settings.cell), self.tile.or(settings.tile));
        settings.two_sided |= self.two_sided;
        if let Some([corner, opposite]) = self.bounds {
            settings = settings.with_bounds(corner, opposite);
        }
        settings
    }

    /// Gives a pathfinder the search options. Prints warnings about its world, and about options that the algorithms
    /// cannot honour.
    pub fn configure(
        &self,
        mut pathfinder: Pathfinder,
        level: &Level,
        algorithms: &[Algorithm],
    ) -> Result<Pathfinder, Failure> {
        let options = self.search.for_level(level)?;
        advice::warn_about(pathfinder.world(), level, self);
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
