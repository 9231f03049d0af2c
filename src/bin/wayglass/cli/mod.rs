//! The command line. Scripts depend on its names, JSON keys and exit codes: see `docs/command-line.md`.

mod advice;
mod bake;
mod check;
mod common;
mod compare;
mod explanation;
mod files;
mod merge;
mod options;
mod output;
mod path;
mod progress_bar;
mod search_options;
mod simulate;
pub mod table;
pub mod times;

pub use options::{Options, algorithm_parser};
pub use output::report;
#[cfg(feature = "sandbox")]
pub use {
    advice::on_refusal,
    bake::export,
    explanation::{NO_BREAKS, coordinates},
    files::{has_extension, unwritable, write_atomically},
    options::numbers,
    output::{counted, warn},
};

/// An error that ends the program, such as a wrong argument or an unusable file. The exit code is then 2.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Bake a level and report what is walkable
    Bake(bake::Bake),
    /// Join parts that were baked with --bounds into one world
    Merge(merge::Merge),
    /// Find one path. The exit code is 1 if there is no complete one
    Path(path::FindPath),
    /// Check that a scene's routes are open, shut or short enough. The exit code is 1 if one is not
    Check(check::RunChecks),
    /// Measure algorithms against each other on one level
    Compare(compare::Compare),
    /// Run a crowd, and report who arrived and what it took
    Simulate(simulate::Simulate),
}
