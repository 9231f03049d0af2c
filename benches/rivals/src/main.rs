//! Measures wayglass beside its rivals, and prints the figures for `docs/performance.md`.

mod baking;
mod carving;
mod cliffs;
mod crowds;
mod export;
mod measure;
mod mesh_only;
mod open_worlds;
mod other_maps;
mod recast;
mod searches;
mod storeys;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

type Part = (&'static str, fn(&Path));

const PARTS: [Part; 20] = [
    ("grids", searches::grids),
    ("clutter", searches::cluttered_grids),
    ("meshes", searches::meshes),
    ("levels", searches::levels),
    ("mud", |_| cliffs::mud()),
    ("teleports", |_| cliffs::teleports()),
    ("prepare", |_| cliffs::preparation()),
    ("bake", baking::against_recast),
    ("mesh", mesh_only::against_recast),
    ("continent", |_| open_worlds::against_recast()),
    ("storeys", |_| storeys::growth()),
    ("crates", carving::crates),
    ("radius", carving::wide_agents),
    ("load", baking::against_loading),
    ("export", export::into_detour),
    ("crowd", |_| crowds::against_detour()),
    ("hordes", |_| crowds::at_scale()),
    ("arrivals", |_| crowds::arrivals()),
    ("other", other_maps::race),
    ("scale", |data| {
        println!("\n### Scale\n\n| what | result |\n|---|---|");
        baking::at_scale(data);
    }),
];

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let (data, chosen): (_, Vec<String>) = (arguments.next().map(PathBuf::from), arguments.collect());
    let is_known = |name: &String| PARTS.iter().any(|(known, _)| known == name);
    let Some(data) = data.filter(|data| data.join("grids").is_dir() && chosen.iter().all(is_known)) else {
        eprintln!("usage: wayglass-rivals DATA_FOLDER [{}]...", PARTS.map(|(name, _)| name).join("|"));
        return ExitCode::from(2);
    };
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    PARTS
        .iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name))
        .for_each(|(_, run)| run(&data));
    ExitCode::SUCCESS
}
