//! The `wayglass` program: the sandbox, and the sub-commands that need no window.

// A page has no command line.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod arguments;
mod cli;
#[cfg(feature = "sandbox")]
mod sandbox;

use std::process::ExitCode;

use arguments::Arguments;
use cli::{Command, Failure};

#[cfg(all(feature = "sandbox", target_family = "wasm"))]
fn main() {
    let parse = |address: &str| sandbox::address::parse::<Arguments>(address).map(|own| (own.sandbox, own.options));
    sandbox::run_in_page(parse).expect("the default scene opens");
}

#[cfg(not(all(feature = "sandbox", target_family = "wasm")))]
fn main() -> ExitCode {
    run(Arguments::parse_or_exit()).unwrap_or_else(|failure| cli::report(failure).into())
}

fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    arguments.options.start_threads()?;
    match arguments.command {
        Some(Command::Bake(bake)) => bake.run(&arguments.options),
        Some(Command::Merge(merge)) => merge.run(),
        Some(Command::Path(path)) => path.run(&arguments.options),
        Some(Command::Check(check)) => check.run(&arguments.options),
        Some(Command::Compare(compare)) => compare.run(&arguments.options),
        Some(Command::Simulate(simulate)) => simulate.run(&arguments.options),
        #[cfg(feature = "sandbox")]
        None => sandbox::run(arguments.sandbox, &arguments.options),
        #[cfg(not(feature = "sandbox"))]
        None => {
            Err("this build has no window: name a sub-command (see --help), or build with the `sandbox` feature".into())
        }
    }
}
